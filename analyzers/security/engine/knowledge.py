"""Finds out what an input is: from the caller, or from the code that assigns it."""

from msgspec.structs import replace

from analyzers.security.engine.frame import Frame
from analyzers.security.engine.summary import Attention, Context, Known
from analyzers.security.engine.values import (
    WILDCARDS,
    Class,
    FunctionId,
    Name,
    Place,
    Value,
    constant,
    join_all,
    union,
)

_MOST_BLOCKS = 200
"""A function is run again for each variable that is asked about, so a larger one is left out."""
_RECEIVER = Place("parameter", (0,))


def informed(frame: Frame, value: Value) -> Value:
    """The value, with the types and constants that are known for the inputs that it may be."""
    names = value.names
    for place in value.inputs:
        if place not in frame.known and place not in frame.looked_up:
            frame.looked_up[place] = _initial(frame, place)
        known = frame.known.get(place) or frame.looked_up[place]
        if known.constants is not None and value.identity == place:
            if place in frame.known:
                return constant(*known.constants)
            # The label stays, in case another file assigns to the variable after all.
            return replace(constant(*known.constants), inputs=value.inputs, identity=place)
        names = union(names, known.names)
    return value if names is value.names else replace(value, names=names)


def field_names(frame: Frame, owner: Class, field: str) -> tuple[Name, ...]:
    """What the class's body and its methods put in a field."""
    if (owner, field) not in frame.looked_up:
        frame.looked_up[owner, field] = Known(_stored_names(frame, owner, field))
    return frame.looked_up[owner, field].names


def _stored_names(frame: Frame, owner: Class, field: str) -> tuple[Name, ...]:
    names: tuple[Name, ...] = ()
    for each in frame.classes.lineage(owner):
        for writer in frame.program.writers(each.path, field):
            if writer.position == 0:
                place = frame.program.class_place(each).child(field)
            elif frame.program.owner(writer) == each._replace(is_instance=True):
                place = _RECEIVER.child(field)
            else:
                continue
            names = union(names, _written(frame, writer, place).names)
    return names


def _initial(frame: Frame, place: Place) -> Known:
    if not place.path or place.kind not in ("module", "closure"):
        return Known()
    path = str(place.root[0])
    if frame.program.file(path) is None:
        return Known()
    if place.kind == "closure":
        owner = FunctionId(path, int(place.root[1]))
        if frame.mode == "called" or owner == frame.identifier:
            return Known()
        return Known(_written(frame, owner, place).names)
    body = FunctionId(path, 0)
    if body == frame.identifier:
        return Known()
    value = _written(frame, body, place)
    writers = frame.program.writers(path, str(place.path[-1]))
    names = value.names
    if len(place.path) == 1:
        for writer in writers:
            if writer not in (body, frame.identifier) and frame.program.owner(writer) is None:
                names = union(names, _written(frame, writer, place).names)
    # None and empty text are placeholders, which other files often replace.
    is_fixed = writers == (body,) and frame.program.is_written_once(path, str(place.path[-1]))
    is_placeholder = value.constants is None or not {None, ""}.isdisjoint(value.constants)
    return Known(names, value.constants if is_fixed and not is_placeholder else None)


def _written(frame: Frame, writer: FunctionId, place: Place) -> Value:
    """What a function leaves at a place."""
    frame.summaries.depend(frame.identifier, writer)
    if writer.position and len(frame.program.function(writer).blocks) > _MOST_BLOCKS:
        return Value()
    cells = frame.summary_of(
        writer, Context("surface", (), str(place.path[0]), Attention(levels=1))
    ).cells
    value = Value(objects=(place.prefix(0),))
    for key in place.path:
        held = [cells[each] for each in value.places if each in cells]
        if key in WILDCARDS:
            found = [each for cell in held for each in (*cell.fields.values(), cell.rest)]
        else:
            found = [cell.fields[key] for cell in held if key in cell.fields]
        if not found:
            return Value()
        value = join_all(found)
    return value
