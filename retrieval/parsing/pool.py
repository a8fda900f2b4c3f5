"""Parser subprocesses: started when needed, one a core, and replaced when a file kills one."""

import contextlib
import select
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO, TypeVar, cast

import msgspec

from retrieval.cores import usable_cores
from retrieval.parsing.messages import Failed, Limits, Reply, Request, receive, send
from retrieval.subprocesses import start_module

Label = TypeVar("Label")

# The subprocess limits its own processor time. The clock only catches one that has stopped.
_PATIENCE = 12
_LEAST_WAIT_SECONDS = 60.0
# Starting a parser costs about as much as parsing this many files.
_FILES_PER_PARSER = 60
_QUEUED_PER_PARSER = 4
_BATCH_FILES = 128
_BATCH_BYTES = 192 * 1024
_REPLIES = msgspec.msgpack.Decoder(list[Reply])


class IdleParsers:
    """Those between two requests, up to one a core. Pools with the same limits may share them."""

    def __init__(self) -> None:
        self._room = usable_cores()
        self._lock = threading.Lock()
        self._parsers: list[_Parser] = []

    def take(self) -> "_Parser | None":
        with self._lock:
            return self._parsers.pop() if self._parsers else None

    def put_back(self, parser: "_Parser") -> None:
        with self._lock:
            if parser.is_alive and len(self._parsers) < self._room:
                self._parsers.append(parser)
                return
        parser.stop()

    def close(self) -> None:
        with self._lock:
            self._room = 0
            parsers, self._parsers = self._parsers, []
        for parser in parsers:
            parser.stop()


class ParserPool:
    """Safe to use from several threads. It never waits for a parser that another pool uses."""

    def __init__(self, limits: Limits, shared: IdleParsers | None = None) -> None:
        self._limits = limits
        self._size = usable_cores()
        self._slots = threading.Semaphore(self._size)
        self._idle = shared or IdleParsers()
        self._is_shared = shared is not None

    def parse(self, request: Request) -> Reply:
        return self._parse_together([request])[0]

    def parse_many(
        self, requests: Iterable[tuple[Label, Request]], count: int
    ) -> Generator[tuple[Label, Reply], None, None]:
        """Answers in order. `requests`, about `count` of them, is read only a little ahead."""
        if not count:
            return
        threads = max(1, min(self._size, count // _FILES_PER_PARSER))
        pending: deque[tuple[list[Label], Future[list[Reply]]]] = deque()
        with ThreadPoolExecutor(threads, "parse") as executor:
            for labels, batch in _batches(requests):
                pending.append((labels, executor.submit(self._parse_together, batch)))
                if len(pending) >= threads * _QUEUED_PER_PARSER:
                    labels, future = pending.popleft()
                    yield from zip(labels, future.result(), strict=True)
            for labels, future in pending:
                yield from zip(labels, future.result(), strict=True)

    def close(self) -> None:
        if not self._is_shared:
            self._idle.close()

    def _parse_together(self, requests: list[Request]) -> list[Reply]:
        with self._slots:
            used = self._idle.take()
            try:
                parser = used or _Parser(self._limits)
            except (OSError, EOFError) as error:
                return [Failed(f"the parser could not start ({error})", "set-up")] * len(requests)
            replies = self._ask(parser, requests)
        if isinstance(replies, list):
            return replies
        # Earlier files may have used up its memory, so only a new parser can blame a file for that.
        if len(requests) == 1 and (used is None or parser.ran_out_of_time):
            return [replies]
        return [self.parse(request) for request in requests]

    def _ask(self, parser: "_Parser", requests: list[Request]) -> list[Reply] | Failed:
        try:
            replies = parser.ask(requests)
        except BaseException:
            parser.stop()
            raise
        self._idle.put_back(parser)
        return replies


class _Parser:
    """One subprocess."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        # Its errors are read only if it fails to start.
        self._process = start_module("retrieval.parsing.worker", stderr=subprocess.PIPE)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        try:
            self._exchange(limits)
        except (OSError, EOFError) as error:
            self._process.kill()
            complaint = cast(IO[bytes], self._process.stderr).read().decode(errors="replace")
            self.stop()
            raise EOFError(complaint.strip().rpartition("\n")[2] or "it gave no answer") from error

    @property
    def is_alive(self) -> bool:
        return self._process.returncode is None

    @property
    def ran_out_of_time(self) -> bool:
        return self._process.returncode == -signal.SIGPROF

    def ask(self, requests: list[Request]) -> list[Reply] | Failed:
        """The replies, or why it died."""
        try:
            return _REPLIES.decode(self._exchange(requests))
        except TimeoutError:
            self.stop()
            return Failed("the parser stopped answering", "load")
        except (OSError, EOFError, msgspec.DecodeError):
            # Its pipes close a moment before its exit status can be had.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            self.stop()
            return self._cause_of_death()

    def stop(self) -> None:
        self._process.stop()

    def _exchange(self, message: object) -> bytes:
        send(self._requests, message)
        waiting = select.poll()
        waiting.register(self._replies, select.POLLIN)
        if not waiting.poll(1000 * max(_LEAST_WAIT_SECONDS, _PATIENCE * self._limits.seconds)):
            raise TimeoutError
        return receive(self._replies)

    def _cause_of_death(self) -> Failed:
        if self.ran_out_of_time:
            return Failed(f"parsing took more than {self._limits.seconds:g} s", "load")
        if self._process.returncode in (-signal.SIGKILL, -signal.SIGTERM):
            return Failed("the system stopped the parser", "load")
        mebibytes = self._limits.memory_bytes // 2**20
        return Failed(f"it crashed the parser, or needs more than {mebibytes} MiB to parse")


def _batches(
    requests: Iterable[tuple[Label, Request]],
) -> Iterator[tuple[list[Label], list[Request]]]:
    """A small file takes less time to parse than to pass to another process by itself."""
    labels: list[Label] = []
    batch: list[Request] = []
    size = 0
    for label, request in requests:
        labels.append(label)
        batch.append(request)
        size += len(request.source)
        if len(batch) == _BATCH_FILES or size >= _BATCH_BYTES:
            yield labels, batch
            labels, batch, size = [], [], 0
    if batch:
        yield labels, batch
