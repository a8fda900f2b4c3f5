"""The `revmend` command."""
