"""Stored changes to tracked objects, as the revision matcher and the workbench both read them."""
