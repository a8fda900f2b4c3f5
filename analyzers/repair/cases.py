"""The work on one finding: the candidates that were tried, and the one that was chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from analyzers.repair.edits import DoesNotApply, EditedFile, edited
from analyzers.repair.gates.registry import GATES, first_failure, run_gates
from analyzers.repair.gates.trial import Subject, Tree, Trial
from analyzers.repair.merging import with_edits
from analyzers.repair.rewards import semantic_reward, syntactic_reward
from analyzers.repair.tidying import tidied
from analyzers.report import Check, Description, FixSource, Rewards

APPLIES = "applies"
FITS_TOGETHER = "fits_together"
LONGEST_COMMENT = 100


@dataclass(frozen=True, eq=False)
class Tried:
    source: FixSource
    round: int
    comment: str
    files: tuple[EditedFile, ...] = ()
    checks: tuple[Check, ...] = ()
    syntactic: float = 0.0

    @property
    def failure(self) -> str | None:
        return first_failure(self.checks)

    @property
    def rewards(self) -> Rewards:
        return Rewards(syntactic=self.syntactic, semantic=semantic_reward(self.checks))

    @property
    def is_proven(self) -> bool:
        """It fails no check, and the analysis sees that the flaw is gone."""
        return self.failure is None and self.has_passed("flow_removed")

    def has_passed(self, name: str) -> bool:
        return any(check.name == name and check.result == "passed" for check in self.checks)

    def with_check(self, new: Check) -> "Tried":
        """In place of an earlier one of its name."""
        checks = {check.name: check for check in (*self.checks, new)}
        return replace(self, checks=tuple(checks.values()))


@dataclass(eq=False)
class Case:
    subject: Subject
    tried: list[Tried] = field(default_factory=list)
    chosen: Tried | None = None
    reason: str = ""
    """A clause that says why none is chosen."""
    description: Description | None = None
    """The model's."""


def put_on_trial(blank: Tried, files: Sequence[EditedFile], subject: Subject, tree: Tree) -> Tried:
    """Of `blank`, only the source, the round and the comment are kept."""
    trial = Trial([subject], [_as_merged(file) for file in tidied(files, tree)], tree)
    checks = (Check(name=APPLIES, result="passed"), *run_gates(trial))
    return replace(
        blank, files=tuple(trial.files), checks=checks, syntactic=syntactic_reward(trial)
    )


def not_applied(blank: Tried, error: DoesNotApply) -> Tried:
    unrun = (Check(name=gate.__name__, result="not_run") for gate in GATES)
    return replace(blank, checks=(Check(name=APPLIES, result="failed", detail=str(error)), *unrun))


def as_one_line(comment: str) -> str:
    """Fit for a commit's subject, or for a comment above the fix."""
    line = " ".join(comment.split()).lstrip("#/* ").replace("*/", "* /").removesuffix(".")
    return line if len(line) <= LONGEST_COMMENT else line[:LONGEST_COMMENT].rpartition(" ")[0]


def _as_merged(file: EditedFile) -> EditedFile:
    """So that its patch and its edits give the same bytes, even among mixed line ends."""
    return edited(file.path, file.before, with_edits(file.before, file.edits))
