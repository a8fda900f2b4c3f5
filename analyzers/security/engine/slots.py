"""What a spec's slots stand for at one call, and whether its conditions on them hold."""

import re
from collections.abc import Iterable

from analyzers.security.engine import memory, reading
from analyzers.security.engine.arguments import Given, Site
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.state import UNWRITTEN
from analyzers.security.engine.values import (
    ABSENT,
    GAP,
    NOTHING,
    Class,
    Code,
    Key,
    Library,
    Pattern,
    Scalar,
    Value,
)
from analyzers.security.specs.schema import Conditional, Names, Slot

_ABSENT = "<absent>"
_UNKNOWN = "<unknown>"


def given_at(frame: Frame, site: Site, slot: Slot) -> list[Given]:
    if isinstance(slot, int):
        return site.slot(frame.state, slot)
    first, *fields = slot.split(".")
    found = site.slot(frame.state, int(first) if first.isdecimal() else first)
    if first == "arguments" and fields:
        named = site.keywords.get(fields[0])
        found = _fields(frame, [*site.positional, *site.spreads], fields.pop(0))
        found += [named] if named else []
    for name in fields:
        found = _fields(frame, found, int(name) if name.isdecimal() else name)
    return found


def values_at(frame: Frame, site: Site, slots: Iterable[Slot]) -> list[Value]:
    return [given.value for slot in slots for given in given_at(frame, site, slot)]


def _fields(frame: Frame, holders: Iterable[Given], key: Key) -> list[Given]:
    return [
        Given(reading.read(frame, value, key, span), span)
        for value, span in holders
        if _may_have(frame, value, key)
    ]


def _may_have(frame: Frame, value: Value, key: Key) -> bool:
    if value.constants is not None or any(isinstance(name, Code) for name in value.names):
        return False
    if value.taints or value.inputs or not value.objects:
        return True
    cells = [frame.state.cells.get(place, UNWRITTEN) for place in value.objects]
    return any(
        cell.shape in ("opaque", "pointer") or key in cell.fields or cell.rest is not NOTHING
        for cell in cells
    )


def may_apply(frame: Frame, site: Site, table: Conditional) -> bool:
    """For what makes a finding: one of the values that a slot can have is enough."""
    return _applies(frame, site, table, surely=False)


def surely_applies(frame: Frame, site: Site, table: Conditional) -> bool:
    """For what makes data safe: every value that a slot can have must fit."""
    return _applies(frame, site, table, surely=True)


def _applies(frame: Frame, site: Site, table: Conditional, surely: bool) -> bool:
    when, unless = table.when.items(), table.unless.items()
    return all(_fits(frame, site, slot, wanted, surely) for slot, wanted in when) and not any(
        _fits(frame, site, slot, wanted, surely=True) for slot, wanted in unless
    )


def _fits(frame: Frame, site: Site, slot: str, wanted: Names | str, surely: bool) -> bool:
    enough = all if surely else any
    if isinstance(wanted, str):
        return any(
            enough(re.search(wanted, text) for text in choices)
            for choices in _spelled(frame, site, slot)
        )
    values = values_at(frame, site, [slot])
    items = [each for value in values for each in memory.known_items(frame.state, value) or [value]]
    names = {frame.catalog.canonical(name) for name in wanted}
    return bool(items) and enough(not names.isdisjoint(_names(each)) for each in items)


def _spelled(frame: Frame, site: Site, slot: str) -> list[list[str]]:
    """For each value in the slot, the ways in which it may be spelled."""
    if slot == "count":
        return [[_UNKNOWN if site.spreads else str(len(site.arguments))]]
    if slot == "code":
        return [[frame.program.text(frame.identifier.path, site.span)]]
    return [_spellings(frame, value) for value in values_at(frame, site, [slot])] or [[_ABSENT]]


def _spellings(frame: Frame, value: Value, is_item: bool = False) -> list[str]:
    if value.constants:
        return [_spelling(each) for each in value.constants]
    if not is_item and (items := memory.known_items(frame.state, value)) is not None:
        return [" ".join(_spellings(frame, item, is_item=True)[0] for item in items)]
    if patterns := [name.text for name in value.names if isinstance(name, Pattern)]:
        return patterns
    frame.depend_on(value)
    if value.text is not None:
        return [value.text.replace(GAP, _UNKNOWN)]
    return ["|".join(_names(value)) or _UNKNOWN]


def _names(value: Value) -> list[str]:
    return [name.name for name in value.names if isinstance(name, Library | Class) and name.name]


def _spelling(constant: Scalar) -> str:
    if isinstance(constant, str):
        return _ABSENT if constant == ABSENT else constant
    return "null" if constant is None else str(constant).lower()
