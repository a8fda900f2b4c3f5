"""The service goes on after a backup, loses its database, and starts again from that backup."""

import io
import subprocess
from contextlib import contextmanager

from storage.backup.restoring import restore_backup
from storage.backup.saving import save_backup
from storage.database import Database
from storage.schema import upgrade
from tests.support.github.conversation import grant, replies, say
from tests.support.github.fixtures import github  # noqa: F401
from tests.support.jobs import open_jobs
from tests.support.life import Life, finding_comments, threads
from tests.support.model_server import ModelServer, finding, review
from tests.support.postgres import FOLDERS, new_postgres_database
from tests.support.programs import require_program
from tests.support.rows import claim, sql
from workers.jobs.catching_up import catch_up

INJECTION = """import sqlite3

from flask import request


def find(connection: sqlite3.Connection):
    name = request.args["name"]
    return connection.execute(f"SELECT id FROM users WHERE name = '{name}'").fetchall()
"""
TOTAL = "def total(items):\n    return sum(items[:-1])\n"
REWORDED = {"title": "One item is never added", "explanation": "The slice stops one short."}


def run_client(program, *arguments):
    command = [require_program(program, *FOLDERS), *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def restored_both_ways(url, folder):
    """The URLs of two databases that stay as this one is now."""
    own, dumped = f"sqlite:///{folder}/restored.db", new_postgres_database()
    file = io.BytesIO()
    with Database(url) as database, Database(own) as restored:
        save_backup(database, file)
        restore_backup(restored, io.BytesIO(file.getvalue()))
    run_client("pg_dump", f"--file={folder}/dump.sql", url)
    run_client("psql", f"--file={folder}/dump.sql", "--set=ON_ERROR_STOP=1", dumped)
    return dumped, own


@contextmanager
def running(url, folder, github, model):  # noqa: F811
    settings = {"github": github.settings(), "model": model.settings(window=32_000)}
    with Database(url) as database, open_jobs(database, folder, **settings) as jobs:
        upgrade(database)
        jobs.retime(backoff=(600, 600))
        yield Life(jobs)


def finish_everything(life):
    """As if every lease had run out and every pause were over."""
    database, long_ago = life.jobs.database, "'2001-01-01 00:00:00'"
    sql(database, "UPDATE reviews SET status = 'queued', lease = NULL WHERE status = 'running'")
    life.settle()
    while sql(
        database, f"UPDATE errands SET due_at = {long_ago} WHERE status != 'done' RETURNING 1"
    ):
        life.settle()


def posted(pull):
    repository = pull.repository
    posts = (pull.comments, pull.reviews, pull.review_comments, repository.check_runs)
    return [[post["id"] for post in each] for each in posts], list(repository.pulls)


def test_nothing_is_posted_twice_and_what_was_said_since_holds_again(github, tmp_path):  # noqa: F811
    url, sent, wording = new_postgres_database(), {}, {}
    github.accounts.permissions["contents"] = "write"
    repository = github.repository(files={".revmend.toml": 'fail_on = "high"\n'})
    grant(repository, "maintainer")
    pull = repository.open_pull({"app.py": INJECTION, "cart.py": TOTAL})

    def deliver(delivery):
        life.receive(delivery)
        github.webhook.note(delivery, 202)
        sent[delivery.headers["X-GitHub-Delivery"]] = delivery

    def happen(delivery):
        deliver(delivery)
        life.settle()

    def thread(path):
        (comment,) = (each for each in finding_comments(pull) if each["path"] == path)
        return comment

    with ModelServer(lambda call: review(finding("cart.py", 2, **wording))) as model:
        with running(url, tmp_path, github, model) as life:
            deliver(pull.delivery("opened"))
            lease = claim(life.jobs.database)
            for command in ("/revmend fix", "/revmend explain"):
                deliver(say(pull, command))
            catch_up(life.jobs.database, life.jobs.resources, "runner")
            backups = restored_both_ways(url, tmp_path)

            life.jobs.attempt(lease)
            life.settle()
            repository.pulls[2].close()
            pull.push({"more.py": INJECTION.replace("users", "orders")})
            happen(pull.delivery("synchronize"))
            happen(say(pull, "/revmend dismiss the name is checked", thread=thread("more.py")))
            happen(say(pull, "That is intended.", thread=thread("cart.py")))
            happen(say(pull, "/revmend dismiss app.py:8 only we call it"))
            happen(say(pull, "/revmend fix", login="stranger"))
            for command in ("/revmend review", "/revmend pause"):
                happen(say(pull, command))
        before, standing = posted(pull), threads(pull)
        assert (len(standing), len(replies(pull)), pull.conclusion) == (3, 8, "success")
        conclusions = [run["conclusion"] for run in repository.check_runs]

        wording.update(REWORDED)
        for number, url in enumerate(backups):
            github.webhook.redelivered.clear()
            # As if the database had been lost in the middle of that review.
            pull.checks[-1].update(status="in_progress", conclusion=None)
            with running(url, tmp_path / str(number), github, model) as life:
                catch_up(life.jobs.database, life.jobs.resources, "runner", early=True)
                assert github.webhook.redelivered == list(sent)[3:]
                for guid in (*github.webhook.redelivered, *sent):
                    life.receive(sent[guid])
                finish_everything(life)
                assert (posted(pull), threads(pull)) == (before, standing)
                assert [run["conclusion"] for run in repository.check_runs] == conclusions
                assert sql(life.jobs.database, "SELECT paused FROM pulls") == [(True,)]

        with running(backups[-1], tmp_path / "1", github, model) as life:
            pull.push({"README.md": "A shop.\n"})
            happen(say(pull, "/revmend resume"))
        assert (threads(pull), len(replies(pull))) == (standing, 9)
        assert (len(pull.checks), pull.conclusion) == (1, "success")


def test_a_waiver_waits_for_the_later_push_that_is_sent_again_after_it(github, tmp_path):  # noqa: F811
    repository = github.repository(files={".revmend.toml": 'fail_on = "high"\n'})
    grant(repository, "maintainer")
    pull = repository.open_pull({"app.py": INJECTION})
    with ModelServer(lambda call: review()) as model:
        with running(f"sqlite:///{tmp_path}/lost.db", tmp_path, github, model) as life:
            opened = pull.delivery("opened")
            life.live(opened)
            waiver = say(pull, "/revmend dismiss only we call it", thread=finding_comments(pull)[0])
            life.live(waiver)
            pull.push({"README.md": "A shop.\n"})
            pushed = pull.delivery("synchronize")
            life.live(pushed)

        with running(f"sqlite:///{tmp_path}/restored.db", tmp_path / "new", github, model) as life:
            for delivery in (opened, waiver, pushed):
                life.live(delivery)
            finish_everything(life)
            assert sql(life.jobs.database, "SELECT action FROM audit_log") == [("waived",)]
            assert sql(life.jobs.database, "SELECT reason FROM learnings") == [("only we call it",)]
    assert (pull.conclusion, len(replies(pull))) == ("success", 1)
