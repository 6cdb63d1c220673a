"""Review decisions on word pairs, and the candidate pairs to review."""
