"""Quotes each value of a shell command with `escapeshellarg`."""

from analyzers.repair.edits import Candidate
from analyzers.repair.templates.commands import (
    QUOTED,
    command_strings,
    quoting,
    require_repeatable,
    text_code,
)
from analyzers.repair.templates.php.language import PHP
from analyzers.repair.templates.php.refusal import guard
from analyzers.repair.templates.syntax import Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index


def quote_values(flow: Flow, index: Index) -> Candidate:
    if flow.sink_name in ("mail", "pcntl_exec"):
        raise Declined(f"`{flow.sink_name}` does not hand its argument to a shell as it is")
    tracer = Tracer(PHP, flow, index)
    edits = []
    for string in command_strings(tracer, tracer.argument):
        for value in string.may_be_options:
            require_repeatable(tracer, value)
            condition = f"strpos({text_code(tracer, value)}, '-') === 0"
            check = guard(value, condition, "Invalid argument")
            edits.append(PHP.before(string.built.code, check))
        edits.append(quoting(tracer, string, "escapeshellarg"))
    return Candidate(tuple(edits), QUOTED)
