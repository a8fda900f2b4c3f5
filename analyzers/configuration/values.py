"""From TOML to typed values. A mistake is worded with its key, and a likely spelling."""

import dataclasses
import difflib
import json
import re
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect

from retrieval.change.decoding import decode
from retrieval.change.ignoring import is_valid_pattern
from retrieval.change.toml import read_toml
from retrieval.errors import BadInput

Shape = TypeVar("Shape")
_LONGEST_QUOTE = 80


def parse_toml(content: bytes) -> dict[str, Any]:
    try:
        return read_toml(text_of(content))
    except ValueError as error:
        raise BadInput(f"it is not valid TOML: {error}. Correct that line.") from error
    except RecursionError as error:
        raise BadInput("its values are nested too deeply. Flatten them.") from error


def read_toml_file(file: Path) -> dict[str, Any]:
    try:
        return parse_toml(file.read_bytes())
    except OSError as error:
        raise BadInput(f"it cannot be read ({error.strerror}). Name a readable file.") from None


def text_of(content: bytes) -> str:
    return decode(content).text.replace("\r\n", "\n").replace("\r", "\n")


@cache
def keys_of(shape: type) -> dict[str, inspect.Field]:
    info = inspect.type_info(shape)
    assert isinstance(info, inspect.DataclassType)
    return {field.name: field for field in info.fields}


def read_value(shape: type, key: str, value: object) -> Any:
    """The value of one of a dataclass's fields. A single item needs no list around it."""
    kind = _plain(keys_of(shape)[key].type)
    if isinstance(kind, inspect.VarTupleType):
        value = value if isinstance(value, list) else [value]
    annotation = next(field.type for field in dataclasses.fields(shape) if field.name == key)
    try:
        return msgspec.convert(value, annotation)
    except msgspec.ValidationError:
        raise BadInput(f"`{key}` cannot be {quoted(value)}. {_remedy(kind, value)}") from None


def unknown_key(key: str, value: object, known: Collection[str]) -> str:
    problem = f"the key {key[:_LONGEST_QUOTE]!r} is unknown."
    likely = likely_spelling(key, known)
    if isinstance(value, dict) and not likely:
        for name in known:
            if name in value:
                return f"{problem} Move `{name}` to the top of the file, above any [table]."
    if likely:
        return f"{problem} Did you mean `{likely}`?"
    return f"{problem} The known keys are: {', '.join(known)}."


def likely_spelling(word: str, known: Collection[str], cutoff: float = 0.7) -> str | None:
    """Case, and whatever stands between words, make no difference."""
    by_letters = {letters_of(name): name for name in known}
    close = difflib.get_close_matches(letters_of(word), by_letters, n=1, cutoff=cutoff)
    return by_letters[close[0]] if close else None


def letters_of(word: str) -> str:
    return re.sub(r"[\W_]", "", word[:_LONGEST_QUOTE].lower())


def pattern_mistake(pattern: str) -> str | None:
    if not is_valid_pattern(pattern):
        return f"{quoted(pattern)} is no gitignore pattern. Correct it."
    if pattern.startswith(("./", "!./")):
        return f"{quoted(pattern)} matches nothing. Write `/` for `./`."
    return None


def quoted(value: object) -> str:
    if isinstance(value, dict):
        return "a table"
    try:
        text = json.dumps(value, ensure_ascii=False, default=str)
    except (ValueError, RecursionError):
        return "so large a value"
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def read_table(shape: type[Shape], table: object, name: str) -> Shape:
    keys = keys_of(cast(type, shape))
    if not isinstance(table, Mapping):
        raise BadInput(f"{name} must be a table with the keys {', '.join(keys)}.")
    try:
        for key, value in table.items():
            if key not in keys:
                raise BadInput(unknown_key(key, value, keys))
        for key, field in keys.items():
            if field.required and key not in table:
                raise BadInput(f"`{key}` is missing. Add it.")
        return shape(**{key: read_value(shape, key, value) for key, value in table.items()})
    except BadInput as error:
        raise BadInput(f"in {name}, {error}") from None


def _plain(kind: inspect.Type) -> inspect.Type:
    """Without its description, and without None, which TOML cannot write."""
    if isinstance(kind, inspect.Metadata):
        return _plain(kind.type)
    if isinstance(kind, inspect.UnionType):
        return _plain(next(each for each in kind.types if not isinstance(each, inspect.NoneType)))
    return kind


def _remedy(kind: inspect.Type, value: object) -> str:
    match kind:
        case inspect.LiteralType(values=values):
            choices = [str(each) for each in values]
            if isinstance(value, str) and (likely := likely_spelling(value, choices)):
                return f'Did you mean "{likely}"?'
            return f"Write one of {', '.join(map(quoted, choices))}."
        case inspect.BoolType():
            return "Write true or false, without quotes."
        case inspect.IntType(ge=least, le=most):
            bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
            return f"Write a whole number {bounds}, without quotes."
        case inspect.StrType(max_length=longest) if longest:
            return f"Write plain text in quotes, of 1 to {longest} characters."
        case inspect.StrType():
            return "Write text in quotes."
        case inspect.DictType():
            return "Write a table whose values are text in quotes."
        case _:
            return 'It must be a list of texts, such as ["one", "other"].'
