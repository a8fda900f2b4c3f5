"""`revmend completion`: a shell's script, written from the commands as they are declared.

The script holds all that it offers, so a key press starts no Python.
"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

import typer
from typer.core import TyperArgument, TyperOption

_NAMES_A_FILE = re.compile(r"\b(?:REPO|FILE|PATH|DIR|FOLDER)\b")


class _Values(NamedTuple):
    choices: tuple[str, ...] = ()
    files: bool = False


class _Flag(NamedTuple):
    name: str
    help: str
    values: _Values | None
    """None if it takes no value."""


class _Command(NamedTuple):
    path: str
    """Its words, from `revmend` on."""
    subcommands: dict[str, str]
    flags: list[_Flag]
    arguments: _Values


def completion(
    context: typer.Context,
    shell: Annotated[Literal["bash", "zsh", "fish"], typer.Argument(help="The shell.")],
) -> None:
    """Print the script that completes revmend's commands in a shell."""
    import shlex

    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("shells")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Shells write `${#name}`.
        comment_start_string="{##",
    )
    environment.filters["quoted"] = shlex.quote
    commands = list(_commands(context.find_root().command, "revmend"))
    print(environment.get_template(f"{shell}.jinja").render(commands=commands))


def _commands(command: Any, path: str) -> Iterator[_Command]:
    """typer does not export the class that commands and groups share."""
    below = {
        name: each for name, each in getattr(command, "commands", {}).items() if not each.hidden
    }
    types = get_type_hints(inspect.unwrap(command.callback)) if command.callback else {}
    flags, arguments = [], _Values()
    for parameter in command.params:
        values = _values(types.get(parameter.name), parameter.metavar or "")
        if isinstance(parameter, TyperArgument):
            arguments = _Values(arguments.choices + values.choices, arguments.files or values.files)
        elif isinstance(parameter, TyperOption) and not parameter.hidden:
            taken = None if parameter.is_flag else values
            names = (*parameter.opts, *parameter.secondary_opts)
            flags += [_Flag(name, _first_sentence(parameter.help), taken) for name in names]
    flags.append(_Flag("--help", "Show the help", None))
    subcommands = {name: _first_sentence(each.help) for name, each in below.items()}
    yield _Command(path, subcommands, flags, arguments)
    for name, each in below.items():
        yield from _commands(each, f"{path} {name}")


def _values(annotation: object, metavar: str) -> _Values:
    parts = list(_parts(annotation))
    choices = [choice for part in parts if get_origin(part) is Literal for choice in get_args(part)]
    return _Values(tuple(choices), Path in parts or bool(_NAMES_A_FILE.search(metavar)))


def _parts(annotation: object) -> Iterator[object]:
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


def _first_sentence(text: str | None) -> str:
    return re.split(r"\.(?: |\Z)", " ".join((text or "").split()))[0]
