"""`revmend scan`: the static checks on a folder, with no change to compare."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from analyzers.baseline import read_baseline, render_baseline
from analyzers.config import CONFIG_PATH
from analyzers.llm.client import ModelClient
from analyzers.ports import Ports
from analyzers.render.counts import counted
from analyzers.report import Report
from analyzers.scan import ConfigFolder, ScanRequest, prepare_scan, scan_with_known
from retrieval.cache.tidying import tidy_cache
from retrieval.change.decoding import printable
from retrieval.change.tree import project_files
from retrieval.errors import BadInput
from retrieval.index.store import IndexStore, store_folder
from retrieval.snapshots.commit import CommitSnapshot
from retrieval.snapshots.folder import FolderSnapshot
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.snapshot import Snapshot
from service.cli.hosting import tester_for
from service.cli.inputs import read_imported, read_input
from service.cli.output import progress_line
from service.settings import Settings


def scan_path(
    path: Path,
    settings: Settings,
    *,
    fix: bool,
    baseline: Path | None,
    write_baseline: Path | None,
    sarif: Sequence[Path],
) -> Report:
    known: frozenset[str] = frozenset()
    if baseline:
        remedy = "Write one with --write-baseline."
        known = read_baseline(read_input(baseline, remedy), str(baseline))
    if write_baseline and (write_baseline.is_dir() or not write_baseline.parent.is_dir()):
        raise BadInput(f"Cannot write {write_baseline}. Name a file in a folder that exists.")
    imported = read_imported(sarif)
    with opened_tree(path, settings, fix) as (request, ports):
        request = replace(request, baseline=known, imported=imported)
        report, left_out = scan_with_known(request, ports)
    if write_baseline is None:
        return report
    findings = (*report.findings, *left_out)
    _replace_file(write_baseline, render_baseline(findings))
    note = printable(f"{write_baseline} now lists {counted(len(findings), 'finding')}.")
    return replace(report, notes=(*report.notes, note))


@contextmanager
def opened_tree(path: Path, settings: Settings, fix: bool) -> Iterator[tuple[ScanRequest, Ports]]:
    path = path.resolve()
    only = path.name if path.is_file() else None
    folder = path.parent if only else path
    policy, terms = settings.policy(), settings.terms().of(str(folder))
    model_settings = settings.model_settings() if fix else None
    with ExitStack() as stack:
        progress = stack.enter_context(progress_line("files"))
        snapshot, key = open_files(path, settings, stack)
        ports = Ports(
            store=stack.enter_context(IndexStore(store_folder(settings.cache_dir, key))),
            model=stack.enter_context(ModelClient(model_settings)) if model_settings else None,
            progress=progress,
            # One file comes with its neighbours only, and the tests need the whole tree.
            test_fix=None if only else tester_for(terms, settings),
        )
        request = prepare_scan(snapshot, fix, policy, terms, _config_above(folder, snapshot))
        yield replace(request, only=only), ports
    tidy_cache(settings.cache_dir, settings.cache_bytes)


def open_files(path: Path, settings: Settings, stack: ExitStack) -> tuple[Snapshot, str]:
    """The files, and the name of their index. A repository's is the one that its reviews use."""
    exclude = [settings.data_dir]
    if path.is_file():
        neighbours = [each.name for each in path.parent.iterdir()]
        return FolderSnapshot(path.parent, listed=neighbours), str(path.parent)
    if not path.is_dir():
        raise BadInput(f"{path} is neither a folder nor a file. Check its spelling.")
    try:
        repository = stack.enter_context(GitRepository.open(path))
    except BadInput:
        return project_files(path, exclude), str(path)
    if repository.work_tree is None and path == repository.git_dir:
        return CommitSnapshot(repository, repository.resolve("HEAD")), str(path)
    return project_files(path, exclude), str(repository.git_dir)


def _config_above(folder: Path, scanned: Snapshot) -> ConfigFolder | None:
    """The nearest folder of the checkout that has a config, or else its root."""
    root = None if CONFIG_PATH in scanned.entries else _checkout_around(folder)
    if root is None or root == folder:
        return None
    inside = [each for each in folder.parents if each.is_relative_to(root)]
    nearest = next((each for each in inside if os.path.lexists(each / CONFIG_PATH)), root)
    prefix = f"{folder.relative_to(nearest).as_posix()}/"
    return ConfigFolder(FolderSnapshot(nearest, listed=[CONFIG_PATH]), prefix)


def _checkout_around(folder: Path) -> Path | None:
    try:
        with GitRepository.open(folder) as repository:
            root = repository.work_tree
    except BadInput:
        return None
    return root if root and folder.is_relative_to(root) else None


def _replace_file(path: Path, text: str) -> None:
    """An interrupted write leaves the old baseline as it was."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(text, "utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
