"""All fixes of one report apply together: by git one after another, and through the merge."""

import itertools
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyzers.ports import Ports
from analyzers.repair.cases import Case, Tried, put_on_trial
from analyzers.repair.edits import DoesNotApply, Replacement, apply_replacements, edited
from analyzers.repair.gates.trial import Subject, Tree
from analyzers.repair.merging import Stale, merge_fixes, with_edits
from analyzers.repair.offering import with_results
from analyzers.repair.testing import Tester as FixTester
from analyzers.repair.together import Settler
from analyzers.security.analysis import analyze_files
from analyzers.security.secrets.masking import Masker
from retrieval.change.decoding import SourceText, decode
from retrieval.snapshots.overlay import Overlay
from tests.support.indexing import index_of

HEAD = 'import os\nfrom flask import request\n\n\ndef run():\n    a = request.args["a"]\n'
NUMBER = ('"one " + a', '"one %d" % int(a)'), ('"two " + a', '"two %d" % int(a)')
SHLEX = ("import os\n", "import os\nimport shlex\n")
QUOTED = [[SHLEX, (f'"{word} " + a', f'"{word} " + shlex.quote(a)')] for word in ("one", "two")]


def program(between):
    return f'{HEAD}    os.system("one " + a){between}os.system("two " + a)\n'


def settled(content, *fixes, path="app.py"):
    """Each fix is a list of texts and their replacements, for the findings in their order."""
    head = index_of({path: content if isinstance(content, bytes) else content.encode()})
    static = analyze_files(head, [path])
    findings = sorted(static.findings, key=lambda finding: static.flows[finding.fingerprint].sink)
    tree, source = Tree(head, (), Masker()), head.source(path).utf8
    cases = {}
    for finding, edits in zip(findings, fixes, strict=True):
        subject = Subject(finding, static.flows[finding.fingerprint])
        spelled = [(old.encode(), new) for old, new in edits]
        replacements = [
            Replacement(path, source.index(old), source.index(old) + len(old), new)
            for old, new in spelled
        ]
        files = apply_replacements(replacements, head)
        tried = put_on_trial(Tried("template", 0, "Fix it"), files, subject, tree)
        assert tried.failure is None
        cases[finding.fingerprint] = Case(subject, [tried], tried)
    settler = Settler(tree, FixTester(tree, Ports(store=head.store)))
    settlement = settler.settle([(case, case.chosen) for case in cases.values()])
    return with_results(findings, cases, settlement, tree.masker), head.snapshot


def applied(folder, snapshot, patches):
    (path,) = snapshot.entries
    (folder / path).write_bytes(snapshot.read(path))
    for patch in patches:
        subprocess.run(["git", "apply"], input=patch.encode(), cwd=folder, check=True)
    return (folder / path).read_bytes()


def all_applied(folder, findings, snapshot):
    """Every subset, in every order, gives by git what the merge gives. Gives the whole."""
    fixes = [finding.fix for finding in findings if finding.fix]
    for count in range(1, len(fixes) + 1):
        for chosen in itertools.permutations(fixes, count):
            merged = merge_fixes(chosen, snapshot)
            (content,) = merged.files.values()
            by_git = applied(folder, snapshot, [fix.patch for fix in chosen])
            assert sorted(by_git.split(b"\n")) == sorted(content.split(b"\n"))
            assert applied(folder, snapshot, [merged.patch]) == content
    (path,) = snapshot.entries
    assert not analyze_files(index_of({path: content}), [path]).findings
    return content


@pytest.mark.parametrize("gap", range(1, 8))
def test_fixes_a_few_lines_apart_stay_separate(tmp_path, gap):
    lines = "".join(f"\n    step{number} = {number}" for number in range(gap))
    findings, snapshot = settled(program(f"{lines}\n    "), [NUMBER[0]], [NUMBER[1]])
    assert all(finding.fix for finding in findings)
    all_applied(tmp_path, findings, snapshot)


@pytest.mark.parametrize("between", ["; ", "\n    "], ids=["one line", "neighbouring lines"])
def test_two_fixes_that_touch_are_merged(tmp_path, between):
    (first, second), snapshot = settled(program(between), [NUMBER[0]], [NUMBER[1]])
    assert (second.fix, second.fixed_with) == (None, first.fingerprint)
    assert "repairs this too" in second.no_fix
    assert all_applied(tmp_path, [first], snapshot).count(b"int(a)") == 2


def test_a_fix_that_needs_an_import_is_one_patch_and_two_add_it_once(tmp_path):
    findings, snapshot = settled(program("\n\n\n\n\n\n\n\n    "), *QUOTED)
    assert len(findings[0].fix.edits) == 3
    assert all_applied(tmp_path, findings, snapshot).count(b"import shlex") == 1


def test_two_different_imports_at_one_place_stay_separate(tmp_path):
    other = [
        ("import os\n", "import os\nimport shlex as words\n"),
        ('"two " + a', '"two " + words.quote(a)'),
    ]
    findings, snapshot = settled(program("\n\n\n    "), QUOTED[0], other)
    assert all(finding.fix for finding in findings)
    all_applied(tmp_path, findings, snapshot)


def test_of_two_fixes_that_clash_the_less_important_is_withheld():
    ways = ('int(request.args["a"])', 'float(request.args["a"])')
    fixes = [[('request.args["a"]', f"str({way})")] for way in ways]
    (first, second), _ = settled(program("\n    "), *fixes)
    assert first.fix
    assert (second.fix, second.fixed_with) == (None, None)
    assert "together with another fix" in second.no_fix
    assert "together with another fix" in second.candidates[0].rejected


def test_fixes_that_each_define_one_name_are_not_both_offered():
    first = [("def run", "def tidy(v):\n    return str(int(v))\n\n\ndef run")]
    second = [("import os\n", "import os\ndef tidy(v):\n    return str(float(v))\n")]
    uses = [[(f'"{word} " + a', f'"{word} " + tidy(a)')] for word in ("one", "two")]
    findings, _ = settled(program("\n\n\n    "), first + uses[0], second + uses[1])
    assert "declares `tidy` twice" in findings[1].no_fix


def test_the_last_uses_of_an_import_go_in_one_patch_with_it(tmp_path):
    calls = [f'fmt.Sprintf("DELETE FROM {t} WHERE n = %s", r.FormValue("n"))' for t in "ab"]
    functions = "".join(
        f"\nfunc Drop{n}(db *sql.DB, r *http.Request) {{\n\tdb.Exec({call})\n}}\n"
        for n, call in enumerate(calls)
    )
    code = f'package app\n\nimport (\n\t"database/sql"\n\t"fmt"\n\t"net/http"\n)\n{functions}'
    bound = [f'"DELETE FROM {t} WHERE n = ?", r.FormValue("n")' for t in "ab"]
    fixes = [[pair] for pair in zip(calls, bound, strict=True)]
    findings, snapshot = settled(code, *fixes, path="app.go")
    assert findings[1].fixed_with
    assert b"fmt" not in all_applied(tmp_path, findings, snapshot)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n", 7).encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("latin-1"),
        lambda text: text.rstrip().encode(),
    ],
    ids=["CRLF", "mixed", "BOM", "UTF-16", "Latin-1", "no final newline"],
)
def test_every_other_byte_stays(tmp_path, save):
    text = program("\n    step = 1\n    # café \t\n    ")
    findings, snapshot = settled(save(text), [NUMBER[0]], [NUMBER[1]])
    expected = save(text.replace(*NUMBER[0]).replace(*NUMBER[1]))
    assert all_applied(tmp_path, findings, snapshot) == expected


@pytest.mark.parametrize("now", [None, b"# A new first line.\n"], ids=["deleted", "edited"])
def test_a_file_that_has_changed_since_is_refused(now):
    findings, snapshot = settled(program("\n\n\n    "), [NUMBER[0]], [NUMBER[1]])
    later = Overlay({"app.py": now and snapshot.read("app.py") + now}, snapshot)
    with pytest.raises(Stale, match=r"app\.py has changed"):
        merge_fixes([findings[0].fix], later)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [(["old"], "changes nothing"), (["a", "b"], "overlap"), (["'€'"], "cannot hold")],
)
def test_edits_that_cannot_be_made_do_not_apply(texts, cause):
    head = index_of({"app.py": b"old # caf\xe9\n"})
    with pytest.raises(DoesNotApply, match=cause):
        apply_replacements([Replacement("app.py", 0, 3, text) for text in texts], head)


LINES = st.lists(st.sampled_from(["a", "b", "c", ""]), min_size=1, max_size=8)


@settings(max_examples=200)
@given(LINES, LINES, st.sampled_from(["\n", "\r\n"]))
def test_a_fixs_edits_give_its_text(old, new, end):
    before, after = ("".join(line + end for line in lines) for lines in (old, new))
    file = edited("a.txt", decode(before.encode()), after)
    assert with_edits(SourceText(before), file.edits) == after
