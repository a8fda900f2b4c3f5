"""`revmend fix`: the fixes of a scan or of an earlier review, as one patch or in place."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from analyzers.render.counts import counted
from analyzers.repair.merging import merge_fixes
from analyzers.repair.patch import for_any_folder
from analyzers.report import Fix, Report
from analyzers.scan import scan
from retrieval.errors import BadInput
from retrieval.snapshots.commit import CommitSnapshot
from retrieval.snapshots.git import GitRepository
from retrieval.snapshots.snapshot import Snapshot, Unreadable
from service.cli.output import exit_code, write
from service.cli.reports import load_report
from service.cli.scan import open_files, opened_tree
from service.cli.telling import tell
from service.cli.writing import Rewrite, rewrite_files
from service.settings import Settings


def deliver_fixes(path: Path | None, review: str | None, apply: bool, settings: Settings) -> int:
    """Gives the exit code."""
    if review is None:
        path = (path or Path.cwd()).resolve()
        with opened_tree(path, settings, fix=True) as (request, ports):
            report = scan(request, ports)
    else:
        report = load_report(review, settings)
        path = _root_for(report, path)
    root = path.parent if path.is_file() else path
    with ExitStack() as stack:
        # Read anew, since a file may have been edited while the model worked.
        tree, _ = open_files(path, settings, stack)
        merged = merge_fixes([each.fix for each in report.findings if each.fix], tree)
        if apply and isinstance(tree, CommitSnapshot):
            raise BadInput(
                f"{path} is a bare repository, with no files to write. Leave out --apply, and"
                " apply the patch in a clone."
            )
        if apply:
            files = merged.files.items()
            rewrite_files(root, [Rewrite(name, _content(tree, name), new) for name, new in files])
        else:
            write(for_any_folder(merged.patch))
    for line in _account(report, len(merged.files), apply):
        tell(line)
    return exit_code(report, fail_on=None)


def _root_for(report: Report, path: Path | None) -> Path:
    """A review's paths start at the repository's root, and a scan's where it was run."""
    if path is not None:
        if not path.is_dir():
            raise BadInput(f"{path} is not a folder. With --review, name the reviewed folder.")
        return path.resolve()
    if report.base is None and report.head is None:
        return Path.cwd()
    try:
        with GitRepository.open(Path.cwd()) as repository:
            return repository.work_tree or Path.cwd()
    except BadInput:
        return Path.cwd()


def _content(tree: Snapshot, path: str) -> bytes:
    try:
        return tree.read(path)
    except Unreadable as error:
        raise BadInput(f"Nothing was written, because of {path}: {error}") from None


def _account(report: Report, files: int, applied: bool) -> Iterator[str]:
    fixed = 0
    for finding in report.findings:
        place = f"{finding.path}:{finding.start_line}"
        if fix := report.fix_for(finding):
            fixed += 1
            yield f"{'fixed' if applied else 'fix'}: {place}: {fix.comment} ({_assurance(fix)})"
        else:
            reason = finding.no_fix or "No fix was tried for it."
            yield f"not fixed: {place}: {finding.title.rstrip('.')}. {reason}"
    for file in report.files:
        if file.status == "failed":
            yield f"not analysed: {file.path}: {file.reason}"
    yield from (f"note: {note}" for note in report.notes)
    if not files:
        yield f"No fix is offered for {counted(len(report.findings), 'finding')}."
        return
    share = f"{fixed:,} of {counted(len(report.findings), 'finding')} in {counted(files, 'file')}"
    yield f"Fixed {share}." if applied else f"The patch fixes {share}. Add --apply to write it."


def _assurance(fix: Fix) -> str:
    if fix.tested:
        return "tested"
    reasons = [check.detail for check in fix.checks if check.name == "tests" and check.detail]
    return "; ".join(["checked", *(reason.partition("\n")[0].rstrip(".") for reason in reasons)])
