"""Each table of a spec does what docs/specs.md says, shown on a library that is made up."""

import pytest

from analyzers.security.analysis import find_flows
from analyzers.security.specs.loading import parse_spec

SPEC = parse_spec(r"""
language = "python"
source = [
  {names = ["box.read", "box.Request.body", "box.View.query", "box.Request.[]", "ask"]},
  {names = ["box.entry_name"], rules = ["archive-traversal"]},
  {names = ["box.Parser"], rules = ["xxe"]},
]
sink = [
  {names = ["box.query", "box.Base.query", "box.Command.text="], rule = "sql-injection"},
  {names = ["box.open"], rule = "path-traversal"},
  {names = ["box.fetch"], rule = "ssrf", arguments = ["0.url", "2+"]},
  {names = ["box.run"], rule = "command-injection", when = {"arguments.shell" = "^true$"}},
  {names = ["box.send", "box.<page>"], rule = "xss", deep = false},
  {names = ["box.session.[]="], rule = "trust-boundary"},
  {names = ["box.Parser.parse"], rule = "xxe", arguments = ["receiver"]},
]
misuse = [
  {names = ["box.digest"], rule = "weak-hash", when = {0 = "^md5$"}, unless = {safe = "true"}},
  {names = ["box.dice"], rule = "weak-random", hint = "token"},
  {names = ["box.Client.checks="], rule = "tls-unverified", when = {0 = 'box\.NONE'}},
]
sanitizer = [{names = ["box.escape"], rules = ["sql-injection"], quoted = true}]
part = [{names = ["*.host"], rules = ["ssrf"]}]
prefix = [{pattern = '^https://[^/{]+/', rules = ["ssrf"]}]
callback = [
  {names = ["box.submit"], method = "find"},
  {names = ["box.on"], parameters = ["box.Request", "<input>"]},
  {names = ["box.then"], parameters = ["<operand>"], gives = "result"},
  {names = ["box.pick"], parameters = ["<element>"], gives = "element"},
]
signature = [{parameters = ["box_request"], types = ["box.Request"]}]
entry = [
  {types = ["box.Form"]},
  {bases = ["box.View"], function = "^show$", except_types = ["box.Log"], result = "box.<page>"},
]
operation = [
  {names = ["box.real"], does = "normalize"}, {names = ["box.setting"], does = "setting"},
  {names = ["box.Text"], does = "make_text"}, {names = ["box.Text.put"], does = "append_text"},
  {names = ["box.items"], does = "list_of"}, {names = ["box.shift"], does = "remove_first"},
  {names = ["box.way"], does = "relative"}, {names = ["box.add"], does = "add"},
  {names = ["box.among"], does = "is_in"}, {names = ["box.glue"], does = "concatenate"},
]

[conventions]
aliases = {"crate.inner" = "box"}
supertypes = {"box.Middle" = ["box.Base"], "box.Leaf" = ["box.Middle"]}
setting_files = [".box"]

[[validator]]
names = ["box.within"]
normalized = true
rules = ["path-traversal"]

[[validator]]
names = ["box.Parser.allow"]
value = "receiver"
passes = "returning"
when = {0 = "false"}
rules = ["xxe"]
""")
HELPERS = """
ALGORITHM = "md5"
def _digest(name):
    return box.digest(name)
def _outer(name):
    return _digest(name)
def _harden(parser):
    parser.allow(False)
def _shell(command, shell):
    box.run(command, shell=shell)
def _count(number: int):
    box.query(number)
def ask():
    return ""
class Store:
    def find(self, text):
        raise NotImplementedError
class Table(Store):
    def find(self, text):
        box.query(text)
"""


@pytest.fixture
def rules_in(index_of):
    def run(code, path="a.py"):
        files = {path: f"import box, crate\n{HELPERS}{code}\n", "app.box": "old = md5\r\nnew: sha3"}
        return {flow.rule for flow in find_flows(index_of(files), [path], [SPEC]).flows}

    return run


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        ("c = box.Command(); c.text = x", "sql-injection"),
        ("c = box.Command(); c.title = x", None),
        ("box.session[x] = 1", "trust-boundary"),
        ("box.fetch({'url': x})", "ssrf"),
        ("box.fetch({'body': x}, x)", None),
        ("box.fetch({}, 1, 2, x)", "ssrf"),
        ("box.run(x, shell=True)", "command-injection"),
        ("box.run(x, {'shell': True})", "command-injection"),
        ("box.run(x, shell=False); box.run(x)", None),
        ("_shell(x, True)", "command-injection"),
        ("_shell(x, False)", None),
        ("box.send(x)", "xss"),
        ("box.send({'a': x})", None),
        ("box.digest('md5')", "weak-hash"),
        ("box.digest('sha3'); box.digest(x); box.digest('md5', safe=True)", None),
        ("_outer(ALGORITHM)", "weak-hash"),
        ("_outer('sha3')", None),
        ("box.digest(box.setting('old', 'sha3'))", "weak-hash"),
        ("box.digest(box.setting('new', 'md5'))", None),
        ("box.digest(box.setting('other', 'md5'))", "weak-hash"),
        ("token = box.dice()", "weak-random"),
        ("delay = box.dice()", None),
        ("box.Client().checks = box.FAST | box.NONE", "tls-unverified"),
        ("box.Client().checks = box.ALL", None),
        ("box.Parser().parse(1)", "xxe"),
        ("p = box.Parser(); p.allow(True); p.parse(1)", "xxe"),
        ("p = box.Parser(); _harden(p); p.parse(x); box.query(p)", None),
        ("box.open(box.entry_name())", "archive-traversal"),
        ("box.query(box.entry_name())", None),
        ("box.query(f'a = {box.escape(x)}')", "sql-injection"),
        ("box.query(f\"a = '{box.escape(x)}'\")", None),
        ("box.fetch({'url': 'https://a.b' + x})", "ssrf"),
        ("u = f'https://a.b/{y}'; u += x; box.fetch({'url': u})", None),
        ("box.fetch({'url': 'https://{}/{}'.format('a.b', x)})", None),
        ("box.fetch({'url': box.glue('https://a.b/', x)})", None),
        ("t = box.Text('https://'); t.put(x).put('/'); box.fetch({'url': t.done()})", "ssrf"),
        ("t = box.Text(); t.put('https://a.b/').put(x); box.fetch({'url': t.done()})", None),
        ("box.within(x) and box.open(x)", "path-traversal"),
        ("box.within(box.real(x) + '/') and box.open(x)", None),
        ("e = box.real(y, box.entry_name()); box.within(e) and box.open(e)", None),
        ("box.on(lambda request, _: box.query(request.body))", "sql-injection"),
        ("box.on({'handler': lambda _, text: box.query(text)})", "sql-injection"),
        ("box.on(x, lambda request, _: box.query(request.method))", None),
        ("box.query(box.then(x, lambda text: text))", "sql-injection"),
        ("box.query(box.then(x, lambda text: 1))", None),
        ("box.query(box.pick([x], lambda text: 1))", "sql-injection"),
        ("crate.inner.Leaf().query(x)", "sql-injection"),
        ("s = box.items(x, 'a'); box.shift(s); box.query(s[0])", None),
        ("box.among(x, ['a']) and box.query(x)", None),
        ("u = box.real(x); u.host == 'a' and box.fetch({'url': x})", None),
        ("u = box.real(x); u.host == 'a' and box.query(x)", "sql-injection"),
        ("u = box.real(x); u.port == 1 and box.fetch({'url': x})", "ssrf"),
        ("box.within(box.way(y, x)) and box.open(x)", None),
        ("s = [x]; box.add(s, 0, 'a'); box.query(s[0])", None),
        ("box.query(box.Request()[y])", "sql-injection"),
        ("_count(x)", None),
        ("box.query(ask())", "sql-injection"),
        ("s: Store = make(); s.find(x)", "sql-injection"),
    ],
)
def test_a_call_is_judged_as_its_spec_says(rules_in, code, rule):
    found = rules_in(f"def _main():\n    x = box.read(); y = make()\n    {code}")
    assert found == ({rule} if rule else set())


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        ("def _f(form: box.Form): box.query(form)", "sql-injection"),
        ("def _f(box_request): box.query(box_request.body)", "sql-injection"),
        ("def _f(other): box.query(other.body)", None),
        ("class _A(box.View):\n def show(self, name): return name", "xss"),
        ("class _A(box.View):\n def show(self, log: box.Log, page: int): return log + page", None),
        ("class _A(box.View):\n def hide(self, name): return name", None),
        ("class _A(box.View):\n def hide(self): box.open(self.query)", "path-traversal"),
        ("def f(name): box.query('a = ' + name)", "sql-injection"),
        ("def f(folder): box.open(folder + '/a')", None),
        (
            "def _f(): box.submit(_Job(box.read()))\nclass _Job:\n def __init__(s, a): s.a = a\n"
            " def find(s): box.query(s.a)",
            "sql-injection",
        ),
        ("def f(text): box.query(text)", None),
        ("def _f(name): box.query('a = ' + name)", None),
        ("def f(name): box.query('a = ' + name)\ndef g(): f('b')", None),
    ],
)
def test_parameters_are_sources_only_where_outsiders_give_them(rules_in, code, rule):
    assert rules_in(code) == ({rule} if rule else set())


def test_the_parameters_of_test_code_are_no_sources(rules_in):
    assert not rules_in("def f(name): box.query('a = ' + name)", "tests/test_a.py")


def test_a_source_is_followed_deeper_than_other_calls(rules_in):
    padding = "    make(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)\n"
    chain = "".join(f"def _f{at}(x):\n{padding}    _f{at + 1}(x)\n" for at in range(12))
    code = f"{chain}def _f12(x): box.query(x)\ndef _main(): _f0(box.read())"
    assert rules_in(code) == {"sql-injection"}
