"""Prints, as JSON, where jedi says that a seeded sample of a folder's calls is defined.

Run by a Python that has jedi. Arguments: the folder, the sample's size, the seed.
"""

import ast
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jedi


def calls_in(path: Path) -> Iterator[tuple[Path, int, int, str]]:
    """Each with the line of its name, and the byte in that line at which the name ends."""
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError:
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
            name = node.func.id if isinstance(node.func, ast.Name) else node.func.attr
            yield path, node.func.end_lineno or 0, node.func.end_col_offset or 0, name


def described(found: Any, root: Path) -> dict[str, Any]:
    is_inside = found.module_path is not None and found.module_path.is_relative_to(root)
    is_variable = found.type == "statement" and found.parent().type == "function"
    return {
        "path": found.module_path.relative_to(root).as_posix() if is_inside else None,
        "line": found.line,
        "local": found.type == "param" or (is_variable and "self." not in found.description),
    }


def main() -> None:
    root, size, seed = Path(sys.argv[1]).resolve(), int(sys.argv[2]), int(sys.argv[3])
    calls = [call for path in sorted(root.rglob("*.py")) for call in calls_in(path)]
    project = jedi.Project(root)
    answers = []
    script = None
    for path, line, end, name in sorted(random.Random(seed).sample(calls, min(size, len(calls)))):
        if script is None or script.path != path:
            script = jedi.Script(path=path, project=project)
        lines = path.read_bytes().splitlines(keepends=True)
        column = len(lines[line - 1][:end].decode()) - len(name)
        found = script.goto(line, column, follow_imports=True)
        # An import that leads nowhere is given as its own definition.
        resolved = [each for each in found if each.type != "module" or each.line == 1]
        answers.append(
            {
                "path": path.relative_to(root).as_posix(),
                "line": line,
                "byte": sum(map(len, lines[: line - 1])) + end - 1,
                "name": name,
                "declarations": [described(each, root) for each in resolved],
                "signatures": [],
            }
        )
    print(json.dumps(answers))


if __name__ == "__main__":
    main()
