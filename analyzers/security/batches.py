"""Analyses a whole tree in batches, which bound the memory: here, or in a process for each core.

Run as a module, it is such a process. It reads through its parent, so any snapshot will do.
"""

import contextlib
import gc
import pickle
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from queue import SimpleQueue
from typing import IO, Any, cast

from analyzers.security.analysis import StaticResult, analyze_files, combine
from analyzers.security.specs.schema import Spec
from retrieval.index.index import Index
from retrieval.index.store import IndexStore
from retrieval.snapshots.snapshot import Entry, Snapshot, Unreadable
from retrieval.subprocesses import Tethered, start_module

_BATCH_FILES = 100
_BATCH_BYTES = 400_000
# Starting a process costs about as much as analysing this many batches would save.
_BATCHES_PER_PROCESS = 2
# What the index has resolved is worth keeping for the next batches, but grows without end.
_BATCHES_PER_INDEX = 20


def analyze_tree(
    snapshot: Snapshot,
    paths: Sequence[str],
    specs: Sequence[Spec],
    store: IndexStore,
    progress: Callable[[int, int], None],
    cores: int,
) -> StaticResult:
    """The result does not depend on the number of cores."""
    batches = list(_batches(snapshot, paths))
    processes = min(cores, len(batches) // _BATCHES_PER_PROCESS)
    if processes > 1:
        finishing = _side_by_side(
            batches, [_Process(snapshot, specs, store) for _ in range(processes)]
        )
    else:
        finishing = enumerate(map(_Analyst(snapshot, specs, store).analyze, batches))
    results, done = {}, 0
    for position, result in finishing:
        results[position] = result
        done += len(batches[position])
        progress(done, len(paths))
    return combine(results[position] for position in sorted(results))


def _batches(snapshot: Snapshot, paths: Sequence[str]) -> Iterator[list[str]]:
    """Neighbours stay together, since they call the same code."""
    batch: list[str] = []
    size = 0
    for path in sorted(paths):
        batch.append(path)
        size += snapshot.size(path)
        if len(batch) == _BATCH_FILES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _Analyst:
    def __init__(self, snapshot: Snapshot, specs: Sequence[Spec], store: IndexStore) -> None:
        self._index = Index(snapshot, store)
        self._specs = specs
        self._store = store
        self._done = 0

    def analyze(self, paths: Sequence[str]) -> StaticResult:
        self._done += 1
        if self._done % _BATCHES_PER_INDEX == 0:
            self._index = Index(self._index.snapshot, self._store)
        return analyze_files(self._index, paths, self._specs)


def _side_by_side(
    batches: Sequence[Sequence[str]], processes: Sequence["_Process"]
) -> Iterator[tuple[int, StaticResult]]:
    idle: SimpleQueue[_Process] = SimpleQueue()
    for process in processes:
        idle.put(process)

    def analyze(position: int) -> tuple[int, StaticResult]:
        process = idle.get()
        try:
            return position, process.analyze(batches[position])
        finally:
            idle.put(process)

    with ThreadPoolExecutor(len(processes), "scan") as threads:
        try:
            for future in as_completed([threads.submit(analyze, at) for at in range(len(batches))]):
                yield future.result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            for process in processes:
                process.close()


class _Channel:
    """Both ends are this program, so what is unpickled can be trusted."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming = incoming
        self._outgoing = outgoing

    def send(self, message: object) -> None:
        pickle.dump(message, self._outgoing)
        self._outgoing.flush()

    def receive(self) -> Any:
        return pickle.load(self._incoming)


class _Process:
    """Starts on first use, and again after it dies."""

    _reading = threading.Lock()

    def __init__(self, snapshot: Snapshot, specs: Sequence[Spec], store: IndexStore) -> None:
        self._snapshot = snapshot
        self._greeting = (dict(snapshot.entries), specs, store.folder, store.limits)
        self._running: Tethered | None = None
        self._is_closed = False

    def analyze(self, paths: Sequence[str]) -> StaticResult:
        try:
            channel = self._channel()
            channel.send(paths)
            while not isinstance(message := channel.receive(), StaticResult):
                channel.send(self._answer(*message))
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._stop()
            reason = "the process that analysed it ended early. Check the free memory, then retry."
            return StaticResult(failed=dict.fromkeys(paths, reason))
        return message

    def close(self) -> None:
        self._is_closed = True
        self._stop()

    def _channel(self) -> _Channel:
        if self._is_closed:
            raise EOFError
        is_new = self._running is None
        self._running = running = self._running or start_module(__name__)
        channel = _Channel(cast(IO[bytes], running.stdout), cast(IO[bytes], running.stdin))
        if is_new:
            channel.send(self._greeting)
        return channel

    def _answer(self, path: str, wants_content: bool) -> bytes | int | Unreadable:
        try:
            with self._reading:
                return self._snapshot.read(path) if wants_content else self._snapshot.size(path)
        except Unreadable as error:
            return error

    def _stop(self) -> None:
        running, self._running = self._running, None
        if running is not None:
            running.stop()


class _ParentSnapshot:
    def __init__(self, entries: Mapping[str, Entry], channel: _Channel) -> None:
        self.entries = entries
        self._channel = channel

    def size(self, path: str) -> int:
        return int(self._ask(path, wants_content=False))

    def read(self, path: str) -> bytes:
        return bytes(self._ask(path, wants_content=True))

    def _ask(self, path: str, wants_content: bool) -> Any:
        self._channel.send((path, wants_content))
        answer = self._channel.receive()
        if isinstance(answer, Unreadable):
            raise answer
        return answer


def _serve() -> None:
    gc.set_threshold(200_000)  # As in the command itself.
    channel = _Channel(sys.stdin.buffer, sys.stdout.buffer)
    with contextlib.suppress(EOFError, BrokenPipeError):
        entries, specs, folder, limits = channel.receive()
        with IndexStore(folder, limits) as store:
            analyst = _Analyst(_ParentSnapshot(entries, channel), specs, store)
            while True:
                channel.send(analyst.analyze(channel.receive()))


if __name__ == "__main__":
    _serve()
