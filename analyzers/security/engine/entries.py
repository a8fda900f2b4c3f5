"""The values that a function starts with: its inputs, their types, and a framework's sources."""

import re
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from analyzers.security.engine import knowledge, reading
from analyzers.security.engine.catalog import last_part
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.usage import source_name
from analyzers.security.engine.values import (
    PARAMETER,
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
from analyzers.security.specs.schema import Entry, Signature
from retrieval.parsing.form import Parameter

_INPUT = "<input>"


def parameter_values(frame: Frame) -> list[Value]:
    function = frame.function
    marks = _annotation_names(frame, function.annotations)
    marked = [_annotation_names(frame, parameter.annotations) for parameter in function.parameters]
    entries = _entries(frame, marks.union(*marked))
    whole = [entry for entry in entries if not entry.names or _is_among(entry.names, marks)]
    frame.summary.is_entry = any(entry.names or entry.bases for entry in whole)
    frame.result_sinks = [entry.result for entry in whole if entry.result and not entry.types]
    by_name = _types_by_name(frame)
    values = []
    for position, parameter in enumerate(function.parameters):
        place = Place("parameter", (position,))
        value = knowledge.informed(frame, input_value(place))
        declared = _declared(frame, parameter, by_name.get(position, ""))
        if not value.names and value.constants is None:
            value = replace(value, names=declared)
        written = function.types.get(parameter.name)
        is_harmless = reading.is_harmless(frame, frame.identifier, written)
        fitting = [
            entry
            for entry in entries
            if (entry in whole or _is_among(entry.names, marked[position]))
            and not (parameter.kind == "receiver" or (is_harmless and entry.converts))
            and _covers(frame, entry, parameter, declared)
        ]
        if fitting:
            surest = max(fitting, key=lambda entry: entry.confidence)
            value = _as_input(frame, parameter, value, surest.label, surest.confidence)
        elif is_harmless:
            frame.harmless.add(place)
        elif by_name.get(position) == _INPUT:
            value = _as_input(frame, parameter, value, "untrusted input", 1.0)
        values.append(value)
    return values


def _as_input(
    frame: Frame, parameter: Parameter, value: Value, label: str, confidence: float
) -> Value:
    origin = Origin(PARAMETER, label, confidence, parameter.name)
    hop = Hop("source", frame.identifier, parameter.span)
    return replace(value, taints={Label(origin): (hop,)})


def _entries(frame: Frame, marks: Collection[str]) -> list[Entry]:
    """Those that fit the function, and an annotation of it or of one of its parameters."""
    if not frame.identifier.position:
        return []
    return [
        entry
        for entry in frame.catalog.entries
        if (not entry.names or _is_among(entry.names, marks))
        and _fits_place(frame, entry)
        and (not entry.bases or _is_in_class(frame, entry.bases))
    ]


def _fits_place(frame: Frame, table: Entry | Signature) -> bool:
    if table.function and not re.search(table.function, last_part(frame.function.name)):
        return False
    return not table.path or re.search(table.path, frame.identifier.path) is not None


def _is_among(wanted: Iterable[str], names: Collection[str]) -> bool:
    return bool(names) and any(name in names for name in wanted)


def _is_in_class(frame: Frame, bases: Collection[str]) -> bool:
    owner = frame.program.owner(frame.identifier)
    if owner is None:
        return False
    marks = frame.classes.annotations(owner)
    inherited = _type_names(frame, [owner])
    return any(base in inherited or last_part(base) in marks for base in bases)


def _type_names(frame: Frame, names: Collection[Name]) -> set[str]:
    """Every name by which a spec can mean one of these types or their ancestors."""
    libraries = reading.library_types(frame, names)
    found = {each for name in libraries for each in frame.catalog.ancestors(name)}
    for name in names:
        if isinstance(name, Class):
            found.update(each.name for each in frame.classes.lineage(name))
    return found | {f"*.{last_part(name)}" for name in found}


def _types_by_name(frame: Frame) -> dict[int, str]:
    """By position, the types that the parameters' names give away."""
    function = frame.function
    names = [
        source_name(parameter.name) if parameter.kind == "plain" else ""
        for parameter in function.parameters
    ]
    found: dict[int, str] = {}
    for signature in frame.catalog.signatures:
        for start in range(len(names) - len(signature.parameters) + 1):
            pairs = zip(signature.parameters, names[start:], strict=False)
            if all(re.fullmatch(*pair) for pair in pairs) and _fits_place(frame, signature):
                found = dict(enumerate(signature.types, start)) | found
    return found


def _declared(frame: Frame, parameter: Parameter, by_name: str) -> tuple[Name, ...]:
    if parameter.kind == "receiver" and (owner := frame.program.owner(frame.identifier)):
        return (owner,)
    written = frame.function.types.get(parameter.name)
    declared = reading.declared_type(frame, frame.identifier, written) if written else ()
    if declared or by_name in ("", _INPUT):
        return declared
    return (Library(frame.catalog.canonical(by_name), typed=True),)


def _covers(frame: Frame, entry: Entry, parameter: Parameter, declared: tuple[Name, ...]) -> bool:
    name = source_name(parameter.name)
    if entry.parameter and not re.search(entry.parameter, name):
        return False
    if entry.types or entry.except_types:
        types = _type_names(frame, declared) | {frame.function.types.get(parameter.name, "")}
        if _is_among(entry.except_types, types) or (entry.types and types.isdisjoint(entry.types)):
            return False
    if not entry.pattern:
        return True
    spelled = r"\w+" if parameter.kind == "keyword_rest" else re.escape(name)
    text = frame.program.annotation_text(frame.identifier)
    return re.search(entry.pattern.replace("{name}", spelled), text) is not None


def _annotation_names(frame: Frame, annotations: Iterable[str]) -> set[str]:
    return {name for annotation in annotations for name in _meanings(frame, annotation)}


def _meanings(frame: Frame, annotation: str) -> list[str]:
    *holder, last = annotation.split(".")
    if last not in frame.catalog.entry_words:
        return []
    span = frame.function.span
    name = Namespace(frame.identifier.path, tuple(holder or [last]), span.start)
    value = reading.read_global(frame, name, span)
    libraries = reading.library_types(frame, value.names)
    if not holder:
        return [*libraries, last, f"*.{last}"]
    names = [f"{each}.{last}" for name in libraries for each in frame.catalog.ancestors(name)]
    is_typed = any(isinstance(each, Library) and each.typed for each in value.names)
    return names if is_typed else [*names, f"*.{last}"]
