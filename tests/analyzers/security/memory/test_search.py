import pytest

from analyzers.security.engine.program import Program
from analyzers.security.memory.search import LEAST_IN_A_SCAN, find, lost_checks


@pytest.fixture
def program_of(index_of):
    return lambda text: Program(index_of({"main.c": text}), ())


def found_in(program):
    return find(program, program.functions("main.c"))


def lost_between(base, head):
    pairs = list(zip(head.functions("main.c"), base.functions("main.c"), strict=True))
    return lost_checks(head, base, pairs)


GUARDED = {
    "null-dereference": ("if (!p) return;", "p->length = n;"),
    "unchecked-length": ("if (n > sizeof p->data) return;", "memcpy(p->data, from, n);"),
    "unchecked-index": ("if (n >= p->length) return;", "from[n] = 0;"),
    "unbounded-copy": ("if (strlen(from) >= n) return;", "strcpy(p->name, from);"),
    "allocation-overflow": ("if (n > 1000) return;", "p->name = malloc(n * 8);"),
}


def function_with(*statements):
    return "void put(struct packet *p, char *from, int n) {\n" + "\n".join(statements) + "\n}\n"


@pytest.mark.parametrize("rule", GUARDED)
def test_deleting_a_test_exposes_the_access_that_relied_on_it(program_of, rule):
    test, access = GUARDED[rule]
    guarded, bare = program_of(function_with(test, access)), program_of(function_with(access))
    sites = [site for site in lost_between(guarded, bare) if site.rule == rule]
    assert [site.span.start_line for site in sites] == [2]
    assert "this change takes out" in sites[0].detail
    assert lost_between(bare, guarded) == []


@pytest.mark.parametrize(
    "rewritten", ["if (p == NULL) return;", "assert(p);", "if (!p || !from) return;"]
)
def test_rewriting_a_test_loses_nothing(program_of, rewritten):
    base = program_of(function_with("if (!p) return;", "p->length = n;"))
    assert lost_between(base, program_of(function_with(rewritten, "p->length = n;"))) == []


def test_a_test_may_move_to_the_callers_with_its_value(program_of):
    base = program_of("void f(void) { struct s *p = get(); if (!p) return; p->x = 1; }")
    assert lost_between(base, program_of("void f(struct s *p) { p->x = 1; }")) == []


def test_what_only_callers_can_tell_stays_below_a_scans_bar(program_of):
    sites, _ = found_in(program_of("void f(char *name) { char copy[8]; strcpy(copy, name); }"))
    assert [(site.rule, site.confidence < LEAST_IN_A_SCAN) for site in sites] == [
        ("unbounded-copy", True)
    ]


def test_the_evidence_leads_from_the_free_to_the_use(program_of):
    text = "static int get(int *p) {\nreturn *p;\n}\nint f(int *p) {\nfree(p);\nreturn get(p);\n}"
    (site,), _ = found_in(program_of(text))
    assert [step.span.start_line for step in site.steps] == [5, 6, 2]
    assert (site.span.start_line, site.confidence >= 0.8) == (6, True)


def test_recursion_and_types_that_hold_themselves_end(program_of):
    text = """
    #define A (B + 1)
    #define B (A + 1)
    typedef one two; typedef two one;
    struct loop { struct loop inner; char name[A]; one x; };
    void walk(char *p, int n) { if (n) walk(p + 1, n - 1); }
    void f(void) { struct loop l; char b[4]; walk(b, sizeof l); b[4] = l.x; }
    """
    sites, limits = found_in(program_of(text))
    assert ([site.rule for site in sites], limits) == (["unchecked-index"], {})


def test_a_function_beyond_the_budget_is_a_stated_limit(program_of):
    body = "".join(f"for (i{n} = 0; i{n} < a; i{n}++) {{ a = a + i{n};" for n in range(12))
    declared = ", ".join(f"i{n}" for n in range(12))
    text = f"void huge(int a, int b) {{ int {declared}; {body} {'a = b;' * 12_000} {'}' * 12} }}"
    _, limits = found_in(program_of(text))
    assert limits == {"main.c": "huge is too large for the memory checks"}
