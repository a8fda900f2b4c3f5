"""Temporary git repositories."""

import os
import subprocess
from pathlib import Path

GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Author",
    "GIT_AUTHOR_EMAIL": "author@example.com",
    "GIT_COMMITTER_NAME": "Author",
    "GIT_COMMITTER_EMAIL": "author@example.com",
}


class Repository:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main", "--template=")
        for folder in ("hooks", "info"):
            (self.path / ".git" / folder).mkdir(exist_ok=True)

    def git(self, *arguments, input=None):
        done = subprocess.run(
            ["git", *arguments],
            cwd=self.path,
            env={**os.environ, **GIT_ENVIRONMENT},
            input=input,
            capture_output=True,
        )
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout.decode(errors="surrogateescape")

    def write(self, files):
        """Writes text or bytes to each path. None removes the path."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "--all")
        quietly = ("-c", "maintenance.auto=false", "commit", "--quiet")
        self.git(*quietly, "--allow-empty", "--message", message)
        return self._head()

    def _head(self):
        """From git's files where that is plain, as the tests make thousands of commits."""
        try:
            head = (self.path / ".git/HEAD").read_text().strip()
            branch = head.removeprefix("ref: ")
            return head if branch == head else (self.path / ".git" / branch).read_text().strip()
        except OSError:
            return self.git("rev-parse", "HEAD").strip()
