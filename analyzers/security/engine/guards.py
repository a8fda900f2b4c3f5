"""Guards: what a condition proves about a value, and what follows from it."""

from collections.abc import Collection, Hashable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from analyzers.security.engine.folding import fold
from analyzers.security.engine.state import State
from analyzers.security.engine.values import (
    ELEMENT,
    EVERY_RULE,
    KEYS,
    NO_CHECKS,
    NORMALIZED,
    NOTHING,
    Checks,
    Origin,
    Place,
    Taints,
    Value,
    cleared,
    merge_taints,
    own_data,
    union,
)


class _Held(NamedTuple):
    """The identity of all that an object holds now."""

    place: Place


def checks_of(value: Value, rules: Iterable[str] = ()) -> Checks:
    """The checks that make this value safe for the rules; with none, for all."""
    if value.identity is None or not (value.taints or value.inputs):
        return NO_CHECKS
    identities = [value.identity]
    # A parameter that may have taken its default is still the caller's value.
    if len(value.inputs) == 1 and not value.taints:
        identities += [place for place in value.inputs if place.is_single]
    return frozenset((each, rule) for each in identities for rule in rules or (EVERY_RULE,))


def checks_with_contents(value: Value, rules: Collection[str] = ()) -> Checks:
    """As `checks_of`, and for a buffer, also those that make what it holds safe."""
    checks = checks_of(value, rules)
    if len(value.objects) != 1 or value.objects[0].kind != "object" or value.taints:
        return checks
    return checks.union((_Held(value.objects[0]), rule) for rule in rules or (EVERY_RULE,))


def equality(left: Value, right: Value) -> Value:
    """The result of `==`, with what it proves about a side that is compared to a constant."""
    folded = fold("==", [left, right])
    if len(folded.constants or ()) == 1:
        return folded
    if left.constants is not None and (right.constants is None or len(left.constants) == 1):
        left, right = right, left
    if right.constants is None:
        is_fixed = not right.taints and {place.kind for place in right.inputs} == {"module"}
        if is_fixed or _is_held_to(left, right):
            return Value(if_true=checks_of(left))
        return Value(if_true=checks_of(right)) if _is_held_to(right, left) else Value()
    is_text = all(isinstance(each, str) for each in right.constants)
    equal, unequal = checks_with_contents(left) if is_text else checks_of(left), NO_CHECKS
    if len(right.constants) == 1:
        (other,) = right.constants
        same, opposite = (left.if_true, left.if_false) if other else (left.if_false, left.if_true)
        equal |= same or NO_CHECKS
        if other in (None, True, False):
            unequal = opposite or NO_CHECKS
    return Value(folded.constants, if_true=equal, if_false=unequal)


def _is_held_to(path: Value, folder: Value) -> bool:
    """Whether a normalised path is compared with the folder that it was joined to."""
    ours, theirs = (
        {*each.inputs, *(label.origin for label in each.taints)} for each in (path, folder)
    )
    is_normalised = any(NORMALIZED in label.cleared for label in path.taints)
    return is_normalised and theirs < ours and all(isinstance(each, Place) for each in theirs)


def negation(value: Value) -> Value:
    constants = fold("not", [value]).constants
    return Value(constants, if_true=when_false(value), if_false=value.if_true)


def when_false(value: Value) -> Checks | None:
    """A value that is false is empty, so it carries nothing."""
    return None if value.if_false is None else value.if_false | checks_of(value)


def assume(state: State, checks: Checks) -> None:
    """Cleans every copy of the checked values, and what was made from a checked source."""
    held = {check for check in checks if isinstance(check[0], _Held)}
    for identity, rule in held:
        assert isinstance(identity, _Held)
        _clean_object(state, identity.place, frozenset({rule}))
    added = checks - state.checked - held
    if not added:
        return
    state.checked |= added
    rules = _by_identity(added)
    origins = {key: found for key, found in rules.items() if isinstance(key, Origin | Place)}
    for name, value in state.variables.items():
        if value.taints or value.inputs:
            state.variables[name] = _clean(value, rules, origins)
    for place, cell in state.cells.items():
        fields = {
            key: _clean(value, rules, origins)
            for key, value in cell.fields.items()
            if value.taints or value.inputs
        }
        rest = _clean(cell.rest, rules, origins)
        if rest is not cell.rest or any(cell.fields[key] is not fields[key] for key in fields):
            state.cells[place] = replace(cell, fields={**cell.fields, **fields}, rest=rest)


def _clean_object(state: State, place: Place, rules: frozenset[str]) -> None:
    if cell := state.cells.get(place):
        fields = {key: _made_safe(value, rules) for key, value in cell.fields.items()}
        rest = cell.rest if cell.rest is NOTHING else _made_safe(cell.rest, rules)
        state.cells[place] = replace(cell, fields=fields, rest=rest)


def as_checked(state: State, value: Value) -> Value:
    """Applies earlier checks to a value that is read again."""
    if not state.checked or value.identity is None:
        return value
    rules = frozenset(rule for identity, rule in state.checked if identity == value.identity)
    return _made_safe(value, rules) if rules else value


def element_checks(collection: Value, keys_too: bool) -> Checks:
    """The checks that make what iterating over the collection gives safe."""
    if collection.identity is None:
        return NO_CHECKS
    keys = (ELEMENT, KEYS) if keys_too else (ELEMENT,)
    return frozenset(((collection.identity, key), EVERY_RULE) for key in keys)


def _by_identity(checks: Checks) -> dict[Hashable, frozenset[str]]:
    rules: dict[Hashable, frozenset[str]] = {}
    for identity, rule in checks:
        rules[identity] = rules.get(identity, frozenset()) | {rule}
    return rules


def _clean(
    value: Value,
    rules: dict[Hashable, frozenset[str]],
    origins: dict[Origin | Place, frozenset[str]],
) -> Value:
    if value.identity in rules:
        return _made_safe(value, rules[value.identity])
    if not origins or not any(label.origin in origins for label in value.taints):
        return value
    taints: Taints = {}
    for label, trace in value.taints.items():
        taints = merge_taints(
            taints, cleared({label: trace}, origins.get(label.origin, frozenset()))
        )
    return replace(value, taints=taints)


def _made_safe(value: Value, rules: frozenset[str]) -> Value:
    return replace(
        value,
        objects=union(value.objects, tuple(value.inputs)),
        inputs={},
        taints=cleared(own_data(value), rules),
    )
