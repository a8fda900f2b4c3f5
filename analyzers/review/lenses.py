"""The passes that the model makes over a change. Each asks its own question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from analyzers.request import Profile
from retrieval.change.path_kinds import is_test_path
from retrieval.context.unit import Unit

_PROSE = (".md", ".mdx", ".rst", ".txt", ".adoc")


@dataclass(frozen=True)
class Lens:
    purpose: str
    """Names its calls in the log, and its question in prompts/review/lenses/."""
    reads: Callable[[str], bool]
    follows_guidelines: bool = False
    """Instructions by path go to every lens; the longer guidelines only to these."""
    knows_languages: bool = False

    def chosen(self, units: Sequence[Unit]) -> list[Unit]:
        return [unit for unit in units if self.reads(unit.path)]


def _is_code(path: str) -> bool:
    return not path.lower().endswith(_PROSE)


def _is_shipped_code(path: str) -> bool:
    return _is_code(path) and not is_test_path(path)


_GENERAL = Lens("review", lambda path: True, follows_guidelines=True)
_SECURITY = Lens("security", _is_shipped_code)
_CORRECTNESS = Lens("correctness", _is_code, knows_languages=True)
_ROBUSTNESS = Lens("robustness", _is_code)
_MAINTAINABILITY = Lens("maintainability", lambda path: True, follows_guidelines=True)

LENSES: dict[Profile, tuple[Lens, ...]] = {
    "quiet": (_GENERAL, _SECURITY),
    "balanced": (_MAINTAINABILITY, _CORRECTNESS, _SECURITY),
    "thorough": (_MAINTAINABILITY, _CORRECTNESS, _ROBUSTNESS, _SECURITY),
}
"""The first of each reads every file, and its summary is the review's."""
