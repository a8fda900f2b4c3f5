"""The questions that each language answers in its own way, with the usual answers.

A language's folder holds a `resolver.py`, whose class `LanguageResolver` extends `Resolver`.
"""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, ClassVar

from retrieval.index.layout import folders_above, name_of
from retrieval.index.meanings import Instance, Meanings, Module
from retrieval.index.targets import Target
from retrieval.parsing.facts import Binding, Import

if TYPE_CHECKING:
    # Resolving is mutually recursive: `Names` asks a resolver, which asks it for further names.
    from retrieval.index.names import Names


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Resolver:
    manifests: ClassVar[tuple[str, ...]] = ()
    """Patterns for the names of the files that mark a package of a monorepo."""
    self_names: ClassVar[frozenset[str]] = frozenset()
    super_names: ClassVar[frozenset[str]] = frozenset()
    sees_members: ClassVar[bool] = False
    """Within a type, its members need no receiver."""
    has_overloads: ClassVar[bool] = False
    has_global_names: ClassVar[bool] = False
    """A name that nothing in sight declares may still be defined in the repository."""
    ignored_in_types: ClassVar[frozenset[str]] = frozenset()
    """Words in a type that tell nothing about its members: `const`, `null`."""
    wrapper_types: ClassVar[frozenset[str]] = frozenset()
    """Generic types that are used as their first argument is: `Optional`, `Promise`."""
    open_types: ClassVar[frozenset[str]] = frozenset()
    """Built-in types that any value may have: `Any`, `Object`."""
    element_methods: ClassVar[frozenset[str]] = frozenset()
    """Methods of built-in containers that give an element."""
    view_methods: ClassVar[frozenset[str]] = frozenset()
    """Methods of built-in containers that give a container of the same elements."""

    def __init__(self, language: str, names: "Names") -> None:
        self.language = language
        self.names = names
        self.files = names.files
        self._projects: dict[str, bool] = {}

    def module(self, path: str, imported: Import) -> Meanings:
        """What the `module` of an import in this file stands for."""
        raise NotImplementedError

    def bound_name(self, imported: Import) -> str | None:
        """The name that an import gives to what it brings."""
        return imported.alias or imported.name

    def imported(self, path: str, imported: Import) -> Meanings:
        """What that name stands for."""
        module = self.module(path, imported)
        return self.names.step(module, imported.name) if imported.name else module

    def in_module(self, module: Module, name: str) -> Meanings:
        """What a module holds under this name."""
        return self.names.top_level(module.paths, name)

    def through_wildcard(self, module: Meanings, name: str) -> Meanings:
        """What a wildcard import of this module brings under a name."""
        return self.names.step(module, name)

    def ambient(self, path: str, name: str) -> Meanings:
        """What a file sees without naming it in an import, such as the rest of its package."""
        return ()

    def undeclared(self, path: str, name: str) -> Meanings:
        """The last resort for a name, after wildcard imports. With nothing, it is built in."""
        return ()

    def complete(self, path: str, found: Meanings) -> Meanings:
        """Adds the definitions behind declarations, as seen from this file."""
        return found

    def called(self, module: Module) -> Meanings:
        """What runs when a module itself is called."""
        return ()

    def parts(self, type_: Target) -> Sequence[Target]:
        """All the definitions that make up a type: partial classes, extensions, reopenings."""
        table = self.files.table(type_.path)
        same = table.members(type_.definition.owner, type_.definition.name) if table else []
        return [type_, *(Target(type_.path, each) for each in same if each != type_.definition)]

    def member_files(self, type_: Target, name: str) -> Iterable[str]:
        """The files in which a member of this part of a type may be defined."""
        return (type_.path,)

    def generated(self, type_: Target, name: str) -> Sequence[Target]:
        """What stands behind a member that is not written out, such as a generated getter."""
        return ()

    def extensions(self, path: str, holders: Meanings, name: str) -> Meanings:
        """Functions that this file may call as if these values had them as methods."""
        return ()

    def is_mixin(self, type_: Target) -> bool:
        """Whether a base's members count as the heir's own: before a parent's, and not `super`."""
        return False

    def type_of(self, target: Target) -> str | None:
        """A definition's type as written, which may be in a comment."""
        return target.definition.type

    def type_of_local(self, path: str, binding: Binding) -> str | None:
        return binding.type

    def member_of(self, holder: Target | Instance, name: str) -> Meanings:
        """A member of a type or of its value, where that is not simply the one of this name."""
        return ()

    def implemented(self, function: Target) -> Sequence[Target]:
        """The declarations that a function fulfils, other than through its type's bases."""
        return ()

    def is_reachable(self, target: Target, path: str) -> bool:
        """Whether code in another file could call this."""
        return target.definition.visibility != "private"

    def other_words(self, target: Target) -> Sequence[str]:
        """Words by which to find the files that import it without using its name."""
        return ()

    def package_of(self, path: str) -> str:
        """The package or namespace that the whole file declares; empty if there is none."""
        table = self.files.table(path)
        return (table.facts.package if table else None) or ""

    def doc_of(self, target: Target) -> str:
        lines = target.definition.doc
        source = self.files.source(target.path) if lines else None
        return source.excerpt(*lines) if source and lines else ""

    def project(self, path: str) -> str:
        """The folder of the monorepo's package that holds this file."""
        return next((folder for folder in folders_above(path) if self.is_project(folder)), "")

    def is_project(self, folder: str) -> bool:
        if folder not in self._projects:
            self._projects[folder] = any(
                fnmatchcase(name_of(path), pattern)
                for pattern in self.manifests
                for path in self.files.layout.files_in(folder)
            )
        return self._projects[folder]
