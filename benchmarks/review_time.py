"""How long `revmend review` takes with no model, when the base is indexed and the change unseen."""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import Run, revmend, verdict
from pull_requests import PullRequest, add_arguments, pull_requests


def review(pull: PullRequest) -> Run:
    start = pull.git("merge-base", pull.base, pull.head).strip()
    with tempfile.TemporaryDirectory() as data:
        revmend(Path(data), "index", pull.clone, "--rev", start)
        return revmend(Path(data), "review", pull.clone, "--base", pull.base, "--head", pull.head)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    runs = []
    print(f"{'pull request':28} files  CPU s wall s    MB")
    for pull in pull_requests(parser.parse_args()):
        run = review(pull)
        runs.append(run)
        files = len(json.loads(run.output)["files"])
        figures = f"{files:6}{run.cpu_seconds:7.2f}{run.seconds:7.2f}{run.peak_megabytes:6.0f}"
        print(f"{pull.name:28}{figures}", flush=True)
    wall = statistics.median(run.seconds for run in runs)
    cpu = statistics.median(run.cpu_seconds for run in runs)
    return int(not verdict(f"a median of at most 2 s: {wall:.2f} s ({cpu:.2f} CPU s)", wall <= 2))


if __name__ == "__main__":
    sys.exit(main())
