"""Tells from a server's token count that it silently dropped part of a prompt.

Ollama does so behind /v1. It then reports about all, or about half, of its real window.
"""

import re
from collections.abc import Callable

from retrieval.context.tokens import estimate_tokens

# No tokenizer packs more characters than this into a token, once repeats are left out.
_CHARACTERS_PER_TOKEN_AT_MOST = 6
_SMALLEST_WINDOW = 2048
_SLACK = 4
_PADDING = "\n" + " ".join(map(str, range(50)))


def truncated_window(
    prompt: str, counted: int, stated_window: int | None, recount: Callable[[str], int]
) -> int | None:
    """The likely real window if the prompt was cut, else None.

    `stated_window` is the one that the server gave, if it gave one. `recount` has the server count
    the prompt again with some text added, which costs a call.
    """
    if not _could_be_a_window(counted):
        return None
    estimated = estimate_tokens(prompt)
    far_fewer = counted * _CHARACTERS_PER_TOKEN_AT_MOST < len(re.sub(r"(.)\1+", r"\1", prompt))
    if stated_window is not None:
        filled = abs(counted - stated_window) <= _SLACK
        halved = far_fewer and counted >= 0.45 * stated_window
        return stated_window if filled or halved else None
    # A prompt that is only a little too long shows by a count of just a power of two. So does an
    # honest count now and then, but that one grows with the prompt.
    at_a_limit = any(abs(counted - (_SMALLEST_WINDOW << shift)) <= _SLACK for shift in range(8))
    if not (far_fewer or (at_a_limit and 0 < recount(_PADDING) <= counted + 2 * _SLACK)):
        return None
    # The larger reading is tried first. If it is wrong, the next prompt shows that.
    return 2 * counted if estimated > 2 * counted else counted


def _could_be_a_window(counted: int) -> bool:
    """Stand-in servers and some gateways report a small constant, whatever they are sent."""
    if counted >= _SMALLEST_WINDOW - 64:
        return True
    return any(abs(counted - half) <= 4 * _SLACK for half in (1024, 1536))
