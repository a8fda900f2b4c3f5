import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.parsing.span import Span
from tests.support.indexing import index_of, kinds

SOURCES = {
    "a.py": "import os\n# Größe.\n@d\ndef f(a: dict[\n  str, int],\n  b):\n"
    '    """D."""\n    g(a)\nx = 1\n',
    "a.ts": "import x from 'y';\n// Größe.\nexport function f(\n  a: A,\n) {\n  a.g();\n}\n",
    "A.java": "class A {\n  // Größe.\n  @B\n  void f(\n int a) {\n    g(a);\n  }\n}\n",
    "a.go": "package a\n// Größe.\nfunc f(\n a int) {\n\tg(a)\n}\nvar x = 1\n",
    "a.c": "#include <a.h>\n// Größe.\n#define M(a) \\\n  a\n#define N 1\n"
    "int f(\nint a) {\n g(a);\n}\n",
}


def without_bytes(value):
    if isinstance(value, Span):
        return value.start_line, value.end_line
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.asdict(value).items()
        return {k: without_bytes(v) for k, v in fields if "position" not in k and k != "scope"}
    return [without_bytes(each) for each in value] if isinstance(value, tuple) else value


@pytest.mark.parametrize("path", SOURCES)
def test_a_file_gives_the_same_facts_however_it_is_saved(path):
    text = SOURCES[path]
    clean = index_of({path: text.encode()}).facts(path)
    assert clean.definitions
    assert clean.calls
    for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "latin-1"):
        assert index_of({path: text.encode(encoding)}).facts(path) == clean
    for variant in (text.replace("\n", "\r\n"), text.rstrip()):
        assert without_bytes(index_of({path: variant.encode()}).facts(path)) == without_bytes(clean)


def test_a_lone_carriage_return_ends_a_comment_but_not_a_line():
    index = index_of({"a.py": b"# note\rdef hidden(): run()\ndef after(): pass\n"})
    lines = [(each.name, each.span.start_line) for each in index.facts("a.py").definitions]
    assert lines == [("hidden", 1), ("after", 2)]
    assert [each.span.start_line for each in index.form("a.py").functions[1:]] == [1, 2]
    assert index.outline("a.py").root.children[-1].span.start_line == 2


def test_a_nul_hides_nothing():
    index = index_of({"a.js": b"// \0\nconst a = '\0';\nfunction f() {}\n"})
    assert kinds(index, "a.js") == [("variable", "a"), ("function", "f")]


def test_an_outline_keeps_fields_and_counts_errors():
    outline = index_of({"a.py": "a + b"}).outline("a.py")
    operation = next(node for node in outline.root.walk() if node.type == "binary_operator")
    assert [(each.field, each.type) for each in operation.children] == [
        ("left", "identifier"),
        ("operator", "+"),
        ("right", "identifier"),
    ]
    assert outline.errors == 0
    assert index_of({"a.py": "f(a +"}).outline("a.py").errors > 0


def test_a_very_deep_tree_arrives_whole():
    index = index_of({"a.js": "[" * 20_000 + "]" * 20_000, "b.py": "a" + ".f()" * 1000})
    assert sum(node.type == "array" for node in index.outline("a.js").root.walk()) == 20_000
    assert len(index.facts("b.py").calls) == 1000


@given(
    st.sampled_from(list(SOURCES)),
    st.integers(0, 99),
    st.integers(0, 9),
    st.text('(){}@"\r\n\0é.', max_size=5),
)
def test_broken_syntax_still_gives_facts_within_the_file(path, start, length, noise):
    text = SOURCES[path][:start] + noise + SOURCES[path][start + length :]
    index = index_of({path: text.encode()})
    facts = index.facts(path)
    assert index.failures == {}
    for call in facts.calls:
        index.callees(path, call)
    for fact in (*facts.definitions, *facts.calls, *facts.imports):
        assert fact.span.start_line == index.source(path).utf8[: fact.span.start].count(b"\n") + 1
