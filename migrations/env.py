"""Alembic's entry point. `dwlineage db upgrade` runs it, inside a transaction of its own."""

from alembic import context

from dwlineage.store.upgrade import PRIVATE_SCHEMA

context.configure(
    connection=context.config.attributes["connection"],
    version_table_schema=PRIVATE_SCHEMA,
)
context.run_migrations()
