"""Escapes values in HTML, with the file's own function for that or with a new one."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.javascript.language import JAVASCRIPT
from analyzers.repair.templates.javascript.modules import add_function
from analyzers.repair.templates.markup import COMMENT, values_to_escape
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_ENTITIES = (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ('"', "&quot;"), ("'", "&#39;"))
_ESCAPER_NAME = re.compile(r"(?i)esc|escape(_?html)?|html_?escape")
_DECLARING = ("import_statement", "function_declaration", *JAVASCRIPT.statements)
_TAKES_MARKUP = re.compile(
    r"send|write(ln)?|end|response|(body|innerHTML|outerHTML)=|insertAdjacentHTML"
    r"|html|append|prepend|before|after|replaceWith"
)


def escape_values(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(JAVASCRIPT, flow, index)
    if not _TAKES_MARKUP.fullmatch(flow.sink_name.rpartition(".")[2]):
        raise Declined("the value is meant to be markup, so it needs a sanitizer and not escaping")
    written = tracer.argument
    if written.type.endswith("assignment_expression"):
        written = written.items[-1]
    values = values_to_escape(tracer, [written], _written_before(tracer))
    if values == [written] and not tracer.is_text(written):
        raise Declined(f"`{written.text}` may be meant to be markup, or may not be text")
    edits = [edit for value in values for edit in _escaped(tracer, value)]
    return Candidate(tuple(edits), COMMENT)


def _written_before(tracer: Tracer) -> str:
    sink = JAVASCRIPT.call(tracer.sink)
    if sink is None or sink.receiver is None:
        return ""
    calls = map(JAVASCRIPT.call, JAVASCRIPT.function_of(sink.code).find("call_expression"))
    earlier = [
        JAVASCRIPT.read(call.arguments[0])
        for call in calls
        if call and call.arguments and call.code.end < sink.code.start
        if call.code.text.startswith(f"{sink.receiver.text}.write(")
    ]
    return "".join(built.text for built in earlier if built)


def _escaped(tracer: Tracer, value: Code) -> list[Replacement]:
    code = JAVASCRIPT.code_of(value)
    if own := _own_escaper(tracer, value):
        name, takes_any = own
        text = code if takes_any or tracer.is_text(value) else JAVASCRIPT.as_text(code)
        return [value.replace(f"{name}({text})")]
    steps = "".join(
        f"\n\t\t.replace(/{character}/g, {JAVASCRIPT.string(entity, (), value)})"
        for character, entity in _ENTITIES
    )
    definition = add_function(value, "escapeHtml", f"return String(value){steps}")
    return [definition, value.replace(f"escapeHtml({code})")]


def _own_escaper(tracer: Tracer, near: Code) -> tuple[str, bool] | None:
    """The name of one that covers both kinds of quote, and whether it takes more than text."""
    for name in near.root.find("identifier"):
        if not _ESCAPER_NAME.fullmatch(name.text):
            continue
        declaration = name.inside(*_DECLARING)
        if declaration and declaration.parent.type in ("program", "export_statement"):
            text = declaration.text + _definition(tracer, name)
            is_library = "escape-html" in text
            if is_library or all(re.search(each, text) for each in ("&lt;", "&quot;", "&#|&apos")):
                return name.text, is_library or "String(" in text
    return None


def _definition(tracer: Tracer, name: Code) -> str:
    """The text of the file that defines a function: a table of entities may stand beside it."""
    targets = tracer.index.resolve(name.syntax.path, (name.text,), name.end).targets
    return tracer.at(targets[0].path, targets[0].definition.span).root.text if targets else ""
