"""Keeps a path inside the folder that input is joined to.

After a fixed start, only a `..` segment leads out. Looking for one needs no `realpath`, which
fails for a file that does not exist yet.
"""

from analyzers.repair.edits import Candidate
from analyzers.repair.templates.commands import require_repeatable
from analyzers.repair.templates.containment import COMMENT, NO_FOLDER, joined_paths
from analyzers.repair.templates.php.language import PHP
from analyzers.repair.templates.php.refusal import guard
from analyzers.repair.templates.syntax import Declined
from analyzers.repair.templates.tracing import Tracer
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_PARENT_SEGMENT = r"'~(^|[/\\\\])\.\.([/\\\\]|$)~'"


def contain_path(flow: Flow, index: Index) -> Candidate:
    tracer = Tracer(PHP, flow, index)
    takes_two = flow.sink_name in ("copy", "rename", "link", "symlink")
    given = tracer.sink_call().arguments[:2] if takes_two else [tracer.argument]
    edits = []
    for argument in filter(tracer.is_input, given):
        for path in joined_paths(tracer, argument, lambda _: None):
            if len(path.untrusted) > 1:
                raise Declined("several inputs make up one name, and could spell `..` together")
            require_repeatable(tracer, path.untrusted[0])
            condition = f"preg_match({_PARENT_SEGMENT}, {PHP.code_of(path.untrusted[0])})"
            edits.append(PHP.before(path.code, guard(path.code, condition, "Invalid path")))
    if not edits:
        raise Declined(NO_FOLDER)
    return Candidate(tuple(edits), COMMENT)
