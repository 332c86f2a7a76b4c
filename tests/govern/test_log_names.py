"""A logged name means what it did on its server, and what it may mean is never called a zombie."""

import csv
import json
import signal

import pytest

from dwlineage.errors import LineageError
from dwlineage.govern.usage import history, loading, server_logs
from dwlineage.govern.usage.loading import Options, clear_usage, load_usage
from dwlineage.load import caps
from dwlineage.store.connection import warnings_of

CODE = """
CREATE TABLE public.trips (fare int);
CREATE TABLE archive.trips (fare int);
CREATE TABLE ann.trips (fare int);
CREATE TABLE dw.a (id int);
CREATE TABLE dw.b (id int);
CREATE TABLE dw.c (id int);
CREATE VIEW dw.v AS SELECT id FROM stg.raw;
CREATE FUNCTION dw.total() RETURNS int LANGUAGE sql AS $$ SELECT sum(id) FROM dw.b $$;
CREATE FUNCTION public.fares() RETURNS int LANGUAGE sql AS $$ SELECT sum(fare) FROM trips $$;
"""
TRIPS = {"public.trips", "archive.trips", "ann.trips"}


@pytest.fixture(scope="module")
def loaded(reused_product):
    reused_product.load(CODE)
    return reused_product


@pytest.fixture
def store(loaded):
    clear_usage(loaded.connection)
    return loaded


def log(store, *queries, user="bo", **options):
    """One session of the database wh. A query that starts with ! fails."""
    entries = []
    for second, query in enumerate(("SELECT FROM dw.c", *queries)):
        time = f"2024-03-04 12:00:{second:02}.000 UTC"
        entry = {"timestamp": time, "user": user, "dbname": "wh", "session_id": "a.1"}
        entries.append({**entry, "message": f"statement: {query.lstrip('!')}"})
        if query.startswith("!"):
            entries.append({**entry, "state_code": "22012", "statement": query[1:]})
    (store.folder / "log.json").write_text("".join(json.dumps(it) + "\n" for it in entries))
    return load_usage(store.connection, [str(store.folder / "log.json")], Options(**options))[0]


def sheet(store, *rows, **options):
    with (store.folder / "log.csv").open("w", newline="") as file:
        csv.writer(file).writerows(row.split("|") for row in rows)
    return load_usage(store.connection, [str(store.folder / "log.csv")], Options(**options))[0]


def read(store):
    rows = store.rows("SELECT name FROM lineage.usage WHERE kind <> 'column'")
    return {name for (name,) in rows} - {"dw.c"}


def alive(store):
    query = "SELECT name FROM lineage.objects WHERE kind IN ('table', 'view')"
    rows = store.rows(f"{query} EXCEPT SELECT name FROM lineage.zombies(0)")
    return {name for (name,) in rows} - {"dw.c"}


@pytest.mark.parametrize(
    ("before", "schema", "is_sure"),
    [
        ([], "public", False),
        (["SET search_path TO archive"], "archive", True),
        (["SET search_path = '$user', 'dw', archive", "BEGIN", "ROLLBACK"], "archive", True),
        (["SELECT pg_catalog.set_config('search_path', 'ann,dw', false)"], "ann", True),
        (["SET SCHEMA 'ann'", "BEGIN", "SET LOCAL search_path = archive", "COMMIT"], "ann", True),
        (["SET SCHEMA 'ann'", "BEGIN", "SET LOCAL search_path = archive"], "archive", True),
        (["SET SCHEMA 'ann'", "BEGIN", "SET search_path = archive", "ROLLBACK"], "ann", True),
        (["BEGIN", "SET search_path = archive", "!SELECT 1 / 0", "COMMIT"], "public", False),
        (["SET SCHEMA 'ann'", "!SET search_path = archive; SELECT 1 / 0"], "ann", True),
        (["SET search_path TO archive", "DISCARD ALL"], "public", False),
        (["SELECT 'set search_path to archive'"], "public", False),
    ],
)
def test_a_session_s_search_path_is_followed(store, before, schema, is_sure):
    log(store, *before, "SELECT fare FROM trips")
    assert read(store) == {f"{schema}.trips"}
    assert alive(store) == (read(store) if is_sure else TRIPS)


def test_the_default_path_starts_with_the_user_s_schema_unless_one_is_given(store):
    log(store, "TABLE trips", user="ann")
    with warnings_of(store.connection) as said:
        assert (read(store), alive(store)) == ({"ann.trips"}, TRIPS)
    assert any("a query may mean them: archive.trips, public.trips;" in each for each in said)
    clear_usage(store.connection)
    log(store, "TABLE trips", user="ann", schema="archive")
    assert read(store) == alive(store) == {"archive.trips"}


@pytest.mark.parametrize(
    ("queries", "counted", "spared"),
    [
        (["SELECT id FROM wh.dw.a"], "dw.a", ""),
        (["SELECT id FROM raw"], "stg.raw", ""),
        (["DECLARE c NO SCROLL CURSOR WITH HOLD FOR SELECT id FROM dw.a"], "dw.a", ""),
        (["SET search_path = 'archive'; TABLE trips"], "archive.trips", ""),
        (["DO $$ BEGIN EXECUTE 'SELECT 1 FROM ' || 'dw.a'; END $$"], "dw.a", ""),
        (["SET search_path = dw", "TABLE trips"], "", " ".join(sorted(TRIPS))),
        (["SELEC dw.total()"], "", "dw.b"),
        (["SELECT 'cut FROM dw.a"], "", "dw.a"),
        (["SELECT public.fares()"], "public.trips", "archive.trips ann.trips"),
        (["CREATE VIEW mine AS SELECT id FROM dw.a", "TABLE mine"], "", "dw.a"),
        (["CREATE TABLE dw.b AS TABLE dw.a", "SELECT dw.total()"], "dw.a dw.b", ""),
    ],
)
def test_what_a_query_reads_is_counted_and_what_it_may_read_is_spared(
    store, queries, counted, spared
):
    log(store, *queries)
    assert read(store) == set(counted.split())
    assert alive(store) == {*counted.split(), *spared.split()}


def test_a_view_that_no_code_defines_is_warned_of(store):
    log(store, "TABLE bi.sales", "TABLE pg_class", "CREATE TEMP TABLE t AS SELECT 1", "TABLE t")
    with warnings_of(store.connection) as said:
        alive(store)
    assert any("no loaded code has: wh.bi.sales; what" in each for each in said)


def test_a_lost_line_spares_the_tables_that_it_names(store, monkeypatch):
    sheet(store, "time|user|query", "2024-03-04|bo|TABLE dw.c", "soon|bo|SELECT total() FROM a")
    assert alive(store) == {"dw.a", "dw.b"}
    for module in (history, server_logs):
        monkeypatch.setattr(module, "MAX_QUERY", 30)
    assert log(store, f"SELECT {'1, ' * 9} id FROM dw.v").lost_lines == 1
    assert alive(store) == {"dw.a", "dw.b", "dw.v", "stg.raw"}


@pytest.mark.workers
def test_a_log_that_takes_too_long_is_refused(store, monkeypatch):
    monkeypatch.setattr(caps, "SECONDS", 0.05)
    monkeypatch.setitem(caps._KILLERS, signal.ITIMER_REAL, 10_000)  # The machine may be busy.
    monkeypatch.setattr(loading, "read_server_log", lambda *_: all(iter(lambda: 1, 0)))
    with pytest.raises(LineageError, match=r"log\.json: reading this log was given up: it took"):
        log(store)


@pytest.mark.parametrize(
    "query",
    [
        "exec sp_executesql N'select id from dw.a where ''hunter2''=@p',N'@p char(9)',@p='hunter2'",
        "EXEC [sys].[sp_executesql] @params = N'@p int', @stmt = N'select id from dw.a', @p = 1",
        "(@P1 int,@P2 decimal(9,2))select id from dw.a where id=@P1",
        "declare @h int set @h=-1 exec sp_prepexec @h output,NULL,N'select id from dw.a' select @h",
        "exec sp_cursorprepexec @h output,@c output,N'@P0 int',N'select id from dw.a',4112,8193,1",
        "exec sp_cursoropen @c output,N'select id from dw.a',@s output",
        "declare @q nvarchar(99) = N'select id from dw.a where x = ''hunter2''' exec (@q)",
        "declare @q nvarchar(99) = N'select id from dw.a' exec sp_executesql @q",
        "DECLARE c CURSOR LOCAL FAST_FORWARD FOR SELECT id FROM dw.a",
    ],
)
def test_sql_inside_a_driver_s_call_is_read_without_its_values(store, query):
    other = query.replace("dw.a", "dw.b")
    rows = (f"2024-03-04|bo|{each}" for each in (query, other))
    sheet(store, "time|user|query", *rows, dialect="tsql")
    assert read(store) == {"dw.a", "dw.b"}
    assert "hunter2" not in repr(store.rows("SELECT text FROM lineage_store.shape"))


@pytest.mark.parametrize(
    "rows",
    [
        [
            "QUERY_TEXT|DATABASE_NAME|SCHEMA_NAME|USER_NAME|EXECUTION_STATUS|START_TIME|QUERY_TAG",
            "select fare from identifier('trips')|WH|ARCHIVE|BO|SUCCESS|2024-03-04 06:00:00 -0800|",
            "insert into dw.a select id from dw.b|WH|ARCHIVE|BO|FAIL|2024-03-04 05:00:00.1 -0800|",
        ],
        [
            "creation_time|project_id|user_email|query|error_result",
            "2024-03-04 14:00:00.000000 UTC|my-wh|bo@example.org|select * from `archive.trips`|",
            "2024-03-04 13:00:00.000000 UTC|my-wh|bo@example.org|insert dw.a table dw.b|notFound",
        ],
        [
            "event_time|action_id|succeeded|server_principal_name|database_name|statement",
            "2024-03-04 14:00:00.0000000|SL|1|bo|NULL|select top 1 fare from [wh].archive.trips",
            "2024-03-04 13:00:00.1234567|IN|0|bo|wh|insert dw.a select id from dw.b",
            "2024-03-04 13:00:00.1234567|LGO|1|bo|wh|NULL",
        ],
        [
            "EVENT_TIMESTAMP|DBUSERNAME|SESSIONID|SQL_TEXT|RETURN_CODE",
            "04-MAR-24 12.59.00.123456000 PM|BO|7|alter session set current_schema = archive|0.0",
            "04-MAR-24 01.00.00.000000000 PM|BO|7|insert into dw.a select id from dw.b|1031",
            "04-MAR-24 04.00.00.000000000 PM +02:00|BO|7|select fare from trips where rownum < 2|0",
        ],
    ],
    ids=["snowflake", "bigquery", "sql server", "oracle"],
)
def test_a_warehouse_s_history_is_read_as_it_exports_it(store, rows):
    loaded = sheet(store, *rows)
    assert (loaded.lost_lines, loaded.last_time.timestamp()) == (0, 1709560800)
    assert read(store) == alive(store) == {"archive.trips"}
    assert store.rows("SELECT FROM lineage.freshness WHERE last_written IS NOT NULL") == []
    assert store.rows("TABLE lineage.usage_problems") == []


def test_triggers_count_also_behind_a_call_and_another_trigger(product):
    code = """
        CREATE TRIGGER dbo.first ON dbo.a AFTER INSERT AS DELETE b WHERE id IN (SELECT id FROM x)
        GO
        CREATE TRIGGER dbo.second ON dbo.b AFTER DELETE AS INSERT dbo.a (id) SELECT id FROM y
        GO
        CREATE TRIGGER dbo.idle ON dbo.a AFTER DELETE AS INSERT dbo.c (id) SELECT id FROM z
        GO
        CREATE PROCEDURE dbo.add_one AS INSERT dbo.a (id) VALUES (1)
    """
    product.load(code, dialect="tsql")
    sheet(
        product, "time|user|query", "2024-03-04|bo|exec add_one", "2024-03-05|bo|truncate table a"
    )
    assert read(product) - {"dbo.b"} == {"dbo.x", "dbo.y"}


def test_use_chooses_among_databases_and_a_name_reaches_across_them(product):
    code = "".join(f"CREATE TABLE {each}.dbo.t (id int) " for each in "abc")
    product.load(code, dialect="tsql")
    rows = ["2024-03-04|bo|7|USE [a]", "2024-03-05|bo|8|use b", "2024-03-06|bo|7|select * from t"]
    sheet(product, "time|user|spid|query", *rows)
    assert read(product) == {"a.dbo.t"}
    rows = ["2024-03-07|bo|b|select * from t", "2024-03-07|bo|b|select * from c..t"]
    sheet(product, "time|user|database|query", *rows, database="c")
    assert read(product) == {"a.dbo.t", "c.dbo.t"}
