"""One folder for each language: queries, resolution and lowering."""
