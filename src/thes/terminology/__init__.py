"""Identification of the multi-word terms of a corpus."""
