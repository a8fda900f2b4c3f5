from threading import Event

from storage.reviews import list_reviews
from storage.scope import EVERYTHING
from tests.support.rows import claim, sql
from tests.support.service import DIFF, Gate
from tests.support.waiting import wait_for
from workers.jobs.request import DiffSource
from workers.jobs.runner_name import runner_name

SOURCE = DiffSource(DIFF, {})


def test_the_sweeper_finds_a_job_nobody_was_woken_for_and_an_expired_lease(jobs):
    abandoned = jobs.submit(SOURCE)
    claim(jobs.database, seconds=0.2, runner="another")
    with jobs.runner():
        unannounced = jobs.submit(SOURCE)
        assert jobs.await_status(unannounced, "complete").attempts == 1
        assert jobs.await_status(abandoned, "complete").attempts == 2


def test_jobs_fill_the_slots_and_no_more_and_keep_their_leases_alive(jobs, model):
    model.script = [gate := Gate()]
    jobs.configure(slots=2)
    *_, last = [jobs.submit(SOURCE) for _ in range(3)]
    expiries = "SELECT lease_expires_at FROM reviews WHERE lease IS NOT NULL"
    with jobs.runner() as runner:
        wait_for(lambda: len(model.calls) == 2, "two jobs to run")
        runner.run_due()
        before = set(sql(jobs.database, expiries))
        wait_for(lambda: before.isdisjoint(sql(jobs.database, expiries)), "heartbeats")
        assert jobs.row(last).status == "queued"
        gate.open()
        jobs.await_status(last, "complete")


def test_draining_finishes_the_running_job_and_starts_no_other(jobs, model):
    model.script = [gate := Gate()]
    jobs.submit(SOURCE)
    jobs.submit(SOURCE)
    with jobs.runner() as runner:
        gate.await_call()
        runner.stop_claiming()
        gate.open()
        assert runner.drain()
    assert [row.status for row in list_reviews(jobs.database, scope=EVERYTHING, limit=2)] == [
        "queued",
        "complete",
    ]


def test_a_job_too_slow_for_the_drain_is_handed_back(jobs, model):
    model.script = [gate := Gate()]
    jobs.retime(drain=0)
    review_id = jobs.submit(SOURCE)
    with jobs.runner() as runner:
        gate.await_call()
        assert not runner.drain()
        gate.open()
        wait_for(runner.drain, "the job's thread to end")
    row = jobs.row(review_id)
    assert (row.status, row.attempts, row.report) == ("queued", 0, None)


def test_a_name_passes_to_a_successor_but_not_to_a_neighbour(tmp_path):
    with runner_name(tmp_path) as first, runner_name(tmp_path) as neighbour:
        assert first != neighbour
    with runner_name(tmp_path) as successor:
        assert successor == first


def test_a_job_whose_post_is_under_way_keeps_its_lease_through_the_drain(jobs, github, pull):
    arrived, answered = Event(), Event()

    def hold_the_summary(handler, serve):
        if handler.command == "POST" and handler.path.endswith("/comments"):
            arrived.set()
            answered.wait(30)
        serve()

    github.meddle = hold_the_summary
    jobs.retime(drain=0)
    jobs.deliver(pull)
    with jobs.runner() as runner:
        assert arrived.wait(30)
        assert not runner.drain()
        successor = claim(jobs.database, runner="another")
        answered.set()
        wait_for(runner.drain, "the job's thread to end")
    assert (successor, len(pull.comments)) == (None, 1)


def test_the_alive_file_is_touched_only_once_the_database_has_taken_note(jobs, tmp_path):
    sql(jobs.database, "ALTER TABLE runners RENAME TO away")
    with jobs.runner(alive := tmp_path / "alive"):
        jobs.await_status(jobs.submit(SOURCE), "complete")
        assert not alive.exists()
        sql(jobs.database, "ALTER TABLE away RENAME TO runners")
        wait_for(alive.exists, "the sign of life")
