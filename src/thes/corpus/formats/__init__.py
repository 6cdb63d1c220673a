"""One module per result of `detect_format`, each with a `read_documents` function."""
