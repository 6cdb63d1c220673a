"""The explorer: a local web page over the Python API."""
