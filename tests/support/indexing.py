"""Indexes of files given as text, and short names for what they answer."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path
from textwrap import dedent

from retrieval.index.index import Index
from retrieval.index.store import IndexStore
from retrieval.index.targets import Target
from retrieval.parsing.pool import IdleParsers
from retrieval.snapshots.overlay import Overlay

PARSERS = IdleParsers()
atexit.register(PARSERS.close)


@cache
def shared_store():
    """One for the test process, as starting a parser costs more than most tests do."""
    folder = Path(tempfile.mkdtemp(prefix="revmend-index-"))
    store = IndexStore(folder, shared=PARSERS)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(store.close)
    return store


def index_of(files, store=None):
    contents = {
        path: dedent(text).removeprefix("\n").encode() if isinstance(text, str) else text
        for path, text in files.items()
    }
    return Index(Overlay(contents), store or shared_store())


def label(target):
    """`path:Qualified.name`, with a question mark for a guess."""
    return f"{target.path}:{target.definition.qualified}{'?' if target.guess else ''}"


def callees(index, path, name):
    """For each call of this name in the file, the label of its best callee, or None."""
    calls = sorted(index.facts(path).calls, key=lambda call: call.span.end)
    found = [index.callees(path, call) for call in calls if call.name == name]
    assert found, f"{path} has no call of {name}"
    return [label(targets[0]) if targets else None for targets in found]


def target(index, path, qualified):
    definitions = index.facts(path).definitions
    return Target(path, next(each for each in definitions if each.qualified == qualified))


def callers(index, path, qualified):
    return [
        f"{site.path}:{site.caller.qualified if site.caller else ''}{'?' if site.guess else ''}"
        for site in index.callers(target(index, path, qualified))
    ]


def kinds(index, path):
    return [(each.kind, each.qualified) for each in index.facts(path).definitions]
