"""The abstract state at one point of a function: its variables, its memory, and what is checked."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from analyzers.security.engine.values import (
    NO_CHECKS,
    NOTHING,
    Checks,
    Key,
    Place,
    Value,
    input_value,
    join,
)


class Cell(Struct, frozen=True, eq=False, gc=False):
    """What is known to have been written to one place."""

    shape: Literal["opaque", "record", "list", "map", "pointer"] = "opaque"
    """An opaque object may hold more than was written to it here."""
    fields: Mapping[Key, Value] = {}
    rest: Value = NOTHING
    """What was put under keys that are not known."""
    keys: Value = NOTHING
    """Those keys."""
    length: int | None = None


UNWRITTEN = Cell()


@dataclass(slots=True)
class State:
    variables: dict[str, Value]
    cells: dict[Place, Cell]
    checked: Checks = NO_CHECKS

    def copy(self) -> "State":
        return State(dict(self.variables), dict(self.cells), self.checked)

    @property
    def size(self) -> int:
        return len(self.variables) + len(self.cells)


def join_states(left: State, right: State, point: Hashable, widen: bool = False) -> State:
    """`left` itself if it covers `right`. `point` names the place where the two paths meet."""
    checked = left.checked & right.checked
    only_left, only_right = left.checked - checked, right.checked - checked
    variables = {}
    for name, theirs in right.variables.items():
        ours = left.variables.get(name)
        if ours is None:
            variables[name] = theirs
        elif ours is not theirs:
            identity = (point, name)
            joined = join(
                _implying(ours, only_left), _implying(theirs, only_right), identity, widen
            )
            if joined is not ours:
                variables[name] = joined
    cells = _changed_cells(left.cells, right.cells, widen)
    if not variables and not cells and not only_left:
        return left
    return State(left.variables | variables, left.cells | cells, checked)


def _implying(value: Value, checks: Checks) -> Value:
    """Ties what was checked on one path to the truth of a value that was set on that path.

    So after `valid = True` under a guard, a later `if valid` is that guard again.
    """
    if not checks:
        return value
    return replace(
        value,
        if_true=None if value.if_true is None else value.if_true | checks,
        if_false=None if value.if_false is None else value.if_false | checks,
    )


def _changed_cells(
    left: Mapping[Place, Cell], right: Mapping[Place, Cell], widen: bool
) -> dict[Place, Cell]:
    changed = {}
    for place, theirs in right.items():
        ours = left.get(place)
        if ours is theirs:
            continue
        if ours is None and theirs.shape != "opaque":
            changed[place] = theirs
        elif (joined := _join_cells(place, ours or UNWRITTEN, theirs, widen)) is not ours:
            changed[place] = joined
    for place, ours in left.items():
        if place not in right and ours.shape == "opaque":
            joined = _join_cells(place, ours, UNWRITTEN, widen)
            if joined is not ours:
                changed[place] = joined
    return changed


def _join_cells(place: Place, left: Cell, right: Cell, widen: bool) -> Cell:
    fields = {}
    for key in {**left.fields, **right.fields}:
        ours, theirs = left.fields.get(key), right.fields.get(key)
        if ours is theirs:
            continue
        joined = join(
            ours or _unset(place, left, key), theirs or _unset(place, right, key), None, widen
        )
        if joined is not ours:
            fields[key] = joined
    rest = join(left.rest, right.rest, None, widen)
    keys = join(left.keys, right.keys, None, widen)
    length = left.length if left.length == right.length else None
    if not fields and rest is left.rest and keys is left.keys and length == left.length:
        return left
    return Cell(left.shape, {**left.fields, **fields}, rest, keys, length)


def _unset(place: Place, cell: Cell, key: Key) -> Value:
    if place.kind != "object":
        return join(input_value(place.child(key)), cell.rest)
    if cell.shape == "opaque":
        return join(Value(objects=(place.child(key),)), cell.rest)
    return join(Value(), cell.rest) if cell.shape == "record" else cell.rest
