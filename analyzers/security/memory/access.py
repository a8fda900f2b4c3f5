"""Loads, stores and addresses, and the strings that buffers hold."""

from msgspec.structs import replace

from analyzers.security.flow import Step
from analyzers.security.memory import arithmetic, hazards
from analyzers.security.memory.declarations import UNKNOWN
from analyzers.security.memory.frame import Frame
from analyzers.security.memory.paths import Path, blur
from analyzers.security.memory.values import (
    ARGUMENT_HOLDER,
    GLOBAL_HOLDER,
    INFINITY,
    LONGEST_TEXT,
    TEXT,
    Layout,
    Location,
    Value,
)
from retrieval.parsing import form

_AGGREGATES = ("array", "record")


def load(frame: Frame, path: Path, instruction: form.Load) -> Value:
    if instruction.base == form.GLOBALS:
        declared = frame.declarations.global_named(frame.function.path, instruction.key.name)
        if declared.constant:
            return declared.constant
    location, layout, origin = _accessed(frame, path, instruction)
    if layout.kind in _AGGREGATES:
        return _part(frame, location, layout, origin)
    if location not in path:
        path[location] = frame.conformed(frame.symbols.unknown(origin), layout)
    return path[location]


def store(frame: Frame, path: Path, instruction: form.Store) -> None:
    value = frame.value(path, instruction.value)
    location, layout, _ = _accessed(frame, path, instruction)
    if layout.kind in _AGGREGATES:
        part = _part(frame, location, layout, None)
        blur(frame.symbols, path, [each for each in path if each[0] == part.symbol])
        return
    if not isinstance(location, str) and location[0] != GLOBAL_HOLDER:
        blur(frame.symbols, path, _possible_aliases(frame, path, location))
        if instruction.key.name == form.POINTEE or isinstance(instruction.key, form.Variable):
            pointer = frame.value(path, instruction.base)
            _store_character(frame, path, pointer, _position(frame, path, instruction), value)
    path[location] = frame.conformed(value, layout)


def address(frame: Frame, path: Path, instruction: form.Load) -> Value:
    if instruction.base == form.GLOBALS:
        declared = frame.declarations.global_named(frame.function.path, instruction.key.name)
        if declared.constant and declared.constant.function:
            return declared.constant
    elif _is_element(instruction):
        pointer = frame.value(path, instruction.base)
        return moved(frame, pointer, "+", _position(frame, path, instruction))
    location, layout, origin = _located(frame, path, instruction)
    if layout.kind in _AGGREGATES:
        return _part(frame, location, layout, origin)
    return pointer_to(frame, location, layout)


def pointer_to(frame: Frame, location: Location, layout: Layout) -> Value:
    symbol = frame.symbols.named("address", location)
    return Value(symbol, symbol, is_nonzero=True, element=layout, target=location)


def moved(frame: Frame, pointer: Value, operator: str, distance: Value) -> Value:
    """`pointer + distance` or `pointer - distance`."""
    if distance.is_zero:
        return pointer
    symbol = frame.symbols.computed(operator, pointer.symbol, distance.symbol)
    buffer = pointer.buffer
    stride = 1 if buffer and buffer.is_counted else frame.declarations.size(pointer.element)
    low, high = (
        (distance.low, distance.high) if operator == "+" else (-distance.high, -distance.low)
    )
    return Value(
        symbol,
        pointer.root,
        is_nonzero=pointer.is_nonzero,
        origin=pointer.origin,
        freed=pointer.freed,
        buffer=buffer if stride else None,
        first=pointer.first + low * (stride or 1) if buffer else 0,
        last=pointer.last + high * (stride or 1) if buffer else 0,
        element=pointer.element or UNKNOWN,
    )


def origin_of_content(path: Path, pointer: Value) -> Step | None:
    held = path.get((pointer.root, TEXT))
    return pointer.origin or (held.origin if held else None)


def text_length(frame: Frame, path: Path, pointer: Value, unit: int) -> Value:
    if pointer.literal is not None:
        return frame.symbols.constant(len(pointer.literal.partition("\0")[0]))
    known = path.get((pointer.symbol, TEXT))
    known = known or frame.symbols.between(0, INFINITY, origin_of_content(path, pointer))
    buffer, most = pointer.buffer, float(LONGEST_TEXT)
    if buffer and not buffer.is_counted and buffer.size < most:
        most = max((buffer.size - max(pointer.first, 0)) // unit - 1, known.low, 0)
    if known.high > most or known.low < 0:
        known = replace(known, low=max(known.low, 0), high=min(known.high, most), is_loose=True)
    # It is kept so that a test of the length holds for the string.
    path[pointer.symbol, TEXT] = known
    return replace(known, is_unsigned=True)


def overwrite(frame: Frame, path: Path, pointer: Value, length: Value) -> None:
    """What it points to is replaced by a string of that length and origin."""
    if pointer.target is not None:
        path[pointer.target] = frame.conformed(
            frame.symbols.unknown(length.origin), pointer.element or UNKNOWN
        )
        return
    origin = length.origin or origin_of_content(path, pointer)
    for location in [each for each in path if each[0] in (pointer.symbol, pointer.root)]:
        del path[location]
    if pointer.symbol != pointer.root:
        path[pointer.root, TEXT] = frame.symbols.between(0, INFINITY, origin)
    path[pointer.symbol, TEXT] = length


def _is_element(instruction: form.Load | form.Store) -> bool:
    return isinstance(instruction.key, form.Variable) or instruction.key.name == form.POINTEE


def _position(frame: Frame, path: Path, instruction: form.Load | form.Store) -> Value:
    if isinstance(instruction.key, form.Variable):
        return frame.value(path, instruction.key.name)
    return frame.symbols.constant(0)


def _accessed(
    frame: Frame, path: Path, instruction: form.Load | form.Store
) -> tuple[Location, Layout, Step | None]:
    if instruction.base != form.GLOBALS:
        pointer = frame.value(path, instruction.base)
        hazards.dereference(frame, path, instruction.span, pointer)
        if _is_element(instruction):
            hazards.index(frame, instruction.span, pointer, _position(frame, path, instruction))
    return _located(frame, path, instruction)


def _located(
    frame: Frame, path: Path, instruction: form.Load | form.Store
) -> tuple[Location, Layout, Step | None]:
    """The place, its type, and where its content came from."""
    name = instruction.key.name
    if instruction.base == form.GLOBALS:
        declared = frame.declarations.global_named(frame.function.path, name)
        return (GLOBAL_HOLDER, declared.key), declared.layout, None
    pointer = frame.value(path, instruction.base)
    if not _is_element(instruction):
        if pointer.target is not None and pointer.target in path:
            pointer = path[pointer.target]
        layout = frame.declarations.field(pointer.element, name)
        if layout.kind == "array" and pointer.buffer and pointer.buffer.size == INFINITY:
            # A record whose size is computed is made to fit its last array.
            layout = Layout("array", element=layout.element)
        return (pointer.symbol, name), layout, origin_of_content(path, pointer)
    position, layout = _position(frame, path, instruction), pointer.element or UNKNOWN
    origin = origin_of_content(path, pointer)
    if position.is_zero:
        return pointer.target or (pointer.symbol, form.POINTEE), layout, origin
    key = frame.symbols.constant(position.low) if position.is_exact else position
    return (pointer.symbol, key.symbol), layout, origin


def _part(frame: Frame, location: Location, layout: Layout, origin: Step | None) -> Value:
    """An array or record that lies in another. The first element has its array's address."""
    is_first = layout.kind == "record" and not isinstance(location, str)
    if is_first and location[1] == form.POINTEE:
        symbol = int(location[0])
    else:
        symbol = frame.symbols.named("part", location)
    part = frame.storage(symbol, layout)
    return replace(part, origin=origin) if origin else part


def _possible_aliases(frame: Frame, path: Path, written: tuple[int, str | int]) -> list[Location]:
    holder, key = written
    if isinstance(key, str) and key != form.POINTEE:
        return [each for each in path if each[1:] == (key,) and each[0] != holder]

    def is_fixed(position: str | int) -> bool:
        return isinstance(position, str) or frame.symbols.is_constant(position)

    places = (each for each in path if not isinstance(each, str) and each[0] != ARGUMENT_HOLDER)
    return [
        (base, position)
        for base, position in places
        if (isinstance(position, int) or position == form.POINTEE)
        and not (base == holder and (position == key or (is_fixed(key) and is_fixed(position))))
    ]


def _store_character(
    frame: Frame, path: Path, pointer: Value, position: Value, character: Value
) -> None:
    old = path.get((pointer.root, TEXT))
    if old is None and not character.is_zero:
        return
    low, high, origin = (old.low, old.high, old.origin) if old else (0, INFINITY, None)
    is_known = pointer.symbol == pointer.root and position.low >= 0
    if not is_known:
        new = frame.symbols.between(0, high if character.is_zero else INFINITY, origin)
    elif position.low > high or (character.is_true and position.high < low):
        return
    elif character.is_zero:
        new = arithmetic.least(frame.symbols, frame.symbols.between(low, high, origin), position)
    else:
        new = frame.symbols.between(low if character.is_true else 0, INFINITY, origin)
    path[pointer.root, TEXT] = new if new.is_exact else replace(new, is_loose=True, origin=origin)
