"""Reads what a snapshot's `.gitattributes` files call generated or vendored."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from retrieval.change.decoding import decode
from retrieval.change.scratch import scratch_folder
from retrieval.snapshots.runner import records
from retrieval.snapshots.snapshot import Snapshot, Unreadable, path_to_bytes, stays_inside

GENERATED = "linguist-generated"
VENDORED = "linguist-vendored"
_MAX_ATTRIBUTES_BYTES = 1024 * 1024
_MAX_FOLDER_BYTES = 255


def linguist_attributes(snapshot: Snapshot, paths: Collection[str]) -> dict[tuple[str, str], bool]:
    """Maps a path and an attribute to its value, where one is given.

    The patterns differ from gitignore's in small ways, so git itself matches them.
    """
    paths = [path for path in paths if stays_inside(path)]
    files = _attribute_files(snapshot, paths)
    if not any(b"linguist-" in text for text in files.values()):
        return {}
    with scratch_folder() as scratch:
        for name, text in files.items():
            scratch.write(f"old/{name}", text)
        variables = {
            "GIT_DIR": str(scratch.folder / "new"),
            "GIT_WORK_TREE": str(scratch.folder / "old"),
        }
        git = replace(scratch.git, folder=scratch.folder / "old").with_variables(variables)
        git.output("init", "--quiet", "--template=")
        names = b"".join(b"./" + path_to_bytes(path) + b"\0" for path in paths)
        fields = records(
            git.output("check-attr", "-z", "--stdin", GENERATED, VENDORED, stdin=names)
        )
    return {
        (path.removeprefix("./"), attribute): value not in ("unset", "false")
        for path, attribute, value in zip(fields[::3], fields[1::3], fields[2::3], strict=True)
        if value != "unspecified"
    }


def _attribute_files(snapshot: Snapshot, paths: Collection[str]) -> dict[str, bytes]:
    folders = {""} | {
        path[: position + 1]
        for path in paths
        for position, character in enumerate(path)
        if character == "/"
    }
    files = {}
    for folder in folders:
        name = f"{folder}.gitattributes"
        entry = snapshot.entries.get(name)
        # git stores names of any length, but a file system may refuse a longer one.
        if entry and entry.is_file and len(path_to_bytes(folder)) <= _MAX_FOLDER_BYTES:
            with suppress(Unreadable):
                if snapshot.size(name) <= _MAX_ATTRIBUTES_BYTES:
                    files[name] = decode(snapshot.read(name)).utf8
    return files
