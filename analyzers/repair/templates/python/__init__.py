"""Templates for Python."""
