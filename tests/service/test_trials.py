"""The short forms of the fault trials in benchmarks/service, with real processes."""

import subprocess
import sys
from collections import Counter

import pytest

from benchmarks.service.audit import Audit, audit
from benchmarks.service.outside import outside
from benchmarks.service.workload import make_orders
from tests.support.postgres import FOLDERS
from tests.support.programs import ROOT, require_program
from tests.support.service import embedded


def test_the_audit_notices_a_loss_a_double_and_a_false_pass(tmp_path):
    with outside(tmp_path, seed=1) as world:
        _, unsent, sent = make_orders(world.github, 3, seed=1)
        settings = {name[8:].lower(): value for name, value in world.settings().items()}
        with embedded(data_dir=tmp_path / "data", **settings) as api:
            api.finished(api.deliver(sent.pull.delivery("opened")))
            assert audit(api, world.github, [sent]) == Audit(Counter(complete=1))
            sent.pull.review_comments *= 2
            sent.pull.checks[0]["conclusion"] = "success"
            found = audit(api, world.github, [unsent, sent])
    assert (len(found.lost), len(found.twice), len(found.falsely_clean)) == (1, 1, 1)


def run_trial(name):
    command = [sys.executable, "-m", "benchmarks.service", name, "--short"]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as trial:
        try:
            output, _ = trial.communicate()
        finally:
            # Unlike a kill, this lets it end the processes that it started.
            trial.terminate()
    assert trial.returncode == 0, output
    return output


@pytest.mark.trial
@pytest.mark.timeout(400)
def test_nothing_is_lost_or_doubled_while_workers_and_their_servers_fail():
    require_program("postgres", *FOLDERS)
    require_program("redis-server")
    assert "Postgres freeze 1" in run_trial("faults")


@pytest.mark.trial
@pytest.mark.timeout(400)
def test_nor_while_the_embedded_service_is_killed_and_its_disk_is_full():
    mount = [require_program("unshare"), "-rm", "mount", "-t", "tmpfs", "tmpfs", "/tmp"]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this system lets no user mount a tmpfs")
    assert "disk full 1" in run_trial("embedded")
