"""A model's reply as claims: findings as it gave them, before anything is checked."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, cast

from analyzers.render.escaping import shorten
from analyzers.report import Category, Severity
from analyzers.review.extraction import Unreadable, json_values
from retrieval.change.change import Side

_UNSTATED_CONFIDENCE = 0.5
_LONGEST_TITLE = 120
_LONGEST_EXPLANATION = 2000
_LONGEST_SUMMARY = 500
_MOST_EVIDENCE = 5
_MOST_NAMES = 2


@dataclass(frozen=True, kw_only=True)
class Place:
    path: str
    """Empty if none was given."""
    start_line: int
    """0 if none was given."""
    end_line: int


@dataclass(frozen=True, kw_only=True)
class Claim:
    place: Place
    side: Side
    quote: str
    title: str
    explanation: str
    category: Category
    severity: Severity
    confidence: float
    cwe: int | None
    evidence: tuple[tuple[Place, str], ...]
    depends_on: tuple[str, ...] = ()
    """Names whose code would confirm or refute it."""


@dataclass(frozen=True)
class Answer:
    summary: str
    claims: tuple[Claim, ...]
    unreadable: int
    """How many more findings it held."""


def read_answer(reply: str) -> Answer:
    """Raises `Unreadable`, so that a reply that makes no sense never counts as a clean one."""
    keys = {name for names in _spellings()["fields"].values() for name in names}
    values = json_values(reply, lambda key: _letters(key) in keys)
    summary, entries = _entries(values)
    claims = tuple(filter(None, map(_claim, entries)))
    if entries and not claims:
        raise Unreadable("none of its findings has both a place and a text")
    return Answer(_shortened(summary, _LONGEST_SUMMARY), claims, len(entries) - len(claims))


def _entries(values: list[Any]) -> tuple[str, list[Any]]:
    """The summary and the findings. An empty list quoted in passing hides no real one."""
    wrapped = [found for found in map(_unwrapped, values) if found is not None]
    lists = [value for value in values if isinstance(value, list)]
    loose = [
        entry
        for value in values
        if _unwrapped(value) is None
        for entry in (value if isinstance(value, list) else [value])
    ]
    if full := [found for found in wrapped if found[1]]:
        return full[-1]
    if any(map(_claim, loose)):
        return "", loose
    if wrapped:
        return wrapped[-1]
    if lists:
        return "", loose
    raise Unreadable("it holds no JSON with findings")


def _unwrapped(value: Any) -> tuple[str, list[Any]] | None:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    fields = _fields(value)
    findings, summary = fields.get("findings"), _text(fields.get("summary"))
    if isinstance(findings, list):
        return summary, findings
    if isinstance(findings, dict):
        return _unwrapped(findings) or (summary, [findings])
    if isinstance(value, dict) and value.get("findings", ...) is None:
        return summary, []
    return None


def _claim(entry: Any) -> Claim | None:
    fields = _fields(entry)
    place, quote = _place(fields), _text(fields.get("quote"))
    explanation = _text(fields.get("explanation")) or _text(fields.get("title"))
    if not explanation or not (place.start_line or quote):
        return None
    title = _text(fields.get("title")) or re.split(r"(?<=[.!?])\s", explanation)[0].rstrip(".")
    category = _choice("categories", fields.get("category")) or "defect"
    usual_severity = "low" if category == "maintainability" else "medium"
    cwe = next(iter(_numbers(fields.get("cwe"))), None) if category == "security" else None
    cited = fields.get("evidence")
    steps = map(_fields, cited[:_MOST_EVIDENCE] if isinstance(cited, list) else [])
    return Claim(
        place=place,
        side="left" if _choice("sides", fields.get("side")) else "right",
        quote=quote,
        title=_shortened(title, _LONGEST_TITLE),
        explanation=explanation[:_LONGEST_EXPLANATION],
        category=cast(Category, category),
        severity=cast(Severity, _choice("severities", fields.get("severity")) or usual_severity),
        confidence=read_confidence(fields.get("confidence")),
        cwe=cwe or None,
        evidence=tuple(
            (_place(step), _shortened(_text(step.get("explanation")), _LONGEST_SUMMARY))
            for step in steps
        ),
        depends_on=_names(fields.get("depends_on")),
    )


def _names(value: Any) -> tuple[str, ...]:
    names = map(_text, value if isinstance(value, list) else [value])
    return tuple(name[:_LONGEST_TITLE] for name in names if name)[:_MOST_NAMES]


def _fields(entry: Any) -> dict[str, Any]:
    if not isinstance(entry, dict):
        return {}
    location = entry.get("location")
    merged = {**location, **entry} if isinstance(location, dict) else entry
    given = {_letters(key): value for key, value in merged.items() if value not in (None, "")}
    return {
        field: given[spelling]
        for field, spellings in _spellings()["fields"].items()
        for spelling in reversed(spellings)
        if spelling in given
    }


def _place(fields: dict[str, Any]) -> Place:
    numbers = _numbers(fields.get("start_line")) + _numbers(fields.get("end_line"))
    lines = [number for number in numbers if number] or [0]
    return Place(path=_text(fields.get("path")), start_line=min(lines), end_line=max(lines))


def _numbers(value: Any) -> list[int]:
    """Reads 12, 12.0, "L12", "12-14", [12, 14] and "CWE-89"."""
    if isinstance(value, int | float):
        return [int(value)] if 0 < value < 10**9 else []
    return [int(digits) for digits in re.findall(r"(?<![0-9])[0-9]{1,9}(?![0-9])", str(value))]


def read_confidence(value: Any) -> float:
    number = re.search(r"-?[0-9]*\.?[0-9]+(?:e-[0-9]+)?", str(value))
    if number is None:
        return float(_spellings()["confidences"].get(_letters(value), _UNSTATED_CONFIDENCE))
    stated = float(number[0])
    scale = 100 if stated > 10 or "%" in str(value) else 10 if stated >= 2 else 1
    return round(min(max(stated / scale, 0.0), 1.0), 2)


def _choice(table: str, value: Any) -> str | None:
    spelling = _letters(value)
    return next((name for name, names in _spellings()[table].items() if spelling in names), None)


def _text(value: Any) -> str:
    """JSON can spell a lone surrogate, which no file or database can hold."""
    return value.encode(errors="replace").decode().strip() if isinstance(value, str) else ""


def _shortened(text: str, length: int) -> str:
    return shorten(" ".join(text.split()), length)


def _letters(value: Any) -> str:
    return re.sub("[^a-z]", "", str(value).lower())


@cache
def _spellings() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("spellings.toml").read_text(encoding="utf-8"))
