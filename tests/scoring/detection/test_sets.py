"""Each set's layout is read rightly, on miniatures of our own."""

import pytest

from analyzers.ports import Ports
from retrieval.index.store import IndexStore
from retrieval.snapshots.overlay import Overlay
from scoring.detection.cases import Case, Sampling, same_weakness
from scoring.detection.sets.registry import SETS
from scoring.detection.synthetic import flagged_cases, score_by_language

SERVLET = """import javax.servlet.http.HttpServletRequest;
class %s {
  void doPost(HttpServletRequest request) throws Exception { Runtime.getRuntime().exec(%s); }
}
"""
INPUT = 'request.getParameter("a")'
JULIET = """#include <stdlib.h>
void %s() { system(getenv("A")); }
void %s() { system("ls"); }
"""
GO = 'package main\nimport "crypto/%s"\nfunc main() { %s.NewCipher(nil) /* ` + "`" + ` */ }\n'
MINIATURES = {
    "owasp": (
        {
            "expectedresults-1.2.csv": "# name\nA,cmdi,true,78\nB,cmdi,false,78\nC,xss,true,79\n",
            "src/main/java/A.java": SERVLET % ("A", INPUT),
            "src/main/java/B.java": SERVLET % ("B", '"ls"'),
            "src/main/java/C.java": SERVLET % ("C", INPUT),
        },
        {("A", True): True, ("B", False): False, ("C", True): False},
    ),
    "juliet-c": (
        {
            "testcases/x/CWE78_Right_01.c": JULIET % ("bad", "goodG2B"),
            "testcases/x/CWE78_Wrong_01.c": JULIET % ("goodG2B", "bad"),
            "testcases/x/CWE999_Other_01.c": JULIET % ("bad", "good"),
        },
        {
            ("CWE78_Right_01 bad", True): True,
            ("CWE78_Right_01 good", False): False,
            ("CWE78_Wrong_01 bad", True): False,
            ("CWE78_Wrong_01 good", False): True,
        },
    ),
    "php": (
        {
            "Injection/CWE_78/unsafe/a.php": "<?php system($_GET['a']);",
            "Injection/CWE_78/safe/b.php": "<?php system('ls');",
        },
        {
            ("Injection/CWE_78/unsafe/a.php", True): True,
            ("Injection/CWE_78/safe/b.php", False): False,
        },
    ),
    "gosec": (
        {
            "testutils/g405_samples.go": f"{{[]string{{`{GO % ('des', 'des')}`}}, 1, config}},\n"
            f"{{[]string{{`{GO % ('aes', 'aes')}`}}, 0, config}},\n"
        },
        {("G405 1", True): True, ("G405 2", False): False},
    ),
    "ant": (
        {
            "sast-python3/case/accuracy/flow/a_T.py": "def f(taint_src):\n taint_sink(taint_src)",
            "sast-python3/case/accuracy/flow/a_F/m.py": "def f(taint_src):\n taint_sink('')",
        },
        {
            ("sast-python3/case/accuracy/flow/a_T", True): True,
            ("sast-python3/case/accuracy/flow/a_F", False): False,
        },
    ),
}


@pytest.mark.parametrize("name", MINIATURES)
def test_a_finding_counts_for_its_own_case_and_weakness(name, tmp_path):
    files, expected = MINIATURES[name]
    tree = Overlay({path: text.encode() for path, text in files.items()})
    with IndexStore(tmp_path) as store:
        flagged = {
            (case.name, case.vulnerable): hit
            for program in SETS[name].programs(tree, Sampling(None, 1))
            for case, hit in flagged_cases(program, Ports(store=store)).items()
        }
    assert flagged == expected


def test_flagging_everything_scores_nothing_and_categories_weigh_alike():
    def cases(category, flaws, safe):
        labels = [True] * flaws + [False] * safe
        return [Case(f"{category}{n}", "c", category, 1, label) for n, label in enumerate(labels)]

    flagged = dict.fromkeys(cases("all", 8, 8), True)
    flagged |= {case: case.vulnerable for case in cases("exact", 2, 2)}
    score = score_by_language(flagged)["c"]
    assert (score.categories["all"].score, score.categories["exact"].score) == (0, 1)
    assert (score.mean_of_categories, score.overall.score) == (0.5, pytest.approx(0.2))


def test_a_sample_is_seeded_and_takes_from_each_category():
    def sample(seed):
        return Sampling(3, seed).of(range(100), lambda number: number % 2)

    assert sample(1) == sample(1) != sample(2)
    assert sorted(number % 2 for number in sample(1)) == [0, 0, 0, 1, 1, 1]


def test_only_related_weaknesses_match():
    assert [same_weakness(121, found) for found in (787, 120, 476, None)] == [1, 1, 0, 0]
