"""One mirror on disk: its locks, its making, and telling whether it is whole.

Beside it lie two lock files. `.use` is held shared by everyone who reads the mirror, so whoever
holds it alone may delete objects, or the mirror. `.fetch` is held by the one who writes. A fetch
only adds objects, so it never disturbs a reader.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from retrieval.cache.disk import remove
from retrieval.cache.locks import USE
from retrieval.snapshots.runner import NO_USER_CONFIG, Git

FETCH_TIMEOUT_SECONDS = 1800.0
FETCHED_REFS = "refs/fetched"
_LEFTOVERS = (
    "*.lock",
    "refs/**/*.lock",
    "objects/pack/tmp_*",
    "objects/pack/.tmp-*",
    "objects/pack/*.keep",
)
_CONFIG = {
    # git flushes a pack to disk and renames it into place. A loose object can be left empty.
    "fetch.unpackLimit": "1",
    "pack.threads": "1",
    "pack.windowMemory": "64m",
    "repack.writeBitmaps": "false",
}
_CHUNK_BYTES = 2**20


def mirrors_folder(cache: Path) -> Path:
    return cache / "mirrors"


@dataclass(frozen=True)
class Mirror:
    folder: Path

    @property
    def use_lock(self) -> Path:
        return self.folder.with_suffix(USE)

    @property
    def fetch_lock(self) -> Path:
        return self.folder.with_suffix(".fetch")

    @property
    def companions(self) -> tuple[Path, ...]:
        """What goes when the mirror goes. The lock that guards the others is the last."""
        return self._unfinished, self.fetch_lock, self.use_lock

    @property
    def packs(self) -> list[Path]:
        return list(self.folder.glob("objects/pack/pack-*.pack"))

    @property
    def url(self) -> str | None:
        """Of what it mirrors. Its name is a hash, and one repository has several URLs."""
        try:
            return (self.folder / "url").read_text(errors="surrogateescape")
        except OSError:
            return None

    def note_url(self, url: str) -> None:
        """Before anything is fetched, so that a purge finds all that was."""
        if self.url != url:
            (self.folder / "url").write_text(url, errors="surrogateescape")

    def git(self, *locks: int) -> Git:
        variables = {**NO_USER_CONFIG, "GIT_DIR": str(self.folder)}
        return Git(self.folder.parent, variables, _CONFIG, held_locks=locks)

    def prepare(self, git: Git) -> None:
        """Leaves a repository that git can fetch into. Needs the fetch lock."""
        has_its_parts = all((self.folder / part).exists() for part in ("HEAD", "config", "refs"))
        if has_its_parts and not (self.folder / "damaged").exists():
            self.remove_leftovers()
        else:
            self.create(git)

    def create(self, git: Git, hash_algorithm: str = "sha1") -> None:
        """Built under another name, so that a killed `git init` leaves no half of a mirror."""
        remove(self._unfinished)
        with suppress(FileNotFoundError):
            self.folder.rename(self._unfinished)
        remove(self._unfinished)
        git.with_variables({"GIT_DIR": str(self._unfinished)}).output(
            "init", "--quiet", "--bare", "--template=", f"--object-format={hash_algorithm}"
        )
        self._unfinished.rename(self.folder)

    def remove_leftovers(self) -> None:
        """git inherits the fetch lock, so its holder knows that these have no living owner."""
        for pattern in _LEFTOVERS:
            for leftover in self.folder.glob(pattern):
                remove(leftover)
        for pack in self.packs:
            if not pack.with_suffix(".idx").exists():
                remove(pack)

    def is_whole(self) -> bool:
        """Reads all of it, so it is asked only after something has gone wrong."""
        checked = self.git().run(
            "fsck", "--connectivity-only", "--no-dangling", timeout=FETCH_TIMEOUT_SECONDS
        )
        if checked.status != 0:
            return False
        files = (pack.with_suffix(ending) for pack in self.packs for ending in (".pack", ".idx"))
        return all(map(_matches_its_checksum, files))

    def condemn(self) -> None:
        """Has the next fetch start anew. Those who are reading keep what can still be read."""
        with suppress(OSError):
            (self.folder / "damaged").touch()

    @property
    def _unfinished(self) -> Path:
        return self.folder.with_suffix(".new")


def _matches_its_checksum(path: Path) -> bool:
    """A pack and its index each end with the hash of all that comes before."""
    algorithm = "sha256" if len(path.stem.removeprefix("pack-")) == 64 else "sha1"
    digest = hashlib.new(algorithm, usedforsecurity=False)
    try:
        with path.open("rb") as file:
            left = path.stat().st_size - digest.digest_size
            while left > 0 and (chunk := file.read(min(left, _CHUNK_BYTES))):
                digest.update(chunk)
                left -= len(chunk)
            return file.read() == digest.digest()
    except FileNotFoundError:
        # It was merged into another pack meanwhile.
        return True
