"""A refresh reads little, and gives what a fresh load would."""

import json
import random
import shutil

import pytest

from dwlineage.load import loader, update
from dwlineage.load.loader import Loader

SOURCES = ("main", "other")


class Editor:
    """Two sources of random statements over few names, so that they keep meeting."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.sources = {source: {"keep.sql": ["SELECT 1;"]} for source in SOURCES}
        for _ in range(36):
            self.add()

    def statement(self):
        pick = self.random.choice
        table, other, third = (f"{pick('ssr')}.t{no}" for no in self.random.sample(range(5), 3))
        a, b, c = self.random.sample("abcd", 3)
        routine, callee = f"s.p{pick('012')}", f"s.p{pick('012')}"
        function, view = f"s.f{pick('01')}", f"s.v{pick('012')}"
        read = pick([other, other, other[2:], f"s.v{pick('012')}"])

        def procedure(body):
            return (
                f"CREATE OR REPLACE PROCEDURE {routine}(x int, INOUT y int) LANGUAGE plpgsql"
                f" AS $$ DECLARE u int; w int; BEGIN {body} END $$;"
            )

        return pick(
            [
                f"CREATE TABLE {table} ({a} int, {b} text);",
                f"CREATE TABLE {table} ({a} int, {b} int, {c} int);",
                f"CREATE TABLE {table} AS SELECT * FROM {read};",
                f"CREATE OR REPLACE VIEW {view} AS SELECT * FROM {read};",
                f"CREATE OR REPLACE VIEW {view} AS SELECT {a}, {b} + 1 AS {c} FROM {read};",
                f"ALTER TABLE {table} ADD COLUMN {a} int;",
                f"ALTER TABLE {table} DROP COLUMN {a};",
                f"ALTER TABLE {table} RENAME COLUMN {a} TO {b};",
                f"ALTER TABLE {table} RENAME TO {other[2:]};",
                f"INSERT INTO {table} SELECT * FROM {read};",
                f"INSERT INTO {table} ({a}) SELECT {b} * 2 FROM {read} WHERE {c} = 1;",
                f"INSERT INTO {table} ({a}) SELECT {b} FROM {read} x JOIN {third} y ON x.{c} = 1;",
                f"UPDATE {table} t SET {a} = {function}(x.{b}) FROM {read} x WHERE x.{c} = t.{c};",
                f"DELETE FROM {table} WHERE {a} IN (SELECT {b} FROM {read});",
                f"CREATE OR REPLACE FUNCTION {function}(x int) RETURNS int LANGUAGE sql"
                f" AS 'SELECT x + max({a}) FROM {read}';",
                procedure(f"INSERT INTO {table} ({a}) VALUES (x); y := x + 1;"),
                procedure(f"SELECT {a} INTO y FROM {read} WHERE {b} = x;"),
                procedure(
                    f"SELECT {a} + x INTO u FROM {read}; CALL {callee}(u, w);"
                    f" UPDATE {table} SET {b} = w; y := w;"
                ),
                procedure(
                    f"CREATE TEMP TABLE work AS SELECT {a} AS k FROM {read} WHERE {b} > 0;"
                    f" CALL {callee}(x, y);"
                ),
                procedure(f"INSERT INTO {table} ({a}) SELECT k FROM work;"),
                f"DO $$ DECLARE u int; w int; BEGIN SELECT {a} INTO u FROM {read};"
                f" CALL {callee}(u, w); INSERT INTO {table} ({b}) VALUES (w); END $$;",
                f"CREATE TEMP TABLE tmp AS SELECT * FROM {read} WHERE {c} = 1;"
                f" INSERT INTO {table} ({a}) SELECT {b} FROM tmp;",
            ]
        )

    def add(self):
        files = self.sources[self.random.choice(SOURCES)]
        files.setdefault(f"v{self.random.randrange(14)}.sql", []).append(self.statement())

    def edit(self):
        files = self.sources[self.random.choice(SOURCES)]
        name = self.random.choice([name for name in files if name != "keep.sql"] or [None])
        action = self.random.choice(["add", "add", "change", "change", "rename", "delete"])
        if action == "add" or name is None:
            self.add()
        elif action == "change":
            files[name][self.random.randrange(len(files[name]))] = self.statement()
        elif action == "rename":
            files[f"v{self.random.randrange(14, 30)}.sql"] = files.pop(name)
        else:
            del files[name]

    def files(self, source):
        return {name: "\n".join(statements) for name, statements in self.sources[source].items()}


def refresh(product, *sources):
    return Loader(product.connection).refresh(sources)


def fresh_snapshot(empty, editor, sources):
    with empty.connection.transaction(force_rollback=True):
        for source in sources:
            empty.load(editor.files(source), source, dialect="postgres")
        return empty.snapshot()


def assert_same(found, expected):
    for view, rows in expected.items():
        assert set(found[view]) ^ set(rows) == set(), view
        assert found[view] == rows, view


@pytest.mark.parametrize("seed", range(3))
def test_a_refresh_equals_a_fresh_load_in_another_order(product, other_product, seed):
    editor = Editor(seed)
    for source in SOURCES:
        product.load(editor.files(source), source, dialect="postgres")
    for _ in range(5):
        for _ in range(2):
            editor.edit()
            for source in SOURCES:
                product.write(editor.files(source), source)
            refresh(product)
        assert_same(product.snapshot(), fresh_snapshot(other_product, editor, SOURCES[::-1]))

    before = product.snapshot()
    assert [summary.files_read for summary in refresh(product)] == [0, 0]
    product.connection.execute("CALL lineage.rebuild()")
    assert_same(product.snapshot(), before)

    Loader(product.connection).remove("other")
    assert_same(product.snapshot(), fresh_snapshot(other_product, editor, ["main"]))
    Loader(product.connection).remove("main")
    assert not any(product.snapshot().values())


FILES = {
    "table.sql": "CREATE TABLE s.t (a int);",
    "star.sql": "CREATE VIEW s.star AS SELECT * FROM s.t;",
    "far.sql": "CREATE VIEW s.far AS SELECT * FROM s.star;",
    "apart.sql": "CREATE VIEW s.apart AS SELECT x FROM s.elsewhere;",
}
WIDER = {"table.sql": "CREATE TABLE s.t (a int, b int);"}


@pytest.mark.parametrize("by_workers", [False, True])
def test_only_affected_files_are_read_again(product, monkeypatch, by_workers):
    if by_workers:
        monkeypatch.setattr("dwlineage.load.update._QUESTIONS_FOR_WORKERS", 0)
    assert product.load(FILES).files_read == 4
    assert product.load(FILES).files_read == 0
    assert product.load(FILES | WIDER).files_read == 3
    assert ("s.star.b", "s.far.b") in product.pairs()
    edited = {"far.sql": "CREATE VIEW s.far AS SELECT a + 1 AS a FROM s.star;"}
    assert product.load(FILES | WIDER | edited).files_read == 1


def test_another_source_is_resolved_again_without_its_files(product):
    product.load({"table.sql": FILES["table.sql"]})
    product.load({"star.sql": FILES["star.sql"]}, "other")
    shutil.rmtree(product.folder / "other")
    product.load(WIDER)
    assert product.pairs() == {("s.t.a", "s.star.a"), ("s.t.b", "s.star.b")}


def test_a_new_parser_reads_everything_again(product, monkeypatch):
    product.load(FILES)
    product.load("CREATE VIEW r.v AS SELECT y FROM r.t", "other")
    before = product.snapshot()
    for module in (loader, update):
        monkeypatch.setattr(module, "parser_version", lambda: "newer")
    assert refresh(product, "main")[0].files_read == 5
    assert product.snapshot() == before
    assert refresh(product, "main")[0].files_read == 0


def test_other_options_read_the_same_files_again(product):
    product.load("CREATE VIEW v AS SELECT a FROM t", schema="one")
    product.load("CREATE VIEW v AS SELECT a FROM t", schema="two")
    assert product.pairs() == {("two.t.a", "two.v.a")}


@pytest.mark.parametrize("fate", ["vanished", "emptied", "blanked"])
def test_a_source_with_nothing_left_is_an_error(product, fate):
    product.load(FILES)
    before = product.snapshot()
    folder = product.write(dict.fromkeys(FILES if fate == "blanked" else (), ""))
    if fate == "vanished":
        folder.rmdir()
    assert str(folder) in product.run("refresh", code=1).stderr
    assert product.snapshot() == before


def test_fail_under_exits_3_and_publishes_nothing(product):
    product.load(FILES)
    before = product.snapshot()
    product.write(FILES | WIDER | {"bad.sql": "INSERT INTO s.t SELECT ((( FROM;"})
    assert "80.00%" in product.run("refresh", "--fail-under", 81, code=3).stderr
    assert product.snapshot() == before
    product.run("refresh", "--fail-under", 80)
    assert ("s.star.b", "s.far.b") in product.pairs()
    product.run("refresh", "--fail-under", 81, code=3)


def test_quiet_prints_only_the_json_that_is_asked_for(product):
    done = product.run("load", product.write(FILES), "--quiet")
    assert (done.stdout, done.stderr) == ("", "")
    product.write({name: text for name, text in (FILES | WIDER).items() if name != "apart.sql"})
    done = product.run("refresh", "--quiet", "--format", "json")
    assert done.stderr == ""
    [summary] = json.loads(done.stdout)
    expected = {
        "source": "main",
        "files": 3,
        "files_read": 3,
        "parsed": 3,
        "parse_rate": 1,
        "tables": 3,
        "columns": 6,
        "column_edges": 4,
        "edges_added": 2,
        "edges_removed": 1,
        "edges_reweighted": 0,
    }
    assert {name: summary[name] for name in expected} == expected
