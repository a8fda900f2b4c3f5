"""Turns a JDBC Statement into a PreparedStatement, and sets its values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.drivers import jdbc_databases
from analyzers.repair.templates.java.source import (
    declaration_of,
    mentions,
    method_of,
    name_of,
    type_of,
    without_strings,
)
from analyzers.repair.templates.language import Call, Value
from analyzers.repair.templates.layout import indent_unit, lines_after, lines_before, unused_name
from analyzers.repair.templates.syntax import Code, Declined, lies_in, with_edits
from analyzers.repair.templates.typed import TypedTracer, own_statement, without_lines
from retrieval.lazy import cached_property

PLAIN = ("executeQuery", "executeUpdate", "executeLargeUpdate", "execute")
PREPARING = "prepareStatement"
_SETTERS = {"String": "setString", "int": "setInt", "long": "setLong", "double": "setDouble"}
_BINDS = re.compile(r"set(?!Query|Max|Fetch|Cursor|Escape|Poolable|LargeMax)\w+")
# PostgreSQL cannot infer the type of a parameter for these functions, which take any.
_NEEDS_TYPE = re.compile(r'(?i)"[^"\n]*(?<![.\w])(concat(_ws)?|format|jsonb?_build_\w+)\(')
_RUNS_SQL = (*PLAIN, "addBatch")


@dataclass(frozen=True)
class JdbcCall:
    """A call that runs or prepares a query."""

    tracer: TypedTracer
    call: Call

    @cached_property
    def _old_setters(self) -> list[Code]:
        """In the order of their placeholders."""
        if self.call.name != PREPARING:
            return []
        name = _held_in(self.call.code)
        uses = [each.parent for each in self.tracer.mentions(name)]
        setters = [each for each in uses if _BINDS.fullmatch(name_of(each))]
        numbers = [arguments(each)[0].text for each in setters]
        is_passed_on = any(each.type == "argument_list" for each in uses)
        if is_passed_on or numbers != [str(number + 1) for number in range(len(numbers))]:
            raise Declined("the values that are set already cannot be matched to placeholders")
        return setters

    @cached_property
    def leaves_types_open(self) -> bool:
        """PostgreSQL gives a literal the type of its column, and a bound value only if told to."""
        databases = jdbc_databases(self.tracer.index, self.call.code.syntax.path)
        return databases == {"postgresql"} and not _NEEDS_TYPE.search(self.call.code.root.text)

    @property
    def passed(self) -> list[Value]:
        return [Value(each.text, name=str(number)) for number, each in enumerate(self._old_setters)]

    def with_values(
        self, values: Sequence[Value], edits: Sequence[Replacement]
    ) -> list[Replacement]:
        if self.call.name == PREPARING:
            return [*edits, *self._set_after_preparing(values)]
        query = self.call.arguments[0]
        given = [with_edits(query, edits), *(each.text for each in self.call.arguments[1:])]
        outside = [edit for edit in edits if not lies_in(edit, query)]
        return [*outside, *self._prepared(values, given)]

    def _set_after_preparing(self, values: Sequence[Value]) -> list[Replacement]:
        name = _held_in(self.call.code)
        if self.passed and any(value.many for value in values):
            raise Declined("a list of values would have to be set between others")
        edits = [
            arguments(setter)[0].replace(str(values.index(old) + 1))
            for old, setter in zip(self.passed, self._old_setters, strict=True)
        ]
        setters, holder = self._setters(name.text, values), name.parent
        if holder.type == "resource" and holder.parent.items[-2:-1] == [holder]:
            result = holder.parent.items[-1]
            return [*edits, *self._split(result, result.text_of("value"), setters)]
        return [*edits, _after(holder, setters)]

    def _setters(self, name: str, values: Sequence[Value]) -> str:
        if not values[0].many:
            return "\n".join(
                f"{name}.{self._setter(number, value.code)};"
                for number, value in enumerate(values, start=1)
                if value not in self.passed
            )
        listed, i = values[0].code, unused_name(method_of(self.call.code), "i", "position")
        is_array = self.tracer.is_parameter(self.call.arguments[0])
        size, item = (".length", f"[{i}]") if is_array else (".size()", f".get({i})")
        head = f"for (int {i} = 0; {i} < {listed}{size}; {i}++)"
        kind = ", Types.OTHER" if self.leaves_types_open else ""
        return f"{head} {{\n\t{name}.setObject({i} + 1, {listed}{item}{kind});\n}}"

    def _setter(self, number: int, code: str) -> str:
        nodes = method_of(self.call.code).find("identifier", "method_invocation", "field_access")
        same = [each for each in nodes if each.text == code and each.start < self.call.code.end]
        written = type_of(same[-1], self.tracer.index) if same else ""
        is_text = self.tracer.is_text(same[-1]) if same else bool(re.search(r'"|^String\.', code))
        if self.leaves_types_open and (is_text or written not in _SETTERS):
            return f"setObject({number}, {code}, Types.OTHER)"
        return f"{'setString' if is_text else _SETTERS.get(written, 'setObject')}({number}, {code})"

    def _prepared(self, values: Sequence[Value], given: list[str]) -> list[Replacement]:
        receiver = self.call.receiver
        if receiver is None:
            raise Declined("the statement that runs the query is not shown")
        made = self._creation(receiver)
        options = [each.text for each in arguments(made)]
        if options and given[1:]:
            raise Declined("the statement has options that cannot be combined")
        preparing = f"{made.text_of('object')}.{PREPARING}({', '.join([*given, *options])})"
        holder = made.parent
        if made != receiver and self._is_only_user(receiver, holder):
            if self._is_known_at(made, " ".join(given)):
                return self._in_place(made, preparing, values)
            if moved := self._moved(holder, preparing, values):
                return moved
        return self._beside(receiver, preparing, values)

    def _creation(self, receiver: Code) -> Code:
        if name_of(receiver):
            origins = [receiver]
        else:
            origins = [value for write in self.tracer.writes(receiver) for value in write.values]
        origins = [each for each in origins if each.text != "null"]
        if len(origins) != 1 or name_of(origins[0]) != "createStatement":
            raise Declined("the statement is made in another place")
        if not method_of(receiver).contains(origins[0]):
            raise Declined("the statement is shared between methods")
        return origins[0]

    def _is_only_user(self, receiver: Code, holder: Code) -> bool:
        uses = self._other_uses(receiver)
        loop = receiver.inside(*self.tracer.typed.loops)
        is_repeated = loop is not None and not loop.contains(holder)
        return not is_repeated and not any(name_of(each) in _RUNS_SQL for each in uses)

    def _other_uses(self, receiver: Code) -> list[Code]:
        if name_of(receiver):
            return []
        return [each.parent for each in self.tracer.mentions(receiver) if each != receiver]

    def _is_known_at(self, made: Code, query: str) -> bool:
        """Whether the variables that are left in the query have their final value by then."""
        words = set(re.findall(r"\w+", without_strings(query)))
        names = [each for each in self.call.code.find("identifier") if each.text in words]
        writes = [write.target for name in names for write in self.tracer.writes(name)]
        return not any(made.start < target.start < self.call.code.start for target in writes)

    def _running(self, name: str) -> Replacement:
        return self.call.code.replace(f"{name}.{self.call.name}()")

    def _retyped(self, name: Code) -> list[Replacement]:
        declaration = declaration_of(self.call.receiver or name)
        typed = declaration and (declaration.child("type") or declaration.parent.child("type"))
        if typed is None or len(typed.parent.find("variable_declarator")) > 1:
            raise Declined("the statement's variable is declared together with others")
        prepared = typed.text.replace("Statement", "PreparedStatement")
        return [] if typed.text == "var" else [typed.replace(prepared)]

    def _in_place(self, made: Code, preparing: str, values: Sequence[Value]) -> list[Replacement]:
        name = _held_in(made)
        edits = [made.replace(preparing), *self._retyped(name)]
        setters, resource = self._setters(name.text, values), self.call.code.parent
        if resource.type == "resource" and resource.parent == made.parent.parent:
            return [*edits, *self._split(resource, f"{name.text}.{self.call.name}()", setters)]
        return [
            *edits,
            lines_before(own_statement(self.call.code), setters),
            self._running(name.text),
        ]

    def _split(self, resource: Code, running: str, setters: str) -> list[Replacement]:
        """The values must be set between two resources, so the later one gets its own `try`."""
        listed = resource.parent
        body = listed.parent.child("body")
        if body is None or listed.items[-1] != resource or '"""' in body.text:
            raise Declined("the result is one of several resources that would have to move")
        unit = indent_unit(body)
        inner = listed.parent.indent + unit
        declared = f"{resource.text_of('type')} {resource.text_of('name')}"
        opening = f"try ({declared} = {running}) {{"
        lines = [*setters.replace("\t", unit).split("\n"), opening]
        syntax = body.syntax
        edits = [
            Replacement(syntax.path, listed.items[-2].end, listed.end - 1, ""),
            syntax.insert(body.start + 1, "".join(f"\n{inner}{line}" for line in lines)),
        ]
        return [
            *edits,
            *_indenting(body, body.start, body.end - 1, unit),
            syntax.insert(body.end - 1, f"}}\n{listed.parent.indent}"),
        ]

    def _moved(self, holder: Code, preparing: str, values: Sequence[Value]) -> list[Replacement]:
        """Makes the statement later, once its query is there."""
        statement = own_statement(self.call.code)
        name = _held_in(holder.items[-1])
        is_used_early = any(
            holder.end < each.start < statement.start
            for each in mentions(method_of(holder), name.text)
        )
        if is_used_early:
            raise Declined("the statement has settings that would have to move")
        if holder.type == "resource" or own_statement(holder).parent != statement.parent:
            return []
        is_declared = holder.type == "variable_declarator"
        target = f"PreparedStatement {name.text}" if is_declared else name.text
        lines = f"{target} = {preparing};\n{self._setters(name.text, values)}"
        return [
            *([] if is_declared else self._retyped(name)),
            without_lines(own_statement(holder)),
            lines_before(statement, lines),
            self._running(name.text),
        ]

    def _beside(self, old: Code, preparing: str, values: Sequence[Value]) -> list[Replacement]:
        """A statement of its own, in a `try` around the code that needs it."""
        call, syntax = self.call.code, self.call.code.syntax
        statement = own_statement(call)
        if any(name_of(each).startswith(("get", "set")) for each in self._other_uses(old)):
            raise Declined("other code sets or asks the statement that runs the query")
        if any(each.type == "catch_clause" for each in statement.items):
            raise Declined("a new statement would be made outside the `try` for its errors")
        last = self._last_in_try(statement)
        name = unused_name(method_of(call), "prepared", "ps")
        setters = "\n".join(f"\t{line}" for line in self._setters(name, values).split("\n"))
        opening = f"try (PreparedStatement {name} = {preparing}) {{"
        head = lines_before(statement, f"{opening}\n{setters}")
        indents = _indenting(statement, head.start - 1, last.end, indent_unit(statement))
        kept = [edit for edit in indents if not call.start < edit.start < call.end]
        closing = syntax.insert(syntax.line_end(last.node), f"\n{statement.indent}}}")
        return [head, *kept, self._running(name), closing]

    def _last_in_try(self, statement: Code) -> Code:
        """A result can be read only while its statement is open, so that takes the whole block."""
        holder, gives_rows = self.call.code.parent, self.call.name == "executeQuery"
        is_done = statement.type == "try_with_resources_statement" or (
            statement.type == "expression_statement" and not gives_rows
        )
        last = statement if is_done else statement.parent.items[-1]
        text = statement.syntax.content[statement.start : last.end].decode()
        result = holder.text_of("left") or holder.text_of("name")
        is_returned = holder.type == "return_statement" or f"return {result};" in text
        uses = mentions(method_of(holder), holder.text_of("left"))
        is_read_later = any(use.start > last.end and name_of(use.parent) == "next" for use in uses)
        if '"""' in text or (gives_rows and (is_returned or is_read_later)):
            raise Declined("the result outlives the block in which its statement would be open")
        return last


def _held_in(value: Code) -> Code:
    holder = value.parent
    name = holder.child("name" if holder.type in ("variable_declarator", "resource") else "left")
    if name is None or name.type != "identifier":
        raise Declined("the statement is not kept in a local variable")
    return name


def _after(holder: Code, lines: str) -> Replacement:
    if holder.type != "resource":
        return lines_after(own_statement(holder), lines)
    body = holder.parent.parent.child("body")
    if holder.parent.items[-1] == holder and body and body.items:
        return lines_before(body.items[0], lines)
    raise Declined("the statement is run in the same list of resources that makes it")


def _indenting(near: Code, start: int, end: int, unit: str) -> list[Replacement]:
    """Indents each line that begins after `start` and by `end`, but for empty ones."""
    starts = re.finditer(rb"\n(?![ \t]*\r?\n)", near.syntax.content[start : end + 1])
    return [
        near.syntax.insert(start + each.end(), unit) for each in starts if start + each.end() <= end
    ]
