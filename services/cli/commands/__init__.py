"""Each module here is a command of its name, `command`. It imports what is heavy only when it runs."""
