"""A score by language, category and context level, and pull request by pull request."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.aacr.figures import Figures, figures_of, share
from scoring.aacr.grading import Graded
from scoring.aacr.records import Comment


@dataclass(frozen=True, kw_only=True)
class Found:
    references: int
    found: int
    recall: float | None


@dataclass(frozen=True, kw_only=True)
class CategoryFigures(Found):
    """Recall goes by the reference's category, precision by the one that the tool gave."""

    comments: int
    matches: int
    precision: float | None


@dataclass(frozen=True, kw_only=True)
class PullFigures:
    url: str
    target_commit: str
    status: str
    comments: int
    references: int
    matches: int


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What became of one comment, or of a reference that none matched."""

    url: str
    result: str
    comment: Comment | None
    reference: Comment | None


def by_language(pulls: Sequence[Graded]) -> dict[str, Figures]:
    return {
        language: figures_of(
            [pull.counts for pull in pulls if pull.sheet.record.language == language]
        )
        for language in sorted({pull.sheet.record.language for pull in pulls})
    }


def by_category(pulls: Sequence[Graded]) -> dict[str, CategoryFigures]:
    comments = [outcome for pull in pulls for outcome in pull.comment_outcomes()]
    references = [outcome for pull in pulls for outcome in pull.reference_outcomes()]
    figures = {}
    for category in sorted({one.category for one, _ in comments + references}):
        matched = [hit for one, hit in comments if one.category == category]
        figures[category] = CategoryFigures(
            **vars(_found([hit for one, hit in references if one.category == category])),
            comments=len(matched),
            matches=sum(matched),
            precision=share(sum(matched), len(matched)) if matched else None,
        )
    return figures


def by_context(pulls: Sequence[Graded]) -> dict[str, Found]:
    references = [outcome for pull in pulls for outcome in pull.reference_outcomes()]
    return {
        context: _found([hit for one, hit in references if one.context == context])
        for context in sorted({one.context for one, _ in references})
    }


def by_pull(pulls: Sequence[Graded]) -> list[PullFigures]:
    return [
        PullFigures(
            url=pull.sheet.record.url,
            target_commit=pull.sheet.record.target_commit,
            status=pull.sheet.status,
            comments=pull.counts.comments,
            references=pull.counts.references,
            matches=pull.counts.matches,
        )
        for pull in pulls
    ]


def outcomes_of(pull: Graded) -> list[Outcome]:
    sheet, outcomes = pull.sheet, []
    url = sheet.record.url
    for position, comment in enumerate(sheet.comments):
        result, reference = "unmatched", None
        if position in pull.matches:
            result, reference = "matched", sheet.record.comments[pull.matches[position]]
        elif position in pull.rejected_hits:
            result, reference = "rejected", sheet.rejected[pull.rejected_hits[position]]
        outcomes.append(Outcome(url=url, result=result, comment=comment, reference=reference))
    return outcomes + [
        Outcome(url=url, result="missed", comment=None, reference=reference)
        for reference, found in pull.reference_outcomes()
        if not found
    ]


def _found(hits: Sequence[bool]) -> Found:
    recall = share(sum(hits), len(hits)) if hits else None
    return Found(references=len(hits), found=sum(hits), recall=recall)
