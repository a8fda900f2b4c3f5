"""Models of the operations on lists and maps. `operations.py` says how a model is called."""

from msgspec.structs import replace

from analyzers.security.engine import memory, reading
from analyzers.security.engine.arguments import Site
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.state import UNWRITTEN, Cell
from analyzers.security.engine.values import (
    ANY,
    ELEMENT,
    KEYS,
    NOTHING,
    UNKNOWN,
    Hop,
    Value,
    constant,
    followed_by,
    has_source,
    join,
    join_all,
)


def append(frame: Frame, site: Site, operands: list[Value]) -> Value:
    container, *added = operands
    added = [_stored(frame, site, value) for value in added]
    items = memory.known_items(frame.state, container)
    if items is not None:
        _set_items(frame, container, items + added)
    elif container.places:
        memory.add(frame.state, container, join_all(added))
    else:
        return join(container, _list_of(frame, site, join_all(added)))
    return container


def extend(frame: Frame, site: Site, operands: list[Value]) -> Value:
    container, other = operands
    items = memory.known_items(frame.state, other)
    if items is not None:
        return append(frame, site, [container, *items])
    memory.add(frame.state, container, _stored(frame, site, frame.load(other, ELEMENT)))
    return container


def add(frame: Frame, site: Site, operands: list[Value]) -> Value:
    """Appends, or inserts if a position comes first."""
    return (insert if len(operands) == 3 else append)(frame, site, operands)


def insert(frame: Frame, site: Site, operands: list[Value]) -> Value:
    container, key, value = operands
    items = memory.known_items(frame.state, container)
    index = _index(items, key)
    if items is not None and index is not None:
        _set_items(frame, container, [*items[:index], _stored(frame, site, value), *items[index:]])
    else:
        memory.forget_order(frame.state, container)
        memory.add(frame.state, container, _stored(frame, site, value))
    return UNKNOWN


def get(frame: Frame, site: Site, operands: list[Value]) -> Value:
    container, key, *defaults = operands
    frame.ask_value(key)
    wanted = memory.key_of(key)
    found = reading.read(frame, container, wanted, site.span)
    cells = [frame.state.cells.get(place, UNWRITTEN) for place in container.places]
    if cells and all(wanted in cell.fields and cell.shape == "map" for cell in cells):
        return join(found, constant(None)) if found.constants is not None else found
    default = join_all([*defaults, *(given.value for given in site.keywords.values())])
    default = constant(None) if default is NOTHING else default
    identity = None if has_source(frame.contents(default)) else found.identity
    return replace(join(found, default), identity=identity)


def put(frame: Frame, site: Site, operands: list[Value]) -> Value:
    container, key, value = operands
    frame.ask_value(key)
    memory.store_computed(frame.state, container, key, _stored(frame, site, value))
    return UNKNOWN


def put_if_absent(frame: Frame, site: Site, operands: list[Value]) -> Value:
    container, key, value = operands
    kept = join(frame.load(container, memory.key_of(key)), _stored(frame, site, value))
    memory.store_computed(frame.state, container, key, kept)
    return kept


def remove(frame: Frame, site: Site, operands: list[Value]) -> Value:
    container, key = operands[0], operands[1] if len(operands) > 1 else constant(-1)
    items = memory.known_items(frame.state, container)
    index = _index(items, key)
    if items is not None and index is not None:
        removed = items.pop(index)
        _set_items(frame, container, items)
        return removed
    memory.forget_order(frame.state, container)
    if len(operands) == 1:
        return frame.load(container, ANY)
    removed = get(frame, site, operands)
    if isinstance(wanted := memory.key_of(key), str) and wanted != ANY:
        memory.store(frame.state, container, wanted, UNKNOWN)
    return removed


def remove_first(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return remove(frame, site, [operands[0], constant(0)])


def clear(frame: Frame, site: Site, operands: list[Value]) -> Value:
    if len(places := operands[0].places) == 1 and places[0] in frame.state.cells:
        shape = frame.state.cells[places[0]].shape
        frame.state.cells[places[0]] = Cell(shape, length=0 if shape == "list" else None)
    return UNKNOWN


def merge(frame: Frame, site: Site, operands: list[Value]) -> Value:
    container, *others = operands
    for other in [*others, *(given.value for given in site.spreads)]:
        cells = [frame.state.cells.get(place, UNWRITTEN) for place in other.places]
        if other.taints or not cells or any(cell.shape != "map" for cell in cells):
            memory.store(frame.state, container, ANY, _stored(frame, site, frame.load(other, ANY)))
            memory.add_keys(frame.state, container, _keys_of(frame, other, cells))
            continue
        for cell in cells:
            for key, value in cell.fields.items():
                memory.store(
                    frame.state, container, key, _stored(frame, site, value), certain=False
                )
            memory.add(frame.state, container, cell.rest)
            memory.add_keys(frame.state, container, cell.keys)
    for name, given in site.keywords.items():
        memory.store(frame.state, container, name, _stored(frame, site, given.value))
    return container


def keys(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return _list_of(frame, site, frame.load(operands[0], KEYS))


def values(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return _list_of(frame, site, frame.load(operands[0], ANY))


def items(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return _list_of_tuples(frame, site, [frame.load(operands[0], key) for key in (KEYS, ANY)])


def zipped(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return _list_of_tuples(frame, site, [frame.load(each, ELEMENT) for each in operands])


def enumerated(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return _list_of_tuples(frame, site, [UNKNOWN, frame.load(operands[0], ELEMENT)])


def make_list(frame: Frame, site: Site, operands: list[Value]) -> Value:
    if not operands:
        return memory.allocate(frame.state, site.place(), memory.list_cell([]))
    return _list_of(frame, site, frame.load(operands[0], ELEMENT))


def make_map(frame: Frame, site: Site, operands: list[Value]) -> Value:
    made = memory.allocate(frame.state, site.place(), Cell("map"))
    return merge(frame, site, [made, *operands])


def list_of_operands(frame: Frame, site: Site, operands: list[Value]) -> Value:
    """A single operand may itself be the array that holds the items."""
    if len(operands) == 1 and operands[0].constants is None:
        return _list_of(frame, site, join(operands[0], frame.load(operands[0], ELEMENT)))
    return memory.allocate(frame.state, site.place(), memory.list_cell(operands))


def copy(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return memory.duplicate(frame.state, operands[0], site.place())


def element(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return join_all([frame.load(operands[0], ELEMENT), *operands[1:]])


def _stored(frame: Frame, site: Site, value: Value) -> Value:
    return followed_by(value, (Hop("assign", frame.identifier, site.span),))


def _set_items(frame: Frame, container: Value, items: list[Value]) -> None:
    frame.state.cells[container.objects[0]] = memory.list_cell(items)


def _index(items: list[Value] | None, key: Value) -> int | None:
    index = memory.key_of(key)
    if items is not None and isinstance(index, int) and -len(items) <= index < len(items):
        return index
    return None


def _keys_of(frame: Frame, entries: Value, cells: list[Cell]) -> Value:
    if any(cell.shape == "list" for cell in cells):
        return frame.load(frame.load(entries, ANY), 0)
    return frame.load(entries, KEYS)


def _list_of(frame: Frame, site: Site, element: Value) -> Value:
    return memory.allocate(frame.state, site.place(), Cell("list", rest=element))


def _list_of_tuples(frame: Frame, site: Site, parts: list[Value]) -> Value:
    entry = memory.allocate(frame.state, site.place("[]"), memory.list_cell(parts))
    return _list_of(frame, site, entry)
