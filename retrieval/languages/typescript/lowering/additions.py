"""What TypeScript adds: assertions, enums and namespaces.

Types and decorators on functions, parameters and fields are read by JavaScript's own rules.
"""

from tree_sitter import Node

from retrieval.languages.javascript.lowering import bindings, objects, statements
from retrieval.languages.javascript.lowering.walker import ScriptWalker
from retrieval.parsing.lowering.builder import Place
from retrieval.parsing.lowering.nodes import Malformed, children, field, first_child
from retrieval.parsing.lowering.rules import Rules

rules = Rules[ScriptWalker]()
rules.wrappers |= {"non_null_expression"}
rules.ignored |= {
    "abstract_method_signature", "ambient_declaration", "function_signature", "index_signature",
    "interface_declaration", "method_signature", "type_alias_declaration", "type_annotation",
    "type_arguments", "type_parameters",
}  # fmt: skip


@rules.place("satisfies_expression", "instantiation_expression")
def _checked(walker: ScriptWalker, node: Node) -> Place:
    return walker.place(first_child(node))


@rules.place("as_expression", "type_assertion")
def _asserted_place(walker: ScriptWalker, node: Node) -> Place:
    return walker.place(_operand_and_type(node)[0])


@rules.value("as_expression", "type_assertion")
def _asserted(walker: ScriptWalker, node: Node) -> str:
    """An assertion converts nothing. Like a declaration, it types a value that has no type yet."""
    operand, written = _operand_and_type(node)
    value, type_name = walker.value(operand), walker.type_name(written)
    if type_name is None:
        return value
    variable = walker.code.typed(walker.function.new_variable("<asserted>"), type_name)
    walker.code.assign(node, variable, value)
    return variable


def _operand_and_type(node: Node) -> tuple[Node, Node | None]:
    parts = children(node)[:: -1 if node.type == "type_assertion" else 1]
    if not parts:
        raise Malformed
    return parts[0], parts[1] if len(parts) > 1 else None


@rules.statement("enum_declaration")
def _enum(walker: ScriptWalker, node: Node) -> None:
    code, name, body = walker.code, walker.text(field(node, "name")), field(node, "body")
    holder, value = code.operator(node, "object"), code.constant(node, -1)
    with walker.block_scope(name, holder):
        for member in children(body):
            if given := member.child_by_field_name("value"):
                value = walker.value(given)
            else:
                value = code.operator(member, "+", value, code.constant(member, 1))
            key = objects.key_of(walker, member.child_by_field_name("name") or member)
            code.write(member, walker.declare(key.name), value)
    code.write(node, walker.lookup(name), holder)


@rules.statement("internal_module", "module")
def _namespace(walker: ScriptWalker, node: Node) -> None:
    name, body = walker.text(field(node, "name")), field(node, "body")
    holder = walker.code.operator(node, "object")
    with walker.block_scope(name, holder):
        bindings.declare_vars(walker, body)
        statements.run_block(walker, body)
    walker.code.write(node, walker.lookup(name), holder)


@rules.statement("import_alias")
def _alias(walker: ScriptWalker, node: Node) -> None:
    if len(parts := children(node)) != 2:
        raise Malformed
    walker.assign(parts[0], walker.value(parts[1]), node)


@rules.place("nested_identifier")
def _nested_name(walker: ScriptWalker, node: Node) -> Place:
    return walker.rules.place["member_expression"](walker, node)
