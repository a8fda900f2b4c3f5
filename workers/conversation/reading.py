"""Reads a comment: the writer's own words, and the command, dismissal or question in them."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from analyzers.security.secrets.masking import mask_text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_COMMAND = re.compile(r"/revmend(?:\s+(?P<name>[^\s:,.!?]+)[:,.!?]*|\s*\Z)", re.IGNORECASE)
_QUOTING_TAG = re.compile(r"<(/?)(?:blockquote|code|pre|q|details)\b", re.IGNORECASE)
_HIDING = re.compile(rf"<!--|{_QUOTING_TAG.pattern}", re.IGNORECASE)
_CODE_SPAN = re.compile(r"(?<!`)`++[^`\n]++`++")
_LINK = re.compile(r"https?://\S*[^\s?.!,]")
_LEADING_MENTIONS = re.compile(r"(?:@[\w-]+(?:\[bot\])?[\s,:]*)*")
_SENTENCE = re.compile(r"[^.!?？\n]+[.!?？]*")
_CLAUSE_END = re.compile(r"[,;:()–—]| - | (?:because|since|so) ")
_DECORATION = re.compile(r"[^\w\s'-]|_")
_LONGEST_CLAUSE = 100
_LONGEST_KEPT = 4000


class Command(NamedTuple):
    name: str
    """In lower case. It may be one that does not exist."""
    argument: str
    """The rest of the writer's own words."""


def own_words(body: str) -> str:
    """The paragraphs as they were typed, without quotations, code blocks and hidden text."""
    return "\n".join(line.text for line in _own_lines(body)).strip()


def read_command(body: str) -> Command | None:
    """The first one that starts a line of the writer's own."""
    if "/revmend" not in body.lower():
        return None
    lines = list(_own_lines(body))
    for number, line in enumerate(lines):
        if not line.is_listed and (found := _COMMAND.match(line.text)):
            rest = [line.text[found.end() :], *(later.text for later in lines[number + 1 :])]
            return Command((found["name"] or "help").lower(), "\n".join(rest).strip())
    return None


def kept(words: str) -> str:
    """As a reason or a question may be stored, posted and shown to a model."""
    return mask_text(words)[:_LONGEST_KEPT]


def dismisses(words: str) -> bool:
    """Whether they plainly say that a finding is intended or false."""
    plain = _plain(words)
    if _phrases().admission.search(plain):
        return False
    statements = (sentence for sentence in _SENTENCE.findall(plain) if not _is_question(sentence))
    clauses = (
        " ".join(_DECORATION.sub(" ", clause).split())
        for statement in statements
        for clause in _CLAUSE_END.split(statement)
    )
    return any(
        _phrases().dismissal.fullmatch(clause)
        for clause in clauses
        if len(clause) < _LONGEST_CLAUSE
    )


def asks(words: str) -> bool:
    return any(map(_is_question, _SENTENCE.findall(_plain(words))))


def addressees(words: str) -> list[str]:
    """The logins that they open with, in lower case and without `[bot]`."""
    opening = _LEADING_MENTIONS.match(words)
    return re.findall(r"@([\w-]+)", opening[0].lower()) if opening else []


class _Line(NamedTuple):
    text: str
    is_listed: bool


class _Phrases(NamedTuple):
    dismissal: re.Pattern[str]
    admission: re.Pattern[str]
    question_start: re.Pattern[str]


def _own_lines(body: str) -> Iterator[_Line]:
    quotes = tags = 0
    for block in _markdown().parse(body):
        if block.type in ("blockquote_open", "blockquote_close"):
            quotes += block.nesting
        elif block.type == "html_block":
            tags = _open_tags(tags, block)
        elif block.type == "inline" and not quotes:
            text = ""
            for piece in block.children or ():
                if piece.type == "html_inline" and _HIDING.match(piece.content):
                    tags = _open_tags(tags, piece)
                elif not tags:
                    text += _as_typed(piece)
            yield from (_Line(line.strip(), block.level > 1) for line in text.split("\n"))


def _open_tags(earlier: int, html: "Token") -> int:
    change = sum(-1 if closing else 1 for closing in _QUOTING_TAG.findall(html.content))
    return max(earlier + change, 0)


def _as_typed(piece: "Token") -> str:
    if piece.type in ("softbreak", "hardbreak"):
        return "\n"
    return f"{piece.markup}{piece.content}{piece.markup}"


def _plain(words: str) -> str:
    prose = _LINK.sub("link", _CODE_SPAN.sub("code", words.replace("’", "'")))
    opening = _LEADING_MENTIONS.match(prose)
    return prose[opening.end() if opening else 0 :].lower()


def _is_question(sentence: str) -> bool:
    has_mark = "?" in sentence or "？" in sentence
    return has_mark or bool(_phrases().question_start.match(sentence.strip()))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Without these rules, emphasis and links stay as they were typed.
    left_as_text = ["emphasis", "link", "image", "autolink", "entity", "escape"]
    return MarkdownIt("commonmark").disable(left_as_text)


@cache
def _phrases() -> _Phrases:
    lists = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
    any_of = {name: f"(?:{'|'.join(patterns)})" for name, patterns in lists.items()}
    return _Phrases(
        dismissal=re.compile(f"(?:{any_of['leads']} ?)*{any_of['dismissals']}"),
        admission=re.compile(any_of["admissions"]),
        question_start=re.compile(rf"{any_of['question_starts']}\b"),
    )
