"""`bench run`: wires a replay from the flags and the settings, and shows its progress."""

import hashlib
import re
import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from analyzers import pipeline
from analyzers.llm.client import ModelClient
from analyzers.render.counts import counted
from analyzers.request import ReviewOptions
from analyzers.review.prompting import prompt_version
from retrieval.change.decoding import decode
from retrieval.errors import BadInput
from scoring.aacr.bare_prompt import BarePrompt
from scoring.aacr.reading import read_records
from scoring.aacr.replay import Ended, Replay
from scoring.aacr.stored_runs import cases_to_review
from scoring.aacr.subset import choose
from service.cli.bench.cloning import repositories_at
from service.cli.exits import EXIT_PARTIAL
from service.cli.output import write
from service.cli.starting import open_database, read_settings
from service.cli.telling import tell
from service.settings import Settings
from storage.bench_runs import Setup

_NAME = re.compile(r"\w[\w.+-]{0,99}")


@dataclass(frozen=True, kw_only=True)
class Plan:
    dataset: Path
    name: str | None
    repo_url: str | None
    only: Sequence[str]
    limit: int | None
    jobs: int
    options: ReviewOptions
    bare_prompt: Path | None


def run_plan(plan: Plan) -> int:
    """Gives the exit code."""
    if plan.name is not None and not _NAME.fullmatch(plan.name):
        raise BadInput("--name must be up to 100 letters, digits and . _ + -, such as graph-v2.")
    settings = read_settings()
    records = choose(read_records(plan.dataset, "replay"), plan.only)[: plan.limit]
    repositories, embedder = repositories_at(plan.repo_url, settings), settings.embedder()
    with _model(settings, plan.jobs) or nullcontext() as model, open_database(settings) as database:
        bare = _bare_prompt(plan.bare_prompt, model) if plan.bare_prompt else None
        setup = _setup(plan.options, model, bare)
        name = plan.name or _default_name(plan.dataset, setup)
        cases = cases_to_review(database, name, setup, records)
        tell(f"Run {name}: {len(cases)} of {counted(len(records), 'pull request')} to review.")
        if model is None:
            tell(pipeline.NO_MODEL_NOTE)
        replay = Replay(
            database=database,
            repositories=repositories,
            cache_dir=settings.cache_dir,
            reviewer=bare.review if bare else pipeline.review,
            options=plan.options,
            model=model,
            embedder=embedder,
        )
        progress = _Progress(len(records), len(records) - len(cases))
        replay.run(cases, plan.jobs, progress.ended)
    code = progress.conclude(name)
    write(f"{name}\n")
    return code


class _Progress:
    def __init__(self, total: int, complete: int) -> None:
        self._total = total
        self._statuses = Counter({"complete": complete})
        self._lock = threading.Lock()

    def ended(self, ended: Ended) -> None:
        address = ended.case.address
        findings = "" if ended.status == "failed" else f", {counted(ended.findings, 'finding')}"
        with self._lock:
            self._statuses[ended.status] += 1
            tell(
                f"[{self._statuses.total()}/{self._total}] {address.repository}#{address.number}: "
                f"{ended.status}{findings}. {ended.cause or ''}"
            )

    def conclude(self, name: str) -> int:
        counts = ", ".join(f"{count} {status}" for status, count in self._statuses.items())
        if self._statuses["complete"] == self._total:
            tell(f"{counts}. Score it with `revmend bench score {name}`.")
            return 0
        tell(f"{counts}. What was not reviewed counts as missed; the same command tries it again.")
        return EXIT_PARTIAL


def _model(settings: Settings, jobs: int) -> ModelClient | None:
    """A limit that the operator set holds for the whole run. The default holds for each job."""
    model = settings.model_settings()
    if model is None:
        return None
    if "model_concurrency" not in settings.model_fields_set:
        model = replace(model, concurrency=model.concurrency * jobs)
    return ModelClient(model)


def _bare_prompt(path: Path, model: ModelClient | None) -> BarePrompt:
    if model is None:
        raise BadInput("--bare-prompt needs a model. Set REVMEND_MODEL.")
    text = "\n".join(decode(path.read_bytes()).lines).strip()
    if not text:
        raise BadInput(f"{path} is empty. Write the prompt into it.")
    return BarePrompt(text, model)


def _setup(options: ReviewOptions, model: ModelClient | None, bare: BarePrompt | None) -> Setup:
    if bare:
        return Setup("bare prompt", bare.model.name, bare.version, None, None)
    name, version = (model.name, prompt_version()) if model else (None, None)
    return Setup("pipeline", name, version, options.profile, options.strategy)


def _default_name(dataset: Path, setup: Setup) -> str:
    """The same for the same command, so that it resumes."""
    digest = hashlib.sha256(repr((str(dataset.resolve()), *setup)).encode()).hexdigest()[:6]
    model = re.sub(r"[\W_]+", "-", setup.model or "static").strip("-")[-40:]
    parts = (model, setup.profile or "bare", setup.strategy, digest)
    return "-".join(filter(None, parts)).lstrip("-")
