import pytest

from retrieval.change.from_git import change_from_git
from retrieval.context.build import build_context
from retrieval.context.settings import ContextSettings
from retrieval.context.tokens import estimate_tokens
from retrieval.index.index import Index
from retrieval.snapshots.git import GitRepository


@pytest.fixture
def context_of(repository, store):
    """Builds the context of an edit, and checks what must hold for every unit."""

    def build(before, after, store=store, **settings):
        base, head = repository.commit(before), repository.commit(after)
        settings = ContextSettings(**settings)
        with GitRepository.open(repository.path) as git:
            change = change_from_git(git, base=base, head=head)
            index = Index(change.head, store)
            context = build_context(change.files, index, settings)
            for unit in context.units:
                check_unit(unit, index, settings.budget)
        return context

    return build


@pytest.fixture
def shown(context_of):
    """The reason for each line that the snippets of an edit's only unit show."""

    def build(before, after, **settings):
        [unit] = context_of(before, after, **settings).units
        return {
            (snippet.path, line.strip()): snippet.reason
            for snippet in unit.snippets
            for line in snippet.text.split("\n")
        }

    return build


def check_unit(unit, index, budget):
    assert sum(estimate_tokens(snippet.text) for snippet in unit.snippets) <= budget
    in_hunks = {(unit.path, line.new_number) for hunk in unit.hunks for line in hunk.lines}
    sent = set()
    for snippet in unit.snippets:
        lines = {(snippet.path, n) for n in range(snippet.start_line, snippet.end_line + 1)}
        assert snippet.reason
        assert snippet.text == index.source(snippet.path).excerpt(
            snippet.start_line, snippet.end_line
        )
        assert len(snippet.text.split("\n")) == len(lines)
        assert not lines & sent
        assert not lines <= in_hunks
        sent |= lines
