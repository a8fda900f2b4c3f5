"""Runs checks side by side, so that none can hold up or hide another, or give away a secret."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace

from analyzers.llm.errors import ModelError
from retrieval.errors import BadInput, Unavailable
from service.diagnosis.result import Diagnosis, State, failure
from workers.jobs.masking import mask_secrets


@dataclass(frozen=True)
class Check:
    subject: str
    run: Callable[[], Diagnosis | list[Diagnosis]]
    """May raise an error that gives a cause and a remedy."""
    seconds: float = 30
    late_state: State = "failed"
    late_remedy: str = "Check that it is up and that no firewall drops the packets, then retry."
    stop: Callable[[], None] = lambda: None
    """Called when it is given up."""


def run_checks(checks: Iterable[Check], secrets: Sequence[str]) -> Iterator[Diagnosis]:
    """In the order of the checks, each as soon as it is known."""
    started = time.monotonic()
    for check, outcome in [(check, _start(check)) for check in checks]:
        wait([outcome], timeout=max(started + check.seconds - time.monotonic(), 0))
        for each in outcome.result() if outcome.done() else [_give_up(check)]:
            yield replace(
                each,
                detail=mask_secrets(each.detail, secrets),
                remedy=mask_secrets(each.remedy, secrets),
            )


def _start(check: Check) -> Future[list[Diagnosis]]:
    outcome = Future[list[Diagnosis]]()
    # A pool's threads would hold up the exit for as long as a server stays silent.
    threading.Thread(target=lambda: outcome.set_result(_attempt(check)), daemon=True).start()
    return outcome


def _attempt(check: Check) -> list[Diagnosis]:
    try:
        found = check.run()
    except (BadInput, Unavailable, ModelError) as error:
        return [failure(check.subject, error)]
    except OSError as error:
        remedy = "Run this as the service's user, and check the file's owner and the disk."
        return [Diagnosis(check.subject, "failed", f"{error}.", remedy)]
    except Exception as error:  # noqa: BLE001 - a broken set-up must not hide the other checks
        detail = f"The check broke off with {type(error).__name__}: {error}"
        remedy = "Mend the other failures. If this one stays, please report it as a bug."
        return [Diagnosis(check.subject, "failed", detail, remedy)]
    return found if isinstance(found, list) else [found]


def _give_up(check: Check) -> Diagnosis:
    check.stop()
    detail = f"There was no answer within {check.seconds:g} seconds."
    return Diagnosis(check.subject, check.late_state, detail, check.late_remedy, is_overdue=True)
