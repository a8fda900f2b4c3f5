"""Holds the index's resolved calls against jedi's and the TypeScript compiler's.

Each peer finds the calls and draws the sample itself. A call is right when one of our answers,
guesses aside, is a declaration that the peer gives for the called name. It is wrong when the peer
gives only others, in the repository or outside. Calls that the peer cannot resolve are not judged.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from corpus import Project, Scratch, projects
from measuring import PEERS, measure, verdict
from pull_requests import add_arguments

from retrieval.index.index import Index
from retrieval.index.store import IndexStore
from retrieval.index.targets import Target
from retrieval.snapshots.folder import FolderSnapshot

Json = dict[str, Any]


def peer_answers(project: Project, tree: Path, arguments: argparse.Namespace) -> list[Json]:
    sample = (tree, str(arguments.sample), str(arguments.seed))
    if project.language == "python":
        run = measure(arguments.jedi, PEERS / "jedi_definitions.py", *sample)
    else:
        compiler = arguments.typescript.resolve()
        run = measure("node", PEERS / "typescript_definitions.js", *sample, compiler)
    answers: list[Json] = json.loads(run.output)
    return answers


def our_answer(index: Index, call: Json) -> list[Target]:
    facts = index.facts(call["path"])
    around = [
        each
        for each in (facts.calls if facts else ())
        if each.name == call["name"] and each.span.start <= call["byte"] < each.span.end
    ]
    if not around:
        return []
    innermost = min(around, key=lambda each: each.span.end - each.span.start)
    return [target for target in index.callees(call["path"], innermost) if not target.guess]


def is_among(targets: list[Target], declarations: list[Json]) -> bool:
    return any(
        target.path == declared["path"]
        and target.definition.first_line <= declared["line"] <= target.definition.signature_end_line
        for target in targets
        for declared in declarations
    )


def outcome(call: Json, targets: list[Target]) -> str:
    inside = [each for each in call["declarations"] if each["path"]]
    if targets and is_among(targets, inside):
        return "right"
    if targets and is_among(targets, call["signatures"]):
        return "wrong, but the signature that it resolves the call to"
    if targets and inside and all(each["path"].endswith(".d.ts") for each in inside):
        return "wrong, the peer gives a .d.ts file"
    if targets:
        return "wrong" if inside else "wrong, a library's" if call["declarations"] else "not judged"
    if inside:
        return "missed, a local variable" if all(each["local"] for each in inside) else "missed"
    return "outside the repository"


def compare(project: Project, folder: Path, arguments: argparse.Namespace) -> bool:
    scratch = Scratch(folder / "tree", [project])
    scratch.git("read-tree", project.revision)
    scratch.check_out()
    calls = peer_answers(project, scratch.folder, arguments)
    counts: Counter[str] = Counter()
    with IndexStore(folder / "store") as store:
        index = Index(FolderSnapshot(scratch.folder), store)
        for call in sorted(calls, key=lambda call: (call["path"], call["byte"])):
            targets = our_answer(index, call)
            result = outcome(call, targets)
            counts[result] += 1
            if arguments.misses and result.startswith(("wrong", "missed")):
                ours = [f"{each.path}:{each.definition.span.start_line}" for each in targets[:1]]
                theirs = [f"{each['path']}:{each['line']}" for each in call["declarations"][:1]]
                print(f"  {result}: {call['path']}:{call['line']} {call['name']}", ours, theirs)
    print(f"{project.name} ({project.language}), {len(calls)} calls")
    for result, count in sorted(counts.items()):
        print(f"{count:8}  {result}")
    wrong = sum(count for result, count in counts.items() if result.startswith("wrong"))
    agreement = counts["right"] / (counts["right"] + wrong)
    inside = sum(any(each["path"] for each in call["declarations"]) for call in calls)
    coverage = counts["right"] / inside
    met = [
        verdict(f"at least 95% right: {agreement:.1%}", agreement >= 0.95),
        verdict(
            f"75% of what the peer resolves in the repository: {coverage:.1%}", coverage >= 0.75
        ),
    ]
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--jedi", type=Path, required=True, metavar="PYTHON", help="one with jedi")
    parser.add_argument(
        "--typescript", type=Path, required=True, metavar="FOLDER", help="typescript@6.0.3"
    )
    parser.add_argument("--sample", type=int, default=3000, help="calls in each repository")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="list the disagreements")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        met = [
            compare(project, Path(folder, project.name).resolve(), arguments)
            for project in projects(arguments)
            if project.language in ("python", "typescript", "javascript")
        ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
