"""The judge that asks a model: a pull request's pairs in few calls, and no pair twice."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from analyzers.llm.breaker import Breaker
from analyzers.llm.client import ModelClient
from analyzers.llm.errors import ModelError, Overflow
from analyzers.review.extraction import Unreadable
from analyzers.review.scheduling import run_all
from retrieval.context.tokens import estimate_tokens
from scoring.aacr.judges.judge import Pair, Verdicts
from scoring.aacr.judges.questions import question, read_verdicts

_MOST_PAIRS = 60
_TOKENS_A_VERDICT = 50
_NO_VERDICT = (
    "The model gave no plain verdict, twice. Score again, or choose another --judge-model."
)
_CUT_OFF = "The model's reply was cut off by the token limit. Raise REVMEND_MODEL_MAX_OUTPUT."
_SAVED = {b"same\n": True, b"different\n": False}


class _Task(NamedTuple):
    pairs: Sequence[Pair]
    again: bool = False


class ModelJudge:
    def __init__(
        self, model: ModelClient, cache: Path, progress: Callable[[int, int], None]
    ) -> None:
        """`progress` is told how many of how many calls are done."""
        self.name = f"model {model.name}"
        self._model = model
        self._cache = cache
        self._progress = progress

    def decide(self, pairs: Collection[Pair]) -> Verdicts:
        verdicts, breaker = Verdicts(), Breaker()
        for pair in pairs:
            known = True if pair.is_verbatim else self._recall(pair)
            if known is not None:
                verdicts.same[pair] = known
        try:
            run_all(
                map(_Task, self._batches(sorted(set(pairs) - verdicts.same.keys()))),
                lambda task: self._attempt(task, verdicts, breaker),
                self._model.concurrency,
                self._progress,
            )
        finally:
            breaker.cancel()
        return verdicts

    def _batches(self, pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
        for _, of_one_pull in groupby(pairs, key=lambda pair: pair.pull):
            batch: list[Pair] = []
            for pair in of_one_pull:
                if batch and not self._fits([*batch, pair]):
                    yield batch
                    batch = []
                batch.append(pair)
            yield batch

    def _fits(self, pairs: Sequence[Pair]) -> bool:
        limits, prompt = self._model.limits(), question(pairs, again=True)
        return (
            len(pairs) <= min(_MOST_PAIRS, limits.output // _TOKENS_A_VERDICT)
            and estimate_tokens(prompt.system + prompt.user) <= limits.window - limits.output
        )

    def _attempt(self, task: _Task, verdicts: Verdicts, breaker: Breaker) -> list[_Task]:
        """Gives the tasks that take this one's place."""
        try:
            answered = self._ask(task, breaker)
        except ModelError as error:
            half = len(task.pairs) // 2
            if half and isinstance(error, Overflow):
                return [_Task(task.pairs[:half]), _Task(task.pairs[half:])]
            verdicts.errors.update(dict.fromkeys(task.pairs, str(error)))
            return []
        for pair, same in answered.items():
            verdicts.same[pair] = same
            self._remember(pair, same)
        unanswered = [pair for pair in task.pairs if pair not in answered]
        if unanswered and not task.again:
            return [_Task(unanswered, again=True)]
        verdicts.errors.update(dict.fromkeys(unanswered, _NO_VERDICT))
        return []

    def _ask(self, task: _Task, breaker: Breaker) -> dict[Pair, bool]:
        reply = self._model.complete(question(task.pairs, again=task.again), breaker)
        if reply.stop == "cut":
            raise Overflow(_CUT_OFF)
        try:
            return read_verdicts(reply.answer, task.pairs)
        except Unreadable:
            return {}

    def _recall(self, pair: Pair) -> bool | None:
        """A file that a crash left half written holds neither verdict, so it is asked again."""
        try:
            return _SAVED.get(self._file(pair).read_bytes())
        except FileNotFoundError:
            return None

    def _remember(self, pair: Pair, same: bool) -> None:
        file = self._file(pair)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(next(text for text, verdict in _SAVED.items() if verdict == same))

    def _file(self, pair: Pair) -> Path:
        """Named for the pair alone, so that it is found whatever batch it falls into."""
        key = self._model.key(question([pair]))
        return self._cache / key[:2] / key[2:]
