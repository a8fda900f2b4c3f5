"""The change that a unified diff describes."""

from collections.abc import Sequence
from dataclasses import replace

from retrieval.change import content
from retrieval.change.allowance import Allowance, check_diff, check_paths
from retrieval.change.change import Change, FileChange, Skip, SkipKind
from retrieval.change.compare import describe
from retrieval.change.decoding import decode
from retrieval.change.diff_parser import parse_diff
from retrieval.change.hunks import all_added, numbered
from retrieval.change.patch import FilePatch
from retrieval.change.rebuilding import Versions, fitness, rebuild
from retrieval.errors import BadInput
from retrieval.snapshots.overlay import Overlay
from retrieval.snapshots.snapshot import Snapshot

_HIDDEN = (
    "the diff calls this source file binary and leaves its content out. "
    "Give the file's new content too, or review the repository."
)


def change_from_diff(
    diff: bytes, files: Snapshot | None = None, must_fit: bool = True, folder: str = ""
) -> Change:
    """`files` is the tree after the change, or before it. It need not hold every changed file.

    One that it holds with other content is an error, or without `must_fit`, counts as not given.
    The diff's paths start at `folder`, as those of `git diff --relative` do, if it fits better so.
    """
    check_diff(diff)
    parsed = parse_diff(diff)
    check_paths({path for p in parsed.patches for path in (p.old_path, p.new_path) if path})
    patches, replaced = _one_for_each_file(_best_placed(parsed.patches, files, folder))
    rebuilt = rebuild(patches, files if files is not None else Overlay({}), must_fit)
    touched = {patch.path for patch in patches}
    touched |= {patch.old_path for patch in patches if patch.old_path and not patch.copied}
    old_files: dict[str, bytes | None] = dict.fromkeys(touched)
    new_files: dict[str, bytes | None] = dict.fromkeys(touched)
    for patch, versions in zip(patches, rebuilt, strict=True):
        if patch.old_path is not None and not patch.copied:
            old_files[patch.old_path] = versions.old
        if patch.new_path is not None:
            new_files[patch.new_path] = versions.new
    base, head = Overlay({**old_files, **replaced}, files), Overlay(new_files, files)

    changed, to_compare = {}, []
    for patch, versions in zip(patches, rebuilt, strict=True):
        old_path = patch.path if patch.path in replaced else patch.old_path
        file = FileChange(patch.path, old_path, deleted=patch.new_path is None)
        changed[file.path] = file
        if _is_better_compared(patch, versions):
            to_compare.append(file)
        else:
            changed[file.path] = _from_patch(file, patch, versions)
    changed |= {file.path: file for file in describe(base, head, to_compare, Allowance())}
    notes = _notes(patches, rebuilt, parsed.left_out)
    return Change(base, head, tuple(changed.values()), notes=notes)


def _best_placed(
    patches: Sequence[FilePatch], files: Snapshot | None, folder: str
) -> Sequence[FilePatch]:
    if files is None or not folder:
        return patches
    in_folder = [
        replace(
            patch,
            old_path=patch.old_path and f"{folder}/{patch.old_path}",
            new_path=patch.new_path and f"{folder}/{patch.new_path}",
        )
        for patch in patches
    ]
    return in_folder if fitness(in_folder, files) > fitness(patches, files) else patches


def _one_for_each_file(patches: Sequence[FilePatch]) -> tuple[list[FilePatch], dict[str, bytes]]:
    """Also gives the old content of files that were deleted and created again."""
    kept: dict[str, FilePatch] = {}
    sources: dict[str, FilePatch] = {}
    replaced = {}
    for patch in patches:
        source = None if patch.copied else patch.old_path
        earlier = kept.get(patch.path)
        # This is how git writes a file that becomes a link, or the reverse.
        if earlier and earlier.new_path is None and patch.old_path is None:
            if not earlier.binary and not content.skip_for_mode(earlier.mode):
                replaced[patch.path] = earlier.whole_content
        elif earlier := earlier or kept.get(source or "") or sources.get(source or ""):
            raise BadInput(
                f"The diff changes {earlier.path!r} twice, at lines {earlier.line_number} and "
                f"{patch.line_number}, as a series of commits does. "
                "Make one diff of the whole series: `git diff BASE...HEAD`."
            )
        kept[patch.path] = patch
        if source:
            sources[source] = patch
    return list(kept.values()), replaced


def _is_better_compared(patch: FilePatch, versions: Versions) -> bool:
    """The diff's own hunks are kept, unless they are the whole file, moved, or cut UTF-16."""
    if patch.binary or patch.copied or (versions.old is None and versions.new is None):
        return False
    if versions.old is None or versions.new is None or versions.moved:
        return True
    return any(b"\0" in line for hunk in patch.hunks for _, line in hunk.lines)


def _from_patch(file: FileChange, patch: FilePatch, versions: Versions) -> FileChange:
    skip = content.skip_for_mode(patch.mode) or versions.skip
    if not skip and versions.new is not None and (patch.hunks or patch.binary or patch.copied):
        skip = content.skip_for_content(file.path, versions.new)
    if skip or versions.failure:
        return replace(file, skip=skip, failure=versions.failure)
    if versions.new is not None and (patch.binary or patch.copied):
        hunks = all_added(versions.new)
        skip = None if hunks else content.EMPTY
        return FileChange(file.path, None, hunks, skip=skip, exposed=True)
    if patch.binary:
        # A `-diff` attribute or one NUL makes git call any file binary.
        hidden = content.has_text_name(file.path) and not file.deleted
        return replace(file, failure=_HIDDEN) if hidden else replace(file, skip=content.BINARY)
    if patch.copied:
        file = replace(file, old_path=None)
    if not patch.hunks:
        return replace(file, skip=_without_hunks(patch))
    old_lines, new_lines = (decode(side or b"").lines for side in (versions.old, versions.new))
    return replace(file, hunks=tuple(numbered(hunk, old_lines, new_lines) for hunk in patch.hunks))


def _without_hunks(patch: FilePatch) -> Skip:
    if patch.copied:
        return Skip(SkipKind.NO_CONTENT_CHANGE, f"copied from {patch.old_path}")
    return content.skip_for_same_content(patch.path, patch.old_path)


def _notes(
    patches: Sequence[FilePatch], rebuilt: Sequence[Versions], left_out: Sequence[str]
) -> tuple[str, ...]:
    notes = []
    if misfits := [p.path for p, versions in zip(patches, rebuilt, strict=True) if versions.misfit]:
        notes.append(f"The diff does not fit the present content of {_first_few(misfits)}.")
    partly_known = [
        patch.path
        for patch, versions in zip(patches, rebuilt, strict=True)
        if patch.hunks
        and versions._replace(misfit=False) == Versions()
        and not content.skip_for_mode(patch.mode)
    ]
    if partly_known:
        notes.append(
            f"Only the diff's lines are known of {_first_few(partly_known)}. "
            "Static checks and context need the whole file: send `files`, or name the repository."
        )
    if left_out:
        notes.append(
            f"The diff mentions differences that it does not show: {_first_few(left_out)}. "
            "`diff -ruN` includes new and deleted files."
        )
    return tuple(notes)


def _first_few(items: Sequence[str]) -> str:
    return ", ".join(items[:3]) + (f" and {len(items) - 3} more" if len(items) > 3 else "")
