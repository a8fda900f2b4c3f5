"""The `none` strategy: the diff alone."""

from retrieval.context.candidate import Candidate
from retrieval.context.codebase import Codebase
from retrieval.context.focus import Focus


def choose(_focus: Focus, _codebase: Codebase) -> list[Candidate]:
    return []
