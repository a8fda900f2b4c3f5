"""`bench score` and `bench compare`: what they print and keep. Both give the exit code."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from retrieval.errors import BadInput
from scoring.aacr.breakdowns import outcomes_of
from scoring.aacr.comparison import compare
from scoring.aacr.judges.agreement import agreement_with
from scoring.aacr.render import tables
from scoring.aacr.render.text import as_text
from scoring.aacr.score import Judged, Score, score_of
from service.cli.bench.judging import Judging, judge_all
from service.cli.exits import EXIT_PARTIAL
from service.cli.output import write
from service.cli.starting import open_database, read_settings
from service.cli.telling import complain


def print_score(
    run: str | None, comments: Path | None, judging: Judging, details: Path | None, format: str
) -> int:
    source = run or comments
    if source is None or (run and comments):
        raise BadInput("Give either a stored run's name, or --comments FILE with --dataset FILE.")
    (judged,) = judge_all([source], judging)
    score = score_of(judged, judging.target_precision)
    agreement = agreement_with(judged.verdicts) if judging.judge == "model" else None
    data = {**asdict(score), "offline_agreement": asdict(agreement) if agreement else None}
    if details:
        _write_details(judged, details)
    if format == "json":
        _write_json(data)
    else:
        shown = tables.score_tables(score)
        if agreement:
            shown.append(tables.agreement_table(agreement))
        write(as_text(tables.introduction(score), shown, tables.remarks([score])))
    if run and _is_final(score, judging):
        from storage.bench_runs import save_score

        with open_database(read_settings()) as database:
            save_score(database, run, score.judge, data)
    return _exit_code(score)


def print_comparison(names: Sequence[str], judging: Judging, format: str) -> int:
    if len(set(names)) < max(len(names), 2):
        raise BadInput("Give two or more different runs or files. The first is the baseline.")
    sources = [_run_or_file(name) for name in names]
    comparison = compare(judge_all(sources, judging), judging.target_precision)
    first = comparison.runs[0]
    if format == "json":
        _write_json(asdict(comparison))
    elif format == "html":
        from scoring.aacr.render.page import as_page

        write(as_page(comparison))
    else:
        shown = tables.comparison_tables(comparison)
        write(as_text(tables.introduction(first), shown, tables.remarks(comparison.runs)))
    return _exit_code(first)


def _run_or_file(name: str) -> str | Path:
    """A run's name holds no slash."""
    return Path(name) if "/" in name or Path(name).is_file() else name


def _is_final(score: Score, judging: Judging) -> bool:
    """Whether it is the score of the whole run, and will stay so until the run is resumed."""
    unfinished = any(pull.status == "unfinished" for pull in score.pull_requests)
    return not (judging.only or judging.dataset or score.judge_errors or unfinished)


def _write_json(data: dict[str, Any]) -> None:
    write(json.dumps(data, indent=2, ensure_ascii=False) + "\n")


def _write_details(judged: Judged, path: Path) -> None:
    outcomes = [outcome for pull in judged.pulls for outcome in outcomes_of(pull)]
    lines = [json.dumps(asdict(outcome), ensure_ascii=False) + "\n" for outcome in outcomes]
    path.write_text("".join(lines), encoding="utf-8")


def _exit_code(score: Score) -> int:
    if not score.judge_errors:
        return 0
    complain(
        "error",
        "The judge failed on some pull requests, which are left out. "
        f"{score.judge_errors[0].cause}",
    )
    return EXIT_PARTIAL
