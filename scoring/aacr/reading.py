"""Reads files in AACR-Bench's record format, and names the record and field of any fault."""

import json
import re
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from retrieval.change.change import Side
from retrieval.change.decoding import decode, printable
from retrieval.errors import BadInput
from scoring.aacr.records import UNKNOWN, Comment, Place, Record, address_in

Role = Literal["comments", "references", "replay"]
"""Each asks more of a file: references need a place, and a replay needs the commits too."""

_CATEGORIES = {
    "code defect": "defect",
    "security vulnerability": "security",
    "maintainability and readability": "maintainability",
}
_SIDES: dict[str, Side] = {"": "right", "right": "right", "left": "left"}
_SPACE = re.compile(r"[\s\ufeff\x1a]*")
_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_LINE = re.compile(r"([0-9]{1,18})(?:\.0*)?")


def read_records(path: Path, role: Role) -> list[Record]:
    try:
        text = decode(path.read_bytes()).text
    except OSError as error:
        raise BadInput(
            f"Cannot read {path} ({error.strerror}). Give a JSON file of pull request records."
        ) from None
    records = records_from_json(_entries(text, path), role, str(path))
    if not records and role != "comments":
        raise BadInput(f"{path} holds no records. Give a list of pull requests with comments.")
    return records


def records_from_json(entries: list[Any], role: Role, source: str) -> list[Record]:
    """Records of one pull request at one commit are joined."""
    records: dict[str, Record] = {}
    for number, entry in enumerate(entries, 1):
        record = _record(_Fields(entry, f"{source}, record {number}"), role)
        if earlier := records.get(record.key):
            record = replace(earlier, comments=earlier.comments + record.comments)
        records[record.key] = record
    return list(records.values())


def _entries(text: str, path: Path) -> list[Any]:
    """The records of a list, of JSON Lines, or of an object that wraps one list."""
    decoder, entries, position = json.JSONDecoder(strict=False), [], _after_space(text, 0)
    if position == len(text):
        raise BadInput(f"{path} is empty. Write a JSON list of records into it, or [] for none.")
    while position < len(text):
        try:
            value, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{path} is not JSON ({error}). Mend it, or export it again.") from None
        entries += _unwrapped(value)
        position = _after_space(text, end)
    return entries


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _unwrapped(value: Any) -> list[Any]:
    if isinstance(value, dict) and {"githubprurl", "comments"}.isdisjoint(map(_folded, value)):
        lists = [member for member in value.values() if isinstance(member, list)]
        return lists[0] if len(lists) == 1 else [value]
    return value if isinstance(value, list) else [value]


class _Fields:
    """One JSON object, which knows where in its file it stands."""

    def __init__(self, entry: Any, where: str) -> None:
        if not isinstance(entry, dict):
            raise BadInput(f"{where} is {_shown(entry)}. It must be an object with named fields.")
        self.where = where
        self._values = {_folded(name): value for name, value in entry.items()}

    def has(self, name: str) -> bool:
        return _folded(name) in self._values

    def get(self, name: str) -> Any:
        value = self._values.get(_folded(name))
        return (value.strip() or None) if isinstance(value, str) else value

    def fault(self, name: str, wanted: str) -> BadInput:
        value = self.get(name)
        found = "missing or empty" if value is None else _shown(value)
        return BadInput(f"{self.where}: `{name}` is {found}. It must be {wanted}.")

    def text(self, name: str, *, required: bool = False) -> str:
        value = self.get(name)
        if value is None and not required:
            return ""
        if not isinstance(value, str):
            raise self.fault(name, "text")
        return unicodedata.normalize("NFC", printable(value)).replace("\r\n", "\n")

    def line(self, name: str) -> int | None:
        if self.get(name) is None:
            return None
        if found := _LINE.fullmatch(str(self.get(name))):
            return int(found[1])
        raise self.fault(name, "a line number")


def _record(fields: _Fields, role: Role) -> Record:
    url = fields.text("githubPrUrl", required=True)
    fields.where += f" ({url[:200]})"
    comments = fields.get("comments")
    if comments is None and role == "comments" and fields.has("comments"):
        comments = []
    if not isinstance(comments, list):
        raise fields.fault("comments", "a list")
    if role == "replay":
        _check_replayable(fields, url)
    return Record(
        url=url,
        source_commit=fields.text("source_commit").lower(),
        target_commit=fields.text("target_commit").lower(),
        language=fields.text("project_main_language") or UNKNOWN,
        comments=tuple(
            _comment(_Fields(entry, f"{fields.where}, comment {number}"), role)
            for number, entry in enumerate(comments, 1)
        ),
    )


def _check_replayable(fields: _Fields, url: str) -> None:
    if address_in(url) is None:
        raise fields.fault("githubPrUrl", "like https://github.com/OWNER/NAME/pull/123")
    for name in ("source_commit", "target_commit"):
        if not _COMMIT.fullmatch(fields.text(name).lower()):
            raise fields.fault(name, "a commit id")


def _comment(fields: _Fields, role: Role) -> Comment:
    is_reference = role != "comments"
    category = fields.text("category").lower()
    placement = fields.text("placement").lower() or "inline"
    if placement not in ("inline", "summary"):
        raise fields.fault("placement", '"inline" or "summary"')
    return Comment(
        note=fields.text("note", required=is_reference or not fields.has("note")),
        place=_place(fields, required=is_reference),
        category=_CATEGORIES.get(category, category) or UNKNOWN,
        context=fields.text("context").lower().removesuffix(" level") or UNKNOWN,
        confidence=_confidence(fields),
        placement=placement,
    )


def _place(fields: _Fields, *, required: bool) -> Place | None:
    path = fields.text("path", required=required).replace("\\", "/").removeprefix("./")
    lines = [line for name in ("from_line", "to_line") if (line := fields.line(name)) is not None]
    side = _SIDES.get(fields.text("side").lower())
    if side is None:
        raise fields.fault("side", '"left" or "right"')
    if required and not lines:
        raise fields.fault("from_line", "a line number")
    if not (path and lines):
        return None
    return Place(path=path, side=side, from_line=min(lines), to_line=max(lines))


def _confidence(fields: _Fields) -> float | None:
    if fields.get("confidence") is None:
        return None
    fault = fields.fault("confidence", "a number from 0 to 1")
    try:
        confidence = float(str(fields.get("confidence")))
    except ValueError:
        raise fault from None
    if not 0 <= confidence <= 1:
        raise fault
    return confidence


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


def _shown(value: Any) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return json.dumps(value)[:60]
