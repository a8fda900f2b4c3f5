"""The programs that are run, with the trace that each must give.

`python -m tests.conformance.traces [LANGUAGE...]` checks those traces against the real compilers.
"""

import os
import re
import subprocess
import sys
import tempfile

from tests.conformance.cases import BEHAVIOURS
from tests.conformance.languages import LANGUAGES


def expected_traces(language):
    """Programs in own/ show what only this language has, and state their trace in comments."""
    for name, case in BEHAVIOURS.items():
        if f"behaviour/{name}" not in language.lacks:
            yield language.program(f"behaviour/{name}"), case.trace
    for path in language.programs("own"):
        yield path, " ".join(re.findall(r"(?:#|//) trace: (.*)", path.read_text("utf-8")))


def native_trace(language, program):
    prelude = language.program("prelude")
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            language.native,
            shell=True,
            cwd=folder,
            env={**os.environ, "PROGRAM": str(program), "PRELUDE": str(prelude)},
            capture_output=True,
            text=True,
        )
    return " ".join(done.stdout.splitlines()) if done.returncode == 0 else done.stderr


def main(names):
    checked = wrong = 0
    for language in map(LANGUAGES.get, names or LANGUAGES):
        for program, expected in expected_traces(language):
            checked += 1
            if (trace := native_trace(language, program)) != expected:
                wrong += 1
                print(f"{program}\n  expected {expected}\n  but gave {trace}")
    print(f"{checked} programs, {wrong} wrong")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
