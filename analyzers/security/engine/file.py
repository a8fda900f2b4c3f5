"""One lowered file, with its functions, calls and assignments arranged for look-up."""

from analyzers.security.engine.usage import Usage, usage_of
from retrieval.lazy import cached_property
from retrieval.parsing.enclosing import Enclosing
from retrieval.parsing.facts import (
    TYPE_KINDS,
    CallFact,
    FileFacts,
)
from retrieval.parsing.form import Field, FileForm, Store
from retrieval.parsing.span import Span


class File:
    def __init__(self, form: FileForm, facts: FileFacts) -> None:
        definitions = facts.definitions
        self._facts = facts
        self.functions = functions = form.functions
        self.limits = form.limits
        self.by_name: dict[str, list[int]] = {}
        for position, function in enumerate(functions):
            self.by_name.setdefault(function.name, []).append(position)
        self.positions = {each.span: at for at, each in enumerate(functions) if at}
        self.definitions = {each.span: each for each in definitions if each.kind not in TYPE_KINDS}
        self._usages: dict[int, Usage] = {}

    def usage(self, position: int) -> Usage:
        if position not in self._usages:
            self._usages[position] = usage_of(self.functions[position])
        return self._usages[position]

    @cached_property
    def enclosing(self) -> Enclosing:
        return Enclosing([function.span for function in self.functions])

    @cached_property
    def calls(self) -> dict[Span, CallFact]:
        return {call.span: call for call in self._facts.calls}

    @cached_property
    def constructors(self) -> dict[str, list[int]]:
        constructors: dict[str, list[int]] = {}
        for position, function in enumerate(self.functions):
            if function.is_constructor:
                constructors.setdefault(function.name.rpartition(".")[0], []).append(position)
        return constructors

    @cached_property
    def children(self) -> dict[int, list[int]]:
        children: dict[int, list[int]] = {}
        for position, function in enumerate(self.functions):
            if function.parent is not None:
                children.setdefault(function.parent, []).append(position)
        return children

    @cached_property
    def stores(self) -> dict[str, list[tuple[int, Store]]]:
        """By the name of a field or global, each assignment to it with its function."""
        stores: dict[str, list[tuple[int, Store]]] = {}
        for position, function in enumerate(self.functions):
            for block in function.blocks:
                for each in block.instructions:
                    if isinstance(each, Store) and isinstance(each.key, Field):
                        stores.setdefault(each.key.name, []).append((position, each))
        return stores
