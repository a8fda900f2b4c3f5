import pytest

from retrieval.change.from_diff import change_from_diff
from retrieval.context.build import build_context
from retrieval.context.settings import ContextSettings, Embedder
from retrieval.index.index import Index
from retrieval.index.store import IndexStore
from retrieval.parsing.messages import Limits

EVERY_STRATEGY = pytest.mark.parametrize("strategy", ["file", "graph", "bm25", "embedding"])
CONSTANT = Embedder("constant", lambda texts: [[1.0] for _ in texts])


def module(changed="pass", steps=8):
    before = "".join(f"        before_{n} = {n}\n" for n in range(steps))
    after = "".join(f"        after_{n} = {n}\n" for n in range(steps))
    return (
        "import json\n\n\n\nimport os\n\n\n"
        "class Job:\n    def idle(self):\n        return 'idle'\n\n"
        f"    def run(self):\n{before}        {changed}\n{after}"
    )


def test_none_gives_the_diff_alone(shown):
    assert shown({"job.py": module()}, {"job.py": module("stop()")}, strategy="none") == {}


def test_the_enclosing_definitions_and_the_used_imports_are_shown(shown):
    lines = shown({"job.py": module()}, {"job.py": module("json.dumps(1)")}, strategy="file")
    assert lines["job.py", "def run(self):"] == "Job.run encloses the change"
    assert lines["job.py", "after_7 = 7"] == "Job.run encloses the change"
    assert lines["job.py", "class Job:"] == "Job encloses the change"
    assert lines["job.py", "import json"] == "imports json, used by the change"
    assert ("job.py", "import os") not in lines
    assert ("job.py", "def idle(self):") not in lines


def test_a_bare_removal_has_its_enclosing_function(shown):
    after = module().replace("        pass\n", "")
    assert ("job.py", "def run(self):") in shown({"job.py": module()}, {"job.py": after})


def test_a_huge_function_gives_its_signature_and_a_window(shown):
    lines = shown({"job.py": module(steps=200)}, {"job.py": module("stop()", 200)})
    assert {("job.py", "def run(self):"), ("job.py", "before_180 = 180")} <= lines.keys()
    assert ("job.py", "before_50 = 50") not in lines


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_line_ends_and_encodings_change_nothing(shown, encoding):
    def saved(text):
        return text.rstrip().replace("\n", "\r\n").encode(encoding)

    clean = shown({"job.py": module()}, {"job.py": module("json.dumps(1)")})
    assert shown({"job.py": saved(module())}, {"job.py": saved(module("json.dumps(1)"))}) == clean


@EVERY_STRATEGY
def test_an_unknown_language_gets_surrounding_lines_but_no_huge_one(shown, strategy):
    rows = [f"row {n}\n" for n in range(100)]
    rows[42] = "x" * 5000 + "\n"
    before = "".join(rows)
    after = before.replace("row 50", "changed")
    lines = shown({"a.txt": before}, {"a.txt": after}, strategy=strategy, embedder=CONSTANT)
    assert lines["a.txt", "row 40"].startswith("lines around the change")
    assert lines["a.txt", "row 60"].startswith("lines around the change")
    assert max(len(text) for _, text in lines) < 100


@EVERY_STRATEGY
def test_awkward_files_get_their_units(context_of, strategy):
    before = {"gone.py": module(), "a.py": "from b import f\n", "b.py": "from a import f\n"}
    after = {
        "gone.py": None,
        "a.py": "from b import f\nf()\n",
        "broken.py": "def broken(:\n    call(]\n",
        "bundle.js": "function a(){b()};" * 3000,
        'caf\udce9 "x".txt': 'NEAR(a b) AND "x" * ^ -\n',
    }
    context = context_of(before, after, strategy=strategy, embedder=CONSTANT)
    assert {unit.path for unit in context.units} == after.keys()
    assert "bundle.js" not in {each.path for unit in context.units for each in unit.snippets}


def test_a_file_that_was_not_parsed_gets_surrounding_lines(shown, tmp_path):
    with IndexStore(tmp_path / "small", Limits(file_bytes=50)) as store:
        lines = shown({"job.py": module()}, {"job.py": module("stop()")}, store=store)
    assert lines["job.py", "before_0 = 0"] == "lines around the change"


@EVERY_STRATEGY
def test_a_file_known_only_by_its_hunks_gets_its_unit(store, strategy):
    change = change_from_diff(
        b"--- a/job.py\n+++ b/job.py\n@@ -7,2 +7,2 @@\n keep\n-old()\n+new()\n"
    )
    settings = ContextSettings(strategy=strategy, embedder=CONSTANT)
    [unit] = build_context(change.files, Index(change.head, store), settings).units
    assert (unit.path, unit.start_line, unit.end_line, unit.snippets) == ("job.py", 7, 8, ())
