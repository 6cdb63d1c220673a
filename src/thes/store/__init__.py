"""The index on disk. The only package that knows its layout."""
