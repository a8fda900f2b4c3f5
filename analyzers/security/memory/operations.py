"""Runs the instructions that are not calls."""

from msgspec.structs import replace

from analyzers.security.engine.usage import is_temporary
from analyzers.security.engine.values import FunctionId
from analyzers.security.memory import access, arithmetic
from analyzers.security.memory.conditions import OPPOSITE, compared
from analyzers.security.memory.frame import Frame
from analyzers.security.memory.paths import Path
from analyzers.security.memory.preparation import Action, AddressOf
from analyzers.security.memory.values import FACT, TEXT, Layout, Value
from retrieval.index.targets import Target
from retrieval.languages.c import layouts
from retrieval.parsing import form

_ARITHMETIC = ("+", "-", "*", "//", "%", "<<", ">>", "&", "|", "^")


def perform(frame: Frame, path: Path, action: Action) -> None:
    match action:
        case form.Load():
            path[action.target] = access.load(frame, path, action)
        case form.Constant():
            path[action.target] = _constant(frame, action)
        case form.Operator():
            path[action.target] = _operator(frame, path, action)
        case form.Assign():
            path[action.target] = _assigned(frame, path, action)
        case form.Store():
            access.store(frame, path, action)
        case AddressOf():
            path[action.target] = access.address(frame, path, action.load)
        case _:
            path[action.target] = frame.symbols.unknown()


def _constant(frame: Frame, instruction: form.Constant) -> Value:
    symbols, value = frame.symbols, instruction.value
    match value:
        case None:
            step = frame.step(instruction.span, "The pointer is null here")
            return replace(symbols.constant(0), null=step)
        case bool():
            return replace(symbols.constant(int(value)), is_flag=True)
        case int():
            return symbols.constant(value)
        case str():
            return replace(symbols.unknown(), literal=value, is_nonzero=True)
        case form.FunctionReference():
            function = FunctionId(frame.function.path, value.position)
            return replace(symbols.unknown(), function=function, is_nonzero=True)
    return symbols.unknown()


def _assigned(frame: Frame, path: Path, instruction: form.Assign) -> Value:
    value, target = frame.value(path, instruction.source), instruction.target
    layout = frame.layout(target)
    if target in frame.shared:
        return frame.conformed(frame.symbols.unknown(), layout)
    if is_temporary(target):
        return value if layout.kind == "array" else frame.conformed(value, layout)
    if layout.kind == "array":
        return _declared_array(frame, path, instruction, layout)
    if layout.kind == "record":
        return replace(frame.storage(value.symbol, layout), instance_of=value.instance_of)
    is_plain_zero = value.symbol == frame.symbols.constant(0).symbol and not value.null
    if layout.kind == "pointer" and is_plain_zero:
        value = replace(value, null=frame.step(instruction.span, "The pointer is null here"))
    return frame.conformed(value, layout)


def _declared_array(frame: Frame, path: Path, instruction: form.Assign, layout: Layout) -> Value:
    value = frame.value(path, instruction.source)
    step = frame.step(instruction.span, "The buffer is declared here")
    if value.literal is not None and (layout.element and layout.element.kind == "integer"):
        length = len(value.literal)
        path[value.symbol, TEXT] = frame.symbols.constant(len(value.literal.partition("\0")[0]))
        if layout.length is None:
            layout = Layout(
                "array", element=layout.element, length=frame.symbols.constant(length + 1)
            )
    return frame.storage(value.symbol, layout, step)


def _operator(frame: Frame, path: Path, instruction: form.Operator) -> Value:
    symbols, name = frame.symbols, instruction.name
    if name == "address":
        return _address(frame, path, instruction.operands[0])
    if name == "list":
        only = (
            frame.value(path, instruction.operands[0]) if len(instruction.operands) == 1 else None
        )
        return replace(symbols.unknown(), literal=only and only.literal, is_nonzero=True)
    operands = [frame.value(path, each) for each in instruction.operands]
    if name in OPPOSITE:
        return compared(symbols, name, *operands)
    if name in _ARITHMETIC:
        result = _arithmetic(frame, name, *operands)
        return path.get((result.symbol, FACT), result) if result.element is None else result
    match name:
        case "not":
            return compared(symbols, "==", operands[0], symbols.constant(0))
        case "negate":
            return arithmetic.binary(symbols, "-", symbols.constant(0), operands[0])
        case "cast":
            layout = frame.layout(instruction.target)
            return operands[0] if layout.kind == "record" else frame.conformed(operands[0], layout)
        case "object":
            return replace(
                symbols.unknown(), is_nonzero=True, instance_of=_class(frame, instruction)
            )
        case "copy":
            return _copied(frame, path, operands[0])
    sized = frame.prepared.function.types.get(layouts.SIZE + instruction.target)
    if sized is not None:
        return frame.declarations.size_of(frame.function.path, sized)
    unknown = symbols.unknown()
    if operands:
        symbol = symbols.computed(name, unknown.symbol, *(each.symbol for each in operands))
        return Value(symbol, symbol)
    return unknown


def _class(frame: Frame, made: form.Operator) -> Target | None:
    file, name = frame.function.path, frame.prepared.function.types.get(made.target)
    if name is None or frame.program.language(file) != "cpp":
        return None
    found = frame.program.index.resolve(file, tuple(name.split(".")), made.span.start)
    return next((each for each in found.targets if each.definition.kind == "class"), None)


def _address(frame: Frame, path: Path, variable: str) -> Value:
    layout, value = frame.layout(variable), frame.value(path, variable)
    if layout.kind in ("array", "record") or value.function:
        return value
    return access.pointer_to(frame, variable, layout)


def _arithmetic(frame: Frame, name: str, left: Value, right: Value) -> Value:
    is_left_pointer, is_right_pointer = (
        bool(each.element or each.buffer) for each in (left, right)
    )
    if name in ("+", "-") and is_left_pointer and not is_right_pointer:
        return access.moved(frame, left, name, right)
    if name == "+" and is_right_pointer:
        return access.moved(frame, right, name, left)
    if is_left_pointer or is_right_pointer:
        symbol = frame.symbols.computed(name, left.symbol, right.symbol)
        return Value(symbol, symbol)
    return arithmetic.binary(frame.symbols, name, left, right)


def _copied(frame: Frame, path: Path, record: Value) -> Value:
    copy = replace(frame.symbols.unknown(record.origin), element=record.element, is_nonzero=True)
    for location, value in list(path.items()):
        if not isinstance(location, str) and location[0] == record.symbol:
            path[copy.symbol, location[1]] = value
    return copy
