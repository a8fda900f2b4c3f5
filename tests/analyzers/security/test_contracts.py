"""A definition that changes while a use of it does not."""

import pytest

from tests.support.reviewing import review_edit

# For each language: the defining file, its text, the other files, and how to add a parameter.
PROGRAMS = {
    "python": (
        "shop/prices.py",
        "def total(count):\n    return 1\n",
        {"shop/cart.py": "from shop import prices\n\nprices.total(1)\n"},
        "count, tax",
    ),
    "javascript": (
        "prices.js",
        "export function total(count) {\n  return 1;\n}\n",
        {"cart.js": "import * as prices from './prices.js';\n\nprices.total(1);\n"},
        "count, tax",
    ),
    "typescript": (
        "prices.ts",
        "export function total(count: number) {\n  return 1;\n}\n",
        {"cart.ts": "import * as prices from './prices';\n\nprices.total(1);\n"},
        "tax: number, count",
    ),
    "go": (
        "prices.go",
        "package shop\nfunc total(count int) int {\n\treturn 1\n}\n",
        {"go.mod": "module shop\n", "cart.go": "package shop\nfunc buy() {\n\ttotal(1)\n}\n"},
        "tax, count",
    ),
    "java": (
        "shop/Prices.java",
        "package shop;\nclass Prices {\n  int total(int count) {\n    return 1;\n  }\n}\n",
        {"shop/Cart.java": "package shop;\nclass C { void b(Prices p) {\n  p.total(1);\n} }\n"},
        "count, int tax",
    ),
    "csharp": (
        "Prices.cs",
        "class Prices\n{\n  public int total(int count) {\n    return 1;\n  }\n}\n",
        {"Cart.cs": "class Cart {\n void Buy(Prices p) {\n  p.total(1);\n} }\n"},
        "count, int tax",
    ),
    "c": (
        "prices.h",
        "inline int total(int count) {\n  return 1;\n}\n",
        {"cart.c": '#include "prices.h"\nvoid buy(void) {\n  total(1);\n}\n'},
        "count, int tax",
    ),
    "cpp": (
        "prices.hpp",
        "namespace shop {\ninline int total(int count) {\n  return 1;\n}\n}\n",
        {"cart.cpp": '#include "prices.hpp"\nvoid buy() {\n  shop::total(1);\n}\n'},
        "count, int tax",
    ),
    "php": (
        "Prices.php",
        "<?php\nclass Prices {\n  static function total($count) {\n    return 1;\n  }\n}\n",
        {"cart.php": "<?php\n\nPrices::total(1);\n"},
        "count, $tax",
    ),
    "ruby": (
        "prices.rb",
        "class Prices\n  def self.total(count)\n    1\n  end\nend\n",
        {"cart.rb": "require_relative 'prices'\n\nPrices.total(1)\n"},
        "count, tax",
    ),
    "rust": (
        "src/prices.rs",
        "pub fn total(count: u8) -> u8 {\n    1\n}\n",
        {
            "Cargo.toml": '[package]\nname = "shop"\n',
            "src/main.rs": "mod prices;\nfn main() {\n    prices::total(1);\n}\n",
        },
        "tax: u8, count",
    ),
}


def broken(store, before, edits):
    report = review_edit(store, before, edits)
    assert report.status == "complete"
    return [finding for finding in report.findings if finding.rule == "broken-contract"]


@pytest.mark.parametrize("language", PROGRAMS)
@pytest.mark.parametrize("edit", ["renamed", "other parameters"])
def test_a_use_that_was_left_behind_is_the_evidence(store, language, edit):
    path, text, others, parameters = PROGRAMS[language]
    new = (
        text.replace("total", "amount") if edit == "renamed" else text.replace("count", parameters)
    )
    (finding,) = broken(store, {path: text, **others}, {path: new})
    assert (finding.path, finding.category, finding.side) == (path, "defect", "right")
    assert edit in finding.title
    assert [(step.path, step.start_line) for step in finding.evidence] == [([*others][-1], 3)]


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_use_that_was_updated_draws_nothing(store, language):
    path, text, others, _ = PROGRAMS[language]
    before = {path: text, **others}
    renamed = {name: content.replace("total", "amount") for name, content in before.items()}
    assert broken(store, before, renamed) == []


LIBRARY = """\
LIMIT = 3


def load(name, timeout=1):
    return name


class Store:
    def save(self, row):
        return row
"""
USER = """\
from library import LIMIT, Store, load

load("a", timeout=2)
Store().save(1)
"""
PYTHON = {"library.py": LIBRARY, "user.py": USER}
LOAD = "def load(name, timeout=1):\n    return name\n"
SAVE = "    def save(self, row):\n        return row\n"


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        (LOAD, "", [1, 3]),
        ("LIMIT = 3\n", "", [1]),
        ("timeout=1", "seconds=1", [3]),
        ("self, row", "self", [4]),
        (SAVE, "    pass\n", [4]),
    ],
)
def test_removals_keywords_and_methods_count(store, old, new, lines):
    (finding,) = broken(store, PYTHON, {"library.py": LIBRARY.replace(old, new)})
    assert [step.start_line for step in finding.evidence] == lines
    assert finding.placement == "inline"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("timeout=1", "timeout=1, retries=0"),
        ("timeout=1", "**options"),
        ("self, row", "self, record"),
        (LOAD, "from elsewhere import load\n"),
        (LOAD, "from elsewhere import *\n"),
        (LOAD, "load = make_loader()\n"),
        (LOAD, "def __getattr__(name):\n    return 1\n"),
        ("def load(name", "@with_session\ndef load(session, name"),
        ("class Store:\n" + SAVE, "class Store(orm.Model):\n    pass\n"),
        ("class Store:\n" + SAVE, "class Base:\n" + SAVE + "class Store(Base):\n    pass\n"),
        ("    def save(self, row", "    @staticmethod\n    def save(row"),
    ],
)
def test_a_change_that_keeps_the_uses_working_draws_nothing(store, old, new):
    assert broken(store, PYTHON, {"library.py": LIBRARY.replace(old, new)}) == []


def test_a_guessed_use_and_a_spread_list_draw_nothing(store):
    user = "import library\ndef go(thing, values):\n    thing.save(1)\n    library.load(*values)\n"
    new = LIBRARY.replace("self, row", "self").replace("name, timeout", "name, mode, timeout")
    assert broken(store, {**PYTHON, "user.py": user}, {"library.py": new}) == []


def test_a_deleted_or_moved_module_breaks_its_importers(store):
    deleted = broken(store, PYTHON, {"library.py": None})
    assert {(finding.side, finding.start_line) for finding in deleted} == {
        ("left", 1),
        ("left", 4),
        ("left", 8),
    }
    moved = broken(store, PYTHON, {"library.py": None, "books.py": LIBRARY})
    assert {finding.path for finding in moved} == {"books.py"}


def test_an_untouched_call_in_a_changed_file_counts(store):
    edits = {"library.py": LIBRARY.replace("self, row", "self"), "user.py": "# Uses.\n" + USER}
    (finding,) = broken(store, PYTHON, edits)
    assert [step.start_line for step in finding.evidence] == [5]


FUNCTIONS = "function a() {}\nfunction b() {}\n"
COMMON = FUNCTIONS + "module.exports = { a, b };\n"
REQUIRES = "const { b } = require('./m');\n"
IMPORTS = "import { b } from './m';\n"


@pytest.mark.parametrize("extension", ["js", "ts", "tsx"])
@pytest.mark.parametrize(
    ("module", "old", "new", "user"),
    [
        ("export function b() {}\n", "export ", "", IMPORTS + "b();\n"),
        ("export function b() {}\n", "export function b() {}", "", IMPORTS),
        ("export const b = 1;\n", "export ", "", "export { b } from './m';\n"),
        ("export function b() {}\n", "export ", "", "import * as m from './m'; m.b();\n"),
        ("export default function main() {}\n", "default ", "", "import go from './m';\n"),
        (COMMON, "a, b", "a", REQUIRES),
        (COMMON, "a, b", "a", "const m = require('./m'); m.b();\n"),
        (FUNCTIONS + "exports.a = a;\nexports.b = b;\n", "exports.b = b;", "", REQUIRES),
        (FUNCTIONS + "export { b };\n", "{ b }", "{ b as y }", IMPORTS),
        ("export { a, b } from './all';\n", "a, b", "a", IMPORTS),
        ("export * from './all';\n", "*", "{ a }", IMPORTS),
        ("export function b() {}\n", "export ", "", "import { b } from './barrel';\n"),
    ],
)
def test_a_withdrawn_export_breaks_its_importer(store, extension, module, old, new, user):
    files = {"m": module, "u": user, "all": FUNCTIONS + "export { a, b };\n"}
    files["barrel"] = "export * from './m';\n"
    before = {f"{name}.{extension}": text for name, text in files.items()}
    (finding,) = broken(store, before, {f"m.{extension}": module.replace(old, new)})
    assert (finding.path, finding.placement) == (f"m.{extension}", "inline")
    assert [(step.path, step.start_line) for step in finding.evidence] == [(f"u.{extension}", 1)]


@pytest.mark.parametrize(
    "exports",
    [
        "module.exports = { a, b: wrap(b) };",
        "module.exports = { a, ...more };",
        "module.exports = { a, async b() {} };",
        "module.exports = { a };\nmodule.exports.b = wrap(b);",
        "Object.assign(module.exports, { a, b });",
        "module.exports = build();",
        "export { a, b };",
        "export * from 'library';",
        "export const { b } = build();",
    ],
)
def test_a_name_that_may_be_exported_in_another_way_draws_nothing(store, exports):
    assert broken(store, {"m.js": COMMON, "u.js": REQUIRES}, {"m.js": FUNCTIONS + exports}) == []


def test_a_namesake_from_another_module_draws_nothing(store):
    before = {"m.js": COMMON, "lib/m.js": COMMON, "lib/u.js": REQUIRES}
    assert broken(store, before, {"m.js": COMMON.replace("a, b", "a")}) == []


PACKAGE = {
    "pk/__init__.py": "from .impl import f, g\n",
    "pk/impl.py": "def f():\n    pass\ndef g():\n    pass\n",
    "user.py": "from pk import f, g\ng()\n",
}
ONLY_F = {"pk/__init__.py": "from .impl import f\n"}


@pytest.mark.parametrize("user", ["from pk import f, g\n", "import pk; pk.g()\n"])
@pytest.mark.parametrize("names", ["f, g", "*"])
def test_a_name_that_a_package_no_longer_passes_on_breaks_its_importer(store, user, names):
    before = {**PACKAGE, "user.py": user, "pk/__init__.py": f"from .impl import {names}\n"}
    (finding,) = broken(store, before, ONLY_F)
    assert (finding.path, finding.evidence[0].path) == ("pk/__init__.py", "user.py")


def test_an_export_that_goes_with_its_definition_is_reported_once(store):
    (finding,) = broken(store, PACKAGE, {**ONLY_F, "pk/impl.py": "def f():\n    pass\n"})
    assert finding.path == "pk/impl.py"


@pytest.mark.parametrize(
    "edits",
    [
        {"pk/__init__.py": "from .impl import *\n"},
        {"pk/__init__.py": "from .impl import f\ndef __getattr__(name):\n    return f\n"},
        {"pk/__init__.py": "from .impl import f\nwith f() as g:\n    pass\n"},
        {**ONLY_F, "pk/g.py": "X = 1\n"},
        {**ONLY_F, "user.py": "from pk.impl import g\n"},
        {**ONLY_F, "user.py": "try:\n    from pk import g\nexcept ImportError:\n    pass\n"},
    ],
)
def test_an_import_from_a_package_that_still_works_draws_nothing(store, edits):
    assert broken(store, PACKAGE, edits) == []


INTERFACE = "interface I {\n  void run(int a);\n}\n"
WIDER = INTERFACE.replace("int a", "int a, int b")
RUN = "  public void run(int a) {}\n"


@pytest.mark.parametrize(
    ("extension", "user", "new"),
    [
        ("java", "class U implements I {\n" + RUN, WIDER),
        ("java", "class U implements I {\n@Override" + RUN, WIDER),
        ("java", "class U implements I {\n@Override" + RUN, INTERFACE.replace("run", "go")),
        ("cs", "class U : I {\n" + RUN, WIDER),
    ],
)
def test_an_implementation_that_was_left_behind_is_the_evidence(store, extension, user, new):
    before = {f"I.{extension}": INTERFACE, f"U.{extension}": user + "}\n"}
    (finding,) = broken(store, before, {f"I.{extension}": new})
    assert [(step.path, step.start_line) for step in finding.evidence] == [(f"U.{extension}", 2)]


@pytest.mark.parametrize(
    ("user", "new"),
    [
        ("class U {\n", WIDER),
        ("abstract class U implements I {\n", WIDER),
        ("class U extends Library implements I {\n", WIDER),
        ("class U implements I {\n  public void run(int a, int b) {}\n", WIDER),
        ("class U implements I {\n", "interface I {\n  default void run(int a, int b) {}\n}\n"),
        ("class U implements I {\n", "interface I {\n}\n"),
    ],
)
def test_a_class_that_may_still_compile_draws_nothing(store, user, new):
    assert broken(store, {"I.java": INTERFACE, "U.java": user + RUN + "}\n"}, {"I.java": new}) == []
