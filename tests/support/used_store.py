"""Use a store in every way that leaves something in it, so that freeze.py can keep it."""

import sys
from unittest.mock import patch

import psycopg
from psycopg.conninfo import make_conninfo

from case_files import CASES, read_case, stated
from dwlineage.load import scanning
from dwlineage.scan import stretches

CODE = """
CREATE TABLE src.orders (id int, email text, net numeric, tax numeric, state text);
CREATE TABLE dw.sales (id int, email text, gross numeric);
CREATE PROCEDURE dw.load() LANGUAGE plpgsql AS $$
BEGIN
    CREATE TEMP TABLE paid AS SELECT * FROM src.orders WHERE state = 'paid';
    INSERT INTO dw.sales SELECT id, lower(email), net FROM paid;
END $$;
"""
REPORTS = "CREATE VIEW rpt.sales AS SELECT * FROM dw.sales; SELECT FROM WHERE;"
FILES = {
    "log.csv": "time,user,query\n2024-01-01,etl,CALL dw.load()\n2024-03-01,ann,TABLE rpt.sales\n"
    "2024-03-01,bob,SELECT n FROM audited\nnot a time,bob,TABLE audit.trail\n",
    "schedule.csv": "job,runs,depends_on\nload,dw.load,\nread,SELECT id FROM rpt.sales,\n"
    "again,dw.load,read\n",
    "model.toml": """
        [dimensions.customer]
        levels = ["email"]
        members.email = { values = ["a@example.com"] }
        [indicators.gross]
        columns = ["dw.sales.gross"]
        aggregate = "sum"
    """,
}
# Its names are in a database of its own, apart from the code above.
PROJECT = {
    "dwlineage.toml": """
        [sources.project]
        paths = ["db"]
        exclude = ["**/old/**"]
        dialect = "postgres"
        database = "office"

        [[sources.project.files]]
        match = "db/cyrillic.sql"
        encoding = "cp1251"
        vars = { target = "names" }

        [tags]
        money = ["*.amount", "!office.audit.trail.amount"]

        [rules]
        layers = { audit = ["public"] }
        naming = [{ schema = "audit", kind = "table", pattern = "^t" }]
    """,
    "db/tables.sql": """
        CREATE TABLE account (id int PRIMARY KEY, n int, m int GENERATED ALWAYS AS (n * 2) STORED);
        CREATE TABLE audited (n int, amount int, id int REFERENCES account ON DELETE CASCADE);
        CREATE TABLE audit.trail (amount int);
        CREATE TABLE audit.audited (n int);
        COMMENT ON COLUMN audited.amount IS 'In cents.';
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF NEW.n > 0 THEN INSERT INTO audit.trail VALUES (NEW.amount); END IF;
            RETURN NEW;
        END $$;
        CREATE TRIGGER noted AFTER INSERT ON audited FOR EACH ROW EXECUTE FUNCTION note();
        CREATE FUNCTION totals() RETURNS TABLE (total bigint) LANGUAGE sql
            AS $$ SELECT sum(amount) FROM audited $$;
        INSERT INTO audit.trail SELECT total FROM totals();
        INSERT INTO audit.trail SELECT lacking FROM audited;
        INSERT INTO audit.trail (amount) SELECT n, id FROM account;
        CREATE VIEW unsure AS SELECT either FROM one JOIN other ON one.id = other.id;
        CREATE TABLE scrap AS SELECT id FROM account;
        DROP TABLE scrap;
    """,
    "db/cyrillic.sql": "CREATE VIEW :target AS SELECT имя FROM люди".encode("cp1251"),
    "db/rows.sql": "".join(f"INSERT INTO account VALUES ({no}, 1);\n" for no in range(12)),
    "db/old/unused.sql": "SELECT 1",
    "db/Job.scala": 'spark.sql("INSERT INTO audited SELECT * FROM elsewhere")',
    "db/notes.txt": "No code.",
}
DUMP = "".join(f"CREATE VIEW dump.v{no + 1} AS SELECT a FROM dump.v{no};\n" for no in range(8))
KINDS_OF_INPUT = (
    "context-sqlproj-that-refers-to-another",
    "context-values-from-what-runs-a-script",
    "dynamic-postgres-rows-of-a-dump",
    "dynamic-tsql-rows-drive-a-call",
    "etl-adf-loops-and-callers",
    "etl-adf-data-flow-drift-and-flowlet",
    "etl-dbt-what-is-not-known",
    "etl-ssis-stored-procedure",
    "reports-powerbi-project",
    "reports-tableau-published",
    "scripts-notebooks-databricks-widgets-runs-and-global-views",
)
WAREHOUSE = """
    CREATE SCHEMA dw;
    CREATE TABLE dw.sales AS SELECT 1 AS id, 'a@example.com'::text AS email, 5.0 AS gross;
"""
ANALYSTS_WORK = """
    CREATE VIEW public.heavy AS SELECT source, target FROM lineage.column_edges WHERE weight > 0.6;
    CREATE VIEW public.reach AS SELECT name FROM lineage.successors('src.orders.net');
    CREATE VIEW public.tested AS SELECT source, role, expression FROM lineage.filters;
    CREATE VIEW public.doubted AS SELECT name FROM lineage.doubts('dw.sales.gross');
    GRANT USAGE ON SCHEMA lineage TO PUBLIC;
    GRANT SELECT ON lineage.column_edges, public.heavy TO PUBLIC;
    INSERT INTO lineage.neutral_functions VALUES ('lower');
    INSERT INTO lineage.naming_rules VALUES ('dw', 'table', '^fact_');
    INSERT INTO lineage.layer_rules VALUES ('rpt', 'mart');
    CALL lineage.rebuild();
"""
# Only a server with pg_stat_statements fills it.
MAY_BE_EMPTY = {"counter"}


def _load_case(product, name):
    text, files = read_case(CASES[name])
    options = {option: value for option in ("dialect", "schema") for value in stated(text, option)}
    product.load(files, name, database=name.replace("-", "_"), **options)


def _load_in_parts(product):
    """As a large file is stored."""
    with patch.object(scanning, "LARGE_FILE", 0), patch.object(stretches, "USUAL_SIZE", 60):
        product.load(DUMP, "dump", dialect="postgres")


def _profile(product):
    product.connection.execute("CREATE DATABASE warehouse")
    url = make_conninfo(product.dsn, dbname="warehouse")
    with psycopg.connect(url, autocommit=True) as warehouse:
        warehouse.execute(WAREHOUSE)
    product.run("indicators", "profile", "--warehouse", url)


def use(product):
    product.load(CODE)
    product.load(REPORTS, "reports")
    product.load(CODE.replace("email), net", "email), net + tax"))
    product.run("load", product.write(PROJECT, "project"))
    _load_in_parts(product)
    for name in KINDS_OF_INPUT:
        _load_case(product, name)
    product.run("tag", "add", "src.orders.email", "pii")
    folder = product.write(FILES, "facts")
    product.run("usage", "load", folder / "log.csv")
    product.run("schedule", "load", folder / "schedule.csv")
    product.run("indicators", "load", folder / "model.toml")
    _profile(product)
    product.run("refresh", "main", "--on-problems", "cat >/dev/null")
    product.connection.execute(ANALYSTS_WORK)


def check_nothing_is_left_empty(product):
    """An empty table would let a later migration lose its rows unnoticed."""
    tables = product.rows(
        "SELECT schemaname, tablename FROM pg_tables WHERE schemaname LIKE 'lineage%'"
    )
    empty = {name for schema, name in tables if not product.rows(f"TABLE {schema}.{name} LIMIT 1")}
    if empty := sorted(empty - MAY_BE_EMPTY):
        sys.exit(f"{__file__} must also fill these tables: {', '.join(empty)}")
