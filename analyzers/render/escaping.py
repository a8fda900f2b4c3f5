"""Makes untrusted text safe to show as GitHub Markdown.

GitHub finds mentions, references and bare links after it has read the Markdown, so neither a
backslash nor an entity stops them. Only code is left alone, so such words are set as code.
"""

import re
from collections.abc import Iterator
from itertools import count, groupby
from typing import NamedTuple

from retrieval.change.decoding import printable

# Control characters, Unicode's other line ends, and the marks that reorder text.
_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# GitHub's parser stops counting backticks at 80 around a span and at 255 around a block.
_LONGEST_RUN = 32
_OVERLONG_RUN = re.compile(f"`{{{_LONGEST_RUN + 1},}}")
_RUN = re.compile(r"`+")
_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_FENCE = re.compile(r"[ \t]*(`{3,}(?=[^`]*\Z)|~{3,})")
_LIVE_WORD = re.compile(r"@.|://|www\.|#\d|gh-\d|(?<!:):[\w+-]+:(?!:)|\A/\w", re.IGNORECASE)
_COMMAND_LINE = re.compile(r"^([ \t]*)(?=/[A-Za-z])", re.MULTILINE)
_MARKUP = re.compile(r"[\\*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|(?<![^ ])#+(?![^ ])")
_BLOCK_START = re.compile(r"\A(\d+(?=[.)](?: |\Z))|(?=[-+=:#/]))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "`": "&#96;"})
_ZERO_WIDTH_SPACE = "\u200b"


class _Piece(NamedTuple):
    text: str
    is_code: bool


def inline(text: str) -> str:
    """One line that renders as `text`, in which only `code spans` keep their meaning."""
    pieces = _pieces(_visible(" ".join(text.split())))
    # Two spans that touch would join their backticks into one run, so they become one span.
    joined = (
        _Piece("".join(piece.text for piece in group), is_code)
        for is_code, group in groupby(
            (piece for piece in pieces if piece.text), key=lambda piece: piece.is_code
        )
    )
    line = "".join(code(text) if is_code else _plain(text) for text, is_code in joined)
    return _BLOCK_START.sub(r"\1\\", line)


def prose(text: str) -> str:
    """Like `inline`, but keeps lines, paragraphs and fenced code."""
    rendered = []
    lines = iter(text.replace("\r\n", "\n").split("\n"))
    for line in lines:
        if opening := _FENCE.match(line):
            # The language is dropped: some, such as `suggestion` and `mermaid`, make GitHub act.
            rendered += ["", fenced("\n".join(_until_fence(lines, opening[1]))), ""]
        else:
            rendered.append(inline(line))
    return "\n".join(rendered).strip("\n")


def code(text: str) -> str:
    """A code span on one line."""
    shown = _visible(text).replace("\n", r"\n") or " "
    taken = {len(run) for run in _RUN.findall(shown)}
    ticks = "`" * next(length for length in count(1) if length not in taken)
    padding = " " if shown.strip(" ") and (shown[0] in "` " or shown[-1] in "` ") else ""
    return f"{ticks}{padding}{shown}{padding}{ticks}"


def fenced(text: str, language: str = "") -> str:
    """A code block. It holds `text` exactly if `survives_fence` says so."""
    shown = _fence_content(text)
    longest = max(map(len, _RUN.findall(shown)), default=0)
    fence = "`" * max(3, longest + 1)
    ending = "\n" if shown and not shown.endswith("\n") else ""
    return f"{fence}{language}\n{shown}{ending}{fence}"


def survives_fence(text: str) -> bool:
    return _fence_content(text) == text


def shorten(text: str, limit: int) -> str:
    """For text that is yet to be escaped: cutting afterwards could leave markup open."""
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def _fence_content(text: str) -> str:
    shown = "\r\n".join(_visible(part) for part in text.split("\r\n"))
    # Other bots read a comment's raw lines, fenced or not, for commands.
    return _COMMAND_LINE.sub(rf"\1{_ZERO_WIDTH_SPACE}", shown)


def _visible(text: str) -> str:
    shown = _UNSEEN.sub(lambda match: match[0].encode("unicode_escape").decode(), printable(text))
    return _OVERLONG_RUN.sub("`" * _LONGEST_RUN + "…", shown)


def _until_fence(lines: Iterator[str], fence: str) -> Iterator[str]:
    for line in lines:
        bare = line.strip()
        if bare.startswith(fence) and not bare.strip(fence[0]):
            return
        yield line


def _pieces(line: str) -> Iterator[_Piece]:
    position = 0
    for span in _SPAN.finditer(line):
        yield from _words(line[position : span.start()])
        yield _Piece(span[2].strip() or span[2], is_code=True)
        position = span.end()
    yield from _words(line[position:])


def _words(text: str) -> Iterator[_Piece]:
    for word in re.split(r"( )", text):
        if not _LIVE_WORD.search(word):
            yield _Piece(word, is_code=False)
            continue
        rest = word.lstrip("(")
        core = rest.rstrip(".,;!?" if "(" in rest else ".,;!?)")
        yield _Piece(word.removesuffix(rest), is_code=False)
        yield _Piece(core, is_code=True)
        yield _Piece(rest.removeprefix(core), is_code=False)


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text).translate(_ENTITIES)
