"""Jobs without the API in front of them."""

from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

from storage.errands import claim_errand
from storage.reviews import get_review, submit
from tests.support.indexing import PARSERS
from tests.support.rows import claim, sql
from tests.support.waiting import wait_for
from workers.errands.attempt import run_errand
from workers.jobs.job import run_job
from workers.jobs.request import JobRequest, PullSource, new_review
from workers.jobs.resources import open_resources
from workers.jobs.runner import Runner
from workers.jobs.settings import JobSettings, Timing


@contextmanager
def open_jobs(database, folder, **settings):
    settings = JobSettings(
        data_dir=folder / "data",
        cache_dir=folder / "data" / "cache",
        local_roots=(folder,),
        git_hosts=("127.0.0.1",),
        timing=Timing(heartbeat=0.1, sweep=0.1, backoff=(0, 0), pause=0.1),
        **settings,
    )
    with open_resources(settings, database, "runner") as resources:
        yield Jobs(database, replace(resources, parsers=PARSERS))


class Jobs:
    def __init__(self, database, resources):
        self.database = database
        self.resources = resources

    @property
    def settings(self):
        return self.resources.settings

    def configure(self, **settings):
        self.resources = replace(self.resources, settings=replace(self.settings, **settings))

    def retime(self, **timing):
        self.configure(timing=replace(self.settings.timing, **timing))

    def submit(self, source, **columns):
        new = new_review(JobRequest(source), self.settings.github)
        return submit(self.database, replace(new, **columns)).id

    def deliver(self, pull, head=None):
        return self.submit(PullSource(pull.address, post=True), head=head or pull.head)

    def attempt(self, lease=None):
        """Runs the next due job once, and gives its row."""
        lease = lease or claim(self.database)
        run_job(lease, self.resources)
        return self.row(lease.review_id)

    def run_errands(self):
        """Runs errands until none is due, and gives the errors of those that have failed."""
        while errand := claim_errand(self.database, timedelta(minutes=10)):
            run_errand(errand, self.resources)
        failed = sql(self.database, "SELECT error FROM errands WHERE status = 'failed'")
        return [error for (error,) in failed]

    @contextmanager
    def runner(self, alive_file=None):
        runner = Runner(self.database, self.resources, "runner", alive_file)
        runner.start()
        try:
            yield runner
        finally:
            runner.drain()

    def row(self, review_id):
        return get_review(self.database, review_id)

    def await_status(self, review_id, status):
        wait_for(lambda: self.row(review_id).status == status, f"the review to be {status}")
        return self.row(review_id)
