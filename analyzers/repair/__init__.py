"""Fixes, and the checks that a fix passes before it is offered."""
