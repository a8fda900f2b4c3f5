"""JavaScript's names, members, operators and assignments."""

from tree_sitter import Node

from retrieval.languages.javascript.lowering import (
    bindings,
    classes,
    functions,
    objects,
    prototype_keys,
    text,
)
from retrieval.languages.javascript.lowering.walker import ScriptWalker
from retrieval.parsing.form import GLOBALS, Field, OperatorName, Variable
from retrieval.parsing.lowering import containers, control, operators
from retrieval.parsing.lowering.builder import Member, Place
from retrieval.parsing.lowering.nodes import (
    Malformed,
    child_of_type,
    children,
    field,
    operands_of,
)
from retrieval.parsing.lowering.rules import Rules

rules = Rules[ScriptWalker]()
rules.wrappers |= {"parenthesized_expression", "await_expression"}

_EXPORTS = ("exports", "module.exports")
_ARITHMETIC: dict[str, OperatorName] = {
    **{name: operator for name, operator in operators.BINARY.items() if name not in ("==", "!=")},
    ">>>": ">>",
}
_EQUALITIES: dict[str, OperatorName] = {"==": "==", "===": "==", "!=": "!=", "!==": "!="}
_UNARY: dict[str, OperatorName] = {"-": "negate", "~": "~", "!": "not"}
_FOUND_IF = {
    ">= 0": True, "> -1": True, "!= -1": True, "!== -1": True,
    "< 0": False, "== -1": False, "=== -1": False,
}  # fmt: skip
"""By how the result of `indexOf` is compared, whether that is true for an item that is there."""


@rules.place("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
def _name(walker: ScriptWalker, node: Node) -> Place:
    return walker.lookup(walker.text(node))


@rules.value("this")
def _this(walker: ScriptWalker, node: Node) -> str:
    return walker.this(node)


@rules.place("member_expression")
def _member(walker: ScriptWalker, node: Node) -> Place:
    holder, name = field(node, "object"), walker.text(field(node, "property"))
    # The index lists `exports.name` among the file's own names.
    if _is_exports(walker, holder) and name not in walker.file_scope.places:
        return Member(GLOBALS, Field(name))
    return Member(walker.value(holder), Field(name))


def _is_exports(walker: ScriptWalker, node: Node) -> bool:
    return node.end_byte - node.start_byte <= len(_EXPORTS[1]) and walker.text(node) in _EXPORTS


@rules.value("member_expression")
def _member_value(walker: ScriptWalker, node: Node) -> str:
    if walker.text(field(node, "property")) == "length":
        return walker.built_in(node, "<length>", [walker.value(field(node, "object"))])
    return walker.read(node, _member(walker, node))


@rules.place("subscript_expression")
def _subscript(walker: ScriptWalker, node: Node) -> Place:
    base, index = walker.value(field(node, "object")), field(node, "index")
    if index.type == "string":
        return Member(base, Field(text.literal(walker, index)))
    return Member(base, Variable(walker.value(index)))


@rules.value("sequence_expression")
def _sequence(walker: ScriptWalker, node: Node) -> str:
    values = [walker.value(child) for child in children(node)]
    if not values:
        raise Malformed
    return values[-1]


@rules.value("assignment_expression")
def _assignment(walker: ScriptWalker, node: Node) -> str:
    target, right = walker.unwrap(field(node, "left")), field(node, "right")
    if target.type in walker.rules.pattern:
        value = walker.value(right)
        walker.assign(target, value)
        return value
    if right.id in walker.lowered:
        # The constructor gives its instances this method of its prototype.
        return walker.code.constant(node, walker.lowered[right.id])
    place = walker.place(target)
    if isinstance(place, Member) and right.type == "assignment_expression":
        # In `a[b] = a = c`, the store goes to the old `a`.
        place = Member(_held(walker, target, place.base), place.key)
    value = _assigned_value(walker, node, target, right)
    prototype_keys.mark_store(walker, node, target, place)
    walker.code.write(node, place, value)
    return place if isinstance(place, str) else value


def _held(walker: ScriptWalker, node: Node, base: str) -> str:
    return base if base == GLOBALS else walker.code.hold(node, base)


def _assigned_value(walker: ScriptWalker, node: Node, target: Node, right: Node) -> str:
    if right.type not in (*bindings.FUNCTION_VALUES, "class"):
        return walker.value(right)
    written = walker.dotted(target)
    if written == "module.exports":
        return named_value(walker, right, right, "default")
    if written is None:
        return walker.value(right)
    name = written.removeprefix("module.").removeprefix("exports.").removeprefix("this.")
    return named_value(walker, right, node, name.replace(".prototype.", "."))


def named_value(walker: ScriptWalker, node: Node, definition: Node, name: str) -> str:
    """A value that gives its name to the functions that it is or holds."""
    if node.type == "class":
        return classes.named(walker, node, name)
    if node.type in bindings.FUNCTION_VALUES:
        return functions.named(walker, node, definition, name)
    if walker.scope.holder is None:
        return walker.value(node)
    with walker.block_scope(name):
        return walker.value(node)


@rules.value("augmented_assignment_expression")
def _compound(walker: ScriptWalker, node: Node) -> str:
    left, right, operator = field(node, "left"), field(node, "right"), field(node, "operator").type
    if operator not in ("&&=", "||=", "??="):
        return operators.compound_assignment(walker, node, left, right, _ARITHMETIC)
    code, place = walker.code, walker.place(left)
    old = code.hold(left, walker.read(left, place))
    condition = objects.is_missing(walker, node, old) if operator == "??=" else old
    test = control.holds(walker, node, lambda: condition)

    def assigned() -> str:
        new = walker.value(right)
        code.write(node, place, new)
        return new

    test = control.negated(walker, test) if operator == "||=" else test
    return control.choose(walker, node, test, assigned, lambda: old)


rules.value["update_expression"] = operators.update


@rules.value("unary_expression")
def _unary(walker: ScriptWalker, node: Node) -> str:
    code, operator, operand = walker.code, field(node, "operator").type, field(node, "argument")
    if operator == "delete":
        walker.code.write(node, walker.place(operand), code.constant(node, None))
        return code.constant(node, True)
    value = walker.value(operand)
    if operator in _UNARY:
        return code.operator(node, _UNARY[operator], value)
    if operator == "void":
        return code.constant(node, None)
    return code.cast(node, value, "number") if operator == "+" else code.unknown(node)


rules.condition["unary_expression"] = operators.negation


rules.condition["binary_expression"] = operators.short_circuit


@rules.value("binary_expression")
def _binary(walker: ScriptWalker, node: Node) -> str:
    code, operator = walker.code, field(node, "operator").type
    left, right = field(node, "left"), field(node, "right")
    if operator in ("&&", "||"):
        return control.first_that_is(walker, node, operator == "||", operands_of(node, operator))
    if operator == "??":
        return objects.or_else(walker, node, walker.value(left), right)
    if operator == "instanceof":
        value, type_name = walker.value(left), walker.dotted(right)
        if type_name is None:
            walker.value(right)
            return code.unknown(node)
        return code.operator(node, "instance", code.cast(node, value, type_name))
    if search := _search(walker, node, left, f"{operator} {walker.text(right)}"):
        return search
    if operator in _EQUALITIES:
        return _equality(walker, node, _EQUALITIES[operator], left, right)
    built = operators.concatenation(walker, node) if operator == "+" else None
    return built or operators.binary(walker, node, _ARITHMETIC)


def _search(walker: ScriptWalker, node: Node, call: Node, comparison: str) -> str | None:
    """`a.indexOf(b) >= 0` is `a.includes(b)`, and `a.indexOf(b) === 0` is `a.startsWith(b)`."""
    callee = call.child_by_field_name("function") if call.type == "call_expression" else None
    if callee is None or callee.type != "member_expression":
        return None
    given = children(field(call, "arguments"))
    if walker.text(field(callee, "property")) != "indexOf" or len(given) != 1:
        return None
    if comparison in _FOUND_IF:
        method, is_positive = "includes", _FOUND_IF[comparison]
    elif comparison in ("== 0", "=== 0", "!= 0", "!== 0"):
        method, is_positive = "startsWith", comparison.startswith("=")
    else:
        return None
    place = Member(walker.value(field(callee, "object")), Field(method))
    found = walker.code.call(call, place, [walker.argument(given[0])])
    return found if is_positive else walker.code.operator(node, "not", found)


def _equality(walker: ScriptWalker, node: Node, name: OperatorName, left: Node, right: Node) -> str:
    """A test of a value's type, or of a key that leads to a prototype, is a call for specs."""
    subject, other = (right, left) if left.type == "string" else (left, right)
    written = text.literal(walker, other) if other.type == "string" else ""
    subject = walker.unwrap(subject)
    if (
        written.isalpha()
        and subject.type == "unary_expression"
        and child_of_type(subject, "typeof")
    ):
        test, subject = f"<is-{written}>", field(subject, "argument")
    elif written == "__proto__":
        test = "<is-__proto__>"
    else:
        return walker.code.operator(node, name, walker.value(left), walker.value(right))
    result = walker.built_in(node, test, [walker.value(subject)])
    return result if name == "==" else walker.code.operator(node, "not", result)


@rules.value("ternary_expression")
def _conditional(walker: ScriptWalker, node: Node) -> str:
    chosen, other = field(node, "consequence"), field(node, "alternative")
    return control.choose(
        walker,
        node,
        field(node, "condition"),
        lambda: walker.value(chosen),
        lambda: walker.value(other),
    )


@rules.value("yield_expression")
def _yield(walker: ScriptWalker, node: Node) -> str:
    """Its value may be the operand's, as where a library drives a generator like `await`."""
    values = [walker.value(operand) for operand in children(node)]
    add = containers.extend if child_of_type(node, "*") else containers.append
    if walker.function.yielded:
        for value in values:
            add(walker, node, walker.function.yielded, value)
    return walker.code.unknown(node, *values)
