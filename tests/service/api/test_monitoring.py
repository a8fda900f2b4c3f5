from prometheus_client.parser import text_string_to_metric_families

from service.processes import migrate
from storage.database import Database
from tests.support.postgres import new_postgres_database
from tests.support.rows import queued, sql
from tests.support.service import DIFF, Api, embedded, settings_of


def test_probes_need_no_token(api):
    with Api(api.base_url, token=None) as stranger:
        assert stranger.get("/healthz").json() == {"status": "ok"}
        assert stranger.get("/readyz").json() == {"status": "ok", "broker": "none"}


def test_metrics_count_what_other_processes_stored_and_name_no_repository(api, root):
    with Database(f"sqlite:///{root}/data/revmend.db") as database:
        queued(database, repository="acme/secret-plan")
        sql(database, "UPDATE reviews SET status = 'partial', input_tokens = 12, lease = NULL")
    text = api.get("/metrics").text
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["revmend_reviews", "partial"] == 1
    assert samples["revmend_reviews", "queued"] == 0
    assert samples["revmend_model_tokens", "input"] == 12
    assert "secret-plan" not in text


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


def test_a_load_balancer_may_probe_with_head(api):
    assert [api.head(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
