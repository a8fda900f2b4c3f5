"""Runs schemathesis against an embedded service of its own, on loopback.

The only GitHub and git host that the service knows is a loopback server with no repositories, so
no generated address can make it call anything else.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from tests.support.git_http import GitServer
from tests.support.service import DIFF, TOKEN, Revmend

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
    "ignored_auth",
)
MOST_SECONDS = 600


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=50, help="For each operation.")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for name in list(os.environ):
        if name.startswith("REVMEND_") or name == "GITHUB_TOKEN" or name.lower().endswith("_proxy"):
            del os.environ[name]
    with tempfile.TemporaryDirectory() as folder, GitServer({}) as github:
        settings = {
            "REVMEND_DATA_DIR": f"{folder}/data",
            "REVMEND_API_TOKEN": TOKEN,
            "REVMEND_GITHUB_URL": github.origin,
            "REVMEND_GITHUB_WEBHOOK_SECRET": "a secret for fuzzing",
            "PYTHONPATH": sys.path[0],
        }
        with Revmend(
            "serve", "--port", "0", folder=Path(folder), environment=settings, fresh=True
        ) as server:
            api = server.api()
            api.finished(api.submit({"diff": DIFF}))
            command = [
                *(Path(sys.executable).with_name("schemathesis"), "run"),
                str(api.base_url.join("/openapi.json")),
                *("--header", f"Authorization: Bearer {TOKEN}"),
                *("--checks", ",".join(CHECKS)),
                *("--max-examples", str(arguments.examples), "--seed", str(arguments.seed)),
                *("--max-redirects", "0", "--no-color"),
            ]
            done = subprocess.run(command, cwd=folder, timeout=MOST_SECONDS)
            crashes = [line["exception"] for line in server.log_lines if "exception" in line]
    print(*dict.fromkeys(crashes), f"The service logged {len(crashes)} tracebacks.", sep="\n")
    return int(bool(done.returncode or crashes))


if __name__ == "__main__":
    sys.exit(main())
