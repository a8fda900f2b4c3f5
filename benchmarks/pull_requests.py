"""The 28 real pull requests that the benchmarks share, and their local clones."""

import argparse
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


@dataclass(frozen=True)
class PullRequest:
    name: str
    language: str
    clone: Path
    base: str
    head: str

    def git(self, *arguments: str) -> str:
        command = ["git", "-C", str(self.clone), "-c", "core.quotePath=false", *arguments]
        return subprocess.check_output(command).decode(errors="replace")

    def hunks(self, side: str, context: int) -> dict[str, list[range]]:
        """For each changed path, the lines of git's hunks on the `left` or the `right`."""
        diff = ("diff", "--find-renames", f"{self.base}...{self.head}")
        paths = self.git(*diff, "--name-only", "-z").split("\0")[:-1]
        patches = re.split(r"(?m)^diff --git ", self.git(*diff, f"--unified={context}"))[1:]
        return {path: _ranges(patch, side) for path, patch in zip(paths, patches, strict=True)}


def _ranges(patch: str, side: str) -> list[range]:
    sides = (header[2:] if side == "right" else header[:2] for header in _HUNK.findall(patch))
    return [range(int(start), int(start) + int(count or 1)) for start, count in sides]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--clones",
        required=True,
        metavar="TEMPLATE",
        help="where the repositories are, such as clones/{owner}/{name}",
    )
    parser.add_argument(
        "--only", nargs="+", metavar="TEXT", help="only those whose name holds one of these"
    )


def pull_requests(arguments: argparse.Namespace) -> list[PullRequest]:
    found = []
    for row in json.loads(Path(__file__).with_name("pull-requests.json").read_text()):
        owner, name, _, number = row["url"].split("/")[-4:]
        clone = Path(arguments.clones.format(owner=owner, name=name))
        found.append(
            PullRequest(f"{name}#{number}", row["language"], clone, row["base"], row["head"])
        )
    return [
        pull
        for pull in found
        if not arguments.only or any(text in pull.name for text in arguments.only)
    ]
