"""Judges decide whether two comments raise the same concern."""
