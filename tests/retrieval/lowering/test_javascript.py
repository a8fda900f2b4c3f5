"""What the analysis reads in JavaScript and TypeScript, beyond what a trace can show."""

import importlib

import pytest
import tree_sitter

from retrieval.index.index import Index
from retrieval.index.store import IndexStore
from retrieval.languages.typescript.lowering import lower
from retrieval.parsing.facts import CALLABLE_KINDS
from retrieval.parsing.form import Call
from retrieval.snapshots.overlay import Overlay
from tests.conformance.structure import check_structure, steps

DEFINITIONS = """
function declared() {}
const arrow = () => {}, api = { pair: function () {}, method() {} };
class Shelf {
  @logged
  decorated() {}
  @bound handler = () => {};
}
exports.assigned = function () {};
export default function () {}
"""


def lowered(text):
    grammar = tree_sitter.Language(importlib.import_module("tree_sitter_typescript").language_tsx())
    source = text.encode()
    form = lower(tree_sitter.Parser(grammar).parse(source).root_node, source)
    check_structure(form, source)
    return form


def called(form):
    every = [step for function in form.functions for step in steps(function)]
    return [step.name for step in every if isinstance(step, Call)]


@pytest.mark.parametrize("path", ["shelf.js", "shelf.ts"])
def test_each_function_has_the_name_and_span_of_its_definition(tmp_path, path):
    with IndexStore(tmp_path) as store:
        index = Index(Overlay({path: DEFINITIONS.encode()}), store)
        definitions, form = index.facts(path).definitions, index.form(path)
    wanted = {(each.qualified, each.span) for each in definitions if each.kind in CALLABLE_KINDS}
    assert len(wanted) == 8
    assert {(each.name, each.span) for each in form.functions[1:]} == wanted


def test_decorators_and_types_are_kept():
    form = lowered(
        'class A { @Get(":id") @auth.Only async read(@Param("id") id: string, '
        "store?: db.Store<Row> | null): Promise<Row> {} }"
    )
    read = form.functions[1]
    assert (read.annotations, read.result_type) == (("Get", "auth.Only"), "Row")
    assert [each.annotations for each in read.parameters] == [(), ("Param",), ()]
    assert read.types == {"id": "string", "store": "db.Store"}


def test_only_a_function_that_uses_this_has_a_receiver():
    form = lowered("function a() { return () => this; } function b() { function c() { this; } }")
    owners = [each.name for each in form.functions if each.parameters]
    assert owners == ["a", "b.c"]


def test_elements_call_their_components_and_computed_attributes():
    form = lowered('<><a id="x" href={link()}>{/* */}{text()}</a><ui.Card {...rest()} wide /></>')
    assert called(form) == ["link", "href", "text", "rest", "assign", "Card"]


def test_a_method_that_is_only_named_call_keeps_its_arguments():
    assert called(lowered('client.call("sum", 1); handle.call(this, 1)')) == ["call", "handle"]


@pytest.mark.parametrize(("opening", "closing"), [("() => ", ""), ("f(", ")"), ("<a>{", "}</a>")])
def test_deep_nesting_is_a_stated_limit_and_spares_the_rest(opening, closing):
    form = lowered(f"x = {opening * 400}1{closing * 400};\nafter();")
    assert "nested too deeply" in form.limits[0]
    assert "after" in called(form)


def test_calls_in_code_that_does_not_parse_are_kept():
    assert {"first", "second", "third"} <= set(called(lowered("first(1) @ second(2);\nthird();")))
