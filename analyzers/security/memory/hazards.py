"""Judges one use of a pointer, an index or a length."""

from msgspec.structs import replace

from analyzers.security.memory import arithmetic
from analyzers.security.memory.frame import Frame, Stop
from analyzers.security.memory.paths import Path
from analyzers.security.memory.values import (
    CAPPED,
    FLOORED,
    INFINITY,
    LONGEST_TEXT,
    NOT_NULL,
    RELATED,
    Buffer,
    Value,
)
from retrieval.parsing.span import Span

CERTAIN = 0.9
"""It goes wrong whenever it runs."""
SHOWN = 0.7
"""It goes wrong for an input, or a round of a loop, that nothing rules out."""
UNCHECKED = 0.45
SUSPICIOUS = 0.3
"""Only the callers know. This is worth a word in a change, and none in a scan."""

POINTER_RULES = ("use-after-free", "double-free", "null-dereference")
_OVERFLOWING = 2**31


def not_freed(frame: Frame, span: Span, pointer: Value) -> None:
    if pointer.freed:
        frame.report("use-after-free", span, CERTAIN, "uses memory that was freed", pointer.freed)
        raise Stop


def dereference(frame: Frame, path: Path, span: Span, pointer: Value) -> None:
    if pointer.is_zero:
        if pointer.null:
            frame.report("null-dereference", span, CERTAIN, "uses a null pointer", pointer.null)
        raise Stop
    not_freed(frame, span, pointer)
    tests = NOT_NULL if pointer.is_true else pointer.tests & NOT_NULL
    is_guarded = pointer.tests & NOT_NULL
    frame.relies_on("null-dereference", span, tests, pointer.guard if is_guarded else None)
    if pointer.null:
        problem = "uses a result that may be null, without a test"
        frame.report("null-dereference", span, UNCHECKED, problem, pointer.null)
    if not pointer.is_nonzero:
        for location, held in path.items():
            if held.symbol == pointer.symbol:
                path[location] = replace(held, is_nonzero=True, null=None)


def index(frame: Frame, span: Span, pointer: Value, position: Value) -> None:
    buffer, rule = pointer.buffer, "unchecked-index"
    stride = 1 if buffer and buffer.is_counted else frame.declarations.size(pointer.element)
    if buffer is None or stride is None:
        _note_reliance(frame, rule, span, position, -INFINITY)
        return
    most = _room(pointer, buffer) / stride
    _note_reliance(frame, rule, span, position, most - 1)
    start = pointer.last / stride
    if start + position.high < 0 or (start < 0 and -INFINITY < position.low < -start):
        frame.report(rule, span, CERTAIN, "lies before the start of its buffer", buffer.step)
    elif confidence := _excess(position, most - 1):
        problem = f"{_amount(position, 'index')}, in a buffer of {int(most)} elements"
        frame.report(rule, span, confidence, problem, position.origin, buffer.step)
    elif _may_be_negative(position) and start == 0:
        problem = "has an untrusted index that may be negative"
        frame.report(rule, span, SHOWN, problem, position.origin, buffer.step)
    elif pointer.last == 0 == pointer.first and _reaches_size(frame, position, stride, buffer):
        problem = "has an index that can equal the buffer's length"
        frame.report(rule, span, SHOWN, problem, buffer.step)


def length(frame: Frame, span: Span, pointer: Value, size: Value) -> None:
    """`size` bytes are read or written."""
    buffer, rule = pointer.buffer, "unchecked-length"
    if buffer is None or buffer.is_counted:
        _note_reliance(frame, rule, span, size, -INFINITY)
        return
    most = _room(pointer, buffer)
    _note_reliance(frame, rule, span, size, most)
    if confidence := _excess(size, most):
        problem = f"{_amount(size, 'length')}, for a buffer of {int(most)} bytes"
        frame.report(rule, span, confidence, problem, size.origin, buffer.step)
    elif _may_be_negative(size):
        problem = "has an untrusted length that may be negative, and so huge"
        frame.report(rule, span, SHOWN, problem, size.origin, buffer.step)


def start(frame: Frame, span: Span, pointer: Value) -> None:
    if pointer.buffer and pointer.last < 0:
        problem = "begins before the start of its buffer"
        frame.report("unchecked-length", span, CERTAIN, problem, pointer.buffer.step)


def text(frame: Frame, span: Span, pointer: Value, characters: Value, unit: int) -> None:
    """A string of that length is written, and its terminator."""
    buffer, rule = pointer.buffer, "unbounded-copy"
    if buffer is None or buffer.is_counted:
        _note_reliance(frame, rule, span, characters, -INFINITY)
        return
    most = _room(pointer, buffer) / unit - 1
    _note_reliance(frame, rule, span, characters, most)
    if pointer.last == 0 and _reaches_size(frame, characters, unit, buffer):
        frame.report(rule, span, CERTAIN, "leaves no room for the terminator", buffer.step)
        return
    confidence = _excess(characters, most)
    if not confidence and characters.high > most and not characters.tests & CAPPED:
        confidence = SUSPICIOUS
    if confidence:
        what = "a longer string" if characters.low > most else "a string of unchecked length"
        problem = f"puts {what} in a buffer with room for {int(most)} characters"
        frame.report(rule, span, confidence, problem, characters.origin, buffer.step)


def allocation(frame: Frame, span: Span, size: Value) -> None:
    operator = frame.symbols.operator(size.symbol)
    if operator not in ("*", "+", "<<"):
        return
    rule = "allocation-overflow"
    _note_reliance(frame, rule, span, size, _OVERFLOWING - 1)
    if size.origin and size.high >= _OVERFLOWING and not size.tests & CAPPED:
        problem = "computes a size from an untrusted number with no upper limit"
        frame.report(rule, span, UNCHECKED if operator == "+" else SHOWN, problem, size.origin)


def _room(pointer: Value, buffer: Buffer) -> float:
    return buffer.size - pointer.first


def _excess(value: Value, most: float) -> float:
    """How sure it is that the value exceeds `most`. Zero if there is no reason to think so."""
    if value.low > most:
        return CERTAIN
    if value.high <= most or value.tests & RELATED:
        return 0
    if value.origin:
        return 0 if value.high == INFINITY and value.tests & CAPPED else SHOWN
    if value.high == INFINITY or value.is_loose:
        return 0
    return SHOWN if value.high <= most + 1 else UNCHECKED


def _may_be_negative(value: Value) -> bool:
    return value.origin is not None and value.low < 0 and not value.tests & FLOORED


def _reaches_size(frame: Frame, value: Value, stride: int, buffer: Buffer) -> bool:
    """For sizes that are not known, but are the same expression."""
    if frame.symbols.is_constant(buffer.symbol):
        return False
    candidates = [value] if value.reaches is None else [value, Value(value.reaches, value.reaches)]
    return any(
        arithmetic.times(frame.symbols, each, stride).symbol == buffer.symbol for each in candidates
    )


def _amount(value: Value, what: str) -> str:
    if value.is_exact:
        return f"has the {what} {int(value.low)}"
    if value.high >= LONGEST_TEXT - 1:
        if value.origin:
            return f"has an untrusted {what} with no upper limit"
        return f"has a large {what}"
    return f"has {'an' if what == 'index' else 'a'} {what} of up to {int(value.high)}"


def _note_reliance(frame: Frame, rule: str, span: Span, value: Value, most: float) -> None:
    tests = value.tests & (CAPPED | FLOORED)
    if value.is_exact or value.high <= most < INFINITY:
        tests |= CAPPED
    if value.low >= 0:
        tests |= FLOORED
    frame.relies_on(rule, span, tests, value.guard)
