"""What Java, Go and C have in common: declared types, printf formats, and statements in braces."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.commands import CommandString, only_variable
from analyzers.repair.templates.containment import NO_FOLDER, JoinedPath, Segments, joined_paths
from analyzers.repair.templates.language import Choice, Language, Value
from analyzers.repair.templates.layout import lines_after, lines_before, statement_of
from analyzers.repair.templates.strings import (
    HOLE,
    Built,
    TextCollector,
    concatenation,
    hole_number,
    in_lines,
)
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

Kind = Literal["text", "number", "other"]

_BLOCKS = ("block", "constructor_body", "switch_block_statement_group", "statement_list")
_NATIVE_BLOCKS = ("compound_statement", "case_statement")
_NO_ROOM_BEFORE = re.compile(r"(while|for|do|labeled|select)_statement|explicit_constructor\w+")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "'": "'", "\\": "\\"}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
VERB = re.compile(r"%(?:\[(?P<go>\d+)\]|(?P<java>\d+)\$)?(?P<flags>[-+# \d.*<]*)(?P<verb>[hlzj]*.)")
_PLAIN_VERB = re.compile(r"[sv]|[hlzj]*[diu]")


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPES.get(match[1], match[0]), text)


def quoted(text: str) -> str:
    for letter in '\\"ntr':
        text = text.replace(_ESCAPES[letter], f"\\{letter}")
    return f'"{text}"'


def own_statement(code: Code) -> Code:
    """The statement that holds the code, if code that goes before it runs exactly when it does."""
    statement = statement_of(code, (*_BLOCKS, *_NATIVE_BLOCKS))
    for inner in [code, *code.ancestors()]:
        if inner == statement:
            break
        field, outer = inner.node.field, inner.parent
        is_lazy = field == "right" and outer.text_of("operator") in ("&&", "||")
        is_late = field == "condition" and outer.child("initializer")
        if is_lazy or is_late or field in ("consequence", "alternative", "body"):
            raise Declined("the code runs under a condition that has no block of its own")
    if _NO_ROOM_BEFORE.fullmatch(statement.type):
        raise Declined("no statement can go before this code")
    return statement


def without_lines(statement: Code) -> Replacement:
    syntax = statement.syntax
    start = lines_before(statement, "").start
    end = syntax.content.find(b"\n", lines_after(statement, "").start) + 1
    return Replacement(syntax.path, start, end or len(syntax.content), "")


class TypedLanguage(Language):
    literals: tuple[str, ...]
    wrappers = ("parenthesized_expression",)
    string_parts = ("binary_expression", "parenthesized_expression")
    spreads: tuple[str, ...] = ()
    text = re.compile(r"(?!)")

    def __init__(self, index: Index) -> None:
        self.index = index

    @abstractmethod
    def kind_of(self, code: Code) -> Kind | None:
        """By its declared type. None if that is not known."""

    @abstractmethod
    def content(self, literal: Code) -> str: ...

    @abstractmethod
    def format_of(self, code: Code) -> tuple[Code, Sequence[Code]] | None:
        """The format and the values of a call that works like sprintf."""

    def read(self, code: Code) -> Built | None:
        if formatting := self.format_of(code):
            return self._read_format(code, *formatting)
        operands = self.operands(code)
        if operands is None:
            return None
        collector = TextCollector(code)
        return collector.built("".join(self._piece(each, collector) for each in operands))

    def operands(self, code: Code) -> list[Code] | None:
        """What a concatenation adds up. In `a = a + b` that is only `b`."""
        if code.type in self.literals:
            return [code]
        added = self.summands(code)
        if len(added) < 2 or self.kind_of(added[0]) == self.kind_of(added[1]) == "number":
            return None
        if not any(each.type in self.literals or self.kind_of(each) == "text" for each in added):
            return None
        return added[1:] if self.extends_itself(code) else added

    def summands(self, code: Code) -> list[Code]:
        found = []
        while code.type == "binary_expression" and code.text_of("operator") == "+":
            found.append(code.items[-1])
            code = code.items[0]
        return [code, *reversed(found)]

    def extends_itself(self, value: Code) -> bool:
        assignment = value.inside(*self.assignments)
        if assignment is None or assignment.text_of("right") != value.text:
            return False
        first, *rest = self.summands(value)
        is_plain = assignment.text_of("operator") == "="
        return bool(rest) and is_plain and assignment.text_of("left") == first.text

    def _piece(self, code: Code, collector: TextCollector) -> str:
        if code.type in self.literals:
            return collector.literal(code) + self.content(code)
        return collector.value(code)

    def _read_format(self, call: Code, pattern: Code, values: Sequence[Code]) -> Built | None:
        pieces = self.operands(pattern) or self._named_format(pattern)
        if not pieces:
            return None
        collector, position = TextCollector(call), 0
        marks: dict[int, str] = {}

        def fill(match: re.Match[str]) -> str:
            nonlocal position
            if match["verb"] in ("%", "n"):
                return "%" if match["verb"] == "%" else "\n"
            position = int(match["go"] or match["java"] or position + 1)
            if position > len(values) or set(match["flags"]) & set("*<"):
                raise Declined("the format does not fit its values")
            is_special = bool(match["flags"]) or not _PLAIN_VERB.fullmatch(match["verb"])
            if is_special or position not in marks:
                marks[position] = collector.value(values[position - 1], is_special)
            return marks[position]

        return collector.built("".join(VERB.sub(fill, self._piece(p, collector)) for p in pieces))

    def _named_format(self, pattern: Code) -> list[Code] | None:
        if pattern.type != self.variable:
            return None
        namesakes = [each for each in pattern.root.find(self.variable) if each.text == pattern.text]
        writes = [write for write in map(self.write_at, namesakes) if write]
        if len(writes) != 1 or writes[0].kind != "set" or len(writes[0].values) != 1:
            return None
        pieces = self.operands(writes[0].values[0])
        return pieces if pieces and all(each.type in self.literals for each in pieces) else None

    def verb_for(self, value: Code) -> str:
        """The conversion that a format has for this argument; empty if it is not one."""
        formatting = next(filter(None, map(self.format_of, value.ancestors()[:2])), None)
        if formatting is None or value not in formatting[1]:
            return ""
        pieces = self.operands(formatting[0]) or self._named_format(formatting[0]) or []
        text = "".join(self.content(each) for each in pieces if each.type in self.literals)
        position = 0
        for match in VERB.finditer(text):
            if match["verb"] not in ("%", "n"):
                position = int(match["go"] or match["java"] or position + 1)
                if position == formatting[1].index(value) + 1:
                    return f"%{match['flags']}{match['verb']}"
        return ""

    def literal_like(self, built: Built, text: str) -> str:
        """A literal for the text, of the kind that the string was written with."""
        return quoted(text)

    def require_plain(self, built: Built) -> None:
        if not built.literals or not all(map(built.code.contains, built.literals)):
            raise Declined("the string's text is written in another place")
        if any(set(_ESCAPE.findall(each.text)) - set(_ESCAPES) for each in built.literals):
            raise Declined("the string has unusual escapes")
        if built.code.find("line_comment", "block_comment"):
            raise Declined("rewriting the string would lose a comment")

    def summed(self, built: Built, text: str, values: Sequence[str]) -> str:
        """The text as a concatenation, in the lines that `built` had."""

        def line(part: str) -> str:
            return concatenation(part, values, lambda piece: self.literal_like(built, piece), "+")

        code = in_lines(built, text, line, "+")
        is_extended = self.extends_itself(built.code)
        return f"{self.summands(built.code)[0].text} + {code}" if is_extended else code

    def as_format(self, text: str, values: Sequence[str], old: Sequence[Code]) -> tuple[str, str]:
        """A format, and its arguments with a comma before each. New values are numbers."""
        given = ""
        pattern = text.replace("%", "%%")
        for mark in pattern:
            number = hole_number(mark)
            if 0 <= number < len(values):
                verb = (self.verb_for(old[number]) or "%s") if number < len(old) else "%d"
                pattern = pattern.replace(mark, verb, 1)
                given += f", {values[number]}"
        return pattern, given

    def before(self, code: Code, lines: str) -> Replacement:
        return lines_before(own_statement(code), lines)

    def choice(self, code: Code) -> Choice | None:
        if code.type not in ("ternary_expression", "conditional_expression") or len(code.items) < 3:
            return None
        return Choice(*code.items)

    def elements(self, code: Code) -> list[Code]:
        return []

    def negated(self, condition: str) -> str:
        return f"!({condition})"

    def list_of(self, values: Sequence[Value]) -> str:
        """These languages pass a query's values as the last arguments."""
        return self.spread(values)


class TypedTracer(Tracer):
    """Asks the declared types first."""

    def __init__(self, language: TypedLanguage, flow: Flow, index: Index) -> None:
        super().__init__(language, flow, index)
        self.typed = language

    def kind_of(self, code: Code) -> Kind | None:
        code = self.typed.unparenthesised(code)
        if re.fullmatch(r"%.*[diuf]", self.typed.verb_for(code)):
            return "number"
        if kind := self.typed.kind_of(code):
            return kind
        if self.typed.is_variable(code) and not self.is_parameter(code):
            first = [step for step in self.writes(code)[:1] if step.kind == "set" and step.values]
            if first and not first[0].values[0].contains(code):
                return self.kind_of(first[0].values[0])
        return "text" if self.typed.read(code) else None

    def is_number(self, code: Code) -> bool:
        return self.kind_of(code) == "number"

    def is_text(self, code: Code) -> bool:
        return self.kind_of(code) == "text"

    def is_input(self, code: Code) -> bool:
        return not self.is_number(code) and super().is_input(code)

    def is_source(self, code: Code) -> bool:
        """A call that the flow comes out of counts, whatever it does inside."""
        place = (code.syntax.path, code.node.span)
        is_step = any((step.path, step.span) == place for step in self.flow.steps[:-1])
        is_lookup = is_step and code.type in self.typed.calls and not self.typed.read(code)
        return is_lookup or super().is_source(code)

    def page_before(self, call: Code, writes: re.Pattern[str]) -> str:
        """What earlier calls in the function wrote to the same place."""
        found = self.typed.call(call)
        page = ""
        for each in self.typed.function_of(call).find(*self.typed.calls):
            other = self.typed.call(each)
            if found and other and each.end <= call.start and writes.fullmatch(other.name):
                whole = self.typed.read(each)
                parts = [self.typed.read(self.typed.unwrapped(a)) for a in other.arguments]
                page += "".join(built.text for built in ([whole] if whole else parts) if built)
        return page

    def can_list(self, script: Code, string: CommandString) -> bool:
        """Whether the command's words can stand in the place of the script, and be no options."""
        words, built = string.command.words, string.built
        if not words or not only_variable(self, script, built):
            return False
        end = words.index("--") if "--" in words else len(words)
        leading = {hole_number(word[0]) for word in words[:end] if HOLE.match(word)}
        if (leading & string.untrusted) - set(string.command.may_be_options):
            return False
        names = [name for value in built.values for name in value.find(self.typed.variable)]
        writes = [write.target for name in names for write in self.writes(name)]
        is_seen = script.contains(built.code) or own_statement(built.code).parent.contains(script)
        return is_seen and not any(built.code.end <= each.start < script.start for each in writes)

    def joined_once(self, code: Code, segments: Segments) -> JoinedPath:
        """The one place that joins input into a path, with its outermost folder."""
        first, *others = sorted(joined_paths(self, code, segments), key=lambda p: len(p.folder))
        if not first.folder:
            raise Declined(NO_FOLDER)
        if any(each.code != first.code or segments(each.code) is None for each in others):
            raise Declined("input chooses both the folder and the name in it")
        inputs = {value for each in (first, *others) for value in each.untrusted}
        return replace(first, untrusted=tuple(sorted(inputs, key=lambda value: value.start)))
