"""Compares a database with the tables that the code declares."""

import pkgutil
from importlib import import_module

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import storage
from storage.tables import Table


def differences_from_the_models(database):
    for module in pkgutil.walk_packages(storage.__path__, "storage."):
        import_module(module.name)
    with database.reading() as session:
        context = MigrationContext.configure(session.connection(), opts={"compare_type": True})
        return compare_metadata(context, Table.metadata)
