"""Applies a callee's summary at one call, putting the caller's values in place of its inputs."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Literal

from msgspec.structs import replace

from analyzers.security.engine import guards, memory, reading
from analyzers.security.engine.arguments import Site
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.state import Cell
from analyzers.security.engine.summary import Attention, Context, Known, Summary
from analyzers.security.engine.values import (
    ABSENT,
    ANY,
    NOTHING,
    UNKNOWN,
    Checks,
    FunctionId,
    Hop,
    Library,
    Name,
    Origin,
    Place,
    Taints,
    Trace,
    Value,
    cleared,
    concatenate,
    followed_by,
    input_value,
    join,
    merge_taints,
    union,
)

_MAX_REFINEMENTS = 3
_MAX_SITES = 3
_CHEAP = 150
"""Unless a source or a sink is involved, a function of more steps than this is not analysed
again for the constants that it tests, or for the types of its inputs."""
_COSTLY = 1000
"""Only untrusted data justifies analysing a function of more steps again."""


class Instantiation:
    def __init__(
        self,
        frame: Frame,
        site: Site,
        callee: FunctionId,
        arguments: Sequence[Value],
        kind: Literal["call", "guess"],
        attention: Attention,
    ) -> None:
        self._frame = frame
        self._site = site
        self._attention = attention
        self._callee = callee
        self._arguments = arguments
        self._function = frame.program.function(callee)
        self._entering = (Hop(kind, frame.identifier, site.span, self._function.name),)
        self._values: dict[Place, Value] = {}
        self._contents: dict[Place, Taints] = {}
        self._cells: Mapping[Place, Cell] = {}

    def summary(self) -> Summary:
        """The callee's summary, sharpened by those answers to its questions that are known here."""
        summaries = self._frame.summaries
        known = self._given_types() if self._site.is_callback else {}
        summary = general = self._frame.summary_of(self._callee, self._context(known))
        if summaries.is_unsettled(self._callee):
            self._arguments = [self._without_paths(value) for value in self._arguments]
            return summary
        for _ in range(_MAX_REFINEMENTS):
            if summary.steps > _CHEAP and not self._may_matter(summary):
                self._frame.summary.is_cut |= bool(summary.asks_type or summary.asks_value)
                break
            types, constants = self._types(summary), self._constants(summary)
            options = [known | types | constants, known | types]
            chosen = next((each for each in options if each == known or self._admits(each)), known)
            if chosen == known:
                break
            known = chosen
            summary = self._frame.summary_of(self._callee, self._context(known))
        self._adopt_misuses(summary, general)
        return summary

    def _context(self, known: dict[Place, Known]) -> Context:
        return Context("called", tuple(known.items()), "", self._attention)

    def _given_types(self) -> dict[Place, Known]:
        return {
            Place("parameter", (position,)): Known(value.names)
            for position, value in enumerate(self._arguments)
            if any(isinstance(name, Library) and name.typed for name in value.names)
        }

    def _adopt_misuses(self, summary: Summary, general: Summary) -> None:
        """A misuse that only this call's arguments bring about belongs to this call."""
        own = self._frame.summary
        for reach, trace in summary.flows.items() if summary is not general else ():
            if reach.is_misuse and reach not in general.flows:
                own.flows.setdefault(reach._replace(via=self._site.span), self._entering + trace)
        for place in summary.deciding:
            self._frame.depend_on(self._value_at(place))

    def _may_matter(self, summary: Summary) -> bool:
        is_dangerous = bool(summary.reaches or summary.flows or summary.deciding)
        return bool(self._attention.tainted) or (is_dangerous and summary.steps <= _COSTLY)

    def _without_paths(self, value: Value) -> Value:
        """A recursive walk would make access paths grow in every round, so it passes only data."""
        if not any(place.path for place in value.inputs):
            return value
        return replace(value, inputs={}, taints=self._frame.contents(value))

    def _admits(self, known: dict[Place, Known]) -> bool:
        return self._frame.summaries.admits(self._callee, Context("called", tuple(known.items())))

    def _types(self, summary: Summary) -> dict[Place, Known]:
        known = {}
        has_sinks = bool(summary.reaches or summary.flows)
        for asked in summary.asks_type:
            self._frame.ask_type(self._value_at(asked))
            is_answered = False
            # The types on the way to an answer go with it: a member may be a property.
            for length in range(len(asked.path), -1, -1):
                place = asked.prefix(length)
                names = self._telling_names(self._value_at(place), has_sinks)
                is_news = not set(names).issubset(summary.assumed.get(place, ()))
                is_library = any(isinstance(name, Library) for name in names)
                if is_news and (place == asked or is_answered or is_library):
                    known[place] = Known(names)
                    is_answered = True
        return known

    def _telling_names(self, value: Value, has_sinks: bool) -> tuple[Name, ...]:
        """A type that no spec knows can only rule out a sink."""
        return tuple(
            name
            for name in value.names
            if not isinstance(name, Library)
            or self._frame.catalog.leads_somewhere(name.name)
            or (name.typed and has_sinks)
        )

    def _constants(self, summary: Summary) -> dict[Place, Known]:
        known: dict[Place, Known] = {}
        defaulted = self._frame.program.usage(self._callee).defaulted
        for place in summary.asks_value:
            value = self._value_at(place)
            if place.kind == "parameter" and not place.path:
                position = int(place.root[0])
                if self._function.parameters[position].name in defaulted:
                    value = self._arguments[position]
            self._frame.ask_value(value)
            if value.constants and not value.taints:
                known[place] = Known(constants=value.constants)
        return known

    def apply(self, summary: Summary) -> Value:
        """The call's result, which is `NOTHING` if it does not return."""
        frame = self._frame
        frame.spend(len(summary.reaches) + len(summary.cells))
        self._cells = summary.cells
        for reach, trace in summary.reaches.items():
            assert isinstance(reach.origin, Place)
            taints = self._contents_at(reach.origin)
            frame.reach(taints, reach.sink, self._entering + trace, self._site.span)
        if summary.thrown.taints:
            frame.thrown = join(frame.thrown, self._translated(summary.thrown))
        result = self._translated(summary.result)
        checked = self._checks(summary.checked)
        # Everything is translated before anything is written: inputs are as they were on entry.
        keeps_closure = bool(summary.result.names or summary.result.objects)
        cells = [
            (place, self._translated_cell(place, cell), self._holder(place))
            for place, cell in summary.cells.items()
            if keeps_closure or not self._is_own_frame(place)
        ]
        for place, cell, holder in cells:
            self._write(place, cell, holder)
        if checked:
            frame.spend(frame.state.size // 8)
            guards.assume(frame.state, checked)
        return result

    def _is_own_frame(self, place: Place) -> bool:
        return place.kind == "closure" and place.root == self._callee

    def _holder(self, place: Place) -> Value:
        return NOTHING if place.kind == "object" else self._value_at(place)

    def _write(self, place: Place, cell: Cell, holder: Value) -> None:
        state = self._frame.state
        if place.kind == "object":
            state.cells[self._renamed(place)] = cell
            return
        self._frame.spend(len(holder.places) * len(cell.fields) // 4)
        certain = place.is_single and not self._is_own_frame(place)
        if cell.rest is not NOTHING:
            if cell.keys is NOTHING:
                memory.add(state, holder, cell.rest)
            else:
                memory.store(state, holder, ANY, cell.rest)
                memory.add_keys(state, holder, cell.keys)
        for key, value in cell.fields.items():
            memory.store(state, holder, key, value, certain)

    def _translated_cell(self, place: Place, cell: Cell) -> Cell:
        fields = {
            key: self._translated(value)
            for key, value in cell.fields.items()
            if place.kind == "object" or value.identity != place.child(key) or value.taints
        }
        rest, keys = self._translated(cell.rest), self._translated(cell.keys)
        return Cell(cell.shape, fields, rest, keys, cell.length)

    def _value_at(self, place: Place) -> Value:
        """The caller's value for one of the callee's inputs."""
        if place not in self._values:
            self._frame.spend(1)
            if place.path:
                holder = self._value_at(place.prefix(len(place.path) - 1))
                value = reading.read(self._frame, holder, place.path[-1], self._site.span)
            elif place.kind == "parameter":
                value = self._arguments[int(place.root[0])]
                value = UNKNOWN if value.constants == (ABSENT,) else value
                if self._is_harmless(place):
                    value = reading.without_data(value)
            else:
                value = input_value(place)
            self._values[place] = value
        return self._values[place]

    def _is_harmless(self, place: Place) -> bool:
        name = self._function.parameters[int(place.root[0])].name
        return reading.is_harmless(self._frame, self._callee, self._function.types.get(name))

    def _contents_at(self, place: Place) -> Taints:
        if place not in self._contents:
            self._contents[place] = self._frame.contents(self._value_at(place))
        return self._contents[place]

    def _renamed(self, place: Place) -> Place:
        return Place("object", (self._site.name, *place.root[1 - _MAX_SITES :]), place.path)

    def _translated(self, value: Value) -> Value:
        if value is NOTHING or value is UNKNOWN:
            return value
        self._frame.spend(1 + len(value.inputs) + len(value.taints) + len(value.objects))
        objects: tuple[Place, ...] = ()
        for place in value.objects:
            if place.kind != "object":
                objects = union(objects, self._value_at(place).places)
            elif place in self._cells:
                objects = union(objects, (self._renamed(place),))
            else:
                objects = union(objects, (self._site.place(),))
        result = Value(value.constants, value.names, objects, {}, self._taints(value.taints))
        for place, trace in value.inputs.items():
            passed = followed_by(self._value_at(place), self._through(place, trace))
            result = join(result, passed)
        identity: Hashable = value.identity if isinstance(value.identity, Origin) else None
        if isinstance(value.identity, Place) and value.identity.kind != "object":
            identity = self._value_at(value.identity).identity
            if value.inputs and not value.taints and value.constants is None:
                result = replace(result, constants=self._value_at(value.identity).constants)
        if value.text:
            result = replace(result, text=value.text)
        if_true, if_false = self._checks(value.if_true), self._checks(value.if_false)
        return replace(result, identity=identity, if_true=if_true, if_false=if_false)

    def _through(self, place: Place, trace: Trace) -> Trace:
        return self._entering + trace if place.kind == "parameter" else trace

    def _taints(self, taints: Taints) -> Taints:
        found: Taints = {}
        for label, trace in taints.items():
            if isinstance(label.origin, Origin):
                returning = (Hop("assign", self._frame.identifier, self._site.span),)
                found = merge_taints(found, {label: concatenate(trace, returning)})
                continue
            hops = self._through(label.origin, trace)
            held = cleared(self._contents_at(label.origin), label.cleared)
            passed = {each: concatenate(before, hops) for each, before in held.items()}
            found = merge_taints(found, passed)
        return found

    def _checks(self, checks: Checks | None) -> Checks | None:
        if not checks:
            return checks
        found = {check for check in checks if isinstance(check[0], Origin)}
        for identity, rule in checks:
            if isinstance(identity, Place) and identity.kind != "object":
                found |= guards.checks_with_contents(self._value_at(identity), [rule])
        return frozenset(found)
