"""Models and everything they need at run time. These files travel inside every checkpoint."""
