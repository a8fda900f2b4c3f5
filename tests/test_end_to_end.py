"""A pull request's whole way: uvicorn, Redis, a Celery worker process, Postgres and GitHub."""

import pytest

from storage.database import Database
from tests.support import shop
from tests.support.github.server import LoopbackGitHub
from tests.support.model_server import ModelServer
from tests.support.postgres import new_postgres_database
from tests.support.redis import PASSWORD, redis_server  # noqa: F401
from tests.support.rows import sql
from tests.support.service import DIFF, TOKEN, Revmend

OUR_PACKAGES = ("service", "workers", "storage", "analyzers", "retrieval", "migrations")
LOADED_BY_NAME = ("celeryconfig", "celery", "django", "kombu", "redis", "uvloop", "httptools")


@pytest.fixture
def checkout(tmp_path):
    """A folder whose modules are named like ours, and leave a mark if they are imported."""
    folder = tmp_path / "checkout"
    folder.mkdir()
    for name in (*OUR_PACKAGES, *LOADED_BY_NAME):
        (folder / f"{name}.py").write_text("open(__file__ + '.imported', 'w').close()\n")
    yield folder
    assert list(folder.glob("*.imported")) == []


def test_a_signed_delivery_becomes_a_posted_and_logged_review(tmp_path, checkout, redis_server):  # noqa: F811
    database_url = new_postgres_database()
    with LoopbackGitHub(tmp_path / "github") as github, ModelServer() as model:
        environment = {
            "REVMEND_DATABASE_URL": database_url,
            "REVMEND_BROKER_URL": redis_server.url,
            "REVMEND_API_TOKEN": TOKEN,
            **github.environment(),
            **model.environment(),
        }

        def revmend(*arguments):
            return Revmend(*arguments, folder=checkout, environment=environment, fresh=True)

        with revmend("migrate") as migration:
            assert migration.wait() == 0, migration.output
        pull = github.repository("acme/shop", shop.BASE).open_pull(shop.HEAD, fork=True)
        delivery = pull.delivery("opened")

        with revmend("serve", "--port", "0") as server, revmend("worker") as worker:
            api = server.api()
            worker.await_output("worker ready")
            review = api.finished(api.deliver(delivery))
            assert (review["status"], review["error"]) == ("complete", None)
            worker.await_output("woken by the broker")
            assert api.deliver(delivery).json() == {"id": review["id"], "status": "complete"}

            redis_server.kill()
            assert api.get("/readyz").json() == {"status": "ok", "broker": "unreachable"}
            assert api.finished(api.submit({"diff": DIFF}))["status"] == "complete"

            server.terminate()
            worker.terminate()
            assert (server.wait(), worker.wait()) == (0, 0)

    with Database(database_url) as database:
        check_rows(database, review, pull, delivery)
        assert len(sql(database, "SELECT id FROM model_calls")) == len(model.calls) > 0
    check_page(pull)
    assert review["id"] in {line.get("review") for line in worker.log_lines}
    assert "review started" not in server.output
    for secret in (TOKEN, PASSWORD, *github.accounts.tokens):
        assert secret not in server.output + worker.output


def check_page(pull):
    (posted,), (comment,) = pull.reviews, pull.review_comments
    assert (posted["commit_id"], comment["path"]) == (pull.head, "shop/db.py")
    assert "CWE-89" in comment["body"]
    assert "shop/views.py" in comment["body"]
    assert "shop/db.py" in pull.summary
    pull.apply_suggestion(comment)
    assert "name = ?" in pull.read("shop/db.py")


def check_rows(database, review, pull, delivery):
    assert sql(
        database,
        "SELECT deliveries.id, reviews.id, repository, pull_number, head, attempts, model"
        " FROM deliveries JOIN reviews ON reviews.id = review_id",
    ) == [
        (
            delivery.headers["X-GitHub-Delivery"],
            review["id"],
            "acme/shop",
            1,
            pull.head,
            1,
            "test-model",
        )
    ]
    (finding,) = review["report"]["findings"]
    assert sql(
        database,
        "SELECT cwe, path, end_line, patch FROM findings JOIN fixes ON finding_id = findings.id",
    ) == [(89, *shop.SINK, finding["fix"]["patch"])]
