"""Walks the code that builds a SQL statement, and puts placeholders where its values were."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.language import Language, Value, Write
from analyzers.repair.templates.query_values import QueryValues
from analyzers.repair.templates.sql import (
    Dialect,
    StatementRewriter,
    quoted_holes,
    without_placeholders,
)
from analyzers.repair.templates.strings import HOLE, Built, hole, hole_number
from analyzers.repair.templates.syntax import Code, Declined, lies_in, with_edits
from analyzers.repair.templates.tracing import Tracer

_SHOWS_OR_MEASURES = re.compile(
    r"print|log|debug|info|warn(ing)?|error|exception|error_log|len|count|empty|sizeof"
    r"|startswith|startsWith"
)
_LIST_SEPARATOR = re.compile(r", ?|', ?'")
# New placeholders are numbered from here until their real names are known.
_PROVISIONAL = 90_000
_MOST_VARIABLES = 8
NESTED = "<nested>"
"""The condition of a slot that several conditions decide on."""


@dataclass(frozen=True)
class Slot:
    """One placeholder, in the order of the finished statement."""

    site: Code
    """The string that holds it."""
    value: Value | None
    """None for one that was there before."""
    parts: tuple[Code, ...] = ()
    """The expressions that the value is made of."""
    optional: bool = False
    """Whether the statement may also come without it."""
    condition: str = ""
    """What decides that within its own statement."""


@dataclass(frozen=True)
class _Way:
    """How the walk came to a piece of the statement."""

    optional: bool = False
    conditions: tuple[tuple[Code, bool], ...] = ()
    variables: tuple[Code, ...] = ()


@dataclass
class QueryText:
    tracer: Tracer
    dialect: Dialect
    use: Code
    """Where the finished statement is handed over."""
    placeholder: Callable[[Value, int], tuple[str, str]]
    """For a new value and its position in its string: the placeholder's text, and code for the
    hole that this may end with."""
    through_builder: Callable[["QueryText", Code, Code], Value | None]
    """Given a call and the function that it runs, makes that function return values too."""
    rewriter: StatementRewriter
    slots: list[Slot] = field(default_factory=list)
    replacements: list[Replacement] = field(default_factory=list)
    steps: list[Code] = field(default_factory=list)
    """The variables' writes that were passed."""
    has_reserved: bool = False
    has_unknown_text: bool = False

    def walk(self, code: Code, way: _Way | None = None) -> None:
        language, way = self.tracer.language, way or _Way()
        code = language.unwrapped(code)
        if built := language.read(code):
            self._string(built, way)
        elif choice := language.choice(code):
            start = self.rewriter.fork()
            for branch, holds in ((choice.otherwise, False), (choice.chosen, True)):
                self.rewriter = start.fork()
                conditions = (*way.conditions, (choice.condition, holds))
                self.walk(branch, replace(way, optional=True, conditions=conditions))
        elif (joined := language.joined(code)) and (separator := language.read(joined[0])):
            if self.rewriter.opens_list and self.tracer.is_input(code):
                self._value_list(code, language.unwrapped(joined[1]), separator.plain, way)
            else:
                self._list(language.unwrapped(joined[1]), separator.plain, way)
        elif first := self._before_fallback(code):
            self.walk(first, way)
        elif language.is_variable(code) and self._is_written_here(code):
            self._variable(code, way, self.walk)
        elif function := language.call(code) and self.tracer.callee(code):
            if value := self.through_builder(self, code, function):
                self.slots.append(Slot(code, value, (), way.optional, self._condition(way)))
        else:
            self._unknown()

    def _before_fallback(self, code: Code) -> Code | None:
        """The join of `" AND ".join(parts) or "1 = 1"`: with no parts there are no values."""
        language = self.tracer.language
        both = [] if language.call(code) else language.elements(code)
        fallback = language.read(both[1]) if len(both) == 2 else None
        is_plain = fallback and not fallback.values and not set(fallback.plain) & set("?%$:")
        return both[0] if is_plain and language.joined(both[0]) else None

    def _unknown(self) -> None:
        self.has_unknown_text = True
        self.rewriter.fragments = {0}
        self.rewriter.rewrite(hole(0))

    def _is_written_here(self, variable: Code) -> bool:
        kinds = {step.kind for step in self.tracer.steps(variable)}
        return bool(kinds) and not kinds & {"part", "parameter"}

    def _value_list(self, code: Code, items: Code, separator: str, way: _Way) -> None:
        """The values of `IN (…)`, joined from a list."""
        language = self.tracer.language
        if "{number}" in self.dialect.placeholder or not _LIST_SEPARATOR.fullmatch(separator):
            raise Declined("the list of values cannot be given a placeholder for each")
        placeholders, value = language.placeholders_for(items, self.dialect.placeholder)
        listed = [each for each in items.find(language.variable) if each.text in value.code]
        for part in (each for variable in listed for each in self.tracer.ingredients(variable)):
            if (built := language.read(part)) and "'" in built.plain:
                raise Declined("the items of the list may be SQL already")
        self.replacements.append(code.replace(placeholders))
        self.slots.append(Slot(code, value, tuple(listed[-1:]), way.optional, self._condition(way)))
        self.rewriter.rewrite(" item ")

    def _list(self, code: Code, separator: str, way: _Way) -> None:
        def element(each: Code, inner: _Way) -> None:
            each = self.tracer.language.unwrapped(each)
            if each.type in self.tracer.language.lists:
                for item in each.items:
                    element(item, inner)
                return
            if self.rewriter.words > start:
                self.rewriter.rewrite(separator)
            self.walk(each, inner)

        start = self.rewriter.words
        if self.tracer.language.is_variable(code) and self._is_written_here(code):
            self._variable(code, way, element)
        elif code.type in self.tracer.language.lists:
            element(code, way)
        else:
            self._unknown()

    def _variable(self, variable: Code, way: _Way, visit: Callable[[Code, _Way], None]) -> None:
        if len(way.variables) > _MOST_VARIABLES:
            raise Declined("the query passes through too many variables")
        steps = self.tracer.steps(variable)
        start, first_slot = self.rewriter.fork(), len(self.slots)
        for step in steps:
            if step.kind == "set":
                self.rewriter = start.fork()
                self._require_nothing_lost(step, self.slots[first_slot:])
            is_certain = self.tracer.always_before(step.target, variable)
            inner = _Way(way.optional or not is_certain, (), (*way.variables, variable))
            for value in step.values:
                visit(value, inner)
        if any(slot.value for slot in self.slots[first_slot:]):
            self.steps += [step.target for step in steps]
            self._require_only_use(variable, steps)
            self._require_always_included(variable, steps, way)

    @staticmethod
    def _require_nothing_lost(step: Write, earlier: list[Slot]) -> None:
        """Text that is thrown away would leave its values behind."""
        for slot in earlier:
            shared = next(above for above in step.target.ancestors() if above.contains(slot.site))
            if slot.value and shared.type not in ("if_statement", "switch_body", "switch_block"):
                raise Declined(f"`{step.target.text}` is replaced after it was given a value")

    def _require_only_use(self, variable: Code, steps: list[Write]) -> None:
        """Another reader of the variable would get placeholders with no values."""
        tracer, language = self.tracer, self.tracer.language
        if not tracer.owner(variable).contains(steps[0].target) or (
            tracer.owner(variable) == variable.root
            and language.function_of(steps[0].target) != language.function_of(variable)
        ):
            raise Declined(f"`{variable.text}` is shared between functions")
        loop = variable.inside(*language.loops)
        for mention in tracer.mentions(variable):
            write = language.write_at(mention)
            if write and write not in steps and loop and not loop.contains(steps[0].target):
                raise Declined(f"`{variable.text}` changes between runs of the query")
            if write or mention == variable or mention.start < steps[0].target.start:
                continue
            shares = any(step in steps for step in tracer.steps(mention))
            if shares and not only_looks(language, mention):
                raise Declined(f"`{variable.text}` is used elsewhere too")

    def _require_always_included(self, variable: Code, steps: list[Write], way: _Way) -> None:
        """A piece whose values are collected must not be left out of the statement later."""
        language = self.tracer.language
        conditions = [condition for condition, _ in way.conditions]
        for above in variable.ancestors():
            if above.contains(steps[0].target) or above.contains(self.use):
                break
            if above.type in language.loops:
                raise Declined(f"`{variable.text}` is put into the query repeatedly")
            if above.type in ("if_statement", "switch_statement", "match_statement"):
                conditions.append(above.child("condition") or above)
        for condition in conditions:
            names = {each.text for each in condition.find(language.variable)} - {"len"}
            if names != {variable.text}:
                raise Declined(f"`{variable.text}` is not always part of the query")

    def _string(self, built: Built, way: _Way) -> None:
        values = QueryValues(self.tracer, built)
        original = built.text
        for number in values.quoted_lists:
            original = original.replace(f"('{hole(number)}')", f"({hole(number)})")
        pieces = values.pieces - quoted_holes(original)
        splitter = "|".join(map(hole, pieces)) or "(?!)"
        codes = [*map(self.tracer.language.code_of, built.values)]
        unchanged = list(codes)
        written, position = [], count(1)
        for segment in re.split(f"({splitter})", original):
            if HOLE.fullmatch(segment) and hole_number(segment) in pieces:
                codes[hole_number(segment)] = self._piece(built.values[hole_number(segment)], way)
                written.append(segment)
            else:
                written.append(self._segment(segment, values, codes, way, position))
        text = "".join(written)
        plain = without_placeholders(text)
        self.has_reserved |= any(character in plain for character in self.dialect.reserved)
        if text != built.text or codes != unchanged:
            built.require_rewritable()
            self.replacements.append(self.tracer.language.rewrite(built, text, codes))

    def _piece(self, code: Code, way: _Way) -> str:
        """Walks SQL that stands inside a string, and gives its code with the edits made."""
        earlier = len(self.replacements)
        self.walk(code, way)
        inside = [each for each in self.replacements[earlier:] if lies_in(each, code)]
        for each in inside:
            self.replacements.remove(each)
        return with_edits(code, inside) if inside else self.tracer.language.code_of(code)

    def _segment(
        self, text: str, values: QueryValues, codes: list[str], way: _Way, position: "count[int]"
    ) -> str:
        rewriter = self.rewriter
        rewriter.fragments, rewriter.numbers = values.kept, values.numbers
        rewriter.unsure, rewriter.count = values.unsure, _PROVISIONAL
        rewritten = rewriter.rewrite(text)
        if rewritten is None:
            raise Declined("the query has an open quote, several statements or other placeholders")
        text, provisional = rewritten.text, count(_PROVISIONAL + 1)
        for place, content in enumerate(rewritten.slots):
            slot = Slot(values.built.code, None, (), way.optional, self._condition(way))
            if content is not None:
                value = values.value(content, place in rewritten.bare, self.dialect)
                value = self._with_own_name(value)
                slot = replace(slot, value=value, parts=values.parts(content))
                final, code = self.placeholder(value, next(position))
                if code:
                    final += hole(len(codes))
                    codes.append(code)
                if "{number}" in self.dialect.placeholder:
                    old = self.dialect.placeholder.format(number=next(provisional))
                    text = text.replace(old, final)
            self.slots.append(slot)
        return text

    def _with_own_name(self, value: Value) -> Value:
        """A name that no other placeholder in this file has."""
        taken = {slot.value.name for slot in self.slots if slot.value}
        around = self.tracer.language.function_of(self.use).text
        taken |= set(re.findall(r"(?:(?<!:):|@|%\()(\w+)", around))
        names = (value.name, *(f"{value.name}{number}" for number in range(2, len(taken) + 3)))
        return value._replace(name=next(name for name in names if name not in taken))

    def _condition(self, way: _Way) -> str:
        if len(way.conditions) > 1:
            return NESTED
        for condition, holds in way.conditions:
            return condition.text if holds else self.tracer.language.negated(condition.text)
        return ""


def only_looks(language: Language, mention: Code) -> bool:
    """Whether the code just logs, measures or tests the variable."""
    for above in (mention, *mention.ancestors()):
        call, choice = language.call(above), language.choice(above)
        if call and _SHOWS_OR_MEASURES.fullmatch(call.name):
            return True
        if (choice and choice.condition.contains(mention)) or above.node.field == "condition":
            return True
        if call or above.type in language.statements:
            break
    return False
