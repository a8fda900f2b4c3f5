"""Runs the functions that are handed to a library."""

from collections.abc import Callable

from msgspec.structs import replace

from analyzers.security.engine import memory, reading
from analyzers.security.engine.arguments import Given, Site
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.state import UNWRITTEN, Cell
from analyzers.security.engine.values import (
    ELEMENT,
    UNKNOWN,
    Class,
    Code,
    Hop,
    Label,
    Library,
    Origin,
    Value,
    join_all,
    merge_taints,
)
from analyzers.security.specs.schema import Callback

Run = Callable[[Site, Value], Value]
"""Calls a function that may also not be called, and gives its result."""


def run_described(frame: Frame, site: Site, callback: Callback, result: Value, run: Run) -> Value:
    """`result` is what the call gives by the rest of its spec."""
    functions = _functions(frame, site, callback)
    others = (each for each in site.values if not any(each is given.value for given in functions))
    operand = next(others, UNKNOWN)
    results = []
    named = {"": UNKNOWN, "<operand>": operand, "<result>": result}
    for number, (function, span) in enumerate(functions):
        given = [
            Given(named.get(kind) or _argument(frame, site, callback, kind, operand), span)
            for kind in callback.parameters
        ]
        receiver = None
        if callback.receiver:
            receiver = _argument(frame, site, callback, callback.receiver, operand)
        name, rest = f"{site.name}[{number}]", [Given(UNKNOWN, span)]
        inner = Site(site.span, name, receiver, given, spreads=rest, is_callback=True)
        results.append(run(inner, function))
    returned = join_all(results) if results else Value(taints=frame.contents(*site.values))
    match callback.gives:
        case "result":
            return returned
        case "results":
            return memory.allocate(frame.state, site.place(), Cell("list", rest=returned))
        case "operand":
            memory.forget_order(frame.state, operand)
            return operand
        case "element":
            return reading.read(frame, operand, ELEMENT, site.span)
    return result


def run_unknown(frame: Frame, site: Site, result: Value, run: Run, passes_data: bool) -> Value:
    """With `passes_data`, each function gets all else that the call is given."""
    for value, span in site.arguments:
        if any(isinstance(name, Code) for name in value.names):
            others = [each for each in site.values if each is not value and passes_data]
            passed = Given(Value(taints=frame.contents(*others)), span)
            returned = run(Site(site.span, site.name, spreads=[passed]), value)
            if passes_data:
                taints = merge_taints(result.taints, frame.contents(returned))
                result = replace(result, taints=taints)
    return result


def _functions(frame: Frame, site: Site, callback: Callback) -> list[Given]:
    found = []
    for value in site.values if callback.method else ():
        frame.ask_type(value)
        if any(isinstance(name, Class) for name in value.names):
            method = reading.read(frame, value, callback.method, site.span)
            is_code = any(isinstance(name, Code) for name in method.names)
            found += [Given(method, site.span)] if is_code else []
    for value, span in site.arguments:
        frame.ask_type(value)
        # A library's function or a class matters only for what it returns.
        is_named = reading.is_namespace(value) or any(
            isinstance(name, Class) and not name.is_instance for name in value.names
        )
        if is_named and callback.gives in ("result", "results"):
            found.append(Given(value, span))
            continue
        cells = [frame.state.cells.get(place, UNWRITTEN) for place in value.objects]
        held = [each for cell in cells if cell.shape != "opaque" for each in cell.fields.values()]
        found += [
            Given(each, span)
            for each in (value, *held)
            if any(isinstance(name, Code) for name in each.names)
        ]
    return found


def _argument(frame: Frame, site: Site, callback: Callback, kind: str, operand: Value) -> Value:
    match kind:
        case "<element>":
            element = reading.read(frame, operand, ELEMENT, site.span)
            return replace(element, identity=f"{site.name}[]")
        case "<input>":
            origin = Origin(callback.names[0], callback.label, callback.confidence)
            trace = (Hop("source", frame.identifier, site.span),)
            return Value(taints={Label(origin): trace}, identity=f"{site.name}[]")
    return Value(names=(Library(frame.catalog.canonical(kind), typed=True),))
