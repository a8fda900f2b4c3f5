"""Short ways to make a change and to look at it."""

from retrieval.change.change import Change
from retrieval.change.compare import compare
from retrieval.snapshots.overlay import Overlay


def snapshot_of(files):
    return Overlay(
        {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    )


def change_between(before, after):
    base, head = snapshot_of(before), snapshot_of(after)
    return Change(base, head, compare(base, head))


def contents(snapshot):
    return {path: snapshot.read(path) for path in snapshot.entries}


def edits(file):
    """The added and removed lines, such as `+2 text`."""
    return [
        f"{line.marker}{line.new_number or line.old_number} {line.text}"
        for hunk in file.hunks
        for line in hunk.lines
        if line.marker != " "
    ]


def numbered_lines(count, word="line"):
    return "".join(f"{word} {number}\n" for number in range(1, count + 1))
