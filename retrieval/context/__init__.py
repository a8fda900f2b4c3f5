"""The code that a reviewer sees beside the diff."""
