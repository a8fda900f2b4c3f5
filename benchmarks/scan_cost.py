"""Scans a folder from a cold cache: its time, memory and findings, beside Semgrep's CPU."""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from measuring import measure, revmend, verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--semgrep", nargs=2, type=Path, metavar=("PROGRAM", "RULES"))
    parser.add_argument("--sample", type=Path, help="where to write 40 findings, for labelling")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as data:
        ours = revmend(Path(data), "scan", arguments.folder, "--no-fix")
    report = json.loads(ours.output)
    findings = report["findings"]
    read = [arguments.folder / f["path"] for f in report["files"] if f["status"] == "reviewed"]
    lines = sum(path.read_bytes().count(b"\n") for path in read)
    print(f"{len(read):,} files, {lines:,} lines, {len(report['notes'])} notes")
    print(f"{ours.seconds:.0f} s, {ours.cpu_seconds:.0f} CPU s, {ours.peak_megabytes:.0f} MB")
    sure = sum(finding["confidence"] >= 0.5 for finding in findings)
    print(f"{len(findings)} findings, {len(findings) * 10_000 / lines:.1f} per 10,000 lines")
    print(f"{sure} of them with a confidence of 0.5 or more")
    for rule, count in Counter(finding["rule"] for finding in findings).most_common():
        print(f"{count:6} {rule}")
    if arguments.sample:
        ordered = sorted(findings, key=lambda finding: finding["fingerprint"])
        sample = random.Random(1).sample(ordered, min(40, len(ordered)))
        arguments.sample.write_text(json.dumps(sample, indent=1))
    if not arguments.semgrep:
        return 0
    program, rules = arguments.semgrep
    offline = ("--metrics=off", "--disable-version-check", "--no-git-ignore")
    peer = measure(program, "scan", *offline, "--quiet", "--json", "-f", rules, arguments.folder)
    scanned = len(json.loads(peer.output)["paths"]["scanned"])
    ratio = ours.cpu_seconds / peer.cpu_seconds
    print(f"Semgrep: {scanned:,} files, {peer.cpu_seconds:.0f} CPU s; revmend takes {ratio:.2f}x")
    return int(not verdict("at most a third of Semgrep's CPU", ratio <= 1 / 3))


if __name__ == "__main__":
    sys.exit(main())
