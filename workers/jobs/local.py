"""Opens a repository on this machine, if all that git will read lies in the allowed folders."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from retrieval.errors import BadInput
from retrieval.snapshots.git import GitRepository
from workers.jobs.settings import JobSettings

_POINTER_BYTES = 65_536


@contextmanager
def open_local(path: str, settings: JobSettings) -> Iterator[GitRepository]:
    """No refusal depends on what exists outside the roots."""
    folder = _allowed(Path(path), settings, f"{path} lies")
    try:
        _check_git_dir(_find_git_dir(folder, settings), settings)
    except OSError as error:
        raise BadInput(
            f"{path} cannot be read: {error.strerror}. Check the path, and who may read it."
        ) from error
    with GitRepository.open(folder) as repository:
        # Git passes over a `.git` that it finds invalid, and may settle on one further up.
        _check_git_dir(repository.git_dir, settings)
        yield repository


def _find_git_dir(folder: Path, settings: JobSettings) -> Path:
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder. Give the path of a git repository.")
    for candidate in (folder, *folder.parents):
        if not _in_roots(candidate, settings):
            break
        if os.path.lexists(candidate / ".git"):
            marker = _part(candidate / ".git", settings)
            if marker.is_dir():
                return marker
            return candidate / _read_pointer(marker).removeprefix("gitdir: ")
        if os.path.lexists(candidate / "HEAD") and os.path.lexists(candidate / "objects"):
            return candidate
    raise BadInput(
        f"{folder} is not a git repository, nor part of one inside REVMEND_LOCAL_ROOTS."
        " Give the path of one, or send a `diff`."
    )


def _check_git_dir(git_dir: Path, settings: JobSettings) -> None:
    git_dir = _part(git_dir, settings)
    shared = _part(git_dir / _read_pointer(_part(git_dir / "commondir", settings)), settings)
    for name in ("HEAD", "config", "packed-refs", "refs"):
        _part(shared / name, settings)
    stores, seen = [shared / "objects"], set()
    while stores:
        store = _part(stores.pop(), settings)
        if store not in seen:
            seen.add(store)
            _check_links(store, settings)
            stores.extend(_alternates(store, settings))


def _check_links(store: Path, settings: JobSettings) -> None:
    """Git reads two levels of an object store, and follows symlinks at both."""
    for child in _entries(store):
        for entry in (child, *_entries(_part(Path(child), settings))):
            if entry.is_symlink():
                _part(Path(entry), settings)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


def _alternates(store: Path, settings: JobSettings) -> list[Path]:
    text = _read_pointer(_part(store / "info" / "alternates", settings))
    lines = [line for line in text.split("\n") if line and not line.startswith("#")]
    if any(line.startswith('"') for line in lines):
        raise BadInput(
            "The repository borrows objects through a quoted path, which cannot be checked."
            " Clone it again with --dissociate."
        )
    return [store / line for line in lines]


def _read_pointer(file: Path) -> str:
    """The text of a small file that names other folders, or nothing if it is absent."""
    if not file.is_file():
        return ""
    if file.stat().st_size > _POINTER_BYTES:
        raise BadInput(f"{file} is too large to be git's. Clone the repository again.")
    return os.fsdecode(file.read_bytes()).rstrip("\r\n")


def _part(path: Path, settings: JobSettings) -> Path:
    return _allowed(path, settings, "The repository keeps some of its git data")


def _allowed(path: Path, settings: JobSettings, subject: str) -> Path:
    try:
        real = Path(os.path.realpath(path))
    except ValueError:
        raise BadInput("The repository's path is not one that a folder can have.") from None
    if not _in_roots(real, settings):
        raise BadInput(
            f"{subject} outside REVMEND_LOCAL_ROOTS. Add its folder to that setting, or send a"
            " `diff` or the repository's URL."
        )
    if any(real.is_relative_to(own.resolve()) for own in (settings.data_dir, settings.cache_dir)):
        raise BadInput(
            f"{subject} in revmend's data folder, which is never reviewed. Use another folder."
        )
    return real


def _in_roots(path: Path, settings: JobSettings) -> bool:
    return any(path.is_relative_to(root.resolve()) for root in settings.local_roots)
