"""Keeps a summary small. What is left out in detail stays in as coarser data."""

from msgspec.structs import replace

from analyzers.security.engine import memory
from analyzers.security.engine.state import Cell, State
from analyzers.security.engine.values import (
    NOTHING,
    Place,
    Taints,
    Value,
    coarsened,
    merge_taints,
)

_MAX_WEIGHT = 80
_MAX_COARSE_LABELS = 4


def escaping(state: State, result: Value) -> tuple[Value, dict[Place, Cell]]:
    """The result, and the memory that a caller can see."""
    cells: dict[Place, Cell] = {}
    pending = [place for place in state.cells if place.kind != "object"] + list(result.objects)
    weight = 0
    for place in pending:
        if place in state.cells and place not in cells:
            cell = cells[place] = state.cells[place]
            weight += 1
            for value in (*cell.fields.values(), cell.rest, cell.keys):
                pending += value.objects
                weight += len(value.inputs) + len(value.taints)
    return (result, cells) if weight <= _MAX_WEIGHT else _shallow(state, result)


def _shallow(state: State, result: Value) -> tuple[Value, dict[Place, Cell]]:
    """Only the first level of fields, in the result and in the inputs, is kept apart."""
    cells = {}
    for place, cell in state.cells.items():
        if place in result.objects or (place.kind != "object" and not place.path):
            fields = {
                key: _flat(state, value, place.child(key)) for key, value in cell.fields.items()
            }
            rest, keys = _flat(state, cell.rest, place), _flat(state, cell.keys, place)
            cells[place] = replace(cell, fields=fields, rest=rest, keys=keys)
    # What was written below a returned input is not kept in place, so it goes with the result.
    deep = [place for place in result.inputs if place.path and place in state.cells]
    below = memory.contents(state, Value(objects=tuple(deep)))
    return replace(result, taints=merge_taints(result.taints, below)) if below else result, cells


def _flat(state: State, value: Value, place: Place) -> Value:
    if value is NOTHING or not (value.places or value.taints):
        return value
    taints = memory.contents(state, value)
    kept = {place: value.inputs[place]} if place in value.inputs else {}
    if kept:
        taints = {
            label: trace for label, trace in taints.items() if not _is_in(label.origin, place)
        }
    for depth in (1, 0):
        if len(taints) > _MAX_COARSE_LABELS:
            taints = _coarse(taints, depth)
    identity = place if kept and not taints else None
    objects = tuple(each for each in value.objects[:1] if each.kind == "object")
    return Value(value.constants, value.names, objects, kept, taints, identity)


def _is_in(origin: object, place: Place) -> bool:
    return isinstance(origin, Place) and place.contains(origin)


def _coarse(taints: Taints, depth: int) -> Taints:
    found: Taints = {}
    for label, trace in taints.items():
        found = merge_taints(found, {coarsened(label, depth): trace})
    return found
