"""The kinds of errand, and the function that runs each.

The names are stored, so they must stay. A function may run again after a crash or an outage, and
must read back before it repeats a write. `Unavailable` has it retried; `BadInput` ends it.
"""

from collections.abc import Callable

from storage.errands import Errand
from workers.conversation.comments import answer_comment
from workers.conversation.polling import gather_feedback, note_thread
from workers.errands import pulls
from workers.errands.naming import note_naming
from workers.jobs.resources import Resources
from workers.retention.purging import finish_purge, uninstall

KINDS: dict[str, Callable[[Errand, Resources], None]] = {
    "comment": answer_comment,
    "thread": note_thread,
    "feedback": gather_feedback,
    "announce": pulls.announce,
    "redraw": pulls.redraw,
    "consider": pulls.consider,
    "await_head": pulls.await_head,
    "rerun": pulls.rerun,
    "merge_group": pulls.merge_group,
    "uninstall": uninstall,
    "purge": finish_purge,
    "naming": note_naming,
}
OUTLASTING = ("announce", "redraw", "uninstall", "purge")
"""They conclude check runs or delete data, so they wait out any outage, however long."""
