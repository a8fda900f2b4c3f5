"""Escapes values in HTML, and keeps them out of a template's source."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.layout import item_after
from analyzers.repair.templates.markup import COMMENT, place_in, values_to_escape
from analyzers.repair.templates.python.imports import (
    imported_names,
    is_free,
    is_rebound,
    use_module,
    use_name,
)
from analyzers.repair.templates.python.language import PYTHON
from analyzers.repair.templates.query_values import name_of
from analyzers.repair.templates.strings import Built, hole, parts_of
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_ESCAPES_ANYTHING = ("markupsafe.escape", "flask.escape", "django.utils.html.escape")


def escape_values(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(PYTHON, flow, index)
    if flow.sink_name.endswith("format_html"):
        raise Declined("the input is part of the format itself")
    written = tracer.argument
    if written.type in ("return_statement", "keyword_argument"):
        written = written.items[-1]
    if written.type in ("expression_list", "tuple"):
        written = written.items[0]
    edits = [
        edit for value in values_to_escape(tracer, [written]) for edit in _escaped(tracer, value)
    ]
    return Candidate(tuple(edits), COMMENT)


def _escaped(tracer: Tracer, value: Code) -> list[Replacement]:
    code, is_added = PYTHON.code_of(value), value.parent.text_of("operator") in ("+", "+=")
    is_formatted = any(map(PYTHON.read, value.ancestors()[:3]))
    if not (is_added or is_formatted or tracer.is_text(value)):
        raise Declined(f"`{code}` may not be text")
    for name, meaning in imported_names(value).items():
        if meaning in _ESCAPES_ANYTHING and not is_rebound(value, name):
            # Added to plain text, a `Markup` would escape that text too.
            is_safe = is_formatted and not is_added
            return [value.replace(f"{name}({code})" if is_safe else f"str({name}({code}))")]
    if is_free(value, "html"):
        module, edits = use_module(value, "html")
        function = f"{module}.escape"
    else:
        function, edits = use_name(value, "html", "escape")
    text = code if is_added or tracer.is_text(value) else f"str({code})"
    return [*edits, value.replace(f"{function}({text})")]


def pass_to_template(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(PYTHON, flow, index)
    call = tracer.sink_call()
    if flow.sink_name != "flask.render_template_string" or len(call.arguments) != 1:
        raise Declined("it is unclear whether this template escapes its variables")
    built = _template_source(tracer, call.arguments[0])
    page, text = "", built.text
    variables: dict[str, str] = {}
    for part in parts_of(built.text):
        if isinstance(part, int) and tracer.is_input(value := built.values[part]):
            _require_place_for_variable(page, value)
            name = name_of(value.text)
            is_taken = name in call.keywords or variables.get(name, value.text) != value.text
            if is_taken or not (value.type == "identifier" or tracer.is_text(value)):
                raise Declined(f"`{value.text}` cannot simply be passed to the template")
            if any(map(PYTHON.read, tracer.sources(value))):
                raise Declined(f"`{value.text}` may hold markup as well as input")
            variables[name] = value.text
            text = text.replace(hole(part), "{{ " + name + " }}")
        page += part if isinstance(part, str) else hole(0)
    if not variables:
        raise Declined("the input is the whole template")
    keywords = ", ".join(f"{name}={code}" for name, code in variables.items())
    rewritten = PYTHON.rewrite(built, text, [*map(PYTHON.code_of, built.values)])
    edits = (rewritten, item_after(PYTHON.argument_nodes(call)[-1], keywords))
    return Candidate(
        edits, "Pass the values to the template instead of joining them into its source"
    )


def _require_place_for_variable(page: str, value: Code) -> None:
    is_in_tag = re.search(r"\{[{%#](?!.*[}%#]\})|\{$|\{%-? *(raw|autoescape)", page, re.S)
    if is_in_tag or place_in(page) not in ("text", "attribute"):
        raise Declined(f"`{value.text}` stands where a template's variable is not safe")


def _template_source(tracer: Tracer, code: Code) -> Built:
    if PYTHON.is_variable(code) and len(tracer.mentions(code)) == 2:
        steps = tracer.steps(code)
        if [step.kind for step in steps] == ["set"]:
            siblings = PYTHON.statement_of(code).parent.items
            earlier = siblings[: siblings.index(PYTHON.statement_of(code))]
            code = steps[0].values[0] if earlier and earlier[-1].contains(steps[0].target) else code
    built = PYTHON.read(code)
    if built is None:
        raise Declined("the template's source is not written next to the call")
    built.require_rewritable()
    return built
