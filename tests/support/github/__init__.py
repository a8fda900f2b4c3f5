"""A GitHub on loopback. Start with `tests.support.github.server.LoopbackGitHub`."""
