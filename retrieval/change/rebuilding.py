"""Rebuilds both versions of each patched file from the one version that was given."""

from collections.abc import Sequence
from typing import NamedTuple

from retrieval.change.applying import apply_hunks, relocated
from retrieval.change.change import Skip
from retrieval.change.content import skip_for_mode, skip_for_size
from retrieval.change.decoding import decode
from retrieval.change.patch import FilePatch
from retrieval.errors import BadInput
from retrieval.snapshots.overlay import Overlay
from retrieval.snapshots.snapshot import Snapshot, Unreadable, blob_id


class Versions(NamedTuple):
    """A file's content before and after. None where it is absent or unknown."""

    old: bytes | None = None
    new: bytes | None = None
    skip: Skip | None = None
    failure: str | None = None
    moved: bool = False
    """The hunks fit at other lines than they name."""
    misfit: bool = False
    """Content was given, but the diff is not about it."""


class _Fit(NamedTuple):
    """How well a patch fits, if the given files are taken to be those after it, or before."""

    score: int
    versions: Versions = Versions()


_MISFIT, _NOT_GIVEN, _MOVED, _ALIKE, _EXACT = -8, 0, 1, 2, 4


def rebuild(patches: Sequence[FilePatch], files: Snapshot, must_fit: bool) -> list[Versions]:
    """One file may fit both ways, so the way that suits the whole diff is tried first."""
    fits = [_fits(patch, files) for patch in patches]
    given_before = sum(before.score - after.score for after, before in fits) > 0
    rebuilt = []
    for patch, (after, before) in zip(patches, fits, strict=True):
        first, second = (before, after) if given_before else (after, before)
        if _MISFIT in (first.score, second.score) and max(first.score, second.score) <= _NOT_GIVEN:
            if not must_fit:
                rebuilt.append(_from_diff_alone(patch))
                continue
            raise BadInput(
                f"The content of {patch.path!r} matches neither side of the diff at line "
                f"{patch.line_number}. Give the file as it is after the change, or leave it out."
            )
        best = first if first.score > _NOT_GIVEN or second.score <= _NOT_GIVEN else second
        rebuilt.append(best.versions)
    return rebuilt


def fitness(patches: Sequence[FilePatch], files: Snapshot) -> int:
    """Higher where the diff is more likely about these files. A misfit counts as an absence."""
    return sum(max(_NOT_GIVEN, *(fit.score for fit in _fits(patch, files))) for patch in patches)


def _from_diff_alone(patch: FilePatch) -> Versions:
    return _fits(patch, Overlay({}))[0].versions._replace(misfit=True)


def _fits(patch: FilePatch, files: Snapshot) -> tuple[_Fit, _Fit]:
    unknown = _Fit(_NOT_GIVEN)
    if skip_for_mode(patch.mode):
        return unknown, unknown
    try:
        if patch.path in files.entries and (skip := _too_large(files, patch.path)):
            return _Fit(_NOT_GIVEN, Versions(skip=skip)), _Fit(_NOT_GIVEN, Versions(skip=skip))
        new = _given(files, patch.new_path)
        old = new if patch.old_path == patch.new_path else _given(files, patch.old_path)
    except Unreadable as error:
        failed = _Fit(_NOT_GIVEN, Versions(failure=str(error)))
        return failed, failed
    if patch.binary:
        return _binary_fits(patch, new)
    if patch.old_path is None or patch.new_path is None:
        return _whole_file_fits(patch, old, new)
    if old is None and new is None and patch.shows_whole_file:
        from_diff = _Fit(_NOT_GIVEN, Versions(patch.side(left_out="+"), patch.side(left_out="-")))
        return from_diff, from_diff
    return _edit_fit(patch, new, given_after=True), _edit_fit(patch, old, given_after=False)


def _edit_fit(patch: FilePatch, given: bytes | None, *, given_after: bool) -> _Fit:
    if given is None:
        return _Fit(_NOT_GIVEN)
    hunks = [hunk.reversed() for hunk in patch.hunks] if given_after else patch.hunks
    applied = apply_hunks(given, hunks)
    moved = None if applied else relocated(given, hunks)
    applied = apply_hunks(given, moved) if moved else applied
    if applied is None:
        return _Fit(_MISFIT)
    versions = Versions(applied.content, given) if given_after else Versions(given, applied.content)
    if moved:
        return _Fit(_MOVED, versions._replace(moved=True))
    return _Fit(_EXACT if applied.exact else _ALIKE, versions)


def _whole_file_fits(patch: FilePatch, old: bytes | None, new: bytes | None) -> tuple[_Fit, _Fit]:
    created = patch.old_path is None
    whole = patch.whole_content
    # Some clients give a deleted file as an empty one.
    given = new if created else old or None
    from_diff = _Fit(_NOT_GIVEN, Versions(new=whole) if created else Versions(old=whole))
    if given is None:
        return from_diff, from_diff
    fit = _edit_fit(patch, given, given_after=created)
    remainder = fit.versions.old if created else fit.versions.new
    if remainder is None or decode(remainder).text.strip():
        return _Fit(_MISFIT), _Fit(_MISFIT)
    if created:
        return _Fit(fit.score, Versions(new=given)), _Fit(_MISFIT)
    return _Fit(_MISFIT), _Fit(fit.score, Versions(old=given))


def _binary_fits(patch: FilePatch, given: bytes | None) -> tuple[_Fit, _Fit]:
    """There are no lines to compare, but git's diff gives the old content's id."""
    if given is None:
        return _Fit(_NOT_GIVEN), _Fit(_NOT_GIVEN)
    ids = (blob_id(given), blob_id(given, "sha256"))
    if patch.old_blob and any(blob.startswith(patch.old_blob) for blob in ids):
        return _Fit(_NOT_GIVEN), _Fit(_EXACT)
    return _Fit(_NOT_GIVEN, Versions(new=given)), _Fit(_NOT_GIVEN)


def _too_large(files: Snapshot, path: str) -> Skip | None:
    return skip_for_size(files, path) if files.entries[path].is_file else None


def _given(files: Snapshot, path: str | None) -> bytes | None:
    if path is None or path not in files.entries or not files.entries[path].is_file:
        return None
    return None if _too_large(files, path) else files.read(path)
