"""Reviews the real pull requests with the command, and holds each report against git's own diff.

Each must be complete, list exactly the changed files, and keep every inline finding in one hunk.
The REVMEND_* settings apply, so it runs with or without a model.
"""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from pull_requests import PullRequest, add_arguments, pull_requests

Json = dict[str, Any]


def review(pull: PullRequest) -> Json:
    command = [sys.executable, "-P", "-m", "service", "review", str(pull.clone)]
    options = ["--base", pull.base, "--head", pull.head, "--format", "json"]
    output = subprocess.run([*command, *options], stdout=subprocess.PIPE, check=False).stdout
    return json.loads(output) if output else {"status": "failed", "files": [], "findings": []}


def faults(pull: PullRequest, report: Json) -> list[str]:
    hunks = {side: pull.hunks(side, context=3) for side in ("left", "right")}
    found = []
    if report["status"] != "complete":
        found.append(f"is {report['status']}")
    if sorted(file["path"] for file in report["files"]) != sorted(hunks["right"]):
        found.append("lists other files than git")
    found += [
        f"places {finding['path']}:{finding['start_line']} outside the hunks"
        for finding in report["findings"]
        if finding["placement"] == "inline" and not in_a_hunk(finding, hunks[finding["side"]])
    ]
    return found


def in_a_hunk(finding: Json, hunks: dict[str, list[range]]) -> bool:
    return any(
        lines.start <= finding["start_line"] <= finding["end_line"] < lines.stop
        for lines in hunks[finding["path"]]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--jobs", type=int, default=1, help="reviews at once")
    parser.add_argument("--reports", type=Path, help="a folder in which to keep the reports")
    arguments = parser.parse_args()
    pulls = pull_requests(arguments)
    sound = 0
    print(f"{'pull request':28} files reviewed findings inline")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for pull, report in zip(pulls, pool.map(review, pulls), strict=True):
            if arguments.reports:
                arguments.reports.mkdir(parents=True, exist_ok=True)
                (arguments.reports / f"{pull.name}.json").write_text(json.dumps(report, indent=1))
            reviewed = sum(file["status"] == "reviewed" for file in report["files"])
            inline = sum(finding["placement"] == "inline" for finding in report["findings"])
            found = faults(pull, report)
            sound += not found
            counts = f"{len(report['files']):5} {reviewed:8} {len(report['findings']):8} {inline:6}"
            print(f"{pull.name:28} {counts}  {'; '.join(found)}", flush=True)
    print(f"{sound} of {len(pulls)} are sound")
    return int(sound < len(pulls))


if __name__ == "__main__":
    sys.exit(main())
