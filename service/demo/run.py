"""Sends the bundled pull request to a real embedded service, and waits for its review."""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import httpx

from analyzers.render.json import report_from_json
from analyzers.report import Report
from retrieval.errors import Unavailable
from service.cli.output import print_report, write
from service.processes.api import RunningService, running_service
from service.processes.lifetime import until_signalled
from service.settings import Settings

TITLE = "Search orders by customer"
_POLL_SECONDS = 0.2
_UNUSED_SETTINGS = (
    "api_token",
    "public_url",
    "policy_file",
    "retention_days",
    "github_app_id",
    "github_private_key",
    "github_webhook_secret",
    "github_previous_webhook_secret",
    "github_client_id",
    "github_client_secret",
)


def run_demo(settings: Settings, host: str, port: int) -> Report:
    with _demo_service(settings, host, port) as service:
        return _submit(service.url, service.token)[1]


def serve_demo(settings: Settings, host: str, port: int) -> None:
    with until_signalled() as stack:
        service = stack.enter_context(_demo_service(settings, host, port))
        review_id, report = _submit(service.url, service.token)
        print_report(report, "text")
        write(
            f"\nOpen {service.url}/ui/reviews/{review_id}\n"
            f"Sign in with this token: {service.token}\n"
            "Ctrl-C stops the service and deletes all that it holds.\n"
        )


@contextmanager
def _demo_service(settings: Settings, host: str, port: int) -> Iterator[RunningService]:
    """Uses the model that is set, but none of the operator's data, queue, policy, token or App."""
    with tempfile.TemporaryDirectory(prefix="revmend-demo-") as folder:
        own_data = {"data_dir": Path(folder), "database_url": f"sqlite:///{folder}/revmend.db"}
        isolated = settings.model_copy(update={**own_data, **dict.fromkeys(_UNUSED_SETTINGS)})
        with running_service(isolated, host, port) as service:
            print(f'Reviewing the pull request "{TITLE}" at {service.url}\n', file=sys.stderr)
            yield service


def _submit(url: str, token: str) -> tuple[str, Report]:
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
    return review["id"], report_from_json(review["report"])
