"""Marks the changed files that no model should read, and says by which rule.

Rules come from the base, and must hold for a file both before and after the change, so that a
change cannot excuse itself.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from retrieval.change.allowance import Allowance, was_left_out
from retrieval.change.attributes import GENERATED, VENDORED, linguist_attributes
from retrieval.change.change import Change, FileChange, History, Side, Skip, SkipKind
from retrieval.change.compare import describe
from retrieval.change.content import load_text
from retrieval.change.decoding import decode
from retrieval.change.generated import generated_sign
from retrieval.change.ignoring import ignored_paths
from retrieval.change.names import file_name, names
from retrieval.change.path_kinds import generated_name, vendored_folder
from retrieval.snapshots.snapshot import Snapshot, Unreadable

_NOT_IN_DIFF = (
    "it was moved out of an ignored path, and the diff does not hold its content. "
    "Give the file's content too, or review the repository."
)


def classify(change: Change, ignore: Sequence[str]) -> Change:
    """`ignore` holds the gitignore patterns of the base's config."""
    paths = {path for file in change.files for path in (file.path, file.old_path) if path}
    hidden = ignored_paths(paths, ignore)
    change = _with_the_room_of(hidden, change)
    rules = _Rules(change, hidden, linguist_attributes(change.base, paths))

    def history() -> History:
        whole = change.history()
        ignored = ignored_paths({version.path for version in whole.versions}, ignore)
        return replace(whole, versions=tuple(v for v in whole.versions if v.path not in ignored))

    return replace(change, files=tuple(map(rules.apply, change.files)), history=history)


def classify_tree(snapshot: Snapshot, ignore: Sequence[str], prefix: str = "") -> dict[str, Skip]:
    """The files of a whole tree that are ignored or are other people's code."""
    paths = snapshot.entries.keys()
    whole = Change(snapshot, snapshot, ())
    ignored = ignored_paths(paths, ignore, prefix)
    rules = _Rules(whole, ignored, linguist_attributes(snapshot, set(paths)))
    return {path: skip for path in paths if (skip := rules.ignored(path) or rules.vendored(path))}


class _Rules:
    def __init__(
        self, change: Change, ignored: dict[str, str], attributes: dict[tuple[str, str], bool]
    ) -> None:
        self._change = change
        self._ignored = ignored
        self._attributes = attributes
        self._for_exposed = Allowance()

    def apply(self, file: FileChange) -> FileChange:
        was_ignored = (file.old_path or file.path) in self._ignored
        if was_ignored and file.path in self._ignored:
            return replace(file, skip=self.ignored(file.path), failure=None)
        if was_ignored:
            file = _exposed(file, self._change, self._for_exposed)
        if file.skip or file.failure:
            return file
        skip = self._skip(file, "left" if file.deleted else "right")
        if skip and (file.old_path is None or self._skip(file, "left")):
            return replace(file, skip=skip)
        return file

    def ignored(self, path: str) -> Skip | None:
        if path not in self._ignored:
            return None
        return Skip(SkipKind.IGNORED, f"matches `{self._ignored[path]}` in .revmend.toml")

    def vendored(self, path: str) -> Skip | None:
        attribute = self._attributes.get((path, VENDORED))
        if attribute:
            return Skip(SkipKind.VENDORED, f"{VENDORED} in .gitattributes")
        if attribute is None and (folder := vendored_folder(path, self._change.base.entries)):
            return Skip(SkipKind.VENDORED, f"under {folder}/")
        return None

    def _skip(self, file: FileChange, side: Side) -> Skip | None:
        path = file.path if side == "right" else file.old_path or file.path
        snapshot = self._change.head if side == "right" else self._change.base
        if vendored := self.vendored(path):
            return vendored
        generated = self._attributes.get((path, GENERATED))
        if generated is False:
            return None
        if file_name(path) in names("lock_files"):
            return Skip(SkipKind.LOCK_FILE, f"named {file_name(path)}")
        if generated:
            return Skip(SkipKind.GENERATED, f"{GENERATED} in .gitattributes")
        sign = generated_name(path) or generated_sign(path, _text(snapshot, path, file, side))
        return Skip(SkipKind.GENERATED, sign) if sign else None


def _with_the_room_of(ignored: Collection[str], change: Change) -> Change:
    """Reads the files that were left out of a huge change, in place of those that are ignored."""
    if not ignored or not any(map(was_left_out, change.files)):
        return change
    files, waiting, allowance = {}, [], Allowance()
    for file in change.files:
        if file.path in ignored and (file.old_path or file.path) in ignored:
            files[file.path] = replace(file, hunks=())
        elif was_left_out(file):
            files[file.path] = file
            waiting.append(replace(file, failure=None))
        else:
            files[file.path] = allowance.admit(file)
    files |= {file.path: file for file in describe(change.base, change.head, waiting, allowance)}
    return replace(change, files=tuple(files.values()))


def _exposed(file: FileChange, change: Change, allowance: Allowance) -> FileChange:
    """Nobody has reviewed what lay in an ignored path, so all of it is new."""
    new_file = FileChange(file.path, None, exposed=True)
    if file.path not in change.head.entries:
        if file.skip and file.skip.kind is not SkipKind.NO_CONTENT_CHANGE:
            return replace(new_file, skip=file.skip)
        return replace(new_file, failure=_NOT_IN_DIFF)
    return next(describe(change.base, change.head, [new_file], allowance))


def _text(snapshot: Snapshot, path: str, file: FileChange, side: Side) -> str:
    """The file's text, or as much of its start as the hunks show."""
    if path not in snapshot.entries:
        lines = [line for hunk in file.hunks[:1] for line in hunk.lines if line.number(side)]
        from_the_top = bool(lines) and lines[0].number(side) == 1
        return "\n".join(line.text for line in lines) if from_the_top else ""
    try:
        content = load_text(snapshot, path)
    except Unreadable:
        return ""
    return "" if isinstance(content, Skip) else decode(content).text
