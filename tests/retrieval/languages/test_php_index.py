import pytest

from tests.support.indexing import callees, callers, index_of, kinds, label, target

STORE = "src/Data/Store.php"
FILES = {
    "src/Source.php": "<?php namespace Shop; interface Source { function load(); function log(); }",
    STORE: r"""
        <?php
        namespace Shop\Data;
        class Store extends Base implements \Shop\Source {
            use Logs;
            /** Doc. */
            #[Cached]
            public function load(int $a = 1): void { parent::log(); $this->log(); }
            public function __construct(private Store $next) {}
            public static function open(): static { return new static(); }
            /** @return $this */
            public function again() {}
            /** @return array<int, \Shop\Data\Store> */
            public function all(): array {}
            /** @var Store|null */
            public $documented;
            public static ?Store $shared;
        }
    """,
    "src/Data/Base.php": r"<?php namespace Shop\Data; class Base { function log() {} }",
    "src/Data/Logs.php": r"<?php namespace Shop\Data; trait Logs { function log() {} }",
    "src/functions.php": r"<?php namespace Shop\Data; function store(): Store {}",
    "src/Other/Store.php": r"<?php namespace Shop\Other; class Store { function load() {} }",
    "src/Stores.php": "<?php\n/** @mixin \\Shop\\Data\\Store */\nclass Stores {}",
}


def test_a_span_leaves_out_attributes():
    load = target(index_of(FILES), STORE, "Store.load").definition
    assert (load.first_line, load.doc, load.span.start_line) == (5, (5, 5), 7)
    assert load.signature == "public function load(int $a = 1): void"


@pytest.mark.parametrize(
    "code",
    [
        r"namespace Shop\Data; function f(Store $s) { $s->load(); }",
        r"namespace Shop; function f() { $s = new Data\Store(); $s?->load(); }",
        r"\Shop\Data\Store::open()->again()->load();",
        r"use Shop\Data\Store as S; S::$shared->load();",
        r"use Shop\{Other\Store, Data\Store as S}; function f(S $s) { $s->next->load(); }",
        r"use Shop\Data; Data\Store::open()->documented->load();",
        r"use function Shop\Data\store; foreach (store()->all() as $k => $s) { $s->load(); }",
        "use Shop\\Data\\Store;\n/** @param Store $s */\nfunction f($s) { $s->load(); }",
        r"use Shop\Data\Store; function f() { /** @var Store $s */ $s = g(); $s->load(); }",
        r"class A extends Shop\Data\Store { function f() { self::load(); } }",
        r"class A { function f(Shop\Data\Store $s) { $this->s = $s; $this->s->load(); } }",
        "Stores::load();",
    ],
)
def test_a_call_is_resolved_by_namespaces_and_types(code):
    index = index_of({**FILES, "app/main.php": f"<?php {code}"})
    assert callees(index, "app/main.php", "load") == [f"{STORE}:Store.load"]


def test_a_traits_method_comes_before_the_parents():
    found = callees(index_of(FILES), STORE, "log")
    assert found == ["src/Data/Base.php:Base.log", "src/Data/Logs.php:Logs.log"]


def test_new_static_runs_the_constructor():
    assert callers(index_of(FILES), STORE, "Store.__construct") == [f"{STORE}:Store.open"]


def test_a_method_knows_the_interface_that_it_implements():
    index = index_of(FILES)
    overridden = index.overridden(target(index, STORE, "Store.load"))
    assert [label(each) for each in overridden] == ["src/Source.php:Source.load"]


def test_a_methods_name_may_be_spelled_in_any_case():
    index = index_of({"a.php": "<?php class A { function getId() { $this->getID(); } }"})
    assert callees(index, "a.php", "getID") == ["a.php:A.getId"]


def test_an_include_decides_between_functions_of_one_name_and_brings_variables():
    index = index_of(
        {
            "site/page.php": """
                <h1>Title</h1>
                <?php require_once __DIR__ . '/../lib/all.php'; ?>
                <p><?= show($db->rows()) ?></p>
            """,
            "site/other.php": "<?php function show() {}",
            "lib/all.php": "<?php include('view.php'); $db = new Db();",
            "lib/view.php": "<?php function show() {} class Db { function rows() {} }",
        }
    )
    assert callees(index, "site/page.php", "show") == ["lib/view.php:show"]
    assert callees(index, "site/page.php", "rows") == ["lib/view.php:Db.rows"]


def test_a_global_variable_is_the_one_that_another_script_sets():
    index = index_of(
        {
            "start.php": "<?php class Db { function get() {} } $db = new Db();",
            "shared.php": "<?php function f() { global $db; $db->get(); }",
            "own.php": "<?php function g() { $db->get(); }",
        }
    )
    assert callees(index, "shared.php", "get") == ["start.php:Db.get"]
    assert callees(index, "own.php", "get") == [None]


def test_a_function_falls_back_to_the_global_namespace():
    files = {
        "a.php": "<?php namespace A; helper(); strlen();",
        "b.php": "<?php function helper() {}",
    }
    index = index_of(files)
    assert callees(index, "a.php", "helper") == ["b.php:helper"]
    assert index.resolve("a.php", ("strlen",)).external == "strlen"


def test_a_librarys_class_has_its_full_name():
    index = index_of({"a.php": r"<?php namespace App; use Illuminate\Support\Facades\DB;"})
    assert index.resolve("a.php", ("DB", "raw")).external == "Illuminate.Support.Facades.DB.raw"


def test_a_script_is_known_by_its_first_line():
    index = index_of({"artisan": "#!/usr/bin/env php\n<?php define('A', 1); enum E { case B; }"})
    assert kinds(index, "artisan") == [("variable", "A"), ("enum", "E"), ("field", "E.B")]
