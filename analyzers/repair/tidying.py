"""Takes out the imports that a fix leaves unused, where the compiler would refuse them."""

import re
from collections.abc import Sequence

from analyzers.repair.edits import EditedFile, edited
from analyzers.repair.gates.imports import unused_imports
from analyzers.repair.gates.trial import Revision, Tree, Trial
from retrieval.change.decoding import split_lines

_ONLY_AN_IMPORT = re.compile(r'\s*(import\s+)?(\w+\s+)?"[^"]+"\s*(//.*\s*)?')


def tidied(files: Sequence[EditedFile], tree: Tree) -> list[EditedFile]:
    result = {file.path: file for file in files}
    strict = [f for f in files if (code := tree.code(f.path)) and code.dialect.rejects_unused]
    for revision in Trial((), strict, tree).revisions:
        if revision.new.errors <= revision.old.errors:
            file, after = revision.file, _without_unused_imports(revision)
            # An edit that is nothing but such an import stays, for the checks to name its fault.
            if after != file.before.text:
                result[file.path] = edited(file.path, file.before, after)
    return list(result.values())


def _without_unused_imports(revision: Revision) -> str:
    were_unused = {each.module for each in unused_imports(revision.old)}
    numbers = {
        each.span.start_line
        for each in unused_imports(revision.new)
        if each.module not in were_unused
    }
    return "".join(
        line
        for number, line in enumerate(split_lines(revision.file.after), start=1)
        if number not in numbers or not _ONLY_AN_IMPORT.fullmatch(line)
    )
