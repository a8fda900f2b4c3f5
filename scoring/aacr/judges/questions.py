"""The model judge's question about a batch of pairs, and the strict reading of its answer."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from analyzers.llm.exchange import Prompt
from analyzers.review.extraction import json_entries
from analyzers.review.listing import quoted
from scoring.aacr.judges.judge import Pair

_REMINDER = "Your last answer could not be read. Give only the JSON, with a verdict for every pair."
_WORDS = {"true": True, "yes": True, "false": False, "no": False}
_VERDICT = {
    "type": "object",
    "properties": {
        "pair": {"type": "integer"},
        "reason": {"type": "string"},
        "same": {"type": "boolean"},
    },
    "required": ["pair", "reason", "same"],
    "additionalProperties": False,
}
_SCHEMA = {
    "type": "object",
    "properties": {"verdicts": {"type": "array", "items": _VERDICT}},
    "required": ["verdicts"],
    "additionalProperties": False,
}


def question(pairs: Sequence[Pair], *, again: bool = False) -> Prompt:
    """Each comment is shown once, in an order that does not tell references from the rest."""
    notes = sorted({(pair.path, note) for pair in pairs for note in (pair.reference, pair.comment)})
    label = {note: number for number, note in enumerate(notes, 1)}
    lines = [f"C{label[path, note]} on {quoted(path)}: {quoted(note)}" for path, note in notes]
    lines.append("")
    for number, pair in enumerate(pairs, 1):
        first, second = sorted(label[pair.path, note] for note in (pair.reference, pair.comment))
        lines.append(f"Pair {number}: C{first} and C{second}")
    if again:
        lines += ["", _REMINDER]
    return Prompt(_instructions(), "\n".join(lines), _SCHEMA)


def read_verdicts(reply: str, pairs: Sequence[Pair]) -> dict[Pair, bool]:
    """Only the pairs that got one plain verdict. Raises `Unreadable`."""
    said: dict[str, set[bool | None]] = {}
    for entry in json_entries(reply, "verdicts", "pair"):
        verdict = _WORDS.get(str(entry.get("same")).strip().lower())
        said.setdefault(str(entry.get("pair")), set()).add(verdict)
    return {
        pair: True in verdicts
        for number, pair in enumerate(pairs, 1)
        if (verdicts := said.get(str(number), set())) in ({True}, {False})
    }


@cache
def _instructions() -> str:
    return Path(__file__).with_name("prompt.txt").read_text(encoding="utf-8")
