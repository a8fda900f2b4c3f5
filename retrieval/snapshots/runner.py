"""Runs git so that nothing in a repository, or inherited from a caller, can take control.

Only plumbing that reads is run on a user's repository. Diff drivers and textconv never apply,
because patches are made outside any repository.
"""

import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from retrieval.cache.disk import NoTemporaryFiles
from retrieval.errors import BadInput, Unavailable
from retrieval.snapshots.exchange import TooMuchOutput, exchange
from retrieval.subprocesses import Tethered

OLDEST_VERSION = "2.32"
"""The first that knows GIT_CONFIG_GLOBAL."""
TIMEOUT_SECONDS = 300.0
MOST_OUTPUT_BYTES = 192 * 2**20
"""A few kilobytes of trees that hold each other many times over can list a billion files."""

# The operator's own installation and configuration. Any other GIT_ variable could point git at
# another repository, or trace a token into a log.
_INHERITED = (
    "GIT_EXEC_PATH",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
    "GIT_SSL_",
    "GIT_PROXY_SSL_",
)
_WITHHELD = ("GIT_", "REVMEND_", "GITHUB_TOKEN")
_VARIABLES = {
    "LC_ALL": "C",
    "LANGUAGE": "C",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    # With no transport, a git too old for the variable above cannot fetch a missing blob either.
    "GIT_ALLOW_PROTOCOL": "",
}
_CONFIG = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "",
    "credential.helper": "",
    "gc.auto": "0",
    "maintenance.auto": "false",
}
NO_USER_CONFIG = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ATTR_NOSYSTEM": "1",
    "XDG_CONFIG_HOME": os.devnull,
}
"""Variables for work in our own folders, which must not depend on how the user set git up."""


class Finished(NamedTuple):
    status: int
    output: bytes
    errors: str

    @property
    def cause(self) -> str:
        """git's complaint, on one line."""
        lines = [line.strip() for line in self.errors.splitlines() if line.strip()]
        complaints = [line for line in lines if line.startswith(("fatal:", "error:", "remote:"))]
        text = "; ".join(line.removeprefix("fatal: ") for line in (complaints or lines)[:3])
        text = "".join(character for character in text[:500] if character.isprintable())
        return text.rstrip(".") or f"git ended with status {self.status}"


@dataclass(frozen=True)
class Git:
    """git, run in `folder`. Config travels by environment, so it never shows in a process list."""

    folder: Path
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    config: Mapping[str, str] = field(default_factory=dict, repr=False)
    held_locks: tuple[int, ...] = ()
    """Descriptors that git inherits, so a lock outlasts our death for as long as git does."""
    files: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Variables that name a file, each with its text. The files last for one `run`."""

    def with_variables(self, variables: Mapping[str, str]) -> "Git":
        return replace(self, variables={**self.variables, **variables})

    def with_config(self, config: Mapping[str, str]) -> "Git":
        return replace(self, config={**self.config, **config})

    def run(
        self,
        *arguments: str,
        stdin: bytes = b"",
        timeout: float = TIMEOUT_SECONDS,
        watch: Callable[[], None] = lambda: None,
    ) -> Finished:
        """`watch` is called several times a second, and stops git by raising."""
        with ExitStack() as stack:
            paths = {name: _temporary_file(text, stack) for name, text in self.files.items()}
            return self.with_variables(paths)._run(arguments, stdin, timeout, watch)

    def _run(
        self, arguments: Sequence[str], stdin: bytes, timeout: float, watch: Callable[[], None]
    ) -> Finished:
        process = self.start(arguments, errors=subprocess.PIPE)
        try:
            output, errors = exchange(process, stdin, timeout, MOST_OUTPUT_BYTES, watch)
        except subprocess.TimeoutExpired:
            raise Unavailable(
                f"git {arguments[0]} did not finish in {timeout:g} seconds. Try again later."
            ) from None
        except TooMuchOutput:
            raise BadInput(
                f"A commit holds too many files: git {arguments[0]} listed over "
                f"{MOST_OUTPUT_BYTES // 2**20} MiB of them. Remove them from the commits."
            ) from None
        finally:
            process.stop()
        return Finished(process.returncode, output, errors.decode(errors="replace"))

    def output(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """What a command prints. Only trouble with the machine is expected to make it fail."""
        finished = self.run(*arguments, stdin=stdin)
        if finished.status != 0:
            raise Unavailable(
                f"git {arguments[0]} failed: {finished.cause}. Check the disk, then try again."
            )
        return finished.output

    def start(self, arguments: Sequence[str], errors: int) -> Tethered:
        try:
            return Tethered(
                ["git", "--no-pager", "-C", str(self.folder), *arguments],
                env=self._environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                pass_fds=self.held_locks,
            )
        except FileNotFoundError:
            raise BadInput(
                f"git is not on the PATH. Install git {OLDEST_VERSION} or later."
            ) from None

    def _environment(self) -> dict[str, str]:
        environment = {
            name: value
            for name, value in os.environ.items()
            if name.startswith(_INHERITED) or not name.startswith(_WITHHELD)
        }
        config = {**_CONFIG, **self.config}
        environment["GIT_CONFIG_COUNT"] = str(len(config))
        for number, (key, value) in enumerate(config.items()):
            environment[f"GIT_CONFIG_KEY_{number}"] = key
            environment[f"GIT_CONFIG_VALUE_{number}"] = value
        return {**environment, **_VARIABLES, **self.variables}


def _temporary_file(text: str, stack: ExitStack) -> str:
    try:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="revmend-"))
        file = Path(folder, "file")
        file.write_text(text)
    except OSError as error:
        raise NoTemporaryFiles(error) from error
    return str(file)


def records(output: bytes) -> list[str]:
    """The fields of `-z` output."""
    return output.decode(errors="surrogateescape").split("\0")[:-1]
