import pytest

from retrieval.languages.registry import language_of


@pytest.mark.parametrize(
    ("path", "start", "expected"),
    [
        ("a/b.py", b"", "python"),
        ("types.d.ts", b"", "typescript"),
        ("Page.tsx", b"", "typescript"),
        ("TOOL.PY", b"", "python"),
        ("bin/tool", b"#!/usr/bin/python3.11\r\n", "python"),
        ("v1.2/tool", b"\xef\xbb\xbf#!/usr/bin/env -S node --harmony\n", "javascript"),
        ("bin/tool", b"#!/bin/sh\npython x\n", None),
        ("notes.txt", b"#!/usr/bin/python\n", None),
        ("LICENSE", b"python", None),
    ],
)
def test_a_language_comes_from_the_extension_or_else_the_first_line(path, start, expected):
    language = language_of(path, start)
    assert (language and language.name) == expected
