"""C++'s names: C's includes, and namespaces and classes that are spread over many files."""

import re
from collections.abc import Iterable, Sequence

from retrieval.index.layout import nearest_first, stem_of
from retrieval.index.meanings import External, Instance, Meanings
from retrieval.index.names import inside, targets_among, types_among, unique
from retrieval.index.targets import Target
from retrieval.languages.c.resolver import LanguageResolver as CResolver
from retrieval.languages.resolver import words
from retrieval.parsing.facts import CALLED, EVERYTHING, TYPE_KINDS, Import

_STANDARD = "std"
_MOST_FILES = 60
_MOST_DEFINITIONS = 6
_SOURCE_EXTENSIONS = (".cc", ".cpp", ".cxx", ".c++", ".c")
_INLINE_ENDINGS = ("-inl.h", ".inl", ".ipp")
_POINTER_METHODS = words("get lock release value")


class LanguageResolver(CResolver):
    self_names = words("this")
    sees_members = True
    has_overloads = True
    ignored_in_types = CResolver.ignored_in_types | words("auto class constexpr typename")
    wrapper_types = words(
        "Member Persistent WeakMember WeakPersistent "
        "ComPtr Handle Local NoDestructor QPointer QScopedPointer QSharedPointer RefPtr StatusOr "
        "WeakPtr expected intrusive_ptr not_null optional raw_ptr raw_ref reference_wrapper "
        "scoped_refptr shared_ptr unique_ptr weak_ptr"
    )
    element_methods = words("at back begin emplace_back front top")

    def module(self, path: str, imported: Import) -> Meanings:
        """A header, or what `using` or a namespace alias names."""
        if _is_include(imported):
            return super().module(path, imported)
        parts = imported.module.lstrip(":").split("::")
        if parts[0] == _STANDARD:
            # The standard library goes by its bare names, whether or not `using` brought them.
            return (External(".".join(parts[1:]) or _STANDARD),)
        return self.names.memo.answer(
            ("using", path, imported), lambda: self.names.dotted(path, parts, imported.span.start)
        )

    def bound_name(self, imported: Import) -> str | None:
        is_using = "::" in imported.module and imported.name is None
        return imported.alias or (imported.module.rpartition("::")[2] if is_using else None)

    def ambient(self, path: str, name: str) -> Meanings:
        if name == _STANDARD:
            return (External(name),)
        found = targets_among(super().ambient(path, name))
        # Any one opening of a namespace stands for all of them.
        return found[:1] if found and found[0].definition.kind == "namespace" else found

    def undeclared(self, path: str, name: str) -> Meanings:
        """What an included header's `using namespace` brings, or a class declared ahead."""
        for header in self.included(path):
            table = self.files.table(header)
            wildcards = [each for each in (table.wildcards if table else ()) if not each.scope]
            if found := inside(self.names.through_wildcards(header, wildcards, name)):
                return found
        if not re.search(rf"(?:class|struct) {re.escape(name)};", self.files.text(path)):
            return ()
        return tuple(
            e for e in types_among(self.names.defining(path, name)) if not e.definition.owner
        )

    def parts(self, type_: Target) -> Sequence[Target]:
        return [type_] if type_.definition.kind == "namespace" else super().parts(type_)

    def member_files(self, type_: Target, name: str) -> Iterable[str]:
        if type_.definition.kind != "namespace":
            return (*self._paired(type_.path), type_.path)
        qualified = type_.definition.qualified
        if self.names.written_in(type_.path, qualified, name):
            return (type_.path,)
        # What only a source file declares is that file's own.
        defining = self.files.search("c", name, defined=True)
        headers = [path for path in defining if not path.endswith(_SOURCE_EXTENSIONS)]
        return nearest_first(headers, type_.path)[:_MOST_FILES]

    def member_of(self, holder: Target | Instance, name: str) -> Meanings:
        """A smart pointer is taken for what it points to, and so are its own methods' results."""
        if isinstance(holder, Instance) and name in _POINTER_METHODS:
            return self.names.member(holder.type, name) or (External(CALLED, (holder,)),)
        if isinstance(holder, Target) and holder.definition.kind == "namespace":
            # A project opens a library's namespace to declare or specialise a few of its names.
            outside = External(f"{holder.definition.qualified}.{name}")
            return self.names.member(holder, name) or (outside,)
        return ()

    def complete(self, path: str, found: Meanings) -> Meanings:
        """Definitions come before declarations."""
        defined = {each.definition.qualified for each in targets_among(found) if _has_code(each)}
        behind = [
            definition
            for each in targets_among(found)
            if each.definition.kind == "prototype" and each.definition.qualified not in defined
            for definition in self._bodies(each)
        ]
        first = sorted(found, key=lambda each: not isinstance(each, Target) or not _has_code(each))
        return unique([*behind, *first]) if behind or defined else super().complete(path, found)

    def implemented(self, function: Target) -> Sequence[Target]:
        owner = self.names.owner(function)
        if owner is None or not _has_code(function):
            return super().implemented(function)
        members = self.names.own_members(owner, function.definition.name)
        count = len(function.definition.parameters)
        return [e for e in members if not _has_code(e) and len(e.definition.parameters) == count]

    def _paired(self, header: str) -> list[str]:
        sources = [
            path
            for ending in _SOURCE_EXTENSIONS + _INLINE_ENDINGS
            for path in self.files.layout.named(stem_of(header) + ending)
            if path != header
        ]
        return [each for each in nearest_first(sources, header) if header in self.included(each)]

    def _bodies(self, declared: Target) -> tuple[Target, ...]:
        """A definition may leave out the namespaces that its file is `using`."""
        definition = declared.definition

        def fitting(targets: Iterable[Target]) -> tuple[Target, ...]:
            return tuple(
                each
                for each in targets
                if _has_code(each)
                and each.definition.kind != "macro"
                and f".{definition.qualified}".endswith(f".{each.definition.qualified}")
                and bool(each.definition.owner) == bool(definition.owner)
            )[:_MOST_DEFINITIONS]

        def find() -> tuple[Target, ...]:
            paired = [
                Target(path, each)
                for path in self._paired(declared.path)
                if (table := self.files.table(path))
                for each in table.named(definition.name)
            ]
            return fitting(paired) or fitting(self.names.defining(declared.path, definition.name))

        return self.names.memo.answer(("bodies", declared), find)


def _has_code(target: Target) -> bool:
    definition = target.definition
    if definition.kind in ("prototype", "namespace", "variable", "field", *TYPE_KINDS):
        return False
    return not definition.signature.endswith(";")


def _is_include(imported: Import) -> bool:
    return imported.name != EVERYTHING and not imported.alias and "::" not in imported.module
