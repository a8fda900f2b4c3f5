"""Measures repair: the programs of benchmarks/repair against their hidden tests, and real flaws.

    python benchmarks/repair_rates.py static --cache CACHE     a scan, with no model
    python benchmarks/repair_rates.py model --cache CACHE      a review, with REVMEND_MODEL
    python benchmarks/repair_rates.py bare --cache CACHE       that model asked once, unchecked
    python benchmarks/repair_rates.py real --repo-url TEMPLATE

CACHE is the folder that benchmarks/repair/setup.sh filled. Exit codes: 0 done, 1 a target is
missed, 2 bad usage, 3 a case could not be measured.
"""

import argparse
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypeVar

import msgspec
from measuring import verdict
from repair.running import Case, load_cases, run_case

from analyzers.llm.errors import ModelError
from analyzers.ports import Ports
from retrieval.errors import BadInput, Unavailable
from retrieval.index.store import store_folder
from retrieval.snapshots.folder import FolderSnapshot
from scoring.detection.real_fixes import RealFix, read_fixes
from scoring.repair.offers import Flaw, Offer, offer_of_bare_model, offer_of_review, offer_of_scan
from scoring.repair.rates import Stage, Trial, rates_by_group, rates_of, stage_of, table
from scoring.repair.real_flaws import RealRepair, repair_real_flaw
from scoring.repair.turns import ports_in_turn
from service.cli.bench.cloning import repositories_at
from service.cli.telling import tell
from service.settings import Settings, load_settings

Item = TypeVar("Item")
Result = TypeVar("Result", Trial, RealRepair)

REAL_FIXES = Path(__file__).with_name("real-fixes.json")
EXIT_MISSED, EXIT_INCOMPLETE = 1, 3
# The least share of cases that are fixed, and the greatest share of offered fixes that fail.
TARGETS = {"static": (0.6, 0.0), "model": (0.9, 0.03)}
REAL_TARGET = 18 / 28


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=("static", "model", "bare", "real"))
    parser.add_argument("--cache", type=Path, help="the programs' dependencies")
    parser.add_argument("--repo-url", help="for real: a URL or a path, with {owner} and {name}")
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the cases' names")
    parser.add_argument("--jobs", type=int, default=4, help="cases at once")
    parser.add_argument("--cores", type=int, default=2, help="cases that compute at once")
    parser.add_argument("--details", type=Path, help="a JSON file for each case's outcome")
    arguments = parser.parse_args()
    if arguments.mode != "real" and not (arguments.cache and (arguments.cache / "ready").exists()):
        parser.error("give --cache, the folder that benchmarks/repair/setup.sh filled")
    if min(arguments.jobs, arguments.cores) < 1:
        parser.error("--jobs and --cores are at least 1")
    if arguments.details and not arguments.details.parent.is_dir():
        parser.error("give --details a file in a folder that exists")
    return arguments


def chosen(items: dict[str, Item], parts: Sequence[str]) -> dict[str, Item]:
    found = {name: item for name, item in items.items() if any(part in name for part in parts)}
    if not found:
        raise BadInput("--only matches no case. Give a part of a name, such as python.")
    return found


def attempt_all(
    items: dict[str, Item], attempt: Callable[[Item], Result], jobs: int
) -> list[Result]:
    with ThreadPoolExecutor(jobs) as pool:
        names = {pool.submit(attempt, item): name for name, item in items.items()}
        for done, future in enumerate(as_completed(names), 1):
            tell(f"{done} of {len(names)}: {names[future]}: {future.result().stage}")
    return [future.result() for future in names]


def explained(error: Exception) -> str:
    expected = isinstance(error, BadInput | Unavailable | ModelError)
    return str(error) if expected else "".join(traceback.format_exception(error))


def offer_for(case: Case, mode: str, ports: Ports) -> Offer:
    program, flaw = FolderSnapshot(case.program), Flaw(case.cwe, case.path, case.line)
    if ports.model is None:
        return offer_of_scan(program, flaw, ports)
    if mode == "bare":
        return offer_of_bare_model(program, flaw, ports.model)
    return offer_of_review(program, flaw, ports)


def tested(case: Case, offer: Offer, cache: Path) -> tuple[Stage, str]:
    if not offer.patch:
        return offer.stopped_at or "repair", offer.reason
    outcome = run_case(case, cache, offer.patch.encode())
    stage = stage_of(offer, outcome.behaviour, outcome.security)
    if stage == "fixed":
        return stage, ""
    return stage, offer.reason if stage == offer.stopped_at else outcome.log


def exit_code(has_errors: bool, is_met: bool) -> int:
    if has_errors:
        return EXIT_INCOMPLETE
    return 0 if is_met else EXIT_MISSED


def measure_programs(arguments: argparse.Namespace, settings: Settings) -> int:
    mode, processors = arguments.mode, threading.Semaphore(arguments.cores)
    model = None if mode == "static" else settings.model_settings()

    def attempt(case: Case) -> Trial:
        offer = Offer()
        try:
            with (
                tempfile.TemporaryDirectory() as folder,
                ports_in_turn(processors, Path(folder), model) as ports,
            ):
                offer = offer_for(case, mode, ports)
                stage, reason = tested(case, offer, arguments.cache)
        except Exception as error:  # noqa: BLE001 - one case must not end a long run
            stage, reason = "error", explained(error)
        return Trial(
            name=case.name,
            language=case.language,
            cwe=case.cwe,
            stage=stage,
            reason=reason,
            offer=offer,
        )

    cases = chosen({case.name: case for case in load_cases()}, arguments.only)
    trials = attempt_all(cases, attempt, arguments.jobs)
    save(arguments.details, {"mode": mode, "rates": rates_by_group(trials), "cases": trials})
    for trial in trials:
        if trial.stage != "fixed":
            print(f"{trial.name:<32}{trial.stage:<11}{last_line(trial.reason)}")
    print("", *table(trials), sep="\n")
    rates, met = rates_of(trials), []
    if mode in TARGETS:
        least, most = TARGETS[mode]
        met = [
            verdict(f"at least {least:.0%} are fixed", rates.fixed >= least * rates.cases),
            verdict(f"at most {most:.0%} of fixes fail", rates.failing <= most * rates.offered),
        ]
    return exit_code(rates.errors > 0, all(met))


def measure_real_flaws(arguments: argparse.Namespace, settings: Settings) -> int:
    processors, model = threading.Semaphore(arguments.cores), settings.model_settings()
    repositories = repositories_at(arguments.repo_url, settings)

    def attempt(flaw: RealFix) -> RealRepair:
        try:
            with (
                repositories.open(flaw.repo, [flaw.parent_commit, flaw.fix_commit]) as git,
                ports_in_turn(
                    processors, store_folder(settings.cache_dir, flaw.repo), model
                ) as ports,
            ):
                return repair_real_flaw(flaw, git, ports)
        except Exception as error:  # noqa: BLE001 - one case must not end a long run
            return RealRepair(flaw=flaw, stage="error", reason=explained(error))

    named = {f"{flaw.repo}@{flaw.fix_commit[:7]}": flaw for flaw in read_fixes(REAL_FIXES)}
    flaws = chosen(named, arguments.only)
    repairs = attempt_all(flaws, attempt, arguments.jobs)
    stages = [repair.stage for repair in repairs]
    same = stages.count("same")
    save(arguments.details, {"mode": "real", "same": same, "cases": repairs})
    for name, repair in zip(flaws, repairs, strict=True):
        print(f"{name:<48}{repair.flaw.cwe:<10}{repair.stage:<11}{last_line(repair.reason)}")
    offered = same + stages.count("different")
    print(f"\n{same} of {len(repairs)} remove upstream's root cause; {offered} were offered.")
    is_met = verdict("at least 18 in 28, model-judged", same / len(repairs) >= REAL_TARGET)
    return exit_code("error" in stages, is_met)


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2][:140]


def save(path: Path | None, details: object) -> None:
    if path:
        path.write_bytes(msgspec.json.format(msgspec.json.encode(details)) + b"\n")


def main() -> int:
    arguments, settings = read_arguments(), load_settings()
    if arguments.mode != "static" and not settings.model:
        raise BadInput(f"The mode {arguments.mode} needs a model. Set REVMEND_MODEL.")
    measure = measure_real_flaws if arguments.mode == "real" else measure_programs
    return measure(arguments, settings)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BadInput as error:
        tell(str(error))
        sys.exit(2)
