"""Gives each flaw of one report a checked fix, or says why it has none."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from analyzers.llm.breaker import Breaker
from analyzers.llm.errors import ModelError
from analyzers.memory import AcceptedFix
from analyzers.ports import Cancelled, Ports
from analyzers.render.counts import counted
from analyzers.repair.briefing import places_of
from analyzers.repair.cases import (
    FITS_TOGETHER,
    Case,
    Tried,
    as_one_line,
    not_applied,
    put_on_trial,
)
from analyzers.repair.describing import described
from analyzers.repair.edits import DoesNotApply, apply_replacements, edited_lines
from analyzers.repair.fixer import Fixer
from analyzers.repair.gates.trial import Subject, Tree
from analyzers.repair.offering import secrecy_check, with_results
from analyzers.repair.rewards import VERDICT
from analyzers.repair.templates.syntax import Declined
from analyzers.repair.testing import Tester
from analyzers.repair.together import Settlement, Settler
from analyzers.report import MODEL_SOURCE, Check, Finding
from analyzers.review.asking import Asker
from analyzers.review.scheduling import run_all
from analyzers.security.analysis import cause_of
from analyzers.security.flow import Flow
from analyzers.security.specs.loading import rules_of
from retrieval.change.path_kinds import is_test_path
from retrieval.index.index import Index

_MOST_TEMPLATE_FIXES = 300
_MOST_MODEL_FIXES = 20
_MOST_DEFECT_FIXES = 3
_SURE_OF_A_DEFECT = 0.8
_SURE_OF_A_FLAW = 0.5
_NO_VERDICT = Check(name=VERDICT, result="not_run", detail="a template's fix needs no model")


class Repairer:
    def __init__(self, tree: Tree, flows: Mapping[str, Flow], ports: Ports) -> None:
        """`flows` is by fingerprint."""
        self._tree = tree
        self._flows = flows
        self._ports = ports
        self._tester = Tester(tree, ports)
        self._settler = Settler(tree, self._tester)
        self._cases: dict[str, Case] = {}

    def use_templates(self, findings: Sequence[Finding]) -> None:
        """The most important come first."""
        cases = [self._case(each) for each in findings if each.category == "security"]
        open_cases = [case for case in cases if not _obstacle(case.subject)]
        checked = 0
        for done, case in enumerate(open_cases):
            self._ports.progress("repair", done, len(open_cases))
            if checked < _MOST_TEMPLATE_FIXES:
                _guarded(case, partial(self._use_template, case))
                checked += bool(case.tried)
            else:
                case.reason = f"one run checks at most {_MOST_TEMPLATE_FIXES} fixes"
        for case in open_cases:
            if case.chosen is None:
                _guarded(case, partial(self._share, case, _neighbours(case, open_cases)))

    def use_model(
        self,
        findings: Sequence[Finding],
        shown: Index,
        ports: Ports,
        accepted: Sequence[AcceptedFix] = (),
        doubted: Collection[str] = (),
        language: str | None = None,
    ) -> list[str]:
        """Gives notes. `shown` and `ports` are masked, and `doubted` holds fingerprints."""
        model, cases = ports.model, self._for_the_model(findings, doubted)
        if model is None or not cases:
            return []
        breaker = Breaker()
        asker = Asker(model, ports, breaker)
        templated = [case for case in self._cases.values() if case.chosen]
        errors: dict[Case, str] = {}

        def repair(case: Case, others: list[Tried]) -> None:
            try:
                if not self._share(case, others):
                    limits, tester = model.limits(), self._tester
                    fixer = Fixer(self._tree, shown, asker, limits, tester, accepted, language)
                    fixer.repair(case, others)
            except ModelError as error:
                case.reason, errors[case] = f"the model failed. {error}", str(error)

        def work(group: list[Case]) -> list[list[Case]]:
            for case in group:
                _guarded(case, partial(repair, case, _neighbours(case, [*templated, *group])))
            return []

        try:
            run_all(_by_file(cases), work, model.concurrency, partial(ports.progress, "repair"))
        finally:
            breaker.cancel()
        causes = [errors[case] for case in cases if case in errors]
        if not causes:
            return []
        return [f"The model did not finish {counted(len(causes), 'repair')}. {causes[0]}"]

    def attach(self, findings: Sequence[Finding]) -> list[Finding]:
        """With their descriptions, and with fixes that work together. Call it after all masking."""
        masker = self._tree.masker
        cases = [self._cases[f.fingerprint] for f in findings if f.fingerprint in self._cases]
        members = [(case, case.chosen) for case in cases if case.chosen]
        leaking = {case: check for case, fix in members if (check := secrecy_check(fix, masker))}
        try:
            settlement = self._settler.settle([each for each in members if each[0] not in leaking])
        except Cancelled:
            raise
        except Exception as error:  # noqa: BLE001 - a fault in repair must not lose a finding
            crash = Check(name=FITS_TOGETHER, result="failed", detail=_crashed(error))
            settlement = Settlement(withheld={case: crash for case, _ in members})
        settlement.withheld |= leaking
        rules = rules_of(self._tree.specs)
        lessons = {key: case.description for key, case in self._cases.items()}
        return [
            described(each, self._flows.get(each.fingerprint), rules, lessons.get(each.fingerprint))
            for each in with_results(findings, self._cases, settlement, masker)
        ]

    def _case(self, finding: Finding) -> Case:
        if finding.fingerprint not in self._cases:
            subject = Subject(finding, self._flows.get(finding.fingerprint))
            self._cases[finding.fingerprint] = Case(subject, reason=_obstacle(subject))
        return self._cases[finding.fingerprint]

    def _use_template(self, case: Case) -> None:
        # Most reviews find no flaw, and need not load the templates.
        from analyzers.repair.templates.registry import TEMPLATES

        flow, head = case.subject.flow, self._tree.head
        facts = head.facts(flow.sink[0]) if flow else None
        template = TEMPLATES.get((facts.language, flow.rule)) if flow and facts else None
        if flow is None or template is None:
            case.reason = "no template covers this rule in this language"
            return
        try:
            candidate = template(flow, head)
        except Declined as reason:
            case.reason = str(reason)
            return
        blank = Tried("template", 0, as_one_line(candidate.comment))
        try:
            files = apply_replacements(candidate.replacements, head)
        except DoesNotApply as error:
            tried = not_applied(blank, error)
        else:
            tried = put_on_trial(blank, files, case.subject, self._tree)
        self._conclude(case, tried.with_check(_NO_VERDICT))

    def _conclude(self, case: Case, tried: Tried) -> None:
        """Without a verdict on this very flaw, only the analysis can vouch for a fix."""
        if tried.is_proven:
            tried = tried.with_check(self._tester.check(tried.files))
        case.tried.append(tried)
        case.chosen = tried if tried.is_proven else None
        case.reason = f"one was tried, but {tried.failure or 'nothing could confirm it'}"

    def _share(self, case: Case, others: Sequence[Tried]) -> bool:
        """Takes over another finding's fix that removes this flow too."""
        if case.subject.flow is None:
            return False
        # A guard that goes above a line counts as an edit of the line before.
        near = {
            (place.path, number)
            for place in places_of(case.subject)
            for number in range(place.first - 1, place.last + 1)
        }
        for other in others:
            if near.isdisjoint(edited_lines(other.files)):
                continue
            tried = put_on_trial(other, other.files, case.subject, self._tree)
            if tried.is_proven:
                verdict = next(check for check in other.checks if check.name == VERDICT)
                self._conclude(case, tried.with_check(verdict))
                return case.chosen is not None
        return False

    def _for_the_model(self, findings: Sequence[Finding], doubted: Collection[str]) -> list[Case]:
        flaws: list[Case] = []
        for finding in (each for each in findings if each.category == "security"):
            case = self._case(finding)
            is_unsure = finding.source == MODEL_SOURCE and finding.confidence < _SURE_OF_A_FLAW
            if case.chosen or _obstacle(case.subject):
                continue
            if finding.fingerprint in doubted or (is_unsure and finding.placement != "inline"):
                case.reason = "the model is not sure that the flaw is real"
            elif len(flaws) == _MOST_MODEL_FIXES:
                case.reason = f"one run asks the model for at most {_MOST_MODEL_FIXES} fixes"
            else:
                flaws.append(case)
        defects = [
            each
            for each in findings
            if (each.category, each.placement) == ("defect", "inline")
            and each.confidence >= _SURE_OF_A_DEFECT
            and not _obstacle(Subject(each))
        ]
        return [*flaws, *map(self._case, defects[:_MOST_DEFECT_FIXES])]


def _obstacle(subject: Subject) -> str:
    """Why no fix is even sought, or nothing."""
    finding, places = subject.finding, places_of(subject)
    if not finding.gates:
        return "it is suppressed"
    if finding.rule == "secret":
        return "a patch cannot take a credential back. Revoke it, then remove it"
    if finding.commit or not places:
        return "it is about code that is no longer there"
    return "it lies in a test, and a fix edits none" if is_test_path(places[0].path) else ""


def _neighbours(case: Case, cases: Sequence[Case]) -> list[Tried]:
    """The chosen fixes that edit a file of this flaw."""
    paths = case.subject.paths
    chosen = (each.chosen for each in cases if each.chosen)
    return [fix for fix in chosen if any(file.path in paths for file in fix.files)]


def _by_file(cases: Sequence[Case]) -> list[list[Case]]:
    """The flaws of one file are repaired in turn, so that each fix can allow for the others."""
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(places_of(case.subject)[0].path, []).append(case)
    return list(groups.values())


def _guarded(case: Case, work: Callable[[], object]) -> None:
    try:
        work()
    except Cancelled:
        raise
    except Exception as error:  # noqa: BLE001 - a fault in repair must not lose the finding
        case.chosen, case.reason = None, _crashed(error)


def _crashed(error: Exception) -> str:
    return f"repair crashed ({cause_of(error)}). Please report it"
