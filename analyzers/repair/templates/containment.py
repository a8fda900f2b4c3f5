"""Finds where input is joined into a path, and the folder that the path must stay in."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from analyzers.repair.templates.defaults import defaults_of
from analyzers.repair.templates.strings import hole, parts_of
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer

COMMENT = "Refuse a path that leads out of its folder"
NO_FOLDER = "nothing shows which folder the path is meant to stay in"

Segments = Callable[[Code], list[Code] | None]
"""The operands of the language's own ways to join paths. None for any other expression."""

_MOST_STEPS_BACK = 12
_LISTS = re.compile(r"(?i).*(listdir|scandir|readdir|opendir|iterdir|glob|walk).*")
_TAKES_FOLDER = re.compile(
    r"(mkdir|makedirs|chdir|stat|lstat|exists|access|cp|copy\w*|move|watch|extractall)(Sync)?"
)
_KEEPS_PATH = re.compile(
    r"str|String|Path|resolve|normalize|normpath|abspath|realpath(Sync)?|absolute|fspath|toString"
)


@dataclass(frozen=True)
class JoinedPath:
    code: Code
    """The expression that joins it."""
    folder: tuple[str, ...]
    """Code for the segments of the folder. Empty if it is unclear where its name ends."""
    untrusted: tuple[Code, ...]
    """What follows the folder and comes from outside."""
    variable: Code | None
    """The variable that is set to it, if one is."""


def may_be_folder(tracer: Tracer, path: JoinedPath) -> bool:
    """Whether the folder itself is an honest answer."""
    return _lists_folder(tracer, path) or _defaults_to_folder(tracer, path)


def _defaults_to_folder(tracer: Tracer, path: JoinedPath) -> bool:
    """Only for a call that can use a folder: to any other, an empty name was always an error."""
    call = tracer.language.call(tracer.sink)
    if call is None or not _TAKES_FOLDER.fullmatch(call.name):
        return False
    texts = [tracer.language.read(o) for value in path.untrusted for o in tracer.origins(value)]
    defaults = [text.text for text in texts if text]
    defaults += [default for value in path.untrusted for default in defaults_of(tracer, value)]
    return any(default in ("", ".", "./") for default in defaults)


def _lists_folder(tracer: Tracer, path: JoinedPath) -> bool:
    function = tracer.language.function_of(path.code)
    callers = [call.code for call in tracer.calls_of(function)] if function != function.root else []
    scopes = [function, *map(tracer.language.function_of, (tracer.sink, *callers))]
    calls = [tracer.language.call(c) for s in scopes for c in s.find(*tracer.language.calls)]
    names = [call.name for call in calls if call]
    return any(
        _LISTS.fullmatch(name) or name.lower() in ("isdir", "is_dir", "isdirectory")
        for name in names
    )


def joined_paths(tracer: Tracer, code: Code, segments: Segments) -> list[JoinedPath]:
    """One for each folder that input is joined to. A user's own folder counts, as does its root."""
    found: list[JoinedPath] = []
    for _ in range(_MOST_STEPS_BACK):
        code = tracer.language.unwrapped(code)
        parts = _parts(tracer, code, segments)
        if not parts or len(parts) == 1:
            code = _step_back(tracer, code)
            continue
        first = parts[0]
        found += _split(tracer, code, parts, is_string=segments(code) is None)
        if isinstance(first, str) or not tracer.is_input(first) or _is_given(tracer, first):
            if not found:
                break
            return found
        code = first
    raise Declined(NO_FOLDER)


def _parts(tracer: Tracer, code: Code, segments: Segments) -> Sequence[Code | str] | None:
    if built := tracer.language.read(code):
        return [built.values[p] if isinstance(p, int) else p for p in parts_of(built.text)]
    return segments(code)


def _step_back(tracer: Tracer, code: Code) -> Code:
    language = tracer.language
    call = language.call(code)
    if call and _KEEPS_PATH.fullmatch(call.name) and not tracer.callee(code):
        sources = list(call.arguments) or ([call.receiver] if call.receiver else [])
    else:
        sources = [source for source in tracer.sources(code) if tracer.is_input(source)]
    if len(sources) > 1 and tracer.is_parameter(code):
        sources = [each for each in sources if tracer.is_on_flow(language.function_of(each))]
    if len(sources) != 1:
        raise Declined(NO_FOLDER)
    return sources[0]


def _split(
    tracer: Tracer, code: Code, parts: Sequence[Code | str], is_string: bool
) -> list[JoinedPath]:
    variable = _variable_set_to(tracer, code)
    inputs: dict[tuple[str, ...], list[Code]] = {}
    for position, part in enumerate(parts):
        if position and isinstance(part, Code) and tracer.is_input(part):
            leading = parts[:position]
            values = [each for each in leading if isinstance(each, Code)]
            if variable and any(variable.text == each.text for each in values):
                raise Declined(f"`{variable.text}` is both the folder and the path in it")
            if is_string:
                folder = _folder_of_text(tracer, code, leading, values)
            else:
                folder = tuple(each.text for each in values)
            inputs.setdefault(folder, []).append(part)
    return [JoinedPath(code, folder, tuple(each), variable) for folder, each in inputs.items()]


def _is_given(tracer: Tracer, code: Code) -> bool:
    """A library's caller chooses the folder, and is trusted with that."""
    is_named = re.search(r"(?i)dir|root|base|folder|dest|target", code.text)
    sources = [each for each in tracer.ingredients(code) if tracer.is_source(each)]
    return bool(is_named) and all(
        tracer.is_parameter(each) and not tracer.is_on_flow(each) for each in sources
    )


def _folder_of_text(
    tracer: Tracer, code: Code, leading: Sequence[Code | str], values: list[Code]
) -> tuple[str, ...]:
    text = "".join(hole(values.index(each)) if isinstance(each, Code) else each for each in leading)
    if "://" in text:
        raise Declined("the input is part of an address, not of a file's path")
    if isinstance(last := leading[-1], Code):
        if re.fullmatch(r"(os|path)\.(path\.)?sep|DIRECTORY_SEPARATOR", last.text):
            text = text[:-1] + "/"
        elif _ends_with_separator(tracer, last):
            text += "/"
        elif not tracer.is_input(last):
            return ()
    folder = text.rpartition("/")[0]
    codes = [*map(tracer.language.code_of, values)]
    if folder == hole(0):
        return (codes[0],)
    return (tracer.language.string(folder, codes, code),) if folder else ()


def _ends_with_separator(tracer: Tracer, value: Code) -> bool:
    texts = [tracer.language.read(origin) for origin in tracer.origins(value)]
    return bool(texts) and all(text and text.text.endswith("/") for text in texts)


def _variable_set_to(tracer: Tracer, code: Code) -> Code | None:
    language = tracer.language
    for above in code.ancestors():
        call = language.call(above)
        if call and not _KEEPS_PATH.fullmatch(call.name):
            return None
        write = language.write_at(above.items[0]) if language.is_variable(above.items[0]) else None
        if write and write.kind == "set" and write.target.parent == above:
            return write.target
        is_passing = call or above.type in (*language.wrappers, *language.members)
        if not is_passing and not above.type.startswith("argument"):
            return None
    return None
