"""Backups: one file that any later release restores, into either database."""
