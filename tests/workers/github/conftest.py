from tests.support.github.fixtures import app, github, pauses

__all__ = ["app", "github", "pauses"]
