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
        {
            "shop/Cart.java": "package shop;\nclass C { void b(Prices p) {\n  p.total(1);\n} }\n"
        },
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
