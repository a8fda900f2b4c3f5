"""Finds untrusted text in the scripts of GitHub workflows and actions."""
