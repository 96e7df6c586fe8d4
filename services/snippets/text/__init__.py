"""Words, names, mentions and sentences, in any language."""
