"""A pull request's life, step by step: deliveries go through the real route, and work runs here."""

from dataclasses import replace

from fastapi.testclient import TestClient

from service.api.app import create_app
from tests.support.github.accounts import BOT_LOGIN
from tests.support.rows import claim, sql
from tests.support.service import backend_of
from workers.publishing import publisher
from workers.publishing.markers import standing_of, unmarked
from workers.publishing.page import Page
from workers.publishing.standing import Standing

# Its routes take longer to build than a delivery takes to answer.
_APP = create_app(None)


class Life:
    def __init__(self, jobs):
        self.jobs = jobs

    def without_model(self):
        self.jobs.resources = replace(self.jobs.resources, model=None)

    def receive(self, delivery):
        """Gives the id of the review that it asks for, if any."""
        response = self._client().post(
            "/webhooks/github", content=delivery.body, headers=delivery.headers
        )
        assert response.status_code in (200, 202), response.text
        return response.json().get("id")

    def settle(self):
        """Runs errands and reviews until none is due, and gives the last review."""
        row = None
        while True:
            assert self.jobs.run_errands() == []
            if (lease := claim(self.jobs.database)) is None:
                return row
            row = self.jobs.attempt(lease)

    def live(self, delivery):
        self.receive(delivery)
        return self.settle()

    def open(self, pull):
        return self.live(pull.delivery("opened"))

    def push(self, pull, files, **how):
        before = pull.head
        pull.push(files, **how)
        return self.live(pull.delivery("synchronize", before=before))

    def verdicts(self):
        return sql(self.jobs.database, "SELECT rule, kind FROM verdicts ORDER BY id")

    def _client(self):
        _APP.state.backend = backend_of(self.jobs.database, self.jobs.settings)
        return TestClient(_APP)


def threads(pull):
    """Of each finding's comment: its path, its present line, and what it says became of it."""
    return [
        (comment["path"], comment["line"], standing_of(comment["body"]))
        for comment in finding_comments(pull)
    ]


def finding_comments(pull):
    return [
        comment
        for comment in pull.review_comments
        if comment["user"]["login"] == BOT_LOGIN and "in_reply_to_id" not in comment
    ]


def summary(pull):
    return unmarked(pull.summary)


def heading(pull):
    return summary(pull).splitlines()[0].removeprefix("### revmend: ")


def notifications(pull):
    """How many of the App's posts have notified people. An edit notifies nobody."""
    posts = [*pull.comments, *pull.reviews]
    return sum(post["user"]["login"] == BOT_LOGIN for post in posts)


def publish(report, pull):
    """Without a database: a first review, as far as the page is concerned."""
    standing, page = Standing(report=report), Page(pull, guard=lambda: None)
    publisher.publish_summary(standing, page, publisher.publish_comments(standing, page))


def publish_failure(cause, pull):
    publisher.publish_failure(cause, Page(pull, guard=lambda: None))
