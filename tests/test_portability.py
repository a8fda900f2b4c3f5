"""What the source must avoid, so that every supported Python gives the same results."""

import re

from tests.support.programs import ROOT
from tests.test_manual import PACKAGES

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, as in Debian 12, that matches wrongly (CPython issue 106052).

    Write `(?>(?:X)*)` for `(?:X)*+`.
    """
    files = [
        path
        for package in PACKAGES
        for path in (ROOT / package).rglob("*")
        if path.suffix in (".py", ".toml")
    ]
    assert files
    assert [path for path in files if POSSESSIVE_GROUP.search(path.read_text())] == []
