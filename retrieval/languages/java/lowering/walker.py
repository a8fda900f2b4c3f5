"""Java's names: locals, the members that need no receiver, and types as the form spells them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tree_sitter import Node

from retrieval.languages.java.lowering import members
from retrieval.languages.java.lowering.members import Class
from retrieval.parsing.form import GLOBALS, Field, FileForm, OperatorName
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import child_of_type, children, span_of
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Walker
from retrieval.parsing.span import Span

OUTER = Field("<outer>")
"""Where an inner class's instance keeps the instance that made it."""

_PACKAGE_ROOTS = frozenset({"java", "javax", "jakarta", "com", "org", "net", "io", "sun"})
_DOTTED = re.compile(r"[\w$.]+")
_REAL_TYPES = ("float", "double", "Float", "Double")
_ARITHMETIC = ("+", "-", "*", "/")
_MOST_BASES = 8


class JavaWalker(Walker):
    def __init__(self, rules: Rules[Any], source: bytes) -> None:
        super().__init__(rules, source)
        self.classes: dict[str, Class] = {}
        self.open_classes: list[Class] = []
        self.switch_results: list[str] = []
        """The variable of each switch expression that is being lowered."""
        self._described: dict[Node, Class] = {}
        self._type_parameters: set[str] = set()
        self._imported: set[str] = set()
        self._imports_all_members = False

    def lower_file(self, root: Node) -> FileForm:
        self._survey(root)
        return super().lower_file(root)

    def function_span(self, node: Node) -> Span:
        """In a file's facts, a definition starts after the annotations that lead it."""
        whole, modifiers = span_of(node), child_of_type(node, "modifiers")
        if modifiers is None:
            return whole
        keywords = (each for each in modifiers.children if not each.type.endswith("annotation"))
        first = span_of(next(keywords, modifiers.next_sibling or node))
        return Span(first.start, whole.end, first.start_line, whole.end_line)

    def described(self, node: Node) -> Class:
        if node not in self._described:
            described = self._described[node] = members.describe(node)
            self.classes[described.name] = described
        return self._described[node]

    def note_type_parameters(self, node: Node) -> None:
        listed = node.child_by_field_name("type_parameters")
        for parameter in children(listed) if listed else ():
            if name := child_of_type(parameter, "type_identifier"):
                self._type_parameters.add(self.text(name))

    @contextmanager
    def inside(self, described: Class) -> Iterator[None]:
        self.open_classes.append(described)
        try:
            yield
        finally:
            self.open_classes.pop()

    def field(self, name: str, type_name: str | None) -> Field:
        """The field of a value. If its type is not known, it may be any class of this file."""
        if type_name is None:
            owners = list(self.classes.values())
        else:
            owners = self.lineage(self.classes[type_name]) if type_name in self.classes else []
        return next((owner.key(name) for owner in owners if name in owner.fields), Field(name))

    def own_field(self, node: Node, opened: Class, name: str) -> Member | None:
        """A field that an enclosing class declares, or inherits within this file."""
        for owner in self.lineage(opened):
            if name in owner.fields:
                is_static = owner.fields[name]
                setting_up = self.scope.find(owner.holder) if is_static else None
                if isinstance(setting_up, str):
                    return Member(setting_up, owner.key(name))
                return Member(self._holder(node, opened, owner, is_static), owner.key(name))
        return None

    def variable(self, node: Node, name: str) -> Place:
        """A name that is not called. One that this file does not declare is left to the index."""
        if local := self.scope.find(name):
            return local
        for opened in reversed(self.open_classes):
            if member := self.own_field(node, opened, name):
                return member
        if name[:1].isupper() or name in _PACKAGE_ROOTS:
            return Member(GLOBALS, Field(name))
        return self._from_elsewhere(node, name)

    def method(self, node: Node, name: str) -> Member:
        """A name that is called with no receiver."""
        for opened in reversed(self.open_classes):
            for owner in self.lineage(opened):
                if name in owner.methods:
                    holder = self._holder(node, opened, owner, owner.methods[name])
                    return Member(holder, Field(name))
        return self._from_elsewhere(node, name)

    def instance(self, node: Node, wanted: Class) -> str | None:
        """The instance of an enclosing class, unless the code is static."""
        if isinstance(found := self.scope.find(wanted.receiver), str):
            return found
        between = self.open_classes[self.open_classes.index(wanted) + 1 :]
        for depth, opened in enumerate(between, 1):
            if opened.outer is None:
                break
            if isinstance(found := self.scope.find(opened.receiver), str):
                for _ in range(depth):
                    found = self.code.load(node, found, OUTER)
                return found
        return None

    def this(self, node: Node, class_name: str | None = None) -> str:
        for opened in reversed(self.open_classes):
            if class_name in (None, opened.name):
                return self.instance(node, opened) or self.code.unknown(node)
        return self.code.unknown(node)

    def lineage(self, start: Class) -> list[Class]:
        """A class, then those of this file that it inherits from."""
        found = [start]
        for each in found:
            if len(found) < _MOST_BASES:
                found += [self.classes[base] for base in each.bases if base in self.classes]
        return found

    def named(self, node: Node, dotted: str) -> Member:
        """A class of this file goes by its simple name, also where it is nested."""
        path = dotted.split(".")
        is_own = all(part in self.classes for part in path)
        return self.global_place(node, path[-1:] if is_own else path)

    def type_name(self, node: Node | None) -> str | None:
        """None for `var`, an array or a type variable."""
        name = members.dotted_name(node) if node is not None else ""
        if name in ("var", "void") or name in self._type_parameters or not _DOTTED.fullmatch(name):
            return None
        return name

    def declared_type(self, declaration: Node, declarator: Node) -> str | None:
        if declarator.child_by_field_name("dimensions"):
            return None
        return self.type_name(declaration.child_by_field_name("type"))

    def operate(self, node: Node, name: OperatorName, left: str, right: str) -> str:
        types = self.code.types
        is_real = types.get(left) in _REAL_TYPES or types.get(right) in _REAL_TYPES
        result = super().operate(node, "//" if name == "/" and not is_real else name, left, right)
        return self.code.typed(result, "double") if is_real and name in _ARITHMETIC else result

    def _survey(self, root: Node) -> None:
        waiting: list[tuple[Node, Class | None]] = [(each, None) for each in children(root)]
        while waiting:
            node, outer = waiting.pop()
            if node.type == "import_declaration":
                self._note_import(node)
            elif node.type in members.TYPES:
                described = self.described(node)
                if node.type == "class_declaration" and not members.has_modifier(node, "static"):
                    described.outer = outer
                holder = None if node.type == "interface_declaration" else described
                waiting += [(each, holder) for each in members.members_of(described.body)]

    def _holder(self, node: Node, opened: Class, owner: Class, is_static: bool) -> str:
        if not is_static and (instance := self.instance(node, opened)):
            return instance
        return self.code.load(node, GLOBALS, Field(owner.name)) if owner.name else GLOBALS

    def _from_elsewhere(self, node: Node, name: str) -> Member:
        """It is taken to be inherited if there is a parent in another file, and no import fits."""
        if name not in self._imported and not self._imports_all_members:
            for opened in reversed(self.open_classes):
                parents = [each.parent for each in self.lineage(opened) if each.extends_class]
                is_open = any(parent and parent not in self.classes for parent in parents)
                if is_open and (instance := self.instance(node, opened)):
                    return Member(instance, Field(name))
        return Member(GLOBALS, Field(name))

    def _note_import(self, node: Node) -> None:
        if child_of_type(node, "asterisk"):
            self._imports_all_members |= child_of_type(node, "static") is not None
        elif imported := child_of_type(node, "scoped_identifier"):
            self._imported.add(members.name_of(imported))
