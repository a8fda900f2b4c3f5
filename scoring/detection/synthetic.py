"""Scans labelled programs with no model, and counts what was found and what was false."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from analyzers.policy import Policy
from analyzers.ports import Ports
from analyzers.scan import prepare_scan, scan
from retrieval.index.index import Index
from scoring.detection.cases import Case, Program, same_weakness


@dataclass(frozen=True)
class Rates:
    flaws: int
    found: int
    safe: int
    false: int

    @property
    def score(self) -> float:
        """The share of flaws that were found, less the share of safe cases that were flagged."""
        return self.found / (self.flaws or 1) - self.false / (self.safe or 1)


@dataclass(frozen=True)
class LanguageScore:
    overall: Rates
    categories: dict[str, Rates]

    @property
    def mean_of_categories(self) -> float:
        return fmean(rates.score for rates in self.categories.values())


def flagged_cases(program: Program, ports: Ports) -> dict[Case, bool]:
    """A finding counts, inline or folded, if it names the case's weakness."""
    report = scan(prepare_scan(program.files, fix=False, policy=Policy(program.specs)), ports)
    index = Index(program.files, ports.store)
    weaknesses: dict[str | None, set[int | None]] = {}
    for finding in report.findings:
        weaknesses.setdefault(program.case_of(finding, index), set()).add(finding.cwe)
    return {
        case: any(same_weakness(case.cwe, found) for found in weaknesses.get(case.name, ()))
        for case in program.cases
    }


def score_by_language(flagged: dict[Case, bool]) -> dict[str, LanguageScore]:
    def rates(cases: Sequence[Case]) -> Rates:
        flaws = [flagged[case] for case in cases if case.vulnerable]
        safe = [flagged[case] for case in cases if not case.vulnerable]
        return Rates(len(flaws), sum(flaws), len(safe), sum(safe))

    scores = {}
    for language in sorted({case.language for case in flagged}):
        cases = [case for case in flagged if case.language == language]
        categories = sorted({case.category for case in cases})
        by_category = {name: rates([c for c in cases if c.category == name]) for name in categories}
        scores[language] = LanguageScore(rates(cases), by_category)
    return scores
