"""Prompts, from the templates in prompts/."""

import hashlib
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from analyzers.config import CONFIG_PATH
from analyzers.guidance import Guidance, within
from analyzers.llm.exchange import Prompt
from analyzers.request import ReviewRequest
from analyzers.review import listing
from analyzers.review.templates import PromptTemplates
from retrieval.change.change import FileChange
from retrieval.context.tokens import estimate_tokens
from retrieval.context.unit import Snippet, Unit
from retrieval.languages.registry import language_of

Reminder = Literal["format", "length"]
"""What was wrong with the last answer."""

_FOLDER = Path(__file__).with_name("prompts")
_TEMPLATES = PromptTemplates(_FOLDER)
_LONGEST_ABOUT = 4000
_MOST_LANGUAGES = 2
_MOST_ADVICE_TOKENS = 2000
_ADVICE_HEADING_TOKENS = 30


class _Diff(NamedTuple):
    file: FileChange
    is_part: bool
    lines: list[str]


class _Advice(NamedTuple):
    origin: str
    lines: list[str]


class _Context(NamedTuple):
    path: str
    reason: str
    lines: list[str]


@cache
def prompt_version() -> str:
    """Of every analyzer's prompts."""
    digest = hashlib.sha256()
    for path in sorted(_FOLDER.parents[1].glob("*/prompts/**/*.*")):
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:12]


def make_prompt(name: str, **values: object) -> Prompt:
    return _TEMPLATES.prompt(name, **values)


@cache
def system_prompt(name: str) -> str:
    return _TEMPLATES.render(f"{name}/system.jinja")


def with_reminder(prompt: Prompt, reminder: Reminder | None) -> Prompt:
    text = _TEMPLATES.render("reminder.jinja", reminder=reminder)
    return replace(prompt, user=prompt.user + text)


def change_values(request: ReviewRequest, units: Sequence[Unit], window: int) -> dict[str, object]:
    """What `change.jinja` shows."""
    files = request.change.by_path
    about = f"{request.title}\n\n{request.description}".strip()
    return {
        "about": listing.prose_lines(about[: min(_LONGEST_ABOUT, window // 8)]),
        "diffs": [_diff(files[unit.path], unit) for unit in units],
        "contexts": contexts([snippet for unit in units for snippet in unit.snippets], units),
    }


def advice_room(window: int) -> int:
    return min(_MOST_ADVICE_TOKENS, window // 10)


def advice_for(
    guidance: Guidance, units: Sequence[Unit], with_guidelines: bool, window: int
) -> list[_Advice]:
    """What the team says about these files, as far as it fits."""
    paths, room = {unit.path for unit in units}, advice_room(window)
    chosen = []
    for each in guidance.advice_for(paths):
        if not (with_guidelines or each.origin == CONFIG_PATH):
            continue
        scope = sorted(each.paths & paths)
        text = each.text if len(scope) == len(paths) else f"For {', '.join(scope)}:\n{each.text}"
        room -= _ADVICE_HEADING_TOKENS
        if shown := within("\n".join(listing.prose_lines(text)), room):
            room -= estimate_tokens(shown)
            chosen.append(_Advice(each.origin, shown.split("\n")))
    return chosen


def pitfalls(units: Sequence[Unit]) -> list[str]:
    """What often goes wrong in the languages that most of these units are written in."""
    counts = Counter(language.name for unit in units if (language := language_of(unit.path)))
    known = _pitfalls()
    return [known[name] for name, _ in counts.most_common(_MOST_LANGUAGES) if name in known]


@cache
def _pitfalls() -> dict[str, str]:
    return tomllib.loads((_FOLDER / "languages.toml").read_text(encoding="utf-8"))


def _diff(file: FileChange, unit: Unit) -> _Diff:
    return _Diff(file, unit.hunks != file.hunks, listing.diff_lines(unit.hunks))


def contexts(snippets: Sequence[Snippet], units: Sequence[Unit] = ()) -> list[_Context]:
    """The snippets, less every line that a diff or an earlier snippet shows."""
    shown = {
        (unit.path, line.new_number) for unit in units for hunk in unit.hunks for line in hunk.lines
    }
    blocks = []
    for snippet in snippets:
        numbered = enumerate(snippet.text.split("\n"), snippet.start_line)
        fresh = [(number, text) for number, text in numbered if (snippet.path, number) not in shown]
        shown.update((snippet.path, number) for number, _ in fresh)
        if any(text.strip() for _, text in fresh):
            blocks.append(_Context(snippet.path, snippet.reason, listing.code_lines(fresh)))
    return blocks
