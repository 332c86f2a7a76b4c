"""What governance needs: usage, the schedule, rules, and which problems are known already."""

from alembic import op

revision = "0004"
down_revision = "0003"

USAGE = """
-- A query without its literals. The last columns are as a unit's, and let it be resolved again.
CREATE TABLE shape (
    id bigint PRIMARY KEY,
    text text NOT NULL,
    dialect text NOT NULL,
    database_name text,
    search_path text,
    file text NOT NULL,  -- where it was first seen
    line bigint NOT NULL,
    error text,
    parser text NOT NULL DEFAULT '',
    questions text NOT NULL DEFAULT '[]',
    answers text NOT NULL DEFAULT ''
);

-- What a shape names. `feeds_id` is the table that a read or call serves to write, if any.
CREATE TABLE shape_use (
    shape_id bigint NOT NULL REFERENCES shape ON DELETE CASCADE,
    node_id bigint NOT NULL,
    mode text NOT NULL CHECK (mode IN ('read', 'write', 'delete', 'call')),
    feeds_id bigint
);
CREATE INDEX ON shape_use (shape_id);

-- The same with calls followed. `feeds_id` is 0 where the stored edges say what is fed.
CREATE TABLE shape_touch (
    shape_id bigint NOT NULL,
    node_id bigint NOT NULL,
    mode text NOT NULL,
    feeds_id bigint
);
CREATE INDEX ON shape_touch (node_id);

CREATE TABLE reader (id bigint PRIMARY KEY, user_name text NOT NULL, application text NOT NULL);

CREATE TABLE shape_count (
    shape_id bigint NOT NULL,
    reader_id bigint NOT NULL,
    calls bigint NOT NULL,
    last_at timestamptz NOT NULL,
    last_timed_at timestamptz,  -- NULL if it is known only to have run at some time before last_at
    PRIMARY KEY (shape_id, reader_id)
);

-- A hash of each event that is counted, by the hour since 1970, so that none counts twice.
CREATE TABLE counted (hour bigint NOT NULL, marks bigint[] NOT NULL, calls bigint[] NOT NULL);
CREATE INDEX ON counted (hour);
ALTER TABLE counted ALTER marks SET STORAGE EXTERNAL;

-- The counters of pg_stat_statements as they were last read.
CREATE TABLE counter (
    server text NOT NULL,
    key text NOT NULL,
    calls bigint NOT NULL,
    PRIMARY KEY (server, key)
);

CREATE TABLE usage_period (
    first_at timestamptz NOT NULL,
    last_at timestamptz NOT NULL,
    PRIMARY KEY (first_at, last_at)
);
CREATE TABLE lost_line (file text NOT NULL, line bigint NOT NULL, error text NOT NULL);

-- A local that a routine gives to its caller. A new parser version fills these in.
CREATE TABLE routine_result (
    unit_id integer NOT NULL,
    routine_id bigint NOT NULL,
    local_id bigint NOT NULL
);
"""

SCHEDULE = """
CREATE TABLE job (name text PRIMARY KEY, file text NOT NULL, line integer NOT NULL, doubt text);
CREATE TABLE job_wait (
    job text NOT NULL REFERENCES job ON DELETE CASCADE,
    awaited text NOT NULL REFERENCES job ON DELETE CASCADE,
    PRIMARY KEY (job, awaited)
);
-- A job runs a script or routine by its name, or SQL of its own.
CREATE TABLE job_run (
    job text NOT NULL REFERENCES job ON DELETE CASCADE,
    name text,
    shape_id bigint,
    actor_ids bigint[] NOT NULL DEFAULT '{}',  -- what the name may mean
    CHECK ((name IS NULL) <> (shape_id IS NULL))
);
CREATE TABLE job_touch (job text NOT NULL, node_id bigint NOT NULL, writes boolean NOT NULL);
"""

PROBLEMS = """
CREATE TABLE known_problem (key text PRIMARY KEY, since_load integer NOT NULL);
CREATE TABLE alerted (key text PRIMARY KEY);
"""

WHAT_USERS_EDIT = """
CREATE TABLE lineage.naming_rules (
    schema_name text NOT NULL,
    kind text NOT NULL CHECK (kind IN ('table', 'view', 'column', 'routine')),
    pattern text NOT NULL CHECK (('' ~* pattern) IS NOT NULL),
    PRIMARY KEY (schema_name, kind, pattern)
);
CREATE TABLE lineage.layer_rules (
    schema_name text NOT NULL,
    may_read text NOT NULL,
    PRIMARY KEY (schema_name, may_read)
);
CREATE TABLE lineage.ignored_readers (
    user_name text NOT NULL DEFAULT '%',
    application text NOT NULL DEFAULT '%',
    PRIMARY KEY (user_name, application)
);
INSERT INTO lineage.ignored_readers (application) VALUES ('pg_dump'), ('dwlineage');
"""


def upgrade() -> None:
    for script in (USAGE, SCHEDULE, PROBLEMS, WHAT_USERS_EDIT):
        op.execute(script)
