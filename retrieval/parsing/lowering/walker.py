"""Walks a file's tree, handing each node to its language's rule."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from tree_sitter import Node

from retrieval.parsing.form import (
    GLOBALS,
    Argument,
    Field,
    FileForm,
    Function,
    OperatorName,
    Parameter,
)
from retrieval.parsing.form import FunctionReference as Reference
from retrieval.parsing.lowering.builder import Label, Member, Place
from retrieval.parsing.lowering.nodes import Malformed, children, children_and_errors, span_of
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.scopes import OpenFunction, Scope
from retrieval.parsing.span import Span

ANONYMOUS = "<lambda>"
MAX_DEPTH = 200
_FRAMES_PER_LEVEL = 20

Action = Node | Callable[[], object] | None
"""Code to write: a statement, a function that writes it, or nothing."""
Test = Node | Callable[[Label, Label], None]
"""A condition: an expression, or a function that jumps to its first label or its second."""
ParameterKind = Literal["plain", "receiver", "keyword", "rest", "keyword_rest"]


class Walker:
    """The state that every rule is given. A language that needs more makes a subclass."""

    def __init__(self, rules: Rules[Any], source: bytes) -> None:
        self.rules = rules
        self.source = source
        self.function = OpenFunction("", 0, None, Counter())
        self.code = self.function.code
        self.scope = self.file_scope = Scope(self.function, None, "", GLOBALS)
        self.steps = 0
        """How many nodes were lowered so far."""
        self.repeated_steps = 0
        """How many of them in further copies of cleanup code."""
        self._functions: dict[int, Function] = {}
        self._function_count = 1
        self._limits: dict[tuple[int, str], str] = {}
        self._depth = 0

    def lower_file(self, root: Node) -> FileForm:
        allowed = sys.getrecursionlimit()
        sys.setrecursionlimit(allowed + MAX_DEPTH * _FRAMES_PER_LEVEL)
        try:
            self.statement(root)
        finally:
            sys.setrecursionlimit(allowed)
        self._close(span_of(root))
        functions = tuple(self._functions[position] for position in range(self._function_count))
        return FileForm(functions, tuple(self._limits.values()))

    def text(self, node: Node) -> str:
        written = self.source[node.start_byte : node.end_byte]
        return written.decode(errors="replace").replace("\r\n", "\n")

    def limit(self, node: Node, what: str) -> None:
        """States that something was left out of the current function."""
        where = self.function.name or "the file's body"
        message = f"{where}, line {node.start_point[0] + 1}: {what}"
        self._limits.setdefault((self.function.position, what), message)

    def value(self, node: Node) -> str:
        """Computes an expression. A local is returned as it is: see `Builder.hold`."""
        node = self.unwrap(node)
        if not self.descend(node):
            return self.code.unknown(node)
        try:
            kind, rules = node.type, self.rules
            if value_rule := rules.value.get(kind):
                return value_rule(self, node)
            if place_rule := rules.place.get(kind):
                return self.read(node, place_rule(self, node))
            if text_rule := rules.text.get(kind):
                return self.code.string(node, text_rule(self, node))
            if kind in rules.ignored:
                return self.code.unknown(node)
            if self._is_statement(kind):
                self.statement(node)
                return self.code.unknown(node)
            return self.unknown(node)
        except Malformed:
            return self.unknown(node)
        finally:
            self.ascend()

    def place(self, node: Node) -> Place:
        """What an expression names. One that names nothing gives the variable of its value."""
        node = self.unwrap(node)
        rule = self.rules.place.get(node.type)
        if rule is None:
            return self.value(node)
        if not self.descend(node):
            return self.code.unknown(node)
        try:
            return rule(self, node)
        except Malformed:
            return self.unknown(node)
        finally:
            self.ascend()

    def read(self, node: Node, place: Place) -> str:
        return self.code.read(node, place)

    def operate(self, node: Node, name: OperatorName, left: str, right: str) -> str:
        return self.code.operator(node, name, left, right)

    def assign(self, target: Node, value: str, statement: Node | None = None) -> None:
        """Assigns to a place or a pattern. The statement, if given, is the span of the write."""
        rule = self.rules.pattern.get(target.type)
        if rule is None:
            self.code.write(statement or target, self.place(target), value)
        elif self.descend(target):
            try:
                rule(self, target, value)
            finally:
                self.ascend()

    def test(self, condition: Test, if_true: Label, if_false: Label) -> None:
        if not isinstance(condition, Node):
            condition(if_true, if_false)
            return
        node = self.unwrap(condition)
        rule = self.rules.condition.get(node.type)
        if rule is None or not self.descend(node):
            self.code.branch(node, self.value(node), if_true, if_false)
            return
        try:
            rule(self, node, if_true, if_false)
        except Malformed:
            self.code.branch(node, self.unknown(node), if_true, if_false)
        finally:
            self.ascend()

    def statement(self, node: Node) -> None:
        kind = node.type
        if kind in self.rules.ignored or not self.descend(node):
            return
        try:
            if node.has_error and not node.is_error and kind not in self.rules.sequences:
                self.salvage(node)
            if rule := self.rules.statement.get(kind):
                rule(self, node)
            elif kind in self.rules.sequences:
                self.sequence(node)
            else:
                self.value(node)
        except Malformed:
            self.unknown(node)
        finally:
            self.ascend()

    def sequence(self, node: Node) -> None:
        self.statements(children_and_errors(node))

    def statements(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.statement(node)

    def run(self, action: Action) -> None:
        if isinstance(action, Node):
            self.statement(action)
        elif action:
            action()

    def unknown(self, node: Node) -> str:
        """Lowers a node that is not understood, keeping the calls and flows inside it."""
        operands: list[str] = []
        for child in children_and_errors(node):
            if child.type in self.rules.ignored:
                continue
            if self._is_statement(child.type) and child.type not in self.rules.value:
                # What governs it is lost, so a `return` here must not hide the code after it.
                after = Label()
                self.code.require(child, self.code.unknown(child), after)
                self.statement(child)
                self.code.enter(child, after)
                # A jump to a label in the statement would skip what came before it.
                operands.clear()
            else:
                operands.append(self.value(child))
        return self.code.unknown(node, *operands)

    def unwrap(self, node: Node) -> Node:
        while node.type in self.rules.wrappers and len(inner := children(node)) == 1:
            node = inner[0]
        return node

    def argument(self, node: Node, keyword: str | None = None, spread: bool = False) -> Argument:
        return Argument(self.value(node), span_of(node), keyword, spread)

    def lookup(self, name: str) -> Place:
        return self.scope.find(name) or Member(GLOBALS, Field(name))

    def global_place(self, node: Node, path: Sequence[str]) -> Member:
        """What a name of several parts stands for, starting from `GLOBALS`."""
        base = GLOBALS
        for holder in path[:-1]:
            base = self.code.load(node, base, Field(holder))
        return Member(base, Field(path[-1]))

    def declare(self, name: str, type_name: str | None = None) -> Place:
        """A new variable in the current scope. At the top of the file, a field of `GLOBALS`."""
        place = self.scope.declare(name)
        if isinstance(place, str):
            self.code.typed(place, type_name)
        elif place.base == GLOBALS:
            self.code.typed(name, type_name)
        return place

    def parameter(
        self,
        node: Node,
        name: str,
        type_name: str | None = None,
        kind: ParameterKind = "plain",
        annotations: tuple[str, ...] = (),
    ) -> str:
        variable = self.code.typed(self.function.new_variable(name), type_name)
        self.scope.places[name] = variable
        self.function.parameters.append(Parameter(variable, span_of(node), kind, annotations))
        return variable

    def qualified(self, name: str) -> str:
        return f"{self.scope.prefix}.{name}" if self.scope.prefix else name

    @contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        """Writes into that scope's function, with that scope's names."""
        outer = self.scope
        self.scope, self.function, self.code = scope, scope.function, scope.function.code
        try:
            yield
        finally:
            self.scope, self.function, self.code = outer, outer.function, outer.function.code

    @contextmanager
    def block_scope(self, name: str | None = None, holder: str | None = None) -> Iterator[None]:
        """A scope for a block. That of a class or namespace has a name, and may have a holder."""
        prefix = self.qualified(name) if name else self.scope.prefix
        with self.within(Scope(self.function, self.scope, prefix, holder)):
            yield

    @contextmanager
    def new_function(self, node: Node, name: str) -> Iterator[Reference]:
        """Writes a function. Afterwards, `code.constant(node, reference)` is its value."""
        is_closure = self.function.outer is not None or self.scope.has_variables()
        counts = self.function.name_counts if is_closure else Counter()
        function = OpenFunction(self.qualified(name), self._function_count, self.function, counts)
        self._function_count += 1
        with self.within(Scope(function, self.scope, function.name)):
            try:
                yield Reference(function.position)
            finally:
                self._close(self.function_span(node))

    def function_span(self, node: Node) -> Span:
        """Must equal the span of the function's definition in the file's facts."""
        return span_of(node)

    def _close(self, span: Span) -> None:
        function, outer = self.function, self.function.outer
        self._functions[function.position] = Function(
            name=function.name,
            span=span,
            parameters=tuple(function.parameters),
            blocks=function.code.finish(Span(span.end, span.end, span.end_line, span.end_line)),
            parent=outer.position if outer and (outer.outer or function.captures) else None,
            captures=tuple(function.captures),
            types=function.code.types,
            result_type=function.result_type,
            annotations=function.annotations,
            is_constructor=function.is_constructor,
        )

    def descend(self, node: Node) -> bool:
        """For a rule that recurses by itself: whether it may go deeper. If so, `ascend` after."""
        if self._depth >= MAX_DEPTH:
            self.limit(node, "code that is nested too deeply was left out")
            return False
        self._depth += 1
        self.steps += 1
        return True

    def ascend(self) -> None:
        self._depth -= 1

    def _is_statement(self, kind: str) -> bool:
        return kind in self.rules.statement or kind in self.rules.sequences

    def salvage(self, statement: Node) -> None:
        """Lowers what the parser skipped within a statement, which its rule will not look at."""
        waiting = statement.named_children[::-1]
        while waiting:
            node = waiting.pop()
            if node.is_error:
                self.value(node)
            elif node.has_error and not self._is_statement(node.type):
                waiting.extend(reversed(node.named_children))
