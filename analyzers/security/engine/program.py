"""A snapshot as the engine sees it: functions, classes and names, looked up through the index."""

import re
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from analyzers.security.engine.catalog import Catalog
from analyzers.security.engine.usage import Usage, usage_of
from analyzers.security.engine.values import Class, Code, FunctionId, Library, Namespace, Place
from analyzers.security.specs.loading import shipped_specs
from analyzers.security.specs.schema import Spec
from retrieval.index.index import Index
from retrieval.index.targets import Target
from retrieval.languages.registry import extension_of, has_lowering, language_of
from retrieval.parsing.facts import CALLABLE_KINDS, TYPE_KINDS, UNKNOWN, Definition
from retrieval.parsing.form import FileForm, Function, Instruction
from retrieval.parsing.span import Span

Meaning = tuple[Place | Library | Namespace | Class | Code, tuple[str, ...]]
"""What the start of a dotted name is, and the parts that are left."""

_MAX_LINEAGE = 12


class File:
    def __init__(self, form: FileForm, definitions: Sequence[Definition]) -> None:
        self.functions = functions = form.functions
        self.limits = form.limits
        self.by_name: dict[str, list[int]] = {}
        for position, function in enumerate(functions):
            self.by_name.setdefault(function.name, []).append(position)
        self.positions = {each.span: at for at, each in enumerate(functions) if at}
        self.definitions = {each.span: each for each in definitions if each.kind not in TYPE_KINDS}
        self.classes = {each.qualified: each for each in definitions if each.kind in TYPE_KINDS}
        self._usages: dict[int, Usage] = {}

    def usage(self, position: int) -> Usage:
        if position not in self._usages:
            self._usages[position] = usage_of(self.functions[position])
        return self._usages[position]

    @cached_property
    def children(self) -> dict[int, list[int]]:
        children: dict[int, list[int]] = {}
        for position, function in enumerate(self.functions):
            if function.parent is not None:
                children.setdefault(function.parent, []).append(position)
        return children

    @cached_property
    def writers(self) -> dict[str, list[int]]:
        writers: dict[str, list[int]] = {}
        for position in range(len(self.functions)):
            for name in self.usage(position).stores:
                writers.setdefault(name, []).append(position)
        return writers


class Program:
    def __init__(self, index: Index, specs: Sequence[Spec]) -> None:
        self.index = index
        self._specs = specs
        self._catalogs: dict[str, Catalog | None] = {}
        self._files: dict[str, File | None] = {}
        self._languages: dict[str, str | None] = {}
        self._meanings: dict[Namespace, list[Meaning]] = {}
        self._methods: dict[tuple[Class, str], tuple[FunctionId, ...]] = {}
        self._first_uses: dict[tuple[FunctionId, str], int] = {}
        self._bases: dict[Class, list[Class | Library]] = {}

    def language(self, path: str) -> str | None:
        """The file's language, if that has a lowering and specs."""
        if path not in self._languages:
            source = None if extension_of(path) else self.index.source(path)
            language = language_of(path, source.utf8 if source else b"")
            name = language.name if language and has_lowering(language) else None
            if language and name is not None and name not in self._catalogs:
                kin = dict.fromkeys([language.family, name])
                specs = [spec for each in kin for spec in shipped_specs(each)]
                specs += [spec for spec in self._specs if spec.language in kin]
                self._catalogs[name] = Catalog(specs) if specs else None
            self._languages[path] = name if name and self._catalogs[name] else None
        return self._languages[path]

    def catalog(self, path: str) -> Catalog:
        return self._catalogs.get(self.language(path) or "") or Catalog(())

    def file(self, path: str) -> File | None:
        if path not in self._files:
            form = self.index.form(path) if self.language(path) else None
            facts = self.index.facts(path) if form else None
            self._files[path] = File(form, facts.definitions) if form and facts else None
        return self._files[path]

    def file_of(self, function: FunctionId) -> File:
        file = self.file(function.path)
        assert file is not None, "a function's id is only made from its file"
        return file

    def functions(self, path: str) -> list[FunctionId]:
        file = self.file(path)
        return [FunctionId(path, at) for at in range(len(file.functions) if file else 0)]

    def function(self, function: FunctionId) -> Function:
        return self.file_of(function).functions[function.position]

    def named(self, path: str, name: str) -> list[FunctionId]:
        file = self.file(path)
        return [FunctionId(path, at) for at in (file.by_name.get(name, ()) if file else ())]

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
        holding = [each for each in self.functions(path) if self.function(each).span.contains(span)]
        inner = [each for each in holding if each.position]
        if inner:
            return max(inner, key=lambda each: self.function(each).span.start)
        return FunctionId(path, 0) if self.file(path) else None

    def text(self, path: str, span: Span) -> str:
        source = self.index.source(path)
        return source.utf8[span.start : span.end].decode(errors="replace") if source else ""

    def annotation_text(self, function: FunctionId) -> str:
        definition, source = self.definition(function), self.index.source(function.path)
        if definition is None or source is None:
            return ""
        return source.excerpt(definition.first_line, definition.signature_end_line)

    def spec_names(self, function: FunctionId) -> list[str]:
        """How a spec can name a function of the repository: by any tail of its path."""
        parts = function.path.removesuffix(extension_of(function.path)).split("/")
        name = self.function(function).name
        return [".".join([*parts[start:], name]) for start in range(len(parts))]

    def writers(self, path: str, field: str) -> tuple[FunctionId, ...]:
        """The functions of a file that assign to a field or global of this name."""
        file = self.file(path)
        return tuple(FunctionId(path, at) for at in (file.writers.get(field, ()) if file else ()))

    def is_written_once(self, path: str, field: str) -> bool:
        return sum(self.usage(writer).stores[field] for writer in self.writers(path, field)) == 1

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

    def meanings(self, name: Namespace) -> list[Meaning]:
        if name not in self._meanings:
            self._meanings[name] = self._resolve(name)
        return self._meanings[name]

    def _resolve(self, name: Namespace) -> list[Meaning]:
        resolution = self.index.resolve(name.path, name.parts, name.position)
        found = [self._meaning_of(target) for target in resolution.targets]
        if found:
            return [(meaning, resolution.rest) for meaning in found]
        first = name.parts[0]
        if resolution.external in (None, first) and self._assigns_global(name.path, first):
            return [(Place("module", (name.path,), (first,)), name.parts[1:])]
        if resolution.external is not None:
            return [(Library(resolution.external), ())]
        return [(name if len(name.parts) < _MAX_LINEAGE else Library(first), ())]

    def _assigns_global(self, path: str, name: str) -> bool:
        """Whether the file sets a name that the index has no definition for."""
        writers = self.writers(path, name)
        return any(name in self.usage(writer).global_stores for writer in writers)

    def _meaning_of(self, target: Target) -> Place | Library | Class | Code:
        definition = target.definition
        if definition.kind in TYPE_KINDS:
            return Class(target.path, definition.qualified)
        if definition.kind in CALLABLE_KINDS and (function := self.function_of(target)):
            return Code(function)
        if self.file(target.path) is None or definition.kind in ("function", "method"):
            return Library(definition.qualified)
        return Place("module", (target.path,), tuple(definition.qualified.split(".")))

    def class_place(self, owner: Class) -> Place:
        return Place("module", (owner.path,), tuple(owner.name.split(".")))

    def owner(self, function: FunctionId) -> Class | None:
        """The instance that a method is called on."""
        if not any(each.kind == "receiver" for each in self.function(function).parameters):
            return None
        name = self.function(function).name.rpartition(".")[0]
        if name in self.file_of(function).classes:
            return Class(function.path, name, is_instance=True)
        meanings = self.meanings(Namespace(function.path, (name,), 0))
        found = next((each for each, _ in meanings if isinstance(each, Class)), None)
        return found and found._replace(is_instance=True)

    def methods(self, owner: Class, name: str) -> tuple[FunctionId, ...]:
        if (owner, name) not in self._methods:
            target = self._target(owner)
            members = self.index.member(target, name) if target else ()
            self._methods[owner, name] = tuple(filter(None, map(self.function_of, members)))
        return self._methods[owner, name]

    def constructors(self, owner: Class) -> list[FunctionId]:
        for each in self.lineage(owner):
            found = [
                function
                for function in self.functions(each.path)
                if self.function(function).is_constructor
                and self.function(function).name.rpartition(".")[0] == each.name
            ]
            if found:
                return found
        return []

    def fields(self, owner: Class) -> list[str]:
        """The declared fields, those of its bases first."""
        return [
            definition.name
            for each in reversed(self.lineage(owner))
            if (file := self.file(each.path))
            for definition in file.definitions.values()
            if definition.owner == each.name and definition.kind in ("field", "variable")
        ]

    def lineage(self, owner: Class) -> list[Class]:
        """The class, then the classes of the repository that it inherits from."""
        found = [Class(owner.path, owner.name)]
        for each in found:
            if len(found) < _MAX_LINEAGE:
                bases = self._direct_bases(each)
                found += [base for base in bases if isinstance(base, Class) and base not in found]
        return found

    def library_bases(self, owner: Class) -> list[str]:
        bases = [base for each in self.lineage(owner) for base in self._direct_bases(each)]
        return [base.name for base in bases if isinstance(base, Library)]

    def _direct_bases(self, owner: Class) -> list[Class | Library]:
        if owner not in self._bases:
            target = self._target(owner)
            names = [
                Namespace(owner.path, tuple(dotted[0].split(".")), target.definition.span.start)
                for base in (target.definition.bases if target else ())
                if target and (dotted := re.match(r"[\w.]+", base))
            ]
            self._bases[owner] = [
                meaning
                for name in names
                for meaning, _ in self.meanings(name)
                if isinstance(meaning, Class | Library)
            ]
        return self._bases[owner]

    def _target(self, owner: Class) -> Target | None:
        file = self.file(owner.path)
        definition = file.classes.get(owner.name) if file else None
        return Target(owner.path, definition) if definition else None

    def guessed_callee(self, path: str, span: Span) -> FunctionId | None:
        """The one function that a call on a receiver of unknown type can mean."""
        facts = self.index.facts(path)
        call = next((each for each in (facts.calls if facts else ()) if each.span == span), None)
        targets = self.index.callees(path, replace(call, receiver=(UNKNOWN,))) if call else ()
        return self.function_of(targets[0]) if len(targets) == 1 else None
