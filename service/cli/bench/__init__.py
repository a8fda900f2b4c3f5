"""The `revmend bench` commands."""
