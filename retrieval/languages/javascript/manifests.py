"""What `tsconfig.json`, `jsconfig.json` and `package.json` say about where modules are."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from retrieval.index.files import Files
from retrieval.index.layout import folder_of, folders_above, join, nearest_first
from retrieval.lazy import cached_property

_STRING = r'"(?>(?:[^"\\\n]++|\\.)*)"?'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_CONFIG_NAMES = ("tsconfig.json", "jsconfig.json")
_ENTRY_FIELDS = ("source", "module", "main", "types")
_TYPE_CONDITIONS = ("types", "typings")
_DEEPEST = 8


@dataclass(frozen=True)
class _Options:
    base_url: str | None = None
    paths: Mapping[str, Any] = field(default_factory=dict)
    paths_folder: str = ""


class Manifests:
    """Each method gives places without an extension or with one, the likeliest first."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._documents: dict[str, Mapping[str, Any]] = {}
        self._options_by_config: dict[str, _Options] = {}

    def aliased(self, path: str, specifier: str) -> Iterator[str]:
        """By the compiler's `paths` and `baseUrl`."""
        for config in self._configs(path):
            options = self._options(config)
            root = options.paths_folder if options.base_url is None else options.base_url
            yield from (join(root, place) for place in _mapped(options.paths, specifier))
            if options.base_url is not None:
                yield join(options.base_url, specifier)

    def internal(self, path: str, specifier: str) -> Iterator[str]:
        """By the `imports` of the package that holds this file."""
        for folder in folders_above(path):
            imports = self._section(join(folder, "package.json"), "imports")
            yield from (join(folder, place) for place in _mapped(imports, specifier))

    def in_workspace(self, path: str, specifier: str) -> Iterator[tuple[str, str]]:
        """In the repository's package of this name: its folder, and a place within that."""
        name, subpath = _split(specifier)
        for manifest in nearest_first(self._packages.get(name, ()), path)[:1]:
            folder = folder_of(manifest)
            exports = self._document(manifest).get("exports")
            if not isinstance(exports, dict) or not any(key[:1] == "." for key in exports):
                exports = {".": exports}
            places = _mapped(exports, f"./{subpath}" if subpath else ".")
            places += [subpath] if subpath else self.entries(folder)
            yield from ((folder, join(place)) for place in places)

    def entries(self, folder: str) -> list[str]:
        document = self._document(join(folder, "package.json"))
        return [*(place for key in _ENTRY_FIELDS for place in _strings(document.get(key))), "index"]

    def _configs(self, path: str) -> Iterator[str]:
        """The nearest first. A config that only refers to others stands for them."""
        for folder in folders_above(path):
            for config in filter(self._files.exists, (join(folder, n) for n in _CONFIG_NAMES)):
                yield config
                for reference in _strings(self._document(config).get("references")):
                    if reference.endswith(".json"):
                        yield join(folder, reference)

    def _options(self, config: str, depth: int = 0) -> _Options:
        if config in self._options_by_config:
            return self._options_by_config[config]
        # Set at once, so that configs that extend each other come to an end.
        options = self._options_by_config[config] = _Options()
        for extended in _strings(self._document(config).get("extends")):
            if depth < _DEEPEST and (parent := self._extended(config, extended)):
                options = _overlaid(options, self._options(parent, depth + 1))
        own = self._section(config, "compilerOptions")
        base_url, paths = own.get("baseUrl"), own.get("paths")
        folder = folder_of(config)
        options = _overlaid(
            options,
            _Options(
                join(folder, base_url) if isinstance(base_url, str) else None,
                paths if isinstance(paths, dict) else {},
                folder,
            ),
        )
        self._options_by_config[config] = options
        return options

    def _extended(self, config: str, written: str) -> str | None:
        if written.startswith("."):
            places = [join(folder_of(config), written)]
        else:
            name, subpath = _split(written)
            places = [join(folder_of(each), subpath) for each in self._packages.get(name, ())]
        candidates = (p + ending for p in places for ending in ("", ".json", "/tsconfig.json"))
        return next(filter(self._files.exists, candidates), None)

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for manifest in self._files.layout.named("package.json"):
            name = self._document(manifest).get("name") if "node_modules/" not in manifest else None
            if isinstance(name, str):
                found.setdefault(name, []).append(manifest)
        return found

    def _section(self, path: str, key: str) -> Mapping[str, Any]:
        section = self._document(path).get(key)
        return section if isinstance(section, dict) else {}

    def _document(self, path: str) -> Mapping[str, Any]:
        """Empty if the file is absent or broken: its imports are then simply not followed."""
        if path not in self._documents:
            self._documents[path] = _read_json(self._files.text(path))
        return self._documents[path]


def _read_json(text: str) -> Mapping[str, Any]:
    for pattern in (None, _COMMENT, _TRAILING_COMMA):
        text = pattern.sub(lambda found: found[1] or "", text) if pattern else text
        try:
            document = json.loads(text)
        except (ValueError, RecursionError):
            continue
        return document if isinstance(document, dict) else {}
    return {}


def _overlaid(under: _Options, over: _Options) -> _Options:
    if over.base_url is not None:
        under = replace(under, base_url=over.base_url)
    return replace(under, paths=over.paths, paths_folder=over.paths_folder) if over.paths else under


def _mapped(mapping: Mapping[str, Any], specifier: str) -> list[str]:
    """The targets of the exact key, or else of the `*` pattern with the longest prefix."""
    if specifier in mapping:
        return _strings(mapping[specifier])
    for key in sorted(mapping, key=lambda key: -key.find("*")):
        prefix, star, suffix = key.partition("*")
        if star and specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            matched = specifier[len(prefix) : len(specifier) - len(suffix)]
            return [place.replace("*", matched) for place in _strings(mapping[key])]
    return []


def _strings(value: object, depth: int = 0) -> list[str]:
    """Every string within a value. Of conditions, code comes before its type declarations."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=lambda key: key in _TYPE_CONDITIONS)]
    if isinstance(value, list) and depth < _DEEPEST:
        return [text for each in value for text in _strings(each, depth + 1)]
    return [value] if isinstance(value, str) else []


def _split(specifier: str) -> tuple[str, str]:
    """A package's name, and the path within it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join(parts[length:])
