"""One question to the model: from the cache if it was asked before, and always logged."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from analyzers.llm.breaker import Breaker, CallSkipped
from analyzers.llm.client import ModelClient
from analyzers.llm.errors import ModelError, ModelUnavailable
from analyzers.llm.exchange import Prompt, Reply
from analyzers.ports import ModelCall, Ports
from analyzers.review.extraction import Unreadable
from analyzers.review.prompting import prompt_version, with_reminder
from retrieval.context.tokens import estimate_tokens

Answer = TypeVar("Answer")

_USUAL_REPLY_TOKENS = 1000
_LINE_NUMBER = re.compile(r"(?m)^(?:old )?\d+(?= [-+ ] )|(?<=\w:)\d+(?=: )")


class CutOff(ModelError):
    """The reply reached the token limit, so findings may be missing from it."""


class UnreadableReply(ModelError):
    """The reply is not an answer to the question."""


class Declined(ModelError):
    """The model refused to answer."""


class OverBudget(ModelError):
    """The host allows no more tokens."""


_USELESS = {kind.__name__: kind for kind in (CutOff, UnreadableReply, Declined)}
"""The failures that are paid for, unlike an outage."""


@dataclass(frozen=True)
class Question(Generic[Answer]):
    purpose: str
    """Names it in the log."""
    prompt: Prompt
    read: Callable[[str], Answer]
    """Raises `Unreadable`."""
    movable: bool = False
    """The answer names no line by its number, so it still holds when the code has only moved."""
    dispensable: bool = False
    """The review is whole without the answer, so a useless reply is not paid for a second time."""
    version: str | None = None
    """For the log, if the prompt is not one of the analyzers' own."""


class Asker:
    def __init__(self, model: ModelClient, ports: Ports, breaker: Breaker) -> None:
        self._model = model
        self._ports = ports
        self._breaker = breaker

    def ask(self, question: Question[Answer]) -> Answer:
        """Asks once more if the first reply cannot be read. Raises `ModelError`."""
        attempt = self._unless_in_vain if question.dispensable else self._with_second_try
        return self._answer(question, attempt)

    def ask_once(self, question: Question[Answer]) -> Answer:
        """Raises `ModelError`."""
        return self._answer(question, self._paid)

    def _answer(
        self,
        question: Question[Answer],
        attempt: Callable[[Prompt, ModelCall, Callable[[str], Answer]], Answer],
    ) -> Answer:
        prompt, read = question.prompt, question.read
        keyed = replace(prompt, user=_LINE_NUMBER.sub("", prompt.user))
        # Both tries share a key, so that a later review finds the answer at once.
        call = ModelCall(
            key=self._model.key(keyed if question.movable else prompt),
            purpose=question.purpose,
            model=self._model.name,
            prompt_version=question.version or prompt_version(),
            system=prompt.system,
            prompt=prompt.user,
            reply=None,
            error=None,
            input_tokens=0,
            cached_tokens=0,
            output_tokens=0,
            seconds=0.0,
        )
        if (recalled := self._recalled(call, read)) is not None:
            return recalled
        return attempt(prompt, call, read)

    def _unless_in_vain(
        self, prompt: Prompt, call: ModelCall, read: Callable[[str], Answer]
    ) -> Answer:
        # With other limits, a reply that was cut off may be whole.
        key = self._model.key(Prompt("a useless reply", f"{call.key} {self._model.limits()}"))
        kind, _, cause = (self._ports.recall(key) or "").partition(" ")
        if kind in _USELESS:
            raise _USELESS[kind](cause)
        try:
            return self._with_second_try(prompt, call, read)
        except ModelError as error:
            if type(error).__name__ in _USELESS:
                self._ports.keep(key, f"{type(error).__name__} {error}")
            raise

    def _with_second_try(
        self, prompt: Prompt, call: ModelCall, read: Callable[[str], Answer]
    ) -> Answer:
        try:
            return self._paid(prompt, call, read)
        except UnreadableReply:
            second_try = with_reminder(prompt, "format")
            return self._paid(second_try, replace(call, prompt=second_try.user), read)

    def _recalled(self, call: ModelCall, read: Callable[[str], Answer]) -> Answer | None:
        reply = self._ports.recall(call.key)
        if reply is None:
            return None
        try:
            answer = read(reply)
        except Unreadable:
            return None
        self._ports.record(replace(call, reply=reply, reused=True))
        return answer

    def _paid(self, prompt: Prompt, call: ModelCall, read: Callable[[str], Answer]) -> Answer:
        tokens = estimate_tokens(prompt.system + prompt.user) + _USUAL_REPLY_TOKENS
        if refusal := self._ports.reserve(tokens):
            raise OverBudget(refusal)
        started = time.monotonic()
        try:
            reply = self._model.complete(prompt, self._breaker)
            call = replace(
                call,
                reply=reply.answer,
                input_tokens=reply.input_tokens,
                cached_tokens=reply.cached_tokens,
                output_tokens=reply.output_tokens,
            )
            answer = _read(reply, read)
        except CallSkipped:
            raise
        except ModelError as error:
            if isinstance(error, ModelUnavailable):
                self._ports.outage(str(error))
            self._ports.record(replace(call, error=str(error), seconds=time.monotonic() - started))
            raise
        self._ports.record(replace(call, seconds=time.monotonic() - started))
        return answer


def _read(reply: Reply, read: Callable[[str], Answer]) -> Answer:
    if reply.stop == "cut":
        raise CutOff(
            "The model's reply was cut off by the token limit. Raise REVMEND_MODEL_MAX_OUTPUT "
            "(and REVMEND_MODEL_WINDOW), or make the model reason less."
        )
    if reply.stop == "refused":
        raise Declined(
            "The model refused to answer. Relax the provider's content filter, or change "
            "REVMEND_MODEL."
        )
    try:
        return read(reply.answer)
    except Unreadable as error:
        raise UnreadableReply(
            f"The model's reply could not be read: {error}. "
            "Set REVMEND_MODEL to a model that can answer in JSON."
        ) from None
