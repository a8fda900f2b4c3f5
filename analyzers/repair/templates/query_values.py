"""Tells, of the values in a SQL string, which are data and which are SQL themselves."""

import re
from dataclasses import dataclass

from analyzers.repair.templates.defaults import defaults_of
from analyzers.repair.templates.language import Value
from analyzers.repair.templates.sql import Dialect, quoted_holes
from analyzers.repair.templates.strings import HOLE, Built, hole_number
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from retrieval.lazy import cached_property

_ESCAPED = re.compile(
    r"""(?i)(addslashes|escape_?string|escape_?literal|esc_sql|\bquote|\.escape)\(|["`]''["`]|\\\\'"""
)
_CONSTANT = re.compile(r"([\w$]+(\.|::|->))*[A-Z][A-Z0-9_]+")
_TRUTH = re.compile(r"(?i)(is|has)_?\w+|done|active|enabled|completed|published|archived|public")
_TYPED = re.compile(r"(?i)\w*(uuid|date|time|_at|_id)|id|day|since|until|\w+(?-i:Id|At)")


@dataclass(frozen=True)
class QueryValues:
    tracer: Tracer
    built: Built

    @cached_property
    def pieces(self) -> set[int]:
        """The holes that hold SQL, unless they stand between quotes."""
        return {number for number, value in enumerate(self.built.values) if self._is_sql(value)}

    @cached_property
    def quoted_lists(self) -> set[int]:
        """The holes of `IN ('…')` whose items are joined with the quotes between them."""
        listed = re.findall(rf"(?i)\bIN\s*\('({HOLE.pattern})'\)", self.built.text)
        joins = {
            hole_number(mark): self._join(self.built.values[hole_number(mark)]) for mark in listed
        }
        return {
            number
            for number, join in joins.items()
            if join and re.search("', ?'", join[0].text) and self.tracer.is_input(join[1])
        }

    @cached_property
    def kept(self) -> set[int]:
        """The holes that must not be bound even between quotes."""
        kept = {number for number, value in enumerate(self.built.values) if self._stays(value)}
        return kept if self.tracer.language.binds_numbers else kept | self.built.numeric

    @cached_property
    def numbers(self) -> set[int]:
        is_number = self.tracer.is_number
        known = {number for number, value in enumerate(self.built.values) if is_number(value)}
        return known | self.built.numeric

    @cached_property
    def unsure(self) -> set[int]:
        """Where these stand between no quotes, they may be `NULL`, a column or a function."""
        is_input = self.tracer.is_input
        others = {number for number, value in enumerate(self.built.values) if not is_input(value)}
        return others - self.numbers if self.tracer.language.binds_numbers else others

    def parts(self, content: str) -> tuple[Code, ...]:
        return tuple(self.built.values[hole_number(mark)] for mark in HOLE.findall(content))

    def value(self, content: str, is_bare: bool, dialect: Dialect) -> Value:
        """What to bind, so that the database gets what it read from the text before."""
        language, parts = self.tracer.language, self.parts(content)
        name = name_of(parts[0].text)
        if not HOLE.fullmatch(content):
            codes = [*map(language.code_of, self.built.values)]
            return Value(language.string(content, codes, self.built.code), name=name)
        code = language.code_of(parts[0])
        is_number = hole_number(content) in self.numbers
        if is_bare and not is_number:
            self._require_no_keyword(parts[0], dialect)
        if dialect.types_text and (not is_number if is_bare else _TYPED.fullmatch(name)):
            raise Declined(f"`{code}` would be bound as text, and its column may have another type")
        if self.tracer.is_text(parts[0]) or (is_number and is_bare):
            return Value(code, name=name)
        if is_bare and _TRUTH.fullmatch(name):
            raise Declined(f"`{code}` may be a truth value, which drivers bind in different ways")
        # A driver that fills the placeholders in itself writes an object as a list of settings.
        is_as_it_was = is_bare and "?" not in dialect.reserved
        return Value(code if is_as_it_was else language.as_text(code), name=name)

    def _require_no_keyword(self, value: Code, dialect: Dialect) -> None:
        """Between no quotes `NULL` or `now()` is SQL, but once it is bound it is only text."""
        defaults = [text for text in defaults_of(self.tracer, value) if re.search(r"[^\d.-]", text)]
        keywords = ("true", "false", "null") if "?" in dialect.reserved else ("true", "false")
        origins = [each.text for each in self.tracer.origins(value) if each.text in keywords]
        if words := defaults + origins:
            raise Declined(f"`{value.text}` may be `{words[0]}`, which is SQL and not a value")

    def _join(self, value: Code) -> tuple[Code, Code] | None:
        """The separator and the list, if it is joined here or in its variable's one assignment."""
        language = self.tracer.language
        steps = self.tracer.steps(value) if language.is_variable(value) else []
        if [step.kind for step in steps] == ["set"] and steps[0].values:
            value = steps[0].values[0]
        return language.joined(language.unwrapped(value))

    def _is_sql(self, value: Code) -> bool:
        language = self.tracer.language
        if self._join(value):
            return True
        texts = [language.read(origin) for origin in self.tracer.origins(value)]
        return any(text and re.search(r"[^\d.]", text.plain) for text in texts)

    def _stays(self, value: Code) -> bool:
        language = self.tracer.language
        if _CONSTANT.fullmatch(value.text):
            return True
        for part in self.tracer.ingredients(value):
            joined = language.joined(part)
            built = language.read(joined[0] if joined else part)
            if built and "'" in built.plain and (joined or built.values):
                return True
            if language.call(part) and _ESCAPED.search(part.text):
                return self._is_quoted(value)
        return False

    def _is_quoted(self, value: Code) -> bool:
        """Escaping protects nothing outside quotes, unless it adds them itself."""
        from_function = any(
            re.search(r"(?i)(\bquote|\.escape|escape_?literal)\(", part.text)
            for part in self.tracer.ingredients(value)
        )
        return from_function or self.built.values.index(value) in quoted_holes(self.built.text)


def name_of(code: str) -> str:
    words = re.findall(r"[A-Za-z_]\w*", re.sub(r"\.\w+\(\)", "", code))
    last = words[-1].lstrip("_") if words else ""
    return last or "value"
