"""Loads that are killed, that meet, and that are watched; and what analysts may do."""

import json
import os
import signal
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from urllib.request import urlopen

import psycopg
import pytest
from typer.testing import CliRunner

from dwlineage.cli.main import app
from dwlineage.load import analysis, indexes, loader, scanning
from dwlineage.load.summary import Summary
from dwlineage.store import server
from dwlineage.store.connection import connect
from product import VIEWS, Product

pytestmark = pytest.mark.workers

# A load can be held at each of these tables, which it writes in this order.
MOMENTS = ("unit", "flow", "transformation", "closure_depc")


def code(column, files=6):
    return {
        f"{no}.sql": f"CREATE VIEW s.t{no + 1} AS SELECT {column} FROM s.t{no} WHERE {column} > 0;"
        for no in range(files)
    }


def edges(column, files=6):
    return {(f"s.t{no}.{column}", f"s.t{no + 1}.{column}") for no in range(files)}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def waiting(product):
    query = (
        "SELECT pid FROM pg_stat_activity"
        " WHERE datname = current_database() AND wait_event_type = 'Lock'"
    )
    return [pid for (pid,) in product.rows(query)]


@contextmanager
def held_at(product, table, *arguments):
    """A command that has got as far as writing the table. Readers may pass the lock."""
    blocker = psycopg.connect(product.dsn)
    blocker.execute(f"LOCK lineage_store.{table} IN SHARE MODE")
    command = product.command(*arguments)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: waiting(product) or process.poll() is not None)
            assert process.poll() is None, process.communicate()[1]
            yield process, blocker
        finally:
            blocker.close()


@pytest.mark.parametrize("is_first", [True, False], ids=["first load", "later load"])
def test_a_killed_driver_leaves_the_old_graph(product, is_first):
    if not is_first:
        product.load(code("a"))
    before, folder = product.snapshot(), product.write(code("b"))
    for table in MOMENTS[1::2] if is_first else MOMENTS[::2]:
        with held_at(product, table, "load", folder) as (process, _):
            process.kill()
            wait_until(lambda: not waiting(product))
        assert product.snapshot() == before
    product.run("load", folder)
    assert product.pairs() == edges("b")


def living_family(parent):
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = (line.split() for line in listing.splitlines())
    return [int(pid) for pid, ppid, state in rows if str(parent) in (pid, ppid) and state[0] != "Z"]


@pytest.fixture
def own_server(server_url, tmp_path):
    """A server that can be killed, and that syncs its log as users' servers do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DWLINEAGE_HOME", str(tmp_path / "home"))
        try:
            yield server.start()
        finally:
            server.stop()


def kill_server():
    postmaster = int((server.home() / "postgres" / "postmaster.pid").read_text().split()[0])
    os.kill(postmaster, signal.SIGSTOP)
    family = living_family(postmaster)
    # All stop before any dies, or the load would go on when the session that holds it back ends.
    for request in (signal.SIGSTOP, signal.SIGKILL):
        for pid in family:
            with suppress(ProcessLookupError):
                os.kill(pid, request)
    wait_until(lambda: not living_family(postmaster))


def test_a_killed_server_keeps_the_old_graph_or_the_new(own_server, tmp_path):
    product = Product(own_server, tmp_path)

    def recover():
        product.connection.close()
        product.connection = connect(server.start())

    for column, table in zip("abc", MOMENTS[1:], strict=True):
        before, folder = product.snapshot(), product.write(code(column))
        with held_at(product, table, "load", folder) as (process, _):
            kill_server()
            assert "Traceback" not in process.communicate()[1]
            assert process.returncode == 1
        recover()
        assert product.snapshot() == before

        product.load(code(column))
        after = product.snapshot()
        kill_server()
        recover()
        assert product.snapshot() == after
        assert product.pairs() == edges(column)
    product.connection.close()


def test_two_loads_at_once_both_end_well(product):
    first = product.write("CREATE TABLE s.t (a int, b int);", "first")
    second = product.write("CREATE VIEW s.v AS SELECT * FROM s.t;", "second")
    with (
        held_at(product, "flow", "load", second) as (process, blocker),
        subprocess.Popen(product.command("load", first, "--quiet")) as later,
    ):
        wait_until(lambda: len(waiting(product)) == 2)
        blocker.rollback()
        assert (process.wait(), later.wait()) == (0, 0)
    assert product.pairs() == {("s.t.a", "s.v.a"), ("s.t.b", "s.v.b")}


def test_a_check_gives_way_to_a_refresh_and_starts_again(product):
    product.load(code("a"))
    branch = product.write(code("b"), "branch")
    with held_at(product, "flow", "check", branch, "--source", "main") as (check, blocker):
        subprocess.run(product.command("refresh", "--quiet"), check=True, timeout=120)
        assert check.poll() is None
        blocker.rollback()
        remarks = check.communicate()[1]
    assert (check.returncode, "starts again" in remarks) == (0, True)
    assert "6 edges added, 6 removed" in remarks


def impatient_reader(product):
    reader = Product(product.dsn, product.folder)
    # A commit shows new indexes an instant before it unlocks them, and vacuum locks as briefly.
    reader.connection.execute("SET lock_timeout = '30s'")
    reader.connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
    return reader


@pytest.fixture
def large_loads(monkeypatch):
    """Make each load seem large enough to drop the indexes of a small store."""
    monkeypatch.setattr(
        loader, "drop_spare_indexes", lambda store, _: indexes.drop_spare_indexes(store, 10**9)
    )


def test_a_writer_about_to_commit_blocks_no_reader(product, large_loads, monkeypatch):
    """By then it holds every lock that it has taken."""
    reader, seen, states = impatient_reader(product), [], []
    monkeypatch.setattr(Summary, "count_graph", lambda *_: seen.append(reader.snapshot()))
    with reader.connection:
        for column in "ab":
            states.append(product.snapshot())
            product.load(code(column))
        states.append(product.snapshot())
        with product.connection.transaction():
            product.connection.execute("CALL lineage.rebuild()")
            seen.append(reader.snapshot())
    assert seen == states


def test_a_reader_never_sees_a_mixture(product, large_loads):
    reader, seen, done = impatient_reader(product), [], threading.Event()

    def read():
        try:
            while not done.is_set():
                with reader.connection.transaction():
                    seen.append(reader.snapshot())
        except psycopg.Error as error:
            seen.append(error)

    states = [product.snapshot()]
    thread = threading.Thread(target=read)
    thread.start()
    try:
        for column in "abc":
            product.load(code(column))
            states.append(product.snapshot())
        product.connection.execute("CALL lineage.rebuild()")
    finally:
        done.set()
        thread.join()
        reader.connection.close()
    assert seen
    assert [each for each in seen if each not in states] == []


@pytest.mark.parametrize("is_first", [True, False], ids=["first load", "later load"])
def test_an_open_snapshot_outlives_a_load(product, large_loads, is_first):
    if not is_first:
        product.load(code("a"))
    reader = impatient_reader(product)
    with reader.connection, reader.connection.transaction():
        before = reader.snapshot()
        product.load(code("b"))
        assert reader.snapshot() == before


def test_indexes_come_back_after_a_large_load_has_failed(product, server_url, large_loads):
    def indexes_in_use():
        return product.rows(
            "SELECT indexrelid::regclass::text, indisvalid FROM pg_index ORDER BY 1"
        )

    product.load(code("a"))
    before = indexes_in_use()
    # As a concurrent drop leaves it when it is cut short.
    with psycopg.connect(server_url, dbname=product.connection.info.dbname) as admin:
        admin.execute(
            "UPDATE pg_index SET indisvalid = false"
            " WHERE indexrelid = 'lineage_store.node_by_id'::regclass"
        )
    product.load(code("a"))
    with pytest.raises(loader.LineageError):
        product.load({"empty.sql": ""})
    assert len(indexes_in_use()) < len(before)
    product.load(code("a"))
    assert indexes_in_use() == before


@pytest.mark.parametrize(
    ("module", "function"),
    [(scanning, "_scanned"), (analysis, "survey"), (analysis, "resolve")],
    ids=["scanning", "parsing", "resolving"],
)
def test_a_worker_that_dies_costs_one_file(product, monkeypatch, module, function):
    driver, working = os.getpid(), getattr(module, function)

    def dying(*arguments):
        if os.getpid() != driver and ("3.sql" in arguments or ("main", "3.sql") in arguments):
            os.kill(os.getpid(), signal.SIGKILL)
        return working(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(module, function, dying)
        product.load(code("a"))
    [(file, _, status, error)] = product.problems()
    assert (file, status, "died" in error) == ("3.sql", "failed", True)
    assert product.pairs() == edges("a") - {("s.t3.a", "s.t4.a")}

    product.load(code("a"))
    assert product.problems() == []
    assert product.pairs() == edges("a")


@pytest.fixture
def analyst(product, server_url):
    role = f"analyst_{product.connection.info.dbname}"
    with psycopg.connect(server_url, autocommit=True) as admin:
        admin.execute(f"CREATE ROLE {role} LOGIN")
    product.connection.execute(
        f"GRANT USAGE ON SCHEMA lineage TO {role};"
        f" GRANT SELECT ON ALL TABLES IN SCHEMA lineage TO {role}"
    )
    analyst = Product(product.dsn.replace("store_owner", role), product.folder)
    with analyst.connection:
        yield analyst


def public(product, catalog):
    query = {
        "relations": "SELECT table_name FROM information_schema.tables"
        " WHERE table_schema = 'lineage'",
        "functions": "SELECT proname FROM pg_proc"
        " WHERE pronamespace = 'lineage'::regnamespace AND prokind = 'f'"
        " AND NOT starts_with(proname, '_')",
    }
    return {name for (name,) in product.rows(query[catalog])}


CALLS = {
    "predecessors": ["'s.t3.a'", "'t3.a', 'impact'", "'S.T3', 'impact'"],
    "successors": ["'s.t3.a'", "'t3.a', 'impact'", "'s'"],
    "trail": ["'s.t3.a'", "'s.t3', 'downstream', max_depth => 2"],
    "impact": ["'s.t3.a'", "'s.t3'"],
    "subgraph": ["'s.t3.a', semantic => true", "'s.t3', hide => '{s.t4}'"],
    "path": ["'s.t0.a', 's.t3.a'"],
    "search": ["'t3'"],
    "column_edges_at": ["1"],
    "find": ["'T3.a'"],
    "zombies": ["", "0"],
    "unused_columns": ["0"],
    "diff": ["", "1, 1"],
    "logic_diff": ["", "1, 1"],
    "doubts": ["'s.t3.a'", "'s.t3', 'downstream'"],
    "derivation": ["'s.t3.a'"],
    "change_impact": ["'s.t3.a', 'drop'", "'s.t3.a', 'retype', 'bigint'"],
    "find_indicator": ["'cases', '{geo.country}'"],
}


@pytest.mark.parametrize("budget", [1000, 0], ids=["closure", "recursion"])
def test_an_analyst_can_ask_everything(product, analyst, budget):
    product.connection.execute("UPDATE lineage.settings SET closure_budget = %s", [budget])
    product.load(code("a"))
    assert public(product, "functions") == CALLS.keys()
    calls = [f"{name}({arguments})" for name in CALLS for arguments in CALLS[name]]
    for relation in [*public(product, "relations"), *calls]:
        query = f"SELECT * FROM lineage.{relation}"
        assert sorted(analyst.rows(query), key=repr) == sorted(product.rows(query), key=repr)
    with pytest.raises(psycopg.errors.UndefinedObject, match=r"did you mean s\.t3\.a"):
        analyst.rows("SELECT * FROM lineage.successors('s.t3.aa')")


def test_an_analyst_can_run_the_commands_that_only_read(product, analyst, tmp_path):
    product.run("load", "examples/shop")
    column = "mart.daily_sales.revenue"
    for command in (
        f"upstream {column}",
        "downstream src.orders",
        "impact src.customers.email --change drop",
        f"path src.order_lines.quantity {column}",
        "search sales",
        "problems",
        "sources",
        "connections",
        "report",
        "diff",
        "tag list",
        "schedule order",
        "export --format openlineage",
        f"document {column} --output {tmp_path}/mapping.md",
    ):
        done = CliRunner().invoke(app, ["--dsn", analyst.dsn, *command.split()])
        assert done.exception is None, command


def test_an_analyst_can_change_nothing(product, analyst):
    product.load(code("a"))
    before = product.snapshot()
    for statement in (
        "DELETE FROM lineage.loads",
        "DELETE FROM lineage.neutral_functions",
        "DELETE FROM lineage.tags",
        "UPDATE lineage.settings SET closure_budget = 0",
        "CALL lineage.rebuild()",
        "CALL lineage.prune_history(1)",
        "CREATE TABLE lineage.mine ()",
        "TABLE lineage_store.unit",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            analyst.connection.execute(statement)
    analyst.run("remove", "main", code=1)
    assert product.snapshot() == before


LOOKUPS = {
    "objects": ["name", "parent"],
    "statements": ["id", "file", "routine"],
    "transformations": ["source", "target", "source_table", "target_table", "statement_id"],
    "reads": ["source", "target", "source_table", "target_table", "statement_id"],
    "column_edges": ["source", "target", "source_table", "target_table"],
    "filter_columns": ["source", "target", "source_table", "target_table"],
    "table_edges": ["source", "target"],
    "schema_edges": ["source", "target"],
    "reachable": ["source", "target"],
    "scores": ["name"],
    "calls": ["caller", "callee"],
    "accesses": ["actor", "object"],
    "edge_changes": ["source", "target"],
}


def rows_visited(plan):
    own = (plan["Actual Rows"] + plan.get("Rows Removed by Filter", 0)) * plan["Actual Loops"]
    return max([own, *map(rows_visited, plan.get("Plans", ()))])


def rows_visited_by(product, query):
    [([explained],)] = product.rows(f"EXPLAIN (ANALYZE, FORMAT JSON) SELECT * FROM lineage.{query}")
    return rows_visited(explained["Plan"])


def test_a_lookup_visits_few_rows(product):
    """That is what an index is for, and a scan of a whole index does not pass."""
    size = 1500
    product.load(
        {
            f"{part}.sql": "".join(
                f"CREATE PROCEDURE d{no}.p() LANGUAGE plpgsql AS $$ BEGIN"
                f" INSERT INTO d{no}.t (a) SELECT a FROM s{no}.t WHERE b; CALL s{no}.q(); END $$;\n"
                for no in range(part, size, 100)
            )
            for part in range(100)
        },
        dialect="postgres",
    )
    assert LOOKUPS.keys() >= set(VIEWS)
    visited = {}
    for view, columns in LOOKUPS.items():
        for column in columns:
            [(value,)] = product.rows(f"SELECT max({column}) FROM lineage.{view}")
            visited[view, column] = rows_visited_by(product, f"{view} WHERE {column} = '{value}'")
    for column, table in (("source", "s7.t"), ("target", "d7.t")):
        join = f"reachable JOIN lineage.objects ON name = {column} WHERE parent = '{table}'"
        visited["join", column] = rows_visited_by(product, join)
    assert {lookup: rows for lookup, rows in visited.items() if rows > size / 10} == {}


def test_an_analyst_can_run_the_viewer(product, analyst):
    product.load(code("a"))
    routes = ("summary", "overview", "problems", "changes", "graph?node=s.t3&code=1", "node?name=s")
    with analyst.viewer() as origin:
        for route in (*routes, "edge?source=s.t2.a&target=s.t3.a&kind=data"):
            with urlopen(f"{origin}api/{route}") as response:
                assert json.load(response)
        with urlopen(f"{origin}api/document.html?name=s.t3") as response:
            assert b"SELECT a FROM s.t0" in response.read()
