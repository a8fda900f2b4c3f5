"""Splits a unified diff, from git or from `diff -u`, into one patch for each file."""

import re
from typing import NamedTuple

from retrieval.change import diff_paths
from retrieval.change.diff_lines import DiffLines
from retrieval.change.diff_paths import NO_FILE, Label
from retrieval.change.patch import FilePatch
from retrieval.errors import BadInput
from retrieval.snapshots.snapshot import Mode, blob_id, path_from_bytes, stays_inside

_GIT_FIELD = re.compile(
    rb"(old mode|new mode|deleted file mode|new file mode|rename from|rename to|copy from|copy to"
    rb"|similarity index|dissimilarity index|index) (.*)"
)
_INDEX = re.compile(rb"([0-9a-f]+)\.\.([0-9a-f]+)(?: (\d+))?")
_BINARY = re.compile(rb"Binary files (.+) differ")
_SUBMODULE = re.compile(rb"Submodule (.+) [0-9a-f]{7,64}\.\.\.?[0-9a-f]{7,64}(?::| \(.*)")
# What `diff -r` says in place of a patch.
_LEFT_OUT = re.compile(rb"Only in .+: |File .+ is a .+ while file |Symbolic links .+ differ")
_EMPTY_BLOBS = (blob_id(b""), blob_id(b"", "sha256"), "0" * 64)
_MODES = {mode.encode(): mode for mode in Mode}
_MAX_NOTICE_BYTES = 10_000


class ParsedDiff(NamedTuple):
    patches: list[FilePatch]
    left_out: list[str]
    """Lines that mention a difference without showing it."""


def parse_diff(diff: bytes) -> ParsedDiff:
    """Text around the patches, such as a commit message or a signature, is passed over."""
    lines = DiffLines(diff)
    parsed = ParsedDiff([], [])
    while not lines.at_end:
        if patch := _take_patch(lines):
            parsed.patches.append(patch)
        elif _LEFT_OUT.match(line := lines.take()[:_MAX_NOTICE_BYTES]):
            parsed.left_out.append(path_from_bytes(line))
    if not parsed.patches and not lines.is_blank:
        raise BadInput(
            "The text is not a unified diff: it has no `diff --git` line, and no `---` line "
            "followed by `+++`. Make one with `git diff` or `diff -ruN`."
        )
    return parsed


def _take_patch(lines: DiffLines) -> FilePatch | None:
    line = lines.peek()
    if line.startswith(b"diff --git "):
        return _take_git_patch(lines)
    if lines.at_labels():
        return _take_plain_patch(lines)
    if line.startswith((b"diff --cc ", b"diff --combined ")):
        raise BadInput(
            f"Line {lines.number} starts the combined diff of a merge, which has no single base. "
            "Compare with one parent: `git diff COMMIT^ COMMIT`."
        )
    if line.startswith(b"@@ -"):
        raise lines.broken("the hunk has no `---` and `+++` lines that name its file")
    if line.startswith(b"--- ") and lines.at_last:
        raise lines.broken("it is cut off after a `---` line")
    return _take_notice(lines) if len(line) <= _MAX_NOTICE_BYTES else None


def _take_notice(lines: DiffLines) -> FilePatch | None:
    """A patch that is one line: `diff` on binary files, or git with `diff.submodule` set."""
    number = lines.number
    if submodule := _SUBMODULE.fullmatch(lines.peek()):
        path = _checked(path_from_bytes(submodule[1]), number)
        lines.take()
        return FilePatch(number, path, path, mode=Mode.SUBMODULE)
    binary = _BINARY.fullmatch(lines.peek())
    if binary and (pair := diff_paths.split_names(binary[1], b" and ")):
        lines.take()
        patch = FilePatch(number, binary=True)
        _name_plain_patch(patch, Label(pair[0], False), Label(pair[1], False))
        return patch
    return None


def _take_plain_patch(lines: DiffLines) -> FilePatch:
    patch = FilePatch(lines.number)
    lines.start_file()
    old, new = _take_labels(lines)
    patch.hunks = lines.take_hunks()
    _name_plain_patch(patch, old, new)
    _check_whole(patch, lines)
    return patch


def _name_plain_patch(patch: FilePatch, old: Label, new: Label) -> None:
    given = [_checked(name, patch.line_number) for name, _ in (old, new) if name != NO_FILE]
    if len(given) == 2:
        path = diff_paths.plain_path(*given)
    else:
        path = _checked(diff_paths.without_git_prefix("".join(given)), patch.line_number)
    # Some build systems date every file at the epoch, so the hunks must agree.
    created = old.dated_as_absent and all(hunk.old_start == 0 for hunk in patch.hunks)
    deleted = new.dated_as_absent and all(hunk.new_start == 0 for hunk in patch.hunks)
    patch.old_path = None if created or old.name == NO_FILE else path
    patch.new_path = None if deleted or new.name == NO_FILE else path


def _take_git_patch(lines: DiffLines) -> FilePatch:
    patch = FilePatch(lines.number)
    lines.start_file()
    pair, fields = _take_git_headers(lines)
    labels = None
    if lines.at_labels():
        old, new = _take_labels(lines)
        labels = (old.name, new.name)
        patch.hunks = lines.take_hunks()
    elif lines.peek().startswith((b"Binary files ", b"GIT binary patch")):
        patch.binary = True
        lines.take()
    elif not _is_complete_without_hunks(fields):
        raise lines.broken(
            f"the file at line {patch.line_number} has no hunks, or a header is garbled"
        )
    _name_git_patch(patch, fields, pair, labels, lines)
    _read_mode_and_blob(patch, fields)
    _check_whole(patch, lines)
    return patch


def _take_git_headers(lines: DiffLines) -> tuple[tuple[str, str] | None, dict[str, bytes]]:
    names = lines.take().removeprefix(b"diff --git ")
    fields = {}
    while field := _GIT_FIELD.fullmatch(lines.peek()):
        fields[field[1].decode()] = field[2]
        lines.take()
    # A name may end in a space, but if every header does, a terminal padded the lines.
    if all(value.endswith((b" ", b"\t")) for value in (names, *fields.values())):
        names, fields = names.rstrip(), {key: value.rstrip() for key, value in fields.items()}
    return diff_paths.split_names(names, b" "), fields


def _name_git_patch(
    patch: FilePatch,
    fields: dict[str, bytes],
    pair: tuple[str, str] | None,
    labels: tuple[str, str] | None,
    lines: DiffLines,
) -> None:
    number = patch.line_number
    for verb in ("rename", "copy"):
        if f"{verb} from" in fields and f"{verb} to" in fields:
            patch.old_path = _checked(diff_paths.unquote(fields[f"{verb} from"]), number)
            patch.new_path = _checked(diff_paths.unquote(fields[f"{verb} to"]), number)
            patch.copied = verb == "copy"
            return
    old, new = labels or ("", "")
    # `git apply` believes the labels, so they decide wherever both name a file.
    if labels and NO_FILE not in labels:
        pair = labels
    if pair is None:
        raise lines.broken("the two file names cannot be told apart", number)
    path = _checked(diff_paths.git_path(*(_checked(name, number) for name in pair)), number)
    for label in labels or ():
        if label != NO_FILE and not _checked(label, number).endswith(path) and label not in pair:
            raise lines.broken("the headers name different files", number)
    patch.old_path = None if "new file mode" in fields or old == NO_FILE else path
    patch.new_path = None if "deleted file mode" in fields or new == NO_FILE else path


def _read_mode_and_blob(patch: FilePatch, fields: dict[str, bytes]) -> None:
    mode = fields.get("new mode") or fields.get("new file mode") or fields.get("deleted file mode")
    if index := _INDEX.match(fields.get("index", b"")):
        patch.old_blob = index[1].decode()
        mode = mode or index[3]
    patch.mode = _MODES.get((mode or b"").strip())


def _is_complete_without_hunks(fields: dict[str, bytes]) -> bool:
    """A pure rename, a change of mode and an empty file have none. Anything else was cut off."""
    if index := _INDEX.match(fields.get("index", b"")):
        return all(
            any(empty.startswith(blob.decode()) for empty in _EMPTY_BLOBS)
            for blob in (index[1], index[2])
        )
    if "rename to" in fields or "copy to" in fields:
        return fields.get("similarity index", b"100%").strip() == b"100%"
    return not {"new mode", "new file mode", "deleted file mode"}.isdisjoint(fields)


def _take_labels(lines: DiffLines) -> tuple[Label, Label]:
    return diff_paths.read_label(lines.take()[4:]), diff_paths.read_label(lines.take()[4:])


def _check_whole(patch: FilePatch, lines: DiffLines) -> None:
    if patch.old_path is None and patch.new_path is None:
        raise lines.broken("the file is both new and deleted", patch.line_number)
    if patch.old_path is not None and patch.new_path is not None:
        return
    for position, hunk in enumerate(patch.hunks):
        absent_lines = hunk.old_count if patch.old_path is None else hunk.new_count
        if position or absent_lines or hunk.old_offset or hunk.new_offset:
            raise lines.broken(
                "a new or deleted file must be one hunk that holds all of it", patch.line_number
            )


def _checked(name: str, line_number: int) -> str:
    path = diff_paths.tidy(name)
    if not stays_inside(path):
        raise BadInput(
            f"The diff names {name[:200]!r} near line {line_number}, which is not a path inside "
            "the project. Make the diff in the project's top folder, with relative paths."
        )
    return path
