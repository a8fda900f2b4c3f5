"""The lists of well-known names in `names.toml`."""

import tomllib
from functools import cache
from importlib.resources import files


def names(kind: str) -> list[str]:
    return _lists()[kind]


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def extension(path: str) -> str:
    """In lower case and without its dot."""
    _, dot, ending = file_name(path).rpartition(".")
    return ending.lower() if dot else ""


@cache
def _lists() -> dict[str, list[str]]:
    return tomllib.loads(files("retrieval.change").joinpath("names.toml").read_text("utf-8"))
