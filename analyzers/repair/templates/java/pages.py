"""Escapes input where Java code writes it into a page."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.java.language import Java
from analyzers.repair.templates.java.source import add_method, name_of
from analyzers.repair.templates.markup import COMMENT, values_to_escape
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import TypedTracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_WRITES = re.compile(r"print(ln|f)?|write|append|format")
_ESCAPE = r"""
private static String escapeHtml(Object value) {
	return String.valueOf(value)
			.replace("&", "&amp;")
			.replace("<", "&lt;")
			.replace(">", "&gt;")
			.replace("\"", "&quot;")
			.replace("'", "&#39;");
}
"""
_IMPORTED = {
    "import org.owasp.encoder.Encode;": "Encode.forHtml",
    "import org.springframework.web.util.HtmlUtils;": "HtmlUtils.htmlEscape",
}


def escape_values(flow: Flow, index: Index) -> Candidate:
    language = Java(index)
    tracer = TypedTracer(language, flow, index)
    sink = tracer.sink
    is_format = name_of(sink) in ("printf", "format")
    given = tracer.argument
    given = given.items[0] if given.type == "return_statement" else given
    written = sink if is_format else language.unwrapped(given)
    if is_format and not language.read(sink):
        raise Declined("the format is not written here")
    values = values_to_escape(tracer, [written], tracer.page_before(sink, _WRITES))
    edits = [edit for value in values for edit in _escaped(tracer, value)]
    return Candidate(tuple(edits), COMMENT)


def _escaped(tracer: TypedTracer, value: Code) -> list[Replacement]:
    is_joined = any(map(tracer.typed.read, value.ancestors()[:2]))
    if not is_joined and not tracer.is_text(value):
        raise Declined(f"`{value.text}` is not known to be text")
    code = tracer.typed.unparenthesised(value).text
    if name := tracer.is_text(value) and _known_escaper(value):
        return [value.replace(f"{name}({code})")]
    return [value.replace(f"escapeHtml({code})"), add_method(value, "escapeHtml", _ESCAPE)]


def _known_escaper(near: Code) -> str | None:
    """One that the file has, if it covers both kinds of quote."""
    for method in near.root.find("method_declaration"):
        is_complete = all(re.search(each, method.text) for each in ("&lt;", "&quot;", "&#|&apos;"))
        takes_text = re.fullmatch(r"\((final )?(String|Object) \w+\)", method.text_of("parameters"))
        is_in_reach = "static" in method.items[0].text and method.parent.contains(near)
        if is_complete and takes_text and is_in_reach:
            return method.text_of("name")
    return next((name for line, name in _IMPORTED.items() if line in near.root.text), None)
