"""Reads and writes the fields and elements of abstract objects."""

from collections.abc import Mapping

from msgspec.structs import replace

from analyzers.security.engine.state import UNWRITTEN, Cell, State
from analyzers.security.engine.values import (
    ANY,
    DEEP,
    ELEMENT,
    EVERY_RULE,
    KEYS,
    NOTHING,
    UNKNOWN,
    WILDCARDS,
    Key,
    Label,
    Place,
    Taints,
    Value,
    constant,
    input_value,
    join,
    join_all,
    merge_taints,
)
from retrieval.parsing.form import POINTEE

MAX_FIELDS = 64
"""Elements past this many are kept together, so that a large table stays cheap."""


def key_of(value: Value) -> Key:
    constants = value.constants
    return constants[0] if constants is not None and len(constants) == 1 else ANY


def contents(state: State, value: Value, seen: set[Place] | None = None) -> Taints:
    """All the data in the value and in whatever it holds, but for the places in `seen`."""
    if not value.objects and not value.inputs:
        return value.taints
    taints: Taints = {}
    seen = set() if seen is None else seen
    pending = [value]
    while pending:
        current = pending.pop()
        taints = merge_taints(taints, current.taints)
        if current.inputs:
            inputs = {Label(place): trace for place, trace in current.inputs.items()}
            taints = merge_taints(taints, inputs)
        for place in current.places:
            cell = state.cells.get(place)
            if cell is not None and place not in seen:
                seen.add(place)
                pending += [cell.keys, cell.rest, *reversed(list(cell.fields.values()))]
    return taints


def load(state: State, base: Value, key: Key, iterate_keys: bool = False) -> Value:
    if key == DEEP:
        return Value(taints=contents(state, base))
    if key != POINTEE:
        base = _dereferenced(state, base)
    places = base.places
    found = NOTHING
    overwritten = bool(places)
    for place in places:
        cell = state.cells.get(place, UNWRITTEN)
        wanted = _position(cell, key, iterate_keys)
        if wanted in cell.fields:
            found = join(found, cell.fields[wanted])
            continue
        overwritten = False
        found = join(found, _unnamed(base, place, cell, wanted))
    if not places or (base.taints and not overwritten):
        found = join(found, Value(taints=base.taints))
    return UNKNOWN if found is NOTHING else found


def _position(cell: Cell, key: Key, iterate_keys: bool) -> Key:
    if key == ELEMENT and cell.shape == "map" and iterate_keys:
        return KEYS
    if cell.shape == "list" and isinstance(key, int) and key < 0:
        return ANY if cell.length is None else cell.length + key
    return key


def _unnamed(base: Value, place: Place, cell: Cell, key: Key) -> Value:
    """What a key gives that is not among the cell's fields."""
    if key == KEYS:
        found = join(cell.keys, constant(*cell.fields)) if cell.fields else cell.keys
    elif key in WILDCARDS:
        found = join(join_all(cell.fields.values()), cell.rest)
        if key == ELEMENT and cell.shape == "opaque":
            found = join(found, cell.keys)
    elif key == POINTEE and cell.shape == "record":
        return Value(objects=(place,))
    elif key == POINTEE and cell.shape == "list":
        return cell.fields.get(0, cell.rest)
    else:
        found = cell.rest
    if place in base.inputs:
        return join(found, input_value(place.child(key), base.inputs[place]))
    if cell.shape == "opaque":
        return join(found, Value(objects=(place.child(key),)))
    return found


def _dereferenced(state: State, base: Value) -> Value:
    """A field of a pointer to a variable is that variable's field."""
    pointers = [
        place for place in base.objects if state.cells.get(place, UNWRITTEN).shape == "pointer"
    ]
    if not pointers:
        return base
    others = tuple(place for place in base.objects if place not in pointers)
    pointees = [state.cells[place].fields.get(POINTEE, NOTHING) for place in pointers]
    return join_all([replace(base, objects=others), *pointees])


def store(state: State, base: Value, key: Key, value: Value, certain: bool = True) -> None:
    """Replaces the field if `base` is one known object; otherwise it may keep its old value."""
    _forget_checks(state, base)
    if key != POINTEE:
        base = _dereferenced(state, base)
    places = base.places
    for place in places:
        cell = state.cells.get(place, UNWRITTEN)
        wanted = _position(cell, key, iterate_keys=False)
        if cell.length is not None and wanted not in cell.fields:
            grows = (
                wanted == cell.length and cell.length < MAX_FIELDS and certain and len(places) == 1
            )
            cell = replace(cell, length=cell.length + 1 if grows else None)
        if wanted in WILDCARDS:
            fields = {name: join(old, value) for name, old in cell.fields.items()}
            put(state, place, replace(cell, fields=fields, rest=join(cell.rest, value)))
        elif (
            wanted not in cell.fields and len(cell.fields) >= MAX_FIELDS and cell.shape != "opaque"
        ):
            put(state, place, replace(cell, rest=join(cell.rest, value)))
        else:
            stored = value
            if not (certain and len(places) == 1 and place.is_single):
                stored = join(cell.fields.get(wanted) or _unnamed(base, place, cell, wanted), value)
            put(state, place, replace(cell, fields={**cell.fields, wanted: stored}))


def store_computed(state: State, base: Value, key: Value, value: Value) -> None:
    wanted = key_of(key)
    store(state, base, wanted, value)
    if wanted == ANY:
        add_keys(state, base, key)


def add_keys(state: State, base: Value, keys: Value) -> None:
    for place in base.places:
        cell = state.cells.get(place, UNWRITTEN)
        if cell.shape != "list":
            put(state, place, replace(cell, keys=join(cell.keys, keys)))


def add(state: State, base: Value, value: Value) -> None:
    """Puts a value somewhere in an object, without replacing anything."""
    _forget_checks(state, base)
    for place in _dereferenced(state, base).places:
        cell = state.cells.get(place, UNWRITTEN)
        put(state, place, replace(cell, rest=join(cell.rest, value), length=None))


def _forget_checks(state: State, base: Value) -> None:
    """What was found about all the elements need not hold for a new one."""
    if state.checked:
        state.checked -= {((base.identity, key), EVERY_RULE) for key in (ELEMENT, KEYS)}


def fill(state: State, base: Value, value: Value) -> None:
    """Writes to any part of what `base` refers to, as a function does to an out-parameter."""
    if any(state.cells.get(place, UNWRITTEN).shape == "pointer" for place in base.objects):
        store(state, base, POINTEE, value, certain=False)
    store(state, base, ANY, value)


def forget_order(state: State, base: Value) -> None:
    for place in base.objects:
        cell = state.cells.get(place, UNWRITTEN)
        if cell.shape == "list" and cell.fields:
            put(state, place, Cell("list", rest=join(join_all(cell.fields.values()), cell.rest)))


def put(state: State, place: Place, cell: Cell) -> None:
    """Sets a cell, and makes sure that it can be reached from the root of its place."""
    is_new = place not in state.cells
    state.cells[place] = cell
    if not is_new or not place.path:
        return
    parent, key = place.prefix(len(place.path) - 1), place.path[-1]
    holder = state.cells.get(parent, UNWRITTEN)
    link = Value(objects=(place,)) if place.kind == "object" else input_value(place)
    if key in WILDCARDS:
        put(state, parent, replace(holder, rest=join(holder.rest, link)))
    elif key not in holder.fields:
        put(state, parent, replace(holder, fields={**holder.fields, key: join(link, holder.rest)}))


def allocate(state: State, place: Place, cell: Cell) -> Value:
    state.cells[place] = cell
    return Value(objects=(place,))


def list_cell(items: list[Value]) -> Cell:
    fields: Mapping[Key, Value] = dict(enumerate(items[:MAX_FIELDS]))
    length = len(items) if len(items) <= MAX_FIELDS else None
    return Cell("list", fields, join_all(items[MAX_FIELDS:]), length=length)


def known_items(state: State, value: Value) -> list[Value] | None:
    """The elements in order, if the value is one list and all its positions are known."""
    if value.inputs or value.taints or len(value.objects) != 1:
        return None
    cell = state.cells.get(value.objects[0], UNWRITTEN)
    if cell.length is None:
        return None
    return [cell.fields.get(position, cell.rest) for position in range(cell.length)]


def duplicate(state: State, value: Value, place: Place) -> Value:
    """A separate object with the same fields."""
    if not any(original in state.cells for original in value.places):
        # The copy of an input still reads from it, but a second place keeps writes from replacing.
        return replace(value, objects=(place,)) if value.places else value
    cells = [state.cells.get(original, UNWRITTEN) for original in value.places]
    if len(cells) == 1 and not value.inputs:
        state.cells[place] = cells[0]
        return replace(value, objects=(place,))
    fields = {key: load(state, value, key) for cell in cells for key in cell.fields}
    rest = join_all(cell.rest for cell in cells)
    keys = join_all(cell.keys for cell in cells)
    state.cells[place] = Cell(cells[0].shape, fields, rest, keys)
    return replace(value, objects=(place,))
