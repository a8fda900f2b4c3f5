"""`bench score` on files of comments, with the offline judge."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from retrieval.errors import BadInput
from tests.support.bench import (
    INJECTION,
    LEAK,
    OFF_BY_ONE,
    RACE,
    TYPO,
    bench,
    comment,
    dataset,
    record,
    rewritten,
    save,
)


def main_figures(figures):
    return pytest.approx((figures["precision"], figures["recall"], figures["f1"]))


def test_references_without_ids_score_100_against_themselves(score):
    overall = score(dataset())["overall"]
    assert main_figures(overall) == (1, 1, 1)
    assert (overall["matches"], overall["noise"], overall["line_f1"]) == (5, 0, 1)


def test_vague_comments_on_the_right_lines_score_only_at_line_level(score):
    overall = score(rewritten(lambda one: {"note": "This could be a bug. Check it."}))["overall"]
    assert (overall["f1"], overall["noise"], overall["line_f1"]) == (0, 1, 1)


def test_doubled_comments_halve_precision(score):
    assert main_figures(score(dataset() * 2)["overall"]) == (0.5, 1, 2 / 3)


def test_whole_file_comments_match_nothing_even_with_the_right_words(score):
    overall = score(rewritten(lambda one: {"from_line": 1, "to_line": 400}))["overall"]
    assert (overall["f1"], overall["line_f1"]) == (0, 1)


def test_pull_requests_without_output_count_as_misses(score):
    result = score([dataset()[1], record(99, comment(LEAK))])
    assert main_figures(result["overall"]) == (1, 0.2, 1 / 3)
    assert [pull["status"] for pull in result["pull_requests"]] == ["absent", "complete", "absent"]
    assert [note.partition(",")[0] for note in result["notes"]] == ["No output", "Ignored"]
    assert main_figures(score([])["overall"]) == (0, 0, 0)


@pytest.mark.parametrize("missing", [{"path": ""}, {"from_line": None, "to_line": None}])
def test_a_comment_without_a_path_or_a_range_is_noise(score, missing):
    overall = score(rewritten(lambda one: missing))["overall"]
    assert (overall["comments"], overall["matches"], overall["line_matches"]) == (5, 0, 0)


def test_matching_is_not_greedy(score):
    references = [record(1, comment(LEAK, 10), comment(LEAK, 14))]
    comments = [record(1, comment(LEAK, 10, 14, confidence=0.9), comment(LEAK, 10, confidence=0.1))]
    overall = score(comments, references=references)["overall"]
    assert (overall["matches"], overall["line_matches"]) == (2, 2)


def test_comments_count_only_for_the_commit_that_they_were_made_on(score):
    references = [record(1, comment(LEAK), target_commit=commit * 40) for commit in "ab"]
    result = score(references[1:], references=references)
    assert [pull["matches"] for pull in result["pull_requests"]] == [0, 1]


def test_figures_are_broken_down(score, tmp_path):
    wrong = "This lock is taken twice, so the second caller hangs."
    comments = [
        record(
            1,
            comment(LEAK, category="defect"),
            comment(INJECTION, 40, category="security", placement="summary"),
            comment(wrong, 70, category="defect"),
        ),
        record(2, comment(RACE, 90, path="cache.go", category="defect")),
    ]
    rejected = save(tmp_path / "rejected.json", [record(1, comment(wrong, 70), comment(LEAK))])
    result = score(comments, "--rejected", rejected, "--details", tmp_path / "details")

    assert (result["overall"]["rejected_hits"], result["rejected_references"]) == (1, 2)
    assert main_figures(result["by_language"]["Python"]) == (2 / 3, 2 / 4, 4 / 7)
    assert main_figures(result["by_placement"]["inline"]) == (1 / 3, 1 / 5, 2 / 8)
    assert main_figures(result["by_placement"]["summary"]) == (1, 1 / 5, 2 / 6)
    assert {
        name: (one["precision"], one["recall"]) for name, one in result["by_category"].items()
    } == {
        "defect": (1 / 3, 1 / 3),
        "security": (1, 1),
        "maintainability": (None, 0),
    }
    recalls = {name: one["recall"] for name, one in result["by_context"].items()}
    assert recalls == {"diff": 0, "file": 1, "repo": 1}
    details = list(map(json.loads, (tmp_path / "details").read_text().splitlines()))
    missed = [one["reference"]["note"] for one in details if one["result"] == "missed"]
    assert missed == [OFF_BY_ONE, RACE, TYPO]


def test_the_suggested_threshold_gives_the_most_recall_at_the_target_precision(score):
    references = [record(1, *(comment(LEAK, 10 * number) for number in range(1, 21)))]
    right = {0.9: range(1, 10), 0.6: range(10, 13), 0.2: range(13, 15)}
    wrong = {0.9: 1, 0.6: 7, 0.2: 18}
    comments = [comment(LEAK, 10 * n, confidence=sure) for sure in right for n in right[sure]]
    comments += [comment(RACE, confidence=sure) for sure in wrong for _ in range(wrong[sure])]

    def confidence(*flags):
        return score([record(1, *comments[::-1])], *flags, references=references)["confidence"]

    found = confidence()
    curve = [(one["threshold"], one["precision"], one["recall"]) for one in found["curve"]]
    assert curve == [(0.9, 0.9, 0.45), (0.6, 0.6, 0.6), (0.2, 0.35, 0.7)]
    bands = [(band["lowest"], band["precision"]) for band in found["calibration"]]
    assert bands == [(0.2, 0.1), (0.6, 0.3), (0.9, 0.9)]
    assert found["suggested"]["threshold"] == 0.6
    assert confidence("--target-precision", 0.8)["suggested"]["threshold"] == 0.9
    assert confidence("--target-precision", 0.95)["suggested"] is None


def test_the_table_shows_users_text_as_text(files):
    references = [record(1, comment(LEAK), project_main_language="\x1b[2J[bold]C\nX")]
    text = bench("score", *files(references, references)).stdout
    assert "[bold]C X" in text
    assert "\x1b" not in text


def test_files_are_scored_without_a_database(files):
    program = (
        "import sys; from service.cli.bench.commands import app; app(standalone_mode=False);"
        "assert not {'sqlalchemy', 'httpx'} & set(sys.modules)"
    )
    command = [sys.executable, "-P", "-c", program, "score", *files(dataset())]
    assert "100.0" in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert list(Path(os.environ["REVMEND_DATA_DIR"]).iterdir()) == []


def test_flags_that_do_not_fit_are_refused(files):
    both = files(dataset())
    for arguments, message in (
        ((), "either a stored run"),
        (("a-run", *both), "either a stored run"),
        (("a-run",), "no run named 'a-run'"),
        (both[2:], "Add --dataset"),
        ((*both, "--judge", "model"), "Set REVMEND_MODEL"),
        ((*both, "--judge-model", "m"), "Add --judge model"),
    ):
        with pytest.raises(BadInput, match=message):
            bench("score", *arguments)
