"""One run of one function: where it is, and what it has observed."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from analyzers.security.engine.program import Program
from analyzers.security.engine.values import FunctionId
from analyzers.security.flow import Step
from analyzers.security.memory import arithmetic
from analyzers.security.memory.declarations import UNKNOWN, Declarations
from analyzers.security.memory.paths import Path
from analyzers.security.memory.site import Site
from analyzers.security.memory.values import Buffer, Layout, Symbols, Value
from retrieval.languages.c import layouts
from retrieval.parsing.span import Span

_LONGEST_QUOTE = 60


class Stop(Exception):
    """The path goes no further: the program ends or crashes here."""


@dataclass(frozen=True)
class Protection:
    """The tests that an access relies on."""

    rule: str
    span: Span
    tests: int
    guard: Span | None


@dataclass
class Observed:
    sites: list[Site] = field(default_factory=list)
    protections: list[Protection] = field(default_factory=list)


class Frame:
    def __init__(
        self, program: Program, declarations: Declarations, symbols: Symbols, function: FunctionId
    ) -> None:
        self.program, self.declarations, self.symbols = program, declarations, symbols
        self.function = function
        self.prepared = declarations.prepared(function)
        self.shared = program.shared_variables(function)
        """Closures may change these at any time."""
        self.observed = Observed()
        """By the instruction that is running, on the path that is running."""
        self.notes_protections = False

    def value(self, path: Path, variable: str) -> Value:
        if variable not in path:
            path[variable] = self.conformed(self.symbols.unknown(), self.layout(variable))
        return path[variable]

    def layout(self, variable: str) -> Layout:
        spelled = self.prepared.function.types.get(layouts.VARIABLE + variable)
        return self.declarations.layout(self.function.path, spelled) if spelled else UNKNOWN

    def conformed(self, value: Value, layout: Layout) -> Value:
        """The value as one of that type."""
        if layout.kind == "integer":
            return arithmetic.as_integer(self.symbols, value, layout)
        element = layout if layout.kind == "record" else layout.element
        if element is None or element is value.element:
            return value
        buffer = value.buffer
        if buffer and buffer.is_counted:
            stride = self.declarations.size(element)
            if value.element is not None:
                buffer = None
            elif stride:
                symbol = self.symbols.computed("*", buffer.symbol, self.symbols.named(stride))
                buffer = Buffer(buffer.size * stride, symbol, buffer.step)
        return replace(value, element=element, buffer=buffer)

    def storage(self, symbol: int, layout: Layout, step: Step | None = None) -> Value:
        """A pointer to an array or a record of that type."""
        if layout.kind != "array":
            return Value(symbol, symbol, is_nonzero=True, element=layout)
        buffer = None
        # A length of one, or none, marks an array that goes on past the end of its record.
        if layout.length and layout.length.high > 1:
            stride = self.declarations.size(layout.element)
            size = arithmetic.times(self.symbols, layout.length, stride or 1)
            buffer = Buffer(size.high, size.symbol, step, is_counted=stride is None)
        return Value(symbol, symbol, is_nonzero=True, element=layout.element, buffer=buffer)

    def step(self, span: Span, note: str) -> Step:
        return Step(self.function.path, span, note)

    def quote(self, span: Span) -> str:
        text = " ".join(self.program.text(self.function.path, span).replace("`", "'").split())
        return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[:_LONGEST_QUOTE]}…`"

    def report(
        self, rule: str, span: Span, confidence: float, problem: str, *causes: Step | None
    ) -> None:
        """`problem` completes a sentence that starts with the code."""
        steps = (*filter(None, causes), self.step(span, f"This {problem}"))
        self.observed.sites.append(
            Site(
                rule=rule,
                function=self.function,
                span=span,
                confidence=confidence,
                detail=f"{self.quote(span)} {problem}.",
                steps=steps,
            )
        )

    def relies_on(self, rule: str, span: Span, tests: int, guard: Span | None) -> None:
        if self.notes_protections:
            self.observed.protections.append(Protection(rule, span, tests, guard))
