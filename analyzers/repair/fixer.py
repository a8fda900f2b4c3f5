"""Has the model write a fix, checks it, and tells the model what failed, for a few rounds."""

from collections.abc import Sequence
from dataclasses import dataclass

from analyzers.llm.errors import Overflow
from analyzers.llm.exchange import Limits, Prompt
from analyzers.memory import AcceptedFix
from analyzers.repair.briefing import places_of, snippets_for
from analyzers.repair.cases import FITS_TOGETHER, Case, Tried, not_applied, put_on_trial
from analyzers.repair.combining import combine
from analyzers.repair.edits import DoesNotApply, apply_replacements
from analyzers.repair.gates.names import names_resolve
from analyzers.repair.gates.registry import first_failure, run_gates
from analyzers.repair.gates.syntax import parses
from analyzers.repair.gates.trial import Tree, Trial
from analyzers.repair.idioms import accepted_idioms
from analyzers.repair.locating import locate
from analyzers.repair.prompting import diffs, flaw_lines, make_prompt
from analyzers.repair.reading import Answer, Proposal, read_fixes, read_verdict
from analyzers.repair.rewards import VERDICT, merit
from analyzers.repair.testing import Tester
from analyzers.repair.tidying import tidied
from analyzers.report import Check, is_binary_patch
from analyzers.review import listing
from analyzers.review.asking import Asker, CutOff, Question
from analyzers.review.packing import call_room
from analyzers.review.prompting import contexts
from retrieval.index.index import Index

ROUNDS = 3
_MOST_CODE_TOKENS = 9000
_MOST_EXAMPLES = 2
_LONGEST_EXAMPLE = 40
_MOST_OTHERS_SHOWN = 2
_MOST_REJECTED_SHOWN = 3
_LONGEST_SHOWN = 80
_NOT_ASKED = Check(name=VERDICT, result="not_run", detail="it failed another check first")


@dataclass(frozen=True)
class Fixer:
    tree: Tree
    shown: Index
    """Masked, and without the ignored files."""
    asker: Asker
    limits: Limits
    tester: Tester
    accepted: Sequence[AcceptedFix]
    language: str | None
    """Of comments and descriptions. None is English."""

    def repair(self, case: Case, others: Sequence[Tried]) -> None:
        """`others` are the fixes already chosen for the same files. Raises `ModelError`."""
        rejected = [self._feedback(each) for each in case.tried if each.files]
        is_short, share = False, 1.0
        for number in range(1, ROUNDS + 1):
            values = self._values(case, others, rejected, is_short)
            flaw = {"flaw": values["flaw"], "contexts": self._code(case, values, share)}
            if not flaw["contexts"]:
                case.reason = "its code does not fit a call to the model"
                return
            try:
                answer = self._ask(make_prompt("fix", **{**values, **flaw}))
            except (CutOff, Overflow) as error:
                if number == ROUNDS or (is_short and isinstance(error, CutOff)):
                    raise
                is_short, share = is_short or isinstance(error, CutOff), share / 2
                continue
            case.description = case.description or answer.description
            if not answer.proposals:
                case.reason = f"the model wrote none. {answer.declined}"
                return
            for proposal, tried in self._round(case, answer, number, others, flaw):
                rejected.append(self._feedback(tried, proposal))
            if case.chosen:
                return
            count = len(case.tried)
            tries = "one was tried" if count == 1 else f"{count} were tried"
            case.reason = f"{tries}, but {case.tried[-1].failure}"

    def _ask(self, prompt: Prompt) -> Answer:
        return self.asker.ask(Question("fix", prompt, read_fixes, movable=True, dispensable=True))

    def _round(
        self,
        case: Case,
        answer: Answer,
        number: int,
        others: Sequence[Tried],
        flaw: dict[str, object],
    ) -> list[tuple[Proposal, Tried]]:
        """Chooses the best survivor that also passes the tests. Gives all that it tried."""
        proposals = list(dict.fromkeys(answer.proposals))
        first = len(case.tried)
        case.tried += [self._checked(case, each, number, others) for each in proposals]
        # Each result is recorded at once, so that a model that fails midway loses none.
        positions = range(first, len(case.tried))
        for at in positions:
            tried = case.tried[at]
            case.tried[at] = tried.with_check(self._verdict(tried, flaw))
        survivors = [at for at in positions if case.tried[at].failure is None]
        for at in sorted(survivors, key=lambda at: -merit(case.tried[at].rewards)):
            tried = case.tried[at]
            tested = case.tried[at] = tried.with_check(self.tester.check(tried.files))
            if tested.failure is None:
                case.chosen = tested
                break
        return list(zip(proposals, case.tried[first:], strict=True))

    def _checked(
        self, case: Case, proposal: Proposal, number: int, others: Sequence[Tried]
    ) -> Tried:
        subject = case.subject
        blank = Tried("model", number, proposal.comment or f"Fix {subject.finding.path}")
        flawed = [
            (path, n) for path, first, last in places_of(subject) for n in range(first, last + 1)
        ]
        try:
            replacements = locate(proposal.rewrites, self.shown, flawed)
            files = apply_replacements(replacements, self.tree.head)
        except DoesNotApply as error:
            return not_applied(blank, error)
        tried = put_on_trial(blank, files, subject, self.tree)
        if tried.failure is None and others and (clash := self._clash(tried, others)):
            return tried.with_check(Check(name=FITS_TOGETHER, result="failed", detail=clash))
        return tried

    def _clash(self, tried: Tried, others: Sequence[Tried]) -> str | None:
        """Tried one by one, since the others need not agree among themselves."""
        for other in others:
            try:
                files = tidied(combine([other.files, tried.files]), self.tree)
            except DoesNotApply as error:
                return str(error)
            checks = run_gates(Trial((), files, self.tree), (parses, names_resolve))
            if failure := first_failure(checks):
                return f"together with another fix, {failure}"
        return None

    def _verdict(self, tried: Tried, flaw: dict[str, object]) -> Check:
        """A call of its own, which sees the patch and nothing that the fixer said of it."""
        if tried.failure:
            return _NOT_ASKED
        prompt = make_prompt("verdict", diffs=diffs(tried.files, self.tree.masker), **flaw)
        question = Question("verdict", prompt, read_verdict, movable=True, dispensable=True)
        return self.asker.ask(question)

    def _values(
        self,
        case: Case,
        others: Sequence[Tried],
        rejected: Sequence[tuple[list[str], list[str]]],
        is_short: bool,
    ) -> dict[str, object]:
        masker, paths = self.tree.masker, case.subject.paths
        files = [file for other in others for file in other.files if file.path in paths]
        return {
            "flaw": flaw_lines(case.subject, self.shown, masker),
            "accepted": self._examples(case),
            "others": [
                (path, lines[:_LONGEST_SHOWN])
                for path, lines in diffs(files[-_MOST_OTHERS_SHOWN:], masker)
            ],
            "rejected": rejected[-_MOST_REJECTED_SHOWN:],
            "idioms": self._idioms(case),
            "is_short": is_short,
            "language": self.language,
        }

    def _code(self, case: Case, values: dict[str, object], share: float) -> object:
        empty = make_prompt("fix", contexts=[], **values)
        room = min(call_room(self.limits, empty.system + empty.user), _MOST_CODE_TOKENS)
        snippets = snippets_for(case.subject, self.shown, self.tree.specs, int(room * share))
        # A file that was read later may have given away a secret that an earlier one holds.
        return contexts(self.tree.masker.mask_all(tuple(snippets)))

    def _examples(self, case: Case) -> list[list[str]]:
        finding = case.subject.finding
        alike = [
            each
            for each in self.accepted
            if (each.cwe == finding.cwe if finding.cwe else each.rule == finding.rule)
            and each.patch.count("\n") <= _LONGEST_EXAMPLE
            and not is_binary_patch(each.patch)
        ]
        texts = (f"{each.comment}\n{each.patch}" for each in alike[:_MOST_EXAMPLES])
        return [listing.prose_lines(self.tree.masker.mask(text)) for text in texts]

    def _idioms(self, case: Case) -> list[str] | None:
        """Only once a fix has left the flow in place, since most never need them."""
        flow = case.subject.flow
        facts = self.tree.head.facts(flow.sink[0]) if flow else None
        checks = (check for tried in case.tried for check in tried.checks)
        has_stayed = any(c.name == "flow_removed" and c.result == "failed" for c in checks)
        if flow is None or facts is None or not has_stayed:
            return None
        return [f"- {each}" for each in accepted_idioms(facts.language, flow.rule, self.tree.specs)]

    def _feedback(
        self, tried: Tried, proposal: Proposal | None = None
    ) -> tuple[list[str], list[str]]:
        """The candidate, and what is wrong with it."""
        masker = self.tree.masker
        lines = [line for path, diff in diffs(tried.files, masker) for line in (f"> {path}", *diff)]
        for each in proposal.rewrites if proposal and not tried.files else ():
            text = f"{each.path}\nsearch:\n{each.search}\nreplace:\n{each.replace}"
            lines += listing.prose_lines(masker.mask(text))
        failed = (check for check in tried.checks if check.result == "failed")
        problems = "\n".join(f"{check.name}: {check.detail}" for check in failed)
        return lines[:_LONGEST_SHOWN], listing.prose_lines(masker.mask_all(problems))
