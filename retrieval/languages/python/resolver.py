"""Python's imports: packages, `src` layouts, namespace packages and scripts."""

import builtins
import sys
from collections.abc import Iterator

from retrieval.index.layout import folder_of, folders_above, join, name_of, nearest_first
from retrieval.index.meanings import External, Meanings, Module
from retrieval.index.targets import Target
from retrieval.languages.resolver import Resolver, words
from retrieval.parsing.facts import Import

_SOURCE_FOLDERS = ("src", "lib", "python")
_NEVER_INSTALLED = words("doc docs example examples fixtures samples test testdata tests")


class LanguageResolver(Resolver):
    manifests = ("pyproject.toml", "setup.py", "setup.cfg")
    self_names = words("self cls Self")
    super_names = words("super")
    ignored_in_types = words("None")
    wrapper_types = words("Optional Union Annotated Awaitable ClassVar Final Type type Mapped")
    open_types = words("Any object")
    element_methods = words("get pop popleft setdefault")
    view_methods = words("values copy")

    def module(self, path: str, imported: Import) -> Meanings:
        return self._module(path, imported.module.replace(" ", ""))

    def bound_name(self, imported: Import) -> str | None:
        return imported.alias or imported.name or imported.module.partition(".")[0]

    def imported(self, path: str, imported: Import) -> Meanings:
        if imported.name is None and imported.alias is None:
            return self._module(path, imported.module.partition(".")[0])
        return super().imported(path, imported)

    def in_module(self, module: Module, name: str) -> Meanings:
        for path in module.paths:
            if found := self._declared(path, name):
                return found
        if below := self._below(module.folders, f"{module.name}.{name}", name):
            return (below,)
        for path in module.paths:
            table = self.files.table(path)
            wildcards = reversed(table.wildcards) if table else ()
            if found := self.names.through_wildcards(path, wildcards, name):
                return found
        # A folder that only looks like a namespace package does not hide an installed one.
        is_own = module.paths or module.name.startswith(".")
        return () if is_own else (External(f"{module.name}.{name}"),)

    def undeclared(self, path: str, name: str) -> Meanings:
        table = self.files.table(path)
        if table is None or hasattr(builtins, name):
            return ()
        modules = [module for each in table.wildcards for module in self.module(path, each)]
        outside = tuple(module for module in modules if isinstance(module, External))
        return self.names.step(outside, name) if len(outside) == 1 else ()

    def complete(self, path: str, found: Meanings) -> Meanings:
        """A later `def` replaces an earlier one, as with `@overload`."""
        functions = [
            each
            for each in found
            if isinstance(each, Target) and each.definition.kind in ("function", "method")
        ]
        is_repeated = len({(each.path, each.definition.qualified) for each in functions}) == 1
        return found[::-1] if is_repeated and len(functions) == len(found) else found

    def is_reachable(self, target: Target, path: str) -> bool:
        """A leading underscore is only advice."""
        return True

    def _declared(self, path: str, name: str) -> Meanings:
        defined = self.names.top_level((path,), name)
        if any(each.definition.kind != "variable" for each in defined):
            return defined
        imports = [each for each in self.names.named_imports(path, name) if each.scope is None]
        return (self.names.through(path, imports) if imports else ()) or defined

    def _module(self, path: str, dotted: str) -> Meanings:
        def find() -> Meanings:
            if dotted.startswith("."):
                module = self._relative(path, dotted)
                return (module,) if module else ()
            return (self._absolute(path, dotted) or External(dotted),)

        return self.names.memo.answer(("python module", path, dotted), find)

    def _relative(self, path: str, dotted: str) -> Module | None:
        name = dotted.lstrip(".")
        folder = join(folder_of(path), *[".."] * (len(dotted) - len(name) - 1))
        if name:
            return self._below((folder,), dotted, name.replace(".", "/"))
        return Module(self.language, dotted, self._sources(join(folder, "__init__")), (folder,))

    def _absolute(self, path: str, dotted: str) -> Module | None:
        top = dotted.partition(".")[0]
        roots = list(dict.fromkeys(self._roots(path, top)))
        # A script called `requests.py` that imports `requests` does not mean itself.
        roots = [root for root in roots if join(root, f"{top}.py") != path]
        module = self._below(tuple(roots), dotted, dotted.replace(".", "/"))
        is_hidden = module is not None and not module.paths and top in sys.stdlib_module_names
        return None if is_hidden else module

    def _roots(self, path: str, top: str) -> Iterator[str]:
        """The folders that may be on `sys.path` when this file runs, the likeliest first."""
        if top in sys.stdlib_module_names:
            if not self._is_package(folder_of(path)):
                yield folder_of(path)
            return
        for folder in folders_above(path):
            if not folder or not self._is_package(folder) or self.is_project(folder):
                yield folder
                yield from (join(folder, name) for name in _SOURCE_FOLDERS)
        layout = self.files.layout
        namesakes = [*layout.folders_ending_in(top), *layout.named(f"{top}.py")]
        yield from (folder_of(p) for p in nearest_first(namesakes, path) if self._is_installed(p))
        # A script that lies in a package still has its own folder on the path.
        if not self.files.exists(join(folder_of(path), "__init__.py")) or self._is_script(path):
            yield folder_of(path)

    def _below(self, folders: tuple[str, ...], name: str, relative: str) -> Module | None:
        """The first module or package at this place; failing that, a namespace package."""
        places = [join(folder, relative) for folder in folders]
        for place in places:
            if sources := self._sources(join(place, "__init__")):
                return Module(self.language, name, sources, (place,))
            if sources := self._sources(place):
                return Module(self.language, name, sources)
        portions = tuple(place for place in places if self.files.layout.is_folder(place))
        return Module(self.language, name, (), portions) if portions else None

    def _sources(self, stem: str) -> tuple[str, ...]:
        return tuple(path for path in (f"{stem}.py", f"{stem}.pyi") if self.files.exists(path))

    def _is_package(self, folder: str) -> bool:
        return self.files.exists(join(folder, "__init__.py"))

    def _is_installed(self, place: str) -> bool:
        """Whether a package or module is likely to be importable from anywhere."""
        root = folder_of(place)
        if not _NEVER_INSTALLED.isdisjoint(root.split("/")):
            return False
        if self.is_project(folder_of(root) if name_of(root) in _SOURCE_FOLDERS else root):
            return True
        return self._is_package(place) and not any(map(self._is_package, folders_above(place)))

    def _is_script(self, path: str) -> bool:
        return "__main__" in self.files.text(path)
