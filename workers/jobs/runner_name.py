"""Names a runner so that, after a restart, it knows which work it has left behind."""

import fcntl
import socket
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def runner_name(data_dir: Path) -> Iterator[str]:
    """The name of the last runner in this folder if that has ended, else a new one.

    The system frees the lock however its holder ends, so what still runs under that name is lost.
    """
    name = f"{socket.gethostname()}-{uuid.uuid4().hex[:12]}"
    with (data_dir / "runner").open("a+") as file:
        with suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if file.tell() == 0:
                print(name, file=file, flush=True)
            file.seek(0)
            name = file.read().strip()
        yield name
