"""The report of a review. These types are also its JSON format, field for field."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from retrieval.change.change import Side

Category = Literal["security", "defect", "performance", "maintainability"]
Severity = Literal["critical", "high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
FixSource = Literal["template", "model"]
MODEL_SOURCE = "model"


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """One step of the proof, in the head."""

    path: str
    start_line: int
    end_line: int
    note: str
    code: str = ""
    """The first of those lines."""


@dataclass(frozen=True, kw_only=True)
class Check:
    name: str
    result: Literal["passed", "failed", "not_run"]
    detail: str | None = None


@dataclass(frozen=True, kw_only=True)
class Edit:
    """Whole lines of the head and their replacement, both without line ends."""

    path: str
    start_line: int
    end_line: int
    before: tuple[str, ...]
    after: tuple[str, ...]
    blob: str = field(default="", compare=False)
    """Git's id for the content of the file that these lines count in."""


@dataclass(frozen=True, kw_only=True)
class Rewards:
    """Each from 0 to 1."""

    syntactic: float
    """High for a small edit of the syntax tree."""
    semantic: float
    """High when the root cause is shown to be gone, and the behaviour to be kept."""


@dataclass(frozen=True, kw_only=True)
class Fix:
    patch: str
    """For `git apply`."""
    comment: str
    checks: tuple[Check, ...]
    edits: tuple[Edit, ...]
    """The same change as the patch, for showing and merging."""
    source: FixSource = "template"
    rewards: Rewards | None = None
    tested: bool = False
    """The operator's test command passed with it. Any other fix is only checked."""


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One candidate for a fix, and what became of it."""

    source: FixSource
    round: int
    """0 for a template. The model's rounds count from 1."""
    patch: str
    """Empty if it does not apply, or would show a secret."""
    comment: str
    checks: tuple[Check, ...]
    rewards: Rewards
    rejected: str | None = None
    """Why it is not offered."""


@dataclass(frozen=True, kw_only=True)
class Description:
    """What a vulnerability teaches."""

    cause: str
    consequence: str
    habit: str


@dataclass(frozen=True, kw_only=True)
class Suppression:
    reason: str
    accepted: bool
    """False for a comment that the change itself adds, which excuses nothing yet."""


@dataclass(frozen=True, kw_only=True)
class Finding:
    fingerprint: str
    path: str
    start_line: int
    end_line: int
    side: Side = "right"
    category: Category
    severity: Severity
    confidence: float
    cwe: int | None = None
    rule: str
    source: str
    """`model`, or the static analysis that found it."""
    placement: Literal["inline", "summary"] = "summary"
    title: str
    explanation: str
    code: str = ""
    """The first of the lines that it is about."""
    evidence: tuple[Evidence, ...] = ()
    description: Description | None = None
    """Every security finding has one."""
    fix: Fix | None = None
    no_fix: str | None = None
    """A sentence that says why repair gave it no fix of its own."""
    fixed_with: str | None = None
    """The fingerprint of the finding whose fix repairs this one too."""
    candidates: tuple[Attempt, ...] = ()
    suppression: Suppression | None = None
    commit: str | None = None
    """Set when only this earlier commit of the change holds it. Its lines then count there."""

    @property
    def is_folded(self) -> bool:
        """Whether it stays in the summary, however sure and severe it is."""
        return self.suppression is not None or self.commit is not None

    @property
    def gates(self) -> bool:
        """Whether it can fail a build."""
        return not (self.suppression and self.suppression.accepted)

    def reaches(self, severity: Severity) -> bool:
        return SEVERITIES.index(self.severity) <= SEVERITIES.index(severity)


@dataclass(frozen=True, kw_only=True)
class FileOutcome:
    path: str
    status: Literal["reviewed", "skipped", "failed"]
    reason: str | None = None
    failed_in: Literal["static", "model"] | None = None
    """For a failed file: `model` if the static checks did read it."""


@dataclass(frozen=True, kw_only=True)
class Usage:
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: dict[str, float] = field(default_factory=dict)
    """Wall time by stage."""


@dataclass(frozen=True, kw_only=True)
class Report:
    schema: int = 1
    status: Literal["complete", "partial"]
    base: str | None
    head: str | None
    summary: str
    overview: str = ""
    """What the change does, if a model said. The summary holds it too."""
    notes: tuple[str, ...] = ()
    version: str
    model: str | None = None
    files: tuple[FileOutcome, ...] = ()
    findings: tuple[Finding, ...] = ()
    """The most important first."""
    usage: Usage = field(default_factory=Usage)

    def fix_for(self, finding: Finding) -> Fix | None:
        """Its own fix, or the one that it shares with another finding."""
        owners = (each for each in self.findings if each.fingerprint == finding.fixed_with)
        return next(owners, finding).fix


def is_binary_patch(patch: str) -> bool:
    """Whether git's binary form was needed, as it is for a file that is not UTF-8."""
    return "\nGIT binary patch\n" in patch
