"""What may be shown of a repository, to a model or in a report: never a secret."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from analyzers.config import RepositoryConfig
from analyzers.ports import Ports
from analyzers.report import Finding
from analyzers.request import ReviewRequest
from analyzers.security.secrets.masking import PROSE, Masker
from retrieval.change.change import Change, FileChange, Hunk, Side
from retrieval.change.content import text_of
from retrieval.change.decoding import SourceText
from retrieval.change.ignoring import ignored_paths
from retrieval.index.index import Index
from retrieval.index.recent import Recent
from retrieval.index.store import IndexStore
from retrieval.snapshots.overlay import Overlay
from retrieval.snapshots.snapshot import Snapshot

_REMEMBERED_CHARACTERS = 4 * 2**20
_KEY_LINE = re.compile(r"(?m)^([ \t]*)([A-Za-z0-9+/]{64,76})$")
_MASK = re.compile(r"[^\s/*]\*{6,}|\*{6,}[^\s/*]|[=:] \*{6,}")
_ABOUT_A_MASK = re.compile(
    r"(?i)\*{4}|asterisk|\bstars\b|\bmasked\b|\bredact|placeholder|obfuscated|\bdummy\b"
)


class MaskedIndex(Index):
    """An index whose `source` hides secrets. Its facts and forms are those of the true text."""

    def __init__(self, snapshot: Snapshot, store: IndexStore, masker: Masker) -> None:
        super().__init__(snapshot, store)
        self._masker = masker
        self._masked: Recent[str, SourceText] = Recent(_REMEMBERED_CHARACTERS)

    def source(self, path: str) -> SourceText | None:
        if masked := self._masked.get(path):
            return masked
        source = super().source(path)
        if source is None:
            return None
        masked = replace(source, text=self._masker.mask(source.text, path))
        return self._masked.put(path, masked, len(masked.text))


def for_the_model(
    request: ReviewRequest, ports: Ports, masker: Masker
) -> tuple[ReviewRequest, Index, Ports]:
    """The request, the head and the ports, with no secret in them and no ignored file."""
    change = request.change
    paths = [file.path for file in change.files if file.hunks and not file.skip]
    masked = replace(
        request,
        change=masked_change(change, paths, masker),
        title=masker.mask(request.title, PROSE),
        description=masker.mask(request.description, PROSE),
    )
    reviewed = {file.path for file in change.files if not file.ignored}
    head = without_ignored(change.head, request.config, reviewed)
    return masked, MaskedIndex(head, ports.store, masker), masked_ports(ports, masker)


def without_ignored(
    tree: Snapshot, config: RepositoryConfig, kept: Collection[str], prefix: str = ""
) -> Snapshot:
    hidden = ignored_paths(tree.entries, config.ignore, prefix).keys() - kept
    return Overlay(dict.fromkeys(hidden), tree) if hidden else tree


def masked_change(change: Change, paths: Collection[str], masker: Masker) -> Change:
    """The change with the hunks of these files masked, and without the hunks of the others."""
    files = [change.by_path[path] for path in paths if path in change.by_path]
    for file in files:
        for text in filter(None, (_text(change, file, "left"), _text(change, file, "right"))):
            masker.learn(text.text, file.path)
    hunks = {file.path: _masked_hunks(change, file, masker) for file in files}
    return replace(
        change, files=tuple(replace(file, hunks=hunks.get(file.path, ())) for file in change.files)
    )


def masked_findings(findings: Iterable[Finding], head: Index, masker: Masker) -> list[Finding]:
    """`head` has the true text, from which the masker first learns their files' secrets."""
    findings = list(findings)
    paths = {finding.path for finding in findings}
    paths |= {step.path for finding in findings for step in finding.evidence}
    for path in sorted(paths):
        if source := text_of(head.snapshot, path):
            masker.learn(source.text, path)
    return [masker.mask_all(finding) for finding in findings]


def is_about_a_mask(finding: Finding, masked: Change, shown: Index) -> bool:
    """Whether a model took a mask for the code."""
    if not _ABOUT_A_MASK.search(f"{finding.title} {finding.explanation}"):
        return False
    numbers = range(finding.start_line, finding.end_line + 1)
    file, source = masked.by_path.get(finding.path), shown.source(finding.path)
    if finding.side == "right" and source is not None:
        return bool(_MASK.search(source.excerpt(finding.start_line, finding.end_line)))
    lines = (line for hunk in (file.hunks if file else ()) for line in hunk.lines)
    return any(_MASK.search(line.text) for line in lines if line.number(finding.side) in numbers)


def masked_ports(ports: Ports, masker: Masker) -> Ports:
    record, keep, embedder = ports.record, ports.keep, ports.embedder
    if embedder is not None:
        embed = embedder.embed

        def embed_masked(texts: Sequence[str]) -> list[list[float]]:
            return embed([masker.mask(text) for text in texts])

        embedder = replace(embedder, embed=embed_masked)

    def masked(text: str | None) -> str | None:
        return text and masker.mask(text)

    return replace(
        ports,
        embedder=embedder,
        keep=lambda key, text: keep(key, masker.mask(text)),
        record=lambda call: record(
            replace(
                call,
                prompt=masker.mask(call.prompt),
                reply=masked(call.reply),
                error=masked(call.error),
            )
        ),
    )


def _text(change: Change, file: FileChange, side: Side) -> SourceText | None:
    if side == "right":
        return None if file.deleted else text_of(change.head, file.path)
    return text_of(change.base, file.old_path) if file.old_path else None


def _masked_hunks(change: Change, file: FileChange, masker: Masker) -> tuple[Hunk, ...]:
    """Whole files are masked, since a hunk may show the middle of a private key."""
    old, new = (
        _masked_lines(change, file, "left", masker),
        _masked_lines(change, file, "right", masker),
    )
    return tuple(
        replace(
            hunk,
            lines=tuple(
                line._replace(
                    text=new[line.new_number] if line.new_number else old[line.old_number or 0]
                )
                for line in hunk.lines
            ),
        )
        for hunk in file.hunks
    )


def _masked_lines(change: Change, file: FileChange, side: Side, masker: Masker) -> dict[int, str]:
    shown = {
        number: line.text
        for hunk in file.hunks
        for line in hunk.lines
        if (number := line.number(side))
    }
    source = _text(change, file, side)
    if source is not None and max(shown, default=0) <= len(source.lines):
        lines = masker.mask("\n".join(source.lines), file.path).split("\n")
        return {number: lines[number - 1] for number in shown}
    text = masker.mask("\n".join(shown.values()), file.path)
    text = _KEY_LINE.sub(lambda line: line[1] + "*" * len(line[2]), text)
    return dict(zip(shown, text.split("\n"), strict=False))
