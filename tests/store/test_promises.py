"""What was public in a release stays so, and what users stored with it opens whole."""

import json
import subprocess
from pathlib import Path

import psycopg
import pytest

from dwlineage.load.loader import Loader
from dwlineage.store.programs import find_program
from dwlineage.store.upgrade import upgrade
from product import VIEWS, Product
from public import FROZEN_FOLDER, answers, public_names

RELEASES = sorted(path.parent for path in Path(__file__).parents[1].glob("releases/*/store.sql"))
# Release 0.1.0 was frozen without its files. These rows replace those of its store: it wrote them
# when it was used in the same way and had also loaded packages, a dump and rows of data.
WITH_PACKAGES = Path(__file__).with_name("packages-0.1.0")
WITH_FILES = [WITH_PACKAGES, *(each for each in RELEASES if (each / "files.json").exists())]
KEPT_BY_A_REFRESH = ("tags", "tagged", "usage", "schedule_gaps", "indicators", "column_edges_at(1)")
SCHEMA = """
    SELECT table_name || column_name || data_type || is_nullable FROM information_schema.columns
    WHERE table_schema LIKE 'lineage%'
    UNION ALL
    SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace::regnamespace::text ~ '^lineage'
    UNION ALL
    SELECT viewname || definition FROM pg_views WHERE schemaname LIKE 'lineage%'
    UNION ALL
    SELECT indexdef FROM pg_indexes WHERE schemaname LIKE 'lineage%'
    ORDER BY 1
"""
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@pytest.fixture
def upgraded(release, dsn, tmp_path):
    with psycopg.connect(dsn, autocommit=True) as connection:
        connection.execute((release / "store.sql").read_bytes())
    product = Product(dsn, tmp_path)
    with product.connection:
        upgrade(product.connection, force=True)
        yield product


def test_there_is_a_release():
    assert RELEASES


@each_release
def test_public_names_only_grow(release, product):
    promised = set((release / "names.txt").read_text().splitlines())
    assert promised - public_names(product) == set()


@each_release
def test_a_released_store_gives_the_same_answers(release, upgraded):
    now = answers(upgraded)
    for name, rows in json.loads((release / "answers.json").read_text()).items():
        columns = rows[0].keys() if rows else ()
        kept = [{column: row[column] for column in columns} for row in now[name]]
        assert sorted(kept, key=repr) == sorted(rows, key=repr), name
    granted = "SELECT has_table_privilege('public', %s, 'SELECT')"
    for view in ("lineage.column_edges", "public.heavy"):
        assert upgraded.rows(granted, view) == [(True,)]


@each_release
def test_a_released_store_takes_loads_and_ends_as_a_new_one_does(release, upgraded, other_product):
    code = "CREATE TABLE dw.sales (id int, more int)"
    upgraded.load(code)  # The other source's files are gone, so its stored code is read again.
    assert upgraded.pairs("column_edges WHERE target_table IN ('dw.sales', 'rpt.sales')") == {
        ("dw.sales.id", "rpt.sales.id"),
        ("dw.sales.more", "rpt.sales.more"),
    }
    assert ("rpt.sales.more", "ann") in upgraded.rows("SELECT name, user_name FROM lineage.usage")
    assert len(upgraded.rows("SELECT * FROM lineage.column_edges_at(1)")) == 3
    other_product.load(code)
    assert upgraded.rows(SCHEMA) == other_product.rows(SCHEMA)


def restore_with_files(frozen, dsn, folder):
    for name, text in json.loads((frozen / "files.json").read_text()).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode("latin-1"))
    with psycopg.connect(dsn, autocommit=True) as connection:
        if frozen == WITH_PACKAGES:
            connection.execute((RELEASES[0] / "store.sql").read_bytes())
        dump = (frozen / "store.sql").read_bytes()
        connection.execute(dump.replace(FROZEN_FOLDER.encode(), bytes(folder)))


def graph_of(product):
    """Without the ids of statements, which depend on how a file was cut into parts."""
    query = "SELECT to_jsonb(answer) - 'id' - 'statement_id' FROM lineage.{} AS answer ORDER BY 1"
    return {view: product.rows(query.format(view)) for view in VIEWS}


@pytest.mark.parametrize("frozen", WITH_FILES, ids=lambda path: path.name)
def test_the_first_refresh_is_right_and_reports_no_false_change(
    frozen, dsn, tmp_path, other_product
):
    def kept():
        query = "SELECT answer::text FROM lineage.{} AS answer"
        return {(it, row) for it in KEPT_BY_A_REFRESH for row in product.rows(query.format(it))}

    restore_with_files(frozen, dsn, tmp_path / "warehouse")
    product = Product(dsn, tmp_path)
    with product.connection:
        upgrade(product.connection, force=True)
        for table in ("source", "unit"):  # Else the newest release would have nothing read again.
            product.connection.execute(f"UPDATE lineage_store.{table} SET parser = 'earlier'")
        [(last_load,)] = product.rows("SELECT max(id) FROM lineage.loads")
        before, loader = kept(), Loader(product.connection)
        assert [loss for summary in loader.refresh() for loss in summary.losses] == []
        assert product.rows("SELECT * FROM lineage.logic_diff(%s)", last_load) == []
        assert before - kept() == set()
        assert product.rows("TABLE public.heavy")

        Loader(other_product.connection).load_project(loader.requests())
        other_product.connection.execute(
            "INSERT INTO lineage.neutral_functions VALUES ('lower'); CALL lineage.rebuild()"
        )
        assert graph_of(product) == graph_of(other_product)


def test_the_first_refresh_reports_the_logic_that_did_change(dsn, tmp_path):
    restore_with_files(WITH_PACKAGES, dsn, tmp_path / "warehouse")
    folder = tmp_path / "warehouse" / "packages"
    dump = folder / "dump.sql"
    changed = dump.read_text().replace("SELECT name", "SELECT upper(name) AS name")
    dump.write_text(f"{changed}-- PostgreSQL database dump complete\n")
    product = Product(dsn, tmp_path)
    with product.connection:
        Loader(product.connection).refresh()
        changes = product.rows("SELECT name, new_text FROM lineage.logic_diff(4)")
    assert {name for name, _ in changes} <= {"etl.stock.names", "etl.stock.names.name"}
    assert ("etl.stock.names.name", "upper(name)") in changes


def test_a_backup_restores_as_the_docs_say(product, dsn, tmp_path):
    product.run("load", "examples/shop")
    product.run("tag", "add", "src.customers.email", "pii")
    backup = tmp_path / "lineage.dump"
    subprocess.run([find_program("pg_dump"), "-Fc", "-f", backup, product.dsn], check=True)
    restore = [find_program("pg_restore"), "--no-owner", "--single-transaction", "-d", dsn, backup]
    subprocess.run(restore, check=True)
    restored = Product(dsn, tmp_path)
    with restored.connection:
        assert answers(restored) == answers(product)
        assert "0 edges added, 0 removed" in restored.run("refresh").stderr
