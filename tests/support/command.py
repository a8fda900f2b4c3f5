"""Runs the `revmend` command in a process of its own.

Importing takes most of a short command's time, so the process is forked from one that has imported
the modules and done nothing else. Ask for a `fresh` interpreter where its start matters: for its
path, its encodings, its hash seed, and to see that a command's own imports are enough.
"""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection

COMMAND = [sys.executable, "-P", "-m", "service"]

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        __name__,
        "analyzers.repair.templates.registry",
        "service.processes.api",
        "service.processes.worker",
        *(f"service.cli.{name}" for name in ("main", "output", "review", "scan", "fix", "index")),
    ]
)


def run_revmend(*arguments, cwd, input=None, text=False, environment=None, fresh=False):
    """As `subprocess.run` with captured output. `environment` is laid over this process's."""
    arguments = list(map(str, arguments))
    environment = {**os.environ, **(environment or {})}
    input = input.encode() if isinstance(input, str) else input or b""
    if fresh:
        command = [*COMMAND, *arguments]
        done = subprocess.run(command, cwd=cwd, env=environment, input=input, capture_output=True)
    else:
        done = _run_forked(arguments, cwd, environment, input)
    if text:
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


class Forked:
    """The command, left running with its output in `log`. It is handled as a `Popen` is."""

    def __init__(self, arguments, cwd, environment, log):
        stdin, output = (
            Connection(os.open(os.devnull, os.O_RDONLY)),
            Connection(os.dup(log.fileno())),
        )
        with stdin, output:
            self._process = _fork(arguments, cwd, environment, (stdin, output, output))
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("revmend", timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def _fork(*surroundings):
    process = _FORKS.Process(target=_become_revmend, args=surroundings)
    process.start()
    return process


def _run_forked(arguments, cwd, environment, input):
    (stdin, feed), (output, stdout), (errors, stderr) = (_FORKS.Pipe(False) for _ in range(3))
    with stdin, stdout, stderr:
        process = _fork(arguments, cwd, environment, (stdin, stdout, stderr))
    with ThreadPoolExecutor(3) as threads:
        try:
            threads.submit(_write_all, feed, input)
            printed = list(threads.map(_read_all, (output, errors)))
            process.join()
        finally:
            process.kill()
    return subprocess.CompletedProcess(arguments, process.exitcode, *printed)


def _write_all(pipe, content):
    with pipe, suppress(BrokenPipeError), open(pipe.fileno(), "wb", closefd=False) as file:
        file.write(content)


def _read_all(pipe):
    with pipe, open(pipe.fileno(), "rb", closefd=False) as file:
        return file.read()


def _become_revmend(arguments, cwd, environment, streams):
    from service.cli.main import main

    for number, stream in enumerate(streams):
        os.dup2(stream.fileno(), number)
    for stream in streams:
        stream.close()
    sys.stdin = _standard_stream(0, "r", "strict")
    sys.stdout = _standard_stream(1, "w", "strict")
    sys.stderr = _standard_stream(2, "w", "backslashreplace")
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["revmend", *arguments]
    main()


def _standard_stream(number, mode, errors):
    return open(number, mode, encoding="utf-8", errors=errors, newline="\n", closefd=False)
