"""Gives Runtime.exec and ProcessBuilder a list of arguments, or quotes for their shell."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.commands import (
    AS_LIST,
    QUOTED,
    CommandString,
    command_strings,
    text_code,
    word_codes,
)
from analyzers.repair.templates.java.language import Java
from analyzers.repair.templates.java.refusal import guard
from analyzers.repair.templates.java.source import add_method, name_of, operand
from analyzers.repair.templates.scripts import script_in, without_shell, without_variable
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import TypedTracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_QUOTE = r"""
private static String shellQuote(Object value) {
	return "'" + String.valueOf(value).replace("'", "'\\''") + "'";
}
"""


def separate_arguments(flow: Flow, index: Index) -> Candidate:
    tracer = TypedTracer(Java(index), flow, index)
    call = tracer.sink_call()
    if call.name == "exec" and tracer.is_text(call.arguments[0]):
        return _split_by_exec(tracer, call.arguments[0])
    words = _listed(tracer, call.arguments[0]) or call.arguments
    script = script_in(words)
    strings = command_strings(tracer, script)
    edits = [edit for string in strings for edit in _option_guards(tracer, string)]
    if tracer.can_list(script, strings[0]):
        return Candidate((*edits, *without_shell(tracer, words, strings[0])), AS_LIST)
    for string in strings:
        codes = [
            f"shellQuote({value.text})" if number in string.untrusted else value.text
            for number, value in enumerate(string.built.values)
        ]
        edits.append(tracer.typed.rewrite(string.built, string.quotable, codes))
        edits.append(add_method(string.built.code, "shellQuote", _QUOTE))
    return Candidate(tuple(edits), QUOTED)


def _listed(tracer: TypedTracer, code: Code) -> list[Code]:
    """The elements of an array or a list that is written out in one place."""
    steps = tracer.steps(code) if code.type == "identifier" else []
    if len(steps) == 1 and steps[0].kind == "set" and steps[0].values:
        code = steps[0].values[0]
    if name_of(code) in ("of", "asList"):
        return arguments(code)
    listed = code.child("value") or code
    return listed.items if listed.type == "array_initializer" else []


def _split_by_exec(tracer: TypedTracer, command: Code) -> Candidate:
    """This form has no shell: it splits at spaces, and so lets input add arguments."""
    string = command_strings(tracer, command)[0]
    if not string.command.words or re.search(r"""["'\\]""", string.built.plain):
        raise Declined("the command has quotes or operators, which this call does not interpret")
    if not tracer.can_list(command, string):
        raise Declined("the command's text is built or used in another place too")
    listed = command.replace(f"new String[] {{{', '.join(word_codes(tracer, string))}}}")
    edits = [*_option_guards(tracer, string), listed, *without_variable(command, string)]
    return Candidate(tuple(edits), AS_LIST)


def _option_guards(tracer: TypedTracer, string: CommandString) -> list[Replacement]:
    texts = [
        operand(value) if tracer.is_text(value) else text_code(tracer, value)
        for value in string.may_be_options
    ]
    if not texts:
        return []
    condition = " || ".join(f'{text}.startsWith("-")' for text in texts)
    code = string.built.code
    return [tracer.typed.before(code, guard(code, condition, "Invalid argument"))]
