"""Finding, reading, caching and writing checkpoints."""
