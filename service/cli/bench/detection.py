"""`revmend bench detect` and `bench real-fixes`: detection against labelled flaws."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from analyzers.llm.client import ModelClient
from analyzers.ports import Ports
from analyzers.render.text import harmless
from retrieval.errors import BadInput, Unavailable
from retrieval.index.store import IndexStore, store_folder
from retrieval.snapshots.commit import CommitSnapshot
from scoring.detection.cases import Case, Sampling
from scoring.detection.real_fixes import Outcome, RealFix, read_fixes, try_fix
from scoring.detection.sets.registry import SETS
from scoring.detection.synthetic import LanguageScore, Rates, flagged_cases, score_by_language
from service.cli.bench.cloning import repositories_at
from service.cli.exits import EXIT_PARTIAL
from service.cli.flags import PlainFormat
from service.cli.output import progress_line, write
from service.cli.starting import read_settings


def print_detection(
    name: str,
    repo_url: str | None,
    language: str | None,
    sample: int | None,
    seed: int,
    format: PlainFormat,
) -> None:
    if name not in SETS:
        raise BadInput(f"{name!r} is not a labelled set. Choose one of {', '.join(SETS)}.")
    settings, labelled = read_settings(), SETS[name]
    flagged: dict[Case, bool] = {}
    with (
        progress_line("analysis") as progress,
        repositories_at(repo_url, settings).open(labelled.repository, [labelled.commit]) as git,
        IndexStore(store_folder(settings.cache_dir, labelled.repository)) as store,
    ):
        tree = CommitSnapshot(git, git.resolve(labelled.commit))
        programs = [
            program
            for program in labelled.programs(tree, Sampling(sample or labelled.sample, seed))
            if any(language in (None, case.language) for case in program.cases)
        ]
        for done, program in enumerate(programs):
            progress("analysis", done, len(programs))
            flagged |= flagged_cases(program, Ports(store=store))
    flagged = {case: hit for case, hit in flagged.items() if language in (None, case.language)}
    if not flagged:
        raise BadInput(f"The set {name} has no case in {language!r}. Leave --language out.")
    scores = score_by_language(flagged)
    write(_as_json(scores, flagged) if format == "json" else "\n".join(_as_table(scores)))


def _as_json(scores: dict[str, LanguageScore], flagged: dict[Case, bool]) -> str:
    def figures(rates: Rates) -> dict[str, float]:
        return {**asdict(rates), "score": rates.score}

    languages = {
        language: {
            **figures(score.overall),
            "mean_of_categories": score.mean_of_categories,
            "categories": {name: figures(rates) for name, rates in score.categories.items()},
        }
        for language, score in scores.items()
    }
    wrong = [case for case, hit in flagged.items() if hit != case.vulnerable]
    missed = sorted(case.name for case in wrong if case.vulnerable)
    false = sorted(case.name for case in wrong if not case.vulnerable)
    return json.dumps({"languages": languages, "missed": missed, "false": false}, indent=2) + "\n"


def _as_table(scores: dict[str, LanguageScore]) -> Iterator[str]:
    def row(name: str, rates: Rates) -> str:
        found, false = f"{rates.found}/{rates.flaws}", f"{rates.false}/{rates.safe}"
        return f"{name:<44}{found:>11}{false:>11}{rates.score * 100:>7.0f}"

    for language, score in scores.items():
        yield f"{language:<44}{'found':>11}{'false':>11}{'score':>7}"
        yield from (row(f"  {name}", rates) for name, rates in score.categories.items())
        yield row("  all cases", score.overall)
        yield f"{'  mean of categories':<66}{score.mean_of_categories * 100:>7.0f}"
        yield ""


def print_real_fixes(
    dataset: Path, repo_url: str | None, language: str | None, jobs: int, format: PlainFormat
) -> int:
    settings = read_settings()
    fixes = [fix for fix in read_fixes(dataset) if language in (None, fix.language)]
    repositories, model_settings = repositories_at(repo_url, settings), settings.model_settings()
    with ExitStack() as stack:
        model = stack.enter_context(ModelClient(model_settings)) if model_settings else None
        progress = stack.enter_context(progress_line("analysis"))

        def attempt(fix: RealFix) -> Outcome:
            try:
                with (
                    repositories.open(fix.repo, [fix.parent_commit, fix.fix_commit]) as git,
                    IndexStore(store_folder(settings.cache_dir, fix.repo)) as store,
                ):
                    return try_fix(fix, git, Ports(store=store, model=model))
            except (BadInput, Unavailable) as error:
                return Outcome(fix, error=str(error))

        outcomes: list[Outcome] = []
        for outcome in stack.enter_context(ThreadPoolExecutor(jobs)).map(attempt, fixes):
            outcomes.append(outcome)
            progress("analysis", len(outcomes), len(fixes))
    write(_outcomes_as_json(outcomes) if format == "json" else _outcomes_as_text(outcomes))
    return EXIT_PARTIAL if any(outcome.error for outcome in outcomes) else 0


def _outcomes_as_json(outcomes: Sequence[Outcome]) -> str:
    rows = [
        {
            "repo": each.fix.repo,
            "cwe": each.fix.cwe,
            "language": each.fix.language,
            "undoing_flagged": each.undoing_flagged,
            "fix_flagged": each.fix_flagged,
            "error": each.error,
        }
        for each in outcomes
    ]
    right = sum(each.is_right for each in outcomes)
    return json.dumps({"right": right, "fixes": rows}, indent=2) + "\n"


def _outcomes_as_text(outcomes: Sequence[Outcome]) -> str:
    def verdict(outcome: Outcome) -> str:
        if outcome.error:
            return f"error: {outcome.error}"
        if outcome.undoing_flagged:
            return "the fix is flagged too" if outcome.fix_flagged else "right"
        return "missed"

    lines = [
        f"{each.fix.language:<12}{each.fix.cwe:<10}{each.fix.repo:<36}{verdict(each)}"
        for each in outcomes
    ]
    lines.append(f"{sum(each.is_right for each in outcomes)} of {len(outcomes)} are right.")
    return "".join(harmless(line) + "\n" for line in lines)
