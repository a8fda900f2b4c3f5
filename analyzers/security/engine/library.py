"""What a call does when its code is not at hand: what the specs say, or else it propagates."""

from msgspec.structs import replace

from analyzers.security.engine import guards, memory, operations, reading, slots
from analyzers.security.engine.arguments import Site
from analyzers.security.engine.catalog import Behaviour
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.patterns import admits_only
from analyzers.security.engine.strings import QUOTED
from analyzers.security.engine.summary import Reach, SinkCall
from analyzers.security.engine.values import (
    EVERY_RULE,
    MISUSE,
    NORMALIZED,
    NOTHING,
    Class,
    Hop,
    Library,
    Origin,
    Pattern,
    Taints,
    Value,
    cleared,
    followed_by,
    merge_taints,
    own_data,
)
from analyzers.security.specs.schema import Misuse, Sink, Slot, Validator
from retrieval.parsing.span import Span


def call_described(frame: Frame, site: Site, behaviour: Behaviour) -> Value:
    check_dangers(frame, site, behaviour)
    if behaviour.exits:
        return NOTHING
    result = _result(frame, site, behaviour)
    for source in behaviour.sources:
        if slots.may_apply(frame, site, source):
            taints = reading.source_taints(frame, behaviour.name, source, site.span)
            result = _deliver(frame, site, source.to, taints, result)
    if returns := _type_of_result(frame, site, behaviour):
        patterns = [name for name in result.names if isinstance(name, Pattern)]
        result = replace(result, names=(Library(returns, typed=True), *patterns))
    return validated(frame, site, behaviour, result)


def _type_of_result(frame: Frame, site: Site, behaviour: Behaviour) -> str | None:
    for type_ in behaviour.conditional_types:
        if slots.surely_applies(frame, site, type_):
            return frame.catalog.canonical(type_.returns)
    return behaviour.returns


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


def check_dangers(frame: Frame, site: Site, behaviour: Behaviour) -> None:
    """Records the data that reaches this call's sinks, and the misuse that it is."""
    if not behaviour.is_dangerous:
        return
    hops = (Hop("sink", frame.identifier, site.span, behaviour.name),)

    def call_of(table: Sink | Misuse, argument: Span) -> SinkCall:
        place = (frame.identifier, site.span, argument)
        as_option = isinstance(table, Sink) and table.as_option
        return SinkCall(table.rule, behaviour.name, *place, table.confidence, table.hint, as_option)

    for sink in behaviour.sinks:
        if slots.may_apply(frame, site, sink):
            for slot in sink.arguments:
                for value, span in slots.given_at(frame, site, slot):
                    taints = frame.contents(value) if sink.deep else own_data(value)
                    frame.reach(taints, call_of(sink, span), hops, site.span)
    for misuse in behaviour.misuses:
        if slots.may_apply(frame, site, misuse):
            reach = Reach(Origin(behaviour.name, MISUSE, 1.0), call_of(misuse, site.span))
            frame.summary.flows.setdefault(reach, hops)


def _fresh(site: Site, taints: Taints) -> Value:
    return Value(objects=(site.place(),), taints=taints)


def _result(frame: Frame, site: Site, behaviour: Behaviour) -> Value:
    rules = _sanitized_rules(frame, site, behaviour)
    if rules and not (behaviour.operation or behaviour.propagators):
        return _fresh(site, cleared(frame.contents(*site.values), rules))
    result = _propagated(frame, site, behaviour)
    return _fresh(site, cleared(frame.contents(result), rules)) if rules else result


def _sanitized_rules(frame: Frame, site: Site, behaviour: Behaviour) -> frozenset[str]:
    sanitizers = [each for each in behaviour.sanitizers if slots.surely_applies(frame, site, each)]
    always = {rule for each in sanitizers if not each.quoted for rule in each.rules or [EVERY_RULE]}
    quoted = {rule for each in sanitizers if each.quoted for rule in each.rules} - always
    return frozenset(always | quoted | {QUOTED + rule for rule in quoted})


def _propagated(frame: Frame, site: Site, behaviour: Behaviour) -> Value:
    if behaviour.operation and behaviour.operation != "apply":
        modelled = operations.apply(frame, site, behaviour.operation)
        if modelled is not None:
            return modelled
    result = _fresh(site, {})
    for propagator in behaviour.propagators:
        taints = frame.contents(*slots.values_at(frame, site, propagator.origins))
        result = _deliver(frame, site, propagator.to, taints, result)
    gives_input = any(not source.rules and not source.when for source in behaviour.sources)
    if behaviour.propagators or behaviour.sinks or behaviour.callback or gives_input:
        return result
    if behaviour.validators or behaviour.sanitizers:
        return _fresh(site, frame.contents(*site.values))
    return call_unknown(frame, site)


def _deliver(frame: Frame, site: Site, slot: Slot, taints: Taints, result: Value) -> Value:
    if slot == "result":
        return replace(result, constants=None, taints=merge_taints(result.taints, taints))
    written = followed_by(Value(taints=taints), (Hop("assign", frame.identifier, site.span),))
    for target in slots.values_at(frame, site, [slot]):
        memory.fill(frame.state, target, written)
    return result


def validated(frame: Frame, site: Site, behaviour: Behaviour, result: Value) -> Value:
    """The call's result, with what it proves."""
    for validator in behaviour.validators:
        if not slots.surely_applies(frame, site, validator):
            continue
        for value in slots.values_at(frame, site, [validator.value]):
            if not _is_strict(frame, site, validator, value):
                continue
            checks = guards.checks_with_contents(value, validator.rules)
            if validator.normalized and type(value.identity) is tuple and value.identity[1] == 0:
                # The first of several results stands for the path that they were made from.
                whole = replace(value, identity=value.identity[0])
                checks |= guards.checks_of(whole, validator.rules)
            if validator.passes == "returning":
                guards.assume(frame.state, checks)
            elif validator.passes == "true" and result.if_true is not None:
                result = replace(result, if_true=checks | result.if_true)
            elif validator.passes == "false" and result.if_false is not None:
                result = replace(result, if_false=checks | result.if_false)
    return result


def _is_strict(frame: Frame, site: Site, validator: Validator, checked: Value) -> bool:
    if validator.normalized and not any(NORMALIZED in each.cleared for each in checked.taints):
        return False
    if validator.pattern is None:
        return True
    texts: list[object] = []
    for value in slots.values_at(frame, site, [validator.pattern]):
        frame.ask_value(value)
        texts += value.constants or [name.text for name in value.names if isinstance(name, Pattern)]
    return bool(texts) and all(
        isinstance(text, str) and admits_only(text, validator.punctuation, validator.anchored)
        for text in texts
    )
