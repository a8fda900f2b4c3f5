"""Whether a review's time grows no faster than its change, and its memory stays under 1 GB.

The changes are made up, in three languages. Every file is edited and calls its neighbour, and one
in twenty gains a SQL injection. Times are CPU seconds of all processes, from a cold index, less
those of a change of one file. The scripted model reports one problem in each call.
"""

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from measuring import Run, revmend, verdict

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.support.model_server import Call, ModelServer, finding, review
from tests.support.repository import Repository

MOST_MEGABYTES = 1000
NOISE = 1.25
"""How much more a unit of change may cost in the larger review."""
FLAWED_EVERY = 20


class Shape(NamedTuple):
    files: int
    functions: int
    """Added to each file. One has about six lines."""

    def __str__(self) -> str:
        return f"{self.files:,} files x {self.functions} functions"


SMALLEST = Shape(1, 1)
PAIRS = {
    "ten times the usual": (Shape(10, 5), Shape(100, 5)),
    "ten times the lines": (Shape(10, 50), Shape(10, 500)),
    "3,000 files": (Shape(300, 2), Shape(3000, 2)),
}


def python_file(number: int, functions: int, is_flawed: bool) -> tuple[str, str]:
    neighbour = max(number - 3, 0)
    text = "import sqlite3\nfrom flask import request\n"
    text += f"from app.p{neighbour // 50} import m{neighbour}\n\ndef rate(x):\n    return x\n"
    for each in range(functions):
        text += (
            f"\ndef total_{each}(items):\n    total = 0\n    for item in items:\n"
            f"        total += m{neighbour}.rate(item) * {number + each}\n    return total\n"
        )
    if is_flawed:
        text += (
            '\ndef find():\n    name = request.args["name"]\n'
            '    return sqlite3.connect("a.db").execute(f"SELECT 1 WHERE a = \'{name}\'")\n'
        )
    return f"app/p{number // 50}/m{number}.py", text


def javascript_file(number: int, functions: int, is_flawed: bool) -> tuple[str, str]:
    neighbour = max(number - 3, 1)
    text = f'const other = require("../p{neighbour // 50}/m{neighbour}");\n'
    text += "exports.rate = (x) => x;\n"
    for each in range(functions):
        text += (
            f"\nexports.total{each} = function (items) {{\n  let total = 0;\n"
            f"  for (const item of items) total += other.rate(item) * {number + each};\n"
            "  return total;\n};\n"
        )
    if is_flawed:
        text += (
            '\nconst db = require("mysql").createConnection({});\n'
            'require("express")().get("/", (req, res) => {\n'
            '  db.query("SELECT 1 WHERE a = \'" + req.query.name + "\'");\n});\n'
        )
    return f"web/p{number // 50}/m{number}.js", text


def java_file(number: int, functions: int, is_flawed: bool) -> tuple[str, str]:
    neighbour = max(number - 3, 2)
    text = f"package p{number // 50};\n\nimport p{neighbour // 50}.M{neighbour};\n\n"
    text += f"public class M{number} {{\n  public static int rate(int x) {{ return x; }}\n"
    for each in range(functions):
        text += (
            f"\n  int total{each}(int[] items) {{\n    int total = 0;\n"
            f"    for (int item : items) total += M{neighbour}.rate(item) * {number + each};\n"
            "    return total;\n  }\n"
        )
    if is_flawed:
        text += (
            "\n  void find(javax.servlet.http.HttpServletRequest request, java.sql.Connection db)"
            " throws Exception {\n    db.createStatement().executeQuery("
            '"SELECT 1 WHERE a = \'" + request.getParameter("a") + "\'");\n  }\n'
        )
    return f"src/p{number // 50}/M{number}.java", text + "}\n"


LANGUAGES: list[Callable[[int, int, bool], tuple[str, str]]] = [
    python_file,
    javascript_file,
    java_file,
]


def make_change(folder: Path, shape: Shape) -> None:
    """The change is the last commit."""
    repository, numbers = Repository(folder), range(shape.files)
    repository.commit(dict(LANGUAGES[n % 3](n, 0, False) for n in numbers))
    repository.commit(
        dict(LANGUAGES[n % 3](n, shape.functions, n % FLAWED_EVERY == 0) for n in numbers)
    )


def one_problem(call: Call) -> str:
    path = re.search(r"\b(?:app|web|src)/p\d+/\w+\.\w+", call.prompt)
    return review(finding(path[0], 8)) if path else review()


@contextmanager
def model_environment(with_model: bool) -> Iterator[dict[str, str]]:
    if not with_model:
        yield {}
        return
    with ModelServer(one_problem) as server:
        yield {**server.environment(), "REVMEND_MODEL_WINDOW": "128000"}


def review_of(shape: Shape, folder: Path, with_model: bool) -> Run:
    checkout = folder / f"{shape.files}-{shape.functions}"
    if not checkout.exists():
        make_change(checkout, shape)
    change = ("--base", "HEAD^", "--head", "HEAD")
    with tempfile.TemporaryDirectory() as data, model_environment(with_model) as model:
        run = revmend(Path(data), "review", checkout, *change, settings=model)
    report = json.loads(run.output)
    reviewed = sum(file["status"] == "reviewed" for file in report["files"])
    flaws = sum(each["cwe"] == 89 for each in report["findings"])
    if (reviewed, flaws) != (shape.files, len(range(0, shape.files, FLAWED_EVERY))):
        sys.exit(f"{shape}: {reviewed} files were reviewed, and {flaws} injections found.")
    stages = " ".join(f"{name} {time:.1f}" for name, time in report["usage"]["seconds"].items())
    print(f"  {shape!s:28}{run.cpu_seconds:7.2f} CPU s{run.peak_megabytes:6.0f} MB  {stages}")
    return run


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PAIRS, nargs="+", default=list(PAIRS))
    names, results = parser.parse_args().only, []
    with tempfile.TemporaryDirectory() as folder:
        for with_model in (False, True):
            print("With a scripted model" if with_model else "With no model")
            fixed = min(review_of(SMALLEST, Path(folder), with_model).cpu_seconds for _ in range(2))
            for name in names:
                small, large = (review_of(each, Path(folder), with_model) for each in PAIRS[name])
                growth = (large.cpu_seconds - fixed) / max(small.cpu_seconds - fixed, 0.01)
                figures = f"{growth:.1f} times the time, {large.peak_megabytes:.0f} MB"
                is_met = growth <= 10 * NOISE and large.peak_megabytes < MOST_MEGABYTES
                results.append(verdict(f"{name}: {figures}", is_met))
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
