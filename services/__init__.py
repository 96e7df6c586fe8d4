"""The services: three jobs, the store, and the command that assembles them."""
