"""Reads numbers and backslash escapes, as the family of C writes them."""

import re
import sys
import unicodedata

_ESCAPE = re.compile(
    r"\\(?:(?P<octal>[0-7]{1,3})"
    r"|(?P<hexadecimal>x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|u\{[0-9a-fA-F]{1,6}\})"
    r"|N\{(?P<name>[^}\n]{1,100})\}"
    r"|(?P<single>.))",
    re.DOTALL,
)
_SINGLE = {
    "a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v",
    "\\": "\\", "'": "'", '"': '"', "\n": "",
}  # fmt: skip


def unescape(text: str) -> str:
    """An escape that is not known stays as it is written."""
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def number(text: str) -> int | float | None:
    """The value of a literal without its suffix, or None."""
    digits = text.replace("_", "").replace("'", "").lower()
    try:
        if digits.isdigit():
            return int(digits, 8 if digits.startswith("0") else 10)
        if digits.startswith("0x") and "p" in digits:
            return float.fromhex(digits)
        if digits.startswith(("0x", "0o", "0b")):
            return int(digits, 0)
        return float(digits)
    except (ValueError, OverflowError):
        return None


def character_code(text: str) -> int | None:
    """The value of what stands between the quotes of a character literal."""
    character = unescape(text)
    return ord(character) if len(character) == 1 else None


def _character(escape: re.Match[str]) -> str:
    if escape["octal"]:
        return chr(int(escape["octal"], 8))
    if escape["hexadecimal"]:
        code = int(escape["hexadecimal"][1:].strip("{}"), 16)
        return chr(code) if code <= sys.maxunicode else escape[0]
    if escape["name"]:
        try:
            return unicodedata.lookup(escape["name"])
        except KeyError:
            return escape[0]
    return _SINGLE.get(escape["single"], escape[0])
