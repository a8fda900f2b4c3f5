"""The way from a whole tree to its report. A model, if there is one, only writes fixes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from analyzers.config import RepositoryConfig, load_config
from analyzers.configuration.guidelines import gather_guidance
from analyzers.imported import NOTHING_IMPORTED, Imported
from analyzers.metering import Meter
from analyzers.outcomes import scanned_outcome, summarize
from analyzers.policy import NO_POLICY, Policy
from analyzers.ports import Ports
from analyzers.quoting import make_printable, quote_code
from analyzers.render.counts import counted
from analyzers.repair.gates.trial import Tree
from analyzers.repair.patch import for_any_folder
from analyzers.repair.repairer import Repairer
from analyzers.report import Finding, Report
from analyzers.review.ranking import rank_in_tree
from analyzers.sarif.placing import with_imported
from analyzers.security.analysis import StaticResult, analyze_files
from analyzers.security.batches import analyze_tree
from analyzers.security.secrets.masking import Masker
from analyzers.showing import MaskedIndex, masked_findings, masked_ports, without_ignored
from analyzers.terms import OPEN_TERMS, Terms
from analyzers.triage import triage
from analyzers.version import VERSION
from retrieval.change.change import Change, FileChange, Skip
from retrieval.change.classify import classify_tree
from retrieval.change.content import load_text
from retrieval.cores import usable_cores
from retrieval.index.index import Index
from retrieval.snapshots.snapshot import Snapshot, Unreadable

SCAN_NOTE = "No model takes part in a scan: only the static checks ran."
MODEL_NOTE = "In a scan only the static checks look for flaws. The model only writes fixes."
_LOADED_TOGETHER = 1000
_MOST_NAMED = 10


@dataclass(frozen=True)
class ConfigFolder:
    """The folder whose config applies, which may lie above the scanned one."""

    files: Snapshot
    prefix: str = ""
    """Leads from it to the scanned folder, as `services/shop/` does."""


@dataclass(frozen=True, kw_only=True)
class ScanRequest:
    snapshot: Snapshot
    config: RepositoryConfig
    policy: Policy
    """The operator's, then the tree's."""
    prefix: str = ""
    """Leads from the config's folder to the scanned one."""
    fix: bool = True
    only: str | None = None
    """The one file to report on. The others are read where it uses them, or they use it."""
    baseline: frozenset[str] = frozenset()
    """The fingerprints of findings to leave out."""
    imported: Imported = NOTHING_IMPORTED
    cores: int = 1


def prepare_scan(
    snapshot: Snapshot,
    fix: bool = True,
    policy: Policy = NO_POLICY,
    terms: Terms = OPEN_TERMS,
    config_folder: ConfigFolder | None = None,
) -> ScanRequest:
    """Reads the config, by default the tree's own."""
    folder = config_folder or ConfigFolder(snapshot)
    config = load_config(folder.files, policy, terms)
    return ScanRequest(
        snapshot=snapshot,
        config=config,
        policy=replace(policy.then(config.policy), prefix=folder.prefix),
        prefix=folder.prefix,
        fix=fix,
        cores=usable_cores(),
    )


def scan(request: ScanRequest, ports: Ports) -> Report:
    return scan_with_known(request, ports)[0]


def scan_with_known(request: ScanRequest, ports: Ports) -> tuple[Report, tuple[Finding, ...]]:
    """The report, and the findings that the baseline kept out of it."""
    snapshot, policy, meter = request.snapshot, request.policy, Meter(ports)
    index, masker = Index(snapshot, ports.store), Masker()
    with meter.stage("index"):
        listed = list(_files(request))
        paths = [file.path for file in listed if not file.skip and not file.failure]
        for start in range(0, len(paths), _LOADED_TOGETHER):
            ports.progress("index", start, len(paths))
            index.load(paths[start : start + _LOADED_TOGETHER])
    with meter.stage("analysis"):
        static = _analysed(request, index, paths, ports)
    findings, suppressed = triage(static.findings, policy, index)
    known = [finding for finding in findings if finding.fingerprint in request.baseline]
    findings = [finding for finding in findings if finding.fingerprint not in request.baseline]
    ranked, remarks = _repaired(request, findings, static, index, meter, masker)
    files = tuple(scanned_outcome(file, static) for file in listed)
    notes = (*request.config.problems, *static.notes, *suppressed, *_known_note(known), *remarks)
    report = Report(
        status="partial" if any(file.status == "failed" for file in files) else "complete",
        base=None,
        head=None,
        summary=summarize(files, ranked, "", is_scan=True),
        notes=masker.mask_all(tuple(dict.fromkeys(notes))),
        version=VERSION,
        model=ports.model.name if ports.model and request.fix else None,
        files=tuple(masker.mask_all(file) if file.status == "failed" else file for file in files),
        findings=ranked,
        usage=meter.usage(),
    )
    return make_printable(report), make_printable(tuple(known))


def _analysed(
    request: ScanRequest, index: Index, paths: Sequence[str], ports: Ports
) -> StaticResult:
    """Only findings that lie in `paths` are kept."""
    specs, scanned = request.policy.specs, set(paths)
    if request.only:
        static = analyze_files(index, paths, specs, with_callers=True)
        notes = [*static.notes, *_leaving(request.only, static.findings)]
    else:
        progress = partial(ports.progress, "analysis")
        static = analyze_tree(request.snapshot, paths, specs, ports.store, progress, request.cores)
        notes = [*static.notes]
    notes += _not_parsed(index, [path for path in paths if path in static.analysed])
    inside = [finding for finding in static.findings if finding.path in scanned]
    static = replace(static, findings=inside, notes=notes)
    return with_imported(static, request.imported, index, specs, scanned)


def _leaving(only: str, findings: Sequence[Finding]) -> list[str]:
    sinks = {
        f"{finding.path}:{finding.start_line}"
        for finding in findings
        if finding.path != only and any(step.path == only for step in finding.evidence)
    }
    remedy = "Scan the folder to have that reported."
    return [f"Untrusted data goes from {only} to {_some(sorted(sinks))}. {remedy}"] if sinks else []


def _not_parsed(index: Index, paths: Sequence[str]) -> list[str]:
    places = [
        f"{path}:{first}-{last}"
        for path in paths
        if (facts := index.facts(path))
        for first, last in facts.unparsed[:1]
    ]
    cause = f"Lines of {counted(len(places), 'file')} do not parse"
    return [f"{cause}, so a flaw there may be missed: {_some(places)}."] if places else []


def _some(places: Sequence[str]) -> str:
    named, more = ", ".join(places[:_MOST_NAMED]), len(places) - _MOST_NAMED
    return f"{named} and {more:,} more" if more > 0 else named


def _repaired(
    request: ScanRequest,
    findings: Sequence[Finding],
    static: StaticResult,
    index: Index,
    meter: Meter,
    masker: Masker,
) -> tuple[tuple[Finding, ...], list[str]]:
    """The findings as the report lists them, and notes."""
    snapshot, ports = request.snapshot, meter.ports
    shown, whole = MaskedIndex(snapshot, ports.store, masker), Change(snapshot, snapshot, ())
    findings = masked_findings(sorted(findings, key=lambda each: each.path), index, masker)
    ranked = rank_in_tree([quote_code(finding, whole, shown) for finding in findings])
    repairer = Repairer(Tree(index, request.policy.specs, masker), static.flows, ports)
    notes = [MODEL_NOTE if request.fix and ports.model else SCAN_NOTE]
    if request.fix and ranked:
        with meter.stage("repair"):
            repairer.use_templates(ranked)
            if ports.model:
                kept = {finding.path for finding in ranked}
                visible = without_ignored(snapshot, request.config, kept, request.prefix)
                shown = MaskedIndex(visible, ports.store, masker)
                language = gather_guidance(snapshot, request.config, ()).language
                masked = masked_ports(ports, masker)
                notes += repairer.use_model(ranked, shown, masked, language=language)
    repaired = (
        masker.mask_all(each) if each.candidates or each.no_fix else each
        for each in repairer.attach(ranked)
    )
    return tuple(map(_for_this_folder, repaired)), notes


def _files(request: ScanRequest) -> Iterator[FileChange]:
    """Each as a new file, with the reason why it is not analysed, if there is one."""
    snapshot = request.snapshot
    skips = {} if request.only else classify_tree(snapshot, request.config.ignore, request.prefix)
    for path in [request.only] if request.only else sorted(snapshot.entries):
        try:
            content = skips.get(path) or load_text(snapshot, path)
        except Unreadable as error:
            yield FileChange(path, None, failure=str(error))
        else:
            yield FileChange(path, None, skip=content if isinstance(content, Skip) else None)


def _for_this_folder(finding: Finding) -> Finding:
    """The scanned folder need not be a repository's root."""
    fix = finding.fix and replace(finding.fix, patch=for_any_folder(finding.fix.patch))
    return replace(finding, fix=fix)


def _known_note(known: Sequence[Finding]) -> list[str]:
    return [f"The baseline keeps {counted(len(known), 'known finding')} out."] if known else []
