from tests.support.indexing import callees, callers, index_of, kinds, label, target

FILES = {
    "store/store.h": """
        #include <memory>
        namespace app::data {
        class Base { public: virtual void flush(); };
        // Keeps rows.
        class APP_EXPORT Store : public Base {
         public:
          explicit Store(int size);
          void put(int key, int value = 0);
          void put();
          void flush() override;
          static std::unique_ptr<Store> open();
         private:
          Store* next_;
        };
        template <class T> class Pool { public: T take(); };
        template <class T> T Pool<T>::take() { return T(); }
        }
    """,
    "store/store.cc": """
        #include "store/store.h"
        namespace app { namespace data {
        Store::Store(int size) {}
        void Store::put(int key, int value) { next_->flush(); }
        void Store::put() { flush(); }
        void Store::flush() {}
        std::unique_ptr<Store> Store::open() { return nullptr; }
        } }
    """,
    "main.cpp": """
        #include "store/store.h"
        using namespace app::data;
        namespace db = app::data;
        void made() { auto store = std::make_unique<Store>(1); store->put(1); }
        void opened() { auto store = db::Store::open(); store.get()->flush(); }
        void declared(int size) { Store store(size); store.put(); Pool<int> pool; pool.take(); }
        void looped(std::vector<std::shared_ptr<Store>> all) { for (auto& one : all) one->flush(); }
    """,
}


def test_a_header_that_holds_cpp_is_read_as_cpp():
    index = index_of({**FILES, "plain.h": "int class_of(int value);\n"})
    assert [index.facts(path).language for path in ("store/store.h", "plain.h")] == ["cpp", "c"]
    assert ("constructor", "app.data.Store.Store") in kinds(index, "store/store.h")


def test_a_class_has_its_comment_bases_and_access():
    index = index_of(FILES)
    store = target(index, "store/store.h", "app.data.Store").definition
    assert (store.doc, store.bases) == ((4, 4), ("Base",))
    members = [target(index, "store/store.h", f"app.data.Store.{n}") for n in ("open", "next_")]
    assert [each.definition.visibility for each in members] == ["public", "private"]


def test_calls_follow_smart_pointers_auto_and_containers_to_the_definition():
    index = index_of(FILES)
    assert callees(index, "main.cpp", "flush") == ["store/store.cc:app.data.Store.flush"] * 2
    assert callees(index, "main.cpp", "Store") == ["store/store.cc:app.data.Store.Store"]
    assert callees(index, "main.cpp", "take") == ["store/store.h:app.data.Pool.take"]


def test_an_overload_is_chosen_with_the_defaults_of_its_declaration():
    index = index_of(FILES)
    calls = [call for call in index.facts("main.cpp").calls if call.name == "put"]
    best = [index.callees("main.cpp", call)[0] for call in calls]
    assert [(each.path, len(each.definition.parameters)) for each in best] == [
        ("store/store.cc", 2),
        ("store/store.cc", 0),
    ]


def test_a_method_defined_out_of_line_sees_its_class():
    index = index_of(FILES)
    flush = target(index, "store/store.cc", "app.data.Store.flush")
    assert (
        callers(index, "store/store.cc", "app.data.Store.flush")[:2]
        == ["store/store.cc:app.data.Store.put"] * 2
    )
    assert {label(each) for each in index.overridden(flush)} == {
        "store/store.h:app.data.Base.flush",
        "store/store.h:app.data.Store.flush",
    }


def test_an_owner_is_read_across_a_line_break_and_type_arguments():
    text = "void Store::\n    put() {}\nbool Converter<ui::Key>::read() {}\n"
    assert kinds(index_of({"a.cc": text}), "a.cc") == [
        ("method", "Store.put"),
        ("method", "Converter.read"),
    ]
