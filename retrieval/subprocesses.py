"""Subprocesses that cannot outlive this process, however it ends."""

import fcntl
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    _Process = subprocess.Popen[bytes]
else:
    _Process = subprocess.Popen

_PYTHON_NEEDS = ("LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX", "PYTHONUSERBASE")


class Tethered(_Process):
    """Leads a process group, which Linux kills when our end of a pipe closes.

    PR_SET_PDEATHSIG would fire when the starting thread ends, and spare the grandchildren. On
    other systems an orphan ends when it next reads its input or writes its output.
    """

    def __init__(
        self, command: Sequence[str], pass_fds: Sequence[int] = (), **options: Any
    ) -> None:
        theirs, ours = os.pipe()
        self._lifeline = os.fdopen(ours, "wb", buffering=0)
        try:
            super().__init__(command, pass_fds=(*pass_fds, theirs), process_group=0, **options)
            if sys.platform == "linux":
                with suppress(OSError):
                    fcntl.fcntl(theirs, fcntl.F_SETOWN, -self.pid)
                    fcntl.fcntl(theirs, fcntl.F_SETSIG, signal.SIGKILL)
                    fcntl.fcntl(theirs, fcntl.F_SETFL, os.O_ASYNC)
        except BaseException:
            self._lifeline.close()
            raise
        finally:
            os.close(theirs)

    def stop(self) -> None:
        """Ends it with all that it started, and closes its pipes."""
        if self.poll() is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            self.wait()
        for stream in filter(None, (self.stdin, self.stdout, self.stderr, self._lifeline)):
            with suppress(OSError):
                stream.close()


def start_module(name: str, stderr: int | None = None) -> Tethered:
    """Runs a module of ours, with no reviewed tree on its path and no secret in its environment."""
    environment = {key: os.environ[key] for key in _PYTHON_NEEDS if key in os.environ}
    return Tethered(
        [sys.executable, "-P", "-m", name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        cwd="/",
        env={**environment, "PYTHONPATH": str(Path(__file__).parents[1]), "PYTHONUTF8": "1"},
    )
