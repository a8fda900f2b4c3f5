"""The loopback GitHub's check runs."""

from tests.support.github.exchange import Refusal, Reply
from tests.support.github.routes import route


@route("GET", "/repos/{owner}/{repo}/commits/{ref}/check-runs")
def list_check_runs(call):
    repository, query = call.admitted_repository("checks"), call.request.query
    _require_commit(repository, call.values["ref"])
    runs = [
        run
        for run in reversed(repository.check_runs)
        if run["head_sha"] == call.values["ref"]
        and query.get("check_name", run["name"]) == run["name"]
    ]
    shown = runs if query.get("filter") == "all" else runs[:1]
    return Reply(200, {"total_count": len(shown), "check_runs": shown})


@route("POST", "/repos/{owner}/{repo}/check-runs")
def create_check_run(call):
    repository = call.admitted_repository("checks")
    _require_commit(repository, call.body["head_sha"])
    run = {"id": next(call.github.ids), "status": "queued", "conclusion": None}
    repository.check_runs.append(_updated(run, call.body))
    return Reply(201, run)


@route("PATCH", "/repos/{owner}/{repo}/check-runs/{check_run_id}")
def update_check_run(call):
    for run in call.admitted_repository("checks").check_runs:
        if run["id"] == int(call.values["check_run_id"]):
            return Reply(200, _updated(run, call.body))
    raise Refusal(404, "Not Found")


def _updated(run, fields):
    """A conclusion completes a run, and stays until another replaces it."""
    assert fields.get("status") != "completed" or fields.get("conclusion"), "no conclusion"
    run.update(fields)
    if run["conclusion"]:
        run["status"] = "completed"
    return run


def _require_commit(repository, commit):
    if not repository.has_commit(commit):
        raise Refusal(404, f"No commit found for SHA: {commit}")
