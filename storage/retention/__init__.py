"""How long what is stored stays, and deleting it."""
