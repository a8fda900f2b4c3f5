"""The CPU time of `revmend index` in each language: cold, and for the next commit.

Its peers read the same files in the same run: a bare tree-sitter parse, and Aider's repo map.
Neither peer's start-up is counted, so `net` leaves out the command's too: its time for a
repository of one empty file in the language. Reading git, passing files to the parsers, starting
all but the first parser and writing the store do count. `whole` leaves out nothing.
"""

import argparse
import json
import math
import os
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from corpus import Project, Scratch, line_count, projects, sample_of, source_files
from measuring import PEERS, Run, measure, revmend, verdict
from pull_requests import add_arguments

CHANGED_FILES = 10
MOST_LINES = 300_000
HEADING = (
    f"{'language':11}{'repository':18} files   lines   bare   cold  start    net  whole"
    "  aider   /net /whole   next"
)


@dataclass(frozen=True)
class Row:
    """Times are in CPU seconds."""

    project: Project
    files: int
    lines: int
    start_up: float
    bare: float
    cold: Run
    following: Run
    aider: float

    @property
    def over_bare(self) -> float:
        return (self.cold.cpu_seconds - self.start_up) / self.bare

    @property
    def under_aider(self) -> float:
        return self.aider / (self.cold.cpu_seconds - self.start_up)

    def __str__(self) -> str:
        cold = self.cold.cpu_seconds
        return (
            f"{self.project.language:11}{self.project.name:18}{self.files:6}{self.lines:8}"
            f"{self.bare:7.2f}{cold:7.2f}{self.start_up:7.2f}{self.over_bare:6.1f}x"
            f"{cold / self.bare:6.1f}x{self.aider:7.1f}{self.under_aider:7.1f}"
            f"{self.aider / cold:7.1f}{self.following.cpu_seconds:7.2f}"
        )


def start_up_seconds(folder: Path, paths: list[str]) -> float:
    [(extension, _)] = Counter(Path(path).suffix for path in paths).most_common(1)
    tiny = Scratch(folder / "tiny", [])
    commit = tiny.commit_contents({f"empty{extension}": b"\n"})
    runs = [revmend(folder / f"tiny-{n}", "index", tiny.folder, "--rev", commit) for n in range(3)]
    return min(run.cpu_seconds for run in runs)


def aider_seconds(python: Path, tree: Path) -> float:
    environment = {"PATH": os.environ["PATH"], "HOME": str(tree.parent), "TQDM_DISABLE": "1"}
    run = measure(python, PEERS / "aider_map.py", tree, environment=environment)
    return float(run.output.split()[-1])


def measure_project(project: Project, folder: Path, arguments: argparse.Namespace) -> Row:
    files = sample_of(source_files(project), MOST_LINES)
    start_up = start_up_seconds(folder, [file.path for file in files])
    scratch = Scratch(folder / "tree", [project])
    first = scratch.commit(files)
    scratch.check_out()
    bare, cold = [], []
    for repeat in range(arguments.repeats):
        data = folder / f"data-{repeat}"
        bare.append(float(measure(sys.executable, PEERS / "bare_parse.py", scratch.folder).output))
        cold.append(revmend(data, "index", scratch.folder, "--rev", first))
        summary = json.loads(cold[-1].output)
        assert summary["parsed"] == len(files), summary
    changed = [file.path for file in files[:: len(files) // CHANGED_FILES][:CHANGED_FILES]]
    second = scratch.commit_contents(
        {path: (scratch.folder / path).read_bytes() + b"\n \n" for path in changed}
    )
    following = revmend(folder / "data-0", "index", scratch.folder, "--rev", second)
    assert json.loads(following.output)["parsed"] == CHANGED_FILES, following.output
    aider = aider_seconds(arguments.aider, scratch.folder) if arguments.aider else math.nan
    best = min(cold, key=lambda run: run.cpu_seconds)
    return Row(project, len(files), line_count(files), start_up, min(bare), best, following, aider)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--aider", type=Path, metavar="PYTHON", help="one that has aider-chat")
    parser.add_argument("--ruby", type=Path, metavar="CLONE", help="no pull request is in Ruby")
    parser.add_argument("--repeats", type=int, default=1, help="the fastest run counts")
    arguments = parser.parse_args()
    chosen = list({project.language: project for project in projects(arguments)}.values())
    if arguments.ruby:
        chosen.append(Project("ruby", "--ruby", arguments.ruby, "HEAD"))
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        print(f"In CPU seconds. `net` and `whole` are over `bare`.\n{HEADING}", flush=True)
        for project in chosen:
            rows.append(measure_project(project, Path(folder, project.name), arguments))
            print(rows[-1], flush=True)
    is_cheap = all(row.following.cpu_seconds <= max(1, row.cold.cpu_seconds / 10) for row in rows)
    met = [
        verdict("cold: at most 3x a bare parse", all(row.over_bare <= 3 for row in rows)),
        verdict(f"the next commit ({CHANGED_FILES} files): a tenth of cold, or 1 s", is_cheap),
    ]
    if arguments.aider:
        met.append(verdict("3x faster than Aider", all(row.under_aider >= 3 for row in rows)))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
