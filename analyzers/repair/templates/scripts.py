"""A script that a call hands to a shell which it names, as in `sh -c script`."""

import re
from collections.abc import Sequence

from analyzers.repair.edits import Replacement
from analyzers.repair.templates.commands import CommandString, word_codes
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.repair.templates.typed import own_statement, without_lines

_POSIX_SHELL = re.compile(r"(.*[/\\])?(a|ba|da|k|z)?sh(\.exe)?")


def require_posix_shell(tracer: Tracer, shell: Code) -> None:
    """Other shells have other rules for quotes, under which a value could still break out."""
    for name in filter(None, map(tracer.language.read, tracer.origins(shell))):
        if not _POSIX_SHELL.fullmatch(name.plain):
            raise Declined(f"`{name.plain}` is not a POSIX shell, and reads quotes in another way")


def script_in(words: Sequence[Code]) -> Code:
    """The last of the three words `"sh"`, `"-c"` and a script, as Go and Java write them."""
    texts = [word.text for word in words]
    if len(texts) != 3 or texts[1] != '"-c"' or not _is_quoted_shell(texts[0]):
        raise Declined(
            "the input chooses the program or its options, not a part of a shell command"
        )
    return words[2]


def without_shell(
    tracer: Tracer, words: Sequence[Code], string: CommandString
) -> list[Replacement]:
    """Puts the script's own words in the place of those three."""
    shell, _, script = words
    listed = ", ".join(word_codes(tracer, string))
    replaced = Replacement(shell.syntax.path, shell.start, script.end, listed)
    return [replaced, *without_variable(script, string)]


def without_variable(script: Code, string: CommandString) -> list[Replacement]:
    """Removes the statement that built the script, unless that is done in the call."""
    built = string.built.code
    return [] if script.contains(built) else [without_lines(own_statement(built))]


def _is_quoted_shell(text: str) -> bool:
    return text.startswith('"') and bool(_POSIX_SHELL.fullmatch(text.strip('"')))
