import socket
from dataclasses import replace

from fastapi.testclient import TestClient

from analyzers.version import VERSION
from service.api import monitoring
from service.api.app import create_app
from service.cli.migrate import migrate
from storage.database import Database
from tests.support.github.hosted import signed_delivery
from tests.support.monitoring import samples_of
from tests.support.postgres import new_postgres_database
from tests.support.programs import free_port
from tests.support.rows import sql
from tests.support.service import DIFF, Api, backend_of, embedded, settings_of
from tests.support.waiting import wait_for
from workers.jobs.broker import Broker
from workers.jobs.settings import JobSettings


def test_probes_need_no_token(api):
    with Api(api.base_url, token=None) as stranger:
        assert stranger.get("/healthz").json() == {"status": "ok"}
        assert stranger.get("/readyz").json() == {"status": "ok", "broker": "none"}


def test_metrics_follow_the_work_and_name_no_repository(api):
    api.finished(api.submit({"diff": DIFF}))
    api.get("/reviews", params={"repository": "acme/secret-plan"})
    api.get("/acme/secret-plan")
    api.deliver(signed_delivery("ping", {}, secret="another"))
    wait_for(lambda: samples_of(api.get("/metrics").text)["revmend_worker_slots",], "the runner")
    text = api.get("/metrics").text
    samples = samples_of(text)
    assert samples["revmend_reviews_total", "complete"] == 1
    assert samples["revmend_reviews_total", "failed"] == 0
    assert samples["revmend_review_duration_seconds_bucket", "7200.0"] == 1
    assert samples["revmend_http_responses_total", "401", "webhook"] == 1
    assert samples["revmend_workers", VERSION] == samples["revmend_database_up",] == 1
    assert samples["revmend_disk_size_bytes", "worker"] == samples["revmend_disk_size_bytes", "api"]
    assert "secret-plan" not in text
    assert "broker" not in text


def test_metrics_come_though_the_database_hangs_and_redis_is_gone(tmp_path, monkeypatch):
    monkeypatch.setattr(monitoring, "_PATIENCE_SECONDS", 0.2)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        Database(f"postgresql://revmend@127.0.0.1:{silent.getsockname()[1]}/revmend") as database,
    ):
        backend = backend_of(database, JobSettings(data_dir=tmp_path, cache_dir=tmp_path))
        backend = replace(backend, broker=Broker(f"redis://127.0.0.1:{free_port()}"))
        samples = samples_of(TestClient(create_app(backend)).get("/metrics").text)
    assert (samples["revmend_database_up",], samples["revmend_broker_up",]) == (0, 0)
    assert ("revmend_worker_slots",) not in samples


def test_readiness_follows_the_schema_and_the_database(tmp_path):
    url = new_postgres_database()
    server, name = url.rsplit("/", 1)
    migrate(settings_of(data_dir=tmp_path, database_url=url))
    with embedded(data_dir=tmp_path, database_url=url) as api, Database(url) as database:
        sql(database, "UPDATE alembic_version SET version_num = '9999'")
        assert "schema" in api.get("/readyz").json()["detail"]

        with Database(f"{server}/postgres") as admin:
            sql(admin, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            connections = f"pg_stat_activity WHERE datname = '{name}'"
            sql(admin, f"SELECT pg_terminate_backend(pid, 5000) FROM {connections}")
        for response in (api.get("/readyz"), api.submit({"diff": DIFF})):
            assert (response.status_code, response.headers["Retry-After"]) == (503, "5")
            assert name not in response.text
        assert api.get("/healthz").status_code == 200
        samples = samples_of(api.get("/metrics").text)
        assert samples["revmend_database_up",] == 0
        assert samples["revmend_http_responses_total", "503", "api"] == 1


def test_a_load_balancer_may_probe_with_head(api):
    assert [api.head(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
