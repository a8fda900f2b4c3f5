"""The classes of a repository: their members, their ancestors and their implementations."""

import re
from collections.abc import Sequence

from analyzers.security.engine.catalog import last_part
from analyzers.security.engine.program import Program
from analyzers.security.engine.values import Class, Code, FunctionId, Library, Namespace
from retrieval.index.targets import Target
from retrieval.parsing import form
from retrieval.parsing.facts import CALLABLE_KINDS, TYPE_KINDS

_MAX_LINEAGE = 12
_MOST_FILES = 40
_MOST_CANDIDATES = 8
_MOST_IMPLEMENTATIONS = 4
_PLAIN_TYPE = re.compile(r"[*&?\s:]*([\w$.:\\]+)(?:<.*>)?[\s*&?]*(?:\|\s*\w+)?")
_ANNOTATION = re.compile(r"(?:@|\[|^[ \t]*\[[^\]\n]*,)\s*(?:[\w\\.]+[.\\])?(\w+)", re.MULTILINE)


class Classes:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._index = program.index
        self._methods: dict[tuple[Class, str], tuple[FunctionId, ...]] = {}
        self._implementations: dict[tuple[Class, str], tuple[Code, ...]] = {}
        self._found_members: dict[tuple[str, str, str], tuple[Target, ...]] = {}
        self._lineages: dict[Class, list[Class]] = {}
        self._bases: dict[Class, list[Class | Library]] = {}
        self._annotations: dict[Class, set[str]] = {}

    def methods(self, owner: Class, name: str) -> tuple[FunctionId, ...]:
        if (owner, name) not in self._methods:
            members = self._members(owner, name)
            self._methods[owner, name] = tuple(
                filter(None, map(self._program.function_of, members))
            )
        return self._methods[owner, name]

    def is_abstract(self, owner: Class, name: str) -> bool:
        """Whether it declares a method of this name, and has no code for it."""
        members = self._members(owner, name)
        definitions = [each.definition for each in members]
        if not any(
            each.kind in CALLABLE_KINDS and each.visibility != "private" for each in definitions
        ):
            return False
        return all(map(_is_abstract, map(self._program.function, self.methods(owner, name))))

    def implementations(self, owner: Class, name: str) -> tuple[Code, ...]:
        """The methods that stand in for an abstract one, if they are few."""
        if (owner, name) not in self._implementations:
            found = self._overriding(owner, name)
            is_few = len(found) <= _MOST_IMPLEMENTATIONS
            self._implementations[owner, name] = tuple(found) if is_few else ()
        return self._implementations[owner, name]

    def _overriding(self, owner: Class, name: str) -> list[Code]:
        declared = self._members(owner, name)
        paths = self._program.mentioning(owner.path, name)
        targets = self._methods_in(paths, name) if len(paths) <= _MOST_FILES else None
        if targets is None or len(targets) > _MOST_CANDIDATES:
            naming = set(self._program.mentioning(owner.path, last_part(owner.name)))
            targets = self._methods_in([each for each in paths if each in naming], name)
        if len(targets) > _MOST_CANDIDATES:
            return []
        functions = [
            self._program.function_of(target)
            for target in targets
            if any(each in declared for each in self._index.overridden(target))
        ]
        return [
            Code(function, self._program.owner(function))
            for function in functions
            if function and not _is_abstract(self._program.function(function))
        ]

    def _methods_in(self, paths: Sequence[str], name: str) -> list[Target]:
        return [
            Target(path, definition)
            for path in paths[:_MOST_FILES]
            if (facts := self._index.facts(path))
            for definition in facts.definitions
            if definition.name == name and definition.kind == "method"
        ]

    def nested(self, owner: Class, name: str) -> Class | None:
        for member in self._members(owner, name):
            if member.definition.kind in TYPE_KINDS:
                return Class(member.path, member.definition.qualified)
        return None

    def accessed_field(self, owner: Class, method: str) -> str | None:
        """The field that a generated getter or setter stands for."""
        definitions = (member.definition for member in self._members(owner, method))
        fields = (each.name for each in definitions if each.kind == "field" and each.name != method)
        return next(fields, None)

    def constructors(self, owner: Class) -> list[FunctionId]:
        for each in self.lineage(owner):
            file = self._program.file(each.path)
            if positions := file.constructors.get(each.name) if file else None:
                return [FunctionId(each.path, position) for position in positions]
            namesakes = self.methods(each, last_part(each.name))
            elsewhere = [one for one in namesakes if self._program.function(one).is_constructor]
            if elsewhere:
                return elsewhere
        return []

    def fields(self, owner: Class) -> list[str]:
        """The declared fields, those of its bases first."""
        return [
            definition.name
            for each in reversed(self.lineage(owner))
            if (file := self._program.file(each.path))
            for definition in file.definitions.values()
            if definition.owner == each.name and definition.kind in ("field", "variable")
        ]

    def field_type(self, owner: Class, field: str) -> Namespace | None:
        """The type that a field is declared with."""
        for member in self._members(owner, field):
            definition = member.definition
            plain = _PLAIN_TYPE.fullmatch(definition.type or "")
            if plain and definition.kind in ("field", "property"):
                return Namespace(member.path, _name_parts(plain[1]), definition.span.start)
        return None

    def annotations(self, owner: Class) -> set[str]:
        """The last part of each annotation's name, those of its ancestors included."""
        if owner not in self._annotations:
            headers = [
                source.excerpt(target.definition.first_line, target.definition.signature_end_line)
                for each in self.lineage(owner)
                if (target := self._target(each)) and (source := self._index.source(each.path))
            ]
            self._annotations[owner] = set(_ANNOTATION.findall("\n".join(headers)))
        return self._annotations[owner]

    def lineage(self, owner: Class) -> list[Class]:
        """The class, then the classes of the repository that it inherits from."""
        if owner not in self._lineages:
            found = [Class(owner.path, owner.name)]
            for each in found:
                if len(found) < _MAX_LINEAGE:
                    bases = self._direct_bases(each)
                    found += [one for one in bases if isinstance(one, Class) and one not in found]
            self._lineages[owner] = found
        return self._lineages[owner]

    def library_bases(self, owner: Class) -> list[str]:
        bases = [base for each in self.lineage(owner) for base in self._direct_bases(each)]
        return [base.name for base in bases if isinstance(base, Library)]

    def _direct_bases(self, owner: Class) -> list[Class | Library]:
        if owner not in self._bases:
            target = self._target(owner)
            names = [
                Namespace(owner.path, parts, target.definition.span.start)
                for base in (target.definition.bases if target else ())
                if target and (parts := _name_parts(base))
            ]
            self._bases[owner] = [
                meaning
                for name in names
                for meaning, _ in self._program.meanings(name)
                if isinstance(meaning, Class | Library)
            ]
        return self._bases[owner]

    def _members(self, owner: Class, name: str) -> tuple[Target, ...]:
        key = (owner.path, owner.name, name)
        if key not in self._found_members:
            target = self._target(owner)
            self._found_members[key] = self._index.member(target, name) if target else ()
        return self._found_members[key]

    def _target(self, owner: Class) -> Target | None:
        file = self._program.declarations(owner.path)
        definition = file.classes.get(owner.name) if file else None
        return Target(owner.path, definition) if definition else None


def _is_abstract(function: form.Function) -> bool:
    """Whether it only throws, or does nothing."""
    first = function.blocks[0]
    if isinstance(first.exit, form.Throw):
        return True
    is_bare = isinstance(first.exit, form.Return) and first.exit.value is None
    return is_bare and all(isinstance(each, form.Constant) for each in first.instructions)


def _name_parts(written: str) -> tuple[str, ...]:
    """Without type arguments, whatever separates the parts."""
    return tuple(re.findall(r"[\w$]+", re.split(r"[<(\[]", written)[0]))
