"""Finds the languages' programs. A folder in programs/ is all that adds one."""

import importlib
import tomllib
from dataclasses import dataclass
from pathlib import Path

import tree_sitter

PROGRAMS = Path(__file__).parent / "programs"


@dataclass(frozen=True)
class Language:
    name: str
    extension: str
    grammar: str
    """The function that gives it: `tree_sitter_c.language`."""
    native: str
    """A shell command that really runs `$PROGRAM` with `$PRELUDE`, in an empty folder."""
    lacks: dict
    """Why the language has no program, by `behaviour/CASE` or `flows/CASE`."""
    maps_iterate_over_keys: bool = False

    @property
    def folder(self):
        return PROGRAMS / self.name

    def program(self, case):
        """The file of a case such as `behaviour/loops`, or its folder if it needs several."""
        path = self.folder / case
        return path if path.is_dir() else path.with_suffix(self.extension)

    def programs(self, kind):
        return sorted((self.folder / kind).rglob(f"*{self.extension}"))

    def parse(self, source):
        module, _, function = self.grammar.rpartition(".")
        grammar = tree_sitter.Language(getattr(importlib.import_module(module), function)())
        return tree_sitter.Parser(grammar).parse(source)

    def lower(self, source):
        lowering = importlib.import_module(f"retrieval.languages.{self.name}.lowering")
        return lowering.lower(self.parse(source).root_node, source)


LANGUAGES = {
    path.parent.name: Language(path.parent.name, **tomllib.loads(path.read_text()))
    for path in sorted(PROGRAMS.glob("*/language.toml"))
}
