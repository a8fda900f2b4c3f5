"""Replies as models really write them."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzers.review.extraction import Unreadable
from analyzers.review.reading import read_answer
from tests.support.model_server import finding, review

FINDING = finding("a.py", 3, explanation='Use ```x = {}``` and strip </think> from "it" ]}.')
CLEAN = review(FINDING)


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{CLEAN}\n```",
        f"Here's my review of [the change] with {{braces}}:\n{CLEAN}\nHope it's useful! [1]",
        f"The code `{{retries: 3` is odd.\n{CLEAN}",
        f'Say {{"findings": [{{"path": "draft</think>\n{CLEAN}',
        f"<think>{review(finding('draft.py', 1))}</think>{CLEAN}",
        f'{CLEAN}\nOtherwise I would have said {{"findings": []}}.',
        f"\ufeff{CLEAN}\r\n",
        json.dumps([FINDING]),
        json.dumps(FINDING),
        f"[{CLEAN}]",
        json.dumps({"review": {"comments": [FINDING]}}),
        CLEAN.replace("0.9}]", "0.9,},]"),
        CLEAN.replace('"start_line"', "start_line").replace('"high",', '"high"'),
    ],
)
def test_the_same_finding_is_read_however_it_is_wrapped(reply):
    assert read_answer(reply).claims == read_answer(CLEAN).claims
    assert read_answer(reply).claims[0].explanation == FINDING["explanation"]


def test_python_style_quotes_are_read():
    reply = repr({"findings": [finding("a.py", 3, cwe=None, title='A "{" is lost')]})
    assert read_answer(reply).claims[0].title == 'A "{" is lost'


def test_one_object_on_each_line_is_read():
    reply = "\n".join(json.dumps(finding("a.py", line)) for line in (1, 2))
    assert [claim.place.start_line for claim in read_answer(reply).claims] == [1, 2]


@pytest.mark.parametrize(
    "reply", ["[]", "```json\n[ ]\n```", "Nothing.</think>[]", review(), '{"findings": null}']
)
def test_an_empty_list_is_a_clean_review(reply):
    assert read_answer(reply).claims == ()


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Looks good to me!",
        "I cannot review `items = []` for you.",
        "{}",
        '{"summary": "Fine."}',
        '{"error": "quota"}',
        '{"findings": "several"}',
        '{"findings": ["a bug somewhere"]}',
        '{"findings": [{"path": "a.py", "line": 3}]}',
        f"<think>Perhaps {review()}",
        '{"analysis": "x", "findings": [' + json.dumps(finding("a.py", 3)) + ", ",
        '{"findings":' * 5000,
        '{"findings":' * 5000 + "x" + "}" * 5000,
    ],
    ids=lambda reply: reply[:40],
)
def test_a_reply_that_says_nothing_usable_is_never_a_clean_review(reply):
    with pytest.raises(Unreadable):
        read_answer(reply)


@pytest.mark.parametrize("wrap", [lambda found: review(*found), json.dumps])
def test_a_reply_cut_at_any_point_is_never_completed(wrap):
    whole = wrap([finding("a.py", 3, evidence=[]), finding("b.py", 4, quote="x = [{}]")])
    for length in range(len(whole)):
        with pytest.raises(Unreadable):
            read_answer(whole[:length])


@pytest.mark.parametrize(
    "fields",
    [
        {"file": "a.py", "from_line": "3", "to_line": "5", "note": "Bad.", "confidence": "80%"},
        {"filePath": "a.py", "line": "L3-L5", "message": "Bad.", "confidence": 80},
        {"path": "a.py", "lines": [5, 3], "comment": "Bad.", "confidence": "High"},
        {"location": {"file": "a.py", "start": 3.0, "end": 5}, "body": "Bad.", "confidence": ".8"},
    ],
)
def test_common_spellings_are_read(fields):
    (claim,) = read_answer(json.dumps([fields])).claims
    assert (claim.place.path, claim.place.start_line, claim.place.end_line) == ("a.py", 3, 5)
    assert (claim.title, claim.explanation, claim.confidence) == ("Bad", "Bad.", 0.8)
    assert (claim.category, claim.severity) == ("defect", "medium")


def test_unreadable_findings_beside_a_readable_one_are_counted():
    answer = read_answer(review(finding("a.py", 3), {"path": "a.py"}, "text"))
    assert (len(answer.claims), answer.unreadable) == (1, 2)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("line"), inner),
    max_leaves=3,
)


@given(st.dictionaries(st.sampled_from([*FINDING, "cwe", "evidence", "side", "quote"]), VALUES))
def test_fields_of_any_type_give_a_valid_claim_or_none(fields):
    answer = read_answer(review(FINDING, {**FINDING, **fields}))
    for claim in answer.claims:
        assert 0 <= claim.confidence <= 1
        assert 0 <= claim.place.start_line <= claim.place.end_line
        assert claim.explanation.encode()


@given(st.integers(0, len(CLEAN)), st.integers(0, 9), st.text("{}[]\"',:\\ \nx/", max_size=4))
def test_a_damaged_reply_is_read_with_its_finding_or_refused(start, length, noise):
    with suppress(Unreadable):
        assert read_answer(CLEAN[:start] + noise + CLEAN[start + length :]).claims
