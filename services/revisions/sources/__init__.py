"""From the files that a user brings to the revisions of pages."""
