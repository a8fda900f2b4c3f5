"""The baseline: one prompt over the line-numbered diff, in one call, with nothing checked."""

import hashlib
import time
from dataclasses import dataclass, replace

from analyzers.llm.client import ModelClient
from analyzers.llm.errors import ModelError
from analyzers.llm.exchange import Prompt
from analyzers.metering import Meter
from analyzers.outcomes import summarize
from analyzers.ports import ModelCall, Ports
from analyzers.quoting import make_printable
from analyzers.report import MODEL_SOURCE, FileOutcome, Finding, Report
from analyzers.request import ReviewRequest
from analyzers.review import listing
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
            status="partial" if any(file.status == "failed" for file in files) else "complete",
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
        call = ModelCall(
            key=self.model.key(prompt),
            purpose="bare prompt",
            model=self.model.name,
            prompt_version=self.version,
            system=prompt.system,
            prompt=prompt.user,
            reply=None,
            error=None,
            input_tokens=0,
            cached_tokens=0,
            output_tokens=0,
            seconds=0.0,
        )
        if (earlier := ports.recall(call.key)) is not None:
            ports.record(replace(call, reply=earlier, reused=True))
            return _claims(earlier)
        started = time.monotonic()
        try:
            reply = self.model.complete(prompt)
            call = replace(
                call,
                reply=reply.answer,
                input_tokens=reply.input_tokens,
                cached_tokens=reply.cached_tokens,
                output_tokens=reply.output_tokens,
            )
            if reply.stop != "finished":
                raise ModelError(
                    f"The model's reply was {reply.stop}. If it was cut, raise "
                    "REVMEND_MODEL_MAX_OUTPUT; otherwise try another model."
                )
            claims = _claims(reply.answer)
        except ModelError as error:
            ports.record(replace(call, error=str(error), seconds=time.monotonic() - started))
            raise
        ports.record(replace(call, seconds=time.monotonic() - started))
        return claims


def _claims(reply: str) -> tuple[Claim, ...]:
    try:
        return read_answer(reply).claims
    except Unreadable as error:
        raise ModelError(
            f"The model's reply could not be read: {error}. Have the prompt ask for a JSON list "
            "of objects with path, from_line, to_line and note."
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
