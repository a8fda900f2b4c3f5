"""The model reviewer, and the ranking of all findings."""
