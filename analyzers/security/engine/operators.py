"""The form's operators, on abstract values."""

from msgspec.structs import replace

from analyzers.security.engine import guards, library, memory, operations, reading, strings
from analyzers.security.engine.arguments import Given, Site
from analyzers.security.engine.folding import fold
from analyzers.security.engine.frame import Frame, site_name
from analyzers.security.engine.state import UNWRITTEN, Cell
from analyzers.security.engine.usage import last_element
from analyzers.security.engine.values import (
    ABSENT,
    ANY,
    ELEMENT,
    KEYS,
    NOTHING,
    UNKNOWN,
    Key,
    Library,
    Name,
    Value,
    constant,
    join,
    join_all,
    merge_taints,
)
from retrieval.parsing.form import Operator

THROWN = "<thrown>"
"""The variable that holds the exception on the way to a handler."""

_COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "in", "not"})


def evaluate(frame: Frame, operator: Operator, operands: list[Value]) -> Value:
    if operator.name in _COMPARISONS:
        return _compare(frame, operator, operands)
    if operator.name in ("list", "map", "object", "copy", "slice"):
        return _make(frame, operator, operands)
    match operator.name:
        case "element":
            return _element(frame, operator, operands[0])
        case "key":
            return reading.read(frame, operands[0], KEYS, operator.span)
        case "more":
            return _more(frame, operator.operands[0], operands[0])
        case "absent":
            constants = operands[0].constants
            return constant(*{each == ABSENT for each in constants}) if constants else UNKNOWN
        case "instance":
            declared = frame.function.types.get(operator.operands[0])
            is_harmless = reading.is_harmless(frame, frame.identifier, declared)
            return Value(if_true=guards.checks_of(operands[0])) if is_harmless else UNKNOWN
        case "cast":
            return _cast(frame, operator, operands[0])
        case "caught":
            return frame.state.variables.get(THROWN, UNKNOWN)
    return _arithmetic(frame, operator, operands)


def _element(frame: Frame, operator: Operator, collection: Value) -> Value:
    element = reading.read(frame, collection, ELEMENT, operator.span)
    element = replace(element, identity=site_name(operator.target, operator.span))
    frame.state.variables[last_element(operator.operands[0])] = element
    return element


def _more(frame: Frame, variable: str, collection: Value) -> Value:
    """A loop that ends every round with its element checked has checked the whole collection."""
    name = last_element(variable)
    is_tracked = name in frame.program.usage(frame.identifier).lasting
    if not is_tracked or frame.contents(frame.state.variables.get(name, UNKNOWN)):
        return UNKNOWN
    return Value(if_false=guards.element_checks(collection, frame.catalog.maps_iterate_over_keys))


def _membership(frame: Frame, operator: Operator, operands: list[Value]) -> Value:
    result = operations.membership(frame, *operands)
    behaviour = frame.catalog.behaviours.get("<in>")
    if behaviour is None:
        return result
    given = [Given(value, operator.span) for value in operands]
    site = Site(operator.span, site_name(operator.target, operator.span), None, given)
    return library.validated(frame, site, behaviour, result)


def _compare(frame: Frame, operator: Operator, operands: list[Value]) -> Value:
    name = operator.name
    if name == "not":
        frame.ask_value(operands[0])
        return guards.negation(operands[0])
    left, right = operands
    if name == "in":
        return _membership(frame, operator, operands)
    if right.constants is not None:
        frame.ask_value(left)
    elif left.constants is not None:
        frame.ask_value(right)
    if name not in ("==", "!="):
        return fold(name, operands)
    equal = guards.equality(left, right)
    return equal if name == "==" else guards.negation(equal)


def _make(frame: Frame, operator: Operator, operands: list[Value]) -> Value:
    state, place = frame.state, frame.place(operator.target, operator.span)
    match operator.name:
        case "list":
            return memory.allocate(state, place, memory.list_cell(operands))
        case "map":
            return memory.allocate(state, place, _map_cell(operands))
        case "object":
            made = memory.allocate(state, place, Cell("record"))
            declared = frame.function.types.get(operator.target)
            names = reading.declared_type(frame, frame.identifier, declared) if declared else ()
            return replace(made, names=names)
        case "copy":
            return memory.duplicate(state, operands[0], place)
    return _slice(frame, operator, operands)


def _map_cell(operands: list[Value]) -> Cell:
    fields: dict[Key, Value] = {}
    rest = keys = NOTHING
    for key, value in zip(operands[::2], operands[1::2], strict=True):
        wanted = memory.key_of(key)
        if wanted == ANY or len(fields) >= memory.MAX_FIELDS:
            rest, keys = join(rest, value), join(keys, key)
        else:
            fields[wanted] = value
    return Cell("map", fields, rest, keys)


def _slice(frame: Frame, operator: Operator, operands: list[Value]) -> Value:
    whole, place = operands[0], frame.place(operator.target, operator.span)
    if whole.constants is not None:
        return replace(fold("substring", operands), taints=frame.contents(whole))
    items = memory.known_items(frame.state, whole)
    bounds = [
        key for key in map(memory.key_of, operands[1:]) if key is None or isinstance(key, int)
    ]
    if items is not None and len(bounds) == len(operands) - 1 == 2:
        return memory.allocate(frame.state, place, memory.list_cell(items[bounds[0] : bounds[1]]))
    if _is_list(frame, whole):
        return memory.allocate(frame.state, place, Cell("list", rest=frame.load(whole, ANY)))
    # A slice may share its storage with the whole, so writes through it must still arrive.
    return Value(objects=whole.objects, taints=frame.contents(whole))


def _is_list(frame: Frame, value: Value) -> bool:
    return any(frame.state.cells.get(place, UNWRITTEN).shape == "list" for place in value.objects)


def _cast(frame: Frame, operator: Operator, value: Value) -> Value:
    declared = frame.function.types.get(operator.target)
    if reading.is_harmless(frame, frame.identifier, declared):
        return UNKNOWN
    if declared is None or value.constants is not None:
        return value
    return replace(value, names=reading.declared_type(frame, frame.identifier, declared))


def _arithmetic(frame: Frame, operator: Operator, operands: list[Value]) -> Value:
    if frame.catalog.pointer_arithmetic and _is_offset(operator, operands):
        return _moved(frame, *operands)
    if operator.name in ("+", "*") and any(_is_list(frame, each) for each in operands):
        joined = [each for each in operands if operator.name == "+" or _is_list(frame, each)]
        cell = Cell("list", rest=join_all(frame.load(each, ANY) for each in joined))
        return memory.allocate(frame.state, frame.place(operator.target, operator.span), cell)
    folded = fold(operator.name, operands)
    text = None
    if operator.name in frame.catalog.numeric_operators:
        return replace(folded, names=_flags(operator, operands))
    if operator.name == "+":
        built = strings.build(frame, operator.span, operands, extends_first=True)
        taints, text = built.taints, built.text
    elif operator.name == "%":
        values = memory.known_items(frame.state, operands[1]) or operands[1:]
        taints = strings.formatted(frame, operator.span, operands[0], values).taints
    elif operator.name == "*" and any(_is_text(each) for each in operands):
        taints = frame.contents(*filter(_is_text, operands))
    else:
        taints = frame.contents(*operands)
    if folded is not UNKNOWN:
        return replace(folded, taints=taints)
    # The result may be a buffer that is filled later, or a pointer into one.
    objects = operands[0].objects if operator.name in ("+", "-") else ()
    if operator.name == "unknown":
        objects = (frame.place(operator.target, operator.span),)
    return Value(names=_flags(operator, operands), objects=objects, taints=taints, text=text)


def _moved(frame: Frame, start: Value, offset: Value) -> Value:
    memory.forget_order(frame.state, start)
    # Where strings are objects, the same operator joins them.
    added = {} if _is_list(frame, start) else frame.contents(offset)
    return Value(
        objects=start.objects, inputs=start.inputs, taints=merge_taints(start.taints, added)
    )


def _is_offset(operator: Operator, operands: list[Value]) -> bool:
    """Whether it may move a pointer."""
    if operator.name not in ("+", "-") or len(operands) != 2:
        return False
    start, offset = operands
    return start.constants is None and bool(start.places) and not _is_text(offset)


def _flags(operator: Operator, operands: list[Value]) -> tuple[Name, ...]:
    """The library's constants that are combined into a set of options."""
    if operator.name != "|":
        return ()
    names = [name for each in operands if reading.is_namespace(each) for name in each.names]
    return tuple(name for name in names if isinstance(name, Library))


def _is_text(value: Value) -> bool:
    return bool(value.constants) and all(isinstance(each, str) for each in value.constants or ())
