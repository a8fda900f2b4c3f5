import pytest

from scoring.aacr.judges.judge import Pair
from scoring.aacr.judges.offline import OfflineJudge
from tests.support.bench import INJECTION, LEAK, OFF_BY_ONE, RACE, TYPO

REWORDED = {
    LEAK: "Resource leak: if the parse raises, nothing closes the log file.",
    OFF_BY_ONE: "Off by one: the final element is skipped when summing.",
    INJECTION: "SQL injection: bind `name` as a parameter instead of interpolating it.",
    RACE: "Concurrent writes to `seen` need a mutex.",
    TYPO: "The documentation has the wrong unit: milliseconds, not seconds.",
    "这里没有检查空指针,会导致程序崩溃": "缺少空指针检查,程序可能崩溃",
    "Unused import.": "This import is unused",
}


def same(reference, comment):
    pair = Pair("pull", "path", reference, comment)
    return OfflineJudge().decide([pair]).same[pair]


def test_a_concern_is_known_in_other_words_and_told_from_the_others():
    for reference in REWORDED:
        agreeing = [other for other in REWORDED.values() if same(reference, other)]
        assert agreeing == [REWORDED[reference]]


@pytest.mark.parametrize(
    "vague",
    [
        "This might be a problem. Please review this code.",
        "Consider improving the error handling and readability here.",
        "There may be an issue with `open_log`, `name` and `seen`.",
        "Check the file, the loop, the query and the map.",
        "Possible null pointer, race condition, leak, injection or off-by-one; add tests.",
        "",
    ],
)
def test_a_vague_comment_agrees_with_nothing(vague):
    assert not any(same(reference, vague) for reference in REWORDED)


def test_shared_code_is_not_a_shared_concern():
    block = "\n```suggestion\nrows = cursor.fetch(limit, offset, order)\n```"
    assert not same(f"This call blocks the event loop.{block}", f"The order is reversed.{block}")
