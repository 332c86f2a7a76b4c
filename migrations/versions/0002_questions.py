"""What the analyst's questions need: conditions, tags, and the statement behind each use."""

from alembic import op

revision = "0002"
down_revision = "0001"

# A new parser version reads every unit again, which fills these in.
CONDITIONS = """
ALTER TABLE flow ADD through text[] NOT NULL DEFAULT '{}';
ALTER TABLE mapping ADD keeps_rows_together boolean NOT NULL DEFAULT false,
    ADD defines boolean NOT NULL DEFAULT false;
ALTER TABLE call ADD statement_id bigint;
ALTER TABLE access ADD statement_id bigint;

-- 'read': the rows of a source pass this test. With no source_id, so do those of every source in
-- the column's table. 'write', 'update': the mapping puts one of these constants in the column.
CREATE TABLE condition (
    unit_id integer NOT NULL,
    mapping_no integer NOT NULL,
    use text NOT NULL CHECK (use IN ('read', 'write', 'update')),
    column_id bigint NOT NULL,
    source_id bigint,
    target_id bigint,
    literals text[] CHECK (literals IS NOT NULL OR use = 'update'),
    choices text[]  -- the literals in a form that can be compared
);
CREATE INDEX ON condition (unit_id, mapping_no);
CREATE INDEX ON condition (column_id);

-- A table or view that a script drops and does not make again. It keeps its lineage.
CREATE TABLE dropped (unit_id integer NOT NULL, node_id bigint NOT NULL, file text NOT NULL);
"""

WALKS = """
-- A way from one node to another, which goes on if the far one is hidden.
CREATE TYPE stretch AS (
    near_id bigint, far_id bigint, kind text, weight double precision, is_hidden boolean
);
-- The strongest way to a node that is known so far.
CREATE TYPE arrival AS (node_id bigint, weight double precision, depth integer, from_id bigint);
-- PL/pgSQL does not let a result column share its name with an argument.
CREATE TYPE lineage.path_step AS (
    step integer, source text, target text, weight double precision,
    expression text, file text, line integer
);
"""

TAGS = """
CREATE TABLE lineage.tags (
    name text NOT NULL,
    tag text NOT NULL CHECK (tag <> ''),
    cleared boolean NOT NULL DEFAULT false,
    PRIMARY KEY (name, tag)
);
CREATE TABLE lineage.tag_stopping_functions (name text PRIMARY KEY);
INSERT INTO lineage.tag_stopping_functions VALUES ('count'), ('count_big');
"""


def upgrade() -> None:
    op.execute(CONDITIONS)
    op.execute(WALKS)
    op.execute(TAGS)
