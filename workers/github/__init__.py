"""GitHub's API, webhooks and git remote."""
