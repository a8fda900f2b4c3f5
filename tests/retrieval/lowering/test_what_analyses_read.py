"""What a trace cannot show: names, types, spans, and the shapes that analyses rely on."""

import pytest

from retrieval.parsing.form import GLOBALS, Branch, BuildString, Call, Field, Load, Variable
from tests.conformance.languages import LANGUAGES
from tests.conformance.structure import steps


def functions(language, text):
    return {each.name: each for each in LANGUAGES[language].lower(text.encode()).functions}


def every(function, kind):
    return [step for step in steps(function) if isinstance(step, kind)]


def signature(function):
    return [(each.name, each.kind, function.types.get(each.name)) for each in function.parameters]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", "def f(x, y):\n if not (ok(x)) or y: return\n use(x)\n"),
        ("go", "package p\nfunc f(x, y T) {\nif !(ok(x)) || y { return }\nuse(x)\n}\n"),
        ("c", "void f(int x, int y) { if (!(ok(x)) || y) return; use(x); }"),
    ],
)
def test_a_guard_branches_on_the_calls_own_result(language, text):
    function = functions(language, text)["f"]
    check, (first, second) = every(function, Call)[0], every(function, Branch)
    assert text[check.span.start : check.span.end] == "ok(x)"
    assert (first.condition, second.condition) == (check.target, "y")
    assert function.blocks[first.if_true].exit == second
    assert first.if_false == second.if_true


@pytest.mark.parametrize(
    "expression",
    [
        """f"a='{x}'\\n" """,
        """"a='%s'\\n" % x""",
        """("a=" "'%s'\\n") % (x,)""",
        """"a='{}'\\n".format(x)""",
        """"a='{name}'\\n".format(name=x)""",
        """'a=\\'' + x + "'" + "\\n" """,
    ],
)
def test_every_python_template_gives_the_same_parts(expression):
    function = functions("python", f"def f(x):\n return {expression}\n")["f"]
    assert [built.parts for built in every(function, BuildString)] == [
        ("a='", Variable("x"), "'\n")
    ]


def test_a_name_imported_in_a_function_is_not_local():
    text = "def f():\n import os.path\n from a import b as c\n os.system(c)\n"
    loads = every(functions("python", text)["f"], Load)
    assert [(load.base, load.key) for load in loads] == [(GLOBALS, Field(n)) for n in ("os", "c")]


def test_python_signatures():
    found = functions(
        "python",
        """
class Store:
    def __init__(self, db: "Optional[db.Pool[int]]", *rest: str, key: A | B = Header(), **more): ...
    @staticmethod
    @app.route("/")
    async def load(name: str | None) -> Store:
        def inner(name): return lambda: (name, other)
        other = 1
""",
    )
    constructor, load = found["Store.__init__"], found["Store.load"]
    assert signature(constructor) == [
        ("self", "receiver", None),
        ("db", "plain", "db.Pool"),
        ("rest", "rest", None),
        ("key", "keyword", None),
        ("more", "keyword_rest", None),
    ]
    assert constructor.parameters[3].annotations == ("Header",)
    assert (constructor.is_constructor, load.is_constructor) == (True, False)
    assert signature(load) == [("name", "plain", "str")]
    assert (load.annotations, load.result_type) == (("staticmethod", "app.route"), "Store")
    assert (load.span.start_line, load.parent) == (6, None)
    assert found["Store.load.inner"].captures == ("other",)
    assert found["Store.load.inner.<lambda>"].captures == ("name#2", "other")


def test_code_after_a_suppressed_exception_is_kept():
    text = "def f():\n with contextlib.suppress(OSError):\n  return first()\n return second()\n"
    assert every(functions("python", text)["f"], Call)[-1].name == "second"


def test_a_context_manager_gives_what_it_yields():
    function = functions("python", "@contextmanager\ndef f(x):\n yield x\n")["f"]
    last = function.blocks[-1]
    assert (last.instructions[-1].name, last.instructions[-1].target) == (
        "element",
        last.exit.value,
    )


def test_go_signatures_and_the_types_of_fields():
    function = functions(
        "go",
        """package p
type Store[K any] struct{ db *sql.DB }
func (s *Store[K]) Load(r *http.Request, _ int, rest ...string) *Row { return s.db.Query() }
""",
    )["Store.Load"]
    assert signature(function) == [
        ("s", "receiver", "Store"),
        ("r", "plain", "http.Request"),
        ("_", "plain", "int"),
        ("rest", "rest", None),
    ]
    assert function.result_type == "Row"
    assert function.types[every(function, Call)[0].base] == "sql.DB"


def test_a_c_pointer_to_numbers_is_not_typed_as_a_number():
    text = "struct row *f(const struct db *db, int n, int *list, void (*done)(int), ...) {}"
    function = functions("c", text)["f"]
    assert signature(function) == [
        ("db", "plain", "db"),
        ("n", "plain", "int"),
        ("list", "plain", None),
        ("done", "plain", None),
        ("...", "rest", None),
    ]
    assert function.result_type == "row"
