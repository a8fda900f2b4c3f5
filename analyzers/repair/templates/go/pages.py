"""Escapes input where Go code writes it into a page."""

import re

from analyzers.repair.edits import Candidate
from analyzers.repair.templates.go.language import Go
from analyzers.repair.templates.go.source import finished, imports, mentions, package_path
from analyzers.repair.templates.markup import COMMENT, values_to_escape
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import TypedTracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_WRITES = re.compile(r"Fprint\w*|Write(String)?")


def escape_values(flow: Flow, index: Index) -> Candidate:
    language = Go(index)
    tracer = TypedTracer(language, flow, index)
    call = tracer.sink_call()
    if flow.sink_name.startswith("html/template.") and call.name != "HTML":
        raise Declined("the value is marked as a script, a style or an address")
    if call.name == "Fprintf" and not language.read(call.code):
        raise Declined("the format is not written here")
    last_only = call.name in ("Write", "WriteString", "HTML")
    given = call.arguments[-1:] if last_only else call.arguments[1:]
    written = [call.code] if call.name == "Fprintf" else [*map(language.unwrapped, given)]
    page = "" if call.name == "HTML" else tracer.page_before(call.code, _WRITES)
    values = values_to_escape(tracer, written, page)
    if call.name != "HTML" and not _is_page(tracer, written, page):
        raise Declined("the response may be plain text, which escaping would change")
    edits = [value.replace(_escaped(tracer, value)) for value in values]
    return finished(index, edits, COMMENT)


def _is_page(tracer: TypedTracer, written: list[Code], page: str) -> bool:
    parts = [tracer.typed.read(part) for code in written for part in tracer.ingredients(code)]
    text = page + "".join(built.plain for built in parts if built)
    has_tags = bool(re.search(r"<[a-zA-Z/!]", text))
    return has_tags or "text/html" in tracer.typed.function_of(tracer.sink).text


def _escaped(tracer: TypedTracer, value: Code) -> str:
    inner = tracer.typed.unwrapped(value)
    if inner != value and value.type == "type_conversion_expression":
        return f"[]byte({_escaped(tracer, inner)})"
    verb = tracer.typed.verb_for(value)
    if tracer.is_text(value):
        code = value.text
    elif verb:
        code = f'fmt.Sprintf("{verb}", {value.text})'
    else:
        raise Declined(f"`{value.text}` is not known to be text")
    return f"{_escaper(value)}({code})"


def _escaper(near: Code) -> str:
    """A variable is often called `html`, and then hides the package."""
    paths = {name: package_path(spec) for name, spec in imports(near).items()}
    has_template = paths.get("template", "").endswith("/template")
    is_hidden = any(each.node.field != "operand" for each in mentions(near.root, "html"))
    if "html" in paths:
        uses_template = has_template and (is_hidden or paths["html"] != "html")
    else:
        uses_template = has_template or is_hidden
    return "template.HTMLEscapeString" if uses_template else "html.EscapeString"
