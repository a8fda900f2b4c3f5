"""Runs a program, and measures it together with its subprocesses."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

PEERS = Path(__file__).with_name("peers")


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    """Of the largest process."""


def measure(*command: str | Path, environment: dict[str, str] | None = None) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    seconds = time.perf_counter() - started
    return Run(output, seconds, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def revmend(data: Path, *arguments: str | Path, settings: dict[str, str] | None = None) -> Run:
    """The real command, with its cache in `data` and with no other `settings` than these."""
    environment = {key: text for key, text in os.environ.items() if not key.startswith("REVMEND_")}
    # An installation has its bytecode, without which imports take three times as long.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    environment["REVMEND_DATA_DIR"] = str(data)
    command = (sys.executable, "-P", "-m", "service", *arguments, "--format", "json")
    return measure(*command, environment=environment | (settings or {}))


def verdict(target: str, is_met: bool) -> bool:
    print(f"{'met' if is_met else 'MISSED':6}  {target}", flush=True)
    return is_met
