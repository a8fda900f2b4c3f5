"""One language's specs, arranged for look-up by name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from analyzers.security.specs import schema


@dataclass(slots=True)
class Behaviour:
    """All that the specs say about one name."""

    name: str
    sources: list[schema.Source] = field(default_factory=list)
    entries: list[schema.Entry] = field(default_factory=list)
    sinks: list[schema.Sink] = field(default_factory=list)
    sanitizers: list[schema.Sanitizer] = field(default_factory=list)
    validators: list[schema.Validator] = field(default_factory=list)
    propagators: list[schema.Propagator] = field(default_factory=list)
    operation: schema.OperationName | None = None
    returns: str | None = None
    exits: bool = False


class Catalog:
    def __init__(self, specs: Sequence[schema.Spec]) -> None:
        self.behaviours: dict[str, Behaviour] = {}
        for spec in specs:
            self._add_flows(spec)
            self._add_models(spec)
        conventions = [spec.conventions for spec in specs]
        self.getters = {name for each in conventions for name in each.getters}
        self.vague_types = {name for each in conventions for name in each.vague_types}
        self.harmless_types = {name for each in conventions for name in each.harmless_types}
        self.shared = {name for each in conventions for name in each.shared}
        self.maps_iterate_over_keys = any(each.maps_iterate_over_keys for each in conventions)
        self._constructors = [
            re.compile(text) for each in conventions for text in each.constructors
        ]
        self.entry_words = {
            name.rpartition(".")[2] for name, each in self.behaviours.items() if each.entries
        }
        self._prefixes = {
            name.rsplit(".", dropped)[0]
            for name in self.behaviours
            for dropped in range(name.count(".") + 1)
        }

    def leads_somewhere(self, name: str) -> bool:
        """Whether the specs know this name, or a member of it."""
        return name in self._prefixes

    def constructs(self, name: str) -> bool:
        last = name.rpartition(".")[2]
        return any(pattern.search(last) for pattern in self._constructors)

    def source_words(self) -> set[str]:
        """A repository in which none of these words occurs has no source."""
        # An annotation on a receiver of unknown type still needs its framework somewhere.
        return {
            name.removeprefix("*.").partition(".")[0]
            for name, each in self.behaviours.items()
            if each.sources or (each.entries and not name.startswith("*."))
        }

    def sink_words(self) -> set[str]:
        """A repository in which none of these words occurs has no sink."""
        return {name.rpartition(".")[2] for name, each in self.behaviours.items() if each.sinks}

    def _named(self, names: Iterable[str]) -> list[Behaviour]:
        return [self.behaviours.setdefault(name, Behaviour(name)) for name in names]

    def _add_flows(self, spec: schema.Spec) -> None:
        for source in spec.source:
            for behaviour in self._named(source.names):
                behaviour.sources.append(source)
        for entry in spec.entry:
            for behaviour in self._named(entry.names):
                behaviour.entries.append(entry)
        for sink in spec.sink:
            for behaviour in self._named(sink.names):
                behaviour.sinks.append(sink)
        for sanitizer in spec.sanitizer:
            for behaviour in self._named(sanitizer.names):
                behaviour.sanitizers.append(sanitizer)
        for validator in spec.validator:
            for behaviour in self._named(validator.names):
                behaviour.validators.append(validator)

    def _add_models(self, spec: schema.Spec) -> None:
        for propagator in spec.propagator:
            for behaviour in self._named(propagator.names):
                behaviour.propagators.append(propagator)
        for operation in spec.operation:
            for behaviour in self._named(operation.names):
                behaviour.operation = operation.does
        for type_ in spec.type:
            for behaviour in self._named(type_.names):
                behaviour.returns = type_.returns
        for exit_ in spec.exit:
            for behaviour in self._named(exit_.names):
                behaviour.exits = True
