import socket

import pytest

from retrieval.errors import BadInput, Unavailable
from service.api.token import stored_token
from service.cli.migrate import migrate
from service.processes.api import serve
from service.processes.worker import work
from tests.support.model_server import ModelServer, review
from tests.support.postgres import new_postgres_database
from tests.support.programs import free_port
from tests.support.redis import redis_server  # noqa: F401
from tests.support.rows import race
from tests.support.service import DIFF, Gate, Revmend, settings_of
from tests.support.waiting import wait_for


def serve_anywhere(settings):
    serve(settings, "127.0.0.1", 0)


def test_a_generated_token_is_private_and_the_same_for_everyone(tmp_path):
    (token,) = set(race(lambda: stored_token(tmp_path)))
    (file,) = tmp_path.iterdir()
    assert (file.read_text(), file.stat().st_mode & 0o777) == (f"{token}\n", 0o600)


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(BadInput, match="--port"):
        serve(settings_of(data_dir=tmp_path), *taken.getsockname())


def test_a_worker_needs_a_broker_that_answers(tmp_path):
    with pytest.raises(BadInput, match="needs REVMEND_BROKER_URL"):
        work(settings_of(data_dir=tmp_path))
    with pytest.raises(Unavailable, match="Check that Redis is up"):
        work(settings_of(data_dir=tmp_path, broker_url=f"redis://127.0.0.1:{free_port()}"))


def test_a_worker_needs_the_brokers_password_and_then_touches_its_alive_file(
    tmp_path,
    redis_server,  # noqa: F811
):
    settings = settings_of(data_dir=tmp_path, broker_url=f"redis://127.0.0.1:{redis_server.port}")
    with pytest.raises(BadInput, match="Give --alive-file a place"):
        work(settings, tmp_path / "absent/alive")
    with pytest.raises(Unavailable, match="wants a password"):
        work(settings)
    environment = {"REVMEND_BROKER_URL": redis_server.url}
    alive = tmp_path / "alive"
    with Revmend("worker", "--alive-file", str(alive), folder=tmp_path, environment=environment):
        wait_for(alive.exists, "the sign of life")


@pytest.mark.parametrize("start", [serve_anywhere, work])
def test_postgres_must_be_migrated_first(tmp_path, start):
    settings = settings_of(
        data_dir=tmp_path,
        database_url=new_postgres_database(),
        broker_url=f"redis://127.0.0.1:{free_port()}",
    )
    with pytest.raises(BadInput, match="Run `revmend migrate`"):
        start(settings)
    assert migrate(settings).startswith("Migrated the Postgres database")
    assert migrate(settings).startswith("Nothing to do")


def test_a_killed_service_resumes_its_job_on_restart_and_sigterm_lets_it_finish(tmp_path):
    first_call, second_call = Gate(), Gate()
    with ModelServer(first_call, second_call, review()) as model:
        environment = {"REVMEND_DATA_DIR": str(tmp_path / "data"), **model.environment()}

        def started(fresh=False):
            return Revmend(
                "serve", "--port", "0", folder=tmp_path, environment=environment, fresh=fresh
            )

        with started() as killed:
            token_file = killed.await_output(r'The API token is in (.+?)"')[1]
            token = (tmp_path / token_file).read_text().strip()
            review_id = killed.api(token).submit({"diff": DIFF}).json()["id"]
            first_call.await_call()
        first_call.open()

        with started(fresh=True) as restarted:
            restarted.await_output("it was interrupted")
            second_call.await_call()
            assert restarted.api(token).get(f"/reviews/{review_id}").json()["status"] == "running"
            restarted.terminate()
            restarted.await_output("stopping")
            second_call.open()
            assert restarted.wait() == 0

    ended = [line for line in restarted.log_lines if line["event"] == "review finished"]
    assert [(line["review"], line["status"]) for line in ended] == [(review_id, "complete")]
    assert token not in killed.output + restarted.output
