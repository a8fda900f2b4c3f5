"""Keeps secrets out of a fix, by giving its patch less context or by withholding it."""

import re
from collections.abc import Callable
from dataclasses import replace

from analyzers.report import Finding
from analyzers.security.secrets.masking import Masker
from retrieval.change.decoding import split_lines
from retrieval.index.index import Index

_HUNK = re.compile(r"^@@ -(\d+)\S* \+(\d+)\S* @@[^\n]*\n((?:(?:[ \\+-][^\n]*)\n)+)", re.MULTILINE)
_WITHHELD = "No fix is offered: its patch would show a secret. Remove the secret first."


class _ShowsASecret(Exception):
    pass


def without_secrets(finding: Finding, head: Index, masker: Masker) -> Finding:
    fix = finding.fix
    if fix is None:
        return finding
    paths = {edit.path for edit in fix.edits}

    def masked(text: str) -> str:
        for path in paths:
            text = masker.mask(text, path)
        return text

    try:
        # A binary patch holds the whole file.
        sources = map(head.source, paths) if "\nGIT binary patch\n" in fix.patch else ()
        if any(source and masked(source.text) != source.text for source in sources):
            raise _ShowsASecret
        patch = _HUNK.sub(lambda hunk: _trimmed(hunk, masked), fix.patch)
    except _ShowsASecret:
        return replace(finding, fix=None, explanation=f"{finding.explanation}\n\n{_WITHHELD}")
    return replace(finding, fix=replace(fix, patch=patch))


def _trimmed(hunk: re.Match[str], masked: Callable[[str], str]) -> str:
    lines = split_lines(hunk[3])
    shown = split_lines(masked("".join(line[1:] for line in lines)))
    secret = [at for at, line in enumerate(lines) if line[1:] != shown[at]]
    if not secret:
        return hunk[0]
    edited = [at for at, line in enumerate(lines) if line[0] in "+-"]
    # git takes a hunk with no context after it to be at the end of the file.
    if any(edited[0] <= at <= edited[-1] + 1 for at in secret):
        raise _ShowsASecret
    first = max((at + 1 for at in secret if at < edited[0]), default=0)
    kept = lines[first : min((at for at in secret if at > edited[-1]), default=len(lines))]
    old, new = (sum(line[0] in markers for line in kept) for markers in (" -", " +"))
    return f"@@ -{int(hunk[1]) + first},{old} +{int(hunk[2]) + first},{new} @@\n{''.join(kept)}"
