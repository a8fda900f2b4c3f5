"""A bundled pull request, taken through the embedded service."""
