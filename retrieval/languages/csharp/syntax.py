"""Respells, byte for byte, what the C# grammar would skip or turn inside out."""

import re
from dataclasses import dataclass

NULL_CONDITIONAL = b"\v"
"""Stands for the `?` of `?.`. It is white space, so `a?.b()` is read as `a.b()` is."""
ELSE, ELSE_IF = b"#if _", b"#if __"
"""Stand for `#else` and `#elif`, whose code the grammar would take for a comment."""
TYPES_ONLY = "class"
"""Put before a name, as in `class.Color`, it passes over members. No real name can be a keyword."""

_QUESTION_BEFORE_MEMBER = re.compile(rb"\?(?=\.[A-Za-z_@])")
_DIRECTIVE = re.compile(rb"\n[ \t]*(#(if|elif|else|endif)\b[^\r\n]*)")
_NEVER = re.compile(rb"#if\s+false\s*(?://.*)?")
_NOT_CODE = re.compile(rb'"(?:[^"\\\n]|\\.)*"|\'[{}]\'|//[^\n]*|\n[ \t]*#[^\n]*')
_RESPELT = {b"else": ELSE, b"elif": ELSE_IF}
_LOOK_BACK = 2000
_NOT_LINE_END = re.compile(rb"[^\r\n]")


def make_readable(source: bytes) -> bytes:
    source = _QUESTION_BEFORE_MEMBER.sub(NULL_CONDITIONAL, source)
    return _with_every_branch(source) if b"#" in source else source


@dataclass
class _Branch:
    start: int
    is_left_out: bool
    is_between_statements: bool
    """Whether its `#if` stands where a statement or member may start."""
    admits_more: bool = True
    """Whether another branch can follow those that were kept so far."""


def _with_every_branch(source: bytes) -> bytes:
    """Keeps each branch that can follow the one before it, and blanks the others."""
    original = b"\n" + source
    text = bytearray(original)
    branches: list[_Branch] = []
    for directive in _DIRECTIVE.finditer(original):
        start, end = directive.span(1)
        if directive[2] == b"if":
            before = _code(original[max(0, start - _LOOK_BACK) : start])
            is_never = _NEVER.fullmatch(directive[1]) is not None
            branches.append(_Branch(end, is_never, not before or before[-1] in b";{}]:"))
        elif branches:
            branch = branches[-1]
            _close(text, branch, start)
            if directive[2] == b"endif":
                branches.pop()
            else:
                text[start:end] = _RESPELT[directive[2]].ljust(end - start)[: end - start]
                branch.start, branch.is_left_out = end, not branch.admits_more
    return bytes(text[1:])


def _close(text: bytearray, branch: _Branch, end: int) -> None:
    written = bytes(text[branch.start : end])
    if branch.is_left_out:
        text[branch.start : end] = _NOT_LINE_END.sub(b" ", written)
    elif code := _code(written):
        is_whole = code[-1] in b";}]" and code.count(b"{") == code.count(b"}")
        branch.admits_more = is_whole and branch.is_between_statements and code[0] not in b":?."


def _code(text: bytes) -> bytes:
    return _NOT_CODE.sub(lambda found: b'""' if found[0][:1] in b"\"'" else b"", text).strip()
