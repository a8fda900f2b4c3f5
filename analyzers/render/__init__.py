"""A report as text, Markdown, JSON or SARIF."""
