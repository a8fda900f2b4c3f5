"""The names that a module offers to others, and those that a change withdraws."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from analyzers.security.contracts.languages import convention_of, knowledge
from retrieval.change.change import FileChange
from retrieval.index.files import Files
from retrieval.index.index import Index
from retrieval.index.meanings import Meanings, Module
from retrieval.index.names import Names
from retrieval.parsing.facts import EVERYTHING, Definition, FileFacts, Import
from retrieval.parsing.outline import Node
from retrieval.parsing.span import Span

EXPORT = "export"
"""The kind of a definition that stands for a withdrawn name."""
DEFAULT = "default"

_MOST_MODULES = 200
_UNLISTED_EXPORT = re.compile(rb"\bexport\s*(?:=|declare\b|import\b|(?:const|let|var)\s*[{\[])")
_ANY_DEFAULT = re.compile(rb"\bexport\s+default\b|\bexports\b")
_COMMON_EXPORT = re.compile(rb"\bexports\b(?:\.([\w$]+)|(\s*=\s*\{))?")
_KEY = re.compile(rb"(?:(?:async|get|set)\s+)?[\s*\"']*([\w$]+)")
_MADE_NAMES = re.compile(rb"\b(?:globals|locals|vars|exec|setattr)\(|\bsys\.modules\b")


class Modules:
    """The modules of one snapshot. Stricter than the index, which guesses at exports."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.names = Names(Files(index.snapshot, index.store))

    def of(self, path: str, imported: Import) -> Meanings:
        return self.names.resolver(path).module(path, imported)

    def behind(self, modules: Meanings) -> list[str] | None:
        """Their files, and those that they pass on whole. None if any is out of sight."""
        pending, paths = list(modules), []
        for module in pending:
            if not isinstance(module, Module) or len(pending) > _MOST_MODULES:
                return None
            for path in module.paths:
                facts = self._index.facts(path)
                if facts is None:
                    return None
                paths.append(path)
                for wildcard in _wildcards(facts):
                    if not (found := self.of(path, wildcard)):
                        return None
                    pending += [each for each in found if each not in pending]
        return paths

    def lacks(self, module: Module, name: str) -> bool:
        """Whether it is certain that the module offers no such name."""
        paths = list(module.paths) if name == DEFAULT else self.behind((module,))
        has_submodule = module.folders and self.names.step((module,), name)
        if not paths or has_submodule:
            return False
        return all(self._lacks(path, name) for path in paths)

    def _lacks(self, path: str, name: str) -> bool:
        facts, source = self._index.facts(path), self._index.source(path)
        if not facts or not source or facts.unparsed or name in _offered(facts):
            return False
        outline = self._index.outline(path)
        if outline is None or path.endswith(".d.ts"):
            return False
        if convention_of(facts.language).exports == "listed":
            return not _may_export(outline.root, source.utf8, name)
        return not _may_bind(outline.root, source.utf8, name, facts)


def withdrawn_from(file: FileChange, head: Index, base: Index) -> Iterator[Definition]:
    """Each name that the file no longer lists, placed where it did."""
    before, after = base.facts(file.path), head.facts(file.path)
    if not before or not after or not convention_of(before.language).exports:
        return
    kept = _offered(after)
    lost: dict[str, int] = {
        export.name: export.position for export in before.exports if export.name not in kept
    }
    for definition in before.definitions:
        if _is_assigned_export(definition) and definition.name not in kept:
            lost.setdefault(definition.name, definition.span.start)
    passed_on = {each.module for each in _wildcards(after)}
    for imported in before.imports:
        name = imported.alias or imported.name
        is_kept = imported.module in passed_on if name == EVERYTHING else name in kept
        if name and not is_kept and _is_passed_on(base, file.path, imported):
            names = _names_behind(base, file.path, imported) if name == EVERYTHING else [name]
            lost |= {each: _place(base, file.path, imported) for each in names if each not in kept}
    source = base.source(file.path) if lost else None
    for name, position in lost.items():
        line = source.utf8.count(b"\n", 0, position) + 1 if source else 1
        span = Span(start=position, end=position, start_line=line, end_line=line)
        yield Definition(name, name, EXPORT, span, line, line)


def _is_passed_on(index: Index, path: str, imported: Import) -> bool:
    """An import that only serves its own file is dropped too often to look for its users."""
    facts, source = index.facts(path), index.source(path)
    if not facts or not source or convention_of(facts.language).exports == "listed":
        return imported.exported
    name = imported.alias or imported.name or ""
    if imported.scope is not None:
        return False
    is_listed = "__all__" in source.text and re.search(rf"[\"']{re.escape(name)}[\"']", source.text)
    if is_listed or imported.alias == imported.name:
        return True
    is_package = PurePosixPath(path).stem == "__init__"
    return is_package and (name == EVERYTHING or not index.resolve(path, (name,)).external)


def _place(index: Index, path: str, imported: Import) -> int:
    """Of the name itself, since a list of names may take many lines."""
    source, span = index.source(path), imported.span
    name = re.escape(imported.alias or imported.name or "").encode()
    text = source.utf8[span.start : span.end] if source else b""
    found = re.search(rb"(?<![\w./])%b(?![\w.])" % name, text)
    return span.start + (found.start() if found else 0)


def _names_behind(index: Index, path: str, wildcard: Import) -> list[str]:
    modules = Modules(index)
    files = map(index.facts, modules.behind(modules.of(path, wildcard)) or ())
    return sorted({name for facts in files if facts for name in _offered(facts)} - {DEFAULT})


def _offered(facts: FileFacts) -> set[str]:
    if convention_of(facts.language).exports == "listed":
        names = {export.name for export in facts.exports}
        names |= {each.name for each in facts.definitions if _is_assigned_export(each)}
        imports = [each for each in facts.imports if each.exported]
    else:
        names = {each.name for each in facts.definitions if not each.owner and not each.scope}
        imports = [each for each in facts.imports if each.scope is None]
    names |= {each.alias or each.name or each.module.partition(".")[0] for each in imports}
    return names - {EVERYTHING}


def _is_assigned_export(definition: Definition) -> bool:
    is_assigned = definition.signature.startswith(("exports.", "module.exports."))
    return definition.qualified == DEFAULT or is_assigned


def _wildcards(facts: FileFacts) -> list[Import]:
    is_listed = convention_of(facts.language).exports == "listed"
    return [
        each
        for each in facts.imports
        if each.name == EVERYTHING and (each.exported or not is_listed)
    ]


def _may_export(root: Node, text: bytes, name: str) -> bool:
    """In one of the ways that the index does not list."""
    if _UNLISTED_EXPORT.search(text):
        return True
    if name == DEFAULT:
        return any(_is_code(root, found.start()) for found in _ANY_DEFAULT.finditer(text))
    for found in _COMMON_EXPORT.finditer(text):
        if not _is_code(root, found.start()) or found[1] not in (None, name.encode()):
            continue
        if not found[2]:
            return True
        listed = _node_at(root, found.end() - 1)
        members = [each for each in listed.children if "comment" not in each.type]
        keys = [_KEY.match(text, member.span.start) for member in members]
        if listed.type != "object" or any(not key or key[1] == name.encode() for key in keys):
            return True
    return False


def _may_bind(root: Node, text: bytes, name: str, facts: FileFacts) -> bool:
    """By a statement that the index does not take for a definition."""
    if _MADE_NAMES.search(text) or any(word in _offered(facts) for word in knowledge().catch_alls):
        return True
    word = re.compile(rb"(?<![\w.])%b(?![\w(.])" % re.escape(name).encode())
    return any(
        _is_code(root, found.start())
        and not any(each.span.start <= found.start() < each.span.end for each in facts.imports)
        for found in word.finditer(text)
    )


def _is_code(root: Node, position: int) -> bool:
    return not re.search("comment|string", _node_at(root, position).type)


def _node_at(root: Node, position: int) -> Node:
    for child in root.children:
        if child.span.start <= position < child.span.end:
            return _node_at(child, position)
    return root
