"""From changed files to units, each with the snippets that its strategy chose."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from retrieval.change.change import FileChange
from retrieval.context.settings import ContextSettings
from retrieval.context.splitting import split_file
from retrieval.context.unit import Unit

if TYPE_CHECKING:
    from retrieval.index.index import Index


@dataclass(frozen=True)
class Context:
    units: tuple[Unit, ...]
    notes: tuple[str, ...] = ()


def build_context(
    files: Sequence[FileChange], index: "Index", settings: ContextSettings
) -> Context:
    """`index` is that of the head. A file that is skipped or has no hunks gets no unit."""
    files = [file for file in files if file.skip is None]
    return Context(tuple(unit for file in files for unit in split_file(file, settings.unit_size)))
