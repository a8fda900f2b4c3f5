"""C's names: what a file includes, and the definitions behind prototypes."""

from collections.abc import Sequence

from retrieval.index.layout import folder_of, join, nearest_first, stem_of
from retrieval.index.meanings import External, Meaning, Meanings, Module
from retrieval.index.names import targets_among, unique
from retrieval.index.targets import Target
from retrieval.languages.registry import extension_of
from retrieval.languages.resolver import Resolver, words
from retrieval.parsing.facts import TYPE_KINDS, Import

_MOST_HEADERS = 400
_MOST_DEFINITIONS = 6
_SOURCE_EXTENSIONS = (".c", ".cc", ".cpp", ".cxx")
_STANDARD_HEADERS = words(
    "assert.h ctype.h errno.h fcntl.h float.h limits.h locale.h math.h signal.h stdarg.h stdbool.h "
    "stddef.h stdint.h stdio.h stdlib.h string.h time.h unistd.h wchar.h"
)


class LanguageResolver(Resolver):
    manifests = ("configure.ac", "conanfile.*", "vcpkg.json", "library.json")
    has_global_names = True
    ignored_in_types = words("const volatile struct union enum")
    open_types = words("void")

    def module(self, path: str, imported: Import) -> Meanings:
        header = self._header(path, imported.module)
        if header is None:
            return (External(imported.module.strip("<>")),)
        return (Module(self.language, header, (header,)),)

    def ambient(self, path: str, name: str) -> Meanings:
        return self.names.top_level(self.included(path), name)

    def complete(self, path: str, found: Meanings) -> Meanings:
        """Code comes first, then macros, which often only rename it, then declarations."""
        targets = targets_among(found)
        defined = {_name(each) for each in targets if _rank(each) == 0}
        definitions = [
            definition
            for each in targets
            if _is_declaration(each) and _name(each) not in defined
            for definition in self._definitions(path, each)
        ]
        return unique([*definitions, *sorted(found, key=_rank)])

    def parts(self, type_: Target) -> Sequence[Target]:
        """`typedef struct Node Node;` in one header may be filled in by another file."""
        parts = super().parts(type_)
        definition = type_.definition
        is_opaque = definition.type == definition.name and len(parts) == 1
        if not is_opaque:
            return parts
        others = self.names.defining(type_.path, definition.name)
        return [type_, *[each for each in others if each.definition.kind == "class"][:1]]

    def implemented(self, function: Target) -> Sequence[Target]:
        definition = function.definition
        if definition.kind in TYPE_KINDS or _is_declaration(function):
            return ()
        return [
            declared
            for path in (function.path, *self.included(function.path))
            for declared in self.names.written_in(path, definition.owner, definition.name)
            if _is_declaration(declared)
        ]

    def is_reachable(self, target: Target, path: str) -> bool:
        is_source = extension_of(target.path) in _SOURCE_EXTENSIONS
        is_local = target.definition.visibility == "private" or target.definition.kind == "macro"
        return not (is_source and is_local)

    def included(self, path: str) -> tuple[str, ...]:
        """The files that this one includes, at any depth, the nearest first."""

        def find() -> tuple[str, ...]:
            found = {path: None}
            level = [path]
            while level and len(found) < _MOST_HEADERS:
                self.files.load(level)
                headers = (header for each in level for header in self._directly_included(each))
                level = [header for header in dict.fromkeys(headers) if header not in found]
                found.update(dict.fromkeys(level))
            return tuple(found)[1:_MOST_HEADERS]

        return self.names.memo.answer(("included", path), find)

    def _directly_included(self, path: str) -> tuple[str, ...]:
        def find() -> tuple[str, ...]:
            table = self.files.table(path)
            imports = table.facts.imports if table else ()
            return tuple(filter(None, (self._header(path, each.module) for each in imports)))

        return self.names.memo.answer(("includes", path), find)

    def _header(self, path: str, written: str) -> str | None:
        """The build's include path is not known, so the nearest file that fits is taken."""
        name = written.strip("<>").replace("\\", "/")
        if written.startswith("<"):
            if name in _STANDARD_HEADERS:
                return None
        elif self.files.exists(beside := join(folder_of(path), name)):
            return beside
        tail = join(name).replace("../", "")
        fitting = [each for each in self.files.layout.ending_in(tail) if each != path]
        return next(iter(nearest_first(fitting, path)), None)

    def _definitions(self, path: str, declared: Target) -> list[Target]:
        def find() -> tuple[Target, ...]:
            stem = stem_of(declared.path)
            paired = [
                found
                for ending in _SOURCE_EXTENSIONS
                for source in self.files.layout.named(stem + ending)
                for found in self.names.written_in(source, definition.owner, definition.name)
            ]
            # Only when the header's own source lacks it is the whole repository read.
            return fitting(paired) or fitting(self.names.defining(declared.path, definition.name))

        def fitting(targets: list[Target]) -> tuple[Target, ...]:
            return tuple(
                each
                for each in targets
                if _name(each) == definition.qualified
                and not _is_declaration(each)
                and each.definition.kind not in (*TYPE_KINDS, "macro")
                and (each.definition.visibility != "private" or bool(definition.owner))
            )

        definition = declared.definition
        if definition.visibility == "private" and not definition.owner:
            return []
        found = self.names.memo.answer(("definitions", declared), find)
        order = nearest_first({each.path for each in found}, path)
        return sorted(found, key=lambda each: order.index(each.path))[:_MOST_DEFINITIONS]


def _name(target: Target) -> str:
    return target.definition.qualified


def _rank(meaning: Meaning) -> int:
    if not isinstance(meaning, Target):
        return 0
    return 2 if _is_declaration(meaning) else int(meaning.definition.kind == "macro")


def _is_declaration(target: Target) -> bool:
    definition = target.definition
    is_extern = definition.kind == "variable" and definition.signature.startswith("extern ")
    return definition.kind == "prototype" or is_extern
