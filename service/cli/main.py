"""The commands and their flags. Each imports its work when it runs, so that start-up is quick."""

import gc
import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from analyzers.render.formats import Format
from analyzers.report import Severity
from analyzers.request import Choices, Profile
from analyzers.version import VERSION
from retrieval.context.settings import DEFAULT_BUDGET, Strategy
from retrieval.errors import BadInput, Unavailable
from service.cli import backup, config, doctor, purge, rotate, token
from service.cli.bench import commands as bench
from service.cli.completion import completion
from service.cli.exits import EXIT_BAD_INPUT, EXIT_INTERNAL_ERROR
from service.cli.flags import PlainFormatOption
from service.cli.starting import read_settings
from service.cli.telling import complain

RepositoryArgument = Annotated[
    str | None, typer.Argument(metavar="[REPO]", help="A repository's folder (default: this one).")
]
BaseOption = Annotated[
    str | None,
    typer.Option(metavar="REV", help="Start at the merge base with REV (default: HEAD)."),
]
HeadOption = Annotated[
    str | None, typer.Option(metavar="REV", help="End at REV (default: the working tree).")
]
StrategyOption = Annotated[
    Strategy | None,
    typer.Option(help="How the model's context is chosen (default: the repository's choice)."),
]
NoFixOption = Annotated[bool, typer.Option("--no-fix", help="Offer no fixes.")]
FailOnOption = Annotated[
    Severity | None, typer.Option(help="Exit with 1 on a finding this severe or worse.")
]
FormatOption = Annotated[Format, typer.Option(help="The form of the report.")]
SarifOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Take in another tool's findings. Repeatable."),
]

app = typer.Typer(
    name="revmend",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(bench.app, name="bench")
app.add_typer(config.app, name="config")
app.add_typer(rotate.app, name="rotate")
app.add_typer(token.app, name="token")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"revmend {VERSION}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Reviews pull requests and repairs their vulnerabilities.

    Settings are REVMEND_* environment variables: see docs/configuration.md.
    """


@app.command()
def review(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="[REPO|PR_URL]",
            help="A repository's folder (default: this one), or a pull request, which is read "
            "with GITHUB_TOKEN.",
        ),
    ] = None,
    base: BaseOption = None,
    head: HeadOption = None,
    staged: Annotated[bool, typer.Option("--staged", help="End at what is staged.")] = False,
    diff: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Review a unified diff; - reads standard input."),
    ] = None,
    post: Annotated[
        bool, typer.Option("--post", help="Also post the review on the pull request.")
    ] = False,
    no_fix: NoFixOption = False,
    profile: Annotated[
        Profile | None,
        typer.Option(help="How much is placed inline (default: the repository's choice)."),
    ] = None,
    strategy: StrategyOption = None,
    fail_on: FailOnOption = None,
    sarif: SarifOption = None,
    format: FormatOption = "text",
) -> None:
    """Review a change.

    Exit codes: 0 done; 1 a finding at or above --fail-on; 2 bad usage or input; 3 partial.
    """
    from service.cli.output import exit_code, print_report
    from service.cli.review import review_selection
    from service.cli.selection import Selection

    selection = Selection(target=target, base=base, head=head, staged=staged, diff=diff)
    choices = Choices(profile=profile, strategy=strategy, fix=not no_fix)
    settings, imported = read_settings(), sarif or ()
    if post:
        from service.cli.posting import review_and_post

        raise typer.Exit(review_and_post(selection, choices, settings, imported, fail_on, format))
    report = review_selection(selection, choices, settings, imported)
    print_report(report, format)
    raise typer.Exit(exit_code(report, fail_on))


@app.command()
def scan(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[PATH]", help="A folder (default: this one) or a file."),
    ] = None,
    no_fix: NoFixOption = False,
    fail_on: FailOnOption = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Leave out the findings that FILE lists.")
    ] = None,
    write_baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="List the present findings in FILE.")
    ] = None,
    sarif: SarifOption = None,
    format: FormatOption = "text",
) -> None:
    """Run the static checks on a whole tree, in git or not.

    Exit codes: 0 done; 1 a finding at or above --fail-on; 2 bad usage or input; 3 partial.
    """
    from service.cli.output import exit_code, print_report
    from service.cli.scan import scan_path

    report = scan_path(
        path or Path.cwd(),
        read_settings(),
        fix=not no_fix,
        baseline=baseline,
        write_baseline=write_baseline,
        sarif=sarif or (),
    )
    print_report(report, format)
    raise typer.Exit(exit_code(report, fail_on))


@app.command()
def fix(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[PATH]", help="A folder (default: this one) or a file."),
    ] = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Write the fixes in place: all of them, or none.")
    ] = False,
    review: Annotated[
        str | None,
        typer.Option(
            metavar="ID|FILE",
            help="Take the fixes of a stored review, or of a JSON report; - reads standard input.",
        ),
    ] = None,
) -> None:
    """Repair a tree's vulnerabilities, and print the patch.

    Exit codes: 0 done; 2 bad usage or input, and nothing was written; 3 partial.
    """
    from service.cli.fix import deliver_fixes

    raise typer.Exit(deliver_fixes(path, review, apply, read_settings()))


@app.command()
def export(
    format: Annotated[
        Literal["instruction", "preference", "unpaired"],
        typer.Option(help="For TRL's SFTTrainer, DPOTrainer or KTOTrainer."),
    ] = "instruction",
    repository: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this OWNER/NAME, URL or folder. Repeatable."),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only reviews from this day or time on.")
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only reviews up to this day or time.")
    ] = None,
) -> None:
    """Print stored findings, fixes and verdicts as training data."""
    from service.cli.export import print_export

    print_export(format, repository or (), since, until, read_settings())


@app.command()
def explain(
    rule: Annotated[
        str | None,
        typer.Argument(metavar="[RULE]", help="A rule's id, or CWE-89 (default: list them all)."),
    ] = None,
    format: Annotated[
        Literal["text", "markdown"], typer.Option(help="The form of the output.")
    ] = "text",
) -> None:
    """Say what a rule finds, why it matters and how to avoid it."""
    from service.cli.explain import print_explanation

    print_explanation(rule, format, read_settings())


@app.command()
def index(
    repository: RepositoryArgument = None,
    rev: Annotated[
        str | None, typer.Option(metavar="REV", help="Index REV (default: the working tree).")
    ] = None,
    format: PlainFormatOption = "text",
) -> None:
    """Parse a repository ahead of its reviews. Files that are indexed already are reused."""
    from service.cli.index import print_index

    print_index(repository, rev, format, read_settings())


@app.command()
def context(
    repository: RepositoryArgument = None,
    base: BaseOption = None,
    head: HeadOption = None,
    strategy: StrategyOption = None,
    budget: Annotated[
        int, typer.Option(metavar="TOKENS", min=0, help="Tokens of context for each unit.")
    ] = DEFAULT_BUDGET,
    format: PlainFormatOption = "text",
) -> None:
    """Show the code that the model would see beside a change."""
    from service.cli.context import print_context
    from service.cli.selection import Selection

    selection = Selection(target=repository, base=base, head=head)
    print_context(selection, strategy, budget, format, read_settings())


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
) -> None:
    """Run the API, the dashboard and the webhook. With no broker, it runs the jobs too."""
    from service.cli.logged import logged_process

    with logged_process() as settings:
        from service.processes import api

        api.serve(settings, host, port)


@app.command()
def worker(
    alive_file: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Touch FILE every 10 seconds while the database answers, for a health check.",
        ),
    ] = None,
) -> None:
    """Run jobs from the queue at REVMEND_BROKER_URL."""
    from service.cli.logged import logged_process

    with logged_process() as settings:
        from service.processes.worker import work

        work(settings, alive_file)


@app.command()
def migrate() -> None:
    """Bring the database's tables up to this release."""
    from service.cli.migrate import migrate

    print(migrate(read_settings()))


@app.command()
def demo(
    serve: Annotated[
        bool, typer.Option("--serve", help="Leave the service up, and print how to sign in.")
    ] = False,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port to listen on (default: a free one).")
    ] = 0,
) -> None:
    """Take a bundled pull request through the service."""
    from service.cli.output import exit_code, print_report
    from service.demo.run import run_demo, serve_demo

    if serve:
        serve_demo(read_settings(), host, port)
        return
    report = run_demo(read_settings(), host, port)
    print_report(report, "text")
    raise typer.Exit(exit_code(report, fail_on=None))


# After the commands above, so that the help begins with `review`.
for command in (doctor.doctor, backup.backup, backup.restore, purge.purge, completion):
    app.command()(command)


def main() -> None:
    # Imports and analyses make many objects and few cycles, so frequent collections only cost.
    gc.set_threshold(200_000)
    try:
        app(prog_name="revmend")
    except (BadInput, Unavailable) as error:
        complain("error", str(error))
        sys.exit(EXIT_BAD_INPUT)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        cause = f"{place}{error.strerror or error}"
        complain("error", f"{cause}. Check the path, its owner and the disk.")
        sys.exit(EXIT_BAD_INPUT)
    except Exception:  # noqa: BLE001 - Python's own exit code, 1, would mean "a finding"
        import traceback

        traceback.print_exc()
        complain("error", "This is a bug in revmend. Please report it, with the traceback above.")
        sys.exit(EXIT_INTERNAL_ERROR)
