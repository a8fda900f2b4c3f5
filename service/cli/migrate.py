"""`revmend migrate`: brings the database to this release's schema."""

from service.settings import Settings
from storage import schema
from storage.database import Database


def migrate(settings: Settings) -> str:
    """Says what it did."""
    with Database(settings.database_url) as database:
        if schema.upgrade(database):
            return f"Migrated {database}."
        return f"Nothing to do: {database} is up to date."
