"""From the flags of `score` and `compare` to judged entrants."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from analyzers.render.counts import counted
from retrieval.change.decoding import printable
from retrieval.errors import BadInput
from scoring.aacr.entrant import Entrant
from scoring.aacr.judges.judge import Judge
from scoring.aacr.judges.offline import OfflineJudge
from scoring.aacr.reading import read_records
from scoring.aacr.records import Record
from scoring.aacr.score import Judged, Labels, judge_entrants
from scoring.aacr.subset import choose
from service.cli.starting import open_database, read_settings
from service.cli.telling import tell


@dataclass(frozen=True)
class Judging:
    dataset: Path | None
    rejected: Path | None
    only: Sequence[str]
    judge: str
    judge_model: str | None
    jobs: int | None
    target_precision: float


def judge_all(sources: Sequence[str | Path], judging: Judging) -> list[Judged]:
    """Each source is the name of a stored run, or a file of comments."""
    loaded = [_load(source) for source in sources]
    if judging.dataset:
        dataset = read_records(judging.dataset, "references")
    else:
        dataset = _in_every_run([stored for stored, _ in loaded if stored is not None])
    labels = Labels(
        # In one order, so that the intervals do not depend on how the file was sorted.
        sorted(choose(dataset, judging.only), key=lambda record: record.key),
        read_records(judging.rejected, "comments") if judging.rejected else None,
    )
    with _open_judge(judging) as judge:
        return judge_entrants(labels, [entrant for _, entrant in loaded], judge)


def _load(source: str | Path) -> tuple[list[Record] | None, Entrant]:
    if isinstance(source, Path):
        return None, Entrant(name=printable(str(source)), records=read_records(source, "comments"))
    from scoring.aacr.stored_runs import load_run

    with open_database(read_settings()) as database:
        return load_run(database, source)


def _in_every_run(datasets: Sequence[list[Record]]) -> list[Record]:
    """A run answers for all that it was asked to review, whether it got to it or not."""
    if not datasets:
        raise BadInput("A file of comments needs references to be scored against. Add --dataset.")
    shared = set.intersection(*({record.key for record in dataset} for dataset in datasets))
    if not shared:
        raise BadInput("The runs have no pull request in common. Run them on the same dataset.")
    return [record for record in datasets[0] if record.key in shared]


@contextmanager
def _open_judge(judging: Judging) -> Iterator[Judge]:
    if judging.judge == "offline":
        if judging.judge_model:
            raise BadInput("--judge-model is for the model judge. Add --judge model.")
        yield OfflineJudge()
        return
    from analyzers.llm.client import ModelClient
    from scoring.aacr.judges.model import ModelJudge

    settings = read_settings()
    name = judging.judge_model or settings.model
    model = settings.model_copy(update={"model": name}).model_settings()
    if model is None:
        raise BadInput("The model judge needs a model. Set REVMEND_MODEL, or use --judge offline.")
    with ModelClient(replace(model, concurrency=judging.jobs or model.concurrency)) as client:
        yield ModelJudge(client, settings.cache_dir / "verdicts", _judge_progress())


def _judge_progress() -> Callable[[int, int], None]:
    told: set[int] = set()

    def show(done: int, total: int) -> None:
        if total and done not in told:
            told.add(done)
            tell(f"Judging: {done} of {counted(total, 'call')} done.")

    return show
