"""Sends the bundled pull request to a real embedded service, and waits for its review."""

import sys
import tempfile
import time
from importlib.resources import files
from pathlib import Path

import httpx

from analyzers.render.json import report_from_json
from analyzers.report import Report
from retrieval.errors import Unavailable
from service.processes import running_service
from service.settings import Settings

TITLE = "Search orders by customer"
_POLL_SECONDS = 0.2


def run_demo(settings: Settings) -> Report:
    """Uses the model that is set, but none of the operator's data, database or queue."""
    with tempfile.TemporaryDirectory(prefix="revmend-demo-") as folder:
        isolated = settings.model_copy(
            update={
                "data_dir": Path(folder),
                "database_url": f"sqlite:///{folder}/revmend.db",
                "broker_url": None,
            }
        )
        with running_service(isolated) as service:
            print(f'Reviewing the pull request "{TITLE}" at {service.url}\n', file=sys.stderr)
            return _submit(service.url, service.token)


def _submit(url: str, token: str) -> Report:
    diff = files(__package__).joinpath("pull-request.diff").read_text(encoding="utf-8")
    headers = {"Authorization": f"Bearer {token}"}
    # The service is in this process, so no proxy must come between.
    with httpx.Client(base_url=url, headers=headers, timeout=30, trust_env=False) as client:
        review = (
            client.post("/review", json={"diff": diff, "title": TITLE}).raise_for_status().json()
        )
        while review["status"] in ("queued", "running"):
            time.sleep(_POLL_SECONDS)
            review = client.get(f"/reviews/{review['id']}").raise_for_status().json()
    if review["report"] is None:
        raise Unavailable(f"The demo's review failed: {review['error']}")
    return report_from_json(review["report"])
