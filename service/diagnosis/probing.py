"""Tries whether a model reads a long prompt whole, by its token counts and by code words.

Counts expose a server that drops a part in silence, even under a model too weak to answer. Code
words at both ends expose one that gives no counts, or a gateway that gives its own.
"""

import secrets
from dataclasses import replace
from typing import NamedTuple

from analyzers.llm.breaker import Breaker
from analyzers.llm.client import ModelClient
from analyzers.llm.errors import Overflow
from analyzers.llm.exchange import Prompt
from analyzers.llm.settings import ModelSettings
from analyzers.report import Usage
from retrieval.context.tokens import estimate_tokens
from service.diagnosis.model import brief_client

# A review's largest call holds 20,000 tokens of code, and its instructions.
_LARGEST_PROMPT = 24_000
# A review leaves a quarter of the window for the reply, so its prompts are shorter than these.
_OUTPUT_PARTS = 8
_FILLED_SHARE = 0.95
_COUNTED_SHARE = 0.9
_SHORT_ROWS = 40
_TASK = "Answer with every code word that you were given, and nothing else."


class Trial(NamedTuple):
    tokens: int
    fault: str | None = None
    """What became of the prompt, unless it was read whole."""
    likely_window: int | None = None
    evidence: str | None = None
    """What shows that it was read whole. None if it was merely accepted."""


class _Answer(NamedTuple):
    counted: int
    """0 if the server gave no count."""
    recalls: bool | None
    """Whether it holds every code word. None if it broke off before that could be told."""


class Prober:
    def __init__(self, settings: ModelSettings, window: int, breaker: Breaker) -> None:
        """Two short prompts show what a row costs, and whether the model can do the task."""
        self._settings = settings
        self._breaker = breaker
        self.usage = Usage()
        empty, short = self._ask(window, 0), self._ask(window, _SHORT_ROWS)
        self._can_recall = bool(empty.recalls and short.recalls)
        # Some gateways report a constant.
        self._has_counts = empty.counted > 0 and short.counted - empty.counted >= _SHORT_ROWS
        self._frame = empty.counted if self._has_counts else _estimate(0)
        filled = short.counted if self._has_counts else _estimate(_SHORT_ROWS)
        self._row = (filled - self._frame) / _SHORT_ROWS

    def attempt(self, window: int) -> Trial:
        """With a prompt at least as long as any that a review would send in such a window."""
        output = self._client(window).limits().output
        wanted = min((window - output) * _FILLED_SHARE, _LARGEST_PROMPT)
        rows = max(int((wanted - self._frame) / self._row), 0)
        tokens = round(self._frame + rows * self._row)
        try:
            answer = self._ask(window, rows)
        except Overflow as overflow:
            self._spend(tokens, 0)
            return Trial(tokens, "did not fit", overflow.window)
        if self._has_counts and 0 < answer.counted < tokens * _COUNTED_SHARE:
            return Trial(tokens, f"was silently cut to {answer.counted:,}", answer.counted)
        if self._can_recall and answer.recalls is False:
            return Trial(tokens, "lost the code word at its start or its end")
        signs = []
        if self._has_counts and answer.counted:
            signs.append("the server's count")
        if answer.recalls:
            signs.append("the code words at both its ends")
        return Trial(tokens, evidence=" and ".join(signs) or None)

    def _client(self, window: int) -> ModelClient:
        return brief_client(replace(self._settings, window=window), window // _OUTPUT_PARTS)

    def _ask(self, window: int, rows: int) -> _Answer:
        # New each time, so that no cache of prompts lowers the count.
        words = [str(100_000 + secrets.randbelow(900_000)) for _ in range(3)]
        with self._client(window) as client:
            reply = client.complete(_prompt(rows, words), self._breaker)
        self._spend(reply.input_tokens, reply.output_tokens)
        recalls = all(word in reply.reasoning + reply.text for word in words)
        return _Answer(
            counted=reply.input_tokens if reply.is_counted else 0,
            recalls=recalls if recalls or reply.stop == "finished" else None,
        )

    def _spend(self, input_tokens: int, output_tokens: int) -> None:
        self.usage = Usage(
            model_calls=self.usage.model_calls + 1,
            input_tokens=self.usage.input_tokens + input_tokens,
            output_tokens=self.usage.output_tokens + output_tokens,
        )


def _prompt(rows: int, words: list[str]) -> Prompt:
    filler = "".join(f"Row {number:04} of this list is blank.\n" for number in range(rows))
    return Prompt(
        f"The first code word is {words[0]}. {_TASK}",
        f"The second code word is {words[1]}.\n{filler}The third code word is {words[2]}. {_TASK}",
    )


def _estimate(rows: int) -> int:
    prompt = _prompt(rows, ["000000"] * 3)
    return estimate_tokens(prompt.system + prompt.user)
