import pytest

GAP = "\n" * 8
STORE = '''\
LIMIT = 10


class Reader:
    def read(self, key):
        raise NotImplementedError


class User:
    name: str


def find_user(name):
    """Gives None for a stranger."""
    return None


def audit(event):
    print(event)


def unrelated():
    return 1
'''
VIEW = """\
from store import LIMIT, Reader, User, audit, find_user


class View(Reader):
    def read(self, key):
        audit(key)
        one = 1
        two = 2
        three = 3
        return None
"""
PROJECT = {
    "store.py": STORE,
    "view.py": VIEW,
    "main.py": "from view import View\n\n\ndef main():\n    return View().read('key')\n",
    "tests/test_view.py": "from view import View\n\n\ndef test_read():\n    View().read(1)\n",
}
EDIT = {"view.py": VIEW.replace("return None", "user: User = find_user(key[:LIMIT])")}


def test_a_change_comes_with_its_neighbours_in_order_of_use(shown):
    lines = shown(PROJECT, EDIT)
    expected = {
        ("store.py", '"""Gives None for a stranger."""'): "defines find_user, called on line 10",
        ("store.py", "raise NotImplementedError"): (
            "Reader.read, which View.read overrides or implements"
        ),
        ("main.py", "def main():"): "main calls View.read, on line 5",
        ("store.py", "name: str"): "defines User, used on line 10",
        ("store.py", "LIMIT = 10"): "defines LIMIT, used on line 10",
        ("store.py", "def audit(event):"): "defines audit, called on line 6",
        ("tests/test_view.py", "View().read(1)"): "test_read tests View.read, on line 5",
    }
    assert [item for item in lines.items() if item[0] in expected] == list(expected.items())
    assert ("store.py", "def unrelated():") not in lines


@pytest.mark.parametrize("budget", [0, 30, 90, 200])
def test_a_small_budget_holds_less(shown, budget):
    assert len(shown(PROJECT, EDIT, budget=budget)) < len(shown(PROJECT, EDIT))


def test_every_signature_comes_before_any_body(shown):
    library = "".join(
        f"def step_{n}(value):\n" + f"    value += offset_number_{n}\n" * 15 for n in range(20)
    )
    calls = "import library\n" + "".join(f"library.step_{n}(1)\n" for n in range(20))
    lines = shown({"library.py": library}, {"run.py": calls}, budget=900)
    assert all(("library.py", f"def step_{n}(value):") in lines for n in range(20))
    assert ("library.py", "value += offset_number_0") in lines
    assert ("library.py", "value += offset_number_19") not in lines


def test_a_guess_says_so_and_comes_last(context_of):
    before = {"a.py": "class A:\n    def frobnicate(self):\n        pass\n", "store.py": STORE}
    after = {"b.py": "import store\n\ndef f(x):\n    x.frobnicate()\n    store.audit(x)\n"}
    [unit] = context_of(before, after).units
    assert [snippet.reason for snippet in unit.snippets] == [
        "defines audit, called on line 5",
        "defines A.frobnicate, called on line 4 (a guess: only the name matches)",
    ]


def test_a_call_through_a_base_type_is_not_called_direct(shown):
    main = "from store import Reader\n\n\ndef main(reader: Reader):\n    reader.read(1)\n"
    lines = shown({**PROJECT, "main.py": main}, EDIT)
    assert "may call View.read through a base type" in lines["main.py", "reader.read(1)"]


def test_a_changed_signature_brings_the_methods_that_override_it(shown):
    lines = shown(PROJECT, {"store.py": STORE.replace("self, key", "self, key, default")})
    assert "View.read overrides" in lines["view.py", "def read(self, key):"]


@pytest.mark.parametrize("after", [STORE.replace("def audit", "def record"), None])
def test_what_still_uses_a_renamed_or_deleted_definition_is_shown(shown, after):
    namesake = "def audit(books):\n    pass\n\n\naudit('books')\n"
    lines = shown({**PROJECT, "other.py": namesake}, {"store.py": after})
    assert "which the change removed or renamed" in lines["view.py", "audit(key)"]
    assert "other.py" not in {path for path, _ in lines}


def test_a_removed_constant_is_found_further_down_its_own_file(shown):
    rest = f"KEPT = 1{GAP * 5}def size():\n    return LIMIT\n"
    lines = shown({"a.py": "LIMIT = 10\n" + rest}, {"a.py": rest})
    assert lines["a.py", "return LIMIT"].startswith("line 42 still uses LIMIT")


def test_a_definition_that_moved_within_its_package_leaves_nothing_dangling(context_of):
    before = {
        "go.mod": "module shop\n",
        "a.go": "package shop\n\nfunc Total() int { return 1 }\n",
        "b.go": "package shop\n",
        "c.go": "package shop\n\nfunc Pay() int { return Total() }\n",
    }
    units = context_of(before, {"a.go": before["b.go"], "b.go": before["a.go"]}).units
    reasons = [snippet.reason for unit in units for snippet in unit.snippets]
    assert reasons == ["Pay calls Total, on line 3"]


def test_c_brings_the_prototype_and_the_callers(shown):
    source = '#include "sum.h"\nint sum(int a, int b) {\n  return a;\n}\n'
    before = {
        "sum.h": "int sum(int a, int b);\n",
        "sum.c": source,
        "main.c": '#include "sum.h"\nint main(void) { return sum(1, 2); }\n',
    }
    lines = shown(before, {"sum.c": source.replace("return a", "return a + b")})
    assert lines["sum.h", "int sum(int a, int b);"].startswith("declares sum")
    assert lines["main.c", "int main(void) { return sum(1, 2); }"].startswith("main calls sum")


def test_go_brings_the_interface(shown):
    source = "package shop\n\ntype Cart struct{}\n\nfunc (c Cart) Total() int {\n\treturn 0\n}\n"
    before = {
        "go.mod": "module shop\n",
        "cart.go": source,
        "priced.go": "package shop\n\ntype Priced interface {\n\tTotal() int\n}\n",
    }
    lines = shown(before, {"cart.go": source.replace("return 0", "return 1")})
    assert lines["priced.go", "Total() int"].startswith("Priced.Total, which Cart.Total")


def test_progress_tells_of_parsing_and_of_each_unit(context_of):
    told = []
    before = {"a.py": "def seldom_named(): return 1\n", "b.py": "import a\na.seldom_named()\n"}
    after = {"a.py": "def seldom_named(): return 2\n"}
    context_of(before, after, progress=lambda *step: told.append(step))
    assert told.index(("index", 1, 1)) < told.index(("context", 0, 1)) < len(told) - 1


def test_a_php_variable_is_not_taken_for_the_function_of_its_name(shown):
    page = "<?php\nfunction show($value) {\n    echo 1;\n}\n"
    before = {"values.php": "<?php\nfunction value() {}\n", "page.php": page}
    lines = shown(before, {"page.php": page.replace("echo 1", "echo $value")})
    assert "values.php" not in {path for path, _ in lines}


def test_a_new_include_does_not_bring_in_the_others(shown):
    source = '#include "first.h"\n' + "\n" * 40 + "int run(void) { return 0; }\n"
    lines = shown({"a.c": source}, {"a.c": source + '#include "second.h"\nint h = 1;\n'})
    assert ("a.c", '#include "first.h"') not in lines


def test_an_implementation_that_kept_the_old_parameters_is_shown(shown):
    interface = "interface I {\n  void run(int a);\n}\n"
    before = {
        "I.java": interface,
        "U.java": "class U implements I {\n  public void run(int a) {}\n}\n",
        "V.java": "class V {\n  public void run(int a) {}\n}\n",
    }
    lines = shown(before, {"I.java": interface.replace("int a", "int a, int b")})
    assert "I.run" in lines["U.java", "public void run(int a) {}"]
    assert "V.java" not in {path for path, _ in lines}
