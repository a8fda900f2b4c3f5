"""C#'s namespaces, usings, partial classes and extension methods.

A using does not say which names it brings, and many are implicit. So a library's type is known by
its simple name, `File`, also where it is written in full.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from retrieval.index.layout import nearest_first
from retrieval.index.meanings import External, Instance, Meaning, Meanings, Module
from retrieval.index.names import targets_among, types_among, unique
from retrieval.index.targets import Target
from retrieval.index.type_text import read_type
from retrieval.languages.csharp.syntax import TYPES_ONLY
from retrieval.languages.resolver import Resolver, words
from retrieval.parsing.facts import CALLED, EVERYTHING, Binding, Import
from retrieval.parsing.span import Span

_EXTENDED_TYPE = re.compile(r"\(\s*(?:\[[^\]]*\]\s*)*(?:\w+ )?this\s+(?:(?:ref|in) )?([\w.]+)(\[?)")
_TYPE_PARAMETER = re.compile(r"T(?:[A-Z\d]\w*)?")
_PARTIAL = re.compile(r"\bpartial\b")
_PROJECT_USING = re.compile(r'<Using\s+Include="([\w.]+)"')
_PROJECT_REFERENCE = re.compile(r'<ProjectReference\s+Include="[^"]*?([^"/\\]+proj)"')
_LIBRARY_INTERFACE = re.compile(r"I[A-Z]\w*")
_COMPOUND_NAME = re.compile(r"[A-Z]+[a-z]+(?!Async$)[A-Z]")
# Controllers, pages and hubs inherit these from a library, so they only look like types.
_INHERITED_VALUES = words(
    "Clients Context Controls Html HttpContext Items Logger Model ModelState Page Request Response "
    "RouteData Server Session TempData Url User ViewData"
)
_OUTSIDE_EVERY_TYPE = -1
_NOWHERE = Span(0, 0, 1, 1)


class LanguageResolver(Resolver):
    manifests = ("*.csproj",)
    self_names = words("this")
    super_names = words("base")
    sees_members = True
    has_overloads = True
    ignored_in_types = words("in out readonly ref scoped var")
    wrapper_types = words("Nullable Task ValueTask")
    open_types = words("dynamic")
    element_methods = words(
        "Dequeue ElementAt Find First FirstAsync FirstOrDefault FirstOrDefaultAsync GetOrAdd "
        "GetValueOrDefault Last LastOrDefault Peek Pop Single SingleAsync SingleOrDefault"
    )
    view_methods = words(
        "AsEnumerable AsReadOnly Concat Distinct OrderBy OrderByDescending Reverse Skip Take "
        "ThenBy ToArray ToArrayAsync ToList ToListAsync Where"
    )

    def module(self, path: str, imported: Import) -> Meanings:
        """A namespace, or the type of a `using static` or an alias."""
        written = read_type(imported.module, frozenset())
        parts = written[0].parts if written else ()
        name = ".".join(parts).removeprefix("global.")
        return self.names.memo.answer(
            ("csharp using", path, name), lambda: self._named_by_using(path, name)
        )

    def imported(self, path: str, imported: Import) -> Meanings:
        return self.complete(path, self.module(path, imported))

    def in_module(self, module: Module, name: str) -> Meanings:
        """Any other name may be a namespace, as they are not listed. `complete` settles it."""
        if module.paths:
            return self.names.lookup(module.paths[0], name, _OUTSIDE_EVERY_TYPE)
        return self._types_in(module.name, name) or (self._module(module.name, name),)

    def through_wildcard(self, module: Meanings, name: str) -> Meanings:
        return tuple(e for e in super().through_wildcard(module, name) if isinstance(e, Target))

    def ambient(self, path: str, name: str) -> Meanings:
        for namespace in self._namespaces_around(path):
            if found := self._types_in(namespace, name):
                return self._closest(path, found)
            inner = self._module(namespace, name)
            if inner.name in self._namespaces_around(path) or self._is_namespace(inner):
                return (inner,)
        return ()

    def undeclared(self, path: str, name: str) -> Meanings:
        shared = self._project_usings(path)
        if aliases := [each for each in shared if each.alias == name]:
            return self.names.through(path, aliases)
        wildcards = [each for each in shared if each.name == EVERYTHING]
        if found := self.names.through_wildcards(path, wildcards, name):
            return found
        if name in ("global", TYPES_ONLY):
            return (Module(self.language, "", (path,) if name == TYPES_ONLY else ()),)
        roots = {each.module.partition(".")[0] for each in self._usings(path)}
        return (self._module("", name),) if name in roots or name in _library_namespaces() else ()

    def complete(self, path: str, found: Meanings) -> Meanings:
        return tuple(self._settled(path, each) for each in self._closest(path, found))

    def parts(self, type_: Target) -> Sequence[Target]:
        definition = type_.definition
        if definition.kind == "namespace" or not _PARTIAL.search(definition.signature):
            return (type_,)

        def find() -> tuple[Target, ...]:
            project = self.project(type_.path)
            same = self._types_in(definition.owner, definition.name)
            others = [e for e in same if e != type_ and self.project(e.path) == project]
            return (type_, *others)

        return self.names.memo.answer(("csharp parts", type_), find)

    def member_files(self, type_: Target, name: str) -> Iterable[str]:
        if type_.definition.kind != "namespace":
            return (type_.path,)
        found = self._types_in(type_.definition.qualified, name)
        return [each.path for each in self._closest(type_.path, found) if isinstance(each, Target)]

    def extensions(self, path: str, holders: Meanings, name: str) -> Meanings:
        if name == "ConfigureAwait":
            return (External(CALLED, holders),)
        values = [each for each in holders if isinstance(each, Instance | External)]
        if holders and not values:
            return ()
        in_sight = self._namespaces_in_sight(path)
        methods = [
            method
            for method in self._extension_methods(path, name)
            if method.definition.owner.rpartition(".")[0] in in_sight
            or method.definition.owner in in_sight
        ]
        if not methods or any(self._is_called_as_type(path, each, name) for each in values):
            return ()
        return self._closest(path, self._extending(methods, values))

    def type_of(self, target: Target) -> str | None:
        return self._unhidden(target.path, target.definition.type, target.definition.span.start)

    def type_of_local(self, path: str, binding: Binding) -> str | None:
        return self._unhidden(path, binding.type, binding.position)

    def is_reachable(self, target: Target, path: str) -> bool:
        if target.definition.visibility != "private":
            return True
        owner = self.names.owner(target)
        return owner is not None and any(part.path == path for part in self.parts(owner))

    def _unhidden(self, path: str, written: str | None, position: int) -> str | None:
        """A member does not hide the type whose name it has, as in `Color Color { get; }`."""
        name = (written or "").rstrip("?")
        found = targets_among(self.names.lookup(path, name, position)) if name.isalnum() else ()
        return f"{TYPES_ONLY}.{name}" if found and not types_among(found) else written

    def _settled(self, path: str, meaning: Meaning) -> Meaning:
        """What was taken for a namespace, and is none that is known, comes from a library."""
        if isinstance(meaning, Target) and meaning.definition.kind == "namespace":
            return Module(self.language, meaning.definition.qualified)
        if not isinstance(meaning, Module) or not meaning.name:
            return meaning
        start = f"{meaning.name}."
        used = (each.module for each in self._usings(path) if each.name == EVERYTHING)
        known = (*_library_namespaces(), *self._namespaces_around(path), *used)
        if any(f"{each}.".startswith(start) for each in known) or self._is_namespace(meaning):
            return meaning
        return External(_without_library_namespace(meaning.name))

    def _named_by_using(self, path: str, name: str) -> Meanings:
        owner, _, last = name.rpartition(".")
        # A using inside a namespace may leave out that namespace.
        for around in self._namespaces_around(path):
            holder = ".".join(filter(None, (around, owner)))
            if found := self._types_in(holder, last):
                return self._closest(path, found)
            if self._is_namespace(module := self._module(holder, last)):
                return (module,)
        return (Module(self.language, name),)

    def _module(self, namespace: str, name: str) -> Module:
        return Module(self.language, f"{namespace}.{name}" if namespace else name)

    def _defining(self, name: str) -> tuple[str, ...]:
        return self.names.memo.answer(
            ("csharp defining", name),
            lambda: tuple(self.files.search(self.language, name, defined=True)),
        )

    def _types_in(self, owner: str, name: str) -> tuple[Target, ...]:
        """The types of this name in a namespace or a type, from every file."""

        def find() -> tuple[Target, ...]:
            paths = self._defining(name)
            if owner and paths:
                holding = set(self._defining(owner.rpartition(".")[2]))
                paths = tuple(path for path in paths if path in holding)
            found = (each for path in paths for each in self.names.written_in(path, owner, name))
            return types_among(found)

        return self.names.memo.answer(("csharp types", owner, name), find)

    def _is_namespace(self, meaning: Module) -> bool:
        owner, _, name = meaning.name.rpartition(".")

        def find() -> tuple[bool]:
            paths = self._defining(name)
            if paths:
                mentioning = set(self.files.search(self.language, meaning.name, defined=False))
                paths = tuple(path for path in paths if path in mentioning)
            found = (each for path in paths for each in self.names.written_in(path, owner, name))
            return (any(each.definition.kind == "namespace" for each in found),)

        return any(self.names.memo.answer(("csharp namespace", meaning.name), find))

    def _namespaces_around(self, path: str) -> tuple[str, ...]:
        """The file's namespaces and those that hold them, innermost first, then the global one."""

        def find() -> tuple[str, ...]:
            table = self.files.table(path)
            found = {
                ".".join(parts[: length + 1])
                for each in (table.facts.definitions if table else ())
                if each.kind == "namespace" and (parts := each.qualified.split("."))
                for length in range(len(parts))
            }
            return (*sorted(found, key=lambda name: (-len(name), name)), "")

        return self.names.memo.answer(("csharp around", path), find)

    def _namespaces_in_sight(self, path: str) -> tuple[str, ...]:
        def find() -> tuple[str, ...]:
            used = [
                meaning.name if isinstance(meaning, Module) else meaning.definition.qualified
                for imported in self._usings(path)
                if imported.name == EVERYTHING
                for meaning in self.module(path, imported)
                if isinstance(meaning, Module | Target)
            ]
            return (*self._namespaces_around(path), *used)

        return self.names.memo.answer(("csharp in sight", path), find)

    def _usings(self, path: str) -> list[Import]:
        table = self.files.table(path)
        return [*(table.facts.imports if table else ()), *self._project_usings(path)]

    def _project_usings(self, path: str) -> tuple[Import, ...]:
        """Global usings, from the project's code and from its project file."""
        project = self.project(path)

        def find() -> Iterator[Import]:
            for other in self.files.search(self.language, "global using", defined=False):
                if self.project(other) == project and (table := self.files.table(other)):
                    yield from (each for each in table.facts.imports if each.exported)
            for name in _PROJECT_USING.findall(self._project_text(project)):
                yield Import(name, EVERYTHING, None, _NOWHERE)

        return self.names.memo.answer(("csharp global usings", project), lambda: tuple(find()))

    def _project_text(self, project: str) -> str:
        paths = self.files.layout.files_in(project)
        return "".join(self.files.text(path) for path in paths if path.endswith(".csproj"))

    def _closest(self, path: str, found: Meanings) -> Meanings:
        """Where projects define one name: this one's, else a referenced one's, else the nearest."""
        projects = {self.project(each.path) for each in found if isinstance(each, Target)}
        names = {each.definition.qualified for each in found if isinstance(each, Target)}
        if len(projects) < 2 or len(names) > 1:
            return found
        own = self.project(path)
        referenced = {
            self.project(manifest)
            for name in _PROJECT_REFERENCE.findall(self._project_text(own))
            for manifest in self.files.layout.named(name)
        }
        best = nearest_first(projects & {own} or projects & referenced or projects, path)[0]
        return tuple(e for e in found if isinstance(e, Target) and self.project(e.path) == best)

    def _extension_methods(self, path: str, name: str) -> tuple[Target, ...]:
        def find() -> tuple[Target, ...]:
            return tuple(
                each
                for each in self.names.defining(path, name)
                if each.definition.kind == "method"
                and _EXTENDED_TYPE.search(each.definition.signature)
            )

        return self.names.memo.answer(("csharp extensions", name), find)

    def _is_called_as_type(self, path: str, holder: Instance | External, method: str) -> bool:
        """A library's type and its values have one meaning, so the file's calls must tell."""
        table = self.files.table(path)
        if isinstance(holder, Instance) or table is None:
            return False
        name = holder.name.rpartition(".")[2]
        return name not in _INHERITED_VALUES and any(
            call.name == method
            and call.receiver == (name,)
            and not table.bindings(name, call.span.start)
            and not targets_among(self.names.lookup(path, name, call.span.start))
            for call in table.facts.calls
        )

    def _extending(self, methods: list[Target], values: list[Instance | External]) -> Meanings:
        """Those that fit these receivers. With no type to go by, it takes a telling name."""
        extended = {method: _extended_type(method) for method in methods}
        types = [name for value in values for name in self._type_names(value)]
        if fitting := [method for name in types for method in methods if extended[method] == name]:
            return unique(fitting)
        if all(isinstance(each, External) for each in values) and not types:
            # Only a call can make a library give a value of one of the repository's types.
            if values and not any(CALLED in e.name for e in values if isinstance(e, External)):
                methods = [each for each in methods if not self._defining(extended[each])]
            is_one = len({extended[each] for each in methods}) == 1
            return (
                tuple(methods)
                if is_one and _COMPOUND_NAME.match(methods[0].definition.name)
                else ()
            )
        # Which interfaces a library's type implements is not known.
        is_open = any(isinstance(e, External) for value in values for e in self._lineage(value))
        return tuple(
            method
            for method, name in extended.items()
            if _TYPE_PARAMETER.fullmatch(name)
            or name == "object"
            or (is_open and _LIBRARY_INTERFACE.fullmatch(name) and not self._defining(name))
        )

    def _lineage(self, value: Instance | External) -> Iterable[Target | External]:
        return self.names.ancestors(value.type) if isinstance(value, Instance) else (value,)

    def _type_names(self, value: Instance | External) -> list[str]:
        names = [
            e.definition.name if isinstance(e, Target) else e.name for e in self._lineage(value)
        ]
        return [name for name in names if name.isidentifier()]


def _extended_type(method: Target) -> str:
    found = _EXTENDED_TYPE.search(method.definition.signature)
    return found[1].rpartition(".")[2] + found[2] if found else ""


@cache
def _library_namespaces() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("library_namespaces.txt").read_text().split())


def _without_library_namespace(name: str) -> str:
    parts = name.split(".")
    for length in range(len(parts) - 1, 0, -1):
        if ".".join(parts[:length]) in _library_namespaces():
            return ".".join(parts[length:])
    return name
