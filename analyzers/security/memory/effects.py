"""Runs a call of a function that library.toml describes."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from analyzers.security.flow import Step
from analyzers.security.memory import access, arithmetic, hazards
from analyzers.security.memory.conditions import Assumption
from analyzers.security.memory.frame import Frame, Stop
from analyzers.security.memory.library import Described
from analyzers.security.memory.paths import Path, mark_freed
from analyzers.security.memory.values import CAPPED, FLOORED, INFINITY, TEXT, Buffer, Value
from retrieval.parsing.form import Call

_PRINTED = re.compile(r"%[-+ #0']*(\*|\d*)(?:\.(\*|\d*))?[hljztLqI\d]*([a-zA-Z%])")
_SCANNED = re.compile(r"%(\*?)(\d*)(m?)[hljztLq]*(\[\^?\]?[^\]]*\]|[a-zA-Z%])")
_LARGEST_BYTE = 255


class LibraryCall:
    def __init__(
        self, frame: Frame, path: Path, call: Call, given: Sequence[Value], described: Described
    ) -> None:
        self._frame, self._path, self._call = frame, path, call
        self._given, self._described = given, described
        self._symbols, self._span, self._unit = frame.symbols, call.span, described.unit

    def run(self) -> Value:
        """The result. Each effect is the method of its name."""
        described = self._described
        positions = [*described.reads, described.stream]
        if described.does != "free":
            positions.append(described.writes)
        for pointer in (self._given[each] for each in positions if each is not None):
            # With a length of zero, many such functions are given a null pointer.
            if not (pointer.is_zero and described.length and self._length().low <= 0):
                hazards.dereference(self._frame, self._path, self._span, pointer)
                hazards.start(self._frame, self._span, pointer)
        effect: Callable[[], Value | None] = getattr(self, f"_{described.does}")
        return effect() or self._symbols.unknown()

    @property
    def _destination(self) -> Value:
        return self._given[self._described.writes or 0]

    @property
    def _source(self) -> Value:
        return self._given[self._described.reads[0]]

    def _length(self) -> Value:
        first, *others = (self._given[each] for each in self._described.length)
        for other in others:
            first = other if first.low == 1 == first.high else self._product(first, other)
        return first

    def _product(self, left: Value, right: Value) -> Value:
        is_one = right.low == 1 == right.high
        return left if is_one else arithmetic.binary(self._symbols, "*", left, right)

    def _check_length(self, pointer: Value) -> None:
        size = arithmetic.times(self._symbols, self._length(), self._unit)
        hazards.length(self._frame, self._span, pointer, size)

    def _text(self, pointer: Value) -> Value:
        return access.text_length(self._frame, self._path, pointer, self._unit)

    def _any_text(self, origin: Step | None = None) -> Value:
        return self._symbols.between(0, INFINITY, origin)

    def _write(self, length: Value) -> None:
        access.overwrite(self._frame, self._path, self._destination, length)

    def _step(self, note: str) -> Step:
        return self._frame.step(self._span, f"`{self._call.name}` {note}")

    def _origin(self) -> Step | None:
        if self._described.label:
            return self._step(f"reads from {self._described.label}")
        return access.origin_of_content(self._path, self._source)

    def _new_pointer(self) -> Value:
        pointer = self._symbols.unknown()
        if self._described.may_fail:
            return replace(pointer, null=self._step("may return a null pointer"))
        return replace(pointer, is_nonzero=True)

    def _allocate(self) -> Value:
        size = self._length()
        # A function that multiplies by itself also tests the product.
        if len(self._described.length) == 1:
            hazards.allocation(self._frame, self._span, size)
        most = size.high if size.is_exact and size.low > 0 else INFINITY
        is_counted = self._described.gives == "count"
        buffer = Buffer(most, size.symbol, self._step("makes the buffer"), is_counted)
        return replace(self._new_pointer(), buffer=buffer)

    def _reallocate(self) -> Value:
        hazards.not_freed(self._frame, self._span, self._given[0])
        return self._allocate()

    def _duplicate(self) -> Value:
        copy = self._new_pointer()
        self._path[copy.symbol, TEXT] = self._any_text(self._origin())
        return copy

    def _open(self) -> Value:
        self._inspect()
        return self._new_pointer()

    def _free(self) -> None:
        pointer = self._destination
        if pointer.freed:
            problem = "frees memory that was already freed"
            self._frame.report("double-free", self._span, hazards.CERTAIN, problem, pointer.freed)
            raise Stop
        if not pointer.is_exact and pointer.target is None:
            mark_freed(self._path, pointer, self._step("frees it"))

    def _copy(self) -> None:
        for position in (self._described.writes, *self._described.reads):
            if position is not None:
                self._check_length(self._given[position])
        if self._described.writes is not None:
            self._write(self._any_text(self._origin()))

    def _fill(self) -> None:
        self._check_length(self._destination)
        count, filling = self._length(), self._given[1]
        if filling.is_zero or self._described.length == (1,):
            self._write(self._symbols.constant(0))
        else:
            low = count.low if filling.is_true and count.is_exact else 0
            self._write(self._symbols.between(low, INFINITY))

    def _copy_text(self) -> Value:
        copied = self._text(self._source)
        if self._described.length:
            self._check_length(self._destination)
            if copied.high >= self._length().low:
                copied = self._cut(copied)
        else:
            hazards.text(self._frame, self._span, self._destination, copied, self._unit)
        self._write(copied)
        return self._symbols.unknown(copied.origin)

    def _cut(self, text: Value) -> Value:
        high = max(self._length().high, 1)
        return replace(self._symbols.between(0, high, text.origin), is_loose=True, tests=CAPPED)

    def _append_text(self) -> None:
        before, added = self._text(self._destination), self._text(self._source)
        if self._described.length:
            added = arithmetic.least(self._symbols, added, self._length())
        # What the buffer holds fits in it, so only its least length counts against the room.
        at_least = self._symbols.constant(before.low)
        total = arithmetic.binary(self._symbols, "+", added, at_least)
        if before.tests & CAPPED:
            total = replace(total, tests=total.tests | before.tests)
        hazards.text(self._frame, self._span, self._destination, total, self._unit)
        self._write(total if before.is_exact else self._any_text(before.origin or added.origin))

    def _measure(self) -> Value:
        length = self._text(self._source)
        if self._described.length:
            return arithmetic.least(self._symbols, length, self._length())
        return length

    def _print(self) -> None:
        printed = self._printed_length()
        if self._described.writes is None:
            return
        if not self._described.length:
            hazards.text(self._frame, self._span, self._destination, printed, self._unit)
            self._write(self._any_text(printed.origin))
        else:
            self._check_length(self._destination)
            self._write(self._cut(printed))

    def _format(self) -> tuple[str | None, Iterator[Value]]:
        position = self._described.format
        if position is None:
            return None, iter(())
        hazards.not_freed(self._frame, self._span, self._given[position])
        return self._given[position].literal, iter(self._given[position + 1 :])

    def _printed_length(self) -> Value:
        """A number counts as one digit: how large it gets is seldom known."""
        pattern, arguments = self._format()
        literal = len(_PRINTED.sub("", pattern or ""))
        total = self._symbols.constant(literal)
        for width, precision, conversion in _PRINTED.findall(pattern or ""):
            for _ in range((width, precision).count("*")):
                next(arguments, None)
            argument = None if conversion in "%m" else next(arguments, None)
            part = self._symbols.constant(max(int(width), 1) if width.isdecimal() else 1)
            if argument and conversion in "sS":
                hazards.not_freed(self._frame, self._span, argument)
                part = self._symbols.constant(0) if precision else self._text(argument)
            total = arithmetic.binary(self._symbols, "+", part, total)
        return total

    def _scan(self) -> None:
        pattern, arguments = self._format()
        origin = self._origin()
        for skipped, width, allocated, conversion in _SCANNED.findall(pattern or ""):
            if skipped or conversion == "%" or (pointer := next(arguments, None)) is None:
                continue
            hazards.dereference(self._frame, self._path, self._span, pointer)
            length = self._any_text(None if conversion == "n" else origin)
            if conversion[0] in "s[" and not allocated:
                if width:
                    length = self._symbols.between(0, int(width), origin)
                elif self._described.reads:
                    length = replace(self._text(self._source), low=0)
                hazards.text(self._frame, self._span, pointer, length, self._unit)
            access.overwrite(self._frame, self._path, pointer, length)
        for pointer in arguments:
            access.overwrite(self._frame, self._path, pointer, self._any_text())

    def _read(self) -> Value | None:
        origin, described = self._origin(), self._described
        if not described.length:
            problem = "reads a line of any length into a buffer"
            self._frame.report("unbounded-copy", self._span, hazards.CERTAIN, problem)
            self._write(self._any_text(origin))
            return None
        self._check_length(self._destination)
        most = self._given[described.length[-1]]
        length = self._any_text(origin)
        if described.gives == "text" and most.is_exact and most.low > 1:
            length = self._symbols.between(0, most.low - 1, origin)
        self._write(length)
        if described.gives != "count" or most.high < 0:
            return None
        count = self._symbols.between(-1, most.high)
        return replace(count, is_loose=not most.is_exact, reaches=most.symbol)

    def _input(self) -> Value:
        if self._described.gives == "byte":
            byte = self._symbols.between(-1, _LARGEST_BYTE, self._origin())
            return replace(byte, is_loose=True, tests=FLOORED)
        return replace(self._new_pointer(), origin=self._origin())

    def _parse(self) -> Value:
        for pointer in self._given[1:]:
            if pointer.target is not None:
                self._path.pop(pointer.target, None)
        return self._symbols.unknown(self._origin())

    def _inspect(self) -> None:
        for pointer in self._given:
            hazards.not_freed(self._frame, self._span, pointer)

    def _exit(self) -> None:
        raise Stop

    def _assert(self) -> None:
        assumption = Assumption(self._symbols, self._path, self._frame.function.path, self._span)
        if self._given and not assumption.holds(self._given[0], True):
            raise Stop

    def _same(self) -> Value | None:
        return self._given[0] if self._given else None

    def _least(self) -> Value | None:
        return arithmetic.least(self._symbols, *self._given) if len(self._given) == 2 else None

    def _count(self) -> Value:
        array = self._given[0] if self._given else self._symbols.unknown()
        stride = self._frame.declarations.size(array.element)
        buffer = array.buffer
        if buffer is None or not self._symbols.is_constant(buffer.symbol):
            return replace(self._symbols.between(1, INFINITY), is_unsigned=True)
        return replace(self._symbols.constant(buffer.size // (stride or 1)), is_unsigned=True)


def fits(described: Described, count: int) -> bool:
    """Whether a call has the arguments that the description speaks of."""
    positions = [described.writes, described.format, described.stream]
    return all(
        each is None or each < count for each in (*positions, *described.reads, *described.length)
    )
