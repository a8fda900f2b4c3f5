"""Finds the names that code declares, before any of it is lowered."""

from collections.abc import Iterator

from tree_sitter import Node

from retrieval.languages.javascript.lowering.walker import ScriptWalker
from retrieval.parsing.lowering.nodes import children

FUNCTION_DECLARATIONS = frozenset({"function_declaration", "generator_function_declaration"})
FUNCTION_VALUES = frozenset({"function_expression", "generator_function", "arrow_function"})
CLASS_DECLARATIONS = frozenset({"class_declaration", "abstract_class_declaration"})
NAMES = frozenset({"identifier", "shorthand_property_identifier_pattern"})

_OWN_THIS = (FUNCTION_DECLARATIONS | FUNCTION_VALUES | {"class_body", "method_definition"}) - {
    "arrow_function"
}
_PATTERN_PARTS = {
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}
_HOLDS_STATEMENTS = frozenset(
    {
        "program", "statement_block", "if_statement", "else_clause", "for_statement",
        "for_in_statement", "while_statement", "do_statement", "try_statement", "catch_clause",
        "finally_clause", "switch_statement", "switch_body", "switch_case", "switch_default",
        "labeled_statement", "with_statement", "export_statement", "ERROR",
    }
)  # fmt: skip


def names_in(walker: ScriptWalker, pattern: Node | None) -> list[str]:
    names, waiting = [], [pattern]
    while waiting:
        node = waiting.pop()
        if node is None:
            continue
        if node.type in NAMES:
            names.append(walker.text(node))
        elif node.type in _PATTERN_PARTS:
            waiting.append(node.child_by_field_name(_PATTERN_PARTS[node.type]))
        elif node.type in ("object_pattern", "array_pattern", "rest_pattern"):
            waiting.extend(reversed(children(node)))
    return names


def declarators(declaration: Node) -> list[Node]:
    return [child for child in declaration.named_children if child.type == "variable_declarator"]


def declare_variables(walker: ScriptWalker, declaration: Node) -> None:
    for declarator in declarators(declaration):
        value = declarator.child_by_field_name("value")
        is_indexed = is_import(walker, declarator) or (value is not None and value.type == "class")
        type_name = walker.type_name(declarator.child_by_field_name("type"))
        target = declarator.child_by_field_name("name")
        for name in names_in(walker, target):
            if is_indexed:
                walker.leave_to_index(name)
            elif name not in walker.scope.places:
                walker.declare(name, type_name if target and target.type in NAMES else None)
            if value is not None and value.type in FUNCTION_VALUES:
                walker.known_functions[name] = value


def declare_vars(walker: ScriptWalker, body: Node) -> None:
    """A `var` belongs to the whole function, wherever in it it stands."""
    waiting = [body] if holds_text(walker, body, b"var") else []
    while waiting:
        node = waiting.pop()
        if node.type == "variable_declaration":
            declare_variables(walker, node)
        elif node.type in _HOLDS_STATEMENTS:
            if (kind := node.child_by_field_name("kind")) and kind.type == "var":
                for name in names_in(walker, node.child_by_field_name("left")):
                    if name not in walker.scope.places:
                        walker.declare(name)
            waiting.extend(reversed(node.named_children))


def loaded_module(walker: ScriptWalker, node: Node) -> Node | None:
    """The string in `require("name")` or `import("name")`."""
    if node.type != "call_expression":
        return None
    callee, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if callee is None or listed is None or callee.type not in ("identifier", "import"):
        return None
    if walker.text(callee) not in ("require", "import"):
        return None
    return next((each for each in children(listed)[:1] if each.type == "string"), None)


def is_import(walker: ScriptWalker, declarator: Node) -> bool:
    """Whether it has one of the shapes that the index reads as an import."""
    target, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
    if target is None or value is None:
        return False
    if target.type == "identifier" and value.type == "member_expression":
        value = value.children[0]
    if loaded_module(walker, value) is None or not walker.text(value).startswith("require"):
        return False
    if target.type != "object_pattern":
        return target.type == "identifier"
    return all(
        (part.child_by_field_name("value") or part).type in NAMES for part in children(target)
    )


def holds_text(walker: ScriptWalker, node: Node, text: bytes) -> bool:
    return walker.source.find(text, node.start_byte, node.end_byte) >= 0


def uses(walker: ScriptWalker, body: Node, word: str) -> bool:
    """Whether a function's body uses its own `this` or `arguments`."""
    nodes = own_nodes(walker, body, word.encode())
    return any(node.type in ("this", "identifier") and walker.text(node) == word for node in nodes)


def own_nodes(walker: ScriptWalker, body: Node, text: bytes) -> Iterator[Node]:
    """The nodes that hold this text, except in inner functions with a `this` of their own."""
    waiting = [body]
    while waiting:
        node = waiting.pop()
        if node.type not in _OWN_THIS and holds_text(walker, node, text):
            yield node
            waiting.extend(node.named_children)
