"""The one way from a change to its report, for the command and the service alike."""

from collections.abc import Sequence
from dataclasses import replace

from analyzers.config import load_config
from analyzers.metering import Meter
from analyzers.outcomes import file_outcome, summarize
from analyzers.ports import Ports
from analyzers.quoting import make_printable, quote_code
from analyzers.repair.repairer import repair
from analyzers.report import Finding, Report
from analyzers.request import ReviewOptions, ReviewRequest
from analyzers.review.ranking import rank
from analyzers.review.reviewer import ModelReview, review_units, unit_size
from analyzers.security.analysis import analyze_change
from analyzers.version import VERSION
from retrieval.change.change import Change
from retrieval.change.classify import classify
from retrieval.context.build import Context, build_context
from retrieval.context.settings import DEFAULT_BUDGET, ContextSettings
from retrieval.index.index import Index

NO_MODEL_NOTE = "No model took part: only the static checks ran. Set REVMEND_MODEL to add one."


def prepare(
    change: Change, options: ReviewOptions | None = None, title: str = "", description: str = ""
) -> ReviewRequest:
    """Reads the base's config and marks the files that it and the built-in rules skip."""
    config = load_config(change.base)
    return ReviewRequest(
        change=classify(change, config.ignore),
        config=config,
        options=options or ReviewOptions(),
        title=title,
        description=description,
    )


def review(request: ReviewRequest, ports: Ports) -> Report:
    change = request.change
    meter = Meter(ports)
    head, base = Index(change.head, ports.store), Index(change.base, ports.store)

    with meter.stage("index"):
        head.load(file.path for file in change.files if not file.ignored)
    with meter.stage("analysis"):
        static = analyze_change(change, head, base)
    findings: Sequence[Finding] = [flaw.finding for flaw in static.flaws]
    if request.options.fix and static.flaws:
        with meter.stage("repair"):
            findings = repair(static.flaws, head, ports.store)
    by_model = _ask_model(request, head, meter)

    ranked = rank(
        [*findings, *(by_model.findings if by_model else ())], change, request.options.profile
    )
    files = tuple(file_outcome(file, static, by_model) for file in change.files)
    notes = (
        *request.config.problems,
        *change.notes,
        *static.notes,
        *(by_model.notes if by_model else [NO_MODEL_NOTE]),
        *(
            f"{path} was not indexed: {cause}"
            for path, cause in sorted(head.failures.items())
            if path not in static.failed
        ),
    )
    report = Report(
        status="partial" if any(file.status == "failed" for file in files) else "complete",
        base=change.base_commit,
        head=change.head_commit,
        summary=summarize(files, ranked, by_model.summary if by_model else ""),
        notes=tuple(dict.fromkeys(notes)),
        version=VERSION,
        model=ports.model.name if ports.model else None,
        files=files,
        findings=tuple(quote_code(finding, change, head) for finding in ranked),
        usage=meter.usage(),
    )
    return make_printable(report)


def gather_context(
    request: ReviewRequest, head: Index, ports: Ports, budget: int = DEFAULT_BUDGET
) -> Context:
    """The units that the model is shown."""
    settings = ContextSettings(
        strategy=request.options.strategy,
        budget=budget,
        unit_size=unit_size(ports.model) if ports.model else ContextSettings.unit_size,
        embedder=ports.embedder,
    )
    return build_context(request.change.files, head, settings)


def _ask_model(request: ReviewRequest, head: Index, meter: Meter) -> ModelReview | None:
    ports = meter.ports
    if ports.model is None:
        return None
    with meter.stage("context"):
        context = gather_context(request, head, ports)
    with meter.stage("model"):
        result = review_units(request, context.units, head, ports)
    return replace(result, notes=(*context.notes, *result.notes))
