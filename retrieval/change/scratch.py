"""A temporary folder in which git works on our copies of files, away from any repository."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from retrieval.cache.disk import NoTemporaryFiles
from retrieval.errors import Unavailable
from retrieval.snapshots.runner import NO_USER_CONFIG, Git


class Scratch:
    """Has two folders, `old` and `new`. No attribute or setting of the user's applies in it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.git = Git(folder, {**NO_USER_CONFIG, "GIT_DIR": os.devnull})
        for side in ("old", "new"):
            (folder / side).mkdir()

    def write(self, name: str, content: bytes) -> None:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)

    def diff(self, *options: str) -> bytes:
        finished = self.git.run("diff", "--no-index", *options, "--", "old", "new")
        # Status 1 means that the folders differ, but also that one could not be read.
        if finished.status not in (0, 1) or "error:" in finished.errors:
            raise Unavailable(f"git diff failed: {finished.cause}. Try again later.")
        return finished.output


@contextmanager
def scratch_folder() -> Iterator[Scratch]:
    try:
        with tempfile.TemporaryDirectory(prefix="revmend-") as folder:
            yield Scratch(Path(folder))
    except OSError as error:
        raise NoTemporaryFiles(error) from error
