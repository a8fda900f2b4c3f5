"""The labelled sets, and the commits at which they are read."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from retrieval.snapshots.snapshot import Snapshot
from scoring.detection.cases import Program, Sampling
from scoring.detection.sets import ant, gosec, juliet, owasp, php_suite


class LabelledSet(NamedTuple):
    repository: str
    commit: str
    programs: Callable[[Snapshot, Sampling], Iterator[Program]]
    sample: int | None = None
    """The usual number of cases of each category and label. None takes all."""


SETS = {
    "owasp": LabelledSet(
        "OWASP-Benchmark/BenchmarkJava", "79b9bd6177e07991a9c11dc19e457c840e229931", owasp.programs
    ),
    "ant": LabelledSet(
        "alipay/ant-application-security-testing-benchmark",
        "70e48aabac9b107c02bc46e97e7576fa81a0c4cf",
        ant.programs,
    ),
    "juliet-c": LabelledSet(
        "arichardson/juliet-test-suite-c",
        "f88433e3443648a17671398797a04ea1f8e1a274",
        juliet.c_programs,
        15,
    ),
    "juliet-csharp": LabelledSet(
        "flawgarden/JulietCSharp-mutated",
        "7007ec0ffac7fa78575bcd69abd9991e99577e9e",
        juliet.csharp_programs,
        20,
    ),
    "php": LabelledSet(
        "stivalet/PHP-Vulnerability-test-suite",
        "6ebd7e0ccbac3b7c3374fe29eaf9167823549744",
        php_suite.programs,
        50,
    ),
    "gosec": LabelledSet(
        "securego/gosec", "45b083a0cb42119d61b1e0e364d8c62c68f6f5cd", gosec.programs
    ),
}
