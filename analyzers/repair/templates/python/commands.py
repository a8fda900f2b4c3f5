"""Starts a program with a list of arguments, or quotes the values where a shell is needed."""

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.commands import (
    AS_LIST,
    QUOTED,
    CommandString,
    command_strings,
    only_variable,
    quoting,
    require_repeatable,
    text_code,
    word_codes,
)
from analyzers.repair.templates.language import Call
from analyzers.repair.templates.layout import without_item
from analyzers.repair.templates.python.imports import use_module
from analyzers.repair.templates.python.language import PYTHON
from analyzers.repair.templates.python.refusal import refusal
from analyzers.repair.templates.scripts import require_posix_shell
from analyzers.repair.templates.shell import CHOOSES_PROGRAM
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index


def separate_arguments(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(PYTHON, flow, index)
    call = tracer.sink_call()
    command = _script(tracer, call)
    strings = command_strings(tracer, command)
    edits = [edit for string in strings for edit in _option_checks(tracer, string)]
    first, shell = strings[0], call.keywords.get("shell")
    is_plain = shell and shell.text == "True" and "executable" not in call.keywords
    if shell and is_plain and first.command.words and only_variable(tracer, command, first.built):
        words = ", ".join(word_codes(tracer, first))
        whole = first.built.code
        return Candidate((*edits, whole.replace(f"[{words}]"), without_item(shell.parent)), AS_LIST)
    for string in strings:
        module, imports = use_module(string.built.code, "shlex")
        edits += [*imports, quoting(tracer, string, f"{module}.quote")]
    return Candidate(tuple(edits), QUOTED)


def _script(tracer: Tracer, call: Call) -> Code:
    """What a POSIX shell is given to read."""
    argument, shell = tracer.argument, call.keywords.get("shell")
    argument = argument.items[-1] if argument.type == "keyword_argument" else argument
    if executable := call.keywords.get("executable"):
        require_posix_shell(tracer, executable)
    if argument.type in PYTHON.lists:
        if shell and shell.text != "False":
            raise Declined("with `shell`, only the list's first item is run as a command")
        if len(argument.items) != 3 or argument.items[1].text[1:-1] != "-c":
            raise Declined(CHOOSES_PROGRAM)
        require_posix_shell(tracer, argument.items[0])
        return argument.items[2]
    starts_no_shell = call.name in ("run", "call", "check_call", "check_output", "Popen")
    if starts_no_shell and not shell:
        raise Declined(CHOOSES_PROGRAM)
    return argument


def _option_checks(tracer: Tracer, string: CommandString) -> list[Replacement]:
    edits = []
    for value in string.may_be_options:
        require_repeatable(tracer, value)
        refusing, imports = refusal(value, 400, 'ValueError("an argument must not start with -")')
        check = f'if {text_code(tracer, value)}.startswith("-"):\n\t{refusing}'
        edits += [*imports, PYTHON.before(string.built.code, check)]
    return edits
