"""Alembic's entry point. `storage.schema` hands it a connection in an open transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
