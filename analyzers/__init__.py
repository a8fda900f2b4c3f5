"""Change and context in, report out."""
