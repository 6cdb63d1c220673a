"""Exports: the thesaurus in the formats that other systems load."""
