"""Decide which instances are one object, a revision at a time."""
