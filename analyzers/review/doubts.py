"""Screens out the claims that a model makes only because its knowledge is out of date."""

import re
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

from analyzers.review.anchoring import Anchor
from analyzers.review.reading import Claim
from retrieval.change.change import Change
from retrieval.index.index import Index
from retrieval.languages.registry import language_of

_YEAR = re.compile(r"(?<!\d)20\d\d")
_UNCHECKED_CONFIDENCE = 0.4


def screen(claim: Claim, anchor: Anchor, change: Change, head: Index, base: Index) -> Claim | None:
    """The claim as far as it can be believed, or None."""
    words = f"{claim.title}. {claim.explanation}"
    if _is_claim("future_date", words) and any(map(_YEAR.search, [words, *anchor.code])):
        return None
    if not _is_claim("syntax", words):
        return claim
    if language_of(anchor.path) is None:
        # With no parser for the file, the claim can be neither confirmed nor refuted.
        return replace(claim, confidence=min(claim.confidence, _UNCHECKED_CONFIDENCE))
    file = change.by_path.get(anchor.path)
    old_path = file.old_path if file else anchor.path
    return claim if _errors(head, anchor.path) > _errors(base, old_path) else None


def _errors(index: Index, path: str | None) -> int:
    outline = index.outline(path) if path else None
    return outline.errors if outline else 0


def _is_claim(kind: str, words: str) -> bool:
    patterns = _patterns()[kind]
    flags = re.IGNORECASE | re.VERBOSE
    matches = re.search(patterns["claim"], words, flags) is not None
    return matches and not re.search(patterns["unless"], words, flags)


@cache
def _patterns() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("doubts.toml").read_text(encoding="utf-8"))
