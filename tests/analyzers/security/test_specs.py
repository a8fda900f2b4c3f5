"""Specs are checked when they are read, and each kind of entry does what it says."""

import pytest

from analyzers.security.analysis import find_flows
from analyzers.security.engine.patterns import admits_only
from analyzers.security.specs.loading import parse_spec
from retrieval.errors import BadInput

SPEC = """
language = "python"
rule = [{id = "shell", cwe = 78, severity = "critical", title = "Shell", cause = "", consequence = "", habit = ""}]
source = [{names = ["net.read"]}, {names = ["net.read_into"], to = 0}, {names = ["inputs.ask"]}]
sink = [
  {names = ["box.query"], rule = "sql-injection", arguments = [1]},
  {names = ["box.run"], rule = "shell"},
]
sanitizer = [{names = ["box.quote"], rules = ["shell"]}]
validator = [{names = ["box.is_odd"], passes = "false", rules = ["shell"]}]
propagator = [{names = ["box.copy_to"], from = [1], to = 0}, {names = ["box.first"], from = [0]}]
exit = [{names = ["box.stop"]}]
operation = [
  {names = ["box.same_text"], does = "equals"}, {names = ["box.has"], does = "contains"},
  {names = ["box.at"], does = "char_at"}, {names = ["box.cut"], does = "substring"},
]
"""  # noqa: E501


@pytest.mark.parametrize(
    ("code", "rules"),
    [
        ("box.run(x); box.query(1, x)", {"shell", "sql-injection"}),
        ("box.query(x, 1)", set()),
        ("y = box.quote(x); box.run(y); box.query(1, y)", {"sql-injection"}),
        ("y = wrapped(x); box.run(y); box.query(1, y)", {"sql-injection"}),
        ("box.is_odd(x) or (box.run(x), box.query(1, x))", {"sql-injection"}),
        ("box.is_odd(x) and box.run(x)", {"shell"}),
        ("y = make(); net.read_into(y); box.run(y)", {"shell"}),
        ("y = make(); box.copy_to(y, x); box.run(y)", {"shell"}),
        ("y = make(); y.absorb(x); box.run(y.result())", {"shell"}),
        ("box.run(box.first(1, x))", set()),
        ("box.stop(); box.run(x)", set()),
        ("box.run(inputs.ask())", {"shell"}),
        ("box.same_text(x, 'a') and box.run(x)", set()),
        ("box.has(['a'], x) and box.run(x)", set()),
        ("box.at('abc', 1) == 'c' and box.run(x)", set()),
        ("box.cut('abc', 1, 3) == 'bc' and box.run(x)", {"shell"}),
        ("y = ['a']; y.insert(0, x); box.run(y[1])", set()),
        ("y = ['a', x]; y.reverse(); box.run(y[0])", {"shell"}),
        ("y = [x]; y.clear(); box.run(y)", set()),
        ("y = ['a']; y.extend([x]); box.run(y[0]); box.query(1, y[-1])", {"sql-injection"}),
        ("y = {}; y.setdefault('k', x); box.run(y['k'])", {"shell"}),
        (
            "y = {'a': 1}; y.update({'b': x}); box.run(y['a']); box.query(1, y['b'])",
            {"sql-injection"},
        ),
        ("y = {'a': 1}; z = y.copy(); z['a'] = x; box.run(y['a'])", set()),
        ("y = dict(zip(['a'], x)); box.run(list(y)); box.query(1, y['a'])", {"sql-injection"}),
    ],
)
def test_a_teams_own_spec_is_followed(index_of, code, rules):
    files = {
        "a.py": "import box, inputs, net\ndef wrapped(y):\n    return box.quote(y)\n"
        f"def main():\n    x = net.read()\n    {code}\n",
        "inputs.py": "def ask():\n    return ''\n",
    }
    found = find_flows(index_of(files), ["a.py"], [parse_spec(SPEC)])
    assert {flow.rule for flow in found.flows} == rules


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[sink]\n", "not valid TOML.*line 2"),
        ("[[sinks]]\n", "unknown field `sinks`"),
        ("[[sink]]\nnames = ['a']\n", r"missing required field `rule`.*sink\[0\]"),
        ("[[sink]]\nnames = ['a']\nrule = 'sqli'\n", "unknown rule 'sqli'.*sql-injection"),
        (
            "[[sink]]\nnames = ['a']\nrule = 'sql-injection'\nhint = '('\n",
            "not a regular expression",
        ),
        ("[[source]]\nnames = []\n", r"source\[0\].names"),
        ("[[source]]\nnames = ['a.*']\n", r"source\[0\].names\[0\]"),
        ("[[operation]]\nnames = ['a']\ndoes = 'shuffle'\n", "'shuffle'"),
    ],
)
def test_a_wrong_spec_is_refused_with_its_place(text, message):
    with pytest.raises(BadInput, match=f"team.toml.*{message}"):
        parse_spec('language = "python"\n' + text, "team.toml")


@pytest.mark.parametrize(
    ("pattern", "anchored", "is_strict"),
    [
        (r"\w+", "both", True),
        (r"[a-zA-Z0-9_.-]{1,20}", "both", True),
        (r"^\d{4}-\d\d$", "none", True),
        (r"(?i)(asc|desc)\Z", "start", True),
        (r"\w+", "start", False),
        (r"\w+$", "none", False),
        (r"^asc|desc$", "none", False),
        (r"(?m)^\w+$", "start", False),
        (r"(?=\w)\w", "both", False),
        (r"\w.*", "both", False),
        (r"[^;]+", "both", False),
        (r"[\w ']+", "both", False),
        (r"[.-z]+", "both", False),
        (r"\w+\$", "start", False),
    ],
)
def test_a_pattern_is_a_guard_only_if_it_is_anchored_and_narrow(pattern, anchored, is_strict):
    assert admits_only(pattern, "-.@", anchored) == is_strict
