"""A file that is read in parts gives what it gives read whole, and a refresh reads few of them."""

import random
from collections import defaultdict

import pytest

from case_files import CASES, read_case, stated
from dwlineage.load import scanning
from dwlineage.scan import stretches
from product import VIEWS

MORE_VIEWS = ("problems", "conditions", "mapping_classes", "control_edges")
# A statement's id depends on the part that it is in.
IDS = {"id", "statement_id", "read_by", "since_load"}


@pytest.fixture
def cut(monkeypatch):
    """Sets the usual size of a part, in files of any size. With None no file is cut."""

    def set_size(size):
        monkeypatch.setattr(scanning, "LARGE_FILE", 0 if size else float("inf"))
        monkeypatch.setattr(stretches, "USUAL_SIZE", size)

    return set_size


def views_of(product, without=()):
    found = {}
    for view in (*VIEWS, *MORE_VIEWS):
        rows = product.connection.execute(f"TABLE lineage.{view}")
        kept = [no for no, each in enumerate(rows.description) if each.name not in without]
        found[view] = sorted(repr([row[no] for no in kept]) for row in rows)
    found["dropped"] = sorted(map(repr, product.rows("TABLE lineage_store.dropped_node")))
    return found


def parts_of(product):
    return {name for (name,) in product.rows("SELECT part FROM lineage_store.unit")} - {""}


def freshly(empty, files, without, **options):
    with empty.connection.transaction(force_rollback=True):
        empty.load(files, **options)
        return views_of(empty, without), len(parts_of(empty))


def assert_same(found, expected):
    for view, rows in expected.items():
        assert set(found[view]) ^ set(rows) == set(), view
        assert found[view] == rows, view


def assert_same_in_parts(empty, cut, files, **options):
    """Gives the number of parts."""
    cut(None)
    whole, _ = freshly(empty, files, IDS, **options)
    cut(1)
    in_parts, count = freshly(empty, files, IDS, **options)
    assert_same(in_parts, whole)
    return count


def cases_by_dialect():
    found = defaultdict(dict)
    for name, case in CASES.items():
        answer, files = read_case(case)
        if name.startswith("sql-") and list(files) == ["case.sql"]:
            dialect = next(iter(stated(answer, "dialect")), "postgres")
            found[dialect][name] = files["case.sql"]
    return found


@pytest.mark.parametrize("dialect", sorted(cases_by_dialect()))
def test_the_cases_give_the_same_in_parts(reused_product, cut, dialect):
    """Each is a file, and so their tables are one another's rivals."""
    files = {f"{name}.sql": text for name, text in cases_by_dialect()[dialect].items()}
    assert_same_in_parts(reused_product, cut, files, dialect=dialect)


@pytest.mark.parametrize("dialect", ["postgres", "tsql", "oracle", "mysql"])
def test_the_cases_in_one_file_give_the_same_in_parts(reused_product, cut, dialect):
    between = {"tsql": "\nGO\n", "oracle": "\n/\n"}.get(dialect, "\n")
    code = between.join(cases_by_dialect()[dialect].values())
    assert_same_in_parts(reused_product, cut, code, dialect=dialect)


FILLER = "CREATE VIEW other.v{0} AS SELECT a FROM other.base;\n"
APART = {
    "search path": ["SET search_path = s;", "CREATE VIEW v AS SELECT a FROM t;"],
    "client's variable": ["\\set place s\nSELECT 1;", "CREATE VIEW v AS SELECT a FROM :place.t;"],
    "temporary table": [
        "CREATE TEMP TABLE w AS SELECT a FROM s.t;",
        "CREATE TABLE u AS SELECT a FROM w;",
    ],
    "rename": ["CREATE TABLE n AS SELECT a FROM s.t;", "ALTER TABLE n RENAME TO u;"],
    "added column": [
        "CREATE TABLE t (a int);",
        "CREATE VIEW narrow AS SELECT * FROM t;",
        "ALTER TABLE t ADD b int;",
        "CREATE VIEW wide AS SELECT * FROM t;",
    ],
    "stand-in for a view": ["CREATE VIEW v AS SELECT 1 AS a;", "CREATE VIEW v AS SELECT a FROM t;"],
    "dropped and made again": ["DROP TABLE t;", "CREATE TABLE t (a int);"],
    "made and dropped": ["CREATE TABLE t (a int);", "DROP TABLE t;"],
    "altered by another file": [
        "INSERT INTO early (x, y) SELECT * FROM altered;",
        "CREATE TABLE altered (a int);",
        "INSERT INTO late (x) SELECT * FROM altered;",
    ],
    "routine twice": [
        f"CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'SELECT {each} FROM t';" for each in "ab"
    ],
    "CREATE in a body": [
        "CREATE PROCEDURE p() LANGUAGE plpgsql AS $$ BEGIN NULL;\n"
        "CREATE TABLE u AS SELECT a FROM t;\nCREATE TABLE w AS SELECT a FROM u; END $$;"
    ],
    "CREATE in a comment": ["/* SELECT 1;\nCREATE VIEW v AS SELECT a FROM t; */ SELECT 2;"],
}


@pytest.mark.parametrize("statements", APART.values(), ids=APART)
def test_a_statement_sees_those_in_earlier_parts(reused_product, cut, statements):
    code = "".join(
        f"{FILLER.format(f'{no}a')}{each}\n{FILLER.format(f'{no}b')}{FILLER.format(f'{no}c')}"
        for no, each in enumerate(statements)
    )
    files = {"dump.sql": code, "later.sql": "ALTER TABLE altered ADD b int;"}
    assert assert_same_in_parts(reused_product, cut, files, dialect="postgres") > len(statements)


class Dump:
    """One file of random statements. Most of its names are defined once, and some are not."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.statements = [self.statement() for _ in range(60)]

    def statement(self):
        pick, number = self.random.choice, self.random.randrange
        table, read, routine = f"s.t{number(40)}", f"s.t{number(40)}", f"p{number(30)}"
        a, b = self.random.sample("abc", 2)
        usual = [
            f"CREATE TABLE {table} (\n{a} int,\n{b} text);",
            f"CREATE VIEW v{number(99)} AS SELECT {a},\n{b} + 1 AS d FROM {read} WHERE c = 1;",
            f"INSERT INTO {table} SELECT * FROM {read};",
            f"CREATE PROCEDURE s.{routine}(x int) LANGUAGE plpgsql AS $$ DECLARE u int; BEGIN\n"
            f"SELECT {a} + x INTO u FROM {read};\nCALL s.p{number(30)}(u);\n"
            f"UPDATE {table} SET {b} = u; END $$;",
        ]
        rare = [
            f"CREATE TABLE {table} AS SELECT * FROM {read};",
            f"ALTER TABLE {table} ADD COLUMN {a} int;",
            f"ALTER TABLE {table} RENAME TO {read[2:]};",
            f"DROP TABLE {table};",
            f"SET search_path = {pick('sr')};",
            f"CREATE TEMP TABLE work AS SELECT {a} AS k FROM {read};",
            f"INSERT INTO {table} ({a}) SELECT k FROM work;",
            f"CREATE VIEW broken AS\nSELECT {a} FROM FROM {read};",
        ]
        return pick(usual * 8 + rare)

    def edit(self):
        statements, number = self.statements, self.random.randrange
        statements[number(len(statements))] = self.statement()
        statements.insert(number(len(statements)), self.statement())
        del statements[number(len(statements))]
        moved = statements.pop(number(len(statements)))
        statements.insert(number(len(statements)), moved)

    def files(self, header_lines):
        return {
            "dump.sql": "-- A header\n" * header_lines + "\n".join(self.statements),
            "before.sql": "CREATE TABLE s.t1 (z int); CREATE TABLE s.t2 (z int);",
            "later.sql": "ALTER TABLE s.t3 ADD z int; ALTER TABLE s.t4 DROP a;"
            " CREATE TABLE s.t5 (z int); CREATE TABLE s.t6 (z int);"
            " CREATE PROCEDURE s.p1(x int) LANGUAGE sql AS 'SELECT 1';",
        }


@pytest.mark.parametrize("seed", range(3))
def test_a_refresh_of_an_edited_file_equals_a_fresh_load(product, other_product, cut, seed):
    dump, kept = Dump(seed), 0
    cut(100)
    product.load(dump.files(0), dialect="postgres")
    for header_lines in (3, 1, 7):
        before = parts_of(product)
        dump.edit()
        files = dump.files(header_lines)
        product.load(files, dialect="postgres")
        kept += len(before & parts_of(product))
        fresh, _ = freshly(other_product, files, {"since_load"}, dialect="postgres")
        assert_same(views_of(product, {"since_load"}), fresh)
    assert kept > 10
    cut(None)
    assert_same(views_of(product, IDS), freshly(other_product, files, IDS, dialect="postgres")[0])


def batches(date, changed="a"):
    return "USE dw\nGO\n" + "".join(
        f"/****** Object:  View [dbo].[v{no}]    Script Date: {date} ******/\n"
        f"CREATE VIEW v{no} AS\nSELECT {changed if no == 9 else 'a'} AS x FROM t\nGO\n"
        for no in range(20)
    )


@pytest.mark.workers
def test_new_dates_and_a_changed_statement_cost_their_parts_only(product, cut):
    cut(1)
    product.load(batches("1/2/2026"), dialect="tsql")
    stored = "SELECT id, xmin::text FROM lineage_store.statement"
    before = set(product.rows(stored))
    summary = product.load("-- A header\n" + batches("1/3/2026", "b"), dialect="tsql")
    assert len(set(product.rows(stored)) - before) == 2
    assert (summary.files_read, summary.edges_added, summary.edges_removed) == (1, 1, 1)
    assert product.rows(
        "SELECT source, line FROM lineage.transformations WHERE target = 'dw.dbo.v19.x'"
    ) == [("dw.dbo.t.a", 82)]


def test_a_file_may_grow_into_parts_and_shrink_again(product, cut):
    for size, changed, count in ((None, "a", 0), (1, "b", 22), (None, "c", 0)):
        cut(size)
        product.load(batches("1/2/2026", changed), dialect="tsql")
        assert len(parts_of(product)) == count
        assert len(product.pairs()) == 20
        assert (f"dw.dbo.t.{changed}", "dw.dbo.v9.x") in product.pairs()


def test_a_dump_that_a_script_restores_into_a_database_is_still_cut(product, cut):
    views = "".join(f"CREATE VIEW v{n} AS SELECT a FROM t;\n" for n in range(5))
    files = {"dump.sql": views, "restore.sh": "#!/bin/sh\nmysql shop < dump.sql\n"}
    assert assert_same_in_parts(product, cut, files, dialect="mysql") > 1
    product.load(files, dialect="mysql")
    assert ("shop.t.a", "shop.v4.a") in product.pairs()
