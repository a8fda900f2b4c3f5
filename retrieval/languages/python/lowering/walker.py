"""Python's names: which are a function's own, and what a type annotation names."""

import re
from dataclasses import dataclass, field
from typing import Any

from tree_sitter import Node

from retrieval.parsing.form import GLOBALS, Field
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import children, fields
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Walker

_DOTTED = r"[^\W\d]\w*(?:\.\w+)*"
_TYPE = re.compile(
    r"""["']?(?:None\s*\|\s*|(?:\w+\.)?(?:Optional|Annotated|Final|ClassVar)\[\s*["']?)*"""
    rf"({_DOTTED})"
)
_TARGET_FIELDS = {
    "assignment": "left",
    "augmented_assignment": "left",
    "for_statement": "left",
    "named_expression": "name",
    "as_pattern": "alias",
    "except_clause": "alias",
    "function_definition": "name",
    "class_definition": "name",
}
_OWN_SCOPE = {"function_definition", "class_definition", "lambda"}
_IMPORTS = {"import_statement", "import_from_statement"}


@dataclass(slots=True)
class Bindings:
    """What a function's body says about its names, wherever in the body it says it."""

    assigned: dict[str, None] = field(default_factory=dict)
    module_level: set[str] = field(default_factory=set)
    enclosing: set[str] = field(default_factory=set)
    yields: bool = False


class PythonWalker(Walker):
    def __init__(self, rules: Rules[Any], source: bytes) -> None:
        super().__init__(rules, source)
        self.base_class: str | None = None
        """The first base of the class being lowered, which `super()` stands for."""
        self.handling: str | None = None
        """The exception that a bare `raise` throws again."""

    def hoist(self, body: Node) -> Bindings:
        """Declares the function's locals: a name assigned anywhere in it is one throughout."""
        bindings = self._bindings(body)
        for name in bindings.assigned:
            if name not in self.scope.places and name not in bindings.enclosing:
                self.declare(name)
        for name in bindings.module_level:
            self.scope.places[name] = Member(GLOBALS, Field(name))
        return bindings

    def target(self, name: str) -> Place:
        """Where an assignment to the name goes. A class gains its names as they are assigned."""
        if self.scope.holder and name not in self.scope.places:
            return self.declare(name)
        return self.lookup(name)

    def names_in(self, target: Node) -> list[str]:
        names, waiting = [], [target]
        while waiting:
            node = waiting.pop()
            if node.type == "identifier":
                names.append(self.text(node))
            elif node.type not in ("attribute", "subscript"):
                waiting.extend(reversed(children(node)))
        return names

    def dotted(self, node: Node) -> str | None:
        """The name of `a.b`, `a.b(...)` or `a.b[...]`."""
        if node.type in ("call", "subscript"):
            node = node.children[0]
        text = self.text(node)
        return text if re.fullmatch(_DOTTED, text) else None

    def type_name(self, annotation: Node | None) -> str | None:
        """`Optional["db.Store[int]"]` gives `db.Store`. A union of two real types gives None."""
        if annotation is None:
            return None
        text = self.text(annotation)
        found = _TYPE.match(text)
        if found is None or found[1] == "None":
            return None
        if re.match(r"\s*\|(?!\s*None\b)", text[found.end() :]):
            return None
        return found[1]

    def _bindings(self, body: Node) -> Bindings:
        bindings, waiting = Bindings(), [body]
        while waiting:
            node = waiting.pop()
            kind = node.type
            if kind in _TARGET_FIELDS:
                for target in fields(node, _TARGET_FIELDS[kind]):
                    bindings.assigned.update(dict.fromkeys(self.names_in(target)))
            elif kind == "yield":
                bindings.yields = True
            elif kind == "global_statement":
                bindings.module_level.update(self.names_in(node))
            elif kind == "nonlocal_statement":
                bindings.enclosing.update(self.names_in(node))
            elif kind in _IMPORTS:
                bindings.module_level.update(map(self._imported, fields(node, "name")))
            elif kind == "case_pattern":
                bindings.assigned.update(dict.fromkeys(self._captured(node)))
                continue
            if kind not in _OWN_SCOPE:
                waiting.extend(reversed(node.named_children))
        return bindings

    def _imported(self, name: Node) -> str:
        return self.text(name.child_by_field_name("alias") or name).partition(".")[0].strip()

    def _captured(self, pattern: Node) -> list[str]:
        names, waiting = [], [pattern]
        while waiting:
            node = waiting.pop()
            inner = children(node)
            if node.type == "identifier":
                names.append(self.text(node))
            elif node.type in ("class_pattern", "keyword_pattern"):
                waiting.extend(inner[1:])
            elif node.type != "dotted_name" or len(inner) == 1:
                waiting.extend(inner)
        return names
