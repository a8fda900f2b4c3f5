"""Finds the type that a Go expression was declared with."""

import re

from analyzers.repair.templates.go.source import FUNCTIONS, fields, mentions
from analyzers.repair.templates.syntax import Code, Syntax
from retrieval.index.index import Index

_MOST_FILES = 20


def declared_type(code: Code, index: Index) -> str:
    """As written. Empty if no declaration says it."""
    if code.type == "identifier":
        return _of_variable(code, index)
    if code.type == "selector_expression":
        owner = declared_type(code.items[0], index)
        return _of_field(re.sub(r".*[*.]", "", owner), code.text_of("field"), code, index)
    if code.type == "index_expression":
        return _element(declared_type(code.items[0], index))
    if code.type == "composite_literal":
        return code.text_of("type")
    if code.type == "unary_expression" and code.text_of("operator") == "&":
        return declared_type(code.items[-1], index)
    if code.text.endswith(".URL.Query()"):
        return "url.Values"
    if code.type == "call_expression":
        return "string" if _reads_parameter(code, index) else _of_result(code, index)
    return ""


def _reads_parameter(call: Code, index: Index) -> bool:
    function = call.items[0]
    is_getter = function.text_of("field") == "Get"
    return is_getter and declared_type(function.items[0], index) == "url.Values"


def _element(container: str) -> str:
    match = re.fullmatch(r"(?:\[\d*\]|map\[\w+\]|\.\.\.)(.+)", container)
    return match[1] if match else ""


def _of_variable(variable: Code, index: Index) -> str:
    function = variable.inside("function_declaration", "method_declaration") or variable.root
    local = [each for each in mentions(function, variable.text) if each.start <= variable.start]
    shared = [
        each for each in mentions(variable.root, variable.text) if not each.inside(*FUNCTIONS)
    ]
    for name in [*reversed(local), *shared]:
        parent, statement = name.parent, name.parent.parent
        if name.node.field == "name" and parent.child("type"):
            dots = "..." if parent.type.startswith("variadic") else ""
            return dots + parent.text_of("type")
        is_declared = statement.type in ("short_var_declaration", "range_clause")
        if not is_declared or parent.node.field != "left":
            continue
        right = statement.items[-1]
        scope = statement.inside("statement_list", "if_statement", "for_statement")
        if right.contains(variable) or not (scope and scope.contains(variable)):
            continue
        position = parent.items.index(name)
        if statement.type == "range_clause":
            return _element(declared_type(right, index)) if position else ""
        return declared_type(right.items[position], index) if position < len(right.items) else ""
    return ""


def _of_field(owner: str, name: str, near: Code, index: Index) -> str:
    if owner.startswith("struct"):
        found = re.search(rf"\b{name}\s+([^\s;}}]+)", owner)
        return found[1] if found else ""
    paths = index.mentioning(owner, near.syntax.path) if owner.isidentifier() else ()
    parsed = [Syntax.of(path, index) for path in paths[:_MOST_FILES] if index.outline(path)]
    types = {
        field.text_of("type")
        for syntax in parsed
        for spec in Code(syntax, syntax.root).find("type_spec")
        if spec.text_of("name") == owner
        for field in spec.find("field_declaration")
        if name in [each.text for each in field.items if each.node.field == "name"]
    }
    return types.pop() if len(types) == 1 else ""


def _of_result(call: Code, index: Index) -> str:
    facts = index.facts(call.syntax.path)
    found = [each for each in facts.calls if each.span == call.node.span] if facts else []
    targets = index.callees(call.syntax.path, found[0]) if found else ()
    if len(targets) != 1 or targets[0].guess:
        return ""
    function = Code.at(targets[0].path, targets[0].definition.span, index)
    results = fields(function.child("result"))
    return results[0][1] if results else ""
