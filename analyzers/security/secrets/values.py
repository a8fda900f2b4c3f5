"""Judges a name or a value by its looks."""

import math
import re
from collections import Counter
from typing import Literal

from analyzers.security.secrets.knowledge import words

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_REFERENCE = re.compile(
    r"^[<{\[(~]|^[$%@:*][\w.]+%?$|^\$\w+[$:]|[$#%][{(]|\{\{|\{\w*\}|%[sdv]\b|<\w[\w -]*>|://|^0x\w{40}$"
)
_SHORTEST_RANDOM = 16
_LEAST_BITS = 3.0
_MOST_WORDS = 0.7


def kind_of_name(name: str) -> Literal["password", "token"] | None:
    parts = [word.lower() for word in _WORD.findall(name)]
    while parts and parts[-1] in words("suffixes"):
        parts.pop()
    if not parts or not words("public").isdisjoint(parts):
        return None
    if parts[-1] in words("passwords") or parts[-1].endswith("password"):
        return "password"
    if parts[-1] == "key":
        return None if words("key_kinds").isdisjoint(parts) else "token"
    return "token" if parts[-1] in words("tokens") else None


def is_made_up(value: str) -> bool:
    lower = value.lower()
    return any(word in lower for word in words("placeholders")) or len(set(value[-16:])) <= 2


def is_counted_out(value: str) -> bool:
    """Whether it holds a run that people type and no generator is likely to give."""
    return any(run in value.lower() for run in words("runs"))


def is_no_value(value: str) -> bool:
    """Whether it is made up, a stock password, or stands for a value that is kept elsewhere."""
    letters = re.sub(r"[^a-z]", "", value.lower())
    return is_made_up(value) or letters in words("stock_values") or bool(_REFERENCE.search(value))


def looks_random(value: str, shortest: int = _SHORTEST_RANDOM) -> bool:
    if len(value) < shortest or not value.isascii() or not re.search(r"[A-Za-z]", value):
        return False
    is_mixed = bool(re.search(r"\d", value)) or len(_WORD.findall(value)) > len(value) / 3
    return is_mixed and _entropy(value) >= _LEAST_BITS and not _is_words(value)


def looks_like_a_password(value: str) -> bool:
    """As people choose them: words with digits or signs, yet no name, path or pattern."""
    if re.fullmatch(r"[a-z0-9]+([_./:-]+[a-z0-9]+)+|[A-Z0-9_]+|[/.^].*|.*[(\[].*[)\]].*", value):
        return False
    return value.isascii() and bool(re.search(r"[A-Za-z]", value) and re.search(r"[\d@#$%]", value))


def _entropy(value: str) -> float:
    shares = [count / len(value) for count in Counter(value).values()]
    return -sum(share * math.log2(share) for share in shares)


def _is_words(value: str) -> bool:
    spoken = sum(len(word) for word in _WORD.findall(value) if _is_pronounceable(word.lower()))
    return spoken >= _MOST_WORDS * sum(character.isalnum() for character in value)


def _is_pronounceable(word: str) -> bool:
    vowels = sum(letter in "aeiouy" for letter in word)
    return len(word) >= 3 and vowels >= len(word) / 5 and not re.search(r"[^aeiouy]{5}", word)
