import json
import logging
import threading
import warnings

import pytest
import structlog

from service.cli.main import worker
from service.logs import configure_logs, logging_everything
from storage.database import DatabaseUnavailable
from tests.support.access import database_in
from tests.support.github.server import LoopbackGitHub
from tests.support.jobs import open_jobs
from tests.support.life import Life
from tests.support.model_server import Fail, ModelServer
from tests.support.rows import running
from workers.jobs.slots import Slots

KEY = "the-model-key"


def test_lines_are_json_with_the_review_and_without_secrets(capsys):
    configure_logs(["the-model-key"])
    with structlog.contextvars.bound_contextvars(review="r1"):
        logging.getLogger("a.library").warning("Lost %s", "redis://:hunter2@127.0.0.1")
        try:
            raise ValueError(f"the-model-key ghs_42_{'a' * 30}.{'b' * 30}")
        except ValueError:
            structlog.get_logger().exception("crashed")
    library, ours = map(json.loads, capsys.readouterr().err.splitlines())
    assert (library["review"], library["event"]) == ("r1", "Lost redis://***@127.0.0.1")
    assert ours["review"] == "r1"
    assert ours["exception"].endswith("ValueError: *** ***")


def test_secrets_are_masked_at_any_depth_and_in_any_object(capsys):
    configure_logs([KEY])
    structlog.get_logger().warning("odd", nested={KEY: [(KEY, 1)]}, error=OSError(KEY))
    unfit = logging.makeLogRecord({"msg": "%d", "args": (KEY,), "levelname": "ERROR"})
    (handler,) = (each for each in logging.root.handlers if type(each).__module__ == "service.logs")
    handler.emit(unfit)
    ours, library = map(json.loads, capsys.readouterr().err.splitlines())
    assert (ours["nested"], ours["error"]) == ({"***": [["***", 1]]}, "***")
    assert library["event"] == "%d ('***',)"


@pytest.mark.filterwarnings("always")
def test_what_python_would_print_by_itself_is_logged(capsys):
    class Leaky:
        def __del__(self):
            raise OSError(KEY)

    with logging_everything():
        configure_logs([KEY])
        warnings.warn(f"Do not use {KEY}", stacklevel=1)
        crashing = threading.Thread(target=int, args=[KEY])
        crashing.start()
        crashing.join()
        Leaky()
    log = capsys.readouterr().err
    lines = [json.loads(line) for line in log.splitlines()]
    assert [line["level"] for line in lines] == ["warning", "error", "warning"]
    assert (log.count("***") >= 3, KEY in log) == (True, False)


def test_a_process_that_cannot_start_says_so_in_json(capsys, monkeypatch):
    monkeypatch.setenv("REVMEND_BROKR_URL", "redis://127.0.0.1")
    with pytest.raises(SystemExit, match="2"):
        worker()
    misspelled, fatal = map(json.loads, capsys.readouterr().err.splitlines())
    assert (misspelled["level"], fatal["level"]) == ("warning", "error")
    assert "A worker needs REVMEND_BROKER_URL" in fatal["event"]


def test_every_line_from_a_delivery_to_the_posting_names_the_review(capsys, tmp_path):
    with (
        LoopbackGitHub(tmp_path / "github") as github,
        ModelServer(Fail(400, f"Wrong key {KEY}")) as model,
        database_in(tmp_path) as database,
        open_jobs(database, tmp_path, github=github.settings(), model=model.settings()) as jobs,
    ):
        pull = github.repository(files={"a.txt": "old\n"}).open_pull({"a.txt": "new\n"})
        configure_logs([KEY])
        row = Life(jobs).open(pull)
    log = capsys.readouterr().err
    lines = [json.loads(line) for line in log.splitlines()]
    assert {line.get("review") for line in lines} == {row.id}
    events = {line["event"] for line in lines}
    assert events >= {"review accepted", "errand finished", "review started", "model called"}
    assert ("Wrong key ***" in log, KEY in log) == (True, False)


def test_an_error_that_escapes_a_job_names_its_review(capsys, tmp_path):
    def crash(lease):
        raise DatabaseUnavailable("It is gone.")

    configure_logs([])
    with database_in(tmp_path) as database:
        lease = running(database)
    Slots("job", 1, claim=lambda: lease, run=crash, stopping=threading.Event()).run_due()
    assert json.loads(capsys.readouterr().err)["review"] == lease.review_id
