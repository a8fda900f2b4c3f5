"""Moves the values out of the Python code that builds a query, leaving placeholders behind."""

import re
from dataclasses import dataclass

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.python.scope import Scope
from analyzers.repair.templates.python.strings import StringReader, write_string
from analyzers.repair.templates.sql import HOLE, LINE_BREAK, StatementRewriter, hole_number
from analyzers.repair.templates.syntax import Declined, items
from retrieval.parsing.outline import Node

# sqlite3 binds only text, numbers, bytes and None. What another call returns may be none of them.
_GIVES_PLAIN_VALUE = re.compile(
    r"(flask\.)?request\..*|str|int|float|len|.*\.(get|strip|[lr]strip|lower|upper|title|replace)"
)
_ONLY_SHOWS_TEXT = re.compile(r"print|.*\.(debug|info|warning|error|exception)")


@dataclass(frozen=True)
class Bound:
    """The edits to the query, and the values that must now be passed beside it."""

    replacements: tuple[Replacement, ...]
    values: tuple[str | None, ...] = ()
    """One for each `?`; None for one that was there before."""
    list_name: str | None = None
    """Set instead when the edits collect the values in a list."""


def bind_values(scope: Scope, query: Node) -> Bound:
    """`query` is the expression, or the local variable, that holds the finished statement."""
    if query.type != "identifier":
        return _Binder(scope).in_expression(query)
    name = scope.syntax.text(query)
    steps = _steps_that_reach(scope, query)
    if not steps or name in scope.parameter_names:
        raise Declined("the query's text is not written here")
    _require_no_other_use(scope, query, steps)
    if len(steps) == 1 and (expression := steps[0].child("right")):
        binder = _Binder(scope)
        bound = binder.in_expression(expression)
        if binder.values_last(steps[0], query):
            return bound
    return _Binder(scope).in_steps(name, steps)


def _steps_that_reach(scope: Scope, query: Node) -> list[Node]:
    """The statements that build the variable for this use: back to the one that always runs."""
    syntax = scope.syntax
    steps: list[Node] = []
    for step in reversed(scope.bindings(syntax.text(query))):
        if step.span.start > query.span.start:
            continue
        target = step.child("left")
        if "assignment" not in step.type or not target or target.type != "identifier":
            raise Declined("the query is not set by a plain assignment")
        steps.insert(0, step)
        block = syntax.innermost(step.span, "block", "module")
        if block and block.span.contains(query.span) and not _appends(scope, step):
            break
    return steps


def _appends(scope: Scope, step: Node) -> bool:
    target, value = step.child("left"), step.child("right")
    reads_itself = target and value and scope.syntax.text(target) in scope.names_in(value)
    return step.type == "augmented_assignment" or bool(reads_itself)


def _require_no_other_use(scope: Scope, query: Node, steps: list[Node]) -> None:
    """Another reader of the variable would get placeholders with no values."""
    syntax, name = scope.syntax, scope.syntax.text(query)
    later = [step for step in scope.bindings(name) if step.span.start > query.span.start]
    end = later[0].span.start if later and not _appends(scope, later[0]) else scope.node.span.end
    for mention in scope.mentions(name):
        if mention is query or not steps[0].span.start <= mention.span.start < end:
            continue
        call = syntax.innermost(mention.span, "call")
        function = call and call.child("function")
        is_logged = function and _ONLY_SHOWS_TEXT.fullmatch(syntax.text(function))
        if not is_logged and not any(step.span.contains(mention.span) for step in steps):
            raise Declined(f"`{name}` is used elsewhere too")


class _Binder:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._syntax = scope.syntax
        self._reader = StringReader(scope.syntax)
        self._sql_holes: set[int] = set()
        self._rewriter = StatementRewriter(self._sql_holes)

    def in_expression(self, expression: Node) -> Bound:
        replacement, values = self._rewrite(expression)
        if not any(values):
            raise Declined("the input is not where SQL takes a value; a name cannot be bound")
        return Bound((replacement,), tuple(values))

    def in_steps(self, name: str, steps: list[Node]) -> Bound:
        """Keeps a list of values in step with a query that grows, or has several forms."""
        list_name = self._scope.unused_name("parameters")
        replacements = []
        for step in steps:
            appends = _appends(self._scope, step)
            if not appends:
                self._rewriter = StatementRewriter(self._sql_holes)
            replacement, values = self._rewrite(self._added_text(name, step))
            if None in values:
                raise Declined("the query grows in steps and already has placeholders")
            listed = ", ".join(filter(None, values))
            if values:
                replacements.append(replacement)
            if not appends:
                replacements.append(self._line_after(step, f"{list_name} = [{listed}]"))
            elif len(values) == 1:
                replacements.append(self._line_after(step, f"{list_name}.append({listed})"))
            elif values:
                replacements.append(self._line_after(step, f"{list_name} += [{listed}]"))
        return Bound(tuple(replacements), list_name=list_name)

    def values_last(self, step: Node, use: Node) -> bool:
        """Whether the values mean the same at the query's use as where it was built."""
        values = self._reader.values
        names = {name for value in values for name in self._scope.names_in(value)}
        set_between = any(
            step.span.end <= binding.span.start < use.span.start
            for name in names
            for binding in self._scope.bindings(name)
        )
        are_variables = all(value.type == "identifier" for value in values)
        statement = self._syntax.parent(step)
        siblings = items(self._syntax.parent(statement))
        following = next((s for s in siblings if s.span.start >= statement.span.end), None)
        used_next = following is not None and following.span.start_line == use.span.start_line
        return not set_between and (are_variables or used_next)

    def _added_text(self, name: str, step: Node) -> Node:
        value = step.child("right")
        if value is None:
            raise Declined("the query is declared without a value")
        if step.type == "assignment" and _appends(self._scope, step):
            own, added = value.child("left"), value.child("right")
            if not own or not added or self._syntax.text(own) != name:
                raise Declined("the query is rebuilt from itself")
            value, operator = added, value.child("operator")
        else:
            operator = step.child("operator")
        if operator and self._syntax.text(operator) not in ("+", "+="):
            raise Declined("the query is rebuilt from itself")
        return value

    def _line_after(self, step: Node, statement: str) -> Replacement:
        indent = self._syntax.before_on_line(step)
        end = self._syntax.line_end(step)
        if indent.strip() or self._syntax.content[step.span.end : end].strip().startswith(b";"):
            raise Declined("the query shares its line with another statement")
        return self._syntax.insert(end, f"\n{indent}{statement}")

    def _rewrite(self, expression: Node) -> tuple[Replacement, list[str | None]]:
        built = self._reader.read(expression)
        nodes = self._reader.values
        self._sql_holes.update(n for n, node in enumerate(nodes) if self._holds_sql(node))
        rewritten = self._rewriter.rewrite(built.text)
        if rewritten is None:
            raise Declined("the query has an open quote, or placeholders that are not `?`")
        sources = [self._syntax.text(node) for node in nodes]
        lines = [line for line in rewritten.text.split(LINE_BREAK) if line] or [""]
        code = f"\n{built.indent}".join(write_string(line, built.quote, sources) for line in lines)
        if expression.type == "parenthesized_expression":
            expression = items(expression)[0]
        enclosed = self._syntax.parent(expression).type in (
            "argument_list",
            "parenthesized_expression",
        )
        if len(lines) > 1 and not enclosed:
            code = f"({code})"
        values = [slot and self._value(slot, sources) for slot in rewritten.slots]
        return self._syntax.replace(expression, code), values

    def _value(self, slot: str, sources: list[str]) -> str:
        if not HOLE.fullmatch(slot):
            return write_string(slot, '"', sources)
        number = hole_number(slot)
        called = [
            self._syntax.text(function)
            for origin in self._scope.origins(self._reader.values[number])
            if (function := origin.child("function"))
        ]
        is_plain = all(_GIVES_PLAIN_VALUE.fullmatch(function) for function in called)
        return sources[number] if is_plain else f"str({sources[number]})"

    def _holds_sql(self, value: Node) -> bool:
        """A constant, or text that the code put together, may be SQL and not one value."""
        if value.type == "identifier" and self._syntax.text(value).isupper():
            return True
        return any(
            re.search(r"""\.join\(|["']\s*(SELECT\b|['(])|'"|"'""", self._syntax.text(origin))
            for origin in self._scope.origins(value)
            if _is_built_text(origin)
        )


def _is_built_text(node: Node) -> bool:
    method = node.child("function")
    owner = method and method.child("object")
    return (owner or node).type in ("string", "concatenated_string", "binary_operator")
