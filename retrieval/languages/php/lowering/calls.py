"""PHP's calls, and the constructs that are lowered as calls: echo, print, include and exit."""

from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from retrieval.languages.php.lowering import definitions, expressions
from retrieval.languages.php.lowering.walker import NAMES, SUPERGLOBALS, THIS, PhpWalker
from retrieval.parsing.form import GLOBALS, Argument, Field
from retrieval.parsing.lowering import control
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import child_of_type, children, field, first_child, span_of
from retrieval.parsing.lowering.rules import Rules

rules = Rules[PhpWalker]()

_FILLED_ARGUMENT = {
    "exec": 1,
    "mb_parse_str": 1,
    "parse_str": 1,
    "preg_match": 2,
    "preg_match_all": 2,
}
"""Built-in functions that make a new array in the variable at this position."""
_CALLBACK_ARGUMENT = {"array_map": 0, "call_user_func": 0, "array_filter": 1}
"""Built-in functions that may be given another function's name as text."""
_INCLUDES = tuple(
    f"{word}{once}_expression" for word in ("include", "require") for once in ("", "_once")
)


def call_built_in(walker: PhpWalker, node: Node, name: str, operands: Sequence[Node]) -> str:
    arguments = [walker.argument(operand) for operand in operands]
    return walker.code.call(node, Member(GLOBALS, Field(name)), arguments)


@rules.value("print_intrinsic")
def _print(walker: PhpWalker, node: Node) -> str:
    return call_built_in(walker, node, "print", children(node))


@rules.value(*_INCLUDES)
def _include(walker: PhpWalker, node: Node) -> str:
    return call_built_in(walker, node, node.type.removesuffix("_expression"), children(node))


@rules.value("function_call_expression")
def _function_call(walker: PhpWalker, node: Node) -> str:
    function = field(node, "function")
    name = walker.dotted(function).lower() if function.type in NAMES else ""
    operands = [children(each)[-1] for each in _listed(node) if children(each)]
    if operands and (special := _language_construct(walker, node, name, operands)):
        return special
    if name in ("die", "exit"):
        return exit_(walker, node, name, operands)
    if operands[_FILLED_ARGUMENT.get(name, len(operands)) :]:
        walker.assign(operands[_FILLED_ARGUMENT[name]], walker.code.operator(node, "map"))
    return _call(walker, node, walker.place(function), name)


def exit_(walker: PhpWalker, node: Node, name: str, operands: Sequence[Node]) -> str:
    """It prints its operand, and the program ends."""
    call_built_in(walker, node, name, operands)
    walker.code.throw(node, None)
    return walker.code.unknown(node)


def _language_construct(
    walker: PhpWalker, node: Node, name: str, operands: list[Node]
) -> str | None:
    code, first = walker.code, operands[0]
    if name == "isset":
        tests = [control.holds(walker, e, partial(_is_set, walker, e)) for e in operands]
        return control.truth(walker, node, control.all_of(walker, node, tests))
    if name == "extract" and (walker.body.outer or walker.text(first) in SUPERGLOBALS):
        extracted = walker.function.new_variable("<extracted>")
        code.assign(node, extracted, walker.value(first))
        walker.body.extracted = extracted
        return code.unknown(node)
    if name == "empty":
        return code.operator(node, "not", walker.value(first))
    if name == "settype" and len(operands) == 2:
        walker.assign(first, expressions.converted(walker, node, walker.value(first), operands[1]))
        return code.constant(node, True)
    if name == "define" and len(operands) > 1 and (constant := _name_in_text(walker, first)):
        code.store(node, GLOBALS, Field(constant), walker.value(operands[1]))
        return code.constant(node, True)
    if name == "compact" and all(names := [_name_in_text(walker, each) for each in operands]):
        pairs = [(code.constant(node, e), code.read(node, walker.variable(f"${e}"))) for e in names]
        return code.operator(node, "map", *(part for pair in pairs for part in pair))
    return None


def _is_set(walker: PhpWalker, node: Node) -> str:
    """`isset($allowed[$name])` is how a name is checked against a list, and is lowered as that."""
    parts = children(node) if node.type == "subscript_expression" else []
    if len(parts) != 2 or parts[1].type not in ("variable_name", "subscript_expression"):
        return expressions.is_set(walker, node, walker.value(node))
    keys = call_built_in(walker, parts[0], "array_keys", parts[:1])
    return walker.code.operator(node, "in", walker.value(parts[1]), keys)


@rules.value("member_call_expression", "nullsafe_member_call_expression")
def _method_call(walker: PhpWalker, node: Node) -> str:
    receiver, name = walker.value(field(node, "object")), field(node, "name")
    callee = Member(receiver, expressions.member_key(walker, name))
    return _call(walker, node, callee, f"->{walker.text(name).lower()}")


@rules.value("scoped_call_expression")
def _static_call(walker: PhpWalker, node: Node) -> str:
    scope, name = field(node, "scope"), field(node, "name")
    if scope.type == "relative_scope" and walker.body.has_this:
        receiver = walker.read(scope, walker.variable(THIS))
        if walker.text(scope) == "parent":
            receiver = walker.code.cast(scope, receiver, walker.dotted(scope))
    else:
        receiver = walker.value(scope)
    callee = Member(receiver, expressions.member_key(walker, name))
    return _call(walker, node, callee, f"->{walker.text(name).lower()}")


@rules.value("object_creation_expression")
def _new(walker: PhpWalker, node: Node) -> str:
    made = first_child(node)
    if made.type == "anonymous_class":
        definitions.define_class(walker, made)
        return _call(walker, made, Member(GLOBALS, Field(definitions.ANONYMOUS_CLASS)), "")
    return _call(walker, node, walker.place(made), "")


def _listed(call: Node) -> list[Node]:
    arguments = child_of_type(call, "arguments")
    return children(arguments) if arguments else []


def _call(walker: PhpWalker, node: Node, callee: Place, name: str) -> str:
    listed, code = _listed(node), walker.code
    if listed and listed[0].type == "variadic_placeholder":
        return walker.read(node, callee)
    arguments: list[Argument] = []
    copies: list[tuple[Place, str]] = []
    for position, argument in enumerate(listed):
        given = (children(argument) or [argument])[-1]
        if position in walker.written_parameters.get(name, ()):
            arguments.append(Argument(_address(walker, given, copies), span_of(given)))
        elif position == _CALLBACK_ARGUMENT.get(name) and (named := _name_in_text(walker, given)):
            arguments.append(Argument(code.load(given, GLOBALS, Field(named)), span_of(given)))
        else:
            label, spread = argument.child_by_field_name("name"), expressions.spread_of(given)
            keyword = f"${walker.text(label)}" if label else None
            arguments.append(walker.argument(spread or given, keyword, spread is not None))
    result = code.call(node, callee, arguments)
    for place, copy in copies:
        code.write(node, place, copy)
    return result


def _address(walker: PhpWalker, node: Node, copies: list[tuple[Place, str]]) -> str:
    """Only a variable has an address. Any other place lends its value to one."""
    place = walker.place(node)
    walker.body.assigned.add(place)
    if isinstance(place, Member):
        copy = walker.function.new_variable("<reference>")
        walker.code.assign(node, copy, walker.read(node, place))
        copies.append((place, copy))
        place = copy
    return walker.code.operator(node, "address", place)


def _name_in_text(walker: PhpWalker, node: Node) -> str:
    name = walker.text(node)[1:-1] if node.type in ("string", "encapsed_string") else ""
    return name if name.isidentifier() else ""
