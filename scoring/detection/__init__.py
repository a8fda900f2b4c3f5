"""The static checks, and the security reviewer, against labelled flaws."""
