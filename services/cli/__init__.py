"""The `linkmill` command."""
