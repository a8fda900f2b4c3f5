"""The baseline: one prompt over the line-numbered diff, in one call, with nothing checked."""

import hashlib
from dataclasses import dataclass

from analyzers.llm.breaker import Breaker
from analyzers.llm.client import ModelClient
from analyzers.llm.exchange import Prompt
from analyzers.metering import Meter
from analyzers.outcomes import status_of, summarize
from analyzers.ports import Ports
from analyzers.quoting import make_printable
from analyzers.report import MODEL_SOURCE, FileOutcome, Finding, Report
from analyzers.request import ReviewRequest
from analyzers.review import listing
from analyzers.review.asking import Asker, Question
from analyzers.review.extraction import Unreadable
from analyzers.review.reading import Claim, read_answer
from analyzers.security.secrets.masking import Masker
from analyzers.showing import for_the_model
from analyzers.version import VERSION
from retrieval.change.change import FileChange

_INLINE_CONFIDENCE = 0.5


@dataclass(frozen=True)
class BarePrompt:
    text: str
    model: ModelClient

    @property
    def version(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:12]

    def review(self, request: ReviewRequest, ports: Ports) -> Report:
        """Shows the files that the pipeline would show its model. Raises `ModelError`."""
        meter, masker = Meter(ports), Masker()
        masked, _, ports = for_the_model(request, meter.ports, masker)
        change = masked.change
        diff = "\n\n".join(_listed(file) for file in change.files if file.hunks and not file.skip)
        with meter.stage("model"):
            claims = self._ask(Prompt(self.text, diff), ports) if diff else ()
        files, findings = tuple(map(_outcome, change.files)), tuple(map(_finding, claims))
        report = Report(
            status=status_of(files),
            base=change.base_commit,
            head=change.head_commit,
            summary=summarize(files, findings, ""),
            version=VERSION,
            model=self.model.name,
            files=files,
            findings=findings,
            usage=meter.usage(),
        )
        return make_printable(masker.mask_all(report))

    def _ask(self, prompt: Prompt, ports: Ports) -> tuple[Claim, ...]:
        question = Question("bare prompt", prompt, _claims, version=self.version)
        return Asker(self.model, ports, Breaker()).ask_once(question)


def _claims(reply: str) -> tuple[Claim, ...]:
    try:
        return read_answer(reply).claims
    except Unreadable as error:
        raise Unreadable(
            f"{error}. The prompt must ask for a JSON list of objects with path, from_line, "
            "to_line and note"
        ) from None


def _listed(file: FileChange) -> str:
    return f"File {listing.quoted(file.path)}\n{listing.fenced(listing.diff_lines(file.hunks))}"


def _outcome(file: FileChange) -> FileOutcome:
    if file.failure:
        return FileOutcome(path=file.path, status="failed", reason=file.failure)
    if file.skip:
        return FileOutcome(path=file.path, status="skipped", reason=str(file.skip))
    return FileOutcome(path=file.path, status="reviewed")


def _finding(claim: Claim) -> Finding:
    return Finding(
        fingerprint=hashlib.sha256(repr(claim).encode()).hexdigest()[:32],
        path=claim.place.path,
        start_line=claim.place.start_line,
        end_line=claim.place.end_line,
        side=claim.side,
        category=claim.category,
        severity=claim.severity,
        confidence=claim.confidence,
        rule="bare-prompt",
        source=MODEL_SOURCE,
        placement="inline" if claim.confidence >= _INLINE_CONFIDENCE else "summary",
        title=claim.title,
        explanation=claim.explanation,
    )
