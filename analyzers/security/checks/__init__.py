"""The static checks, their rules, and how what they find becomes a finding."""
