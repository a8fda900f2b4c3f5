"""JSX. An element escapes what it is given, so its value carries none of it."""

from tree_sitter import Node

from retrieval.languages.javascript.lowering.walker import ScriptWalker
from retrieval.parsing.form import Argument, Field
from retrieval.parsing.lowering.nodes import children, field, fields, first_child, span_of
from retrieval.parsing.lowering.rules import Rules

rules = Rules[ScriptWalker]()
rules.wrappers |= {"jsx_expression"}
rules.ignored |= {"jsx_text", "jsx_closing_element", "html_character_reference"}


@rules.value("jsx_element", "jsx_self_closing_element")
def _element(walker: ScriptWalker, node: Node) -> str:
    tag = field(node, "open_tag") if node.type == "jsx_element" else node
    name = tag.child_by_field_name("name")
    inner = [each for each in children(node) if node != tag and each != tag]
    inner = [each for each in inner if each.type not in walker.rules.ignored]
    if name is not None and (
        name.type == "member_expression" or not walker.text(name)[:1].islower()
    ):
        _component(walker, tag, name, inner)
    else:
        for attribute in fields(tag, "attribute"):
            _platform_attribute(walker, attribute, walker.text(name) if name else "")
        for child in inner:
            walker.value(child)
    return walker.code.unknown(node)


def _component(walker: ScriptWalker, tag: Node, name: Node, inner: list[Node]) -> None:
    """Calls it with its attributes and children as one object."""
    code, callee = walker.code, walker.place(name)
    properties = code.operator(tag, "map")
    for attribute in fields(tag, "attribute"):
        key, *given = children(attribute) or [attribute]
        if attribute.type != "jsx_attribute":
            walker.built_in(attribute, "Object.assign", [properties, _spread(walker, key)])
            continue
        value = walker.value(given[0]) if given else code.constant(attribute, True)
        code.store(attribute, properties, Field(walker.text(key)), value)
    if values := [walker.value(child) for child in inner]:
        value = values[0] if len(values) == 1 else code.operator(tag, "list", *values)
        code.store(tag, properties, Field("children"), value)
    code.call(tag, callee, [Argument(properties, span_of(tag))])


def _spread(walker: ScriptWalker, node: Node) -> str:
    return walker.value(first_child(node) if node.type == "spread_element" else node)


def _platform_attribute(walker: ScriptWalker, attribute: Node, element: str) -> None:
    """`<a href={x}>` calls `JSX.a.href(x)`, which specs can name."""
    key, *given = children(attribute) or [attribute]
    if attribute.type != "jsx_attribute":
        _spread(walker, key)
    elif given and given[0].type != "string":
        walker.built_in(attribute, f"JSX.{element}.{walker.text(key)}", [walker.value(given[0])])
