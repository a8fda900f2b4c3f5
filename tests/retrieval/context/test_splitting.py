from hypothesis import given
from hypothesis import strategies as st

from retrieval.change.change import FileChange, Hunk, Line
from retrieval.context.splitting import split_file
from retrieval.context.tokens import estimate_tokens


def hunk(lines, old=1, new=1):
    """A hunk of marked lines, whose sides go on from these numbers."""
    made, old_next, new_next = [], old, new
    for line in lines:
        marker = line[0]
        old_number = None if marker == "+" else old_next
        new_number = None if marker == "-" else new_next
        made.append(Line(marker, line[1:], old_number, new_number))
        old_next += marker != "+"
        new_next += marker != "-"
    old_count, new_count = old_next - old, new_next - new
    return Hunk(old - (not old_count), old_count, new - (not new_count), new_count, tuple(made))


def test_hunks_that_fit_share_one_unit():
    hunks = (hunk([" a", "+b"], 3, 3), hunk(["-c", " d"], 40, 41))
    [unit] = split_file(FileChange("a.py", "a.py", hunks), 1000)
    assert (unit.start_line, unit.end_line, unit.hunks) == (3, 41, hunks)


def test_a_deleted_file_is_numbered_as_it_was():
    [unit] = split_file(FileChange("a.py", "a.py", (hunk(["-a", "-b"]),), deleted=True), 1000)
    assert (unit.start_line, unit.end_line) == (1, 2)


def test_a_line_larger_than_a_unit_stays_whole_and_alone():
    file = FileChange("a.js", None, (hunk(["+a", "+" + "x;" * 50_000, "+b"]),))
    units = split_file(file, 100)
    assert [(unit.start_line, unit.end_line) for unit in units] == [(1, 1), (2, 2), (3, 3)]


def test_a_giant_hunk_is_cut_between_functions():
    function = ["+def step():", "+    one()", "+", "+    two()", "+"]
    units = split_file(FileChange("a.py", None, (hunk(function * 40),)), 170)
    assert len(units) > 3
    assert {unit.hunks[0].lines[0].text for unit in units} == {"def step():"}


@given(
    st.lists(st.tuples(st.sampled_from(" +-"), st.integers(0, 40)), max_size=60),
    st.integers(20, 200),
)
def test_splitting_keeps_every_changed_line_and_its_numbers(shapes, size):
    whole = hunk(["+new", *(marker + "x" * length for marker, length in shapes)], 7, 9)
    units = split_file(FileChange("a.py", "a.py", (whole,)), size)
    pieces = [piece for unit in units for piece in unit.hunks]
    changed = [line for piece in pieces for line in piece.lines if line.marker != " "]
    assert changed == [line for line in whole.lines if line.marker != " "]
    for piece in pieces:
        old = [line.old_number for line in piece.lines if line.old_number]
        new = [line.new_number for line in piece.lines if line.new_number]
        assert old == list(range(piece.old_start, piece.old_start + piece.old_count))
        assert new == list(range(piece.new_start, piece.new_start + piece.new_count))
    for unit in units:
        assert sum(estimate_tokens(line.text) for h in unit.hunks for line in h.lines) <= size


def test_dense_text_costs_more_than_prose():
    assert estimate_tokens("") == 0
    assert estimate_tokens("word " * 20) == 25
    assert estimate_tokens("[1,2]" * 20) == 50
    assert estimate_tokens("漢字" * 20) >= 40
