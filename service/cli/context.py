"""`revmend context`: what the model would be shown beside a change."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from analyzers.pipeline import gather_context
from analyzers.quoting import make_printable
from analyzers.render.counts import counted
from analyzers.request import Choices
from retrieval.context.build import Context
from retrieval.context.settings import Strategy
from retrieval.context.tokens import estimate_tokens
from service.cli.flags import PlainFormat
from service.cli.output import write
from service.cli.review import opened
from service.cli.selection import Selection
from service.settings import Settings


def print_context(
    selection: Selection,
    strategy: Strategy | None,
    budget: int,
    format: PlainFormat,
    settings: Settings,
) -> None:
    with opened(selection, Choices(strategy=strategy), settings) as (request, ports, _):
        ports.progress("context", 0, 0)
        context = gather_context(request, ports, budget)
    left_out = {file.path: file.skip or file.failure for file in request.change.files}
    notes = (
        *(f"{path} is left out: {why}" for path, why in left_out.items() if why),
        *request.change.notes,
        *context.notes,
    )
    context = make_printable(Context(context.units, notes))
    write(_as_json(context) if format == "json" else _as_text(context))


def _as_json(context: Context) -> str:
    units = [
        {
            "path": unit.path,
            "start_line": unit.start_line,
            "end_line": unit.end_line,
            "snippets": [asdict(snippet) for snippet in unit.snippets],
        }
        for unit in context.units
    ]
    return json.dumps({"units": units, "notes": context.notes}, indent=2) + "\n"


def _as_text(context: Context) -> str:
    from analyzers.render.text import harmless

    return "".join(harmless(line.expandtabs(4)) + "\n" for line in _lines(context))


def _lines(context: Context) -> Iterator[str]:
    for unit in context.units:
        tokens = sum(estimate_tokens(snippet.text) for snippet in unit.snippets)
        size = f"{counted(len(unit.snippets), 'snippet')}, about {counted(tokens, 'token')}"
        yield f"== {unit.path}:{unit.start_line}-{unit.end_line} ({size})"
        for snippet in unit.snippets:
            yield ""
            yield f"  --> {snippet.path}:{snippet.start_line}: {snippet.reason}"
            for number, line in enumerate(snippet.text.split("\n"), snippet.start_line):
                yield f"{number:>5} | {line}"
        yield ""
    yield from (f"note: {note}" for note in context.notes)
    if not context.units:
        yield "No changed file would go to the model."
