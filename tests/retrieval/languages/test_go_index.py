import pytest

from tests.support.indexing import callees, callers, index_of, label, target

FILES = {
    "go.mod": "module example.com/app\n",
    "lib/go.mod": "module example.com/lib/v2\r\n",
    "lib/go-store/types.go": """
        package store
        type Loader interface { Load(key string) (row Row, err error) }
        type Fuller interface { Loader; Missing() }
        type Wrong interface { Load(a, b int) }
        type Store struct{}
        type Cached struct { *Store; All []*Store; ByName map[string]*Store }
    """,
    "lib/go-store/load.go": """
        package store
        // Open opens.
        func Open() (s *Store, err error) { return &Store{}, nil }
        func (s *Store) Load(key string) (Row, error) { return s.read() }
        func (*Store) read() (Row, error) {}
    """,
    "lib/odd/a.go": "package renamed\nfunc Run() {}",
}


def with_main(body, imports='"example.com/lib/v2/go-store"'):
    return index_of({**FILES, "main.go": f"package main\nimport {imports}\n{body}"})


@pytest.mark.parametrize(
    "body",
    [
        'func f() { s, _ := store.Open(); s.Load("") }',
        'func f() { store := &store.Store{}; store.Load("") }',
        'func f() { s := new(store.Store); s.Load("") }',
        'func f(c store.Cached) { c.Load("") }',
        'func f(c store.Cached) { c.Store.Load("") }',
        'func f(c store.Cached) { c.ByName["a"].Load("") }',
        'func f(c *store.Cached) { for _, s := range c.All { s.Load("") } }',
        'func f(x any) { x.(*store.Store).Load("") }',
        'var s store.Store\nfunc f() { go func() { s.Load("") }() }',
    ],
)
def test_a_method_is_found_by_its_receivers_type(body):
    assert callees(with_main(body), "main.go", "Load") == ["lib/go-store/load.go:Store.Load"]


@pytest.mark.parametrize(("alias", "call"), [("", "renamed.Run"), ("o", "o.Run"), (".", "Run")])
def test_a_package_goes_by_its_own_name_or_an_alias(alias, call):
    index = with_main(f"func f() {{ {call}() }}", f'{alias} "example.com/lib/v2/odd"')
    assert callees(index, "main.go", "Run") == ["lib/odd/a.go:Run"]


def test_a_package_spans_its_folders_files():
    index = index_of(FILES)
    assert callees(index, "lib/go-store/load.go", "Store") == ["lib/go-store/types.go:Store"]
    assert callers(index, "lib/go-store/load.go", "Store.read") == [
        "lib/go-store/load.go:Store.Load"
    ]
    assert target(index, "lib/go-store/load.go", "Open").definition.parameters == ()


def test_a_method_implements_the_interfaces_that_its_type_satisfies():
    index = index_of(FILES)
    found = index.overridden(target(index, "lib/go-store/load.go", "Store.Load"))
    assert [label(each) for each in found] == ["lib/go-store/types.go:Loader.Load"]


def test_outside_names_are_given_in_full():
    index = with_main("", '("database/sql"; "gopkg.in/yaml.v3")')
    assert index.resolve("main.go", ("sql", "Open")).external == "database/sql.Open"
    assert index.resolve("main.go", ("yaml", "Marshal")).external == "gopkg.in/yaml.v3.Marshal"


def test_each_of_several_results_has_its_own_type():
    index = index_of({"a.go": """
        package a
        type A struct{}
        type B struct{}
        func (A) Close() {}
        func (B) Close() {}
        func open() (*A, *B, []A, error) { return nil, nil, nil, nil }
        func run() {
            first, second, third, err := open()
            first.Close()
            second.Close()
            third[0].Close()
            err.Close()
        }
    """})  # fmt: skip
    assert callees(index, "a.go", "Close") == ["a.go:A.Close", "a.go:B.Close", "a.go:A.Close", None]
