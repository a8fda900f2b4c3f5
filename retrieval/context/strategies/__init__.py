"""The ways of choosing context. Each offers candidates, the most useful first."""
