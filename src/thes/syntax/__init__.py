"""Dependency parsing of passages. This is the only package that imports spaCy."""
