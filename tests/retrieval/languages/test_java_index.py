import pytest

from tests.support.indexing import callees, callers, index_of, label, target

STORE = "src/main/java/com/a/Store.java"
FILES = {
    "src/main/java/com/a/Source.java": "package com.a; public interface Source { void load(); }",
    STORE: """
        package com.a;
        public class Store implements Source {
            private Store next;
            public Store() { this(1); }
            public Store(int size) {}
            /** Doc. */
            @Override
            public void load() {}
            public void load(int a, int b) {}
            void load(int a, int b, int c, String... more) {}
            public static Store open() { return null; }
            public static class Builder { public Store build() { return open(); } }
        }
    """,
    "src/main/java/com/b/Store.java": "package com.b; public class Store { void load() {} }",
}


def with_main(header, body):
    return index_of({**FILES, "src/test/java/Main.java": f"{header} class Main {{ {body} }}"})


def test_a_span_leaves_out_annotations():
    load = target(index_of(FILES), STORE, "Store.load").definition
    assert (load.first_line, load.doc, load.span.start_line) == (6, (6, 6), 8)
    assert (load.signature, load.visibility) == ("public void load()", "public")


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("package com.a;", "Store s; void f() { s.load(); }"),
        ("import com.a.Store;", "void f(Store s) { s.load(); }"),
        ("import java.util.*; import com.a.*;", "void f(List<Store> all) { all.get(0).load(); }"),
        ("", "void f() { new com.a.Store().load(); }"),
        ("import static com.a.Store.open;", "void f() { var s = open(); s.load(); }"),
        ("import static com.a.Store.*;", "void f() { open().getNext().load(); }"),
        ("import com.a.Store.Builder;", "void f() { new Builder().build().load(); }"),
        ("import com.a.Store;", "class In extends Store { void f() { load(); } }"),
        ("import com.a.Store;", "void f() { all.forEach(Store::load); }"),
    ],
)
def test_a_method_is_found_through_packages_imports_and_types(header, body):
    index = with_main(header, body)
    assert callees(index, "src/test/java/Main.java", "load") == [f"{STORE}:Store.load"]


def test_overloads_are_told_apart_by_their_number_of_arguments():
    body = (
        "void f(Store s) { s.load(/* none */); s.load(1, 2); s.load(1, 2, 3, a, b); new Store(1); }"
    )
    index = with_main("import com.a.Store;", body)
    path = "src/test/java/Main.java"
    lines = [
        [each.definition.span.start_line for each in index.callees(path, call)]
        for call in index.facts(path).calls
    ]
    assert lines == [[8], [9], [10], [5, 2]]
    assert callees(index, STORE, "this") == [f"{STORE}:Store.Store"]


def test_callers_include_those_of_the_interface_after_the_direct_ones():
    index = with_main(
        "import com.a.*;", "void f(Source s) { s.load(); } void g(Store s) { s.load(); }"
    )
    overridden = index.overridden(target(index, STORE, "Store.load"))
    assert [label(each) for each in overridden] == ["src/main/java/com/a/Source.java:Source.load"]
    assert callers(index, STORE, "Store.load") == [
        "src/test/java/Main.java:Main.g",
        "src/test/java/Main.java:Main.f",
    ]


def test_outside_names_are_given_in_full():
    index = with_main("import java.sql.DriverManager;", "")
    found = index.resolve("src/test/java/Main.java", ("DriverManager", "getConnection"))
    assert found.external == "java.sql.DriverManager.getConnection"
