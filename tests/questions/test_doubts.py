"""Doubts are sound, so nothing that unread code could touch is called complete, and specific."""

from datetime import UTC, datetime

import pytest

from dwlineage.govern.doubts import doubts_between, doubts_of_change

NAMES = "clean dynamic broken aliased held temp called result passed chain pattern_2024 other rival"
TABLES = "".join(
    f"CREATE TABLE {schema}.{name} (id int, a int, b int);\n"
    for schema in ("src", "dw")
    for name in NAMES.split()
)
SQL_SERVER = {
    "tables.sql": TABLES,
    "clean.sql": """
        INSERT INTO dw.clean (id, a) SELECT id, a FROM src.clean;
        INSERT INTO dw.chain (id, a) SELECT id, a FROM dw.dynamic;""",
    "dynamic.sql": """
        CREATE PROCEDURE dw.load_dynamic @list varchar(99), @year varchar(4) AS
        DECLARE @sql text = 'INSERT INTO dw.dynamic (a) SELECT ' + @list + ' FROM src.dynamic';
        EXEC (@sql);
        EXEC ('UPDATE dw.pattern_' + @year + ' SET b = 1');
        EXEC ('ALTER INDEX ALL ON ' + @list + ' REBUILD');""",
    "broken.sql": """
        INSERT INTO dw.broken (a) SELECT a ?? ! FROM src.broken;  -- not INTO dw.clean
        GO
        UPDATE t SET b = 1 ?? ! FROM dw.aliased t;""",
    "locals.sql": """
        CREATE PROCEDURE dw.load_locals AS
        DECLARE @v int;
        SELECT @v = a ?? ! FROM src.held;
        INSERT INTO dw.held (id, a) SELECT id, @v FROM src.other;
        SELECT id, a INTO #t FROM src.temp;
        UPDATE #t SET a = 1 ?? !;
        INSERT INTO dw.temp (a) SELECT a FROM #t;""",
    "calls.sql": """
        CREATE FUNCTION dw.rate(@x int) RETURNS int AS EXTERNAL NAME Rates.Rates.Rate;
        GO
        INSERT INTO dw.called (id, a) SELECT id, dw.rate(a) FROM src.called;
        INSERT INTO dw.result (a) EXEC dw.nowhere;""",
    "results.sql": """
        CREATE PROCEDURE dw.get_clean AS SELECT a FROM dw.clean;
        GO
        CREATE PROCEDURE dw.get_some AS SELECT d.a, d.b, size FROM dw.dynamic d, ext.x, ext.y;
        GO
        CREATE PROCEDURE dw.get_broken AS SELECT a INTO #t FROM src.other;
        UPDATE #t SET a = 1 ?? !;
        SELECT a FROM #t;""",
    "twice_1.sql": "CREATE PROCEDURE dw.twice AS INSERT INTO dw.rival (a) SELECT a FROM src.rival",
    "twice_2.sql": "CREATE PROCEDURE dw.twice AS INSERT INTO dw.rival (a) SELECT b FROM src.rival",
    "stars.sql": "CREATE VIEW dw.starred AS SELECT * FROM ext.unlisted",
    "guesses.sql": """
        WITH joined AS (SELECT x.id, code FROM ext.x JOIN ext.y ON x.id = y.id)
        SELECT id, code INTO #joined FROM joined;
        DECLARE @code int = (SELECT max(code) FROM #joined);
        INSERT INTO dw.passed (id, a, b) SELECT id, code, @code FROM #joined;
        INSERT INTO dw.other (a, b) SELECT missing, missing FROM src.other;
        INSERT INTO dw.other (id) SELECT size FROM ext.x JOIN ext.y ON x.id = y.id;""",
}
COMPLETE = "This answer is complete for the code loaded."


@pytest.fixture(scope="module")
def store(reused_product):
    reused_product.load(SQL_SERVER, dialect="tsql")
    return reused_product


def doubts(store, node, direction="upstream"):
    return set(store.rows("SELECT name, file, line FROM lineage.doubts(%s, %s)", node, direction))


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        ("dw.clean.a", set()),
        ("dw.clean", set()),
        ("dw.dynamic.a", {("dw.dynamic.a", "dynamic.sql", 4)}),
        ("dw.dynamic.b", set()),
        ("dw.chain.a", {("dw.dynamic.a", "dynamic.sql", 4)}),
        ("dw.chain.id", set()),
        ("dw.chain", {("dw.dynamic", "dynamic.sql", 4)}),
        ("dw.pattern_2024.b", {("dw.pattern_2024.b", "dynamic.sql", 5)}),
        ("dw.pattern_2024.a", set()),
        ("src.pattern_2024.b", set()),
        ("dw.broken.a", {("dw.broken.a", "broken.sql", 2)}),
        ("dw.broken.b", set()),
        ("src.broken.a", set()),
        ("dw.aliased.b", {("dw.aliased.b", "broken.sql", 4)}),
        ("dw.held.a", {("dw.held.a", "locals.sql", 4)}),
        ("dw.held.id", set()),
        ("dw.temp.a", {("dw.temp.a", "locals.sql", 7)}),
        ("dw.called.a", {("dw.called.a", "calls.sql", 2)}),
        ("dw.called.id", set()),
        ("dw.result.a", {("dw.result.a", "calls.sql", 5)}),
        ("dw.starred", {("dw.starred", "stars.sql", 1)}),
        ("dw.passed.a", {("dw.passed.a", "guesses.sql", 2)}),
        ("dw.passed.id", set()),
        ("dw.other.a", {("dw.other.a", "guesses.sql", 6)}),
        ("dw.get_clean.a", set()),
        ("dw.get_some.a", {("dw.dynamic.a", "dynamic.sql", 4)}),
        ("dw.get_some.b", set()),
        ("dw.get_some.size", {("dw.get_some.size", "results.sql", 4)}),
        ("dw.get_broken", {("dw.get_broken.a", "results.sql", 7)}),
        ("dw.rival.a", {("dw.rival.a", "twice_1.sql", 1)}),
    ],
)
def test_upstream_is_doubted_where_unread_code_could_write(store, node, expected):
    assert doubts(store, node) == expected


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        ("src.clean.a", set()),
        ("src.dynamic.b", {("src.dynamic.b", "dynamic.sql", 4)}),
        ("src.broken.a", {("src.broken.a", "broken.sql", 2)}),
        ("src.broken.b", set()),
        ("src.broken", {("src.broken", "broken.sql", 2)}),
        ("dw.broken.a", set()),
        ("src.temp.a", {("src.temp.a", "locals.sql", 7)}),
        ("ext.unlisted", {("ext.unlisted", "stars.sql", 1)}),
        ("ext.y.size", {("dw.other.id", "guesses.sql", 7)}),
    ],
)
def test_downstream_is_doubted_where_unread_code_could_read(store, node, expected):
    assert doubts(store, node, "downstream") == expected


def test_a_guess_survives_ctes_temporary_tables_and_variables(store):
    expected = {
        *((f"ext.{table}.code", f"dw.passed.{column}") for table in "xy" for column in "ab"),
        *((f"ext.{table}.size", "dw.other.id") for table in "xy"),
        *(("src.other.missing", f"dw.other.{column}") for column in "ab"),
    }
    assert store.pairs("transformations WHERE guessed") == expected
    assert store.pairs("column_edges WHERE guessed") == expected


def test_trees_and_paths_mark_guessed_steps(store):
    tree = store.run("upstream", "dw.other.id")
    assert "ext.x.size  [copy 1.00, guessed]" in tree.stdout
    assert "dw.other.id: the edge from ext.x.size or ext.y.size is a guess" in tree.stderr
    assert "Load the current definitions" in tree.stderr
    chain = store.run("path", "ext.x.size", "dw.other.id")
    assert "[1.00, guessed]" in chain.stdout
    assert "is a guess" in chain.stderr


def test_a_column_that_unread_code_loads_is_not_said_to_have_no_source(store):
    said = store.run("upstream", "dw.broken.a").stderr
    assert "Nothing is upstream" not in said
    assert "could write it" in said
    assert "(broken.sql:2)" in said
    assert "No known path" in store.run("path", "src.broken.a", "dw.broken.a").stderr


def test_a_missing_path_is_doubted_only_if_unread_code_touches_both_ends(store):
    def places(source, target):
        return [(it.name, it.file) for it in doubts_between(store.connection, source, target, ())]

    assert places("src.broken.a", "dw.clean.a") == places("src.clean.a", "dw.broken.a") == []
    assert places("src.broken.a", "dw.broken.a") == [
        ("dw.broken.a", "broken.sql"),
        ("src.broken.a", "broken.sql"),
    ]


def test_a_change_is_doubted_by_unread_code_that_writes_the_column_itself(store):
    assert "dynamic.sql" in {it.file for it in doubts_of_change(store.connection, "dw.dynamic.a")}
    assert doubts_of_change(store.connection, "dw.chain.a") == []


@pytest.mark.parametrize("command", ["downstream", "impact", "retire"])
def test_an_answer_ends_with_how_sure_it_is(store, command):
    sure, unsure = (store.run(command, name) for name in ("src.clean", "src.broken"))
    assert COMPLETE in sure.stdout + sure.stderr
    assert COMPLETE not in unsure.stdout + unsure.stderr
    assert "(broken.sql:2)" in unsure.stdout + unsure.stderr


def test_zombies_are_doubted_where_unread_code_could_read_them(store, tmp_path):
    log = tmp_path / "queries.csv"
    days = ("2020-01-01", datetime.now(UTC).date())
    loads = (f"{day} 00:00:00+00,etl,DELETE FROM src.broken WHERE id = 1\n" for day in days)
    log.write_text("time,user,query\n" + "".join(loads))
    store.run("usage", "load", log)
    assert "src.broken: code that was not understood could read it" in store.run("report").stdout


def test_a_tag_is_marked_where_it_travels_by_a_guess(store):
    store.connection.execute("INSERT INTO lineage.tags (name, tag) VALUES ('ext.x.size', 'pii')")
    listed = store.run("tag", "list")
    marked = [line.split()[0] for line in listed.stdout.splitlines() if line.endswith("guessed")]
    assert marked == ["dw.other.id"]
    assert "is a guess" in listed.stderr


def test_doubts_follow_the_code_from_load_to_load(product):
    files = {
        "view.sql": "CREATE VIEW dw.v AS SELECT a FROM src.t;",
        "run.sql": "CREATE PROCEDURE run(text text) AS $$ BEGIN EXECUTE text; END $$"
        " LANGUAGE plpgsql;",
    }
    product.load(files)
    assert doubts(product, "dw.v.a") == {("dw.v.a", "run.sql", 1)}
    assert doubts(product, "src.t", "downstream") == {("src.t", "run.sql", 1)}

    product.load(files | {"run.sql": "INSERT INTO late SELECT ?? !;"})
    assert doubts(product, "dw.v.a") == set()
    product.load("CREATE TABLE dw.late (a int);", source="second")
    assert doubts(product, "dw.late.a") == {("dw.late.a", "run.sql", 1)}

    product.load(files | {"run.sql": "SELECT 1;", "packed.sql.gz": b"\x1f\x8b\x08 cut"})
    assert {file for _, file, _ in doubts(product, "dw.v.a")} == {"packed.sql.gz"}


def test_a_field_whose_source_a_step_has_lost_is_doubted(product):
    model = """
table Flow
\tcolumn a
\t\tsourceColumn: a
\tpartition Flow = m
\t\tsource = PowerPlatform.Dataflows(null)

table Known
\tcolumn a
\t\tsourceColumn: a
\tpartition Known = m
\t\tsource = Sql.Database("host", "dw"){[Schema = "src", Item = "t"]}[Data]
"""
    product.load({"m.SemanticModel/definition/model.tmdl": "model Model\n" + model})
    assert {name for name, _, _ in doubts(product, "m.flow.a")} == {"tabular_model.m.flow.a"}
    assert doubts(product, "m.known.a") == set()


def test_an_alias_that_a_column_could_hide_is_a_guess_until_the_table_is_defined(product):
    code = """INSERT INTO dw.t (net, gross) SELECT price * 2 AS net, net + tax FROM s.x;
        INSERT INTO dw.u (a) SELECT a + 1 AS b FROM s.x WHERE b > 0;"""
    product.load(code, dialect="snowflake")
    assert ("s.x.price", "dw.t.gross") in product.pairs("column_edges WHERE guessed")
    assert doubts(product, "dw.t.gross") == {("dw.t.gross", "code.sql", 1)}
    assert doubts(product, "dw.u.a") == set()
    product.load(f"CREATE TABLE s.x (price int, tax int, a int);\n{code}", dialect="snowflake")
    assert product.pairs("column_edges WHERE guessed") == set()


def test_an_edge_is_no_guess_if_one_mapping_is_sure_of_it(product):
    product.load("""
        INSERT INTO dw.t (a) SELECT a FROM s.x JOIN s.y ON x.id = y.id;
        INSERT INTO dw.t (a) SELECT x.a + y.a FROM s.x JOIN s.y ON x.id = y.id;""")
    assert len(product.pairs("transformations WHERE guessed")) == 2
    assert product.pairs("column_edges WHERE guessed") == set()
    assert doubts(product, "dw.t.a") == set()
