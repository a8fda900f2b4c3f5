"""Prints the CPU seconds that Aider takes to map a folder, cold, after its imports.

Run by Aider's own Python. A real model object would download a tokenizer, so tokens are estimated.
"""

import sys
import time
from pathlib import Path

from aider.io import InputOutput
from aider.repomap import RepoMap


class Model:
    def token_count(self, text: str) -> int:
        return len(text) // 4


def main() -> None:
    root = Path(sys.argv[1])
    files = [str(path) for path in root.rglob("*") if path.is_file() and ".git" not in path.parts]
    quiet = InputOutput(pretty=False, fancy_input=False, yes=True)
    mapper = RepoMap(map_tokens=4000, root=str(root), main_model=Model(), io=quiet)
    started = time.process_time()
    drawn = mapper.get_repo_map([], files)
    print(time.process_time() - started if drawn else "nan")


if __name__ == "__main__":
    main()
