"""Java's packages and imports. A class is found by its file's name, so few files are parsed."""

import re
from collections.abc import Sequence

from retrieval.index.layout import folder_of, join, nearest_first
from retrieval.index.meanings import External, Meanings, Module
from retrieval.index.targets import Target
from retrieval.languages.resolver import Resolver, words
from retrieval.parsing.facts import Import

_MOST_MISPLACED = 4
_ACCESSOR = re.compile(r"(?:get|set|is)([A-Z])(\w*)")
_DOMAINS = words("com org net io dev edu gov app")
_IMPLICIT = words(
    "Boolean Character Class Double Exception IllegalArgumentException IllegalStateException "
    "Integer Long Math Object Override Runnable Runtime RuntimeException String StringBuilder "
    "System Thread Throwable Void"
)


class LanguageResolver(Resolver):
    manifests = ("pom.xml", "build.gradle", "build.gradle.kts")
    self_names = words("this")
    super_names = words("super")
    sees_members = True
    has_overloads = True
    ignored_in_types = words("extends super final var")
    element_methods = words(
        "block computeIfAbsent get getFirst getLast getOrDefault join next orElse orElseGet "
        "orElseThrow peek poll pop remove take"
    )
    view_methods = words("filter findAny findFirst iterator sorted stream toList values")

    def module(self, path: str, imported: Import) -> Meanings:
        """A package, or the class whose members are imported."""
        return self._qualified(path, imported.module)

    def imported(self, path: str, imported: Import) -> Meanings:
        return self._qualified(path, f"{imported.module}.{imported.name}")

    def in_module(self, module: Module, name: str) -> Meanings:
        full_name = f"{module.name}.{name}"
        origin = join(module.folders[0], name) if module.folders else ""
        return self._in_package(origin, module.name, name) or self._package(full_name)

    def ambient(self, path: str, name: str) -> Meanings:
        return self._in_package(path, self.package_of(path), name)

    def undeclared(self, path: str, name: str) -> Meanings:
        if name[:1].islower():
            # The start of a full name, such as `com.example.Store`.
            return self._package(name) if name in _DOMAINS else ()
        if name in _IMPLICIT:
            return ()
        # A class that is not public may lie in a file of another name.
        beside = self.files.layout.files_in(folder_of(path))
        return self.names.top_level([each for each in beside if each.endswith(".java")], name)

    def through_wildcard(self, module: Meanings, name: str) -> Meanings:
        return tuple(e for e in super().through_wildcard(module, name) if isinstance(e, Target))

    def generated(self, type_: Target, name: str) -> Sequence[Target]:
        """Lombok writes the accessors of a field."""
        accessor = _ACCESSOR.fullmatch(name)
        if accessor is None:
            return ()
        members = self.names.member(type_, accessor[1].lower() + accessor[2])
        return [each for each in members if each.definition.kind == "field"]

    def _qualified(self, path: str, dotted: str) -> Meanings:
        def find() -> Meanings:
            parts = dotted.split(".")
            for length in range(1, len(parts)):
                found: Meanings = self._in_package(path, ".".join(parts[:length]), parts[length])
                if found:
                    for part in parts[length + 1 :]:
                        found = self.names.step(found, part)
                    return found
            return self._package(dotted)

        return self.names.memo.answer(("java name", self.project(path), dotted), find)

    def _package(self, name: str) -> Meanings:
        folders = self.files.layout.folders_ending_in(name.replace(".", "/"))
        return (Module(self.language, name, (), tuple(folders)),) if folders else (External(name),)

    def _in_package(self, origin: str, package: str, name: str) -> tuple[Target, ...]:
        """A top-level class. Of several with one full name, the nearest is taken."""
        named = nearest_first(self.files.layout.named(f"{name}.java"), origin)
        folder = package.replace(".", "/")
        likely: Sequence[str] = [each for each in named if folder_of(each).endswith(folder)]
        for path in likely or named[:_MOST_MISPLACED]:
            if self.package_of(path) == package:
                return self.names.top_level((path,), name)
        return ()
