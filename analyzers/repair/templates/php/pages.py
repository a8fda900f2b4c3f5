"""Escapes values in HTML with `htmlspecialchars`."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.commands import require_repeatable, text_code
from analyzers.repair.templates.layout import unused_name
from analyzers.repair.templates.markup import COMMENT, values_to_escape
from analyzers.repair.templates.php.language import PHP
from analyzers.repair.templates.php.strings import extent, read_format
from analyzers.repair.templates.query_values import name_of
from analyzers.repair.templates.strings import TextCollector, hole, parts_of
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_WRITING = ("echo_statement", "print_intrinsic", "exit_statement")


def escape_values(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(PHP, flow, index)
    if flow.sink_name in ("print_r", "vprintf"):
        raise Declined(f"`{flow.sink_name}` writes more than text")
    sink = tracer.sink
    if flow.sink_name == "printf":
        values = _formatted_values(tracer)
    else:
        written = _written(sink) if sink.type in _WRITING else [tracer.argument]
        values = values_to_escape(tracer, written, _page_before(sink))
    return Candidate(tuple(edit for value in values for edit in _escaped(tracer, value)), COMMENT)


def _written(statement: Code) -> list[Code]:
    def flat(code: Code) -> list[Code]:
        is_sequence = code.type == "sequence_expression"
        return [each for item in code.items for each in flat(item)] if is_sequence else [code]

    return [each for item in statement.items for each in flat(item)]


def _formatted_values(tracer: Tracer) -> list[Code]:
    template, *arguments = tracer.sink_call().arguments
    read = PHP.read(template)
    if read is None or read.values:
        raise Declined("the input is part of the format itself")
    collector = TextCollector(tracer.sink)
    built = collector.built(read_format(read.text, arguments, collector))
    written = [
        part if isinstance(part, str) else built.values[part]
        for part in parts_of(built.text)
        if part not in built.numeric
    ]
    if any(tracer.is_input(built.values[number]) for number in built.formatted):
        raise Declined("a value in the markup has a format of its own")
    return values_to_escape(tracer, written, _page_before(tracer.sink))


def _page_before(sink: Code) -> str:
    """The HTML around the code, and what earlier statements of the same function write."""
    page, function = [], PHP.function_of(sink)
    for code in function.find("text", "php_tag", "echo_statement", "print_intrinsic"):
        if code.end > sink.start or PHP.function_of(code) != function:
            continue
        if code.type == "text":
            page.append(code.text)
        elif code.type == "php_tag":
            page.append(hole(0) if code.text == "<?=" else "")
        else:
            page += [built.text if built else hole(0) for built in map(PHP.read, _written(code))]
    return "".join(page)


def _escaped(tracer: Tracer, value: Code) -> list[Replacement]:
    escaped = f"htmlspecialchars({text_code(tracer, value)}, ENT_QUOTES)"
    if value.parent.type == "heredoc_body":
        require_repeatable(tracer, value)
        return _in_heredoc(value, escaped)
    if value.parent.type == "encapsed_string":
        return [_between_strings(value, escaped)]
    return [value.replace(escaped)]


def _in_heredoc(value: Code, escaped: str) -> list[Replacement]:
    """A heredoc can hold no call, so the result gets a variable."""
    stem = re.sub(r"_(\w)", lambda match: match[1].upper(), name_of(value.text))
    name = unused_name(PHP.function_of(value), f"${stem}Html")
    others = [each for each in value.parent.items if name_of(each.text) == name_of(value.text)]
    if any(each.text != value.text and each.text.startswith("$") for each in others):
        raise Declined("two values of the heredoc have the same name")
    return [
        PHP.before(value, f"{name} = {escaped};"),
        Replacement(value.syntax.path, *extent(value), f"{{{name}}}"),
    ]


def _between_strings(value: Code, escaped: str) -> Replacement:
    """Closes the string before the value and opens it after, unless that side would be empty."""
    string, outer = value.parent, value.parent.parent
    if outer.text_of("operator") not in ("", ".", ".=", "??") or "cast" in outer.type:
        raise Declined("the string is part of an expression that binds tighter than `.`")
    start, end = extent(value)
    start, before = (string.start, "") if start == string.start + 1 else (start, '" . ')
    end, after = (string.end, "") if end == string.end - 1 else (end, ' . "')
    return Replacement(value.syntax.path, start, end, before + escaped + after)
