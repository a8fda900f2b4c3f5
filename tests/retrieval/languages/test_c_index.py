from tests.support.indexing import callees, callers, index_of, kinds, label, target

FILES = {
    "include/lib/all.h": '#include "api.h"\n',
    "include/lib/api.h": """
        #include <lib/all.h>
        extern LIB_EXPORT char * LIBCALL lib_read(const char *path, ...) LIB_PRINTF(1);
        #define TWICE(x) ((x) * 2)
        typedef struct node_s { int (*visit)(int depth); } Node;
        int (*handler)(void);
        char *getenv(const char *);
    """,
    "src/io.c": """
        #include "lib/api.h"
        static int helper(void) { return 0; }
        char *lib_read(const char *path, ...) { helper(); }
    """,
    "src/other.c": "static char *lib_read(void) {}\nvoid f(void) { lib_read(); }\n",
    "app/main.c": """
        #include <lib/all.h>
        int main(void) { Node *n; lib_read(getenv("A")); n->visit(TWICE(1)); helper(); }
    """,
}


def test_declarators_are_read_through_pointers_and_annotation_macros():
    assert kinds(index_of(FILES), "include/lib/api.h") == [
        ("prototype", "lib_read"),
        ("macro", "TWICE"),
        ("type", "Node"),
        ("class", "node_s"),
        ("field", "node_s.visit"),
        ("variable", "handler"),
        ("prototype", "getenv"),
    ]


def test_a_call_leads_through_includes_and_prototypes_to_the_definition():
    index = index_of(FILES)
    assert callees(index, "app/main.c", "lib_read") == ["src/io.c:lib_read"]
    assert callees(index, "app/main.c", "TWICE") == ["include/lib/api.h:TWICE"]
    assert callees(index, "app/main.c", "visit") == ["include/lib/api.h:node_s.visit"]
    prototypes = index.overridden(target(index, "src/io.c", "lib_read"))
    assert [label(each) for each in prototypes] == ["include/lib/api.h:lib_read"]


def test_a_static_function_belongs_to_its_file():
    index = index_of(FILES)
    assert callees(index, "app/main.c", "helper") == [None]
    assert callees(index, "src/other.c", "lib_read") == ["src/other.c:lib_read"]
    assert callers(index, "src/io.c", "lib_read") == ["app/main.c:main"]


def test_what_is_declared_but_never_defined_comes_from_outside():
    index = index_of(FILES)
    assert index.resolve("app/main.c", ("getenv",)).external == "getenv"
    assert [label(each) for each in index.resolve("app/main.c", ("lib_read",)).targets] == [
        "src/io.c:lib_read"
    ]


def test_a_function_after_a_syntax_error_is_found():
    index = index_of({"a.c": "int broken(void) { return @ 1 +; }\nint whole(void) { return 1; }\n"})
    assert ("function", "whole") in kinds(index, "a.c")


def test_braces_split_by_the_preprocessor_swallow_no_function():
    code = """
        void first(void) {
        #if A
            if (a) {
        #else
            if (b) {
        #endif
            }
        }
        int second(void) { return 1; }
        }
    """
    assert kinds(index_of({"a.c": code}), "a.c") == [("function", "first"), ("function", "second")]


def test_macros_around_a_name_do_not_take_its_place():
    index = index_of({"a.c": """
        static void TARGETING("sse4.1") blit(int *row) {}
        extern MY_DECLSPEC ALLOC_SIZE(2) void * MYCALL grow(void *memory, int size);
        typedef int (MYCALL *Compare)(const void *a, const void *b);
        typedef Flag (APIENTRYP Waiter) (void);
        int SWAP(int a) { return a; }
    """})  # fmt: skip
    assert kinds(index, "a.c") == [
        ("function", "blit"),
        ("prototype", "grow"),
        ("type", "Compare"),
        ("function", "SWAP"),
    ]
