"""Runs the pipeline in this process, with no queue and no database."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from analyzers.llm.client import ModelClient
from analyzers.pipeline import prepare, review
from analyzers.ports import Ports
from analyzers.report import Report
from analyzers.request import ReviewOptions, ReviewRequest
from retrieval.index.store import IndexStore, store_folder
from service.cli.output import progress_line
from service.cli.selection import Selection, open_selection
from service.settings import Settings


def review_selection(selection: Selection, options: ReviewOptions, settings: Settings) -> Report:
    with opened(selection, options, settings) as (request, ports):
        return review(request, ports)


@contextmanager
def opened(
    selection: Selection, options: ReviewOptions, settings: Settings
) -> Iterator[tuple[ReviewRequest, Ports]]:
    model_settings = settings.model_settings()
    with ExitStack() as stack:
        progress = stack.enter_context(progress_line())
        selected = open_selection(selection, settings, stack)
        folder = store_folder(settings.cache_dir, selected.repository_key)
        ports = Ports(
            store=stack.enter_context(IndexStore(folder)),
            model=stack.enter_context(ModelClient(model_settings)) if model_settings else None,
            embedder=settings.embedder(),
            progress=progress,
        )
        yield prepare(selected.change, options, selected.title, selected.description), ports
