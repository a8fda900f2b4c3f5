"""The uses of an altered definition that worked in the base and do not in the head.

Only what the index resolves counts, never a guess, and any doubt means silence.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from analyzers.security.contracts.altered import Altered, altered_definitions
from analyzers.security.contracts.calls import arguments_of, misfit
from analyzers.security.contracts.exports import EXPORT
from analyzers.security.contracts.implementers import is_left_behind, overriders
from analyzers.security.contracts.importers import Importers, local_names
from analyzers.security.contracts.languages import convention_of, knowledge
from retrieval.change.change import Change, FileChange
from retrieval.index.index import Index
from retrieval.index.targets import CallSite, Target
from retrieval.lazy import cached_property
from retrieval.parsing.facts import CALLABLE_KINDS, EVERYTHING, CallFact, Definition
from retrieval.parsing.outline import Node

_SURE = 0.85
_MOST_FILES = 30
_MOST_ANCESTORS = 20
_COMMENT_LINE = re.compile(r"\s*(?:#(?!\w)|//|/\*|\*\s)")
_STRING = re.compile(r'"[^"]*"')
_QUALIFIER = re.compile(rb"(?:\w+(?:\.|::))*\Z")
_LONGEST_QUALIFIER = 200


class Use(NamedTuple):
    path: str
    line: int
    """In the head."""
    problem: str
    confidence: float = _SURE


class Uses:
    def __init__(self, change: Change, head: Index, base: Index) -> None:
        self._change = change
        self._head = head
        self._base = base
        self._by_old_path = {file.old_path: file for file in change.files if file.old_path}
        self._roots: dict[str, Node | None] = {}

    def broken(self, altered: Altered) -> list[Use]:
        if altered.old.definition.kind == EXPORT:
            uses = self._of_export(altered)
        else:
            uses = [*self._of_definition(altered), *self._implementations(altered)]
        return sorted({(use.path, use.line): use for use in uses}.values())

    @cached_property
    def _importers(self) -> Importers:
        return Importers(self._head)

    def _of_export(self, altered: Altered) -> list[Use]:
        path, name = altered.file.path, altered.old.definition.name
        problem = f"still expects it among the exports of {path}"
        uses = [Use(user, line, problem) for user, line in self._importers.of(path, name)]
        return [] if uses and self._went_with_its_definition(altered) else uses

    def _went_with_its_definition(self, export: Altered) -> bool:
        """Then the definition's removal is what gets reported."""
        path, old = export.old.path, export.old.definition
        facts = self._base.facts(path)
        values = [each.value for each in (facts.exports if facts else ()) if each.name == old.name]
        value = values[-1] if values else (old.name,)
        return any(
            each.old == target and not each.namesakes and self._of_definition(each)
            for target in self._base.resolve(path, value).targets
            if (file := self._by_old_path.get(target.path))
            for each in altered_definitions(file, self._head, self._base)
        )

    def _implementations(self, altered: Altered) -> Iterator[Use]:
        facts = self._base.facts(altered.old.path)
        if not facts or not convention_of(facts.language).overrides_must_match:
            return
        if altered.old.definition.kind != "method" or altered.has_moved:
            return
        if altered.old.definition.name in knowledge().inherited:
            return
        for owner, method in overriders(altered, self._head, self._base):
            is_behind = is_left_behind(self._head, altered, owner, method)
            if is_behind and not self._has_unseen_members(owner):
                line = method.definition.span.start_line
                yield Use(method.path, line, "still implements its old form")

    def _of_definition(self, altered: Altered) -> list[Use]:
        name = altered.old.definition.name
        may_be_gone = altered.has_moved or (not altered.namesakes and self._is_gone(altered))
        if not may_be_gone and not altered.namesakes and not self._is_inherited(altered):
            return []
        if altered.namesakes and self._is_decorated_otherwise(altered):
            return []
        uses: list[Use] = []
        if may_be_gone:
            paths = [path for path in self._head.mentioning(name) if path != altered.file.path]
            uses += [use for path in paths[:_MOST_FILES] for use in self._names(altered, path)]
        if altered.old.definition.kind != "variable":
            sites = [site for site in self._base.callers(altered.old) if not site.guess]
            uses += filter(None, (self._call(altered, site, may_be_gone) for site in sites))
        return uses

    def _is_gone(self, altered: Altered) -> bool:
        """False if the name may now come from somewhere that the index cannot see."""
        file, old = altered.file, altered.old.definition
        source = None if file.deleted else self._head.source(file.path)
        text = source.text if source else ""
        if _adds(file, old.name) or any(_has_word(text, word) for word in knowledge().catch_alls):
            return False
        facts = None if file.deleted else self._head.facts(file.path)
        if any(
            each.name == EVERYTHING and each.span.start_line in file.added_lines
            for each in (facts.imports if facts else ())
        ):
            return False
        owners = self._owners(altered)
        if not owners:
            return not old.owner or self._is_namespace(altered)
        is_open = any(self._has_unseen_members(owner) for owner in owners)
        return not is_open and old.name not in knowledge().inherited and old.kind != "constructor"

    def _is_inherited(self, altered: Altered) -> bool:
        """Then calls go to an ancestor's definition, which they may not fit."""
        name = altered.old.definition.name
        return any(self._head.member(owner, name) for owner in self._owners(altered))

    def _is_namespace(self, altered: Altered) -> bool:
        facts = self._base.facts(altered.old.path)
        owner = altered.old.definition.owner
        return any(
            each.qualified == owner and each.kind == "namespace"
            for each in (facts.definitions if facts else ())
        )

    def _owners(self, altered: Altered) -> list[Target]:
        """The type that it was a member of, as the head has it."""
        owner, path = altered.old.definition.owner, altered.file.path
        if not owner or altered.file.deleted:
            return []
        facts = self._head.facts(path)
        definitions = facts.definitions if facts else ()
        here = [Target(path, each) for each in definitions if each.qualified == owner]
        found = self._head.resolve(path, tuple(owner.split(".")))
        targets = dict.fromkeys([*here, *(() if found.rest else found.targets)])
        return [target for target in targets if target.definition.kind != "namespace"]

    def _has_unseen_members(self, owner: Target) -> bool:
        """From a library's base class, or made by an annotation that the change adds."""
        file = self._change.by_path.get(owner.path)
        lead = range(owner.definition.first_line, owner.definition.span.start_line + 1)
        if file and not file.added_lines.isdisjoint(lead):
            return True
        lineage = [owner]
        for each in lineage:
            for base in each.definition.bases:
                dotted = re.match(r"[\w.:\\]*", base.lstrip("*"))
                parts = tuple(re.findall(r"\w+", dotted[0] if dotted else ""))
                position = each.definition.span.start - 1
                found = self._head.resolve(each.path, parts, position).targets if parts else ()
                if not found or len(lineage) > _MOST_ANCESTORS:
                    return True
                lineage += [target for target in found if target not in lineage]
        return any(self._head.member(owner, name) for name in knowledge().catch_alls)

    def _is_decorated_otherwise(self, altered: Altered) -> bool:
        """A decorator may supply arguments."""

        def decorators(index: Index, path: str, definition: Definition) -> set[str]:
            source = index.source(path)
            lead = (
                source.excerpt(definition.first_line, definition.span.start_line) if source else ""
            )
            return set(re.findall(r"(?m)^[ \t]*@[\w.]+", lead))

        old = decorators(self._base, altered.old.path, altered.old.definition)
        return any(
            decorators(self._head, altered.file.path, new) - old for new in altered.namesakes
        )

    def _call(self, altered: Altered, site: CallSite, may_be_gone: bool) -> Use | None:
        found = self._in_head(site)
        if found is None:
            return None
        path, call = found
        callees = self._head.callees(path, call)
        if not callees:
            # A call through an interface is not this definition's.
            is_direct = altered.old in self._base.callees(site.path, site.call)
            is_broken = may_be_gone and is_direct and not self._is_touched(path, call)
            return Use(path, call.span.start_line, "still calls it") if is_broken else None
        if any(each.guess or each.definition.kind == "variable" for each in callees):
            return None
        return self._misfit(altered, site, path, call, callees)

    def _misfit(
        self,
        altered: Altered,
        site: CallSite,
        path: str,
        call: CallFact,
        callees: tuple[Target, ...],
    ) -> Use | None:
        callable_ = [each for each in callees if each.definition.kind in CALLABLE_KINDS]
        facts, root = self._head.facts(path), self._root(path)
        if (
            not callable_
            or not facts
            or not root
            or altered.old.definition.kind not in CALLABLE_KINDS
        ):
            return None
        # Default values may be written only where it is declared.
        declared = [each for target in callable_ for each in self._head.overridden(target)]
        callable_ += [each for each in declared if each.definition.kind == "prototype"]
        convention = convention_of(facts.language)
        arguments = arguments_of(self._head, path, root, call, convention)
        if arguments is None or misfit(altered.old.definition, site.call, arguments, convention):
            return None
        problems = [misfit(each.definition, call, arguments, convention) for each in callable_]
        if not all(problems):
            return None
        return Use(path, call.span.start_line, str(problems[0]), convention.confidence)

    def _in_head(self, site: CallSite) -> tuple[str, CallFact] | None:
        """The same call, if the change left it alone."""
        file, span = self._by_old_path.get(site.path), site.call.span
        if file is None:
            return (site.path, site.call) if site.path in self._change.head.entries else None
        first, last = _new_line(file, span.start_line), _new_line(file, span.end_line)
        facts = None if file.deleted or not first or not last else self._head.facts(file.path)
        for call in facts.calls if facts else ():
            is_there = (call.span.start_line, call.span.end_line) == (first, last)
            same_length = call.span.end - call.span.start == span.end - span.start
            if is_there and same_length and call.name == site.call.name:
                return file.path, call
        return None

    def _is_touched(self, path: str, call: CallFact) -> bool:
        """Whether the change may have given the call's names another meaning in its own file."""
        file = self._change.by_path.get(path)
        holders = [word for word in call.receiver[:1] if word not in knowledge().own_object]
        words = [call.name, *holders]
        return file is not None and any(_adds(file, word) for word in words)

    def _names(self, altered: Altered, path: str) -> Iterator[Use]:
        """Imports and other uses that are no calls, in a file that is the same on both sides."""
        if path in self._change.by_path:
            return
        for parts, position, line, verb in self._mentions(path, altered.old.definition):
            before = self._base.resolve(path, parts, position)
            if altered.old in before.targets and not before.rest:
                after = self._head.resolve(path, parts, position)
                if not after.targets or after.rest:
                    yield Use(path, line, f"still {verb} it")

    def _mentions(
        self, path: str, old: Definition
    ) -> Iterator[tuple[tuple[str, ...], int, int, str]]:
        facts, source = self._head.facts(path), self._head.source(path)
        if facts is None or source is None:
            return
        for imported in facts.imports:
            if imported.name == old.name and not imported.exported:
                span = imported.span
                yield (imported.alias or old.name,), span.end, span.start_line, "imports"
        local = local_names(facts)
        root, text = self._root(path), source.utf8
        for node in _leaves_named(root, text, old.name.encode()) if root else ():
            start, end = node.span.start, node.span.end
            qualifier = _QUALIFIER.search(text, max(0, start - _LONGEST_QUALIFIER), start)
            first = qualifier.start() if qualifier else start
            parts = tuple(re.findall(r"\w+", text[first:end].decode()))
            is_member = text[:first].rstrip().endswith((b".", b"->"))
            is_clear = (
                len(parts) > 1 or node.type == "type_identifier" or text[end : end + 1] == b"."
            )
            if is_clear and not is_member and parts[0] not in local:
                yield parts, start, node.span.start_line, "uses"

    def _root(self, path: str) -> Node | None:
        if path not in self._roots:
            outline = self._head.outline(path)
            self._roots[path] = outline.root if outline else None
        return self._roots[path]


def _leaves_named(root: Node, text: bytes, name: bytes) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if text.find(name, node.span.start, node.span.end) < 0:
            continue
        pending += node.children
        is_whole = node.span.end - node.span.start == len(name)
        if is_whole and not node.children and re.search("identifier|constant|^name$", node.type):
            yield node


def _new_line(file: FileChange, old_number: int) -> int | None:
    """None for a line that was removed."""
    shift = 0
    for hunk in file.hunks:
        if old_number < hunk.old_start + (hunk.old_count == 0):
            break
        for line in hunk.lines:
            if line.old_number == old_number:
                return line.new_number
        shift += hunk.new_count - hunk.old_count
    return old_number + shift


def _adds(file: FileChange, word: str) -> bool:
    """Whether the file's new code holds the word. Comments and messages do not count."""
    added = (line.text for hunk in file.hunks for line in hunk.lines if line.marker == "+")
    return any(
        _has_word(_STRING.sub(lambda text: "" if " " in text[0] else text[0], line), word)
        for line in added
        if word in line and not _COMMENT_LINE.match(line)
    )


def _has_word(text: str, word: str) -> bool:
    return word in text and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) is not None
