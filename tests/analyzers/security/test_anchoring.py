"""Each new flow is placed on the edit that caused it, whatever else the change does."""

from itertools import combinations

import pytest

from tests.support.reviewing import review_edit

APP = """\
import os
from flask import request, abort, Flask
from cfg import SAFE
app = Flask(__name__)
def run(c):
    os.system("x " + c)
@app.route("/b")
def b():
    run("const")
@app.route("/c/<int:n>")
def c(n):
    os.system(f"kill {n}")
@app.route("/d")
def d():
    x = request.args["x"]
    if not SAFE.fullmatch(x):
        abort(400)
    os.system("d " + x)
"""
BEFORE = {"a.py": APP, "cfg.py": 'import re\nLIMIT = 1\nSAFE = re.compile(r"[a-z]+")\n'}
CAUSES = {
    ("a.py", 9): ('"const"', 'request.args["b"]'),
    ("a.py", 10): ("<int:n>", "<n>"),
    ("cfg.py", 3): ("[a-z]+", ".+"),
}


def anchors(store, *replacements):
    after = BEFORE
    for old, new in replacements:
        after = {path: text.replace(old, new) for path, text in after.items()}
    findings = review_edit(store, BEFORE, after).findings
    return sorted((finding.path, finding.start_line) for finding in findings)


@pytest.mark.parametrize("places", [c for n in (1, 2, 3) for c in combinations(CAUSES, n)])
def test_edits_made_together_anchor_as_they_do_alone(store, places):
    assert anchors(store, *(CAUSES[place] for place in places)) == list(places)


@pytest.mark.parametrize(
    "harmless",
    [
        ("LIMIT = 1", "LIMIT = 2"),
        ("abort, Flask", "abort, Flask, g"),
        ('@app.route("/c/<int:n>")\ndef c(n):\n    os.system(f"kill {n}")\n', ""),
    ],
)
def test_a_harmless_edit_nearby_does_not_take_the_blame(store, harmless):
    assert anchors(store, harmless, CAUSES["cfg.py", 3]) == [("cfg.py", 3)]
