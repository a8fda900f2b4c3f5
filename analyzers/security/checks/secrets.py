"""The check for secrets: in any text file, and in every commit of a change."""

import re
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from analyzers.report import Finding
from analyzers.security.checks.check import Check, Outcome, Tree, Versions
from analyzers.security.checks.identity import fingerprint
from analyzers.security.checks.wording import finding_for
from analyzers.security.secrets.detection import MADE_UP, WEAK, Secret, find_secrets
from analyzers.security.secrets.knowledge import words
from analyzers.security.specs.schema import Rule
from retrieval.change.change import Change, FileChange, Side, SkipKind
from retrieval.change.content import text_of
from retrieval.change.names import extension
from retrieval.change.path_kinds import is_test_path
from retrieval.snapshots.snapshot import Snapshot

_RULE = "secret"
_FOR_SHOW = 0.25
"""Below what any profile places inline."""
_UNMISTAKABLE = 0.9
"""A key or a token in a well-known format, which counts in full even in prose."""
_NOT_TEXT = (SkipKind.BINARY, SkipKind.SYMLINK, SkipKind.SUBMODULE, SkipKind.TOO_LARGE)


class _Placed(NamedTuple):
    secret: Secret
    path: str
    start_line: int
    end_line: int
    occurrence: int


def _reads(_tree: Tree, file: FileChange) -> bool:
    return not file.deleted and not (file.skip and file.skip.kind in _NOT_TEXT)


def _review(versions: Versions, files: Sequence[FileChange]) -> Outcome:
    change, rule = versions.change, versions.head.rules[_RULE]
    edited = [file for file in files if file.added_lines]
    present = [placed for file in edited for placed in _on_side(change, file, "right")]
    earlier, notes = _in_history(change, {placed.secret.value for placed in present})
    if not present and not earlier:
        return Outcome(notes=notes)
    # Each old secret accounts for one, so a secret that was moved is old and a copy is new.
    old = Counter(
        placed.secret.value
        for file in change.files
        if file.hunks and not file.ignored and not _is_for_show(file.old_path or file.path)
        for placed in _on_side(change, file, "left")
    )
    shown_before = {
        (file.path, placed.secret.value)
        for file in edited
        if _is_for_show(file.path)
        for placed in _on_side(change, file, "left")
    }
    findings = [
        _in_commit(rule, placed, commit)
        for commit, placed in earlier
        if placed.secret.value not in old
    ]
    for placed in sorted(present, key=lambda placed: _is_added(change, placed)):
        old[placed.secret.value] -= 1
        is_old = old[placed.secret.value] >= 0 or (placed.path, placed.secret.value) in shown_before
        if not is_old and _is_added(change, placed):
            first_path = change.by_path[placed.path].old_path or placed.path
            findings.append(_finding(rule, placed, first_path))
    return Outcome(findings, notes=notes)


def _scan(tree: Tree, paths: Sequence[str]) -> Outcome:
    found = (placed for path in paths for placed in _in_file(tree.index.snapshot, path))
    return Outcome([_finding(tree.rules[_RULE], placed, placed.path) for placed in found])


def _is_added(change: Change, placed: _Placed) -> bool:
    lines = range(placed.start_line, placed.end_line + 1)
    return not change.by_path[placed.path].added_lines.isdisjoint(lines)


def _in_history(change: Change, present: set[str]) -> tuple[list[tuple[str, _Placed]], list[str]]:
    """The secrets that a commit brought in and the head no longer has, each with that commit."""
    history = change.history()
    found: dict[str, tuple[str, _Placed]] = {}
    for version in history.versions:
        path = version.path
        for placed in _in_file(version.after, path):
            value = placed.secret.value
            if value not in present and value not in found and _graded(placed) > _FOR_SHOW:
                others = (version.before, change.base, change.head)
                texts = (text_of(snapshot, path) for snapshot in others)
                first = value[: placed.secret.spans[0][1] - placed.secret.start]
                if not any(
                    text and first in text.text and _holds(text.text, path, value) for text in texts
                ):
                    found[value] = (version.commit, placed)
    return list(found.values()), list(history.notes)


def _holds(text: str, path: str, value: str) -> bool:
    return any(secret.value == value for secret in find_secrets(text, path))


def _on_side(change: Change, file: FileChange, side: Side) -> Iterator[_Placed]:
    snapshot, path = (change.head, file.path) if side == "right" else (change.base, file.old_path)
    if path is None:
        return iter(())
    if path in snapshot.entries:
        return _in_file(snapshot, path)
    lines = (line for hunk in file.hunks for line in hunk.lines)
    return _in_lines(path, {at: line.text for line in lines if (at := line.number(side))})


def _in_file(snapshot: Snapshot, path: str) -> Iterator[_Placed]:
    source = text_of(snapshot, path)
    return _in_lines(path, dict(enumerate(source.lines if source else (), start=1)))


def _in_lines(path: str, lines: Mapping[int, str]) -> Iterator[_Placed]:
    secrets = find_secrets("\n".join(lines.values()), path)
    numbers = list(lines)
    ends = list(accumulate(len(line) + 1 for line in lines.values())) if secrets else []
    seen: Counter[str] = Counter()
    for secret in secrets:
        first, last = (
            numbers[bisect_right(ends, at)] for at in (secret.start, secret.spans[-1][0])
        )
        # A key is known by the line that opens it, which a suppression can stand above.
        if "PRIVATE KEY" in lines.get(first - 1, "") and secret.kind == "a private key":
            first -= 1
        if secret.confidence != WEAK or not _is_for_show(path):
            yield _Placed(secret, path, first, last, seen[_identity(secret)])
        seen[_identity(secret)] += 1


def _identity(secret: Secret) -> str:
    """One byte of checksum tells a replaced secret from the old one, yet gives none away."""
    return f"{secret.kind} {zlib.crc32(secret.value.encode(errors='replace')) % 256}"


def _is_for_show(path: str) -> bool:
    return is_test_path(path) or not words("showcases").isdisjoint(re.split(r"[/.]", path.lower()))


def _graded(placed: _Placed) -> float:
    confidence = placed.secret.confidence
    if _is_for_show(placed.path):
        return min(confidence, _FOR_SHOW)
    is_prose = extension(placed.path) in words("prose_endings")
    return min(confidence, WEAK) if is_prose and confidence < _UNMISTAKABLE else confidence


def _finding(rule: Rule, placed: _Placed, first_path: str, lead: str = "This is") -> Finding:
    secret, confidence = placed.secret, _graded(placed)
    detail = f"{lead} {secret.kind}."
    if secret.confidence == MADE_UP:
        detail += " It looks made up: make sure that it is."
    elif _is_for_show(placed.path):
        detail += " It lies in a test or an example, so it may be a dummy: make sure that it is."
    finding = finding_for(
        rule,
        fingerprint=fingerprint(rule.id, first_path, "", _identity(secret), placed.occurrence),
        place=(placed.path, placed.start_line, placed.end_line),
        confidence=confidence,
        source="secrets",
        detail=detail,
    )
    if confidence <= _FOR_SHOW:
        return replace(finding, severity="low")
    return replace(finding, severity="medium") if confidence <= WEAK else finding


def _in_commit(rule: Rule, placed: _Placed, commit: str) -> Finding:
    lead = f"It is gone from the head, but must still be rotated: commit {commit[:12]} holds"
    title = f"A credential is in commit {commit[:12]}, though it was deleted again"
    return replace(_finding(rule, placed, placed.path, lead), title=title, commit=commit)


CHECK = Check(name="secrets", reads=_reads, review=_review, scan=_scan, is_narrow=True)
