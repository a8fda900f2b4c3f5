"""The errands of a pull request's life: progress, closing, drafts and labels, and re-runs."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import structlog

from analyzers.config import load_config
from analyzers.gate import gate_of
from retrieval.errors import Unavailable
from storage import postings
from storage.errands import Errand
from storage.pulls import PullKey, get_pull, note_gate, pulls_at
from storage.repositories import names_of
from storage.reviews import NewReview, submit
from workers.github.checkout import open_pull
from workers.github.checks import Checks
from workers.jobs.admission import skip_of
from workers.jobs.identity import read_errands_pull
from workers.jobs.pull_page import PullPage, remember
from workers.jobs.pull_review import LONGEST_WAIT_FOR_A_TURN, TURN_POLL_SECONDS, require_patience
from workers.jobs.request import JobRequest, PullSource, new_review
from workers.jobs.resources import Resources
from workers.publishing import conclusions

log = structlog.get_logger()


def announce(errand: Errand, resources: Resources) -> None:
    """Stops the reviews that no longer count, and shows the others as queued or running."""
    visit = _Visit(errand, resources, errand.pull_number or 0)
    visit.stop_outdated()
    if visit.posts:
        with visit.turn() as page:
            page.show_progress()


def redraw(errand: Errand, resources: Resources) -> None:
    """The same, and the summary and the result as they now stand."""
    visit = _Visit(errand, resources, errand.pull_number or 0)
    visit.stop_outdated()
    if visit.posts:
        with visit.turn() as page:
            page.redraw()
            page.show_progress()


def consider(errand: Errand, resources: Resources) -> None:
    """Has the head reviewed if it has had no review, and the config wants one."""
    visit = _Visit(errand, resources, errand.pull_number or 0)
    if errand.payload.get("head", visit.pull.head_sha) == visit.pull.head_sha:
        visit.consider()
    else:
        errand.queue_sequel("await_head", errand.pull_number, errand.payload)


def await_head(errand: Errand, resources: Resources) -> None:
    """For a delivery whose head the API did not show. Most were late, and then it never will."""
    visit = _Visit(errand, resources, errand.pull_number or 0)
    if errand.payload["head"] == visit.pull.head_sha:
        visit.consider()
    elif visit.pull.state == "open" and errand.attempt < resources.settings.timing.attempts:
        raise Unavailable(f"GitHub's API does not show the commit {errand.payload['head'][:7]}.")


def rerun(errand: Errand, resources: Resources) -> None:
    """GitHub offers the button only to those who may write. An old head is not reviewed again."""
    (stored_as,) = names_of(errand.database, [errand.repository_id or 0]) or [errand.repository]
    for number in pulls_at(errand.database, stored_as, errand.payload["head"]):
        visit = _Visit(errand, resources, number)
        if (visit.pull.state, visit.pull.head_sha) == ("open", errand.payload["head"]):
            submit(errand.database, visit.new_review(automatic=False))
            visit.queue_announcement()


def merge_group(errand: Errand, resources: Resources) -> None:
    """A required check that never reports would hold up the queue."""
    if _posts(errand, resources):
        session = resources.github.session(
            errand.repository, errand.installation_id, errand.repository_id
        )
        checks = Checks(session, errand.repository, errand.renew)
        checks.show(errand.payload["head"], "merge group", conclusions.MERGE_GROUP)


class _Visit:
    """An errand at one pull request, as GitHub shows it now: deliveries come in any order."""

    def __init__(self, errand: Errand, resources: Resources, number: int) -> None:
        self._errand = errand
        self._resources = resources
        self._database = errand.database
        self._key = PullKey(errand.repository, number)
        self.posts = _posts(errand, resources)
        self.pull = read_errands_pull(errand, resources, self._key)
        remember(self._database, self._key, self.pull)

    def stop_outdated(self) -> None:
        if self.pull.state == "closed":
            stopped = postings.cancel_all(self._database, self._key)
        else:
            stopped = postings.supersede_before(self._database, self._key, self.pull.head_sha)
        for review_id in stopped:
            log.info("review finished", review=review_id, status="superseded")

    def consider(self) -> None:
        database, key, pull = self._database, self._key, self.pull
        for_a_label, has_new_base = map(self._errand.payload.get, ("label", "moved"))
        is_reviewed = not has_new_base and postings.is_reviewed(database, key, pull.head_sha)
        if pull.state == "closed" or is_reviewed:
            return
        settings = self._resources.settings
        terms = settings.terms_for(key.repository)
        with open_pull(pull, self._resources.mirrors) as checkout:
            config = load_config(checkout.base_tip, settings.policy, terms)
        if for_a_label and not (config.labels or config.skip_labels):
            return
        note_gate(database, key, gate_of(config, terms))
        skip = skip_of(pull, config, get_pull(database, key).paused)
        if skip is None:
            if has_new_base:
                submit(database, self.new_review(automatic=True))
            else:
                postings.submit_unless_reviewed(database, key, self.new_review(automatic=True))
            self.queue_announcement()
        elif self.posts:
            with self.turn() as page:
                page.show_unreviewed(skip.check)
                page.redraw()

    def new_review(self, *, automatic: bool) -> NewReview:
        source = PullSource(self.pull.address, self._resources.github.is_app, automatic=automatic)
        new = new_review(JobRequest(source), self._resources.settings.github)
        return replace(
            new,
            installation_id=self._errand.installation_id,
            repository_id=self.pull.repository_id,
            head=self.pull.head_sha,
        )

    def queue_announcement(self) -> None:
        self._errand.queue_sequel("announce", self._key.number)

    @contextmanager
    def turn(self) -> Iterator[PullPage]:
        errand, database, key = self._errand, self._database, self._key
        deadline = time.monotonic() + LONGEST_WAIT_FOR_A_TURN
        while not postings.take_turn(database, key, errand.token, errand.duration):
            require_patience(deadline)
            errand.renew()
            time.sleep(TURN_POLL_SECONDS)

        def guard() -> None:
            postings.keep_turn(database, key, errand.token, errand.duration)

        try:
            yield PullPage(database, self._resources.settings, key, self.pull, guard)
        finally:
            postings.end_turn(database, key, errand.token)


def _posts(errand: Errand, resources: Resources) -> bool:
    terms = resources.settings.terms_for(errand.repository)
    return resources.github.is_app and terms.served and terms.mode != "shadow"
