"""Collects one function's instructions into blocks."""

from collections.abc import Sequence
from dataclasses import dataclass

from tree_sitter import Node

from retrieval.parsing import form
from retrieval.parsing.form import Argument, Field, FunctionReference, OperatorName, Variable
from retrieval.parsing.lowering.nodes import span_of
from retrieval.parsing.span import Span

Scalar = str | int | float | bool | FunctionReference | None

_STORABLE_INTEGERS = range(-(2**63), 2**64)


class Label:
    """A block, which can be jumped to before it is written."""

    __slots__ = ("exit", "handler", "instructions", "is_entered", "targets")

    def __init__(self) -> None:
        self.instructions: list[form.Instruction] = []
        self.exit: form.Exit | None = None
        self.targets: tuple[Label, ...] = ()
        self.handler: Label | None = None
        self.is_entered = False


@dataclass(frozen=True, slots=True)
class Member:
    """A field or element as a place: something to read and assign. A variable is one too."""

    base: str
    key: Field | Variable


Place = str | Member


class Builder:
    """Each method takes the node that gives its span, and returns the variable that it wrote."""

    def __init__(self) -> None:
        self.types: dict[str, str] = {}
        self.handler: Label | None = None
        """Where exceptions go, in the blocks that are entered from now on."""
        self._current = Label()
        self._entered = [self._current]
        self._temporaries = 0

    def temporary(self) -> str:
        self._temporaries += 1
        return f"%{self._temporaries}"

    def assign(self, node: Node, target: str, source: str) -> None:
        self._current.instructions.append(form.Assign(span_of(node), target, source))

    def hold(self, node: Node, value: str) -> str:
        """The value as it is now, whatever is assigned to its variable later."""
        if value.startswith("%"):
            return value
        held = self.temporary()
        self.assign(node, held, value)
        return held

    def constant(self, node: Node, value: Scalar) -> str:
        if isinstance(value, int) and value not in _STORABLE_INTEGERS:
            return self.unknown(node)
        if isinstance(value, str):
            value = _storable(value)
        target = self.temporary()
        self._current.instructions.append(form.Constant(span_of(node), target, value))
        return target

    def number(self, node: Node, value: int | float | None) -> str:
        """None stands for a literal that could not be read."""
        return self.unknown(node) if value is None else self.constant(node, value)

    def operator(self, node: Node, name: OperatorName, *operands: str) -> str:
        target = self.temporary()
        self._current.instructions.append(form.Operator(span_of(node), target, name, operands))
        return target

    def unknown(self, node: Node, *operands: str) -> str:
        return self.operator(node, "unknown", *operands)

    def cast(self, node: Node, value: str, type_name: str | None) -> str:
        return self.typed(self.operator(node, "cast", value), type_name)

    def typed(self, variable: str, type_name: str | None) -> str:
        if type_name:
            self.types[variable] = type_name
        return variable

    def load(self, node: Node, base: str, key: Field | Variable) -> str:
        target = self.temporary()
        self._current.instructions.append(form.Load(span_of(node), target, base, key))
        return target

    def store(self, node: Node, base: str, key: Field | Variable, value: str) -> None:
        self._current.instructions.append(form.Store(span_of(node), base, key, value))

    def inherit(self, node: Node, holder: str, bases: Sequence[str]) -> None:
        """Gives the record of a class those of its bases."""
        self.store(node, holder, Field("__bases__"), self.operator(node, "list", *bases))

    def item(self, node: Node, base: str, key: int | str) -> str:
        """Loads the element at a fixed position or key."""
        return self.load(node, base, Variable(self.constant(node, key)))

    def read(self, node: Node, place: Place) -> str:
        return place if isinstance(place, str) else self.load(node, place.base, place.key)

    def write(self, node: Node, place: Place, value: str) -> None:
        if isinstance(place, str):
            self.assign(node, place, value)
        else:
            self.store(node, place.base, place.key, value)

    def call(self, node: Node, callee: Place, arguments: Sequence[Argument]) -> str:
        if isinstance(callee, Member) and isinstance(callee.key, Field):
            base, name = callee.base, callee.key.name
        else:
            base, name = self.read(node, callee), None
        target = self.temporary()
        self._current.instructions.append(
            form.Call(span_of(node), target, base, name, tuple(arguments))
        )
        return target

    def string(self, node: Node, parts: Sequence[str | Variable]) -> str:
        """Joins the parts. Literal text alone gives a constant."""
        merged: list[str | Variable] = []
        for part in parts:
            if not isinstance(part, str):
                merged.append(part)
            elif merged and isinstance(merged[-1], str):
                merged[-1] += _storable(part)
            elif part:
                merged.append(_storable(part))
        if not merged:
            return self.constant(node, "")
        if len(merged) == 1 and isinstance(merged[0], str):
            return self.constant(node, merged[0])
        target = self.temporary()
        self._current.instructions.append(form.BuildString(span_of(node), target, tuple(merged)))
        return target

    def initialize(self, node: Node, variable: str, value: Scalar) -> None:
        """Gives the variable a value at the function's entry."""
        self._entered[0].instructions.insert(0, form.Constant(span_of(node), variable, value))

    def enter(self, node: Node, label: Label) -> None:
        """Goes on writing at the label. The block so far, unless it has ended, runs into it."""
        if self._current.exit is None:
            self.jump(node, label)
        label.handler, label.is_entered = self.handler, True
        self._entered.append(label)
        self._current = label

    def handle_with(self, node: Node, handler: Label | None) -> None:
        """Sends exceptions there from this point on."""
        self.handler = handler
        self.enter(node, Label())

    def jump(self, node: Node, label: Label) -> None:
        self._end(form.Jump(span_of(node), 0), label)

    def branch(self, node: Node, condition: str, if_true: Label, if_false: Label) -> None:
        self._end(form.Branch(span_of(node), condition, 0, 0), if_true, if_false)

    def require(self, node: Node, condition: str, otherwise: Label) -> None:
        """Goes on only if the condition holds."""
        holds = Label()
        self.branch(node, condition, holds, otherwise)
        self.enter(node, holds)

    def leave(self, node: Node, value: str | None) -> None:
        """Returns at once. `jumps.return_` is the statement, which runs cleanups first."""
        self._end(form.Return(span_of(node), value))

    def throw(self, node: Node, value: str | None) -> None:
        self._end(form.Throw(span_of(node), value))

    def finish(self, span: Span) -> tuple[form.Block, ...]:
        """The blocks that can be reached, in the order in which they were written."""
        reached = self._reachable()
        labels = [label for label in dict.fromkeys([*self._entered, *reached]) if label in reached]
        numbers = {label: number for number, label in enumerate(labels)}
        return tuple(
            form.Block(
                tuple(label.instructions),
                _numbered(label, numbers) or form.Return(span, None),
                numbers[label.handler] if label.handler else None,
            )
            for label in labels
        )

    def _end(self, exit: form.Exit, *targets: Label) -> None:
        self._current.exit = exit
        self._current.targets = targets
        # What is written before the next label cannot run, and goes into a block that is dropped.
        self._current = Label()
        self._current.exit = exit

    def _reachable(self) -> dict[Label, None]:
        reached: dict[Label, None] = {}
        waiting = [self._entered[0]]
        while waiting:
            label = waiting.pop()
            if label not in reached:
                reached[label] = None
                waiting.extend(label.targets)
                if label.handler:
                    waiting.append(label.handler)
        return reached


def _numbered(label: Label, numbers: dict[Label, int]) -> form.Exit | None:
    exit = label.exit
    if isinstance(exit, form.Jump):
        return form.Jump(exit.span, numbers[label.targets[0]])
    if isinstance(exit, form.Branch):
        if_true, if_false = label.targets
        return form.Branch(exit.span, exit.condition, numbers[if_true], numbers[if_false])
    return exit


def _storable(text: str) -> str:
    """An escape can spell half a surrogate pair, which UTF-8 cannot hold."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
