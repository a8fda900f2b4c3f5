"""How the languages differ in what a use must fit, as `languages.toml` tells it."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec


class Convention(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    keyword_sign: str = ""
    receivers: tuple[str, ...] = ()
    """Names of a first parameter that no argument stands for."""
    keywords_may_be_a_map: bool = False
    drops_extra_arguments: bool = False
    exports: Literal["", "listed", "all"] = ""
    """Which of a file's top-level names, imported ones included, others can import from it."""
    overrides_must_match: bool = False
    """A method with another count of parameters is an overload, and implements nothing."""
    confidence: float = 0.85
    """That a call which does not fit is a mistake."""


class Knowledge(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    catch_alls: tuple[str, ...]
    inherited: tuple[str, ...]
    override_marks: tuple[str, ...]
    own_object: tuple[str, ...]
    bodiless_marks: tuple[str, ...]
    argument_lists: tuple[str, ...]
    uncounted_arguments: tuple[str, ...]
    spreads: tuple[str, ...]
    language: dict[str, Convention]


@cache
def knowledge() -> Knowledge:
    text = Path(__file__).with_name("languages.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), Knowledge)


def convention_of(language: str) -> Convention:
    return knowledge().language.get(language, Convention())
