import pytest

from retrieval.errors import BadInput, Unavailable
from tests.support.redis import PASSWORD, redis_server  # noqa: F401
from tests.support.waiting import wait_for
from workers.jobs.broker import QUEUE, Broker


def test_wake_ups_are_dropped_while_redis_is_down_and_resume_after(redis_server):  # noqa: F811
    def arrives():
        broker.wake()
        return redis_server.client.llen(QUEUE)

    with Broker(redis_server.url) as broker:
        wait_for(arrives, "a wake-up")
        redis_server.kill()
        for _ in range(500):
            broker.wake()
        with pytest.raises(Unavailable, match=f"broker at 127.0.0.1:{redis_server.port}"):
            broker.check()
        redis_server.start()
        wait_for(arrives, "a wake-up after the restart")


def test_a_wrong_password_is_not_repeated(redis_server):  # noqa: F811
    with pytest.raises(Unavailable, match="REVMEND_BROKER_URL") as raised:
        Broker(redis_server.url.replace(PASSWORD, "hunter2")).check()
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    "url",
    [
        "redis://:hunter2/x@127.0.0.1",
        "redis://me:1#hunter2@127.0.0.1",
        "redis://me:1?hunter2@127.0.0.1",
        "redis://:hunter2@127.0.0.1/first",
    ],
)
def test_a_malformed_url_is_refused_without_being_repeated(url):
    with pytest.raises(BadInput, match="Write redis://") as raised:
        Broker(url)
    assert "hunter2" not in str(raised.value)
