"""The `bench` commands and their flags. Each imports its work when it runs."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from analyzers.request import Profile, ReviewOptions
from retrieval.context.settings import DEFAULT_STRATEGY, Strategy
from service.cli.flags import PlainFormatOption

_TARGET_PRECISION = 0.5

OnlyOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAMES",
        help="Only these, comma-separated: OWNER/NAME#NUMBER, OWNER/NAME or a language. "
        "@FILE reads one a line.",
    ),
]
DatasetOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The references (default: those stored with the run)."),
]
RejectedOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Comments known to be wrong, to count hits on.")
]
JudgeOption = Annotated[
    Literal["offline", "model"], typer.Option(help="Who decides that two comments agree.")
]
JudgeModelOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The judge's model (default: REVMEND_MODEL).")
]
JudgeJobsOption = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=1, help="Calls to the judge at once (default: REVMEND_MODEL_CONCURRENCY)."
    ),
]
TargetOption = Annotated[
    float,
    typer.Option(
        metavar="FRACTION", min=0, max=1, help="The precision that inline comments should reach."
    ),
]
RepoUrlOption = Annotated[
    str | None,
    typer.Option(
        metavar="TEMPLATE",
        help="A URL or a local path, with {owner} and {name} (default: on REVMEND_GITHUB_URL).",
    ),
]
LanguageOption = Annotated[str | None, typer.Option(metavar="NAME", help="Only this language.")]

app = typer.Typer(
    help="Measure reviews against labelled data.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
def run(
    dataset: Annotated[Path, typer.Option(metavar="FILE", help="Records in AACR-Bench's format.")],
    name: Annotated[
        str | None,
        typer.Option(help="The run to make or resume (default: from the dataset and set-up)."),
    ] = None,
    repo_url: RepoUrlOption = None,
    only: OnlyOption = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only the first N pull requests.")
    ] = None,
    jobs: Annotated[int, typer.Option(metavar="N", min=1, help="Pull requests at once.")] = 1,
    profile: Annotated[Profile, typer.Option(help="How much is placed inline.")] = "balanced",
    strategy: Annotated[
        Strategy, typer.Option(help="How the model's context is chosen.")
    ] = DEFAULT_STRATEGY,
    no_fix: Annotated[bool, typer.Option("--no-fix", help="Spend nothing on fixes.")] = False,
    bare_prompt: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Run this prompt over the diff, not the pipeline."),
    ] = None,
) -> None:
    """Review a dataset's pull requests as a run, and print its name.

    The same command resumes a run. Exit codes: 0 done; 2 bad usage or input; 3 a review is
    partial or failed.
    """
    from service.cli.bench.running import Plan, run_plan

    plan = Plan(
        dataset=dataset,
        name=name,
        repo_url=repo_url,
        only=only or (),
        limit=limit,
        jobs=jobs,
        options=ReviewOptions(profile=profile, strategy=strategy, fix=not no_fix),
        bare_prompt=bare_prompt,
    )
    raise typer.Exit(run_plan(plan))


@app.command()
def score(
    run: Annotated[str | None, typer.Argument(metavar="[RUN]", help="A stored run.")] = None,
    comments: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Any tool's comments, instead of a run.")
    ] = None,
    dataset: DatasetOption = None,
    rejected: RejectedOption = None,
    only: OnlyOption = None,
    judge: JudgeOption = "offline",
    judge_model: JudgeModelOption = None,
    jobs: JudgeJobsOption = None,
    target_precision: TargetOption = _TARGET_PRECISION,
    details: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write what became of each comment, as JSON Lines."),
    ] = None,
    format: PlainFormatOption = "text",
) -> None:
    """Score a stored run, or any tool's comments.

    Exit codes: 0 done; 2 bad usage or input; 3 the judge failed on some pull requests.
    """
    from service.cli.bench.judging import Judging
    from service.cli.bench.scores import print_score

    judging = Judging(dataset, rejected, only or (), judge, judge_model, jobs, target_precision)
    raise typer.Exit(print_score(run, comments, judging, details, format))


@app.command()
def compare(
    runs: Annotated[
        list[str],
        typer.Argument(
            metavar="RUN...", help="Stored runs or files of comments. The first is the baseline."
        ),
    ],
    dataset: DatasetOption = None,
    rejected: RejectedOption = None,
    only: OnlyOption = None,
    judge: JudgeOption = "offline",
    judge_model: JudgeModelOption = None,
    jobs: JudgeJobsOption = None,
    target_precision: TargetOption = _TARGET_PRECISION,
    format: Annotated[
        Literal["text", "json", "html"], typer.Option(help="The output's form.")
    ] = "text",
) -> None:
    """Set runs side by side, with paired intervals and cost.

    Exit codes: 0 done; 2 bad usage or input; 3 the judge failed on some pull requests.
    """
    from service.cli.bench.judging import Judging
    from service.cli.bench.scores import print_comparison

    judging = Judging(dataset, rejected, only or (), judge, judge_model, jobs, target_precision)
    raise typer.Exit(print_comparison(runs, judging, format))


@app.command("import")
def import_dataset(
    repository: Annotated[
        str, typer.Argument(metavar="OWNER/NAME", help="On GitHub. It is read with GITHUB_TOKEN.")
    ],
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, help="The N most recently reviewed pull requests.")
    ] = 50,
    ignore_user: Annotated[
        list[str] | None,
        typer.Option(metavar="LOGIN", help="A bot with a person's account. May be repeated."),
    ] = None,
) -> None:
    """Print a dataset made from a repository's past review comments.

    Exit codes: 0 done; 2 bad usage or input; 3 GitHub failed partway, so the dataset is shorter.
    """
    from service.cli.bench.importing import print_dataset

    raise typer.Exit(print_dataset(repository, limit, ignore_user or ()))


@app.command()
def detect(
    name: Annotated[
        str,
        typer.Argument(metavar="SET", help="owasp, ant, juliet-c, juliet-csharp, php, gosec."),
    ],
    repo_url: RepoUrlOption = None,
    language: LanguageOption = None,
    sample: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="At most N cases of each category and label."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Chooses the sample.")] = 1,
    format: PlainFormatOption = "text",
) -> None:
    """Score the static checks on a public set of labelled flaws."""
    from service.cli.bench.detection import print_detection

    print_detection(name, repo_url, language, sample, seed, format)


@app.command()
def real_fixes(
    dataset: Annotated[Path, typer.Option(metavar="FILE", help="As benchmarks/real-fixes.json.")],
    repo_url: RepoUrlOption = None,
    language: LanguageOption = None,
    jobs: Annotated[int, typer.Option(metavar="N", min=1, help="Fixes at once.")] = 1,
    format: PlainFormatOption = "text",
) -> None:
    """Review real security fixes and their undoings. A model, if one is set, takes part.

    Exit codes: 0 done; 2 bad usage or input; 3 a review or a judgement failed.
    """
    from service.cli.bench.detection import print_real_fixes

    raise typer.Exit(print_real_fixes(dataset, repo_url, language, jobs, format))
