"""Finds what a name stands for: through scopes, imports, modules and inheritance."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module

from retrieval.index.files import Files
from retrieval.index.meanings import External, Instance, Meaning, Meanings, Module
from retrieval.index.memo import Memo
from retrieval.index.table import Table, sees
from retrieval.index.targets import Target
from retrieval.index.type_text import read_type
from retrieval.languages.resolver import Resolver
from retrieval.parsing.facts import EVERYTHING, TYPE_KINDS, Definition, Import

_MOST_ANCESTORS = 64


class Names:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.memo = Memo()
        self._resolvers: dict[str, Resolver] = {}

    def resolver(self, path: str) -> Resolver:
        """The rules of a file that has facts."""
        table = self.files.table(path)
        language = self.files.language(path)
        return self._resolver(table.facts.language if table else language.name if language else "")

    def lookup(self, path: str, name: str, position: int) -> Meanings:
        """A name that is not a local variable, as seen at a byte of a file."""
        table = self.files.table(path)
        if table is None:
            return ()
        return self._in_scopes(path, table, name, position) or self.memo.answer(
            ("file", path, name), lambda: self._in_file(path, table, name)
        )

    def dotted(self, path: str, parts: Sequence[str], position: int) -> Meanings:
        found = self.lookup(path, parts[0], position)
        for part in parts[1:]:
            found = self.step(found, part)
        return found

    def types_along(self, path: str, parts: Sequence[str], position: int) -> list[Target]:
        """The types that a dotted name passes through or ends at."""
        found = inside(self.lookup(path, parts[0], position))
        types = list(types_among(found))
        for part in parts[1:]:
            found = inside(self.step(found, part))
            types += types_among(found)
        return types

    def step(self, holders: Meanings, name: str) -> Meanings:
        """What these modules, namespaces or types hold under a name."""
        return unique(each for holder in holders for each in self._step(holder, name))

    def called(self, module: Module) -> Meanings:
        """What runs when a module itself is called."""
        found = self._resolver(module.language).called(module)
        return tuple(each for each in found if not isinstance(each, Module))

    def top_level(self, paths: Sequence[str], name: str) -> tuple[Target, ...]:
        """The definitions of a name at the top of these files."""
        if len(paths) > 1:
            self.files.load(paths)
        return tuple(target for path in paths for target in self.written_in(path, "", name))

    def written_in(self, path: str, owner: str, name: str) -> list[Target]:
        """The definitions of a name within the qualified name `owner`, in one file."""
        table = self.files.table(path)
        return [Target(path, each) for each in table.members(owner, name)] if table else []

    def defining(self, path: str, name: str) -> list[Target]:
        """Every definition of a name in this file's family of languages, which is then indexed."""
        language = self.files.language(path)
        return [
            Target(found, definition)
            for found in (
                self.files.search(language.family, name, defined=True) if language else ()
            )
            if (table := self.files.table(found))
            for definition in table.named(name)
            if definition.scope is None
        ]

    def through(self, path: str, imports: Iterable[Import]) -> Meanings:
        """What these imports bring; of alternatives, those from the repository come first."""
        resolver = self.resolver(path)
        found = unique(meaning for each in imports for meaning in resolver.imported(path, each))
        return inside(found) or found

    def through_wildcards(self, path: str, imports: Iterable[Import], name: str) -> Meanings:
        """A name in the first of these modules of the repository that has it."""
        resolver = self.resolver(path)
        for imported in imports:
            if found := resolver.through_wildcard(inside(resolver.module(path, imported)), name):
                return found
        return ()

    def named_imports(self, path: str, name: str) -> list[Import]:
        """The imports that bind a name, in any scope."""
        return list(self._imports_by_name(path).get(name, ()))

    def member(self, type_: Target, name: str) -> tuple[Target, ...]:
        """A member of a type, or else the one that it inherits. Overloads come from all levels."""
        return self.memo.answer(("member", type_, name), lambda: self._member(type_, name))

    def own_members(self, type_: Target, name: str) -> list[Target]:
        resolver = self.resolver(type_.path)
        found = [
            member
            for part in resolver.parts(type_)
            for path in resolver.member_files(part, name)
            for member in self.written_in(path, part.definition.qualified, name)
        ]
        if type_.definition.scope is not None:
            # Functions side by side may each have a local type of this name.
            return [each for each in found if type_.definition.span.contains(each.definition.span)]
        return list(dict.fromkeys(found))

    def bases(self, type_: Target) -> tuple[Target | External, ...]:
        """What a type inherits from directly, or is an alias of."""

        def find() -> tuple[Target | External, ...]:
            bases = list(self._bases(type_))
            mixins = filter(self.resolver(type_.path).is_mixin, targets_among(bases))
            return tuple(dict.fromkeys([*mixins, *bases]))

        return self.memo.answer(("bases", type_), find)

    def ancestors(self, type_: Target) -> Iterator[Target | External]:
        """The type and all that it inherits from, each before its own bases."""
        pending: list[Target | External] = [type_]
        for ancestor in pending:
            yield ancestor
            if isinstance(ancestor, Target) and len(pending) < _MOST_ANCESTORS:
                pending.extend(base for base in self.bases(ancestor) if base not in pending)

    def owner(self, member: Target) -> Target | None:
        """The type that a member belongs to, even if it is defined apart from it."""
        table = self.files.table(member.path)
        definition = member.definition
        if table is None or not definition.owner or definition.scope is not None:
            return None
        parent = (
            table.holder(definition) if definition.kind == "field" else table.parent(definition)
        )
        if parent is not None and parent.qualified == definition.owner:
            return self.whole(Target(member.path, parent)) if parent.kind in TYPE_KINDS else None
        written = definition.owner.removeprefix(f"{parent.qualified}." if parent else "")
        return self._first_type(member.path, written.split("."), definition.span.start - 1)

    def whole(self, type_: Target) -> Target:
        """For an extension, the type that it extends, if that is in the repository."""
        if type_.definition.kind != "extension":
            return type_
        position = type_.definition.span.start - 1
        return self._first_type(type_.path, (type_.definition.name,), position) or type_

    def enclosing_types(self, path: str, position: int) -> Iterator[Target]:
        """The types whose code this byte is part of, innermost first."""
        table = self.files.table(path)
        for definition in table.around(position) if table else ():
            if definition.kind in TYPE_KINDS:
                yield self.whole(Target(path, definition))
            elif table and _is_written_apart(definition, table.parent(definition)):
                yield from filter(None, [self.owner(Target(path, definition))])

    def _resolver(self, language: str) -> Resolver:
        if language not in self._resolvers:
            module = import_module(f"retrieval.languages.{language}.resolver")
            self._resolvers[language] = module.LanguageResolver(language, self)
        return self._resolvers[language]

    def _in_scopes(self, path: str, table: Table, name: str, position: int) -> Meanings:
        local = [each for each in table.named(name) if each.scope and sees(each.scope, position)]
        if local:
            innermost = max(each.scope or (0, 0) for each in local)
            return tuple(Target(path, each) for each in local if each.scope == innermost)
        imports = [
            each
            for each in self.named_imports(path, name)
            if each.scope and sees(each.scope, position)
        ]
        if imports:
            return self.through(path, imports)
        if self.resolver(path).sees_members:
            for type_ in self.enclosing_types(path, position):
                members = self.member(type_, name)
                if found := tuple(m for m in members if m.definition.kind != "constructor"):
                    return found
        for definition in table.around(position):
            if definition.kind == "namespace" and (
                held := self._step(Target(path, definition), name)
            ):
                return held
        return ()

    def _in_file(self, path: str, table: Table, name: str) -> Meanings:
        resolver = self.resolver(path)
        imports = [
            each for each in self.named_imports(path, name) if not each.scope and not each.exported
        ]
        defined = [each for each in self.top_level((path,), name) if not _extends(each)]
        # As in `try: import fast` with `except: fast = None`, an import says more than a variable.
        if imports and all(each.definition.kind == "variable" for each in defined):
            return self.through(path, imports)
        return (
            tuple(defined)
            or resolver.ambient(path, name)
            or self.through_wildcards(path, (w for w in table.wildcards if not w.exported), name)
            or resolver.undeclared(path, name)
            or (External(name),)
        )

    def _imports_by_name(self, path: str) -> dict[str, list[Import]]:
        def arrange() -> tuple[dict[str, list[Import]]]:
            table = self.files.table(path)
            by_name: dict[str, list[Import]] = {}
            for imported in table.facts.imports if table else ():
                if imported.name != EVERYTHING:
                    bound = self.resolver(path).bound_name(imported)
                    by_name.setdefault(bound or "", []).append(imported)
            return (by_name,)

        return next(iter(self.memo.answer(("imports", path), arrange)), {})

    def _step(self, holder: Meaning, name: str) -> Meanings:
        if isinstance(holder, External):
            return (External(f"{holder.name}.{name}"),)
        if isinstance(holder, Module):
            resolver = self._resolver(holder.language)
            return self.memo.answer((holder, name), lambda: resolver.in_module(holder, name))
        return self.member(holder.type if isinstance(holder, Instance) else holder, name)

    def _member(self, type_: Target, name: str) -> tuple[Target, ...]:
        if type_.definition.kind not in TYPE_KINDS:
            return tuple(self.own_members(type_, name))
        resolver = self.resolver(type_.path)
        found: list[Target] = []
        for ancestor in self.ancestors(type_):
            if isinstance(ancestor, Target):
                hidden = {parameter_types(each) for each in found}
                members = self.own_members(ancestor, name)
                found += [each for each in members if parameter_types(each) not in hidden]
                if found and not (resolver.has_overloads and found[0].definition.kind == "method"):
                    break
        return tuple(found or resolver.generated(type_, name))

    def _bases(self, type_: Target) -> Iterator[Target | External]:
        resolver = self.resolver(type_.path)
        for part in resolver.parts(type_):
            definition = part.definition
            aliased = (definition.type,) if definition.type and definition.kind == "type" else ()
            for text in (*definition.bases, *aliased):
                for written in read_type(text, resolver.ignored_in_types):
                    if not written.parts:
                        yield External(text)
                        continue
                    # From just outside, as the type's own members are not in sight there.
                    found = self.dotted(part.path, written.parts, definition.span.start - 1)
                    yield from (base for base in types_among(found) if base != part)
                    yield from (base for base in found if isinstance(base, External))

    def _first_type(self, path: str, parts: Sequence[str], position: int) -> Target | None:
        return next(iter(types_among(self.dotted(path, parts, position))), None)


def unique(meanings: Iterable[Meaning]) -> Meanings:
    return tuple(dict.fromkeys(meanings))


def inside(meanings: Meanings) -> Meanings:
    """Those that are in the repository."""
    return tuple(each for each in meanings if not isinstance(each, External))


def targets_among(meanings: Iterable[Meaning]) -> tuple[Target, ...]:
    return tuple(each for each in meanings if isinstance(each, Target))


def types_among(meanings: Iterable[Meaning]) -> tuple[Target, ...]:
    return tuple(each for each in targets_among(meanings) if each.definition.kind in TYPE_KINDS)


def parameter_types(function: Target) -> tuple[str | None, ...]:
    return tuple(parameter.type for parameter in function.definition.parameters)


def _extends(target: Target) -> bool:
    return target.definition.kind == "extension"


def _is_written_apart(definition: Definition, parent: Definition | None) -> bool:
    return definition.kind != "field" and definition.owner != (parent.qualified if parent else "")
