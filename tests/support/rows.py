"""Reviews put straight into a database, and SQL to look at them."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

from sqlalchemy import text

from storage.leases import claim_next
from storage.reviews import NewReview, submit


def new_row(**fields):
    return NewReview(**{"request": {}, "profile": "balanced", "strategy": "graph", **fields})


def queued(database, **fields):
    return submit(database, new_row(**fields)).id


def claim(database, seconds=600, runner="runner"):
    return claim_next(database, runner, timedelta(seconds=seconds))


def running(database, **fields):
    """The lease of a new review. No other may be due."""
    queued(database, **fields)
    return claim(database)


def sql(database, statement):
    with database.writing() as session:
        result = session.execute(text(statement))
        return [tuple(row) for row in result] if result.returns_rows else None


def race(action, threads=6):
    """The results of `action`, started on several threads at the same moment."""
    barrier = Barrier(threads)

    def run(_):
        barrier.wait()
        return action()

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(run, range(threads)))
