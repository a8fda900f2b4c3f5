"""Finds how a name or a field was declared, and which values it is given."""

import re
from dataclasses import dataclass, replace

from analyzers.repair.templates.c.calls import (
    bare,
    declarator_chain,
    function_of,
    name_of,
    parameters,
)
from analyzers.repair.templates.syntax import Code, Syntax
from retrieval.index.index import Index

_SCOPES = ("compound_statement", "for_statement", "translation_unit", "declaration_list")
_MOST_FILES = 40
_MOST_DEPTH = 6


@dataclass(frozen=True)
class Declared:
    declaration: Code
    layers: tuple[Code, ...]
    """Its array and pointer declarators, the one that applies first leading."""

    @property
    def base(self) -> str:
        return self.declaration.text_of("type")

    @property
    def is_parameter(self) -> bool:
        return "parameter" in self.declaration.type

    @property
    def bound(self) -> Code | None:
        """The length of a true array. A parameter that is written as one is a pointer."""
        if self.is_parameter or not self.layers or self.layers[0].type != "array_declarator":
            return None
        size = self.layers[0].child("size")
        # These stand for a last field that is allocated longer than it is declared.
        return size if size and size.text not in ("0", "1") else None


def declared(code: Code, index: Index) -> Declared | None:
    code = bare(code)
    inner = code.child("argument")
    if code.type == "identifier":
        return _variable(code)
    outer = declared(inner, index) if inner else None
    if outer and code.type == "field_expression":
        return _field(outer, code.text_of("field"), index)
    is_element = code.type == "subscript_expression" or code.text_of("operator") == "*"
    if outer and outer.layers and is_element:
        return replace(outer, layers=outer.layers[1:])
    return None


def _variable(name: Code) -> Declared | None:
    for scope in name.ancestors():
        candidates = scope.items
        if scope.type == "function_definition":
            candidates = parameters(scope)
        elif scope.type in _SCOPES:
            candidates = [each for each in candidates if each.start < name.start]
        for candidate in reversed(candidates):
            if found := _declares(candidate, name.text):
                return found
    return None


def _declares(declaration: Code, name: str) -> Declared | None:
    if not declaration.type.endswith(("declaration", "type_definition")):
        return None
    for declarator in declaration.items:
        chain = declarator_chain(declarator)
        if declarator.node.field == "declarator" and chain[-1].text == name:
            kinds = ("array_declarator", "pointer_declarator")
            return Declared(declaration, tuple(each for each in chain[::-1] if each.type in kinds))
    return None


def _field(owner: Declared, name: str, index: Index) -> Declared | None:
    written = owner.declaration.child("type")
    bodies = [body] if written and (body := written.child("body")) else _bodies(owner, index)
    fields = [found for body in bodies for each in body.items if (found := _declares(each, name))]
    return fields[0] if len(fields) == 1 else None


def _bodies(owner: Declared, index: Index) -> list[Code]:
    """The definitions of its type, under its tag or through a typedef."""
    names = {owner.base.split()[-1]} if owner.base else set()
    roots = [root for name in names for root in _files_with(name, owner.declaration, index)]
    aliased = [
        written
        for root in roots
        for alias in root.find("type_definition")
        if any(_declares(alias, name) for name in names) and (written := alias.child("type"))
    ]
    names |= {written.text_of("name") for written in aliased} - {""}
    tagged = [
        each
        for root in roots
        for each in root.find("struct_specifier", "class_specifier", "union_specifier")
        if each.text_of("name") in names
    ]
    bodies = list(dict.fromkeys(body for each in aliased + tagged if (body := each.child("body"))))
    return [body for body in bodies if body.root == owner.declaration.root] or bodies


def _files_with(word: str, near: Code, index: Index) -> list[Code]:
    """This file, then the headers that hold the word."""
    own = near.syntax.path
    headers = [p for p in index.mentioning(word, own) if p != own and re.search(r"\.h\w*$", p)]
    parsed = [Syntax.of(path, index) for path in headers[:_MOST_FILES] if index.outline(path)]
    return [near.root, *(Code(syntax, syntax.root) for syntax in parsed)]


def constant_text(name: str, near: Code, index: Index) -> str | None:
    """What a macro, an enumerator or a constant stands for, if it has just one definition."""
    values = set()
    for root in _files_with(name, near, index):
        for each in root.find("preproc_def", "enumerator", "init_declarator"):
            if each.type == "init_declarator":
                is_fixed = "const" in each.parent.text[: each.start - each.parent.start]
                label = each.child("declarator")
                matches = is_fixed and label and declarator_chain(label)[-1].text == name
            else:
                matches = each.text_of("name") == name
            if matches:
                values.add(re.sub(r"\s+(/\*.*|//.*)", "", each.text_of("value")).strip())
    return values.pop() if len(values) == 1 else None


def number(text: str, near: Code, index: Index, depth: int = 0) -> int | None:
    """The value of a sum of products of numbers and constants."""
    text = text.strip()
    if enclosed := re.fullmatch(r"\(([^()]*)\)", text):
        text = enclosed[1].strip()
    if literal := re.fullmatch(r"(0|[1-9]\d*|0x[\da-f]+)[ul]*", text, re.IGNORECASE):
        return int(literal[1], 0)
    if depth > _MOST_DEPTH or "(" in text:
        return None
    if re.fullmatch(r"\w+", text):
        meaning = constant_text(text, near, index)
        return number(meaning, near, index, depth + 1) if meaning else None
    parts = re.fullmatch(r"(.+)([-+])(.+)", text) or re.fullmatch(r"(.+)(\*)(.+)", text)
    if parts is None:
        return None
    left, right = (number(part, near, index, depth + 1) for part in (parts[1], parts[3]))
    if left is None or right is None:
        return None
    return {"+": left + right, "-": left - right, "*": left * right}[parts[2]]


def assigned(variable: Code) -> list[Code]:
    """Each value that its function gives it. A step or a `&` counts as itself."""
    values = []
    kinds = ("assignment_expression", "init_declarator", "update_expression", "pointer_expression")
    for each in function_of(variable).find(*kinds):
        if each.type == "init_declarator" and name_of(each) == variable.text:
            values.append(each.items[-1])
        elif each.text_of("left") == variable.text:
            values.append(each.items[-1] if each.text_of("operator") == "=" else each)
        elif each.text_of("argument") == variable.text and each.text_of("operator") != "*":
            values.append(each)
    return values
