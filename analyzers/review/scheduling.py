"""Runs tasks on several threads, where a task may give rise to more."""

import contextvars
import threading
from collections import deque
from collections.abc import Callable, Iterable
from queue import Empty, SimpleQueue
from typing import TypeVar

Task = TypeVar("Task")

_PROGRESS_SECONDS = 2.0


def run_all(
    tasks: Iterable[Task],
    work: Callable[[Task], list[Task]],
    threads: int,
    progress: Callable[[int, int], None],
) -> None:
    """`progress` runs on the caller's thread, also while nothing ends, and may raise to stop.

    The threads are daemons, unlike an executor's, so Ctrl-C never waits for a silent server.
    """
    waiting = deque(tasks)
    ended: SimpleQueue[list[Task] | Exception] = SimpleQueue()
    running = done = 0

    def run(task: Task) -> None:
        try:
            ended.put(work(task))
        except Exception as error:  # noqa: BLE001 - raised again on the caller's thread
            ended.put(error)

    while True:
        progress(done, done + running + len(waiting))
        while waiting and running < threads:
            # What a task logs names the review that the caller works on.
            context = contextvars.copy_context()
            threading.Thread(target=context.run, args=(run, waiting.popleft()), daemon=True).start()
            running += 1
        if not running:
            return
        try:
            result = ended.get(timeout=_PROGRESS_SECONDS)
        except Empty:
            continue
        if isinstance(result, Exception):
            raise result
        running -= 1
        done += 1
        waiting.extend(result)
