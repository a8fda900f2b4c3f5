"""A review of given files by a scripted model."""

import difflib
from dataclasses import replace

import pytest

from analyzers.config import RepositoryConfig
from analyzers.llm.client import ModelClient
from analyzers.ports import Ports
from analyzers.request import ReviewRequest
from analyzers.review.reviewer import review_units, unit_size
from retrieval.change.from_diff import change_from_diff
from retrieval.context.splitting import split_file
from retrieval.index.index import Index
from retrieval.snapshots.overlay import Overlay


def change_between(before, after):
    diff = "".join(
        line
        for path in sorted(before | after)
        for line in difflib.unified_diff(
            before.get(path, "").splitlines(keepends=True),
            after.get(path, "").splitlines(keepends=True),
            f"a/{path}" if path in before else "/dev/null",
            f"b/{path}" if path in after else "/dev/null",
        )
    )
    files = Overlay({path: text.encode() for path, text in after.items()})
    return change_from_diff(diff.encode(), files)


@pytest.fixture
def run_review(store):
    def run(server, after, before=None, *, snippets=None, about="", ports=None, **settings):
        change = change_between(before or {}, after)
        request = ReviewRequest(change=change, config=RepositoryConfig(), description=about)
        with ModelClient(server.settings(**settings), first_pause=0) as model:
            units = [
                replace(unit, snippets=(snippets or {}).get(unit.path, ()))
                for file in change.files
                for unit in split_file(file, unit_size(model))
            ]
            return review_units(
                request,
                units,
                Index(change.head, store),
                Ports(store=store, model=model, **ports or {}),
            )

    return run
