"""A million lines from several repositories: memory, time, the next commit, and a small review."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from corpus import File, Project, Scratch, line_count, projects, sample_of, source_files
from measuring import Run, revmend, verdict
from pull_requests import PullRequest, add_arguments, pull_requests

LINES = 1_000_000


def joined_files(sources: list[Project]) -> list[File]:
    """Each repository's under its name."""
    return [
        file._replace(path=f"{project.name}/{file.path}")
        for project in sources
        for file in source_files(project)
    ]


def whole_repositories(sources: list[Project]) -> list[Project]:
    """Whole, so that their imports resolve. The smallest first, which gives the most languages."""
    sizes = {project: line_count(source_files(project)) for project in sources}
    chosen: list[Project] = []
    for project in sorted(sources, key=sizes.__getitem__):
        chosen.append(project)
        if sum(sizes[each] for each in chosen) >= LINES:
            return chosen
    sys.exit(f"These repositories have only {sum(sizes.values()):,} lines.")


def index_cold(scratch: Scratch, files: list[File], data: Path) -> Run:
    run = revmend(data, "index", scratch.folder, "--rev", scratch.commit(files))
    assert not json.loads(run.output)["failures"], run.output
    show(f"cold, {line_count(files):,} lines", run)
    return run


def review_one_file(scratch: Scratch, pull: PullRequest, files: list[File], data: Path) -> Run:
    """Undoes the change that a pull request made to one file. The result was never indexed."""
    folder, known = pull.name.partition("#")[0], {file.path for file in files}
    start = pull.git("merge-base", pull.base, pull.head).strip()
    modified = pull.git("diff", "--name-only", "--diff-filter=M", "-z", start, pull.head)
    path = next(each for each in modified.split("\0") if f"{folder}/{each}" in known)
    blob = pull.git("rev-parse", f"{start}:{path}").strip()
    head = scratch.commit([File(f"{folder}/{path}", blob, 0)])
    run = revmend(data, "review", scratch.folder, "--base", f"{head}~", "--head", head)
    assert len(json.loads(run.output)["files"]) == 1, run.output
    show(f"review of one file, {pull.language}", run)
    return run


def show(label: str, run: Run) -> None:
    print(f"{label:34}{run.cpu_seconds:7.2f}{run.seconds:7.2f}{run.peak_megabytes:6.0f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    arguments = parser.parse_args()
    sources = whole_repositories(projects(arguments))
    files = joined_files(sources)
    pulls = [
        pull for pull in pull_requests(arguments) if pull.head in {s.revision for s in sources}
    ]
    print(", ".join(project.name for project in sources))
    print(f"{'':34}  CPU s wall s    MB")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        data, scratch = folder / "data", Scratch(folder / "large", sources)
        tenth = sample_of(files, line_count(files) // 10)
        small = index_cold(Scratch(folder / "small", sources), tenth, data)
        large = index_cold(scratch, files, data)
        edited = scratch.git("cat-file", "blob", files[0].blob) + b"\n \n"
        commit = scratch.commit_contents({files[0].path: edited})
        following = revmend(data, "index", scratch.folder, "--rev", commit)
        show("the next commit", following)
        reviews = [review_one_file(scratch, pull, files, data) for pull in pulls]
    growth = large.cpu_seconds / small.cpu_seconds
    peak = max(run.peak_megabytes for run in (large, *reviews))
    slowest = max(run.seconds for run in reviews)
    met = [
        verdict(f"under 250 MB a process: {peak:.0f}", peak < 250),
        verdict(f"at most 12x the CPU of a tenth of the lines: {growth:.1f}x", growth <= 12),
        verdict(
            f"the next commit in a tenth of cold, or 1 s: {following.cpu_seconds:.2f} s",
            following.cpu_seconds <= max(1, large.cpu_seconds / 10),
        ),
        verdict(f"a review of one file in at most 2 s: the slowest {slowest:.2f} s", slowest <= 2),
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
