"""The default method: from two lists of labels, with their hierarchies, to a probability for each likely pair."""
