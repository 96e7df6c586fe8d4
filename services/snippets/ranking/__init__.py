"""The three scores of a snippet, and the order of an entity's snippets."""
