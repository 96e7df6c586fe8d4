"""Atom feeds. Each module here, but for `atom`, has `feed(store, parameters) -> Feed` and is served under its name."""
