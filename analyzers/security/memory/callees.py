"""What a call runs: a library function, a function of the repository, or a macro."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from analyzers.security.engine.program import Program
from analyzers.security.engine.values import FunctionId
from analyzers.security.memory.declarations import Declarations
from analyzers.security.memory.library import Described, library
from retrieval.index.targets import Target
from retrieval.parsing import form
from retrieval.parsing.facts import TYPE_KINDS
from retrieval.parsing.span import Span


@dataclass(frozen=True)
class Callee:
    described: Described | None = None
    function: FunctionId | None = None
    constructs: Target | None = None
    is_macro: bool = False
    """It may assign to its arguments, and need not use them."""
    may_not_return: bool = False


class Callees:
    def __init__(self, program: Program, declarations: Declarations) -> None:
        self._program, self._declarations = program, declarations
        self._by_name: dict[tuple[str, str], Callee] = {}
        self._by_span: dict[tuple[str, Span], Callee] = {}

    def of(self, path: str, call: form.Call) -> Callee:
        if call.name is None:
            return Callee()
        named = self._named(path, call.name) if call.base == form.GLOBALS else Callee()
        if self._program.language(path) != "cpp" or named.is_macro:
            return named
        if (path, call.span) not in self._by_span:
            self._by_span[path, call.span] = self._in_context(path, call, named)
        return self._by_span[path, call.span]

    def _in_context(self, path: str, call: form.Call, named: Callee) -> Callee:
        """Namespaces, classes and overloads make a name mean different things."""
        fact = self._program.call_at(path, call.span)
        targets = self._program.index.callees(path, fact) if fact else ()
        sure = [each for each in targets if not each.guess]
        if named.described and not any(each.definition.owner for each in sure):
            return named
        is_only_declared = all(each.definition.kind == "prototype" for each in sure)
        if is_only_declared and call.base == form.GLOBALS and call.name:
            sure = list(self._program.index.resolve(path, (call.name,), call.span.start).targets)
        count, doubtful = len(call.arguments), _is_doubtful(call.name or "")
        if made := next((each for each in sure if each.definition.kind in TYPE_KINDS), None):
            return Callee(function=self.method(made, made.definition.name, count), constructs=made)
        return Callee(function=self._only(sure, count), may_not_return=doubtful)

    def method(self, owner: Target, name: str, count: int) -> FunctionId | None:
        return self._only(self._program.index.member(owner, name), count)

    def _only(self, targets: Sequence[Target], count: int) -> FunctionId | None:
        """The one definition that takes so many arguments."""
        found = {
            function
            for each in targets
            if len(each.definition.parameters) == count or len(targets) == 1
            if (function := self._program.function_of(each))
        }
        return found.pop() if len(found) == 1 else None

    def _named(self, path: str, name: str) -> Callee:
        if (path, name) not in self._by_name:
            self._by_name[path, name] = Callee()
            self._by_name[path, name] = self._resolved(path, name)
        return self._by_name[path, name]

    def _resolved(self, path: str, name: str) -> Callee:
        known = library()
        if described := known.by_name.get(name) or self._of_family(path, name):
            return Callee(described)
        doubtful = _is_doubtful(name)
        targets = self._declarations.targets(path, name)
        found = [function for each in targets if (function := self._program.function_of(each))]
        if len(found) == 1:
            return Callee(function=found[0], may_not_return=doubtful)
        if described := known.matching(name):
            return Callee(described)
        macros = [each for each in targets if each.definition.kind == "macro"]
        aliases = self._declarations.aliases(path, name) if macros else []
        meanings = [self._named(path, alias) for alias in aliases]
        if len(meanings) == 1 or (meanings and all(each.described for each in meanings)):
            return meanings[0]
        texts = [self._program.text(each.path, each.definition.span) for each in macros]
        jumps = any(re.search(known.file.jump, text) for text in texts)
        is_macro = bool(macros) or (not targets and name.isupper())
        return Callee(is_macro=is_macro, may_not_return=doubtful or jumps)

    def _of_family(self, path: str, name: str) -> Described | None:
        prefix, mark, plain = name.rpartition("_")
        described = library().by_name.get(plain)
        if not mark or described is None or described.label or described.does == "exit":
            return None
        marker = prefix + mark + library().file.family_marker
        return described if self._declarations.targets(path, marker) else None


def _is_doubtful(name: str) -> bool:
    return bool(re.search(library().file.may_not_return, name))
