from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.aacr.figures import Counts, figures_of, paired_differences
from scoring.aacr.matching import match, same_place
from scoring.aacr.records import Comment, Place


def at(first, last, path="a.py", side="right"):
    return Comment(note="", place=Place(path=path, side=side, from_line=first, to_line=last))


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        (at(11, 11), True),
        (at(5, 9), True),
        (at(13, 20), True),
        (at(5, 8), False),
        (at(14, 20), False),
        (at(11, 11, path="b.py"), False),
        (at(11, 11, side="left"), False),
    ],
)
def test_a_place_agrees_within_one_line_on_the_same_path_and_side(comment, expected):
    assert same_place(comment, at(10, 12)) is expected


def most_matches(options):
    return max(
        sum(reference in allowed for reference, allowed in zip(order, options, strict=False))
        for order in permutations(range(5))
    )


@given(st.lists(st.lists(st.integers(0, 4), unique=True), max_size=5))
def test_matching_is_one_to_one_and_maximal_for_every_prefix(options):
    matches = match(options)
    assert len(set(matches.values())) == len(matches)
    assert all(reference in options[comment] for comment, reference in matches.items())
    for length in range(len(options) + 1):
        assert sum(comment < length for comment in matches) == most_matches(options[:length])


def test_a_long_chain_of_swaps_needs_no_recursion():
    options = [[number, number + 1] for number in range(3000)] + [[0]]
    assert len(match(options)) == 3001


UNEVEN = [Counts(comments=10, references=10, matches=number % 9) for number in range(20)]


def test_intervals_hold_the_figure_repeat_and_narrow_with_more_pull_requests():
    figures = figures_of(UNEVEN)
    low, high = figures.intervals["f1"]
    assert figures == figures_of(UNEVEN)
    # The mean of these twenty has a standard error of 0.06.
    assert (low, high) == pytest.approx((figures.f1 - 0.118, figures.f1 + 0.118), abs=0.015)
    narrow_low, narrow_high = figures_of(UNEVEN * 4).intervals["f1"]
    assert low < narrow_low < narrow_high < high


def test_one_pull_request_has_no_interval():
    assert figures_of(UNEVEN[:1]).intervals == {}


def test_pairing_shows_a_steady_gain_that_separate_intervals_hide():
    better = [counts._replace(matches=counts.matches + 1) for counts in UNEVEN]
    assert figures_of(better).intervals["f1"][0] < figures_of(UNEVEN).intervals["f1"][1]
    gain = paired_differences(UNEVEN, better)["f1"]
    assert gain.is_clear
    assert (gain.difference, *gain.interval) == pytest.approx((0.1, 0.1, 0.1))
    assert not paired_differences(UNEVEN, UNEVEN[::-1])["f1"].is_clear
