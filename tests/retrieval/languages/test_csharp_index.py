import pytest

from tests.support.indexing import callees, callers, index_of, kinds, label, target

STORE = "Core/Store.cs"
LOAD = f"{STORE}:Shop.Data.Store.Load"
FILES = {
    "Core/Core.csproj": "<Project />",
    "Core/ISource.cs": "namespace Shop; public interface ISource { void Load(); }",
    STORE: """
        namespace Shop.Data
        {
            public partial class Store : ISource
            {
                /// <summary>Doc.</summary>
                [Obsolete("old")]
                public void Load() { Check(); }
                public void Load(int a, int b = 1) { }
                public void Load(int a, int b, int c, params string[] more) { }
                public Store() : this(1) { }
                public Store(int size) { }
                public Store Next { get; set; }
                public static Store Open() => null;
                public static Task<Store> OpenAsync() => null;
            }
        }
    """,
    "Core/Store.Checks.cs": "namespace Shop.Data; partial class Store { private void Check() {} }",
    "Core/Extensions.cs": """
        namespace Shop.Extra;
        public static class Extensions
        {
            public static Shop.Data.Store Refresh(this ISource source) => null;
            public static string Refresh(this string text) => text;
        }
    """,
    "Core/Other/Store.cs": "namespace Shop.Other { public class Store { public void Load() {} } }",
}


def with_main(header, body, **others):
    return index_of({**FILES, **others, "App/Main.cs": f"{header}\nclass Main {{ {body} }}"})


def test_a_span_leaves_out_attributes():
    load = target(index_of(FILES), STORE, "Shop.Data.Store.Load").definition
    assert (load.first_line, load.doc, load.span.start_line) == (5, (5, 5), 7)
    assert (load.signature, load.visibility) == ("public void Load()", "public")


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("namespace Shop.Data;", "Store s; void F() { s.Load(); }"),
        ("namespace Shop.Data.Inner;", "void F(Store s) { s?.Next?.Load(); }"),
        ("namespace Shop;", "void F() { new Data.Store().Load(); }"),
        ("using Shop.Data;", "void F() { var s = Store.Open(); s.Load(); }"),
        ("using Shop.Data;", "void F(List<Store> all) { foreach (var s in all) s.Load(); }"),
        ("using Shop.Data;", "void F(object o) { if (o is Store s) s.Load(); }"),
        ("using Shop.Data;", "void F(object o) { (o as Store)!.Load(); }"),
        ("using Shop.Data;", "void F() { (await Store.OpenAsync().ConfigureAwait(true)).Load(); }"),
        ("using Shop.Data;", "record R(Store Kept); void F(R r) { r.Kept.Load(); }"),
        ("using Shop.Other; using S = Shop.Data.Store;", "void F(S s) { s.Load(); }"),
        ("using Shop.Data;", "Store Store { get; } void F() { Store.Next.Load(); }"),
        ("using static Shop.Data.Store;", "void F() { Open().Load(); }"),
        ("", "void F(global::Shop.Data.Store? s) { s.Load(); }"),
        ("using Shop.Data; using Shop.Extra;", "void F(Store s) { s.Refresh().Load(); }"),
    ],
)
def test_a_call_is_resolved_by_namespaces_and_types(header, body):
    assert callees(with_main(header, body), "App/Main.cs", "Load") == [LOAD]


@pytest.mark.parametrize(
    "others",
    [
        {"App/App.csproj": "<Project />", "App/Usings.cs": "global using Shop.Data;"},
        {"App/App.csproj": '<Project><Using Include="Shop.Data" /></Project>'},
    ],
)
def test_a_global_using_holds_in_its_project(others):
    index = with_main("", "void F(Store s) { s.Load(); }", **others)
    assert callees(index, "App/Main.cs", "Load") == [LOAD]


def test_a_global_using_of_another_project_does_not_hold():
    others = {"App/App.csproj": "<Project />", "Core/Usings.cs": "global using Shop.Data;"}
    index = with_main("", "void F(Store s) { s.Load(); }", **others)
    assert callees(index, "App/Main.cs", "Load") == [None]


def test_the_parts_of_a_partial_class_see_each_other():
    index = index_of(FILES)
    assert callees(index, STORE, "Check") == ["Core/Store.Checks.cs:Shop.Data.Store.Check"]
    assert callers(index, "Core/Store.Checks.cs", "Shop.Data.Store.Check") == [LOAD]


def test_overloads_are_told_apart_by_their_number_of_arguments():
    body = 'void F() { Store s = new(1); s.Load(1); s.Load(1, 2, 3, "a", "b"); }'
    index = with_main("using Shop.Data;", body)
    calls = [("App/Main.cs", call) for call in index.facts("App/Main.cs").calls]
    calls += [(STORE, call) for call in index.facts(STORE).calls if call.name == "this"]
    lines = [index.callees(*call)[0].definition.span.start_line for call in calls]
    assert lines == [11, 8, 9, 11]


def test_an_extension_method_needs_its_namespace_and_its_type():
    body = "void F(string text, int number) { text.Refresh(); number.Refresh(); }"
    index = with_main("using Shop.Extra;", body)
    found = [index.callees("App/Main.cs", call) for call in index.facts("App/Main.cs").calls]
    assert [[each.definition.type for each in targets] for targets in found] == [["string"], []]
    assert callees(with_main("", body), "App/Main.cs", "Refresh") == [None, None]


def test_a_method_knows_the_interface_that_it_implements():
    index = index_of(FILES)
    overridden = index.overridden(target(index, STORE, "Shop.Data.Store.Load"))
    assert [label(each) for each in overridden] == ["Core/ISource.cs:Shop.ISource.Load"]


def test_every_branch_of_a_directive_is_read_if_it_can_be():
    source = """
        class A {
        #if NET
            void New() {}
        #elif OLD
            void Old() {}
        #else
            void Plain() {}
        #endif
        #if NET
            void Split(int a) {
        #else
            void Split() {
        #endif
            }
        #if false
            never compiled (
        #else
            int Last => 1;
        #endif
        }
    """
    names = [name for _, name in kinds(index_of({"A.cs": source}), "A.cs")]
    assert names == ["A", "A.New", "A.Old", "A.Plain", "A.Split", "A.Last"]


@pytest.mark.parametrize("name", ["File.Open", "System.IO.File.Open", "Disk.Open"])
def test_a_librarys_type_has_one_name_however_it_is_written(name):
    index = index_of({"A.cs": "using System.IO; using Disk = System.IO.File; class A {}"})
    assert index.resolve("A.cs", tuple(name.split("."))).external == "File.Open"


@pytest.mark.parametrize(
    ("extended", "body", "matches"),
    [
        ("IConsole", "void F() { Console.WriteLine(1); }", False),
        ("T", "void F() { Console.WriteLine(1); }", False),
        ("object", "void F() { System.Console.WriteLine(1); }", False),
        ("Report", "void F() { Console.WriteLine(1); }", False),
        ("Report", "void F() { Console.Error.WriteLine(1); }", False),
        ("Report", "void F(TextWriter writer) { writer.WriteLine(1); }", False),
        ("Report", "void F(Report report) { report.WriteLine(1); }", True),
        ("IConsole", "void F(Terminal terminal) { terminal.WriteLine(1); }", True),
        ("IConsole", "Terminal Terminal { get; } void F() { Terminal.WriteLine(1); }", True),
        ("HttpContext", "void F() { HttpContext.WriteLine(1); }", True),
    ],
)
def test_an_extension_method_needs_a_value_that_may_have_its_type(extended, body, matches):
    method = f"public static void WriteLine<T>(this {extended} to, T item) {{}}"
    index = index_of(
        {
            "Writing.cs": f"class Report {{}} static class Writing {{ {method} }}",
            "Main.cs": f"using System; class Main {{ {body} }}",
        }
    )
    expected = "Writing.cs:Writing.WriteLine" if matches else None
    assert callees(index, "Main.cs", "WriteLine") == [expected]
