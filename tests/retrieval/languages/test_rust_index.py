from retrieval.languages.rust.use_trees import uses_in
from tests.support.indexing import callees, index_of, label, target

FILES = {
    "Cargo.toml": '[workspace.dependencies]\nmy-core = { path = "core" }\n',
    "core/Cargo.toml": '[package]\nname = "my-core"\n',
    "core/src/lib.rs": """
        mod store;
        #[path = "extra/saving.rs"]
        pub mod saving;
        pub use self::store::*;
        pub type Result<T> = std::result::Result<T, String>;
    """,
    "core/src/store/mod.rs": """
        mod rows;
        /// Keeps rows.
        #[derive(Debug)]
        pub struct Store { size: usize }
        impl Store {
            pub fn open() -> crate::Result<Self> { Self::empty() }
            fn empty() -> crate::Result<Self> { todo!() }
        }
        pub fn version() -> u8 { 1 }
    """,
    "core/src/store/rows.rs": """
        use super::Store;
        impl Store { pub fn size(&self) -> usize { super::version(); self.size } }
        #[cfg(test)]
        mod tests { use super::*; fn check(store: Store) { store.size(); } }
    """,
    "core/src/extra/saving.rs": """
        use crate::Store;
        pub trait Save { fn save(&self); fn save_twice(&self) { self.save() } }
        impl Save for Store { fn save(&self) {} }
    """,
    "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nmy-core.workspace = true\n',
    "app/src/main.rs": """
        use std::{process::{self, Command as Run}, sync::Arc};
        use my_core::{saving::Save, Store};
        fn first() -> Result<(), String> { Store::open()?.save(); Ok(()) }
        fn second(store: Option<Arc<Store>>) {
            store.unwrap().save_twice();
            println!("not(called) {}", Store::open().unwrap().size() + my_core::version());
        }
    """,
}


def test_a_use_tree_is_flattened():
    assert list(uses_in("a::{self, /* x, */ b::{c as d, *}, e,}")) == [
        (("a",), None),
        (("a", "b", "c"), "d"),
        (("a", "b", "*"), None),
        (("a", "e"), None),
    ]


def test_names_lead_through_the_workspace_module_files_and_globs():
    index = index_of(FILES)
    assert callees(index, "app/src/main.rs", "open") == ["core/src/store/mod.rs:Store.open"] * 2
    assert callees(index, "core/src/store/rows.rs", "version") == ["core/src/store/mod.rs:version"]
    assert callees(index, "core/src/store/mod.rs", "empty") == ["core/src/store/mod.rs:Store.empty"]
    assert index.resolve("app/src/main.rs", ("Run", "new")).external == "std.process.Command.new"


def test_methods_are_found_in_any_impl_block_and_through_wrappers():
    index, saving = index_of(FILES), "core/src/extra/saving.rs"
    assert callees(index, "app/src/main.rs", "save") == [f"{saving}:Store.save"]
    assert callees(index, "app/src/main.rs", "save_twice") == [f"{saving}:Save.save_twice"]
    assert callees(index, "core/src/store/rows.rs", "size") == ["core/src/store/rows.rs:Store.size"]
    overridden = index.overridden(target(index, saving, "Store.save"))
    assert [label(each) for each in overridden] == [f"{saving}:Save.save"]


def test_calls_in_a_macros_arguments_are_found_but_not_in_its_strings():
    index = index_of(FILES)
    assert callees(index, "app/src/main.rs", "size") == ["core/src/store/rows.rs:Store.size"]
    assert callees(index, "app/src/main.rs", "version") == ["core/src/store/mod.rs:version"]
    assert "not" not in {call.name for call in index.facts("app/src/main.rs").calls}


def test_a_doc_comment_is_found_above_attributes():
    store = target(index_of(FILES), "core/src/store/mod.rs", "Store").definition
    assert (store.doc, store.visibility) == ((2, 2), "public")


def test_a_broken_manifest_and_a_cycle_of_globs_leave_names_unresolved():
    index = index_of(
        {
            "Cargo.toml": "[package\n",
            "src/lib.rs": "mod a; mod b; use a::*; fn run() { absent(); }",
            "src/a.rs": "pub use crate::b::*;",
            "src/b.rs": "pub use crate::a::*;",
        }
    )
    assert callees(index, "src/lib.rs", "absent") == [None]


def test_several_implementations_of_a_trait_are_guesses():
    source = """
        struct Id; struct Name;
        impl From<u8> for Id { fn from(value: u8) -> Self { Id } }
        impl From<&str> for Id { fn from(value: &str) -> Self { Id } }
        impl From<u8> for Name { fn from(value: u8) -> Self { Name } }
        impl Show for Id { fn show(&self) {} }
        impl Id { fn show(&self) {} }
        fn run(id: Id) { Id::from("a"); Name::from(1); id.show(); }
    """
    index = index_of({"src/lib.rs": source})
    found = [index.callees("src/lib.rs", call) for call in index.facts("src/lib.rs").calls]
    lines = [[(each.definition.span.start_line, each.guess) for each in one] for one in found]
    assert lines == [[(2, True), (3, True)], [(4, False)], [(6, False)]]
