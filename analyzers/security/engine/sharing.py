"""Links functions that meet only in a shared variable, such as two request handlers."""

from collections.abc import Container, Iterator, Mapping

from analyzers.security.engine import memory
from analyzers.security.engine.state import State
from analyzers.security.engine.summaries import Summaries
from analyzers.security.engine.summary import Reach, Summary
from analyzers.security.engine.values import (
    FunctionId,
    Origin,
    Place,
    Taints,
    Trace,
    concatenate,
    input_value,
)

_MOST_FILES = 12
"""A variable whose name is in more files than this is only followed within its own."""


class Sharing:
    def __init__(self, summaries: Summaries, visited: Container[FunctionId]) -> None:
        """`visited` grows with the search. Its functions cost no further steps."""
        self._summaries = summaries
        self._visited = visited
        self._program = summaries.program
        self._linked: set[tuple[Place, str]] = set()
        self._live: set[Place] = set()
        """The variables that one function writes data to and another takes to a sink."""

    def partners(self, function: FunctionId, summary: Summary) -> list[FunctionId]:
        """The functions at the other end of the shared variables that this one uses."""
        alone = self._summaries.alone
        partners = []
        for variable in self._read_variables(summary):
            for user in self._unlinked_users(function, variable, looks_for_writers=True):
                if not all(_is_shared(each.origin) for each in _written(alone(user), variable)):
                    self._live.add(variable)
                    partners += [user, function]
        for variable in self._written_variables(summary):
            if any(isinstance(label.origin, Origin) for label in _written(summary, variable)):
                for user in self._unlinked_users(function, variable, looks_for_writers=False):
                    if variable in self._read_variables(alone(user)):
                        self._live.add(variable)
                        partners += [user, function]
        return partners

    def uses_live(self, summary: Summary) -> bool:
        if not self._live or summary.is_entry:
            return False
        used = [*self._read_variables(summary), *self._written_variables(summary)]
        return not self._live.isdisjoint(used)

    def flows(
        self, roots: Mapping[FunctionId, Summary]
    ) -> Iterator[tuple[FunctionId, Reach, Trace]]:
        """The flows between functions that nothing calls, each with the one that reads."""
        writers: dict[Place, list[FunctionId]] = {}
        for function, summary in roots.items() if self._live else ():
            for variable in self._live.intersection(self._written_variables(summary)):
                writers.setdefault(variable, []).append(function)
        for reader, summary in roots.items() if writers else ():
            for reach, rest in summary.reaches.items():
                if isinstance(reach.origin, Place) and _is_shared(reach.origin):
                    for writer in writers.get(self._variable(reach.origin), ()):
                        written = _written(roots[writer], reach.origin) if writer != reader else {}
                        yield from self._joined(reader, written, reach, rest)

    def _joined(
        self, reader: FunctionId, written: Taints, reach: Reach, rest: Trace
    ) -> Iterator[tuple[FunctionId, Reach, Trace]]:
        catalog = self._program.catalog(reader.path)
        for (origin, cleared), trace in written.items():
            if isinstance(origin, Origin) and not reach.sink.is_safe_with(cleared):
                rule = catalog.reported_rule(origin.rules, reach.sink.rule)
                if rule and rule not in cleared:
                    joined = Reach(origin, reach.sink._replace(rule=rule), trace[-1].span)
                    yield reader, joined, concatenate(trace, rest)

    def _unlinked_users(
        self, function: FunctionId, variable: Place, looks_for_writers: bool
    ) -> Iterator[FunctionId]:
        key = (variable, function.path if looks_for_writers else "")
        if key in self._linked:
            return
        self._linked.add(key)
        name, is_own = str(variable.path[-1]), variable.kind == "module"
        paths = [function.path, str(variable.root[0])] if is_own else [function.path]
        if not (is_own and looks_for_writers):
            mentioning = self._program.mentioning(function.path, name)
            paths += mentioning if len(mentioning) <= _MOST_FILES or not is_own else []
        for user in self._program.users(name, dict.fromkeys(paths)):
            if self._summaries.steps_left >= 0 or user in self._visited:
                yield user
            else:
                reason = f"the budget did not reach to every user of `{name}`"
                self._summaries.limit(function, reason)

    def _variable(self, place: Place) -> Place:
        """The start of the place, up to the first key that does not name a class."""
        length = 1
        while length < len(place.path) and self._is_class(place.prefix(length)):
            length += 1
        return place.prefix(length)

    def _is_class(self, place: Place) -> bool:
        file = self._program.declarations(str(place.root[0])) if place.kind == "module" else None
        return file is not None and place.path in file.class_storage

    def _read_variables(self, summary: Summary) -> dict[Place, None]:
        places = [reach.origin for reach in summary.reaches if isinstance(reach.origin, Place)]
        variables = [self._variable(place) for place in places if _is_shared(place) and place.path]
        return dict.fromkeys(each for each in variables if not self._is_class(each))

    def _written_variables(self, summary: Summary) -> list[Place]:
        variables = [
            place.child(key)
            for place, cell in summary.cells.items()
            if _is_shared(place) and (not place.path or self._is_class(place))
            for key in cell.fields
        ]
        return [each for each in variables if not self._is_class(each)]


def _is_shared(place: Origin | Place) -> bool:
    return isinstance(place, Place) and place.kind in ("module", "library")


def _written(summary: Summary, place: Place) -> Taints:
    state = State({}, dict(summary.cells))
    value = input_value(place.prefix(0))
    for key in place.path:
        value = memory.load(state, value, key)
    return memory.contents(state, value)
