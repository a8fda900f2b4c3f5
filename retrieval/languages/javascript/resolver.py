"""Modules as Node and the TypeScript compiler find them, and what each exports."""

import re
from collections.abc import Iterator, Sequence

from retrieval.index.layout import folder_of, join, name_of, stem_of
from retrieval.index.meanings import External, Meanings, Module
from retrieval.index.names import inside, targets_among
from retrieval.index.targets import Target
from retrieval.index.type_text import read_type
from retrieval.languages.javascript import jsdoc
from retrieval.languages.javascript.manifests import Manifests
from retrieval.languages.resolver import Resolver, words
from retrieval.lazy import cached_property
from retrieval.parsing.facts import CALLABLE_KINDS, Binding, Import
from retrieval.parsing.span import Span

_DEFAULT = "default"
_NOWHERE = Span(0, 0, 1, 1)
_LONGEST_DECLARATION = 1000
_VARIABLES = ("variable", "field")
_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")
_EXTENSION = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_BUILD_FOLDERS = re.compile(r"^(?:(?:dist|lib|build|out|esm|cjs|es|types)/)+")
# Bundlers' templates set these up in code, which cannot be read without running it.
_USUAL_ALIASES = {"@": "src", "~": "src", "$lib": "src/lib"}
_NODE_MODULES = words(
    "assert buffer child_process crypto dns events fs http http2 https module net os path process "
    "querystring readline stream timers tls url util vm worker_threads zlib"
)


class LanguageResolver(Resolver):
    manifests = ("package.json",)
    self_names = words("this")
    super_names = words("super")
    ignored_in_types = words("null undefined readonly typeof")
    wrapper_types = words(
        "Promise PromiseLike Awaited Partial Required Readonly NonNullable Pick Omit InstanceType "
        "Mocked"
    )
    open_types = words("any unknown object const ReturnType")
    element_methods = words("at find findLast get pop shift")
    view_methods = words("concat filter reverse slice sort toSorted values")

    def module(self, path: str, imported: Import) -> Meanings:
        specifier = imported.module

        def find() -> Meanings:
            for place in self._places(path, specifier):
                if source := self._source(place):
                    return (Module(self.language, source, (source,)),)
            return (External(_library_name(specifier)),)

        return self.names.memo.answer(("script module", folder_of(path), specifier), find)

    def imported(self, path: str, imported: Import) -> Meanings:
        module = self.module(path, imported)
        if imported.name == _DEFAULT:
            # The default of a CommonJS module is the module itself.
            return self.names.step(inside(module), _DEFAULT) or module
        return super().imported(path, imported)

    def in_module(self, module: Module, name: str) -> Meanings:
        path = module.paths[0]
        table = self.files.table(path)
        if table is None:
            return ()
        if exports := table.exports(name):
            found = self.names.dotted(path, exports[-1].value, exports[-1].position)
            if found != (External(exports[-1].value[0]),):
                return found
        if passed_on := [each for each in self.names.named_imports(path, name) if each.exported]:
            return self.names.through(path, passed_on)
        return (
            self.names.through_wildcards(path, table.wildcards, name)
            # Code that works imports only what is exported, in one of too many ways to list.
            or self.names.top_level((path,), name)
            or self._of_default(module, name)
            or self._documented(path, name)
        )

    def through_wildcard(self, module: Meanings, name: str) -> Meanings:
        """`export *` passes on only what is exported."""
        return tuple(
            each
            for each in super().through_wildcard(module, name)
            if not isinstance(each, Target) or self._is_exported(each)
        )

    def undeclared(self, path: str, name: str) -> Meanings:
        # The form writes a `require` that binds no name as its specifier, in quotes.
        specifier = name[1:-1] if name.startswith('"') else jsdoc.module_named(name)
        if specifier is not None:
            return self.module(path, Import(specifier, None, None, _NOWHERE))
        return self._documented(path, name)

    def type_of(self, target: Target) -> str | None:
        definition = target.definition
        written = definition.type
        if written is None and self._has_jsdoc:
            read = jsdoc.value_type if definition.kind in _VARIABLES else jsdoc.result_type
            written = read(self.doc_of(target))
        return written and jsdoc.with_modules_as_names(written)

    def type_of_local(self, path: str, binding: Binding) -> str | None:
        written = binding.type
        if written is None and self._has_jsdoc:
            written = self._documented_local(path, binding)
        return written and jsdoc.with_modules_as_names(written)

    def called(self, module: Module) -> Meanings:
        return self.names.step((module,), _DEFAULT)

    def complete(self, path: str, found: Meanings) -> Meanings:
        """An overloaded function's code comes before its signatures."""
        return tuple(sorted(found, key=_is_signature))

    def is_reachable(self, target: Target, path: str) -> bool:
        if target.definition.owner:
            return target.definition.visibility != "private"
        return self._is_exported(target)

    def other_words(self, target: Target) -> Sequence[str]:
        """A default export is imported under any name, but always by its file's."""
        module = Module(self.language, target.path, (target.path,))
        if target not in self.called(module):
            return ()
        stem = stem_of(target.path)
        return (name_of(folder_of(target.path)) if stem == "index" else stem,)

    @property
    def _has_jsdoc(self) -> bool:
        """The compiler ignores such types in TypeScript."""
        return self.language == "javascript"

    def _documented_local(self, path: str, binding: Binding) -> str | None:
        table, source = self.files.table(path), self.files.source(path)
        if table is None or source is None or "/**" not in source.text:
            return None
        for function in table.around(binding.position)[:1]:
            if function.kind in CALLABLE_KINDS and function.span.start == binding.position:
                return jsdoc.parameter_type(self.doc_of(Target(path, function)), binding.name)
        start = max(binding.scope[0], binding.position - _LONGEST_DECLARATION)
        code = source.utf8[start : binding.position].decode(errors="replace")
        return jsdoc.local_type(code, binding.name)

    def _documented(self, path: str, name: str) -> Meanings:
        """A type that only a comment of this file imports or defines."""

        def read() -> tuple[dict[str, jsdoc.Imported | str]]:
            is_script = (table := self.files.table(path)) and table.facts.language == "javascript"
            source = self.files.source(path) if is_script else None
            return (jsdoc.type_names(source.text) if source else {},)

        found = next(iter(self.names.memo.answer(("jsdoc", path), read)), {}).get(name)
        if isinstance(found, jsdoc.Imported):
            return self.imported(path, Import(found.module, found.name, None, _NOWHERE))
        choices = read_type(jsdoc.with_modules_as_names(found or ""), self.ignored_in_types)
        named = [choice.parts for choice in choices if choice.parts]
        return inside(self.names.dotted(path, named[0], 0)) if named else ()

    def _is_exported(self, target: Target) -> bool:
        """Where nothing is listed, as in a script or a declaration file, everything is."""
        table = self.files.table(target.path)
        exports = table.facts.exports if table else ()
        definition = target.definition
        return (
            not exports
            or definition.name == _DEFAULT
            or definition.signature.startswith(("exports.", "module.exports."))
            or any(definition.name in each.value for each in exports)
        )

    def _of_default(self, module: Module, name: str) -> Meanings:
        """`module.exports = thing` exports the members of `thing`."""
        return () if name == _DEFAULT else self.names.step(targets_among(self.called(module)), name)

    @cached_property
    def _manifests(self) -> Manifests:
        return Manifests(self.files)

    def _places(self, path: str, specifier: str) -> Iterator[str]:
        first, _, rest = specifier.partition("/")
        if first in (".", ".."):
            yield join(folder_of(path), specifier.partition("?")[0])
            return
        if first.startswith("node:") or specifier in _NODE_MODULES:
            return
        yield from self._manifests.aliased(path, specifier)
        if specifier.startswith("#"):
            yield from self._manifests.internal(path, specifier)
        elif first in _USUAL_ALIASES:
            yield join(self.project(path), _USUAL_ALIASES[first], rest)
            yield join(self.project(path), rest)
        else:
            for folder, place in self._manifests.in_workspace(path, specifier):
                # What a package publishes is usually built from sources of the same name.
                unbuilt = _BUILD_FOLDERS.sub("", place)
                if unbuilt != place:
                    yield from (join(folder, unbuilt), join(folder, "src", unbuilt))
                yield from (join(folder, place), join(folder, "src", place))

    def _source(self, place: str) -> str | None:
        """The file at a place. TypeScript's sources are imported by the name of their output."""
        if self.files.language(place) is not None:
            return place
        stems = [place, _EXTENSION.sub("", place)]
        stems += [_EXTENSION.sub("", join(place, each)) for each in self._manifests.entries(place)]
        candidates = (stem + extension for stem in stems for extension in _EXTENSIONS)
        return next(filter(self.files.exists, candidates), None)


def _library_name(specifier: str) -> str:
    """`node:fs/promises` is `fs.promises`, as it is when reached through `fs`."""
    name = specifier.removeprefix("node:")
    scope, slash, rest = name.partition("/") if name.startswith("@") else ("", "", name)
    return scope + slash + rest.replace("/", ".")


def _is_signature(meaning: object) -> bool:
    return isinstance(meaning, Target) and meaning.definition.kind == "prototype"
