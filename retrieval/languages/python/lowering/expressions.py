"""Python's expressions."""

from collections.abc import Callable, Sequence

from tree_sitter import Node

from retrieval.languages.python.lowering import text
from retrieval.languages.python.lowering.walker import PythonWalker
from retrieval.parsing.form import Argument, Field, OperatorName, Variable
from retrieval.parsing.lowering import containers, control, literals, operators
from retrieval.parsing.lowering.builder import Label, Member, Place
from retrieval.parsing.lowering.nodes import (
    Malformed,
    child_of_type,
    children,
    field,
    fields,
    first_child,
    operands_of,
)
from retrieval.parsing.lowering.rules import Rules

rules = Rules[PythonWalker]()
rules.wrappers |= {"parenthesized_expression", "await", "as_pattern_target"}
rules.ignored |= {"type"}

_KEYWORD_VALUES = {"true": True, "false": False, "none": None, "ellipsis": None}
_COMPARISONS: dict[str, OperatorName] = {
    **operators.BINARY,
    "is": "==",
    "is not": "!=",
    "<>": "!=",
    "not in": "in",
}


@rules.place("identifier")
def _name(walker: PythonWalker, node: Node) -> Place:
    return walker.lookup(walker.text(node))


@rules.place("attribute")
def _attribute(walker: PythonWalker, node: Node) -> Place:
    name = walker.text(field(node, "attribute"))
    return Member(walker.value(field(node, "object")), Field(name))


@rules.place("subscript")
def _subscript(walker: PythonWalker, node: Node) -> Place:
    base = walker.value(field(node, "value"))
    keys = [walker.value(key) for key in fields(node, "subscript")]
    key = keys[0] if len(keys) == 1 else walker.code.operator(node, "list", *keys)
    return Member(base, Variable(key))


@rules.value("subscript")
def _element_or_slice(walker: PythonWalker, node: Node) -> str:
    keys = fields(node, "subscript")
    if len(keys) != 1 or keys[0].type != "slice":
        return walker.read(node, _subscript(walker, node))
    base = walker.value(field(node, "value"))
    return walker.code.operator(node, "slice", base, *_bounds(walker, keys[0]))


@rules.value("slice")
def _slice_as_key(walker: PythonWalker, node: Node) -> str:
    return walker.code.unknown(node, *_bounds(walker, node))


def _bounds(walker: PythonWalker, node: Node) -> list[str]:
    bounds: list[Node | None] = [None]
    for child in node.children:
        if child.type == ":":
            bounds.append(None)
        elif not child.is_extra:
            bounds[-1] = child
    return [walker.value(bound) if bound else walker.code.constant(node, None) for bound in bounds]


@rules.value(*_KEYWORD_VALUES)
def _keyword(walker: PythonWalker, node: Node) -> str:
    return walker.code.constant(node, _KEYWORD_VALUES[node.type])


@rules.value("integer", "float")
def _number(walker: PythonWalker, node: Node) -> str:
    value = literals.number(walker.text(node))
    return walker.code.number(node, value)


@rules.value("call")
def _call(walker: PythonWalker, node: Node) -> str:
    callee, listed = field(node, "function"), field(node, "arguments")
    if callee.type == "attribute" and walker.text(field(callee, "attribute")) == "format":
        built = text.format_call(walker, node, field(callee, "object"))
        if built:
            return built
    if callee.type == "identifier" and walker.text(callee) == "super":
        parameters = walker.function.parameters
        if parameters and parameters[0].kind == "receiver":
            return walker.code.cast(node, parameters[0].name, walker.base_class or "object")
    place = walker.place(callee)
    arguments = children(listed) if listed.type == "argument_list" else [listed]
    return walker.code.call(node, place, [_argument(walker, argument) for argument in arguments])


def _argument(walker: PythonWalker, node: Node) -> Argument:
    if node.type == "keyword_argument":
        return walker.argument(field(node, "value"), keyword=walker.text(field(node, "name")))
    if node.type in ("list_splat", "dictionary_splat"):
        return walker.argument(first_child(node), spread=True)
    return walker.argument(node)


@rules.value("binary_operator")
def _binary(walker: PythonWalker, node: Node) -> str:
    operator = field(node, "operator").type
    built = None
    if operator == "+":
        built = operators.concatenation(walker, node)
    elif operator == "%":
        built = text.percent(walker, node)
    return built or operators.binary(walker, node)


@rules.value("unary_operator")
def _unary(walker: PythonWalker, node: Node) -> str:
    operator, value = field(node, "operator").type, walker.value(field(node, "argument"))
    if operator == "+":
        return value
    return walker.code.operator(node, "negate" if operator == "-" else "~", value)


@rules.value("not_operator")
def _not(walker: PythonWalker, node: Node) -> str:
    return walker.code.operator(node, "not", walker.value(field(node, "argument")))


@rules.condition("not_operator")
def _test_not(walker: PythonWalker, node: Node, if_true: Label, if_false: Label) -> None:
    walker.test(field(node, "argument"), if_false, if_true)


@rules.value("boolean_operator")
def _and_or(walker: PythonWalker, node: Node) -> str:
    operator = field(node, "operator").type
    return control.first_that_is(walker, node, operator == "or", operands_of(node, operator))


@rules.condition("boolean_operator")
def _test_and_or(walker: PythonWalker, node: Node, if_true: Label, if_false: Label) -> None:
    operators.short_circuit(walker, node, if_true, if_false, "and", "or")


@rules.value("comparison_operator")
def _comparison(walker: PythonWalker, node: Node) -> str:
    operands = children(node)
    if len(operands) != 2:
        return control.truth(walker, node, node)
    operator = field(node, "operators").type
    result = walker.code.operator(node, _COMPARISONS[operator], *map(walker.value, operands))
    return walker.code.operator(node, "not", result) if operator == "not in" else result


@rules.condition("comparison_operator")
def _test_comparison(walker: PythonWalker, node: Node, if_true: Label, if_false: Label) -> None:
    code, operands = walker.code, children(node)
    spelt = [child.type for child in node.children if child.type in _COMPARISONS]
    left = walker.value(operands[0])
    for operator, operand in zip(spelt, operands[1:], strict=False):
        right, passed = walker.value(operand), Label()
        result = code.operator(node, _COMPARISONS[operator], left, right)
        if operator == "not in":
            code.branch(node, result, if_false, passed)
        else:
            code.branch(node, result, passed, if_false)
        code.enter(node, passed)
        left = right
    code.jump(node, if_true)


@rules.value("conditional_expression")
def _conditional(walker: PythonWalker, node: Node) -> str:
    if len(parts := children(node)) != 3:
        raise Malformed
    chosen, test, other = parts
    return control.choose(
        walker, node, test, lambda: walker.value(chosen), lambda: walker.value(other)
    )


@rules.value("named_expression")
def _walrus(walker: PythonWalker, node: Node) -> str:
    place, value = walker.place(field(node, "name")), walker.value(field(node, "value"))
    walker.code.write(node, place, value)
    return place if isinstance(place, str) else value


@rules.value("yield")
def _yield(walker: PythonWalker, node: Node) -> str:
    yielded = walker.function.yielded
    for operand in children(node):
        value = walker.value(operand)
        if yielded:
            add = containers.extend if child_of_type(node, "from") else containers.append
            add(walker, node, yielded, value)
    return walker.code.unknown(node)


@rules.value("list", "tuple", "set", "expression_list", "pattern_list")
def _list(walker: PythonWalker, node: Node) -> str:
    return containers.list_of(walker, node, children(node), _spread)


def _spread(item: Node) -> Node | None:
    return first_child(item) if item.type in ("list_splat", "parenthesized_list_splat") else None


@rules.value("list_splat", "dictionary_splat")
def _stray_spread(walker: PythonWalker, node: Node) -> str:
    """The grammar reads `*a.b()` in some places as `(*a).b()`."""
    return walker.value(first_child(node))


@rules.value("dictionary")
def _dictionary(walker: PythonWalker, node: Node) -> str:
    entries = children(node)
    fixed = next((at for at, entry in enumerate(entries) if entry.type != "pair"), len(entries))
    values = [
        walker.value(field(pair, part)) for pair in entries[:fixed] for part in ("key", "value")
    ]
    result = walker.code.operator(node, "map", *values)
    for entry in entries[fixed:]:
        if entry.type == "pair":
            _store_pair(walker, result, entry)
        else:
            containers.merge(walker, entry, result, walker.value(entry))
    return result


def _store_pair(walker: PythonWalker, target: str, pair: Node) -> None:
    key = Variable(walker.value(field(pair, "key")))
    walker.code.store(pair, target, key, walker.value(field(pair, "value")))


@rules.value("list_comprehension", "set_comprehension", "generator_expression")
def _list_comprehension(walker: PythonWalker, node: Node) -> str:
    body, growing = field(node, "body"), containers.new_list(walker, node)
    _clauses(
        walker,
        children(node)[1:],
        lambda: containers.append(walker, body, growing, walker.value(body)),
    )
    return growing[0]


@rules.value("dictionary_comprehension")
def _map_comprehension(walker: PythonWalker, node: Node) -> str:
    body, result = field(node, "body"), walker.code.operator(node, "map")
    _clauses(walker, children(node)[1:], lambda: _store_pair(walker, result, body))
    return result


def _clauses(walker: PythonWalker, clauses: Sequence[Node], add: Callable[[], None]) -> None:
    if not clauses:
        add()
        return
    if not walker.descend(clauses[0]):
        return
    try:
        _clause(walker, clauses[0], lambda: _clauses(walker, clauses[1:], add))
    finally:
        walker.ascend()


def _clause(walker: PythonWalker, clause: Node, inner: Callable[[], None]) -> None:
    if clause.type == "if_clause":
        with control.when(walker, clause, first_child(clause)):
            inner()
        return
    target = field(clause, "left")

    def round_(items: str) -> None:
        with walker.block_scope():
            for name in walker.names_in(target):
                walker.declare(name)
            walker.assign(target, walker.code.operator(clause, "element", items))
            inner()

    control.for_each(walker, clause, walker.value(field(clause, "right")), round_)
