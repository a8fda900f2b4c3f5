"""Ruby's pattern matching."""

from tree_sitter import Node

from retrieval.languages.ruby.lowering.choices import Arms, matches, value_of_arms
from retrieval.languages.ruby.lowering.walker import RubyWalker
from retrieval.parsing.lowering import containers, control
from retrieval.parsing.lowering.nodes import children, field, fields, first_child
from retrieval.parsing.lowering.rules import Rules
from retrieval.parsing.lowering.walker import Test

rules = Rules[RubyWalker]()


@rules.value("case_match")
def _case(walker: RubyWalker, node: Node) -> str:
    subject = walker.value(field(node, "value"))

    def arms() -> Arms:
        for clause in fields(node, "clauses"):
            tests = [_test(walker, subject, field(clause, "pattern"))]
            if guard := clause.child_by_field_name("guard"):
                condition = field(guard, "condition")
                tests.append(
                    condition if guard.type == "if_guard" else control.negated(walker, condition)
                )
            yield control.all_of(walker, clause, tests), clause.child_by_field_name("body")
        yield None, node.child_by_field_name("else")

    return value_of_arms(walker, node, arms())


@rules.value("match_pattern", "test_pattern")
def _single(walker: RubyWalker, node: Node) -> str:
    subject = walker.value(field(node, "value"))
    return control.truth(walker, node, _test(walker, subject, field(node, "pattern")))


def _test(walker: RubyWalker, subject: str, pattern: Node) -> Test:
    def test() -> Test:
        return control.all_of(walker, pattern, _parts(walker, subject, pattern))

    return control.nested(walker, pattern, test)


def _parts(walker: RubyWalker, subject: str, pattern: Node) -> list[Test]:
    """Binds the pattern's names, and gives the tests that must all pass."""
    kind = pattern.type
    if kind == "identifier":
        walker.assign(pattern, subject)
        return []
    if kind == "as_pattern":
        walker.assign(field(pattern, "name"), subject)
        return [_test(walker, subject, field(pattern, "value"))]
    if kind == "alternative_pattern":
        choices = [_test(walker, subject, each) for each in children(pattern)]
        return [control.any_of(walker, pattern, choices)]
    if kind in ("parenthesized_pattern", "splat_parameter", "hash_splat_parameter"):
        return [_test(walker, subject, each) for each in children(pattern)]
    if kind.endswith("reference_pattern"):
        return [control.equals(walker, subject, first_child(pattern))]
    if kind not in ("array_pattern", "find_pattern", "hash_pattern"):
        return [matches(walker, subject, pattern)]
    written = pattern.child_by_field_name("class")
    inner = [each for each in children(pattern) if each != written]
    # The form cannot say how long a list is, or which keys a record gives.
    tests = [control.unpredictable(walker, pattern)]
    if kind == "hash_pattern":
        return tests + [each for entry in inner for each in _entry(walker, subject, entry)]
    rest = next((at for at, each in enumerate(inner) if each.type == "splat_parameter"), None)
    values = containers.unpack(walker, inner, subject, rest)
    return tests + [_test(walker, value, each) for value, each in zip(values, inner, strict=True)]


def _entry(walker: RubyWalker, subject: str, entry: Node) -> list[Test]:
    if entry.type != "keyword_pattern":
        return [_test(walker, subject, entry)] if entry.type == "hash_splat_parameter" else []
    key = walker.text(field(entry, "key")).strip("\"'")
    value = walker.code.item(entry, subject, key)
    if inner := entry.child_by_field_name("value"):
        return [_test(walker, value, inner)]
    walker.code.assign(entry, walker.assigned(entry, key), value)
    return []
