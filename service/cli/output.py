"""What the command prints: the report on stdout, progress on stderr, and its exit code."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from analyzers.render.formats import Format, render
from analyzers.report import Report, Severity
from service.cli.exits import EXIT_FINDING, EXIT_PARTIAL

_STAGES = {
    "change": "Reading the change",
    "index": "Parsing files",
    "analysis": "Running the static checks",
    "files": "Listing files",
    "repair": "Writing and checking fixes",
    "context": "Gathering context",
    "model": "Asking the model",
}


def print_report(report: Report, format: Format) -> None:
    if format == "text" and sys.stdout.isatty():
        from rich.console import Console

        from analyzers.render.text import styled_text

        Console(soft_wrap=True).print(styled_text(report), end="")
    else:
        write(render(report, format))


def write(text: str) -> bool:
    """In UTF-8 whatever the locale: output is as often saved or piped as it is read.

    False if nobody reads it any more.
    """
    try:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. The exit code stays the review's own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


def exit_code(report: Report, fail_on: Severity | None) -> int:
    if fail_on and any(each.gates and each.reaches(fail_on) for each in report.findings):
        return EXIT_FINDING
    return EXIT_PARTIAL if report.status == "partial" else 0


@contextmanager
def progress_line(first_stage: str = "change") -> Iterator[Callable[[str, int, int], None]]:
    """A function for `Ports.progress`. It draws only on a terminal, and leaves nothing behind."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return

    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(_STAGES[first_stage], total=None)

        def show(stage: str, done: int, total: int) -> None:
            steps = f" ({done} of {total})" if total else ""
            progress.update(task, description=_STAGES.get(stage, stage) + steps)

        yield show
