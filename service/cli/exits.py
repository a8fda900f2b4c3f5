"""The exit codes besides 0. docs/cli.md lists them."""

EXIT_FINDING = 1
"""Or a failed check of the set-up: the command worked, and what it looked at is not well."""
EXIT_BAD_INPUT = 2
EXIT_PARTIAL = 3
EXIT_INTERNAL_ERROR = 70
