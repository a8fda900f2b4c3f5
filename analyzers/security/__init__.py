"""Static analysis: finds flaws with no model."""
