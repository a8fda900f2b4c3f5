"""Hides credentials. A mask is as long as what it hides, so lines and bytes keep their places."""

import re
from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from analyzers.security.secrets.detection import find_secrets

Data = TypeVar("Data")

PROSE = "prose.txt"
"""The path to give for a title or a description, in which a value needs no quotes."""

_SHORTEST_KNOWN = 6
_SHORTEST_KNOWN_WORD = 12
_LONGEST_REMEMBERED = 1000
_SHORTEST_STUMP = 4
_ELLIPSIS = re.compile(r"\.\.\.|…")
_NAMES = frozenset({"path", "fingerprint", "rule", "commit", "base", "head", "model", "patch"})
"""Fields that identify something, and would no longer do so."""


def mask_text(text: str) -> str:
    return Masker().mask(text, PROSE)


class Masker:
    """Remembers each secret that it sees, and hides it also where nothing gives it away."""

    def __init__(self) -> None:
        self._known: frozenset[str] = frozenset()
        self._plain: set[tuple[str, str | None]] = set()
        """Short texts that hold no secret. A report repeats many, such as a rule's title."""

    def learn(self, text: str, path: str | None = None) -> list[tuple[int, int]]:
        """Gives the spans of the secrets in the text."""
        if (text, path) in self._plain:
            return []
        spans = [span for secret in find_secrets(text, path) for span in secret.spans]
        if not spans and len(text) <= _LONGEST_REMEMBERED:
            self._plain.add((text, path))
        values = {text[start:end] for start, end in spans}
        if new := set(filter(_is_distinctive, values)) - self._known:
            self._known |= new
        return spans

    def mask(self, text: str, path: str | None = None) -> str:
        spans = self.learn(text, path)
        for value in self._known:
            if value in text:
                spans += [match.span() for match in re.finditer(re.escape(value), text)]
        return _hidden(text, spans)

    def mask_all(self, data: Data) -> Data:
        """A copy of a string, a tuple or a dataclass, with every text in it masked."""
        value: Any = data
        if isinstance(value, str):
            masked = self._without_stumps(self.mask(value))
            return data if masked == value else cast(Data, masked)
        if type(value) is tuple:
            return cast(Data, tuple(self.mask_all(item) for item in value))
        if is_dataclass(value) and not isinstance(value, type):
            names = [field.name for field in fields(value) if field.name not in _NAMES]
            members = {name: self.mask_all(getattr(value, name)) for name in names}
            return cast(Data, replace(value, **members))
        return data

    def _without_stumps(self, text: str) -> str:
        """A quote that was shortened may end in the middle of a secret."""
        spans = []
        for ellipsis in _ELLIPSIS.finditer(text):
            end = ellipsis.start()
            tail = text[max(0, end - _SHORTEST_STUMP) : end]
            for value in self._known if len(tail) == _SHORTEST_STUMP else ():
                length = value.find(tail) + len(tail)
                while length >= len(tail) and not text.endswith(value[:length], 0, end):
                    length = value.find(tail, length - len(tail) + 1) + len(tail)
                if length >= len(tail):
                    spans.append((end - length, end))
        return _hidden(text, spans)


def _is_distinctive(value: str) -> bool:
    """Hiding a plain word everywhere would garble the code."""
    is_word = value.isalpha() and (value.islower() or value.istitle())
    return len(value) >= (_SHORTEST_KNOWN_WORD if is_word else _SHORTEST_KNOWN)


def _hidden(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        start = max(start, position)
        if start < end:
            pieces += [text[position:start], "*" * len(text[start:end].encode(errors="replace"))]
            position = end
    return "".join([*pieces, text[position:]])
