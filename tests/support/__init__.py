"""Real things for tests to use: repositories and servers."""
