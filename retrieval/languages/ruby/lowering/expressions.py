"""Ruby's names, literals and operators."""

from tree_sitter import Node

from retrieval.languages.ruby.lowering.walker import RubyWalker
from retrieval.parsing.form import GLOBALS, Argument, Field, OperatorName, Variable
from retrieval.parsing.lowering import containers, control, literals, operators
from retrieval.parsing.lowering.builder import Label, Member, Place
from retrieval.parsing.lowering.nodes import children, field, first_child, operands_of, span_of
from retrieval.parsing.lowering.rules import Rules

rules = Rules[RubyWalker]()
rules.wrappers |= {"parenthesized_statements", "pattern", "in"}
rules.ignored |= {"empty_statement", "alias", "undef", "file", "line", "encoding"}

OPERATORS: dict[str, OperatorName] = {
    **{spelling: name for spelling, name in operators.BINARY.items() if name != "<<"},
    "/": "//",
    "===": "==",
}
_KEYWORD_VALUES = {"true": True, "false": False, "nil": None}
_LOGICAL = {"&&": False, "and": False, "||": True, "or": True}
_UNARY: dict[str, OperatorName] = {"-": "negate", "!": "not", "not": "not", "~": "~"}


@rules.place("constant")
def _constant(walker: RubyWalker, node: Node) -> Place:
    return walker.lookup(walker.text(node))


@rules.place("scope_resolution")
def _scoped(walker: RubyWalker, node: Node) -> Place:
    scope = node.child_by_field_name("scope")
    return Member(
        walker.value(scope) if scope else GLOBALS, Field(walker.text(field(node, "name")))
    )


@rules.place("global_variable")
def _global(walker: RubyWalker, node: Node) -> Place:
    return Member(GLOBALS, Field(walker.text(node)))


@rules.place("instance_variable")
def _instance_variable(walker: RubyWalker, node: Node) -> Place:
    return Member(walker.own_object(node), Field(walker.text(node)))


@rules.place("class_variable")
def _class_variable(walker: RubyWalker, node: Node) -> Place:
    owner = walker.global_place(node, walker.owner.path) if walker.owner else GLOBALS
    return Member(walker.read(node, owner), Field(walker.text(node)))


@rules.value("self")
def _self(walker: RubyWalker, node: Node) -> str:
    own = walker.own_object(node)
    return walker.code.unknown(node) if own == GLOBALS else own


@rules.place("element_reference")
def _element(walker: RubyWalker, node: Node) -> Place:
    code, base, keys = walker.code, walker.value(field(node, "object")), children(node)[1:]
    if len(keys) == 1 and keys[0].type != "range":
        return Member(base, Variable(walker.value(keys[0])))
    return code.operator(node, "slice", base, code.unknown(node, *map(walker.value, keys)))


@rules.value(*_KEYWORD_VALUES)
def _keyword(walker: RubyWalker, node: Node) -> str:
    return walker.code.constant(node, _KEYWORD_VALUES[node.type])


@rules.value("integer", "float")
def _number(walker: RubyWalker, node: Node) -> str:
    value = literals.number(walker.text(node))
    return walker.code.number(node, value)


@rules.value("array", "string_array", "symbol_array", "right_assignment_list")
def _array(walker: RubyWalker, node: Node) -> str:
    return containers.list_of(walker, node, children(node), splatted)


def splatted(node: Node) -> Node | None:
    return next(iter(children(node)), None) if node.type == "splat_argument" else None


@rules.value("hash")
def _hash(walker: RubyWalker, node: Node) -> str:
    entries = children(node)
    pairs = [each for each in entries if each.type == "pair"]
    parts = []
    for pair in pairs:
        parts += [walker.value(field(pair, "key")), pair_value(walker, pair)]
    result = walker.code.operator(node, "map", *parts)
    for entry in entries:
        if entry.type == "hash_splat_argument" and children(entry):
            containers.merge(walker, entry, result, walker.value(first_child(entry)))
    return result


def pair_value(walker: RubyWalker, pair: Node) -> str:
    """`name:` alone takes the local of that name."""
    if value := pair.child_by_field_name("value"):
        return walker.value(value)
    return walker.local(walker.text(field(pair, "key"))) or walker.code.unknown(pair)


@rules.value("binary")
def _binary(walker: RubyWalker, node: Node) -> str:
    code, operator = walker.code, field(node, "operator").type
    left, right = field(node, "left"), field(node, "right")
    if operator in _LOGICAL:
        return control.first_that_is(walker, node, _LOGICAL[operator], operands_of(node, operator))
    if operator == "+" and (joined := operators.concatenation(walker, node)):
        return joined
    if operator == "<<":
        return _append(walker, node)
    if operator in ("=~", "!~") or (operator == "%" and operators.is_text(walker, left)):
        callee = Member(walker.value(left), Field(operator.replace("!", "=")))
        result = code.call(node, callee, [walker.argument(right)])
        return code.operator(node, "not", result) if operator == "!~" else result
    if operator == "/" and "float" in (left.type, right.type):
        return code.operator(node, "/", walker.value(left), walker.value(right))
    return operators.binary(walker, node, OPERATORS)


def _append(walker: RubyWalker, node: Node) -> str:
    """A shift of a number, more text for a string, or another element for anything else."""
    code, (first, *added) = walker.code, operands_of(node, "<<")
    if first.type == "integer":
        return operators.binary(walker, node)
    target = walker.value(first)
    if target in walker.texts:
        code.assign(
            node, target, code.string(node, [Variable(target), *operators.parts_of(walker, added)])
        )
        return target
    for each in added:
        code.call(node, Member(target, Field("<<")), [Argument(walker.value(each), span_of(each))])
    return target


@rules.condition("binary")
def _test_binary(walker: RubyWalker, node: Node, if_true: Label, if_false: Label) -> None:
    spelling = ("and", "or") if field(node, "operator").type in ("and", "or") else ("&&", "||")
    operators.short_circuit(walker, node, if_true, if_false, *spelling)


@rules.value("unary")
def _unary(walker: RubyWalker, node: Node) -> str:
    operator = field(node, "operator").type
    if operator == "defined?":
        return walker.code.unknown(node)
    value = walker.value(field(node, "operand"))
    return walker.code.operator(node, _UNARY[operator], value) if operator in _UNARY else value


@rules.condition("unary")
def _test_unary(walker: RubyWalker, node: Node, if_true: Label, if_false: Label) -> None:
    if field(node, "operator").type in ("!", "not"):
        walker.test(field(node, "operand"), if_false, if_true)
    else:
        walker.code.branch(node, walker.value(node), if_true, if_false)
