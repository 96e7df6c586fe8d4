"""Score the methods of `link` against known links. Nothing is published."""
