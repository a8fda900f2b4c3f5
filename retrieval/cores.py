"""How many cores this process can keep busy."""

import math
import os
from contextlib import suppress
from pathlib import Path

# In a container, this is the container's own control group.
_CONTROL_GROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))


def usable_cores(control_group: Path = _CONTROL_GROUP) -> int:
    """A container sees all of its host's cores, but its memory is sized for its own share."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _quota(control_group) or cores or 1)


def _quota(control_group: Path) -> int | None:
    """For no limit, version 2 of control groups writes `max`, and version 1 writes -1."""
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):
            text = " ".join((control_group / name).read_text() for name in names)
            quota, period = map(int, text.split())
            if quota > 0:
                return math.ceil(quota / period)
    return None
