"""Has the model answer a question from the code, with no secret shown to it or by it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from analyzers.answering.material import Part, about_change, about_finding
from analyzers.llm.breaker import Breaker
from analyzers.llm.client import ModelClient
from analyzers.llm.exchange import Prompt
from analyzers.ports import Ports
from analyzers.report import Finding
from analyzers.request import ReviewRequest
from analyzers.review import listing
from analyzers.review.asking import Asker, Question
from analyzers.review.extraction import Unreadable, json_values
from analyzers.review.packing import call_room
from analyzers.review.prompting import change_values, contexts
from analyzers.review.templates import PromptTemplates
from analyzers.security.secrets.masking import PROSE, Masker
from analyzers.showing import for_the_model
from retrieval.context.tokens import estimate_tokens
from retrieval.context.unit import Snippet, Unit

_FOLDER = Path(__file__).with_name("prompts")
# The reviewer's templates lay out diffs and context.
_TEMPLATES = PromptTemplates(_FOLDER, _FOLDER.parents[1] / "review" / "prompts")
_MOST_CODE_TOKENS = 12_000
_LEAST_CODE_TOKENS = 300


@dataclass(frozen=True, kw_only=True)
class Inquiry:
    question: str
    finding: Finding | None = None
    """None if it is about the change as a whole."""
    is_outdated: bool = False
    """The finding was made on an earlier head."""
    earlier: tuple[str, ...] = ()
    """What was said in the thread, the oldest first."""


def answer(inquiry: Inquiry, request: ReviewRequest, model: ModelClient, ports: Ports) -> str:
    """Markdown that is yet to be escaped. Raises `ModelError`."""
    masker, limits = Masker(), model.limits()
    masked, shown, ports = for_the_model(request, ports, masker)
    bare = _prompt(inquiry, masked, [], masker, limits.window)
    room = call_room(limits, bare.system) - estimate_tokens(bare.user)
    room = max(min(room, _MOST_CODE_TOKENS), _LEAST_CODE_TOKENS)
    if inquiry.finding is None:
        parts = about_change(inquiry.question, masked.change, shown, room)
    else:
        parts = about_finding(inquiry.finding, masked.change, shown, room)
    prompt = _prompt(inquiry, masked, parts, masker, limits.window)
    # A file that was read late may have given away a secret that an earlier one holds.
    prompt = replace(prompt, user=masker.mask(prompt.user, PROSE))
    text = Asker(model, ports, Breaker()).ask(Question("answer", prompt, _read_answer))
    return masker.mask(text, PROSE)


def _prompt(
    inquiry: Inquiry, request: ReviewRequest, parts: Sequence[Part], masker: Masker, window: int
) -> Prompt:
    def quoted(text: str) -> list[str]:
        return listing.prose_lines(masker.mask(text, PROSE)[: window // 4])

    units = [part for part in parts if isinstance(part, Unit)]
    snippets = [part for part in parts if isinstance(part, Snippet)]
    # Of a long thread, the end matters most.
    earlier = masker.mask("\n\n".join(inquiry.earlier), PROSE)[-(window // 4) :]
    values = {
        **change_values(request, units, window),
        "contexts": contexts(snippets, units),
        "finding": quoted(_described(inquiry.finding)) if inquiry.finding else [],
        "is_outdated": inquiry.is_outdated,
        "earlier": quoted(earlier),
        "question": quoted(inquiry.question),
    }
    return _TEMPLATES.prompt("answer", language=request.guidance.language, **values)


def _described(finding: Finding) -> str:
    lines = [
        f"{finding.path}:{finding.start_line}: {finding.title}",
        finding.code,
        finding.explanation,
        *(f"{step.path}:{step.start_line}: {step.note}" for step in finding.evidence),
    ]
    if finding.fix:
        lines += [f"The fix that you offered: {finding.fix.comment}", finding.fix.patch]
    return "\n".join(filter(None, lines))


def _read_answer(reply: str) -> str:
    for value in reversed(json_values(reply, lambda key: key == "answer")):
        text = value.get("answer") if isinstance(value, dict) else None
        if isinstance(text, str) and text.strip():
            return text.strip()
    raise Unreadable("it holds no JSON with an answer")
