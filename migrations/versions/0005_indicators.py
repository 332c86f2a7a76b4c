"""The model of indicators and dimensions, and the signatures of a warehouse's tables."""

from alembic import op

revision = "0005"
down_revision = "0004"

MODEL = """
CREATE TABLE level (
    name text PRIMARY KEY,  -- such as geo.city
    id integer NOT NULL UNIQUE,
    dimension text NOT NULL,
    place integer NOT NULL,  -- 0 is the finest
    member_column text,
    members text[],
    parents jsonb NOT NULL,  -- by coarser level, the parent of each of `members`
    UNIQUE (dimension, place),
    CHECK (num_nonnulls(member_column, members) = 1)
);

CREATE TABLE indicator (
    name text PRIMARY KEY,
    unit text,
    formula text,
    aggregate text NOT NULL,
    columns text[] NOT NULL
);

-- One way to compute an indicator. `template` is SQL for format(), which is given the measures.
CREATE TABLE formula (
    indicator text NOT NULL REFERENCES indicator ON DELETE CASCADE,
    no integer NOT NULL,
    text text NOT NULL,
    template text NOT NULL,
    measures text[] NOT NULL CHECK (measures <> '{}'),
    PRIMARY KEY (indicator, no)
);
"""

PROFILE = """
CREATE TABLE warehouse (
    is_only boolean PRIMARY KEY DEFAULT true CHECK (is_only),
    url text NOT NULL,  -- without a password
    database_name text NOT NULL
);

-- `period` is how members that are dates are written; `grain` grows from instants to years.
CREATE TABLE level_signature (
    level text PRIMARY KEY REFERENCES level ON DELETE CASCADE,
    period text,
    grain smallint,
    members bigint NOT NULL
);

CREATE TABLE level_hash (level_id integer, hash bigint, PRIMARY KEY (hash, level_id));

-- `name` is as the store writes names, `sql_name` as the warehouse does.
CREATE TABLE profiled_table (name text COLLATE "C" PRIMARY KEY, sql_name text NOT NULL);

CREATE TABLE profiled_column (
    name text COLLATE "C" PRIMARY KEY,
    table_name text COLLATE "C" NOT NULL REFERENCES profiled_table ON DELETE CASCADE,
    sql_name text NOT NULL,
    is_number boolean NOT NULL,
    is_float boolean NOT NULL,
    total_hash bigint,
    rough_total_hash bigint  -- of fewer digits, to compare with a sum of floats
);
CREATE INDEX ON profiled_column (table_name);

-- The smallest hashes of a column's values, as they are (`period` is NULL) or cut to a period.
CREATE TABLE column_signature (
    column_name text COLLATE "C" NOT NULL REFERENCES profiled_column ON DELETE CASCADE,
    period text,
    grain smallint,
    members bigint NOT NULL,
    hashes bigint[] NOT NULL
);
CREATE INDEX ON column_signature (column_name);

-- How a table's rows are put on a level: by a column of its own, or by rolling one up.
CREATE TABLE table_level (
    table_name text COLLATE "C" NOT NULL REFERENCES profiled_table ON DELETE CASCADE,
    level text NOT NULL REFERENCES level ON DELETE CASCADE,
    column_name text COLLATE "C" NOT NULL,
    containment double precision NOT NULL,
    is_own boolean NOT NULL,
    has_strays boolean NOT NULL,  -- values that are empty or no members
    rival text,  -- another column that fits as well
    key_sql text NOT NULL,
    label_sql text NOT NULL,
    joins text[] NOT NULL,
    PRIMARY KEY (table_name, level)
);

-- A table's keys on some levels. A key's hash is the XOR of its members' hashes.
CREATE TABLE signature (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    table_name text COLLATE "C" NOT NULL REFERENCES profiled_table ON DELETE CASCADE,
    levels text[] NOT NULL,
    keys bigint NOT NULL CHECK (keys > 0),
    is_unique boolean NOT NULL,  -- one row per key
    loses_rows boolean NOT NULL,  -- some rows have no key
    held bytea NOT NULL DEFAULT '',  -- a bit for each key in the pool of its levels
    UNIQUE (table_name, levels)
);

-- A signature's bottom-k sample, as one array per level, all in the same order.
CREATE TABLE signature_sample (
    signature_id integer NOT NULL REFERENCES signature ON DELETE CASCADE,
    level text NOT NULL,
    hashes bigint[] NOT NULL,
    PRIMARY KEY (signature_id, level)
);

-- The same sample on some of its levels, as places in the pool of all tables' samples on those.
CREATE TABLE pooled_sample (
    signature_id integer NOT NULL REFERENCES signature ON DELETE CASCADE,
    levels text[] NOT NULL,
    places integer[] NOT NULL,
    PRIMARY KEY (signature_id, levels)
);
"""


def upgrade() -> None:
    for script in (MODEL, PROFILE):
        op.execute(script)
