"""What strategies look in, shared by the units of one change."""

from collections.abc import Sequence
from functools import cached_property

from retrieval.change.change import FileChange
from retrieval.context.search import ChunkSearch
from retrieval.context.settings import Embedder
from retrieval.index.index import Index


class Codebase:
    def __init__(
        self, index: Index, files: Sequence[FileChange], embedder: Embedder | None
    ) -> None:
        self.index = index
        self.store = index._files._store
        self.changed_paths = frozenset(file.path for file in files)
        self.embedder = embedder

    @cached_property
    def search(self) -> ChunkSearch:
        return ChunkSearch(self.index, self.store._folder / "search")

    def close(self) -> None:
        if "search" in vars(self):
            self.search.close()
