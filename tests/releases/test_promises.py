"""The names and fingerprints of each release, against today's code."""

import re

import pytest

from retrieval.index.store import IndexStore
from tests.releases import freeze
from tests.releases.fingerprints import findings_of
from tests.releases.release import RELEASES
from tests.releases.surface import breaches, surface

each_release = pytest.mark.parametrize("release", RELEASES, ids=str)
FROZEN = [
    "GET /reviews",
    "GET /reviews > query limit",
    "revmend purge",
    "revmend purge > argument 1 (required)",
]


@each_release
def test_no_public_name_is_gone_and_no_input_is_newly_required(release):
    assert breaches(release.text("surface.txt").splitlines(), surface()) == []


@pytest.mark.parametrize(
    ("present", "expected"),
    [
        ([*FROZEN, "GET /reviews > query new", "GET /new", "GET /new > query a (required)"], []),
        ([*FROZEN[:3], "revmend purge > argument 1"], []),
        ([FROZEN[0], *FROZEN[2:]], ["gone: GET /reviews > query limit"]),
        ([*FROZEN, "revmend purge > --why (required)"], ["now required: revmend purge > --why"]),
        (
            [FROZEN[0], f"{FROZEN[1]} (required)", *FROZEN[2:]],
            ["now required: GET /reviews > query limit"],
        ),
    ],
)
def test_additions_pass_but_removals_and_new_demands_do_not(present, expected):
    assert breaches(FROZEN, present) == expected


@each_release
def test_the_same_code_has_the_same_fingerprints(release, tmp_path):
    frozen = release.data("fingerprints.json")
    with IndexStore(tmp_path) as store:
        assert sorted(set(frozen["findings"]) - set(findings_of(store, frozen))) == []


@each_release
def test_its_fingerprints_cover_each_of_its_rules(release):
    rules = re.findall(r"^rule (\S+)", release.text("surface.txt"), re.MULTILINE)
    covered = {line.split()[-2] for line in release.data("fingerprints.json")["findings"]}
    assert covered >= {*rules, "model-defect"}


def test_a_frozen_release_is_not_overwritten_unasked(monkeypatch):
    monkeypatch.setattr(freeze, "VERSION", str(RELEASES[0]))
    with pytest.raises(SystemExit, match="frozen already"):
        freeze.main([])
