"""The Korean paper's morpheme vectors."""
