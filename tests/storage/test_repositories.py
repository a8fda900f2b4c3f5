"""Moving a repository's rows to another name."""

from datetime import timedelta

import pytest

from retrieval.errors import Unavailable
from storage.errands import claim_errand
from storage.leases import LeaseLost, requeue_expired
from storage.pulls import PullKey, note_pull
from storage.repositories import StaleName, names_of, note_name
from storage.retention.purges import begin_purge, delete_purged_reviews, last_purged_at
from storage.spending import Account
from tests.support.canary import let_pass
from tests.support.rows import claim, queued, sql


def name(database, repository_id, present):
    note_name(database, repository_id, present, last_purged_at(database))


def test_two_repositories_can_swap_their_names(database):
    for repository_id, first in ((1, "acme/a"), (2, "acme/b")):
        name(database, repository_id, first)
        note_pull(database, PullKey(first, 1), "open", f"author-{repository_id}", "head")
    name(database, 1, "acme/b")
    name(database, 2, "acme/a")
    assert sql(database, "SELECT repository, author FROM pulls ORDER BY 1") == [
        ("acme/a", "author-2"),
        ("acme/b", "author-1"),
    ]


def test_work_that_runs_during_a_move_can_store_nothing_under_the_old_name(database):
    name(database, 1, "acme/a")
    queued(database, repository="acme/a", repository_id=1)
    lease = claim(database)
    name(lease.database, 1, "acme/b")
    with pytest.raises(LeaseLost):
        note_pull(lease.database, PullKey("acme/a", 1), "open", "author", "head")
    assert sql(database, "SELECT repository, lease, attempts FROM reviews") == [("acme/b", None, 0)]


def test_nothing_is_moved_into_a_name_that_is_being_purged(database):
    name(database, 1, "acme/a")
    begin_purge(database, "acme/b", None, None)
    with pytest.raises(Unavailable, match="still being deleted"):
        name(database, 1, "acme/b")
    claim_errand(database, timedelta(minutes=1)).finish()
    name(database, 1, "acme/b")
    assert names_of(database, [1]) == {"acme/b"}


def test_a_review_that_a_move_has_stopped_is_not_said_to_be_killed(database):
    name(database, 1, "acme/a")
    queued(database, repository="acme/a", repository_id=1)
    claim(database)
    name(database, 1, "acme/b")
    let_pass(database, 1)
    requeue_expired(database)
    assert sql(database, "SELECT status, error FROM reviews") == [("queued", None)]


def test_a_slow_reply_undoes_no_move_and_only_its_own_names_count(database):
    name(database, 1, "acme/a")
    before_asking = last_purged_at(database)
    name(database, 1, "acme/b")
    with pytest.raises(StaleName):
        note_name(database, 1, "acme/a", before_asking)
    note_name(database, 1, "acme/c", before_asking)
    assert names_of(database, [1]) == {"acme/c"}


def test_a_purge_that_another_has_finished_spares_what_is_then_moved_in(database):
    name(database, 1, "acme/a")
    queued(database, repository="acme/a", repository_id=1)
    queued(database, repository="acme/b")
    begin_purge(database, "acme/b", None, None)
    paused = delete_purged_reviews(database, "acme/b")
    next(paused)
    claim_errand(database, timedelta(minutes=1)).finish()
    name(database, 1, "acme/b")
    assert list(paused) == []
    assert sql(database, "SELECT repository_id FROM reviews") == [(1,)]


def test_what_one_review_has_spent_under_two_names_is_added_up(database):
    name(database, 1, "acme/a")
    for spent_under, spender, tokens in (("a", "one", 1), ("b", "one", 20), ("a", "two", 300)):
        Account(database, f"acme/{spent_under}", spender).reserve(tokens, None, None)
    name(database, 1, "acme/b")
    assert sql(database, "SELECT repository, spender, tokens FROM spending ORDER BY 2") == [
        ("acme/b", "one", 21),
        ("acme/b", "two", 300),
    ]
