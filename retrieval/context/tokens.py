"""How many tokens a text costs, for any model, without its tokenizer."""

import string

_LIGHT_BYTES = (string.ascii_letters + " \t").encode()


def estimate_tokens(text: str) -> int:
    """A quarter of a token for each letter or blank, and half for every other byte.

    Digits, punctuation and other scripts merge less than English words do. The estimate errs high,
    since a prompt that overflows a window costs more than one that leaves room.
    """
    content = text.encode(errors="replace")
    heavy = len(content.translate(None, _LIGHT_BYTES))
    return (len(content) + heavy + 3) // 4
