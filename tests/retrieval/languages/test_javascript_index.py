import pytest

from retrieval.index.store import IndexStore
from tests.support.indexing import callees, callers, index_of, kinds, label, target

RUN = "export function run() {}"


def test_definitions_are_found_in_every_form():
    index = index_of({"a.ts": """
        /** Doc. */
        export const f = async (a: number, b = 1, ...c: string[]): Promise<void> => {};
        export class A extends B implements C {
          private x = 1;
          constructor(private readonly store: Store) {}
          @logged
          get y() { return 1; }
          handle = () => {};
        }
        interface I { m(cb: (z: number) => void): void; p: string }
        namespace N { export function g() { const local = 1; } }
        const api = { get() {} };
    """})  # fmt: skip
    assert kinds(index, "a.ts") == [
        ("function", "f"),
        ("class", "A"),
        ("field", "A.x"),
        ("constructor", "A.constructor"),
        ("field", "A.store"),
        ("property", "A.y"),
        ("method", "A.handle"),
        ("interface", "I"),
        ("method", "I.m"),
        ("field", "I.p"),
        ("namespace", "N"),
        ("function", "N.g"),
        ("variable", "api"),
        ("function", "api.get"),
    ]
    found = {each.qualified: each for each in index.facts("a.ts").definitions}
    assert (found["f"].doc, found["f"].type) == ((1, 1), "Promise<void>")
    assert [each.kind for each in found["f"].parameters] == ["plain", "optional", "rest"]
    assert [each.name for each in found["I.m"].parameters] == ["cb"]
    assert [each.name for each in found["A.constructor"].parameters] == ["store"]
    assert (found["A"].bases, found["A.x"].visibility) == (("B", "C"), "private")
    assert (found["A.y"].first_line, found["A.y"].span.start_line) == (6, 7)


@pytest.mark.parametrize("extension", ["js", "ts"])
@pytest.mark.parametrize(
    ("exporter", "importer"),
    [
        (RUN, "import { run as go } from './lib.js'; go()"),
        (RUN, "import * as lib from './lib'; const go = lib.run; go()"),
        (RUN, "const { run: go } = await import('./lib'); go()"),
        ("export default function run() {}", "import go from './lib'; go()"),
        ("const run = () => {}; export default run", "import go from './lib'; go()"),
        ("function run() {}; export { run as go }", "import { go } from './lib'; go()"),
        ("function run() {}; export { run as default }", "import go from './lib'; go()"),
        ("function run() {}; module.exports = run", "const go = require('./lib'); go()"),
        ("function run() {}; module.exports = { go: run }", "const l = require('./lib'); l.go()"),
        ("function run() {}; module.exports = { run }", "const go = require('./lib').run; go()"),
        ("exports.run = function () {}", "const { run: go } = require('./lib'); go()"),
        ("function run() {}; exports.go = run", "import lib from './lib'; lib.go()"),
    ],
)
def test_every_kind_of_export_meets_its_import(extension, exporter, importer):
    library, main = f"lib.{extension}", f"main.{extension}"
    index = index_of({library: exporter, main: importer})
    assert callees(index, main, "go") == [f"{library}:run"]
    if "const go = lib" not in importer:
        assert callers(index, library, "run") == [f"{main}:"]


def test_barrels_pass_on_only_what_is_exported_and_may_form_cycles():
    index = index_of(
        {
            "lib/index.ts": "export * from './a'; export * from './b'",
            "lib/a.ts": "export * from '.'; function go() {}; export const other = 1",
            "lib/b.ts": "export { run as go } from './work'",
            "lib/work.ts": RUN,
            "main.ts": "import { go, lost } from './lib'; go(); lost()",
        }
    )
    assert callees(index, "main.ts", "go") == ["lib/work.ts:run"]
    assert callees(index, "main.ts", "lost") == [None]
    assert callers(index, "lib/work.ts", "run") == ["main.ts:"]


@pytest.mark.parametrize(
    ("specifier", "defined_in", "manifests"),
    [
        (
            "@app/work",
            "shared/src/work.ts",
            {
                "web/tsconfig.json": '{"extends": ["../base"], /* "//" */ }',
                "base.json": '\ufeff// Paths.\n{"extends": "./web/tsconfig.json", '
                '"compilerOptions": {"paths": {"@app/*": ["none/*", "shared/src/*",],}}}',
            },
        ),
        ("work", "web/src/work.ts", {"web/jsconfig.json": '{"compilerOptions":{"baseUrl":"src"}}'}),
        ("@a/b", "b/src/index.ts", {"b/package.json": '{"name":"@a/b","main":"dist/index.js"}'}),
        (
            "b/tools/x",
            "b/code/x.ts",
            {"b/package.json": '{"name":"b","exports":{"./tools/*":{"import":"./code/*.js"}}}'},
        ),
        ("#work", "web/w.ts", {"web/package.json": '{"imports": {"#work": "./w.js"}}'}),
        ("./work", "web/work/index.tsx", {"web/tsconfig.json": "[broken", "package.json": "3"}),
    ],
)
def test_manifests_say_where_modules_are(specifier, defined_in, manifests):
    main = f"import {{ run }} from '{specifier}'; run()"
    index = index_of({**manifests, defined_in: RUN, "web/main.ts": main})
    assert callees(index, "web/main.ts", "run") == [f"{defined_in}:run"]


STORES = """
    export class Base { load() {} }
    export class Store extends Base { load() { super.load(); } }
    export interface Props { store?: Store }
    export type Alias = Props & { extra: Store };
    export async function open(): Promise<Store | undefined> {}
"""


@pytest.mark.parametrize(
    "code",
    [
        "new Store().load()",
        "async function f() { const s = await open(); s!.load(); }",
        "function f({ store }: Props) { store?.load(); }",
        "function f(p: Alias) { const { store } = p; store.load(); }",
        "function f(x: any) { (x as Store).load(); }",
        "function f(all: Store[]) { for (const s of all) s.load(); }",
        "function f(all: Map<string, Store>) { all.get('a')?.load(); }",
        "class A { constructor(private s: Store) {} f = () => this.s.load(); }",
        "describe(() => { let s; before(() => { s = new Store(); }); it(() => s.load()); })",
    ],
)
def test_a_method_is_found_by_its_receivers_type(code):
    imports = "import { Store, Props, Alias, open } from './stores';"
    index = index_of({"stores.ts": STORES, "a.ts": imports + code})
    assert callees(index, "a.ts", "load") == ["stores.ts:Store.load"]


def test_super_and_overridden_lead_to_the_base():
    index = index_of({"stores.ts": STORES})
    assert callees(index, "stores.ts", "load") == ["stores.ts:Base.load"]
    overridden = index.overridden(target(index, "stores.ts", "Store.load"))
    assert [label(each) for each in overridden] == ["stores.ts:Base.load"]


@pytest.mark.parametrize("extension", ["jsx", "tsx"])
def test_a_component_element_is_a_call(extension):
    button, page = f"Button/index.{extension}", f"page.{extension}"
    index = index_of(
        {
            button: "export default () => <b/>",
            page: "import Go from './Button'; const Page = () => <div><Go/></div>",
        }
    )
    assert [call.name for call in index.facts(page).calls] == ["Go"]
    assert callers(index, button, "default") == [f"{page}:Page"]


def test_outside_names_are_given_in_full():
    index = index_of(
        {"a.js": "import fs from 'node:fs'; const { exec } = require('child_process')"}
    )
    assert index.resolve("a.js", ("fs", "readFile")).external == "fs.readFile"
    assert index.resolve("a.js", ("exec",)).external == "child_process.exec"


def test_flow_annotations_are_read():
    index = index_of({"a.js": "// @flow\nfunction f(a: Store): void {}"})
    assert index.facts("a.js").definitions[0].parameters[0].type == "Store"


@pytest.mark.parametrize("path", ["a.js", "a.ts"])
def test_an_objects_method_does_not_hide_a_function(path):
    code = "function set() {}; function f() { return [{ set() { set(); } }, { set: () => set() }] }"
    assert callees(index_of({path: code}), path, "set") == [f"{path}:set"] * 2


def test_each_way_to_set_module_exports_is_read_whatever_came_before(tmp_path):
    files = {
        "a.js": "module.exports = function () {}",
        "b.js": "function run() {}\nmodule.exports = run",
        "c.js": "module.exports = class {}",
    }
    with IndexStore(tmp_path) as store:
        index = index_of(files, store)
        assert index.load_all().failed == 0
        assert [export.value for export in index.facts("b.js").exports] == [("run",)]
        assert kinds(index, "c.js") == [("class", "default")]


@pytest.mark.parametrize(
    "use",
    [
        "/** @import { Store } from './store.js' */\n"
        "/** @param {Store} s */\nfunction f(s) { s.get() }",
        "/** @import * as m from './store.js' */\n"
        "/** @param {m.Store} [s] */\nconst f = (s) => s.get()",
        "/** @param {?import('./store').Store} s */\nfunction f(s) { s.get() }",
        "/** @typedef {import('./store').Store} S */\n\n"
        "/** @returns {S[]} */\nfunction f() {}\nf()[0].get()",
        "import { Store } from './store'\n"
        "function f() {\n/** @type {Store} */\nlet s = g(); s.get() }",
        "import { Store } from './store'\n"
        "function f() { const s = /** @type {Store} */ (g()); s.get() }",
        "import { Store } from './store'\n"
        "class A {\n/** @type {Store} */\ns;\nm() { this.s.get() } }",
    ],
)
def test_types_in_jsdoc_comments_are_followed(use):
    index = index_of({"store.js": "export class Store { get() {} }", "use.js": use})
    assert callees(index, "use.js", "get") == ["store.js:Store.get"]


def test_jsdoc_types_that_name_each_other_resolve_to_nothing():
    use = "/** @typedef {B} A\n@typedef {A} B */\n\n/** @param {A} s */\nfunction f(s) { s.get() }"
    assert callees(index_of({"use.js": use}), "use.js", "get") == [None]
