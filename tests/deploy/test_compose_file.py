"""What docker compose makes of the deployment files, where plain processes cannot show it."""

import json
import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from service.settings import load_settings, misspelled_settings
from tests.support.compose.project import clone, read_project
from tests.support.programs import ROOT, require_program
from workers.jobs.settings import Timing

ONE_SHOT = {"secrets", "migrate", "ollama-pull"}
EXAMPLES = dict(re.findall(r"^#(\w+)=(.*)", (ROOT / ".env.example").read_text(), re.MULTILINE))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return read_project(clone(tmp_path_factory.mktemp("clone")), "--profile", "*")


@pytest.fixture(scope="module")
def services(project):
    return project["services"]


def test_a_fresh_clone_needs_no_settings_and_publishes_only_the_api_on_loopback(tmp_path):
    services = read_project(clone(tmp_path))["services"]
    assert set(services) == {"secrets", "postgres", "redis", "migrate", "api", "worker"}
    published = [
        (name, port["host_ip"], port["published"])
        for name, service in services.items()
        for port in service.get("ports", ())
    ]
    assert published == [("api", "127.0.0.1", "8000")]
    assert services["api"]["command"][1:3] == ["--host", "0.0.0.0"]


def test_every_service_is_confined_and_limited(services):
    for name, service in services.items():
        assert (service["read_only"], service["cap_drop"]) == (True, ["ALL"]), name
        assert service["security_opt"] == ["no-new-privileges:true"], name
        assert {"mem_limit", "pids_limit"} <= set(service), name
        assert "cpus" in service or name == "ollama"
        assert "max-size" in service["logging"]["options"], name
        assert re.search(r":(\d|local$)", service["image"]), name
        assert ("ports" in service) == (name in ("api", "caddy")), name


def test_a_service_is_either_watched_and_restarted_or_waited_for(services):
    """`up --wait` fails on a service that ends, unless another waits for that."""
    awaited = {
        name
        for service in services.values()
        for name, wanted in service.get("depends_on", {}).items()
        if wanted["condition"] == "service_completed_successfully"
    }
    assert awaited == ONE_SHOT
    for name, service in services.items():
        is_lasting = name not in ONE_SHOT
        assert ("healthcheck" in service) == is_lasting, name
        assert (service.get("restart") == "unless-stopped") == is_lasting, name


def test_each_service_is_reached_only_by_those_that_use_it(project, services):
    def neighbours(name):
        own = set(services[name]["networks"])
        return {other for other, each in services.items() if own & set(each.get("networks", ()))}

    def is_online(name):
        networks = services[name].get("networks", ())
        return any(not project["networks"][network].get("internal") for network in networks)

    assert neighbours("postgres") == {"postgres", "redis", "migrate", "api", "worker"}
    assert neighbours("redis") == neighbours("postgres")
    assert neighbours("caddy") == {"caddy", "api"}
    assert neighbours("ollama") == {"ollama", "ollama-pull", "api", "worker"}
    offline = {name for name in services if not is_online(name)}
    assert offline == {"secrets", "postgres", "redis", "migrate"}
    (pool,) = project["networks"]["tls"]["ipam"]["config"]
    assert services["api"]["environment"]["FORWARDED_ALLOW_IPS"] == pool["subnet"]


def test_only_the_generator_can_write_a_password(services):
    writers = {
        name
        for name, service in services.items()
        for volume in service.get("volumes", ())
        if volume["source"].endswith("-secret") and not volume.get("read_only")
    }
    assert writers == {"secrets"}


def test_a_worker_is_given_the_time_to_drain(services):
    assert int(services["worker"]["stop_grace_period"].removesuffix("s")) >= Timing.drain + 10


def test_caddys_domain_gives_the_public_url(tmp_path, services):
    assert services["worker"]["environment"]["REVMEND_PUBLIC_URL"] == ""
    worker = read_project(clone(tmp_path, {"TLS_DOMAIN": "r.example.com"}))["services"]["worker"]
    assert worker["environment"]["REVMEND_PUBLIC_URL"] == "https://r.example.com"


def test_the_overrides_change_one_service_each(tmp_path, services):
    files = ["docker-compose.yml", "deploy/compose/sandbox.yml", "deploy/compose/nvidia.yml"]
    settings = {"COMPOSE_FILE": ":".join(files), "COMPOSE_PROFILES": "tls,ollama"}
    changed = read_project(clone(tmp_path, settings))["services"]
    unconfined = [name for name, each in changed.items() if "unconfined" in json.dumps(each)]
    assert unconfined == ["worker"]
    assert set(changed["worker"]["security_opt"]) > set(services["worker"]["security_opt"])
    assert len(changed["worker"]["tmpfs"]) == 1
    assert [name for name, each in changed.items() if "deploy" in each] == ["ollama"]


def test_every_example_setting_is_used_and_valid(tmp_path, monkeypatch):
    compose_file = (ROOT / "docker-compose.yml").read_text()
    own = {name for name in EXAMPLES if not name.startswith(("REVMEND_", "COMPOSE_", "SSL_"))}
    assert {name for name in own if name not in compose_file} == set()
    assert set(re.findall(r"(?<!\$)\$\{(\w+)", compose_file)) <= set(EXAMPLES)

    services = read_project(clone(tmp_path, EXAMPLES))["services"]
    assert services["secrets"]["build"]["args"]["PIP_INDEX_URL"] == EXAMPLES["PIP_INDEX_URL"]
    assert services["ollama"]["environment"]["HTTPS_PROXY"] == EXAMPLES["HTTPS_PROXY"]
    for name, value in services["worker"]["environment"].items():
        if name.startswith("REVMEND_") and not name.endswith("_FILE"):
            monkeypatch.setenv(name, value)
    assert misspelled_settings() == []
    model = load_settings().model_settings()
    puller = services["ollama-pull"]["environment"]
    assert (model.name, model.url) == (puller["MODEL"], f"http://{puller['OLLAMA_HOST']}")


@pytest.mark.parametrize(
    ("model", "code", "calls"),
    [("held", 0, "show held\n"), ("new", 0, "show new\npull new\n"), ("", 2, "")],
)
def test_only_a_model_that_ollama_lacks_is_downloaded(tmp_path, services, model, code, calls):
    (tmp_path / "calls").touch()
    (tmp_path / "ollama").write_text('#!/bin/sh\necho "$*" >>calls\n[ "$*" != "show new" ]\n')
    (tmp_path / "ollama").chmod(0o755)
    puller = services["ollama-pull"]
    done = subprocess.run(
        [*puller["entrypoint"], *puller["command"]],
        cwd=tmp_path,
        env={"PATH": f"{tmp_path}:/bin", "MODEL": model},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, (tmp_path / "calls").read_text()) == (code, calls)
    assert ("set REVMEND_MODEL" in done.stderr) == (not model)


@pytest.mark.parametrize(
    ("certificate", "expected"),
    [("", "revmend.example.com"), (EXAMPLES["TLS_CERTIFICATE"], '"key":"/etc/caddy/key.pem"')],
)
def test_caddy_reads_its_file_with_a_public_ca_and_with_your_certificate(
    tmp_path, certificate, expected
):
    adapted = subprocess.run(
        [require_program("caddy"), "adapt", "--config", ROOT / "deploy/caddy/Caddyfile"],
        env={"HOME": tmp_path, "TLS_DOMAIN": "revmend.example.com", "TLS_CERTIFICATE": certificate},
        capture_output=True,
        text=True,
        check=True,
    )
    assert expected in adapted.stdout
    assert '"internal"' not in adapted.stdout


def test_the_build_gets_all_of_the_package_and_none_of_the_operators_secrets():
    rules = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if line[0] != "#"]
    assert rules[0] == "*"
    admitted = {rule.removeprefix("!") for rule in rules if rule.startswith("!")}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert {*packages, project["project"]["readme"], "requirements.lock"} <= admitted
    for secret in map(Path, (".env", "deploy/config/app.pem", "deploy/caddy/key.pem")):
        assert not any(secret.is_relative_to(path) or secret.match(path) for path in admitted)
