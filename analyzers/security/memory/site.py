"""A memory error at one place in a function."""

from dataclasses import dataclass

from analyzers.security.engine.values import FunctionId
from analyzers.security.flow import Step
from retrieval.parsing.span import Span


@dataclass(frozen=True, kw_only=True)
class Site:
    rule: str
    function: FunctionId
    span: Span
    """The code that goes wrong."""
    confidence: float
    detail: str
    """A sentence about this place. The rule's own text follows it."""
    steps: tuple[Step, ...] = ()
    """The evidence, in the order in which it happens."""

    @property
    def identity(self) -> tuple[str, FunctionId, Span]:
        """The same for every path on which it is found."""
        return self.rule, self.function, self.span
