"""Evaluation of thesauri against WordNet, Roget's Thesaurus and human ratings."""
