from datetime import timedelta

import pytest

from storage.leases import LeaseLost, requeue_expired, requeue_left_by
from storage.postings import keep_turn, take_turn
from storage.pulls import PullKey
from storage.reviews import get_review, get_status
from tests.support.rows import claim, queued, race, running

PULL = {"repository": "acme/shop", "pull_number": 1}


def test_each_review_is_claimed_once_and_the_oldest_first(database):
    first, *rest = [queued(database) for _ in range(4)]
    assert claim(database).review_id == first
    leases = race(lambda: claim(database))
    assert sorted(lease.review_id for lease in leases if lease) == sorted(rest)


def test_only_an_expired_lease_is_requeued(database):
    running(database)
    silent = queued(database)
    claim(database, seconds=-1)
    assert requeue_expired(database) == [silent]
    assert claim(database).load().attempts == 2


def test_a_holder_that_was_replaced_can_do_nothing(database):
    review_id = queued(database, **PULL)
    paused = claim(database, seconds=-1)
    requeue_expired(database)
    claim(database)
    for action in (
        paused.renew,
        paused.load,
        paused.begin_posting,
        paused.hand_back,
        lambda: paused.pin_head(1, "a", ""),
        lambda: paused.finish("complete"),
        lambda: paused.retry(timedelta(), ""),
    ):
        with pytest.raises(LeaseLost):
            action()
    assert get_status(database, review_id) == "running"


def test_renewing_moves_the_expiry(database):
    lease = running(database)
    before = lease.load().lease_expires_at
    lease.renew()
    assert lease.load().lease_expires_at > before


def test_a_retry_waits_for_its_time_and_shows_its_cause(database):
    lease = running(database)
    lease.retry(timedelta(hours=1), "GitHub is down.")
    review = get_review(database, lease.review_id)
    assert (review.status, review.error, claim(database)) == ("queued", "GitHub is down.", None)


def test_handing_back_costs_no_attempt(database):
    running(database).hand_back()
    assert claim(database).load().attempts == 1


def test_a_dead_runner_loses_only_its_own_reviews(database):
    left, _ = queued(database), queued(database)
    claim(database, runner="dead")
    claim(database, runner="alive")
    assert requeue_left_by(database, "dead") == [left]


def test_the_current_head_supersedes_only_earlier_reviews_of_other_heads(database):
    posting = running(database, head="old", **PULL)
    posting.begin_posting()
    outdated = running(database, head="old", **PULL)
    waiting = running(database, head="old", **PULL)
    waiting.retry(timedelta(hours=1), "Later.")
    running(database, head="new", **PULL)
    running(database, head="old", repository="acme/shop", pull_number=2)
    running(database, head="old", repository="acme/other", pull_number=1)
    current = running(database, head="new", **PULL)
    queued(database, head="newer still", **PULL)

    assert set(current.pin_head(1, "new", "")) == {outdated.review_id, waiting.review_id}
    assert get_status(database, outdated.review_id) == "superseded"
    with pytest.raises(LeaseLost):
        outdated.renew()


def test_reviews_of_one_pull_request_post_in_turn(database):
    leases = [running(database, **PULL) for _ in range(4)]
    unused = iter(leases)
    assert sum(race(lambda: next(unused).begin_posting(), threads=4)) == 1
    assert running(database, repository="acme/shop", pull_number=2).begin_posting()

    leases.sort(key=lambda lease: lease.load().posting)
    leases[-1].finish("complete")
    assert leases[0].begin_posting()


def test_an_expired_turn_is_lost_for_good_once_a_review_has_had_it(database):
    key, expired = PullKey("acme/shop", 1), timedelta(seconds=-1)
    assert take_turn(database, key, "errand", expired)
    keep_turn(database, key, "errand", expired)
    lease = running(database, **PULL)
    assert lease.begin_posting()
    lease.finish("complete")
    with pytest.raises(LeaseLost):
        keep_turn(database, key, "errand", expired)
