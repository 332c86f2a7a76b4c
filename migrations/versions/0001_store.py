"""The tables of the store.

A node's id is a hash of its name: positive for a lasting object, negative for a local. The large
tables get their indexes from sql/publish/ensure_indexes.sql, after the first load has filled them.
"""

from alembic import op

revision = "0001"
down_revision = None

WHAT_WAS_READ = """
CREATE TABLE source (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    request text NOT NULL,  -- JSON of the paths and options, for a refresh
    files text NOT NULL,    -- JSON of each file's digest, format and dialect
    parser text NOT NULL
);

-- A file with all that it includes. The rest of the columns let it be resolved again without it.
CREATE TABLE unit (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source_id integer NOT NULL REFERENCES source ON DELETE CASCADE,
    path text NOT NULL,
    digest text NOT NULL,
    parser text NOT NULL,
    has_includes boolean NOT NULL,
    code bytea NOT NULL,
    declarations text NOT NULL,
    evidence text NOT NULL,
    questions text NOT NULL,
    answers text NOT NULL,
    UNIQUE (source_id, path)
);
ALTER TABLE unit ALTER code SET STORAGE EXTERNAL;

CREATE TABLE statement (
    unit_id integer NOT NULL,
    id bigint NOT NULL,
    file text NOT NULL,
    line integer NOT NULL,
    routine text,
    status text NOT NULL CHECK (status IN ('parsed', 'partial', 'failed', 'skipped')),
    error text,
    sql text NOT NULL
);

-- What one unit says of an object. The one with the highest precedence makes the node.
CREATE TABLE declaration (
    unit_id integer NOT NULL,
    node_id bigint NOT NULL,
    parent_id bigint,
    precedence smallint NOT NULL,
    deduced boolean NOT NULL,
    line integer,
    name text COLLATE "C" NOT NULL,
    kind text NOT NULL,
    data_type text,
    file text
);

CREATE TABLE mapping (
    unit_id integer NOT NULL,
    no integer NOT NULL,
    statement_id bigint NOT NULL,
    target_id bigint NOT NULL,
    deletes boolean NOT NULL,
    reads_locals boolean NOT NULL,
    PRIMARY KEY (unit_id, no)
);

CREATE TABLE expression (
    unit_id integer NOT NULL,
    no integer NOT NULL,
    line integer NOT NULL,
    text text NOT NULL
);

-- A source of a target column. `kind` and `role` count from 0 in lineage.transformations' lists.
CREATE TABLE flow (
    unit_id integer NOT NULL,
    mapping_no integer NOT NULL,
    source_id bigint,
    target_id bigint NOT NULL,
    expression_no integer NOT NULL,
    kind smallint NOT NULL,
    role smallint NOT NULL,
    columns integer NOT NULL,
    constants integer NOT NULL,
    predicates integer NOT NULL,
    functions text[] NOT NULL
);

CREATE TABLE filter (
    unit_id integer NOT NULL,
    mapping_no integer NOT NULL,
    source_id bigint NOT NULL,
    columns integer NOT NULL,
    constants integer NOT NULL,
    predicates integer NOT NULL,
    functions text[] NOT NULL
);

-- Joins a local of one call (outer) to a parameter or result of the routine (inner).
CREATE TABLE call_link (
    unit_id integer NOT NULL,
    call_no integer NOT NULL,
    routine_id bigint NOT NULL,
    outer_id bigint NOT NULL,
    inner_id bigint NOT NULL,
    inward boolean NOT NULL
);

CREATE TABLE read (
    statement_id bigint NOT NULL,
    source_id bigint NOT NULL,
    target_id bigint,
    unit_id integer NOT NULL
);

CREATE TABLE call (
    unit_id integer NOT NULL,
    caller_id bigint NOT NULL,
    callee_id bigint NOT NULL,
    file text NOT NULL,
    line integer NOT NULL
);

CREATE TABLE access (
    unit_id integer NOT NULL,
    actor_id bigint NOT NULL,
    object_id bigint NOT NULL,
    mode text NOT NULL CHECK (mode IN ('read', 'write', 'delete'))
);
"""

WHAT_THE_RULES_DERIVE = """
CREATE TABLE node (
    id bigint NOT NULL,
    parent_id bigint,
    table_id bigint,  -- a column's table; a table's or file's own id
    line integer,
    deduced boolean NOT NULL,
    name text COLLATE "C" NOT NULL,
    kind text NOT NULL,
    data_type text,
    file text
);

-- A weighted edge into a local, or from a routine's local to its caller's.
CREATE TABLE local_step (
    unit_id integer NOT NULL,
    call_no integer,
    routine_id bigint,
    source_id bigint NOT NULL,
    target_id bigint NOT NULL,
    weight double precision NOT NULL,
    kind smallint NOT NULL,
    role smallint NOT NULL,
    inward boolean,
    expression text
);
CREATE INDEX ON local_step (unit_id);
CREATE INDEX ON local_step (source_id);
CREATE INDEX ON local_step (target_id);
CREATE INDEX ON local_step (target_id) WHERE source_id < 0 AND inward IS NOT TRUE;

CREATE TABLE transformation (
    unit_id integer NOT NULL,
    mapping_no integer NOT NULL,
    source_id bigint,
    target_id bigint NOT NULL,
    weight double precision NOT NULL CHECK (weight BETWEEN 0 AND 1),
    expression_no integer NOT NULL,
    kind smallint NOT NULL,
    role smallint NOT NULL,
    via text
);

CREATE TABLE mapping_filter (
    unit_id integer NOT NULL,
    mapping_no integer NOT NULL,
    source_id bigint NOT NULL,
    target_id bigint NOT NULL,
    weight double precision NOT NULL CHECK (weight BETWEEN 0 AND 1)
);

-- A lasting table that a temporary one feeds. The unit is that of the lasting table's mapping.
CREATE TABLE local_feed (
    unit_id integer NOT NULL,
    local_id bigint NOT NULL,
    target_id bigint NOT NULL
);

CREATE TABLE column_edge (
    source_id bigint NOT NULL,
    target_id bigint NOT NULL CHECK (target_id <> source_id),
    weight double precision NOT NULL,
    old_weight double precision,  -- NULL if the edge was added, not reweighted, by since_load
    mappings integer NOT NULL,
    since_load integer NOT NULL
);

CREATE TABLE table_edge (
    source_id bigint NOT NULL,
    target_id bigint NOT NULL CHECK (target_id <> source_id),
    weight double precision NOT NULL,
    kind text NOT NULL CHECK (kind IN ('data', 'filter'))
);

CREATE TABLE schema_edge (
    source_id bigint NOT NULL,
    target_id bigint NOT NULL CHECK (target_id <> source_id),
    weight double precision NOT NULL,
    kind text NOT NULL CHECK (kind IN ('data', 'filter')),
    PRIMARY KEY (target_id, source_id, kind)
);
CREATE INDEX ON schema_edge (source_id);

CREATE TABLE graph (
    id smallint PRIMARY KEY,
    name text NOT NULL,
    pointers bigint NOT NULL DEFAULT 0,
    -- The budget and the number of edges when its closure was given up. Queries then walk.
    exceeded_budget bigint,
    exceeding_edges bigint,
    is_closed boolean NOT NULL GENERATED ALWAYS AS (exceeded_budget IS NULL) STORED
);
INSERT INTO graph (id, name)
VALUES (1, 'lineage between columns'), (2, 'lineage between tables'), (3, 'impact between tables');

-- The paper's Node, Dep and DepC.
CREATE TABLE closure_node (
    node_id bigint NOT NULL,
    dep_id bigint NOT NULL,
    depc_id bigint NOT NULL,
    graph_id smallint NOT NULL
);
CREATE TABLE closure_dep (
    dep_id bigint NOT NULL,
    node_id bigint NOT NULL,
    graph_id smallint NOT NULL
);
CREATE TABLE closure_depc (
    depc_id bigint PRIMARY KEY,
    graph_id smallint NOT NULL,
    size integer NOT NULL,
    dep_ids bigint[] NOT NULL
);
ALTER TABLE closure_depc ALTER dep_ids SET STORAGE EXTERNAL, ALTER dep_ids SET STATISTICS 1;
"""

HISTORY = """
CREATE TABLE load (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source_name text,
    started_at timestamptz NOT NULL,
    finished_at timestamptz,
    status text NOT NULL CHECK (status IN ('succeeded', 'failed')),
    action text NOT NULL CHECK (action IN ('load', 'remove', 'rebuild')),
    error text
);
CREATE INDEX ON load (source_name);

-- A column edge as it was from since_load up to, but not including, until_load.
CREATE TABLE past_edge (
    source text COLLATE "C" NOT NULL,
    target text COLLATE "C" NOT NULL,
    weight double precision NOT NULL,
    old_weight double precision,
    since_load integer NOT NULL,
    until_load integer NOT NULL,
    was_removed boolean NOT NULL
);
CREATE INDEX ON past_edge (source);
CREATE INDEX ON past_edge (target);
CREATE INDEX ON past_edge (since_load);
CREATE INDEX ON past_edge (until_load);
"""

WHAT_USERS_EDIT = """
CREATE TABLE lineage.neutral_functions (name text PRIMARY KEY);
INSERT INTO lineage.neutral_functions
SELECT unnest('{cast,convert,round,coalesce,nvl,ifnull,isnull,trim,ltrim,rtrim,btrim}'::text[]);

CREATE TABLE lineage.settings (
    closure_budget bigint NOT NULL DEFAULT 50000000 CHECK (closure_budget >= 0)
);
CREATE UNIQUE INDEX settings_has_one_row ON lineage.settings ((true));
INSERT INTO lineage.settings DEFAULT VALUES;
"""


def upgrade() -> None:
    for script in (WHAT_WAS_READ, WHAT_THE_RULES_DERIVE, HISTORY, WHAT_USERS_EDIT):
        op.execute(script)
