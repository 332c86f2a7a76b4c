"""What ETL packages need: their connections, and the statement that first read a value."""

from alembic import op

revision = "0003"
down_revision = "0002"

# A new parser version reads every unit again, which fills these in.
TABLES = """
CREATE TABLE connection (
    unit_id integer NOT NULL,
    name text NOT NULL,
    dialect text NOT NULL,
    database_name text,
    schema_name text,
    mapped_by text CHECK (mapped_by IN ('package', 'option')),
    file text NOT NULL,
    line integer NOT NULL
);
ALTER TABLE local_step ADD statement_id bigint;
ALTER TABLE transformation ADD read_by bigint;  -- the statement that put the source into a local
"""


def upgrade() -> None:
    op.execute(TABLES)
