"""A report, posted on its pull request."""
