"""Finds the credentials in a text. Every pattern takes time in proportion to the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from analyzers.security.secrets.knowledge import formats, words
from analyzers.security.secrets.values import (
    is_counted_out,
    is_made_up,
    is_no_value,
    kind_of_name,
    looks_like_a_password,
    looks_random,
)
from retrieval.change.names import extension, file_name

MADE_UP = 0.2
"""The confidence in a token that has the right form and is plainly not real."""
WEAK = 0.4

_KEY_START = re.compile(r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----|Private-Lines: \d+")
_KEY_HEADERS = re.compile(
    r"(?>(?:(?:\\+[nr]|\W){1,40}(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*)*)"
)
# Between two lines of a key lie line ends, and whatever joins strings in the language at hand.
_KEY_LINE = re.compile(
    r"(?>(?:\\+[nr]|[+/]+(?=[\s\"'])|[bu](?=[\"'])|[^A-Za-z0-9+/-]){1,120})([A-Za-z0-9+/]++={0,2})"
)
_SHORTEST_KEY_LINE = 24
_URL = re.compile(r"://([^\s:/@\"'`]{0,100}+):([^\s/\"'`\\]{3,200})@([\w.\[\]-]+)")
_LOOPBACK = ("localhost", "127.0.0.1", "0.0.0.0")
_ASSIGNMENT = re.compile(
    r"""(?:pass|pwd|secret|token|key|credential|auth)[\w.-]{0,40}+
    (?P<sign>
        ["']?+\]{0,2}+(?:[ ]?:[ ]?[&\w]{3,8}+|[ ]string|\[\d*\])?[ \t]{0,40}+(?::=|=>|={1,3}|:)
        | ["'],| ["'][ ]value= | > | [ ](?=")
    )[ \t]{0,40}+
    (?: [bru@]?(?P<quote>["'`])(?P<quoted>[^\s"'`\\]{8,500}+)(?P=quote)
      | (?P<bare>[^\s"'`\\,;<>(){}\[\]&]{8,500}+)(?![(\[{]) )""",
    re.VERBOSE,
)
_NAME_START = re.compile(r"[\w.-]*\Z")
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Secret:
    kind: str
    """Such as "a GitHub token"."""
    confidence: float
    spans: tuple[tuple[int, int], ...]
    """Where its characters are. A private key has a span for each line."""
    value: str

    @property
    def start(self) -> int:
        return self.spans[0][0]


def find_secrets(text: str, path: str | None = None) -> list[Secret]:
    """In order. Without a path, the text is taken to be code, where values are in quotes."""
    found: list[Secret] = []
    taken = bytearray()
    bare = path is not None and _needs_no_quotes(path)
    for secret in (*_keys(text), *_tokens(text), *_in_urls(text), *_assigned(text, bare)):
        taken = taken or bytearray(len(text))
        start, end = secret.start, secret.spans[-1][1]
        if 1 not in taken[start:end]:
            taken[start:end] = b"\1" * (end - start)
            found.append(secret)
    return sorted(found, key=lambda secret: secret.start)


def _needs_no_quotes(path: str) -> bool:
    name = file_name(path)
    is_env = name.startswith(".env") or "." not in name[1:]
    return is_env or extension(path) in words("unquoted_endings")


def _keys(text: str) -> Iterator[Secret]:
    if "PRIVATE KEY" not in text and "Private-Lines" not in text:
        return
    for start in _KEY_START.finditer(text):
        headers = _KEY_HEADERS.match(text, start.end())
        position = headers.end() if headers else start.end()
        spans: list[tuple[int, int]] = []
        while line := _KEY_LINE.match(text, position):
            is_last = len(line[1]) < _SHORTEST_KEY_LINE
            if is_last and not spans:
                break
            spans.append(line.span(1))
            position = line.end()
            if is_last:
                break
        if value := "".join(text[slice(*span)] for span in spans):
            is_real = looks_random(value) and not text.startswith("...", position)
            yield Secret("a private key", 0.95 if is_real else MADE_UP, tuple(spans), value)


def _tokens(text: str) -> Iterator[Secret]:
    for token_format in formats():
        if not any(mark in text for mark in token_format.marks):
            continue
        for match in token_format.compiled().finditer(text):
            group = match.lastindex or 0
            value = match[group]
            if token_format.must_look_random and (is_made_up(value) or not looks_random(value)):
                continue
            confidence = MADE_UP if is_made_up(value) else token_format.confidence
            yield Secret(token_format.name, confidence, (match.span(group),), value)


def _in_urls(text: str) -> Iterator[Secret]:
    for match in _URL.finditer(text):
        user, password, host = match.groups()
        is_variable = re.fullmatch(r"[A-Z_]+|\d{1,5}", password)
        if password != user and not is_variable and not is_no_value(password):
            is_weak = host in _LOOPBACK or (password.isalpha() and password.islower())
            yield Secret(
                "a password in a URL", WEAK if is_weak else 0.8, (match.span(2),), password
            )


def _assigned(text: str, allows_bare: bool) -> Iterator[Secret]:
    # `str.lower` can change a text's length, and matching without regard to case is slow.
    lower = text.encode("ascii", "replace").lower().decode()
    for match in _ASSIGNMENT.finditer(lower):
        group = "quoted" if match["quoted"] else "bare"
        lead = _NAME_START.search(text, max(0, match.start() - _LONGEST_NAME), match.start())
        name_start = lead.start() if lead else match.start()
        name, value = text[name_start : match.start("sign")], text[slice(*match.span(group))]
        if _is_an_assignment(match, name, text[max(0, name_start - 2) : name_start], allows_bare):
            kind = kind_of_name(name.rpartition(".")[2]) or kind_of_name(name)
            if kind and (confidence := _confidence(kind, value)):
                yield Secret(f"the value of `{name}`", confidence, (match.span(group),), value)


def _is_an_assignment(match: re.Match[str], name: str, before: str, allows_bare: bool) -> bool:
    sign = match["sign"]
    if sign.endswith(","):
        return bool(match["quoted"]) and before.startswith("(")
    if sign == ">":
        return before.endswith("<") and match.string.startswith("</", match.end())
    if match["quoted"] or allows_bare:
        return True
    # In code, a shell command or a connection string may still hold NAME=value.
    is_tight = sign == "=" and match.end("sign") == match.start("bare")
    return is_tight and (name.isupper() or before.endswith((";", "?", "&")))


def _confidence(kind: str, value: str) -> float | None:
    if is_no_value(value) or re.fullmatch(r"[A-Za-z_]\w{2,}(\.[a-z_]+\d*)+", value):
        return None
    is_chosen = kind == "password" and looks_like_a_password(value)
    if looks_random(value) or (is_chosen and looks_random(value, shortest=10)):
        return WEAK if is_counted_out(value) else 0.7
    return WEAK if is_chosen else None
