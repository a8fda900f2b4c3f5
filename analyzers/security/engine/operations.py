"""The operations that specs can name, each with its model.

A model gets the receiver, if there is one, and the positional arguments as its operands. It gives
None if the call does not fit it, and the call is then treated as unknown.
"""

from collections.abc import Callable
from functools import partial

from analyzers.security.engine import containers, guards, memory, texts
from analyzers.security.engine.arguments import Site
from analyzers.security.engine.folding import fold
from analyzers.security.engine.frame import Frame
from analyzers.security.engine.values import (
    ELEMENT,
    UNKNOWN,
    Value,
    constant,
    has_source,
    join_all,
    merge_taints,
    text_of,
)
from analyzers.security.specs.schema import OperationName

Model = Callable[[Frame, Site, list[Value]], Value | None]


def apply(frame: Frame, site: Site, name: OperationName) -> Value | None:
    operands = [] if site.receiver is None else [site.receiver]
    operands += [given.value for given in site.positional]
    model, fewest, most = _MODELS[name]
    takes_spreads = name in ("format", "merge", "make_map", "concatenate", "normalize")
    if not fewest <= len(operands) <= most or (site.spreads and not takes_spreads):
        return None
    return model(frame, site, operands)


def membership(frame: Frame, item: Value, collection: Value) -> Value:
    """Being in a collection that holds no untrusted data makes the item safe."""
    if item.constants is not None:
        items = memory.known_items(frame.state, collection)
        options = join_all(items) if items else UNKNOWN
        if items and options.constants and all(len(each.constants or ()) == 1 for each in items):
            return constant(*dict.fromkeys(each in options.constants for each in item.constants))
        return fold("in", [item, collection])
    held = frame.contents(frame.load(collection, ELEMENT))
    if has_source(held) or any(label in held for label in frame.contents(item)):
        return UNKNOWN
    return Value(if_true=guards.checks_of(item))


def _same(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return operands[0]


def _truth(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return Value(if_true=operands[0].if_true, if_false=guards.when_false(operands[0]))


def _setting(frame: Frame, site: Site, operands: list[Value]) -> Value | None:
    key, *defaults = [given.value for given in site.positional] or operands
    frame.ask_value(key)
    settings = frame.program.settings(frame.identifier.path)
    values = settings.values.get(text_of(key), ())
    frame.summary.paths.update(settings.paths)
    if not values and not (defaults and key.constants):
        return None
    found = constant(*values) if values else defaults[0]
    held = frame.contents(site.receiver) if site.receiver else {}
    return Value(found.constants, taints=merge_taints(held, frame.contents(found)))


def _equals(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return guards.equality(*operands)


def _contains(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return membership(frame, operands[1], operands[0])


def _is_in(frame: Frame, site: Site, operands: list[Value]) -> Value:
    return membership(frame, operands[0], operands[1])


_MANY = 255
_MODELS: dict[OperationName, tuple[Model, int, int]] = {
    "append": (containers.append, 2, _MANY),
    "extend": (containers.extend, 2, 2),
    "add": (containers.add, 2, 3),
    "insert": (containers.insert, 3, 3),
    "get": (containers.get, 2, 4),
    "put": (containers.put, 3, 3),
    "put_if_absent": (containers.put_if_absent, 3, 3),
    "remove": (containers.remove, 1, 3),
    "clear": (containers.clear, 1, 1),
    "merge": (containers.merge, 1, 2),
    "keys": (containers.keys, 1, 1),
    "values": (containers.values, 1, 1),
    "items": (containers.items, 1, 1),
    "make_list": (containers.make_list, 0, 1),
    "make_map": (containers.make_map, 0, 1),
    "zip": (containers.zipped, 1, _MANY),
    "enumerate": (containers.enumerated, 1, 2),
    "copy": (containers.copy, 1, 1),
    "element": (containers.element, 1, 2),
    "same": (_same, 1, 1),
    "truth": (_truth, 1, 1),
    "pattern": (texts.pattern, 1, 2),
    "join": (texts.joined, 2, 2),
    "format": (texts.formatted, 1, _MANY),
    "length": (texts.length, 1, 1),
    "lower": (partial(texts.respelled, "lower"), 1, 1),
    "upper": (partial(texts.respelled, "upper"), 1, 1),
    "strip": (partial(texts.respelled, "strip"), 1, 1),
    "char_at": (partial(texts.part, "char_at"), 2, 2),
    "substring": (partial(texts.part, "substring"), 2, 3),
    "equals": (_equals, 2, 2),
    "contains": (_contains, 2, 2),
    "is_in": (_is_in, 2, 3),
    "concatenate": (texts.concatenate, 0, _MANY),
    "make_text": (texts.make_text, 0, 2),
    "append_text": (texts.append_text, 2, _MANY),
    "normalize": (texts.normalize, 0, _MANY),
    "relative": (texts.relative, 2, 2),
    "setting": (_setting, 1, 3),
    "list_of": (containers.list_of_operands, 0, _MANY),
    "remove_first": (containers.remove_first, 1, 1),
}
"""Each model, with the fewest and the most operands that it takes."""
