"""The words under which a file is listed in the inverted index."""

import string
from collections.abc import Iterable

_DEFINED = "="
PUNCTUATION = "_$" + _DEFINED
"""What a word may hold besides letters and digits."""


def _spelling(byte: int) -> int:
    character = chr(byte)
    if character in string.ascii_uppercase:
        # SQLite's tokenizer folds the case of ASCII, and leaves all else alone.
        return byte + 0x80
    is_kept = byte >= 0x80 or character.isalnum() or character in "_$"
    return byte if is_kept else ord(" ")


_SPELLINGS = bytes(map(_spelling, range(256)))


def words_of_file(source: bytes, defined: Iterable[str]) -> str:
    words = set(source.translate(_SPELLINGS).split())
    names = set(" ".join(defined).encode().translate(_SPELLINGS).split())
    marked = (b" " + _DEFINED.encode()).join([b"", *names])
    return (b" ".join(words) + marked).decode("latin-1")


def words_of_name(name: str, *, defined: bool) -> list[str]:
    """The words that a file has if it mentions, or defines, this name."""
    words = name.encode(errors="replace").translate(_SPELLINGS).split()
    return [(_DEFINED if defined else "") + word.decode("latin-1") for word in words]
