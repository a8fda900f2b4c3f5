"""Prints the CPU seconds that tree-sitter takes to parse the files of a folder, and no more."""

import sys
import time
from functools import cache
from importlib import import_module
from pathlib import Path

import tree_sitter

from retrieval.languages.registry import language_of, reader_of


@cache
def parser_of(grammar: str) -> tree_sitter.Parser:
    module, _, function = grammar.partition(".")
    return tree_sitter.Parser(tree_sitter.Language(getattr(import_module(module), function)()))


def main() -> None:
    seconds = 0.0
    for path in Path(sys.argv[1]).rglob("*"):
        if path.is_file() and (language := language_of(path.name)):
            content = path.read_bytes()
            parser = parser_of(reader_of(language.grammar, content).grammar)
            started = time.process_time()
            parser.parse(content)
            seconds += time.process_time() - started
    print(seconds)


if __name__ == "__main__":
    main()
