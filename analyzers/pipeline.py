"""The one way from a change to its report, for the command and the service alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from analyzers.metering import Meter
from analyzers.outcomes import file_outcome, status_of, summarize
from analyzers.ports import Ports
from analyzers.quoting import make_printable, quote_code
from analyzers.render.counts import counted
from analyzers.repair.gates.trial import Tree
from analyzers.repair.repairer import Repairer
from analyzers.report import Finding, Report
from analyzers.request import ReviewRequest
from analyzers.review.exploring import explore
from analyzers.review.judging import judge
from analyzers.review.ranking import bar_of, rank
from analyzers.review.reviewer import ModelReview, review_units, unit_size
from analyzers.sarif.placing import with_imported
from analyzers.security.analysis import StaticResult, analyze_change
from analyzers.security.secrets.masking import Masker
from analyzers.showing import (
    MaskedIndex,
    for_the_model,
    is_about_a_mask,
    masked_change,
    masked_findings,
)
from analyzers.triage import triage
from analyzers.version import VERSION
from retrieval.change.change import Change
from retrieval.context.build import Context, build_context
from retrieval.context.settings import DEFAULT_BUDGET, ContextSettings
from retrieval.index.index import Index

NO_MODEL_NOTE = "No model took part: only the static checks ran. Set REVMEND_MODEL to add one."
PREVIEW_NOTE = "These are the results of the static checks. The model is still at work."


def review(request: ReviewRequest, ports: Ports) -> Report:
    run = _Review(request, ports)
    ranked = rank(run.findings, request.change, bar_of(request))
    if request.options.fix and ranked:
        with run.meter.stage("repair"):
            run.repairer.use_templates(ranked)
    if ports.model is None:
        return run.report(ranked, None)
    if ports.preview:
        ports.preview(replace(run.report(ranked, _awaited(request.change)), status="partial"))
    return run.report(*run.with_the_model())


class _Review:
    """One review, from the moment that its static checks have run."""

    def __init__(self, request: ReviewRequest, ports: Ports) -> None:
        self._request = request
        self._masker = Masker()
        self._head = Index(request.change.head, ports.store)
        self.meter = Meter(ports)
        self._static = _check(request, self._head, self.meter)
        kept, self._suppressed = triage(
            self._static.findings, request.policy, self._head, request.change
        )
        self.findings = masked_findings(kept, self._head, self._masker)
        tree = Tree(self._head, request.policy.specs, self._masker)
        self.repairer = Repairer(tree, self._static.flows, self.meter.ports)

    def with_the_model(self) -> tuple[tuple[Finding, ...], ModelReview]:
        """All findings, ranked. The model sees only what is masked."""
        request, meter = self._request, self.meter
        with meter.stage("context"):
            masked, shown, ports = for_the_model(request, meter.ports, self._masker)
            context = _context(masked, shown, ports, self._masker, DEFAULT_BUDGET)
        with meter.stage("model"):
            result = review_units(masked, context.units, shown, ports)
            real = [f for f in result.findings if not is_about_a_mask(f, masked.change, shown)]
            kept, suppressed = triage(real, request.policy, shown, request.change)
            ranked = rank([*self.findings, *kept], request.change, bar_of(request))
            gating = [finding for finding in ranked if finding.gates]
            judgement = judge(gating, shown, ports, request.memory.learnings)
        ranked = tuple(map(judgement.applied_to, ranked))
        notes = [*context.notes, *result.notes, *suppressed, *judgement.notes]
        if dropped := len(result.findings) - len(real):
            count = counted(dropped, "finding")
            notes.append(f"Dropped {count} of the model about a masked secret.")
        # Where the model has just failed, asking again would only delay the report.
        wanted = [finding for finding in ranked if finding.path not in judgement.failed]
        if request.options.fix and wanted:
            with meter.stage("repair"):
                accepted = request.memory.accepted_fixes
                notes += self.repairer.use_model(
                    wanted, shown, ports, accepted, judgement.doubts, request.guidance.language
                )
        failed = {**judgement.failed, **result.failed}
        return ranked, replace(result, notes=tuple(notes), failed=failed)

    def report(self, ranked: Sequence[Finding], by_model: ModelReview | None) -> Report:
        change, static, ports = self._request.change, self._static, self.meter.ports
        files = tuple(file_outcome(file, static, by_model) for file in change.files)
        notes = (
            *self._request.config.problems,
            *change.notes,
            *static.notes,
            *self._suppressed,
            *(by_model.notes if by_model else [NO_MODEL_NOTE]),
            *_not_indexed(self._head, static),
            *_not_parsed(change, self._head, static),
        )
        quotable = masked_change(change, {finding.path for finding in ranked}, self._masker)
        shown = MaskedIndex(change.head, ports.store, self._masker)
        findings = self.repairer.attach([quote_code(each, quotable, shown) for each in ranked])
        overview = by_model.summary if by_model else ""
        report = Report(
            status=status_of(files),
            base=change.base_commit,
            head=change.head_commit,
            summary=summarize(files, ranked, overview),
            overview=overview,
            notes=tuple(dict.fromkeys(notes)),
            version=VERSION,
            model=ports.model.name if ports.model else None,
            files=files,
            findings=tuple(findings),
            usage=self.meter.usage(),
        )
        return make_printable(self._masker.mask_all(report))


def gather_context(request: ReviewRequest, ports: Ports, budget: int = DEFAULT_BUDGET) -> Context:
    """The units that the model is shown."""
    masker = Masker()
    return _context(*for_the_model(request, ports, masker), masker, budget)


def _check(request: ReviewRequest, head: Index, meter: Meter) -> StaticResult:
    change, specs, ports = request.change, request.policy.specs, meter.ports
    base = Index(change.base, ports.store)

    def indexing(done: int, total: int) -> None:
        ports.progress("index", done, total)

    with meter.stage("index"):
        head.load(file.path for file in change.files if not file.ignored)
    with meter.stage("analysis"), head.reporting(indexing), base.reporting(indexing):
        static = analyze_change(change, head, base, specs)
        return with_imported(static, request.imported, head, specs, change)


def _awaited(change: Change) -> ModelReview:
    """The model's part of a preview."""
    paths = (file.path for file in change.files if file.hunks and not file.skip)
    waiting = dict.fromkeys(paths, "The model has not reviewed it yet.")
    return ModelReview(findings=(), failed=waiting, summary="", notes=(PREVIEW_NOTE,))


def _context(
    request: ReviewRequest, shown: Index, ports: Ports, masker: Masker, budget: int
) -> Context:
    settings = ContextSettings(
        strategy=request.options.strategy,
        budget=budget,
        unit_size=unit_size(ports.model) if ports.model else ContextSettings.unit_size,
        embedder=ports.embedder,
        progress=ports.progress,
    )
    context = _remasked(build_context(request.change.files, shown, settings), masker)
    if request.options.strategy == "agent":
        explored = _remasked(explore(request, context.units, shown, ports, budget), masker)
        context = Context(explored.units, (*context.notes, *explored.notes))
    return Context(context.units, (*context.notes, *_not_indexed(shown, StaticResult())))


def _remasked(context: Context, masker: Masker) -> Context:
    """A file that was read later may have given away a secret that an earlier one holds."""
    units = (replace(unit, snippets=masker.mask_all(unit.snippets)) for unit in context.units)
    return replace(context, units=tuple(units))


def _not_parsed(change: Change, head: Index, static: StaticResult) -> Iterator[str]:
    for file in change.files:
        facts = head.facts(file.path) if file.path in static.analysed else None
        for first, last in facts.unparsed if facts else ():
            if not file.added_lines.isdisjoint(range(first, last + 1)):
                yield (
                    f"{file.path} does not parse from line {first} to {last}, "
                    "so the static checks may miss a flaw there."
                )
                break


def _not_indexed(index: Index, static: StaticResult) -> list[str]:
    failures = sorted(index.failures.items())
    return [f"{path} was not indexed: {why}" for path, why in failures if path not in static.failed]
