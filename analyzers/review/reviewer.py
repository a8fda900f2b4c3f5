"""Has the model review a change's units, splitting the work until it fits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from analyzers.llm.breaker import Breaker
from analyzers.llm.client import ModelClient
from analyzers.llm.errors import ModelError, Overflow
from analyzers.llm.exchange import Limits, Prompt
from analyzers.ports import Ports
from analyzers.report import Finding
from analyzers.request import ReviewRequest
from analyzers.review import packing
from analyzers.review.asking import Asker, CutOff, Question
from analyzers.review.findings import FindingMaker
from analyzers.review.lenses import GENERAL, LENSES, Lens
from analyzers.review.packing import Batch
from analyzers.review.prompting import change_values, make_prompt, system_prompt, with_reminder
from analyzers.review.reading import Answer, read_answer
from analyzers.review.scheduling import run_all
from retrieval.change.classify import is_test_path
from retrieval.context.tokens import estimate_tokens
from retrieval.context.unit import Unit
from retrieval.index.index import Index

# Tokens of diff and context. A larger window is not filled: smaller calls run side by side, and
# fewer of them change on a later push.
_LARGEST_CALL = 20_000
_DIFF_SHARE = 0.6
_SMALLEST_UNIT = 200
_CHAT_TEMPLATE_TOKENS = 64
_MOST_CUTS = 3
_MOST_OVERFLOWS = 6


@dataclass(frozen=True)
class ModelReview:
    findings: tuple[Finding, ...]
    failed: Mapping[str, str]
    """Why each of these files was not reviewed, or only in part."""
    summary: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Task:
    batch: Batch
    lens: Lens
    room: int
    """The tokens that it was packed for."""
    cuts: int = 0
    overflows: int = 0


def unit_size(model: ModelClient) -> int:
    """Tokens of diff for one unit, which leave room in a call for its context."""
    return max(
        int(call_room(model.limits(), system_prompt("review")) * _DIFF_SHARE), _SMALLEST_UNIT
    )


def review_units(
    request: ReviewRequest, units: Sequence[Unit], index: Index, ports: Ports
) -> ModelReview:
    if ports.model is None or not units:
        return ModelReview((), {}, "", ())
    run = _Run(request, ports.model, ports)
    run.review(units)
    # Replies arrive in any order, and the report must not depend on it.
    answers = sorted(run.answers, key=lambda item: _order(item[0]))
    maker = FindingMaker(request.change, index, Index(request.change.base, ports.store))
    findings = tuple(
        finding
        for task, answer in answers
        for finding in maker.findings(answer, {unit.path for unit in task.batch})
    )
    summaries = [
        (task.batch, answer.summary)
        for task, answer in answers
        if answer.summary and task.lens is GENERAL
    ]
    _, summary = max(summaries, key=lambda item: _weight(item[0]), default=((), ""))
    return ModelReview(findings, run.failed(), summary, maker.notes())


class _Run:
    """The calls of one review."""

    def __init__(self, request: ReviewRequest, model: ModelClient, ports: Ports) -> None:
        self._request = request
        self._model = model
        self._ports = ports
        self._breaker = Breaker()
        self._asker = Asker(model, ports, self._breaker)
        self._failures: list[tuple[Unit, str]] = []
        self.answers: list[tuple[_Task, Answer]] = []

    def review(self, units: Sequence[Unit]) -> None:
        try:
            run_all(
                [task for lens in LENSES for task in self._packed(_Task(tuple(units), lens, 0))],
                self._attempt,
                self._model.concurrency,
                lambda done, total: self._ports.progress("model", done, total),
            )
        finally:
            self._breaker.cancel()

    def failed(self) -> dict[str, str]:
        """The first cause for each file. If other parts of it were reviewed, the lines too."""
        answered = {unit.path for task, _ in self.answers for unit in task.batch}
        by_path: dict[str, list[tuple[int, int, str]]] = {}
        for unit, cause in self._failures:
            by_path.setdefault(unit.path, []).append((unit.start_line, unit.end_line, cause))
        return {
            path: _reason(sorted(parts), path in answered)
            for path, parts in sorted(by_path.items())
        }

    def _attempt(self, task: _Task) -> list[_Task]:
        """Asks about one batch. Gives the tasks that take its place, if it was too much."""
        if self._room(task.lens) < task.room:
            return self._packed(task)
        prompt = with_reminder(self._prompt(task.batch, task.lens), "length" if task.cuts else None)
        try:
            answer = self._asker.ask(Question(task.lens.purpose, prompt, read_answer))
        except Overflow as error:
            return self._after_overflow(replace(task, overflows=task.overflows + 1), error)
        except CutOff as error:
            return self._after_cut(replace(task, cuts=task.cuts + 1), error)
        except ModelError as error:
            return self._give_up(task, error)
        self.answers.append((task, answer))
        return []

    def _after_overflow(self, task: _Task, error: Overflow) -> list[_Task]:
        if task.overflows > _MOST_OVERFLOWS:
            return self._give_up(task, error)
        if self._room(task.lens) < task.room:
            return self._packed(task)
        # The window is as it was thought to be, so this text costs more tokens than estimated.
        smaller = [replace(task, batch=batch) for batch in packing.shrink(task.batch)]
        return smaller or self._give_up(task, error)

    def _after_cut(self, task: _Task, error: CutOff) -> list[_Task]:
        halves = packing.halve(task.batch) if task.cuts <= _MOST_CUTS else []
        if halves:
            return [replace(task, batch=batch) for batch in halves]
        return [task] if task.cuts == 1 else self._give_up(task, error)

    def _give_up(self, task: _Task, error: ModelError) -> list[_Task]:
        self._failures.extend([(unit, str(error)) for unit in task.batch])
        return []

    def _packed(self, task: _Task) -> list[_Task]:
        room = self._room(task.lens)
        batches, too_large = packing.pack(task.lens.chosen(task.batch), room)
        cause = (
            f"The diff does not fit a call to the model, whose window is "
            f"{self._model.limits().window} tokens, even line by line. Give the model a larger "
            "window (REVMEND_MODEL_WINDOW), or ignore the file in .revmend.toml."
        )
        self._failures.extend([(unit, cause) for unit in too_large])
        return [replace(task, batch=batch, room=room) for batch in batches]

    def _prompt(self, batch: Batch, lens: Lens) -> Prompt:
        values = change_values(self._request, batch, self._model.limits().window)
        return make_prompt("review", lens=lens.purpose, **values)

    def _room(self, lens: Lens) -> int:
        empty = with_reminder(with_reminder(self._prompt((), lens), "length"), "format")
        return call_room(self._model.limits(), empty.system + empty.user)


def call_room(limits: Limits, fixed_text: str) -> int:
    """Tokens that are left in one call for diffs and context."""
    fixed = estimate_tokens(fixed_text) + _CHAT_TEMPLATE_TOKENS
    return min(limits.window - limits.output - fixed, _LARGEST_CALL)


def _order(task: _Task) -> tuple[int, str, int]:
    return LENSES.index(task.lens), task.batch[0].path, task.batch[0].start_line


def _reason(parts: Sequence[tuple[int, int, str]], partly_reviewed: bool) -> str:
    start, _, cause = parts[0]
    if not partly_reviewed:
        return cause
    end = max(end for _, end, _ in parts)
    where = f"Line {start}" if start == end else f"Changes within lines {start} to {end}"
    return f"{where} went unreviewed. {cause}"


def _weight(batch: Batch) -> tuple[int, int]:
    """The call that saw most of the change, tests aside, says best what it does."""
    sizes = [(unit.path, sum(len(hunk.lines) for hunk in unit.hunks)) for unit in batch]
    return sum(size for path, size in sizes if not is_test_path(path)), len(batch)
