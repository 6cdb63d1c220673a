"""Extraction of words, dependency relations, patterns and phrases from parses."""
