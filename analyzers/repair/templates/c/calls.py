"""Calls, functions and what stands at the top of a C or C++ file."""

import re

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.layout import indent_unit
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.security.flow import Flow
from retrieval.index.index import Index
from retrieval.index.targets import Target

_FUNCTIONS = ("function_definition", "lambda_expression")
BLOCKS = ("compound_statement", "case_statement")
_NAMES = ("identifier", "field_identifier", "type_identifier", "qualified_identifier")
_CPP_HEADERS = {"stdio.h": "cstdio", "string.h": "cstring", "stdlib.h": "cstdlib"}


def sink_call(flow: Flow, index: Index) -> Code:
    code = Code.at(*flow.sink, index)
    if code.type != "call_expression":
        raise Declined("the flaw is not in a call of a library function")
    return code


def callee(code: Code) -> str:
    """Empty for what is not a call."""
    name = code.text_of("function") if code.type == "call_expression" else ""
    return name.removeprefix("std::").removeprefix("::")


def calls_in(scope: Code, *names: str) -> list[Code]:
    return [call for call in scope.find("call_expression") if callee(call) in names]


def calls_of(function: Code, index: Index) -> list[Code]:
    path = function.syntax.path
    enclosing = index.enclosing(path, function.node.span.end_line)
    sites = index.callers(Target(path, enclosing[-1])) if enclosing else ()
    return [Code.at(site.path, site.call.span, index) for site in sites]


def calls_on_flow(function: Code, flow: Flow, index: Index) -> list[Code]:
    """Those of its calls that the flow passes through."""

    def is_on_flow(call: Code) -> bool:
        steps = [step for step in flow.steps if step.path == call.syntax.path]
        return any(call.node.span.contains(step.span) for step in steps)

    return list(filter(is_on_flow, calls_of(function, index)))


def bare(code: Code) -> Code:
    """Without parentheses and casts."""
    while code.type in ("parenthesized_expression", "cast_expression"):
        code = code.items[-1]
    return code


def function_of(code: Code) -> Code:
    function = code.inside(*_FUNCTIONS)
    if function is None:
        raise Declined("the code is not inside a function")
    return function


def declarator_chain(declarator: Code) -> list[Code]:
    """From the outside in. The last is the declared name."""
    chain = [declarator]
    while chain[-1].type not in _NAMES and chain[-1].items:
        chain.append(chain[-1].child("declarator") or chain[-1].items[0])
    return chain


def name_of(declaration: Code) -> str:
    declarator = declaration.child("declarator")
    return declarator_chain(declarator)[-1].text if declarator else ""


def parameters(function: Code) -> list[Code]:
    lists = function.find("parameter_list")
    return lists[0].items if lists else []


def is_pure(code: Code) -> bool:
    """Whether evaluating it once more changes nothing."""
    harmless = re.compile(r"strlen|getenv|nto[hl][sl]|.*(\.|->)(c_str|size|length|data)")
    is_harmless = all(harmless.fullmatch(callee(call)) for call in code.find("call_expression"))
    return is_harmless and not code.find("assignment_expression", "update_expression")


def operand(code: Code) -> str:
    is_loose = code.type in ("binary_expression", "conditional_expression", "cast_expression")
    return f"({code.text})" if is_loose or code.type == "pointer_expression" else code.text


def include(code: Code, *headers: str) -> list[Replacement]:
    present = [each for each in code.root.items if each.type == "preproc_include"]
    names = {each.text_of("path")[1:-1] for each in code.root.find("preproc_include")}
    missing = [name for name in headers if not {name, _CPP_HEADERS.get(name)} & names]
    # Feature macros come before the first include, and must stay there.
    early = [each for each in present if each.start < code.start]
    system = [each for each in early if each.text_of("path").startswith("<")] or early
    if missing and not system:
        raise Declined(f"the file includes no header beside which <{missing[0]}> could go")
    if "<cstdlib>" in code.root.text or "<cstring>" in code.root.text:
        missing = [_CPP_HEADERS.get(name, name) for name in missing]
    return [
        code.syntax.insert(code.syntax.line_end(system[-1].items[0].node), f"\n#include <{name}>")
        for name in missing
    ]


def helper(code: Code, name: str, definition: str) -> Replacement:
    """Adds a static function after the includes, so that every use follows it."""
    if re.search(rf"\b{name}\b", code.root.text):
        raise Declined(f"the name `{name}` is taken")
    functions = code.root.find("function_definition")
    before = [
        each
        for each in code.root.items
        if each.type in ("preproc_include", "preproc_def") and each.end <= functions[0].start
    ]
    if not before:
        raise Declined("the file has no plain place for a new function")
    text = definition.strip().replace("\t", indent_unit(code))
    return code.syntax.insert(before[-1].end, f"\n{text}\n")
