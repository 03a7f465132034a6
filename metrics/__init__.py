"""Scorers for coreference and zero pronouns. They need NumPy and SciPy only."""
