"""The values that a function starts with: its inputs, their types, and a framework's sources."""

import re

from msgspec.structs import replace

from analyzers.security.engine import knowledge, reading
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.values import (
    Class,
    Hop,
    Label,
    Library,
    Name,
    Namespace,
    Origin,
    Place,
    Value,
    input_value,
)
from analyzers.security.specs.schema import Entry
from retrieval.parsing.form import Parameter


def parameter_values(frame: Frame) -> list[Value]:
    entries = [entry for name in frame.function.annotations for entry in _entries(frame, name)]
    frame.summary.is_entry = bool(entries)
    values = []
    for position, parameter in enumerate(frame.function.parameters):
        value = knowledge.informed(frame, input_value(Place("parameter", (position,))))
        if not value.names and value.constants is None:
            value = replace(value, names=_declared(frame, parameter))
        own = [entry for name in parameter.annotations for entry in _entries(frame, name)]
        for entry in [*entries, *own]:
            if parameter.kind != "receiver" and _covers(frame, entry, parameter):
                origin = Origin("parameter", entry.label, 1.0, parameter.name)
                hop = Hop("source", frame.identifier, parameter.span)
                value = replace(value, taints={Label(origin): (hop,)})
        values.append(value)
    return values


def _declared(frame: Frame, parameter: Parameter) -> tuple[Name, ...]:
    if parameter.kind == "receiver" and (owner := frame.program.owner(frame.identifier)):
        return (owner,)
    written = frame.function.types.get(parameter.name)
    return reading.declared_type(frame, frame.identifier, written) if written else ()


def _covers(frame: Frame, entry: Entry, parameter: Parameter) -> bool:
    if not entry.pattern:
        return True
    name = (
        r"\w+" if parameter.kind == "keyword_rest" else re.escape(parameter.name.partition("#")[0])
    )
    text = frame.program.annotation_text(frame.identifier)
    return re.search(entry.pattern.replace("{name}", name), text) is not None


def _entries(frame: Frame, annotation: str) -> list[Entry]:
    *holder, last = annotation.split(".")
    if last not in frame.catalog.entry_words:
        return []
    span = frame.function.span
    name = Namespace(frame.identifier.path, tuple(holder or [last]), span.start)
    value = reading.read_global(frame, name, span)
    libraries = [each.name for each in value.names if isinstance(each, Library)]
    for each in value.names:
        if isinstance(each, Class):
            libraries += frame.program.library_bases(each)
    names = [f"{each}.{last}" for each in libraries] if holder else libraries
    if holder and not any(isinstance(each, Library) and each.typed for each in value.names):
        names.append(f"*.{last}")
    behaviours = filter(None, map(frame.catalog.behaviours.get, names))
    return [entry for behaviour in behaviours for entry in behaviour.entries]
