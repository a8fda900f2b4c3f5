"""A stored finding as questions with good and bad answers. People's verdicts outrank rewards."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from analyzers.report import Attempt, Finding, Rewards, is_binary_patch
from analyzers.security.secrets.masking import PROSE, Masker
from scoring.export.excerpt import excerpt_of
from storage.feedback_tables import VerdictKind
from storage.history import JudgedFinding

NO_REWARDS = Rewards(syntactic=0.0, semantic=0.0)
_PERSON = "person"
_NOTHING_TO_REPORT = "Nothing here needs to be reported."
_NO_CHANGE = "This code needs no change."
# Whether each says that the finding was right. The first that was given decides.
_VERDICTS: dict[VerdictKind, bool | None] = {
    "fix_applied": True,
    "wrong": False,
    "useful": True,
    "dismissed": False,
    "addressed": True,
    "ignored": None,
}


@dataclass(frozen=True, kw_only=True)
class Answer:
    text: str
    source: str
    rewards: Rewards = NO_REWARDS
    """Only a fix has any."""
    fault: str = ""
    """Why a candidate was not offered."""


@dataclass(frozen=True, kw_only=True)
class Example:
    prompt: str
    best: Answer | None
    is_confirmed: bool
    """A person or the checks vouch for the best answer."""
    weaker: tuple[Answer, ...] = ()
    """Sound, but beaten by the best."""
    bad: tuple[Answer, ...] = ()
    columns: tuple[tuple[str, str], ...] = ()


def examples_of(judged: JudgedFinding) -> Iterator[Example]:
    """One for finding the flaw, and one for repairing it. All text is masked."""
    finding, masker = judged.finding, Masker()
    attempts = _attempts(finding)
    code = excerpt_of(finding, [attempt.patch for attempt in attempts], masker)
    if not code:
        return
    verdict = next((kind for kind in _VERDICTS if kind in judged.verdicts), None)
    tasks = {"review": _review(finding, code, verdict)}
    if attempts:
        tasks["repair"] = _repair(finding, code, attempts, verdict)
    columns = {
        "repository": judged.repository or "",
        "rule": finding.rule,
        "verdict": verdict or "",
        "verdict_reason": masker.mask(judged.verdicts[verdict], PROSE) if verdict else "",
    }
    names = (
        ("review", judged.review_id),
        ("fingerprint", finding.fingerprint),
        ("created_at", judged.created_at.isoformat(timespec="seconds")),
    )
    masker.learn(f"{finding.title}\n{finding.explanation}", PROSE)
    for task, example in tasks.items():
        masked = masker.mask_all(replace(example, columns=tuple(columns.items())))
        yield replace(masked, columns=(("task", task), *names, *masked.columns))


def _attempts(finding: Finding) -> list[Attempt]:
    """A binary patch is left out: no model writes one, and it cannot be masked."""
    attempts = list(finding.candidates)
    if not attempts and (fix := finding.fix):
        only = Attempt(
            source=fix.source,
            round=0,
            patch=fix.patch,
            comment=fix.comment,
            checks=fix.checks,
            rewards=fix.rewards or NO_REWARDS,
        )
        attempts = [only]
    distinct: dict[str, Attempt] = {}
    for attempt in sorted(attempts, key=lambda each: each.rejected is not None):
        if attempt.patch and not is_binary_patch(attempt.patch):
            distinct.setdefault(attempt.patch, attempt)
    return list(distinct.values())


def _review(finding: Finding, code: str, verdict: VerdictKind | None) -> Example:
    prompt = f"Review this code. Report its most important problem, if it has one.\n\n{code}"
    report = Answer(text=f"{_heading(finding)}\n\n{_description(finding)}", source=finding.source)
    silence = Answer(text=_NOTHING_TO_REPORT, source=_PERSON)
    is_right = _VERDICTS[verdict] if verdict else None
    if is_right is None:
        return Example(prompt=prompt, best=report, is_confirmed=False)
    if is_right:
        return Example(prompt=prompt, best=report, is_confirmed=True, weaker=(silence,))
    return Example(prompt=prompt, best=silence, is_confirmed=True, bad=(report,))


def _repair(
    finding: Finding, code: str, attempts: Sequence[Attempt], verdict: VerdictKind | None
) -> Example:
    prompt = (
        "Repair this problem, if it is real. Describe it, then give a one-line comment and a "
        f"patch.\n\n{_heading(finding)}\n\n{code}"
    )
    answers = {attempt: _fix_answer(finding, attempt) for attempt in attempts}
    if verdict and _VERDICTS[verdict] is False:
        refusal = Answer(text=_NO_CHANGE, source=_PERSON)
        return Example(prompt=prompt, best=refusal, is_confirmed=True, bad=tuple(answers.values()))
    offered = next((attempt for attempt in attempts if attempt.rejected is None), None)
    failed = [each for each in attempts if any(check.result == "failed" for check in each.checks)]
    beaten = [
        each
        for each in attempts
        if offered and each is not offered and each not in failed
        if verdict == "fix_applied" or _reward(each) < _reward(offered)
    ]
    return Example(
        prompt=prompt,
        best=answers[offered] if offered else None,
        is_confirmed=True,
        weaker=tuple(answers[each] for each in beaten),
        bad=tuple(answers[each] for each in failed if each is not offered),
    )


def _reward(attempt: Attempt) -> tuple[float, float]:
    return attempt.rewards.semantic, attempt.rewards.syntactic


def _fix_answer(finding: Finding, attempt: Attempt) -> Answer:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", attempt.patch))])
    patch = f"{fence}diff\n{attempt.patch}{fence}"
    return Answer(
        text=f"{_description(finding)}\n\nComment: {attempt.comment}\n\n{patch}",
        source=attempt.source,
        rewards=attempt.rewards,
        fault=attempt.rejected or "",
    )


def _heading(finding: Finding) -> str:
    kind = f"CWE-{finding.cwe}" if finding.cwe else finding.category
    return f"{finding.path}:{finding.start_line}: {finding.title} ({kind}, {finding.severity})"


def _description(finding: Finding) -> str:
    parts = finding.description
    if parts is None:
        return finding.explanation
    return f"Cause: {parts.cause}\nConsequence: {parts.consequence}\nHabit: {parts.habit}"
