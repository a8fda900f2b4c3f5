"""Carries out retention and purges, in the database and in this machine's cache."""
