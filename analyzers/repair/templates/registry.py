"""Which template repairs which rule, in which language."""

from collections.abc import Callable

from analyzers.repair.edits import Candidate
from analyzers.repair.templates.python.sqlite import parameterise_query
from analyzers.security.flow import Flow
from retrieval.index.index import Index

Template = Callable[[Flow, Index], Candidate]
"""Raises `Declined` when it is unsure."""

TEMPLATES: dict[tuple[str, str], Template] = {
    ("python", "sql-injection"): parameterise_query,
}
