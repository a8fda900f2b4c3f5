"""Scores review comments against reference comments, the way AACR-Bench does."""
