"""The prompts of repair, from the templates in prompts/."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from analyzers.llm.exchange import Prompt
from analyzers.repair.differences import blocks_between
from analyzers.repair.edits import EditedFile
from analyzers.repair.gates.trial import Subject
from analyzers.review import listing
from analyzers.review.templates import PromptTemplates
from analyzers.security.secrets.masking import Masker
from retrieval.change.decoding import SourceText
from retrieval.index.index import Index

_TEMPLATES = PromptTemplates(Path(__file__).with_name("prompts"))
_CONTEXT = 3
_LONGEST_EXPLANATION = 3000


def make_prompt(name: str, **values: object) -> Prompt:
    return _TEMPLATES.prompt(name, **values)


def flaw_lines(subject: Subject, shown: Index, masker: Masker) -> list[str]:
    """Line numbers appear only as `path:12: `, where a cache of replies can leave them out."""
    finding = subject.finding
    kind = f"CWE-{finding.cwe}" if finding.cwe else f"A {finding.category} finding"
    explanation = re.sub(r"(?<=\w):\d+\b", "", finding.explanation[:_LONGEST_EXPLANATION])
    lines = [f"{kind}. {finding.title}", explanation]
    source = shown.source(finding.path)
    if finding.side == "right" and source:
        code = source.excerpt(finding.start_line, finding.start_line).strip()[:200]
        symbol = "".join(f" in {e.name}" for e in shown.enclosing(finding.path, finding.start_line))
        lines.append(f"{finding.path}:{finding.start_line}: reported{symbol}, at `{code}`")
    lines += [f"{step.path}:{step.start_line}: {step.note}" for step in finding.evidence]
    return listing.prose_lines(masker.mask_all("\n".join(lines)))


def diffs(files: Sequence[EditedFile], masker: Masker) -> list[tuple[str, list[str]]]:
    return [(file.path, list(_diff_lines(file, masker))) for file in files]


def _diff_lines(file: EditedFile, masker: Masker) -> Iterator[str]:
    old, new = (SourceText(masker.mask(t, file.path)).lines for t in (file.before.text, file.after))
    blocks = blocks_between(old, new)
    shown = 0
    for block, following in zip_longest(blocks, blocks[1:]):
        start = max(block.new_start - _CONTEXT, shown)
        yield from [listing.GAP] if start > shown else []
        yield from (f"{at + 1}   {new[at]}" for at in range(start, block.new_start))
        yield from (f"old {at + 1} - {old[at]}" for at in range(block.old_start, block.old_end))
        yield from (f"{at + 1} + {new[at]}" for at in range(block.new_start, block.new_end))
        shown = min(block.new_end + _CONTEXT, following.new_start if following else len(new))
        yield from (f"{at + 1}   {new[at]}" for at in range(block.new_end, shown))
