"""`revmend config`, run as a user runs it."""

import json
import tomllib

from tests.support import shop
from tests.support.command import run_revmend

POLICY = """
[[repository]]
match = "acme/*"
mode = "gating"
locked = ["profile"]
test = {command = "make test", read_only = ["/opt"], environment = {"A.B" = "1"}}
"""


def revmend(*arguments, cwd, fresh=False, **environment):
    return run_revmend(*arguments, cwd=cwd, text=True, environment=environment, fresh=fresh)


def test_a_good_file_is_found_from_a_subfolder_and_its_settings_are_printed(repository):
    text = 'fail_on = "high"\n[[instructions]]\ntext = "Say \\"é\\"."'
    repository.commit({".revmend.toml": text, "app/a.py": ""})
    done = revmend(
        "config", "check", cwd=repository.path / "app", fresh=True, PYTHONIOENCODING="ascii"
    )
    printed = tomllib.loads(done.stdout)
    assert (done.returncode, printed["fail_on"], printed["profile"]) == (0, "high", "balanced")
    assert printed["instructions"] == [{"text": 'Say "é".', "paths": ["*"]}]


def test_every_mistake_is_named(tmp_path):
    (tmp_path / "draft.toml").write_text('fail-on = "high"\nprofile = "qiuet"')
    done = revmend("config", "check", "draft.toml", cwd=tmp_path)
    assert done.returncode == 2
    assert "draft.toml: the key 'fail-on' is unknown. Did you mean `fail_on`?" in done.stderr
    assert 'Did you mean "quiet"?' in done.stderr


def test_nothing_to_check_is_no_success(tmp_path):
    done = revmend("config", "check", ".", cwd=tmp_path)
    assert (done.returncode, "no .revmend.toml" in done.stderr) == (2, True)


def test_a_file_is_checked_under_a_repositorys_terms(tmp_path):
    (tmp_path / "policy.toml").write_text(POLICY)
    (tmp_path / ".revmend.toml").write_text('profile = "quiet"')
    arguments = ("config", "check", ".", "--repository", "Acme/shop")
    done = revmend(*arguments, cwd=tmp_path, REVMEND_POLICY="policy.toml")
    printed = tomllib.loads(done.stdout)
    assert (printed["fail_on"], printed["test"]["environment"]) == ("high", {"A.B": "1"})
    assert (done.returncode, "locked `profile`" in done.stderr) == (2, True)


def test_a_mistaken_policy_is_refused(tmp_path):
    (tmp_path / "policy.toml").write_text(POLICY.replace("gating", "gate"))
    done = revmend("config", "check", "--policy", "policy.toml", cwd=tmp_path)
    assert (done.returncode, '`mode` cannot be "gate"' in done.stderr) == (2, True)


def test_the_schema_is_printed(tmp_path):
    assert "fail_on" in json.loads(revmend("config", "schema", cwd=tmp_path).stdout)["properties"]


def test_review_follows_the_repositorys_cap_and_strategy_unless_a_flag_is_given(repository):
    repository.commit({**shop.BASE, ".revmend.toml": 'max_comments = 0\nstrategy = "none"'})
    repository.write(shop.HEAD)

    def result(*arguments):
        return json.loads(revmend(*arguments, "--format", "json", cwd=repository.path).stdout)

    def has_context(*flags):
        return any(unit["snippets"] for unit in result("context", *flags)["units"])

    assert {each["placement"] for each in result("review", "--no-fix")["findings"]} == {"summary"}
    assert (has_context(), has_context("--strategy", "graph")) == (False, True)
