"""What a call does when its code is not at hand: what the specs say, or else it propagates."""

from collections.abc import Sequence

from msgspec.structs import replace

from analyzers.security.engine import guards, memory, operations, reading
from analyzers.security.engine.arguments import Site
from analyzers.security.engine.catalog import Behaviour
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.patterns import admits_only
from analyzers.security.engine.summary import SinkCall
from analyzers.security.engine.values import (
    EVERY_RULE,
    NOTHING,
    Class,
    Hop,
    Library,
    Pattern,
    Taints,
    Value,
    cleared,
    followed_by,
    merge_taints,
)
from analyzers.security.specs.schema import Conditions, Slot, Validator


def call_described(frame: Frame, site: Site, behaviour: Behaviour) -> Value:
    check_sinks(frame, site, behaviour)
    if behaviour.exits:
        return NOTHING
    result = _result(frame, site, behaviour)
    for source in behaviour.sources:
        taints = reading.source_taints(frame, behaviour.name, source, site.span)
        result = _deliver(frame, site, source.to, taints, result)
    if behaviour.returns:
        patterns = [name for name in result.names if isinstance(name, Pattern)]
        result = replace(result, names=(Library(behaviour.returns, typed=True), *patterns))
    return _validated(frame, site, behaviour, result)


def call_unknown(frame: Frame, site: Site) -> Value:
    """The result may hold anything that went in, and the receiver anything that it was given."""
    receiver = site.receiver
    result = _fresh(site, frame.contents(*site.values))
    if receiver is None:
        return result
    memory.forget_order(frame.state, receiver)
    given = frame.contents(*(each.value for each in site.arguments))
    # A logger or a compiled pattern that the whole program shares does not keep what it is given.
    is_shared = any(place.kind in ("module", "library") for place in receiver.places)
    if given and not is_shared and not any(isinstance(name, Class) for name in receiver.names):
        hop = Hop("assign", frame.identifier, site.span)
        memory.add(frame.state, receiver, followed_by(Value(taints=given), (hop,)))
    return result


def check_sinks(frame: Frame, site: Site, behaviour: Behaviour) -> None:
    for sink in behaviour.sinks:
        for slot in sink.arguments:
            for value, span in site.slot(frame.state, slot):
                call = SinkCall(
                    sink.rule,
                    behaviour.name,
                    frame.identifier,
                    site.span,
                    span,
                    sink.confidence,
                    sink.hint,
                )
                hop = Hop("sink", frame.identifier, site.span, behaviour.name)
                frame.reach(frame.contents(value), call, (hop,), site.span)


def _fresh(site: Site, taints: Taints) -> Value:
    return Value(objects=(site.place(),), taints=taints)


def _result(frame: Frame, site: Site, behaviour: Behaviour) -> Value:
    sanitizers = [each for each in behaviour.sanitizers if _holds(frame, site, each.when)]
    rules = frozenset(rule for each in sanitizers for rule in each.rules or (EVERY_RULE,))
    if rules:
        return _fresh(site, cleared(frame.contents(*site.values), rules))
    if behaviour.operation and behaviour.operation != "apply":
        modelled = operations.apply(frame, site, behaviour.operation)
        if modelled is not None:
            return modelled
    result = _fresh(site, {})
    for propagator in behaviour.propagators:
        taints = frame.contents(*_values(frame, site, propagator.origins))
        result = _deliver(frame, site, propagator.to, taints, result)
    if behaviour.propagators or behaviour.sinks or behaviour.sources:
        return result
    if behaviour.validators:
        return _fresh(site, frame.contents(*site.values))
    return call_unknown(frame, site)


def _holds(frame: Frame, site: Site, conditions: Conditions) -> bool:
    for slot, allowed in conditions.items():
        values = _values(frame, site, [int(slot) if slot.isdecimal() else slot])
        choices = [
            each for value in values for each in memory.known_items(frame.state, value) or [value]
        ]
        wanted = {Library(name) for name in allowed}
        if not choices or any(wanted.isdisjoint(choice.names) for choice in choices):
            return False
    return True


def _is_strict(frame: Frame, site: Site, validator: Validator) -> bool:
    if validator.pattern is None:
        return True
    texts: list[object] = []
    for value in _values(frame, site, [validator.pattern]):
        frame.ask_value(value)
        texts += value.constants or [name.text for name in value.names if isinstance(name, Pattern)]
    return bool(texts) and all(
        isinstance(text, str) and admits_only(text, validator.punctuation, validator.anchored)
        for text in texts
    )


def _values(frame: Frame, site: Site, slots: Sequence[Slot]) -> list[Value]:
    return [given.value for slot in slots for given in site.slot(frame.state, slot)]


def _deliver(frame: Frame, site: Site, slot: Slot, taints: Taints, result: Value) -> Value:
    if slot == "result":
        return replace(result, constants=None, taints=merge_taints(result.taints, taints))
    written = followed_by(Value(taints=taints), (Hop("assign", frame.identifier, site.span),))
    for target in _values(frame, site, [slot]):
        memory.fill(frame.state, target, written)
    return result


def _validated(frame: Frame, site: Site, behaviour: Behaviour, result: Value) -> Value:
    for validator in behaviour.validators:
        if not _holds(frame, site, validator.when) or not _is_strict(frame, site, validator):
            continue
        for value in _values(frame, site, [validator.value]):
            checks = guards.checks_of(value, validator.rules)
            if validator.passes == "returning":
                guards.assume(frame.state, checks)
            elif validator.passes == "true":
                result = replace(result, if_true=checks | (result.if_true or frozenset()))
            else:
                result = replace(result, if_false=checks | (result.if_false or frozenset()))
    return result
