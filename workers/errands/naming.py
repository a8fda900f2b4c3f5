"""The errand for a repository that was created, renamed or transferred."""

import msgspec

from storage.errands import Errand
from storage.repositories import is_any_stored_as, names_of
from workers.github.repository_events import Naming
from workers.jobs.identity import follow_name
from workers.jobs.resources import Resources


def note_naming(errand: Errand, resources: Resources) -> None:
    """GitHub is asked, since the repository may have been renamed again since the delivery."""
    database, naming = errand.database, msgspec.convert(errand.payload, Naming)
    if names_of(database, [naming.repository_id]) or is_any_stored_as(database, naming.name):
        follow_name(database, resources.github, naming.name)
