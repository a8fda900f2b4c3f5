"""A snapshot as the engine sees it: functions, classes and names, looked up through the index."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from analyzers.security.engine.catalog import Catalog, catalog_of, last_part
from analyzers.security.engine.declarations import Declarations
from analyzers.security.engine.file import File
from analyzers.security.engine.settings import Settings, read_settings
from analyzers.security.engine.usage import Usage
from analyzers.security.engine.values import Class, Code, FunctionId, Library, Namespace, Place
from analyzers.security.specs.loading import has_specs
from analyzers.security.specs.schema import Spec
from retrieval.change.path_kinds import is_test_path
from retrieval.index.index import Index
from retrieval.index.targets import Target
from retrieval.languages.registry import extension_of, has_lowering, language_of
from retrieval.parsing.facts import (
    CALLABLE_KINDS,
    TYPE_KINDS,
    UNKNOWN,
    CallFact,
    Definition,
)
from retrieval.parsing.form import GLOBALS, Function, Instruction, Store
from retrieval.parsing.span import Span

Meaning = tuple[Place | Library | Namespace | Class | Code, tuple[str, ...]]
"""What the start of a dotted name is, and the parts that are left."""

_MOST_TARGETS = 16
_MAX_NAME_PARTS = 12


class Program:
    def __init__(self, index: Index, specs: Sequence[Spec]) -> None:
        self.index = index
        self._specs = specs
        self._catalogs: dict[tuple[str, ...], Catalog] = {}
        self._files: dict[str, File | None] = {}
        self._declarations: dict[str, Declarations | None] = {}
        self._languages: dict[str, tuple[str, ...]] = {}
        self._meanings: dict[Namespace, list[Meaning]] = {}
        self._first_uses: dict[tuple[FunctionId, str], int] = {}
        self._type_names: dict[tuple[str, str, str], Namespace] = {}
        self._described: dict[FunctionId, str | None] = {}
        self._settings: dict[tuple[str, ...], Settings] = {}
        self._mentions: dict[tuple[tuple[str, ...], str], list[str]] = {}

    def language(self, path: str) -> str | None:
        """The file's language, if that has a lowering and specs."""
        return next(reversed(self._kin(path)), None)

    def _kin(self, path: str) -> tuple[str, ...]:
        """The names of the file's family and language."""
        if path not in self._languages:
            source = None if extension_of(path) else self.index.source(path)
            language = language_of(path, source.utf8 if source else b"")
            kin = (language.family, language.name) if language and has_lowering(language) else ()
            is_known = any(map(has_specs, kin)) or any(spec.language in kin for spec in self._specs)
            self._languages[path] = tuple(dict.fromkeys(kin)) if is_known else ()
        return self._languages[path]

    def catalog(self, path: str) -> Catalog:
        kin = self._kin(path)
        if kin not in self._catalogs:
            self._catalogs[kin] = catalog_of(kin, self._specs)
        return self._catalogs[kin]

    def settings(self, path: str) -> Settings:
        """The settings that this file's language reads."""
        endings = self.catalog(path).setting_files
        if endings not in self._settings:
            self._settings[endings] = read_settings(self.index, endings)
        return self._settings[endings]

    def file(self, path: str) -> File | None:
        if path not in self._files:
            form = self.index.form(path) if self.language(path) else None
            facts = self.index.facts(path) if form else None
            self._files[path] = File(form, facts) if form and facts else None
        return self._files[path]

    def declarations(self, path: str) -> Declarations | None:
        if path not in self._declarations:
            facts = self.index.facts(path) if self.language(path) else None
            self._declarations[path] = Declarations(facts) if facts else None
        return self._declarations[path]

    def _may_hold(self, path: str, name: str) -> bool:
        """False if the file need not be lowered to know that its code does not use the name."""
        if path in self._files or not name.isidentifier():
            return True
        source = self.index.source(path)
        return source is not None and name.encode() in source.utf8

    def mentioning(self, path: str, word: str) -> Sequence[str]:
        """The files that hold the word and that this one can call, without tests."""
        family = self._kin(path)[:1]
        if (family, word) not in self._mentions:
            found = self.index.mentioning(word, near=path)
            self._mentions[family, word] = [each for each in found if not is_test_path(each)]
        return self._mentions[family, word]

    def file_of(self, function: FunctionId) -> File:
        file = self.file(function.path)
        assert file is not None, "a function's id is only made from its file"
        return file

    def functions(self, path: str) -> list[FunctionId]:
        file = self.file(path)
        return [FunctionId(path, at) for at in range(len(file.functions) if file else 0)]

    def users(self, name: str, paths: Iterable[str]) -> list[FunctionId]:
        """The functions in these files that mention a name."""
        return [
            function
            for path in paths
            for function in self._spelling(path, name)
            if name in self.usage(function).mentions
        ]

    def _spelling(self, path: str, name: str) -> list[FunctionId]:
        """The functions whose text holds the name. That is far cheaper to find than their usage."""
        source, wanted = self.index.source(path), name.encode()
        text = source.utf8 if source else b""
        file = self.file(path) if wanted in text else None
        if file is None:
            return []
        places = (found.span() for found in re.finditer(re.escape(wanted), text))
        holding = {position for place in places for position in file.enclosing.around(*place)}
        return [FunctionId(path, position) for position in sorted(holding)]

    def function(self, function: FunctionId) -> Function:
        return self.file_of(function).functions[function.position]

    def positions_named(self, path: str, name: str) -> Sequence[int]:
        """In ascending order."""
        file = self.file(path)
        return file.by_name.get(name, ()) if file else ()

    def instructions_within(self, function: FunctionId, span: Span) -> list[Instruction]:
        blocks = self.function(function).blocks
        return [each for block in blocks for each in block.instructions if span.contains(each.span)]

    def usage(self, function: FunctionId) -> Usage:
        return self.file_of(function).usage(function.position)

    def definition(self, function: FunctionId) -> Definition | None:
        return self.file_of(function).definitions.get(self.function(function).span)

    def function_of(self, target: Target) -> FunctionId | None:
        file = self.file(target.path)
        position = file.positions.get(target.definition.span) if file else None
        return None if position is None else FunctionId(target.path, position)

    def innermost(self, path: str, span: Span) -> FunctionId | None:
        """The function that holds this code."""
        file = self.file(path)
        if file is None:
            return None
        inner = sorted(filter(None, file.enclosing.around(span.start, span.end)))
        return FunctionId(path, max(inner, key=lambda at: file.functions[at].span.start, default=0))

    def text(self, path: str, span: Span) -> str:
        source = self.index.source(path)
        return source.utf8[span.start : span.end].decode(errors="replace") if source else ""

    def annotation_text(self, function: FunctionId) -> str:
        definition, source = self.definition(function), self.index.source(function.path)
        if definition is None or source is None:
            return ""
        return source.excerpt(definition.first_line, definition.signature_end_line)

    def described(self, function: FunctionId) -> str | None:
        """The name under which a spec describes a function of the repository, if one does."""
        if function not in self._described:
            self._described[function] = self._spec_name(function)
        return self._described[function]

    def _spec_name(self, function: FunctionId) -> str | None:
        """Any tail of its path will do. Shorter names could be chance, except in a user's spec."""
        catalog, name = self.catalog(function.path), self.function(function).name
        parts = function.path.removesuffix(extension_of(function.path)).split("/")
        tails = [".".join([*parts[start:], name]) for start in range(len(parts))]
        found = [tail for tail in tails if tail in catalog.behaviours]
        if catalog.own_names and name:
            facts = self.index.facts(function.path)
            for holder in (parts[:-1], (facts.package or "").split(".") if facts else []):
                whole = [*holder, *name.split(".")]
                tails += [".".join(whole[start:]) for start in range(len(whole))]
            found += [
                each for each in (*tails, f"*.{last_part(name)}") if each in catalog.own_names
            ]
        return next(iter(found), None)

    def writers(self, path: str, field: str) -> tuple[FunctionId, ...]:
        """The functions of a file that assign to a field or global of this name."""
        return tuple(dict.fromkeys(FunctionId(path, at) for at, _ in self._stores(path, field)))

    def is_written_once(self, path: str, field: str) -> bool:
        return len(self._stores(path, field)) == 1

    def _stores(self, path: str, field: str) -> Sequence[tuple[int, Store]]:
        file = self.file(path) if self._may_hold(path, field) else None
        return file.stores.get(field, ()) if file else ()

    def shared_variables(self, function: FunctionId) -> dict[str, Place]:
        """The variables that it shares with closures, each with the frame that holds it."""
        file = self.file_of(function)
        own = [
            name
            for child in file.children.get(function.position, ())
            for name in file.functions[child].captures
        ]
        holders = {}
        for name in [*own, *file.functions[function.position].captures]:
            position = function.position
            while name in file.functions[position].captures:
                parent = file.functions[position].parent
                if parent is None:
                    break
                position = parent
            holders[name] = Place("closure", (function.path, position))
        return holders

    def namespace(self, function: FunctionId, name: str, span: Span) -> Namespace:
        """A name as a function sees it. Within a function, one look-up serves every use."""
        position = self._first_uses.setdefault((function, name), span.start)
        return Namespace(function.path, (name,), position)

    def type_name(self, function: FunctionId, written: str) -> Namespace:
        """A type as a function sees it. One look-up serves the methods of a class."""
        declared = self.function(function)
        key = (function.path, declared.name.rpartition(".")[0], written)
        if key not in self._type_names:
            parts = tuple(written.split("."))
            self._type_names[key] = Namespace(function.path, parts, declared.span.start)
        return self._type_names[key]

    def meanings(self, name: Namespace) -> list[Meaning]:
        if name not in self._meanings:
            self._meanings[name] = self._resolve(name)
        return self._meanings[name]

    def _resolve(self, name: Namespace) -> list[Meaning]:
        resolution = self.index.resolve(name.path, name.parts, name.position)
        targets = [each for each in resolution.targets if each.definition.kind != "namespace"]
        if targets:
            return [
                (self._meaning_of(target), resolution.rest) for target in targets[:_MOST_TARGETS]
            ]
        if resolution.targets and resolution.rest:
            # A library's namespace, which the repository adds to as well.
            return [(Library(self.catalog(name.path).canonical(".".join(name.parts))), ())]
        first = name.parts[0]
        if resolution.external in (None, first) and self._assigns_global(name.path, first):
            return [(Place("module", (name.path,), (first,)), name.parts[1:])]
        if resolution.external is not None:
            return [(Library(self.catalog(name.path).canonical(resolution.external)), ())]
        return [(name if len(name.parts) < _MAX_NAME_PARTS else Library(first), ())]

    def _assigns_global(self, path: str, name: str) -> bool:
        """Whether the file sets a name that the index has no definition for."""
        return any(store.base == GLOBALS for _, store in self._stores(path, name))

    def _meaning_of(self, target: Target) -> Place | Library | Class | Code:
        definition = target.definition
        if definition.kind in TYPE_KINDS:
            return Class(target.path, definition.qualified)
        if definition.kind in CALLABLE_KINDS and (function := self.function_of(target)):
            return Code(function)
        file = self.declarations(target.path)
        if file is None or definition.kind in ("function", "method"):
            return Library(definition.qualified)
        return Place("module", (target.path,), file.storage(definition.qualified))

    def class_place(self, owner: Class) -> Place:
        file = self.declarations(owner.path)
        return Place("module", (owner.path,), file.storage(owner.name) if file else (owner.name,))

    def owner(self, function: FunctionId) -> Class | None:
        """The instance that a method is called on."""
        if not any(each.kind == "receiver" for each in self.function(function).parameters):
            return None
        name = self.function(function).name.rpartition(".")[0]
        declarations = self.declarations(function.path)
        if declarations and name in declarations.classes:
            return Class(function.path, name, is_instance=True)
        start = self.function(function).span.start
        meanings = (
            self.meanings(Namespace(function.path, (last_part(name),), start)) if name else []
        )
        found = next((each for each, _ in meanings if isinstance(each, Class)), None)
        return found and found._replace(is_instance=True)

    def guessed_callee(self, path: str, span: Span) -> FunctionId | None:
        """The one function that a call on a receiver of unknown type can mean."""
        call = self.call_at(path, span)
        targets = self.index.callees(path, replace(call, receiver=(UNKNOWN,))) if call else ()
        return self.function_of(targets[0]) if len(targets) == 1 else None

    def indexed_callees(self, path: str, span: Span) -> list[FunctionId]:
        """What the index is sure that a call runs. It knows types that the form does not show."""
        call = self.call_at(path, span)
        targets = (
            [each for each in self.index.callees(path, call) if not each.guess] if call else []
        )
        return list(filter(None, map(self.function_of, targets)))

    def call_at(self, path: str, span: Span) -> CallFact | None:
        file = self.file(path)
        return file.calls.get(span) if file else None
