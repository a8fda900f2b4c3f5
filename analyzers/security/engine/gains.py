"""Tells whether a function's new version can give a caller a flow that the old one could not."""

from collections import Counter
from collections.abc import Hashable, Iterator

from analyzers.security.engine.program import Program
from analyzers.security.engine.summary import Summary
from analyzers.security.engine.values import (
    ANY,
    KEYS,
    NOTHING,
    Checks,
    Code,
    FunctionId,
    Label,
    Name,
    Namespace,
    Origin,
    Place,
    Value,
)


class Effects:
    """What a caller can get from a function, in terms that hold across versions."""

    def __init__(self, program: Program, summary: Summary) -> None:
        self._program = program
        self._summary = summary
        self._sinks = Counter(
            (self._stable(reach.origin), reach.sink.rule, reach.sink.name)
            for reach in summary.reaches
        )
        self._names: set[Hashable] = set()
        self._data: dict[tuple[Hashable, Origin | Place], list[frozenset[str]]] = {}
        """By the way out and the origin of data, the rules that it is cleared of."""
        self._written: dict[Hashable, Value] = {}
        self._note("result", summary.result)
        self._note("thrown", summary.thrown)
        for place, cell in summary.cells.items():
            holder = None if place.kind == "object" else self._stable(place)
            for key, value in [*cell.fields.items(), (ANY, cell.rest), (KEYS, cell.keys)]:
                self._note((holder, key), value)
                if holder and value is not NOTHING:
                    self._written[holder, key] = value

    def exceed(self, old: "Effects") -> bool:
        return (
            bool(self._sinks - old._sinks)
            or not self._summary.deciding.keys() <= old._summary.deciding.keys()
            or self._summary.complete != old._summary.complete
            or not self._names <= old._names
            or self._passes_more(old)
            or self._promises_less(old)
        )

    def _passes_more(self, old: "Effects") -> bool:
        return not all(
            any(
                before <= cleared
                for whole in _wholes(origin)
                for before in old._data.get((way, whole), ())
            )
            for (way, origin), clearings in self._data.items()
            for cleared in clearings
        )

    def _promises_less(self, old: "Effects") -> bool:
        """Whether it lost a guard, an exit or the overwriting of an input, or sets another flag."""
        now, before = self._summary, old._summary
        return (
            _is_weaker(now.checked, before.checked)
            or _is_weaker(now.result.if_true, before.result.if_true)
            or _is_weaker(now.result.if_false, before.result.if_false)
            or _has_other_constants(now.result, before.result)
            or any(
                way not in self._written or _has_other_constants(self._written[way], value)
                for way, value in old._written.items()
            )
            or any(
                value.constants and way not in old._written for way, value in self._written.items()
            )
        )

    def _note(self, way: Hashable, value: Value) -> None:
        self._names.update((way, self._stable_name(name)) for name in value.names)
        for origin, cleared in [*value.taints, *map(Label, value.inputs)]:
            self._data.setdefault((way, self._stable(origin)), []).append(cleared)

    def _stable(self, origin: Origin | Place) -> Origin | Place:
        """A function's position shifts when another is added above it, so its name stands in."""
        if isinstance(origin, Origin) or origin.kind != "closure":
            return origin
        owner = FunctionId(str(origin.root[0]), int(origin.root[1]))
        return origin._replace(root=(owner.path, self._program.function(owner).name))

    def _stable_name(self, name: Name) -> Hashable:
        if isinstance(name, Code):
            return name.function.path, self._program.function(name.function).name, name.owner
        return name._replace(position=0) if isinstance(name, Namespace) else name


def _wholes(origin: Origin | Place) -> Iterator[Origin | Place]:
    """It, and all that it is a part of."""
    if isinstance(origin, Origin):
        yield origin
    else:
        yield from map(origin.prefix, range(len(origin.path) + 1))


def _is_weaker(now: Checks | None, before: Checks | None) -> bool:
    """None stands for an outcome that cannot happen."""
    return now is not None and (before is None or not before <= now)


def _has_other_constants(now: Value, before: Value) -> bool:
    if before.constants is None:
        return False
    return now.constants is None or not set(now.constants) <= set(before.constants)
