"""Clients for the model APIs."""
