"""From the text of a revision to its tables, lists and infoboxes."""
