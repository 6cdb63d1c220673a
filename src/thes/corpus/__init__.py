"""Discover corpus files and read them as passages of normalized text."""
