"""Tells whether code that a change left alone still fits the definitions that it uses."""
