"""The services of docker-compose.yml as plain processes, on the manual's commands."""

import json
import os
import re
import ssl
import stat
from pathlib import Path

import httpx
import psycopg
import pytest
import redis

from service.api.bodies import MAX_BODY_MEBIBYTES
from tests.support import shop
from tests.support.compose.stack import plain_stack
from tests.support.github.hosted import signed_delivery
from tests.support.github.server import LoopbackGitHub
from tests.support.programs import ROOT
from tests.support.service import DIFF, Api
from tests.support.waiting import wait_for

# Loopback addresses: Caddy's own is in the subnet, and so is the neighbour's.
TLS_SUBNET, NEIGHBOUR, STRANGER = "127.0.0.0/30", "127.0.0.2", "127.0.0.9"
CLAIMED = "203.0.113.7"


def commands_under(heading):
    """Those of the first shell block below a heading of the deployment guide."""
    section = (ROOT / "docs/deployment.md").read_text().split(f"# {heading}\n")[1]
    return re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1].splitlines()


def test_the_services_take_a_webhook_to_a_posted_review_and_outlive_new_passwords(tmp_path):
    with LoopbackGitHub(tmp_path / "github") as github:
        settings = github.environment()
        files = {"app.pem": settings.pop("REVMEND_GITHUB_PRIVATE_KEY")}
        settings |= {
            "REVMEND_GITHUB_PRIVATE_KEY_FILE": "/etc/revmend/app.pem",
            "COMPOSE_PROFILES": "tls",
            "TLS_DOMAIN": "localhost",
            "TLS_CERTIFICATE": "internal",
            "TLS_SUBNET": TLS_SUBNET,
            "REVMEND_WORKER_NICE": "0",
        }
        with plain_stack(settings, files) as stack:
            stack.up(worker=2)
            check_users_and_files(stack)
            token = stack.obey(commands_under("Sign in")[0]).strip()
            (port,) = stack.services["api"]["ports"]
            with Api(f"http://127.0.0.1:{stack.ports[str(port['target'])]}", token) as api:
                check_review(stack, github, api)
                check_caddy(stack, api)
                check_secrecy(stack, [token, *passwords(stack)])
                check_scaling_down(stack)
                old = check_new_passwords(stack)
                assert api.get("/readyz").json() == {"status": "ok", "broker": "ok"}
                assert api.finished(api.submit({"diff": DIFF}))["status"] == "complete"
            check_secrecy(stack, [token, *old, *passwords(stack)])
            check_that_health_checks_can_fail(stack)


def containers_of(stack):
    return [container for group in stack.containers.values() for container in group]


def passwords(stack):
    volumes = ("postgres-secret", "redis-secret")
    return [(stack.volume(name) / "password").read_text().strip() for name in volumes]


def client_at(address, url, **options):
    transport = httpx.HTTPTransport(local_address=address, **options)
    return httpx.Client(base_url=url, transport=transport, timeout=30, trust_env=False)


def through_caddy(stack):
    """A stranger's client, which trusts only Caddy's own CA."""
    certificates = stack.volume("caddy") / "caddy"
    wait_for(lambda: list(certificates.glob("certificates/*/localhost/*.json")), "a certificate")
    trust = ssl.create_default_context(cafile=certificates / "pki/authorities/local/root.crt")
    return client_at(STRANGER, f"https://localhost:{stack.ports['443']}", verify=trust)


def check_users_and_files(stack):
    for container in containers_of(stack):
        if container.process.poll() is None:
            status = Path(f"/proc/{container.process.pid}/status").read_text()
            assert "Uid:\t0\t" not in status
    worker = stack.containers["worker"][0]
    assert worker.execute(["touch", "/opt/revmend/bin/probe"]).returncode != 0
    assert worker.execute(["touch", "/data/probe", "/tmp/probe"]).returncode == 0
    for file in stack.volume("postgres-secret").parent.glob("*-secret/*"):
        assert stat.S_IMODE(file.stat().st_mode) == 0o640


def check_review(stack, github, api):
    pull = github.repository("acme/shop", shop.BASE).open_pull(shop.HEAD)
    body, headers = pull.delivery("opened")
    with through_caddy(stack) as client:
        review = api.finished(client.post("/webhooks/github", content=body, headers=headers))
    assert (review["status"], review["error"]) == ("complete", None)
    (posted,), (comment,) = pull.reviews, pull.review_comments
    assert (posted["commit_id"], comment["path"]) == (pull.head, "shop/db.py")
    assert "CWE-89" in comment["body"]
    assert "shop/db.py" in pull.summary

    workers = stack.containers["worker"]
    wait_for(lambda: any("woken by the broker" in each.output for each in workers), "a wake-up")
    with psycopg.connect((stack.volume("postgres-secret") / "url").read_text().strip()) as database:
        assert database.execute("SELECT count(*) FROM runners").fetchone() == (2,)


def check_caddy(stack, api):
    assert "revmend_" in api.get("/metrics").text
    with through_caddy(stack) as client:
        for path in ("/metrics", "/metrics/", "/%6detrics"):
            assert client.get(path).status_code == 404
        assert "__Host-" in client.get("/").headers["set-cookie"]
        body, headers = signed_delivery("ping", {"zen": "x" * (MAX_BODY_MEBIBYTES * 2**20 - 100)})
        assert client.post("/webhooks/github", content=body, headers=headers).is_success
        assert address_seen(stack, client) == STRANGER
    for address, seen in ((STRANGER, STRANGER), (NEIGHBOUR, CLAIMED)):
        with client_at(address, api.base_url) as client:
            assert address_seen(stack, client) == seen


def address_seen(stack, client):
    """By the API, when the client claims to forward for another."""
    client.post("/ui/sign-in", data={"token": "wrong"}, headers={"X-Forwarded-For": CLAIMED})
    lines = stack.containers["api"][0].output.splitlines()
    return json.loads([line for line in lines if "sign-in refused" in line][-1])["address"]


def check_new_passwords(stack):
    """Gives the old ones."""
    old = passwords(stack)
    volumes = ("postgres-secret", "redis-secret")
    database, broker = ((stack.volume(name) / "url").read_text().strip() for name in volumes)
    (stack.volume("redis-secret") / "redis.conf").unlink()
    assert stack.obey("docker compose run --rm secrets") == ""
    assert passwords(stack) == old
    assert old[1] in (stack.volume("redis-secret") / "redis.conf").read_text()

    for command in commands_under("Passwords"):
        stack.obey(command)
    assert len({*old, *passwords(stack)}) == 4
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(database)
    with (
        pytest.raises(redis.AuthenticationError),
        redis.Redis.from_url(broker, retry=None) as client,
    ):
        client.ping()
    return old


def check_secrecy(stack, secrets):
    for each in containers_of(stack):
        shown = f"{each.process.args} {each.environment} {each.output}"
        assert [secret for secret in secrets if secret in shown] == []


def check_scaling_down(stack):
    stopped = stack.containers["worker"].pop()
    (other,) = stack.containers["worker"]
    assert stopped.stop() == 0
    for file in (stopped.root / "tmp").iterdir():
        an_age_ago = file.stat().st_mtime - 90
        os.utime(file, (an_age_ago, an_age_ago))
    assert (stopped.is_healthy(), other.is_healthy()) == (False, True)


def check_that_health_checks_can_fail(stack):
    for name in ("caddy", "redis", "postgres"):
        (container,) = stack.containers[name]
        container.kill()
        assert not container.is_healthy(), name
    assert not stack.containers["api"][0].is_healthy()
