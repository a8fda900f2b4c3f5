"""A small dataset written for the tests, and the `bench` commands run in this process."""

import json
import re

from typer.testing import CliRunner

from service.cli.bench.commands import app

LEAK = "The file opened by `open_log` is never closed when parsing fails, so descriptors leak."
OFF_BY_ONE = "The loop stops one short of the end, so the last item is left out of the sum."
INJECTION = "`name` is concatenated into the SQL query, so an attacker can inject statements."
RACE = "Two goroutines write the `seen` map without a lock, which is a data race."
TYPO = "The docstring says seconds, but the timeout is given in milliseconds."


def comment(note, line=10, last=None, path="app.py", **fields):
    place = {"path": path, "side": "right", "from_line": line, "to_line": last or line}
    return {"note": note, **place, **fields}


def record(number, *comments, repository="acme/shop", **fields):
    url = f"https://github.com/{repository}/pull/{number}"
    return {"githubPrUrl": url, "comments": list(comments), **fields}


def dataset():
    return [
        record(
            1,
            comment(LEAK, 10, 12, category="Code Defect", context="File Level"),
            comment(OFF_BY_ONE, 12, category="Code Defect", context="Diff Level"),
            comment(INJECTION, 40, category="Security Vulnerability", context="Repo Level"),
            project_main_language="Python",
        ),
        record(
            2,
            comment(RACE, 7, path="cache.go", category="Code Defect", context="Diff Level"),
            project_main_language="Go",
        ),
        record(
            3,
            comment(TYPO, 3, category="Maintainability and Readability", context="Diff Level"),
            project_main_language="Python",
        ),
    ]


def rewritten(change):
    """The dataset, with the fields that `change` gives for each comment."""
    return [
        {**entry, "comments": [{**one, **change(one)} for one in entry["comments"]]}
        for entry in dataset()
    ]


def save(path, records):
    path.write_text(json.dumps(records), encoding="utf-8")
    return path


def bench(*arguments, **environment):
    """Raises what `main` would print as an error."""
    return CliRunner().invoke(
        app, list(map(str, arguments)), env=environment, catch_exceptions=False
    )


def bench_json(*arguments, **environment):
    done = bench(*arguments, "--format", "json", **environment)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def verdicts(same):
    """A step for `ModelServer` that gives this verdict on every pair."""

    def answer(call):
        numbers = re.findall(r"^Pair (\d+):", call.prompt, re.MULTILINE)
        return json.dumps({"verdicts": [{"pair": int(n), "same": same} for n in numbers]})

    return answer
