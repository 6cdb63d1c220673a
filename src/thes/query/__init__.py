"""Read-only queries on a built index."""
