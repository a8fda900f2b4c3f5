"""Whether `revmend context` shows the functions that a pull request's new lines call.

A name counts, once for each changed file, when a new line calls it and Universal Ctags finds just
one function of that name in the language's files, in a file that the change left alone. It is
found when a snippet of a unit with such a call holds the line that ctags gives.

Ctags matches by name alone, so its one function is not always what the line calls. A second figure
leaves out the names in context-exclusions.json, by this rule: the call's receiver shows that it
runs something other than the function that ctags found. The list is model-labelled.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from measuring import revmend, verdict
from pull_requests import PullRequest, add_arguments, pull_requests
from syntax_calls import calls_in

from retrieval.languages.registry import language_of
from retrieval.snapshots.commit import CommitSnapshot
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.snapshot import Unreadable

FUNCTION_KINDS = {"function", "func", "method", "generator", "singletonMethod"}
EXCLUSIONS = Path(__file__).with_name("context-exclusions.json")
Unit = dict[str, Any]
Tag = tuple[str, int]
"""A function's name and line."""


class Wanted(NamedTuple):
    name: str
    caller: str
    lines: list[int]
    path: str
    line: int


def family_of(path: str) -> str | None:
    language = language_of(path)
    return language.family if language else None


def run_ctags(snapshot: CommitSnapshot, paths: list[str], known: dict[str, list[Tag]]) -> None:
    """Adds to `known`, by blob, the functions of those files that it lacks."""
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            blob = snapshot.entries[path].blob
            if blob not in known:
                known[blob] = []
                try:
                    Path(folder, blob + Path(path).suffix).write_bytes(snapshot.read(path))
                except Unreadable:
                    continue
        options = ("--output-format=json", "--fields=NFKnl", "--map-TypeScript=+.tsx", "--sort=no")
        command = ["ctags", "--quiet", "--options=NONE", *options, "--recurse"]
        listed = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    for tag in map(json.loads, listed.splitlines()):
        is_method = tag.get("kind") == "member" and tag["language"] == "Python"
        if is_method or tag.get("kind") in FUNCTION_KINDS:
            known[Path(tag["path"]).stem].append((tag["name"], tag["line"]))


def new_lines(pull: PullRequest) -> dict[str, set[int]]:
    hunks = pull.hunks("right", context=0)
    return {path: set().union(*ranges) for path, ranges in hunks.items()}


def wanted_functions(pull: PullRequest, known: dict[str, list[Tag]]) -> Iterator[Wanted]:
    added = new_lines(pull)
    families = {family_of(path) for path in added} - {None}
    with GitRepository.open(pull.clone) as repository:
        head = CommitSnapshot(repository, pull.head)
        paths = [
            p for p, entry in head.entries.items() if entry.is_file and family_of(p) in families
        ]
        run_ctags(head, paths, known)
        places = defaultdict(list)
        for path in paths:
            for name, line in set(known[head.entries[path].blob]):
                places[family_of(path), name].append((path, line))
        for caller in sorted(added.keys() & set(paths)):
            lines = defaultdict(list)
            for call in calls_in(caller, head.read(caller)):
                if call.line in added[caller]:
                    lines[call.name].append(call.line)
            for name in sorted(lines):
                defined = places[family_of(caller), name]
                if len(defined) == 1 and defined[0][0] not in added:
                    yield Wanted(name, caller, sorted(lines[name]), *defined[0])


def is_shown(wanted: Wanted, units: list[Unit]) -> bool:
    return any(
        snippet["path"] == wanted.path
        and snippet["start_line"] <= wanted.line <= snippet["end_line"]
        for unit in units
        if unit["path"] == wanted.caller
        and any(unit["start_line"] <= line <= unit["end_line"] for line in wanted.lines)
        for snippet in unit["snippets"]
    )


def share(found: list[bool]) -> str:
    return f"{sum(found)} of {len(found)}" + (f", {sum(found) / len(found):.1%}" if found else "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--strategy", default="graph")
    parser.add_argument("--misses", action="store_true", help="list what was not found")
    arguments = parser.parse_args()
    exclusions = json.loads(EXCLUSIONS.read_text())
    known: dict[str, list[Tag]] = {}
    raw: list[bool] = []
    kept: list[bool] = []
    with tempfile.TemporaryDirectory() as data:
        for pull in pull_requests(arguments):
            change = ("--base", pull.base, "--head", pull.head)
            options = ("--budget", "4000", "--strategy", arguments.strategy)
            run = revmend(Path(data), "context", pull.clone, *change, *options)
            units = json.loads(run.output)["units"]
            results = [(each, is_shown(each, units)) for each in wanted_functions(pull, known)]
            excluded = exclusions.get(pull.name, {})
            raw += [shown for _, shown in results]
            kept += [shown for each, shown in results if each.name not in excluded]
            print(f"{pull.name:28}{share([shown for _, shown in results])}", flush=True)
            for each in (each for each, shown in results if arguments.misses and not shown):
                place = f"{each.caller}:{each.lines[0]} -> {each.path}:{each.line}"
                print(f"    {each.name}: {excluded.get(each.name, place)}")
    verdict(f"at least 90%, raw: {share(raw)}", sum(raw) >= 0.9 * len(raw))
    is_met = sum(kept) >= 0.9 * len(kept)
    return int(not verdict(f"at least 90%, without the exclusions: {share(kept)}", is_met))


if __name__ == "__main__":
    sys.exit(main())
