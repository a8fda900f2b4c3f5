"""action.yml's own scripts, run as a runner runs them, and the example workflow."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.support import shop
from tests.support.github.accounts import WORKFLOW_LOGIN
from tests.support.github.fixtures import github  # noqa: F401
from tests.support.programs import ROOT, require_program

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
EXAMPLE = ROOT / "deploy/examples/revmend.yml"
EXPRESSION = re.compile(r"\$\{\{ (\S+) \}\}")


def run_step(name, temp, context=None, **environment):
    """An expression that `context` lacks is an error."""
    step = STEPS[name]
    context = {f"inputs.{each}": "" for each in ACTION["inputs"]} | (context or {})
    context["runner.temp"] = str(temp)

    def filled(text):
        return EXPRESSION.sub(lambda match: context[match[1]], text)

    variables = {name: filled(value) for name, value in step.get("env", {}).items()}
    runner = {
        "PATH": os.environ["PATH"],
        "RUNNER_TEMP": str(temp),
        "GITHUB_OUTPUT": str(temp / "output"),
        "GITHUB_STEP_SUMMARY": str(temp / "summary"),
    }
    (temp / "output").write_text("")
    return subprocess.run(
        [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        cwd=filled(step["working-directory"]),
        env=runner | environment | variables,
        capture_output=True,
        text=True,
    )


def outputs(temp):
    return dict(line.split("=", 1) for line in (temp / "output").read_text().splitlines())


def test_no_script_holds_an_expression_or_names_the_token():
    workflow = yaml.safe_load(EXAMPLE.read_text())
    steps = [*STEPS.values(), *(step for job in workflow["jobs"].values() for step in job["steps"])]
    scripts = [step["run"] for step in steps if "run" in step]
    assert len(scripts) == len(STEPS)
    assert not [script for script in scripts if "${{" in script or "GITHUB_TOKEN" in script]


def test_the_review_step_posts_and_gives_its_outputs(github, tmp_path):  # noqa: F811
    pull = github.repository(files=shop.BASE).open_pull(shop.HEAD, fork=True)
    temp, workspace = tmp_path / "a temp", tmp_path / "workspace"
    (temp / "revmend").mkdir(parents=True)
    (temp / "revmend/venv").symlink_to(sys.prefix)
    workspace.mkdir()
    (workspace / "sitecustomize.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    context = {
        "github.server_url": github.url,
        "github.event.pull_request.html_url": pull.url,
        "inputs.token": github.accounts.workflow_token(pull_requests="read"),
    }

    unposted = run_step("review", temp, context, PYTHONPATH=str(workspace))
    assert (unposted.returncode, outputs(temp)["posted"]) == (0, "false"), unposted.stdout
    assert unposted.stdout.splitlines()[-1].startswith("::warning")
    assert "shop/db.py:10" in (temp / "summary").read_text()

    token = github.accounts.workflow_token()
    context |= {"inputs.token": token, "inputs.fail-on": "high", "inputs.profile": "quiet"}
    done = run_step("review", temp, context)
    assert done.returncode == 1, done.stdout
    (comment,) = pull.review_comments
    assert (comment["path"], comment["user"]["login"]) == (shop.SINK[0], WORKFLOW_LOGIN)
    first, *_, last = done.stdout.splitlines()
    assert last == f"::{first.removeprefix('::stop-commands::')}::"
    given = outputs(temp)
    assert given.keys() == ACTION["outputs"].keys()
    assert (given["status"], given["posted"]) == ("complete", "true")
    assert json.loads((temp / given["report"]).read_text())["head"] == pull.head
    assert len(json.loads((temp / given["sarif"]).read_text())["runs"][0]["results"]) == 1
    assert token not in done.stdout
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("event", "code"), [("pull_request", 0), ("pull_request_target", 0), ("push", 2)]
)
def test_only_a_pull_requests_events_pass(tmp_path, event, code):
    done = run_step("event", tmp_path, GITHUB_EVENT_NAME=event)
    assert (done.returncode, "Run revmend on pull_request" in done.stdout) == (code, bool(code))


def test_the_scripts_pass_shellcheck():
    scripts = [step["run"] for step in STEPS.values()]
    scripts.append((ROOT / "deploy/install-in-job").read_text())
    for script in scripts:
        command = [require_program("shellcheck"), "--shell=bash", "-"]
        done = subprocess.run(command, input=script, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("name", "is_valid"), [("fail-on", True), ("fail_on", False)])
def test_actionlint_holds_the_example_to_the_actions_inputs(repository, name, is_valid):
    # actionlint reads an action's inputs only where the action is local.
    local = re.sub(r"uses: YOUR-ORG/\S+", "uses: ./", EXAMPLE.read_text())
    repository.write({".github/workflows/revmend.yml": local.replace("fail-on:", f"{name}:")})
    shutil.copy(ROOT / "action.yml", repository.path)
    command = [require_program("actionlint")]
    done = subprocess.run(command, cwd=repository.path, capture_output=True, text=True)
    assert (done.returncode == 0, "is not defined" not in done.stdout) == (is_valid, is_valid)
