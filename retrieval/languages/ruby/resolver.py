"""Ruby's names. Constants are global, so any file may define or reopen one."""

from collections.abc import Iterable, Sequence

from retrieval.index.layout import folder_of, join, nearest_first
from retrieval.index.meanings import External, Instance, Meanings, Module
from retrieval.index.names import targets_among, types_among
from retrieval.index.targets import Target
from retrieval.languages.resolver import Resolver, words
from retrieval.languages.ruby.inflection import file_name
from retrieval.languages.ruby.syntax import is_singleton
from retrieval.parsing.facts import CALLED, TYPE_KINDS, Import

_MOST_REQUIRED = 200
_MOST_PARTS = 200
# Applications reopen these to add a little. The rest of each is still the library's.
_LIBRARIES = words(
    "ActionController ActionDispatch ActionView ActiveRecord ActiveSupport Array Digest Dir ERB "
    "File FileUtils Hash IO Integer JSON Kernel Marshal Net Object OpenSSL Pathname Psych Rack "
    "Rails Sequel Sinatra String Symbol Time URI YAML"
)
_FINDERS = words(
    "build create create! find find_by find_by! find_or_create_by find_or_create_by! "
    "find_or_initialize_by find_sole_by first first! instance last sole take"
)
_RELATIONS = words(
    "all distinct eager_load group includes joins left_joins limit lock not offset or order "
    "preload reorder strict_loading unscoped where"
)
_SAME_VALUE = words("clone dup freeze presence reload tap")


class LanguageResolver(Resolver):
    manifests = ("Gemfile", "*.gemspec")
    self_names = words("self")
    super_names = words("super")
    sees_members = True
    has_global_names = True

    def module(self, path: str, imported: Import) -> Meanings:
        name = imported.module.removesuffix(".rb") + ".rb"
        if name.startswith("."):
            choices = [each for each in (join(folder_of(path), name),) if self.files.exists(each)]
        else:
            # The load path is not known, but holds the `lib` folders.
            ending = self.files.layout.ending_in(name)
            choices = [e for e in ending if e == name or f"/{e}".endswith(f"/lib/{name}")]
            choices = choices or [e for e in ending if "/" in name or name.endswith("_helper.rb")]
        found = next((each for each in nearest_first(choices, path) if each != path), None)
        return (Module(self.language, found, (found,)) if found else External(imported.module),)

    def ambient(self, path: str, name: str) -> Meanings:
        if name[:1].isupper():
            return self._constant(path, name)
        return self.names.top_level(self._required(path), name)

    def in_module(self, module: Module, name: str) -> Meanings:
        return self._constant(join(module.folders[0], name), f"{module.name}.{name}")

    def parts(self, type_: Target) -> Sequence[Target]:
        if type_.definition.kind not in TYPE_KINDS:
            return [type_]
        others = self._definitions(type_.path, type_.definition.qualified)
        return [type_, *(each for each in types_among(others) if each != type_)][:_MOST_PARTS]

    def member_files(self, type_: Target, name: str) -> Iterable[str]:
        """`class Admin::Report` defines a member of `Admin` without opening it."""
        if not name[:1].isupper():
            return (type_.path,)
        found = self._definitions(type_.path, f"{type_.definition.qualified}.{name}")
        return [each.path for each in found[:1]]

    def generated(self, type_: Target, name: str) -> Sequence[Target]:
        if name == "new":
            return [type_] if type_.definition.kind == "class" else []
        # A concern keeps the class methods of whatever includes it in `ClassMethods`.
        return [
            method
            for ancestor in types_among(self.names.ancestors(type_))
            for method in self.names.written_in(
                ancestor.path, f"{ancestor.definition.qualified}.ClassMethods", name
            )
        ]

    def member_of(self, holder: Target | Instance, name: str) -> Meanings:
        """A class and its instances may each have a method of one name."""
        is_class = isinstance(holder, Target)
        type_ = holder if isinstance(holder, Target) else holder.type
        if type_.definition.kind not in TYPE_KINDS:
            return ()
        members = self.names.member(type_, name)
        if members:
            return tuple(each for each in members if is_singleton(each.definition) == is_class)
        if name == "class" or name in _RELATIONS:
            return (External(CALLED, (type_,)),)
        gives_instance = name in (_FINDERS if is_class else _SAME_VALUE)
        return (External(CALLED, (Instance(type_),)),) if gives_instance else ()

    def complete(self, path: str, found: Meanings) -> Meanings:
        """Methods made by `attr_reader` and the like yield to those that are written out."""
        written = [e for e in targets_among(found) if e.definition.signature.startswith("def ")]
        return tuple(written) or found

    def is_reachable(self, target: Target, path: str) -> bool:
        """Subclasses, and classes that include a module, call its private methods."""
        return True

    def _constant(self, path: str, qualified: str) -> Meanings:
        if qualified in _LIBRARIES and not self.files.layout.ending_in(
            f"lib/{file_name(qualified)}"
        ):
            return ()
        if found := self._definitions(path, qualified):
            return found[:1]
        # The autoloader makes a module of each folder.
        folders = self.files.layout.folders_ending_in(file_name(qualified).removesuffix(".rb"))
        loaded = tuple(each for each in folders if {"app", "lib"} & set(each.split("/")))
        has_members = any(self._opens(each, qualified) for each in loaded)
        return (Module(self.language, qualified, (), loaded),) if has_members else ()

    def _opens(self, folder: str, qualified: str) -> bool:
        """Whether the folder, or one below it, holds constants of this module."""
        name = qualified.rpartition(".")[2]
        mentioning = self.files.search(self.language, name, defined=False)
        return any(
            each.qualified.startswith(f"{qualified}.")
            for path in mentioning
            if path.startswith(f"{folder}/") and (table := self.files.table(path))
            for each in table.facts.definitions[:1]
        )

    def _definitions(self, path: str, qualified: str) -> tuple[Target, ...]:
        """The one that the autoloader would take comes first, then the nearest."""
        owner, _, name = qualified.rpartition(".")

        def find() -> tuple[Target, ...]:
            paths = nearest_first(self.files.search(self.language, name, defined=True), path)
            conventional = f"/{file_name(qualified)}"
            paths.sort(key=lambda each: not f"/{each}".endswith(conventional))
            found = [each for path in paths for each in self.names.written_in(path, owner, name)]
            # Two applications in one repository may each have a class of this name.
            own = [each for each in found if self.project(each.path) == project]
            return tuple(own or found)

        project = self.project(path)
        return self.names.memo.answer(("constant", project, qualified), find)

    def _required(self, path: str) -> tuple[str, ...]:
        """The files that this one requires, at any depth."""

        def find() -> tuple[str, ...]:
            found = [path]
            for each in found:
                table = self.files.table(each) if len(found) < _MOST_REQUIRED else None
                for imported in table.facts.imports if table else ():
                    module = self.module(each, imported)[0]
                    if isinstance(module, Module) and module.name not in found:
                        found.append(module.name)
            return tuple(found[1:])

        return self.names.memo.answer(("required", path), find)
