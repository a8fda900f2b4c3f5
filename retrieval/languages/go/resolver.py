"""Go's packages: modules, the files of one folder, and interfaces that are met implicitly."""

import re
from collections.abc import Iterable, Sequence

from retrieval.index.layout import folder_of, join, nearest_first
from retrieval.index.meanings import External, Meanings, Module
from retrieval.index.names import targets_among
from retrieval.index.targets import Target
from retrieval.languages.resolver import Resolver, words
from retrieval.lazy import cached_property
from retrieval.parsing.facts import Import

_MODULE_LINE = re.compile(r'^[ \t]*module\s+"?([^\s"]+)', re.MULTILINE)
_LOCAL_REPLACEMENT = re.compile(r"(\S+)(?:[ \t]+v\S+)?[ \t]*=>[ \t]*(\.\S*)")
_VERSION = re.compile(r"[/.]v\d+$")
_DECORATION = re.compile(r"^go-|[-.]go$")
_PREDECLARED = words(
    "append bool byte cap clear close copy delete error float32 float64 int int32 int64 len make "
    "max min new nil panic print println recover rune string uint uint32 uint64 uint8"
)
_STANDARD_FOLDERS = words(
    "archive compress container crypto database debug encoding go hash html image io log math mime "
    "net os path regexp runtime sync testing text time unicode"
)


class LanguageResolver(Resolver):
    manifests = ("go.mod",)
    ignored_in_types = words("chan")
    open_types = words("any interface struct func")

    def module(self, path: str, imported: Import) -> Meanings:
        def find() -> Meanings:
            folder = self._folder(path, imported.module)
            sources = self._sources(folder, tests=False) if folder is not None else ()
            if not sources:
                return (External(imported.module),)
            return (Module(self.language, imported.module, sources),)

        return self.names.memo.answer(("go module", folder_of(path), imported.module), find)

    def bound_name(self, imported: Import) -> str | None:
        last = _VERSION.sub("", imported.module).rpartition("/")[2]
        return imported.alias or _DECORATION.sub("", last)

    def ambient(self, path: str, name: str) -> Meanings:
        return self.names.top_level(self._package_files(path), name)

    def undeclared(self, path: str, name: str) -> Meanings:
        """A package need not be named after its folder."""
        table = self.files.table(path)
        if table is None or name in _PREDECLARED:
            return ()
        for imported in table.facts.imports:
            if imported.alias is not None or imported.name is not None:
                continue
            for module in self.module(path, imported):
                if isinstance(module, Module) and self.package_of(module.paths[0]) == name:
                    return (module,)
                if isinstance(module, External) and module.name.endswith(f"/{name}"):
                    return (module,)
        return ()

    def member_files(self, type_: Target, name: str) -> Iterable[str]:
        return self._package_files(type_.path)

    def implemented(self, function: Target) -> Sequence[Target]:
        owner = self.names.owner(function)
        if owner is None or owner.definition.kind == "interface":
            return ()
        found = [
            method
            for method in self.names.defining(function.path, function.definition.name)
            if len(method.definition.parameters) == len(function.definition.parameters)
            and method.definition.parent is not None
            and (interface := self.names.owner(method)) is not None
            and interface.definition.kind == "interface"
            and self._satisfies(owner, interface)
        ]
        order = nearest_first({each.path for each in found}, function.path)
        return sorted(found, key=lambda each: order.index(each.path))

    def is_reachable(self, target: Target, path: str) -> bool:
        if folder_of(path) == folder_of(target.path):
            return True
        return target.definition.visibility == "public" and not _is_test(target.path)

    def _satisfies(self, type_: Target, interface: Target) -> bool:
        for part in targets_among(self.names.ancestors(interface)):
            table = self.files.table(part.path)
            for method in table.facts.definitions if table else ():
                if method.kind == "method" and method.owner == part.definition.qualified:
                    counts = [
                        len(each.definition.parameters)
                        for each in self.names.member(type_, method.name)
                    ]
                    if len(method.parameters) not in counts:
                        return False
        return True

    def _package_files(self, path: str) -> tuple[str, ...]:
        def find() -> tuple[str, ...]:
            sources = self._sources(folder_of(path), tests=_is_test(path))
            self.files.load(sources)
            package = self.package_of(path)
            return tuple(each for each in sources if self.package_of(each) == package)

        return self.names.memo.answer(("go package", path), find)

    def _sources(self, folder: str, *, tests: bool) -> tuple[str, ...]:
        paths = self.files.layout.files_in(folder)
        return tuple(p for p in paths if p.endswith(".go") and (tests or not _is_test(p)))

    def _folder(self, path: str, imported: str) -> str | None:
        if imported.startswith("."):
            return join(folder_of(path), imported)
        prefix = imported
        while prefix:
            if folders := self._modules.get(prefix):
                nearest = nearest_first([f"{folder}/" for folder in folders], path)[0]
                return join(nearest.strip("/"), imported[len(prefix) + 1 :])
            prefix = folder_of(prefix)
        if self._modules or "/" not in imported:
            return None
        # With no go.mod, as in a diff of a few files, the path's end may still name a folder.
        parts = imported.split("/")
        tails = ("/".join(parts[start:]) for start in range(1, len(parts)))
        is_standard = parts[0] in _STANDARD_FOLDERS
        return None if is_standard else next(filter(self.files.layout.is_folder, tails), None)

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        """The folders of the repository's modules, by the path that imports them."""
        found: dict[str, list[str]] = {}
        for manifest in self.files.layout.named("go.mod"):
            text, folder = self.files.text(manifest), folder_of(manifest)
            if declared := _MODULE_LINE.search(text):
                found.setdefault(declared[1], []).append(folder)
            for line in text.splitlines():
                if "=>" in line and (replaced := _LOCAL_REPLACEMENT.search(line[:400])):
                    found.setdefault(replaced[1], []).append(join(folder, replaced[2]))
        return found


def _is_test(path: str) -> bool:
    return path.endswith("_test.go")
