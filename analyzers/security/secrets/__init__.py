"""Recognises credentials in text, and hides them."""
