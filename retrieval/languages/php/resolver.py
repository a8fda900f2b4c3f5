"""PHP's namespaces, `use`, includes and traits. A class is first sought by its file's name."""

import re
from collections.abc import Sequence

from retrieval.index.layout import folder_of, join, nearest_first
from retrieval.index.meanings import External, Meanings, Module
from retrieval.index.names import targets_among, types_among
from retrieval.index.targets import Target
from retrieval.languages.php import docblocks
from retrieval.languages.resolver import Resolver, words
from retrieval.parsing.facts import EVERYTHING, VALUE_KINDS, Binding, Import

_INCLUDED_FILE = re.compile(r"([\w./-]+\.\w+)['\"]?[\s)]*$")
_MOST_INCLUDED = 64
_MOST_FILES_PROBED = 8
_MOST_ALTERNATIVES = 3


class LanguageResolver(Resolver):
    manifests = ("composer.json",)
    self_names = words("$this self static")
    super_names = words("parent")
    ignored_in_types = words("false null void")
    open_types = words("callable mixed object")

    def module(self, path: str, imported: Import) -> Meanings:
        """An included file, or what a `use` names."""
        if imported.name == EVERYTHING:
            paths = self._included(path, imported.module)
            return (Module(self.language, "", paths),) if paths else ()
        return self._qualified(path, _dotted(imported.module))

    def bound_name(self, imported: Import) -> str | None:
        return imported.alias or (imported.name or imported.module).rpartition("\\")[2]

    def imported(self, path: str, imported: Import) -> Meanings:
        return self._qualified(path, _dotted(f"{imported.module}\\{imported.name or ''}"))

    def in_module(self, module: Module, name: str) -> Meanings:
        if module.paths:
            return self._through_includes(module.paths, name)
        return self._qualified(join(*module.folders, name), f"{module.name}.{name}")

    def ambient(self, path: str, name: str) -> Meanings:
        namespace = self.package_of(path)
        return self._in_namespace(path, namespace, name) if namespace else ()

    def undeclared(self, path: str, name: str) -> Meanings:
        if name.startswith("$"):
            return self._global_variable(path, name)
        if found := self._in_namespace(path, "", name):
            return found
        if not name[:1].isupper():
            return ()
        # The start of a longer name, which may or may not have had a backslash before it.
        own = self.package_of(path)
        names = [f"{own}.{name}", name] if own else [name]
        return next(((self._module(path, e),) for e in names if self._is_namespace(e)), ())

    def complete(self, path: str, found: Meanings) -> Meanings:
        """A property and a method may share a name."""
        methods = tuple(e for e in targets_among(found) if e.definition.kind == "method")
        return methods or found

    def is_mixin(self, type_: Target) -> bool:
        return type_.definition.signature.startswith("trait ")

    def parts(self, type_: Target) -> Sequence[Target]:
        return (type_,)

    def generated(self, type_: Target, name: str) -> Sequence[Target]:
        """A method spelled in another case, or one that `__call` hands on."""
        ancestors = types_among(self.names.ancestors(type_))
        for ancestor in ancestors:
            table = self.files.table(ancestor.path)
            wanted = f"{ancestor.definition.qualified}.{name}".lower()
            for each in table.facts.definitions if table else ():
                if each.kind == "method" and each.qualified.lower() == wanted:
                    return (Target(ancestor.path, each),)
        for forwarded in (each for ancestor in ancestors for each in self._forwarded(ancestor)):
            if found := self.names.member(forwarded, name):
                return found
        return ()

    def type_of(self, target: Target) -> str | None:
        declared = target.definition.type
        if declared not in (None, "array", "iterable", "?array", "mixed", "object"):
            return declared
        return docblocks.result_type(self.doc_of(target)) or declared

    def type_of_local(self, path: str, binding: Binding) -> str | None:
        table = self.files.table(path)
        source = self.files.source(path)
        if binding.type not in (None, "array", "iterable") or table is None or source is None:
            return binding.type
        function = next(iter(table.around(binding.position)), None)
        if function is not None and function.span.start == binding.position:
            comment = self.doc_of(Target(path, function))
        else:
            comment = source.utf8[binding.scope[0] : binding.position].decode(errors="replace")
        return docblocks.variable_type(comment, binding.name) or binding.type

    def _global_variable(self, path: str, name: str) -> Meanings:
        """Scripts share their variables. If few set this one, it is taken to be the nearest's."""
        paths = self.files.search(self.language, name, defined=True)
        if len(paths) > _MOST_ALTERNATIVES or not self._is_global_in(path, name):
            return ()
        return self.names.top_level(nearest_first(paths, path), name)[:1]

    def _is_global_in(self, path: str, name: str) -> bool:
        declared = rf"\bglobal\s[^;]{{0,400}}{re.escape(name)}\b|GLOBALS\[.{re.escape(name[1:])}\b"
        source = self.files.source(path)
        return source is not None and re.search(declared, source.text) is not None

    def _forwarded(self, type_: Target) -> tuple[Target, ...]:
        def find() -> tuple[Target, ...]:
            position = type_.definition.span.start - 1
            return types_among(
                each
                for name in docblocks.forwarded_types(self.doc_of(type_))
                for each in (
                    self._qualified(type_.path, _dotted(name))
                    if name.startswith("\\")
                    else self.names.dotted(type_.path, name.split("\\"), position)
                )
            )

        return self.names.memo.answer(("php forwarded", type_), find)

    def _qualified(self, origin: str, dotted: str) -> Meanings:
        namespace, _, name = dotted.rpartition(".")
        if found := self._in_namespace(origin, namespace, name):
            return found
        return (self._module(origin, dotted) if self._is_namespace(dotted) else External(dotted),)

    def _module(self, origin: str, namespace: str) -> Module:
        return Module(self.language, namespace, (), (folder_of(origin),))

    def _in_namespace(self, origin: str, namespace: str, name: str) -> tuple[Target, ...]:
        """A class, function or constant. Of several with one full name, the nearest are taken."""
        if name.startswith("$"):
            return ()

        def among(paths: Sequence[str]) -> tuple[Target, ...]:
            inside = [path for path in paths if self.package_of(path) == namespace]
            return self.names.top_level(inside, name)

        def find() -> tuple[Target, ...]:
            if found := among(self.files.layout.named(f"{name}.php")):
                return found
            paths = self.files.search(self.language, name, defined=True)
            if paths and namespace:
                mentioning = set(self.files.search(self.language, namespace, defined=False))
                paths = [path for path in paths if path in mentioning]
            return among(paths)

        found = self.names.memo.answer(("php name", namespace, name), find)
        if len(found) < 2:
            return found
        order = nearest_first({each.path for each in found}, origin)
        # Which of several scripts a page has loaded is not known, unless it lies beside them.
        beside = [path for path in order if folder_of(path) == folder_of(origin)]
        chosen = (beside or order[:1])[:_MOST_ALTERNATIVES]
        return tuple(each for each in found if each.path in chosen)

    def _is_namespace(self, dotted: str) -> bool:
        def find() -> tuple[bool]:
            paths = self.files.search(self.language, f"namespace {dotted}", defined=False)
            folders = set(dotted.lower().split("."))
            paths.sort(key=lambda path: len(folders.difference(path.lower().split("/"))))
            declared = (self.package_of(path) for path in paths[:_MOST_FILES_PROBED])
            return (any(f"{each}.".startswith(f"{dotted}.") for each in declared),)

        return any(self.names.memo.answer(("php namespace", dotted), find))

    def _included(self, path: str, expression: str) -> tuple[str, ...]:
        """The file that the last literal of an include names, whatever folder comes before it."""
        written = _INCLUDED_FILE.search(expression)
        if written is None:
            return ()
        beside = join(folder_of(path), written[1].lstrip("/"))
        if self.files.exists(beside):
            return (beside,)
        tail = re.sub(r"^[./]*/", "", written[1])
        return tuple(nearest_first(self.files.layout.ending_in(tail), path)[:1])

    def _through_includes(self, paths: Sequence[str], name: str) -> Meanings:
        pending = list(paths)
        for path in pending:
            found = self.names.top_level((path,), name)
            is_variable = all(each.definition.kind in VALUE_KINDS for each in found)
            if found and (is_variable or not self.package_of(path)):
                return found
            table = self.files.table(path)
            for imported in table.wildcards if table and len(pending) < _MOST_INCLUDED else ():
                pending += [e for e in self._included(path, imported.module) if e not in pending]
        return ()


def _dotted(name: str) -> str:
    return name.strip("\\").replace("\\", ".")
