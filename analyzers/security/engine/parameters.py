"""Takes the parameters of a library's public functions for sources."""

from collections.abc import Iterator

from analyzers.security.engine.frame import is_argument
from analyzers.security.engine.program import Program
from analyzers.security.engine.strings import LEADING
from analyzers.security.engine.summary import Reach, Summary
from analyzers.security.engine.values import PARAMETER, SURE, FunctionId, Hop, Origin, Place, Trace
from retrieval.change.path_kinds import is_test_path
from retrieval.index.targets import Target

_LABEL = "a parameter of a public function"
_CONFIDENCE = 0.45


def public_flows(
    program: Program, function: FunctionId, summary: Summary
) -> Iterator[tuple[Reach, Trace]]:
    """The flows from its parameters, if only other projects call it."""
    reaches = [pair for pair in summary.reaches.items() if _is_telling(program, function, *pair)]
    if not reaches or summary.is_entry or not _is_outermost(program, function):
        return
    for reach, trace in reaches:
        assert isinstance(reach.origin, Place)
        parameter = program.function(function).parameters[int(reach.origin.root[0])]
        origin = Origin(PARAMETER, _LABEL, _CONFIDENCE, parameter.name)
        yield Reach(origin, reach.sink), (Hop("source", function, parameter.span), *trace)


def _is_telling(program: Program, function: FunctionId, reach: Reach, trace: Trace) -> bool:
    """A function that hands its parameter to a sink as it is often exists to do just that."""
    place = reach.origin
    if not isinstance(place, Place) or not is_argument(program.function(function), place):
        return False
    if reach.sink.confidence < SURE:
        return False
    wanted = program.catalog(function.path).rules[reach.sink.rule].parameters
    # What starts a path or a command is the folder or the program that the caller means.
    is_built = any(hop.kind == "build" and hop.detail != LEADING for hop in trace)
    return wanted == "always" or (wanted == "built" and is_built)


def _is_outermost(program: Program, function: FunctionId) -> bool:
    """What the repository itself passes to a function is judged at those calls."""
    definition, declared = program.definition(function), program.function(function)
    if definition is None or is_test_path(function.path) or declared.parent:
        return False
    if definition.visibility != "public" or definition.scope is not None:
        return False
    return all(
        site.guess
        or is_test_path(site.path)
        or (site.path == function.path and declared.span.contains(site.call.span))
        for site in program.index.callers(Target(function.path, definition))
    )
