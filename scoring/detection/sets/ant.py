"""Ant Group's xAST cases for engines: one made-up source and sink, and a feature between them."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from analyzers.report import Finding
from analyzers.security.specs.schema import Spec
from retrieval.index.index import Index
from retrieval.snapshots.snapshot import Snapshot
from scoring.detection.cases import Case, Program, Sampling, alone, only, paths_of

_COMMAND_INJECTION = 78
_LANGUAGES = {"go": "go", "java": "java", "js": "javascript", "php": "php", "python3": "python"}
# A case is a file, or a folder, whose name ends in _T (a flow) or _F (none).
_CASE = re.compile(
    r"(?P<name>(?P<folder>sast-(?P<language>\w+)/(?!src/test/).*?"
    r"(?P<category>(?:accuracy|completeness)/\w+)/(?:.*?/)??)[^/]*_(?P<label>[TF]))(?:[./_].*)?"
)


def programs(tree: Snapshot, sampling: Sampling) -> Iterator[Program]:
    paths: dict[Case, list[str]] = {}
    folders: dict[Case, str] = {}
    for path in sorted(tree.entries):
        match = _CASE.fullmatch(path)
        if match and (language := _LANGUAGES.get(match["language"])):
            is_flow = match["label"] == "T"
            case = Case(match["name"], language, match["category"], _COMMAND_INJECTION, is_flow)
            paths.setdefault(case, []).append(path)
            folders[case] = match["folder"]
    chosen = sampling.of(paths, lambda case: (case.language, case.category, case.vulnerable))
    specs = _declared()
    for case in chosen:
        if case.language != "java":
            yield alone(case, only(tree, paths[case], under=folders[case]), specs)

    # Java's cases share their classes, so they are one program.
    java = {path: case for case in chosen if case.language == "java" for path in paths[case]}
    shared = [p for p in tree.entries if p.startswith("sast-java/src/main/") and not _CASE.match(p)]

    def case_of(finding: Finding, index: Index) -> str | None:
        return next((java[path].name for path in paths_of(finding) if path in java), None)

    if java:
        yield Program(only(tree, [*java, *shared]), [*dict.fromkeys(java.values())], case_of, specs)


def _declared() -> tuple[Spec, ...]:
    tables = tomllib.loads(Path(__file__).with_name("ant.toml").read_text(encoding="utf-8"))
    return msgspec.convert(tables["spec"], tuple[Spec, ...])
