"""The passes that the model makes over a change. Each asks its own question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from retrieval.change.classify import is_test_path
from retrieval.context.unit import Unit

_PROSE = (".md", ".mdx", ".rst", ".txt", ".adoc")


@dataclass(frozen=True)
class Lens:
    purpose: str
    """Names its calls in the log, and its question in prompts/review/lenses/."""
    reads: Callable[[str], bool]

    def chosen(self, units: Sequence[Unit]) -> list[Unit]:
        return [unit for unit in units if self.reads(unit.path)]


def _is_shipped_code(path: str) -> bool:
    return not is_test_path(path) and not path.lower().endswith(_PROSE)


GENERAL = Lens("review", lambda path: True)
LENSES = (GENERAL, Lens("security", _is_shipped_code))
