"""Runs the pipeline in this process, with no queue and no database."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from analyzers.llm.client import ModelClient
from analyzers.pipeline import review
from analyzers.ports import Ports
from analyzers.preparation import prepare
from analyzers.report import Report
from analyzers.request import Choices, ReviewRequest
from retrieval.cache.tidying import tidy_cache
from retrieval.index.store import IndexStore, store_folder
from service.cli.hosting import tester_for
from service.cli.inputs import read_imported
from service.cli.output import progress_line
from service.cli.selection import Selection, open_selection
from service.settings import Settings

if TYPE_CHECKING:
    from workers.github.client import PullRequest


def review_selection(
    selection: Selection, options: Choices, settings: Settings, sarif: Sequence[Path]
) -> Report:
    imported = read_imported(sarif)
    with opened(selection, options, settings) as (request, ports, _):
        return review(replace(request, imported=imported), ports)


@contextmanager
def opened(
    selection: Selection, options: Choices, settings: Settings
) -> Iterator[tuple[ReviewRequest, Ports, "PullRequest | None"]]:
    model_settings, policy = settings.model_settings(), settings.policy()
    operator_terms = settings.terms()
    with ExitStack() as stack:
        progress = stack.enter_context(progress_line())
        selected = open_selection(selection, settings, stack)
        folder = store_folder(settings.cache_dir, selected.repository_key)
        terms = operator_terms.of(selected.repository)
        ports = Ports(
            store=stack.enter_context(IndexStore(folder)),
            model=stack.enter_context(ModelClient(model_settings)) if model_settings else None,
            embedder=settings.embedder(),
            progress=progress,
            test_fix=tester_for(terms, settings),
        )
        title, description = selected.title, selected.description
        change, base_tip = selected.change, selected.base_tip
        request = prepare(change, options, title, description, policy, terms, base_tip)
        yield request, ports, selected.pull
    tidy_cache(settings.cache_dir, settings.cache_bytes)
