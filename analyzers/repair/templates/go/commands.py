"""Takes the shell out of exec.Command, or quotes the values where it is needed."""

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.commands import (
    AS_LIST,
    QUOTED,
    CommandString,
    command_strings,
)
from analyzers.repair.templates.go.language import Go
from analyzers.repair.templates.go.refusal import guard
from analyzers.repair.templates.go.source import add_function, finished
from analyzers.repair.templates.scripts import script_in, without_shell
from analyzers.repair.templates.syntax import Code
from analyzers.repair.templates.typed import TypedTracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_QUOTE = r"""
// {name} makes the text one word for a POSIX shell.
func {name}(text string) string {{
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}}
"""


def separate_arguments(flow: Flow, index: Index) -> Candidate:
    language = Go(index)
    tracer = TypedTracer(language, flow, index)
    call = tracer.sink_call()
    words = call.arguments[1:] if call.name == "CommandContext" else call.arguments
    script = script_in(words)
    strings = command_strings(tracer, script)
    edits = [edit for string in strings for edit in _option_guards(tracer, string)]
    if tracer.can_list(script, strings[0]):
        edits += without_shell(tracer, words, strings[0])
        return finished(index, edits, AS_LIST)
    for string in strings:
        name, added = add_function(string.built.code, "shellQuote", _QUOTE, index)
        codes = [
            f"{name}({_text(tracer, value)})" if number in string.untrusted else value.text
            for number, value in enumerate(string.built.values)
        ]
        edits += [language.rewrite(string.built, string.quotable, codes), added]
    return finished(index, edits, QUOTED)


def _text(tracer: TypedTracer, value: Code) -> str:
    """What is not an argument of a format is added to a string, and so is one."""
    verb = tracer.typed.verb_for(value)
    if not verb or tracer.is_text(value):
        return value.text
    return f'fmt.Sprintf("{verb}", {value.text})'


def _option_guards(tracer: TypedTracer, string: CommandString) -> list[Replacement]:
    tests = [f'strings.HasPrefix({_text(tracer, each)}, "-")' for each in string.may_be_options]
    if not tests:
        return []
    code = string.built.code
    return [tracer.typed.before(code, guard(code, " || ".join(tests), "invalid argument"))]
