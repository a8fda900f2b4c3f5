import pytest

from retrieval.parsing.facts import Parameter
from tests.support.indexing import callees, callers, index_of, kinds, label, target

RUN = "def run(): pass\n"


def test_a_definition_has_its_lines_signature_and_types():
    index = index_of({"a.py": '''
        class Store(Base, metaclass=Meta):
            # Why.
            @retry(
                3)
            async def _load(self, key: str, limit=3,
                           *rest) -> "Row":
                # How.
                """What."""
                self.rows = []
    '''})  # fmt: skip
    assert kinds(index, "a.py") == [
        ("class", "Store"),
        ("method", "Store._load"),
        ("field", "Store.rows"),
    ]
    store, load, _ = index.facts("a.py").definitions
    assert store.bases == ("Base",)
    assert (load.first_line, load.span.start_line, load.signature_end_line) == (2, 5, 6)
    assert (load.doc, load.span.end_line, load.visibility) == ((8, 8), 9, "private")
    assert load.signature == 'async def _load(self, key: str, limit=3, *rest) -> "Row":'
    assert load.parameters[1:] == (
        Parameter("key", "str"),
        Parameter("limit", None, "optional"),
        Parameter("rest", None, "rest"),
    )


@pytest.mark.parametrize(
    ("path", "code", "defined_in"),
    [
        ("main.py", "from pkg.work import run\nrun()", "pkg/work.py"),
        ("main.py", "import pkg.work\npkg.work.run()", "pkg/work.py"),
        ("main.py", "import pkg.work as w\nw.run()", "pkg/work.py"),
        ("main.py", "from pkg import work\nwork.run()", "pkg/work.py"),
        ("main.py", "from pkg.work import *\nrun()", "pkg/work.py"),
        ("main.py", "def f():\n    from pkg.work import run\n    run()", "pkg/work.py"),
        ("pkg/sub/a.py", "from ..work import run\nrun()", "pkg/work.py"),
        ("pkg/a.py", "from . import work\nwork.run()", "pkg/work.py"),
        ("tests/test_a.py", "from pkg.work import run\nrun()", "src/pkg/work.py"),
        ("apps/one/a.py", "from pkg.work import run\nrun()", "libs/two/src/pkg/work.py"),
        ("main.py", "from space.work import run\nrun()", "space/work.py"),
        ("scripts/a.py", "import work\nwork.run()", "scripts/work.py"),
    ],
)
def test_imports_are_followed(path, code, defined_in):
    files = {path: code, defined_in: RUN, "elsewhere/other.py": RUN}
    if "pkg/" in defined_in:
        files[defined_in.replace("work", "__init__")] = ""
    assert callees(index_of(files), path, "run") == [f"{defined_in}:run"]


def test_reexports_and_aliases_are_followed_in_both_directions():
    index = index_of(
        {
            "pkg/__init__.py": "from .middle import *",
            "pkg/middle.py": "from pkg.work import run as go",
            "pkg/work.py": RUN,
            "main.py": "from pkg import go as start\ndef main(): start()",
        }
    )
    assert callees(index, "main.py", "start") == ["pkg/work.py:run"]
    assert callers(index, "pkg/work.py", "run") == ["main.py:main"]


def test_cycles_of_imports_and_of_bases_end():
    names = [f"m{number}" for number in range(14)]
    everything = "".join(f"from {name} import *\n" for name in names)
    files = {f"{name}.py": everything for name in names}
    files["m13.py"] += RUN
    files["main.py"] = (
        "from m0 import *\nclass A(B): pass\nclass B(A): pass\nrun(); lost(); A().x()"
    )
    index = index_of(files)
    assert callees(index, "main.py", "lost") == [None]
    assert callees(index, "main.py", "run") == ["m13.py:run"]
    assert callees(index, "main.py", "x") == [None]


def test_a_name_resolves_to_a_definition_or_to_its_full_outside_name():
    index = index_of(
        {
            "app/__init__.py": "",
            "examples/flask/__init__.py": "request = 1",
            "app/json.py": "def loads(): pass",
            "app/db.py": "connection = 1\nclass Store:\n    def load(self): pass",
            "app/views.py": "import json, os.path\n"
            "from flask import request as r\nfrom . import db",
        }
    )

    def resolve(name):
        found = index.resolve("app/views.py", tuple(name.split(".")))
        return [label(each) for each in found.targets], found.rest, found.external

    assert resolve("r.args") == ([], (), "flask.request.args")
    assert resolve("os.path.join") == ([], (), "os.path.join")
    assert resolve("json.loads") == ([], (), "json.loads")
    assert resolve("int") == ([], (), "int")
    assert resolve("db") == ([], (), None)
    assert resolve("db.Store.load") == (["app/db.py:Store.load"], (), None)
    assert resolve("db.connection.execute") == (["app/db.py:connection"], ("execute",), None)


STORES = """
    class Base:
        def load(self): pass
    class Store(Base):
        def __init__(self): pass
        def load(self): super().load()
        @property
        def twin(self) -> "Store": pass
    class Other:
        def load(self): pass
    def make(): return Store()
    async def fetch() -> Store | None: pass
    shared = Store()
"""


@pytest.mark.parametrize(
    "code",
    [
        "Store().load()",
        "shared.load()",
        "make().twin.load()",
        "def f(s: Optional[Store]): s.load()",
        "async def f(): (await fetch()).load()",
        "def f():\n    s = Other()\n    s = Store()\n    s.load()",
        "def f(all: dict[str, Store]):\n    for s in all.values(): s.load()",
        "def f(all: list[Store]): return [s.load() for s in all]",
        "def f():\n    with Store() as s: s.load()",
        "class A(Store):\n    def f(self): self.load()",
        "class A:\n    def f(self): self.s.load()\n    def g(self, s: Store): self.s = s",
    ],
)
def test_a_method_is_found_by_its_receivers_type(code):
    index = index_of({"stores.py": STORES, "a.py": f"from stores import *\n{code}"})
    assert callees(index, "a.py", "load") == ["stores.py:Store.load"]


def test_inheritance_gives_super_overridden_and_members():
    index = index_of({"stores.py": STORES})
    load, other = target(index, "stores.py", "Store.load"), target(index, "stores.py", "Other")
    assert callees(index, "stores.py", "load") == ["stores.py:Base.load"]
    assert callees(index, "stores.py", "Store") == ["stores.py:Store.__init__"] * 2
    assert [label(each) for each in index.overridden(load)] == ["stores.py:Base.load"]
    assert [label(each) for each in index.member(other, "load")] == ["stores.py:Other.load"]


def test_a_local_hides_a_function():
    index = index_of({"a.py": RUN + "def f(run): run()\ndef g(): run()"})
    assert callees(index, "a.py", "run") == [None, "a.py:run"]
