"""One language's specs, arranged for look-up by name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as with_fields
from functools import cache

from msgspec.structs import replace

from analyzers.security.engine.values import SURE
from analyzers.security.specs import schema
from analyzers.security.specs.loading import rules_of, shipped_specs


@dataclass(slots=True)
class Behaviour:
    """All that the specs say about one name."""

    name: str
    sources: list[schema.Source] = field(default_factory=list)
    sinks: list[schema.Sink] = field(default_factory=list)
    misuses: list[schema.Misuse] = field(default_factory=list)
    sanitizers: list[schema.Sanitizer] = field(default_factory=list)
    validators: list[schema.Validator] = field(default_factory=list)
    propagators: list[schema.Propagator] = field(default_factory=list)
    callback: schema.Callback | None = None
    operation: schema.OperationName | None = None
    returns: str | None = None
    conditional_types: list[schema.Type] = field(default_factory=list)
    exits: bool = False

    @property
    def is_dangerous(self) -> bool:
        return bool(self.sinks or self.misuses)

    def on_another_type(self) -> "Behaviour":
        """A sink that is matched by its method's name alone needs a receiver of unknown type."""
        return with_fields(self, sinks=[], misuses=[]) if self.is_dangerous else self

    def inherit(self, other: "Behaviour") -> None:
        self.sources += other.sources
        self.sinks += other.sinks
        self.misuses += other.misuses
        self.sanitizers += other.sanitizers
        self.validators += other.validators
        self.propagators = self.propagators or other.propagators
        self.callback = self.callback or other.callback
        self.operation = self.operation or other.operation
        self.returns = self.returns or other.returns
        self.conditional_types += other.conditional_types
        self.exits |= other.exits


class Catalog:
    def __init__(
        self,
        shipped: Sequence[schema.Spec],
        own: Sequence[schema.Spec],
        rules: dict[str, schema.Rule],
    ) -> None:
        specs = [*shipped, *own]
        self.rules = rules
        self._read_conventions([spec.conventions for spec in specs])
        self.entries = [self._renamed(entry) for spec in specs for entry in spec.entry]
        self.parts: dict[str, dict[str, tuple[str, ...]]] = {}
        """By the member's own name, then by its full one, the rules that a check of it settles."""
        for part in (part for spec in specs for part in spec.part):
            for name in part.names:
                self.parts.setdefault(last_part(name), {})[self.canonical(name)] = part.rules
        self.entry_words = {last_part(name) for entry in self.entries for name in entry.names}
        self.signatures = [signature for spec in specs for signature in spec.signature]
        self.prefixes = [
            (re.compile(prefix.pattern), prefix.rules) for spec in specs for prefix in spec.prefix
        ]
        self.behaviours: dict[str, Behaviour] = {}
        self._added: set[str] = set()
        for spec in shipped:
            self._add(spec)
        self._added = set()
        for spec in own:
            self._add(spec)
        self.own_names = frozenset(self._added)
        """The names that a user's specs describe."""
        self._inherit()
        self.store_words = {last_part(name)[:-1] for name in self.behaviours if name[-1] == "="}
        """The fields to which an assignment means something."""
        self.source_words = {
            last_part(name)
            for name, behaviour in self.behaviours.items()
            if any(source.confidence >= SURE for source in behaviour.sources)
        }
        self._prefixes = {
            name.rsplit(".", dropped)[0]
            for name in (*self.behaviours, *self._aliases)
            for dropped in range(name.count(".") + 1)
        }

    def _read_conventions(self, conventions: Sequence[schema.Conventions]) -> None:
        self.getters = {name for each in conventions for name in each.getters}
        self.vague_types = {name for each in conventions for name in each.vague_types}
        self.harmless_types = {name for each in conventions for name in each.harmless_types}
        self.harmless_words = set(map(last_part, self.harmless_types))
        self.shared = {name for each in conventions for name in each.shared}
        self.numeric_operators = {name for each in conventions for name in each.numeric_operators}
        self.setting_files = tuple(name for each in conventions for name in each.setting_files)
        self.maps_iterate_over_keys = any(each.maps_iterate_over_keys for each in conventions)
        self.maps_serve_as_sets = any(each.maps_serve_as_sets for each in conventions)
        self.implicit_receiver = any(each.implicit_receiver for each in conventions)
        self.pointer_arithmetic = any(each.pointer_arithmetic for each in conventions)
        self.functions_are_objects = any(each.functions_are_objects for each in conventions)
        self._constructors = [
            re.compile(text) for each in conventions for text in each.constructors
        ]
        self._aliases = {old: new for each in conventions for old, new in each.aliases.items()}
        self._canonical: dict[str, str] = {}
        self._supertypes: dict[str, list[str]] = {}
        for each in conventions:
            for name, parents in each.supertypes.items():
                known = self._supertypes.setdefault(self.canonical(name), [])
                known += map(self.canonical, parents)

    def _renamed(self, entry: schema.Entry) -> schema.Entry:
        fields = ("names", "types", "bases", "except_types")
        renamed = {each: tuple(map(self.canonical, getattr(entry, each))) for each in fields}
        return replace(entry, **renamed) if self._aliases else entry

    def canonical(self, name: str) -> str:
        """The name after the longest alias that fits its start."""
        if not self._aliases:
            return name
        if name not in self._canonical:
            starts = (name.rsplit(".", dropped)[0] for dropped in range(name.count(".") + 1))
            start = next((each for each in starts if each in self._aliases), None)
            renamed = "" if start is None else self._aliases[start] + name[len(start) :]
            self._canonical[name] = renamed.removeprefix(".") or name
        return self._canonical[name]

    def ancestors(self, name: str) -> list[str]:
        """The library type, then its supertypes."""
        found = [name]
        for each in found:
            found += [parent for parent in self._supertypes.get(each, ()) if parent not in found]
        return found

    def leads_somewhere(self, name: str) -> bool:
        """Whether the specs know this name, or a member of it."""
        return name in self._prefixes

    def constructs(self, name: str) -> bool:
        return any(pattern.search(last_part(name)) for pattern in self._constructors)

    def reported_rule(self, fed: Sequence[str], rule: str) -> str | None:
        """What it is called when a source that feeds these rules reaches a sink of `rule`."""
        if not fed:
            return rule if self.rules[rule].kind == "flow" else None
        return next((each for each in fed if rule in (each, self.rules[each].variant_of)), None)

    def _named(self, names: Iterable[str]) -> list[Behaviour]:
        canonical = dict.fromkeys(map(self.canonical, names))
        self._added.update(canonical)
        for name in canonical:
            if name not in self.behaviours:
                self.behaviours[name] = Behaviour(name)
        return [self.behaviours[name] for name in canonical]

    def _add(self, spec: schema.Spec) -> None:
        self._add_flows(spec)
        self._add_models(spec)

    def _add_flows(self, spec: schema.Spec) -> None:
        for source in spec.source:
            for behaviour in self._named(source.names):
                behaviour.sources.append(source)
        for sink in spec.sink:
            for behaviour in self._named(sink.names):
                behaviour.sinks.append(sink)
        for misuse in spec.misuse:
            for behaviour in self._named(misuse.names):
                behaviour.misuses.append(misuse)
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
        for callback in spec.callback:
            for behaviour in self._named(callback.names):
                behaviour.callback = callback
        for operation in spec.operation:
            for behaviour in self._named(operation.names):
                behaviour.operation = operation.does
        for type_ in spec.type:
            for behaviour in self._named(type_.names):
                if type_.when or type_.unless:
                    behaviour.conditional_types.append(type_)
                else:
                    behaviour.returns = self.canonical(type_.returns)
        for exit_ in spec.exit:
            for behaviour in self._named(exit_.names):
                behaviour.exits = True

    def _inherit(self) -> None:
        """Gives each subtype the members of its supertypes."""
        parents = {parent for each in self._supertypes.values() for parent in each}
        members: dict[str, list[Behaviour]] = {}
        for name, behaviour in self.behaviours.items() if parents else ():
            for dropped in range(1, name.count(".") + 1):
                if (holder := name.rsplit(".", dropped)[0]) in parents:
                    declared = Behaviour(name)
                    declared.inherit(behaviour)
                    members.setdefault(holder, []).append(declared)
        for subtype in self._supertypes:
            for parent in self.ancestors(subtype)[1:]:
                for member in members.get(parent, ()):
                    name = subtype + member.name[len(parent) :]
                    self.behaviours.setdefault(name, Behaviour(name)).inherit(member)


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def catalog_of(languages: tuple[str, ...], specs: Sequence[schema.Spec]) -> Catalog:
    """The shipped specs of a language and its family, and those of `specs` that are for them."""
    own = [spec for spec in specs if spec.language in languages]
    if not own:
        return _shipped_catalog(languages)
    shipped = _shipped(languages)
    # A spec may name a rule that one for another language defines.
    return Catalog(shipped, own, rules_of([*shipped, *specs]))


def _shipped(languages: tuple[str, ...]) -> list[schema.Spec]:
    return [spec for language in languages for spec in shipped_specs(language)]


@cache
def _shipped_catalog(languages: tuple[str, ...]) -> Catalog:
    shipped = _shipped(languages)
    return Catalog(shipped, (), rules_of(shipped))
