"""What the public views say besides edges: objects, statements, kinds, roles and reads."""

import pytest


def test_kinds_and_roles(reused_product):
    reused_product.load(
        """CREATE VIEW v AS SELECT
            CASE WHEN a > 0 THEN b END AS chosen,
            sum(c) FILTER (WHERE d) AS total,
            lag(e) OVER (PARTITION BY f) AS earlier,
            count(*) AS n
        FROM t"""
    )
    assert set(
        reused_product.rows("SELECT source, kind, role, line FROM lineage.transformations")
    ) == {
        ("public.t.a", "derived", "condition", 2),
        ("public.t.b", "derived", "value", 2),
        ("public.t.c", "aggregate", "value", 3),
        ("public.t.d", "aggregate", "condition", 3),
        ("public.t.e", "window", "value", 4),
        ("public.t.f", "window", "window_key", 4),
        (None, "constant", "value", 5),
    }


def test_each_branch_of_a_union_is_a_mapping(reused_product):
    reused_product.load("CREATE VIEW v AS SELECT a FROM t UNION ALL SELECT a + 1 FROM t")
    assert reused_product.rows("SELECT weight, mappings FROM lineage.column_edges") == [(1, 2)]


def test_objects_are_defined_or_deduced(reused_product):
    reused_product.load(
        {
            "ddl/a.sql": (
                "CREATE SCHEMA dw;\nCREATE TABLE dw.t (\n  id int,\n  amount numeric(8, 2)"
                " NOT NULL);"
            ),
            "load.sql": (
                "CREATE PROCEDURE dw.p() LANGUAGE sql AS $$\nINSERT INTO dw.t (id) SELECT x"
                " FROM src.u $$;"
            ),
        }
    )
    objects = "SELECT name, kind, parent, deduced, data_type, file, line FROM lineage.objects"
    assert set(reused_product.rows(objects)) == {
        ("dw", "schema", None, False, None, "ddl/a.sql", 1),
        ("dw.t", "table", "dw", False, None, "ddl/a.sql", 2),
        ("dw.t.id", "column", "dw.t", False, "int", "ddl/a.sql", 3),
        ("dw.t.amount", "column", "dw.t", False, "numeric(8, 2)", "ddl/a.sql", 4),
        ("dw.p", "routine", "dw", False, None, "load.sql", 1),
        ("src", "schema", None, True, None, None, None),
        ("src.u", "table", "src", True, None, "load.sql", 2),
        ("src.u.x", "column", "src.u", True, None, "load.sql", 2),
    }


def test_a_deduced_table_becomes_the_view_that_another_source_defines(product):
    product.load("CREATE VIEW rpt.r AS SELECT * FROM core.c", source="reports")
    assert product.pairs() == {("core.c.*", "rpt.r.*")}
    product.load("CREATE VIEW core.c AS SELECT a FROM src.s", source="core")
    assert product.pairs() == {("src.s.a", "core.c.a"), ("core.c.a", "rpt.r.a")}
    assert product.rows("SELECT kind, deduced FROM lineage.objects WHERE name = 'core.c'") == [
        ("view", False)
    ]


def test_reads_name_the_table_that_is_written(reused_product):
    reused_product.load(
        """CREATE TABLE s (a int, b int, c int);
        SELECT a FROM s ORDER BY b;
        CREATE TEMP TABLE hop AS SELECT c FROM s;
        CREATE TABLE t AS SELECT * FROM hop;"""
    )
    assert set(reused_product.rows("SELECT source, target, line FROM lineage.reads")) == {
        ("public.s.a", None, 2),
        ("public.s.b", None, 2),
        ("public.s.c", "public.t", 3),
    }


def test_statements_inside_routines_are_listed_with_their_lines(reused_product):
    reused_product.load(
        "GRANT ALL ON t TO x;\n"
        "CREATE FUNCTION f() RETURNS void LANGUAGE plpgsql AS $$\n"
        "BEGIN\n"
        "  INSERT INTO t SELEC a FROM s;\n"
        "  INSERT INTO t (a) SELECT a FROM s, r;\n"
        "  DELETE FROM t;\n"
        "END $$;\n"
        "CREATE FUNCTION g() RETURNS int LANGUAGE c AS 'lib', 'g';"
    )
    assert reused_product.rows(
        "SELECT line, routine, status FROM lineage.statements ORDER BY line"
    ) == [
        (1, None, "skipped"),
        (2, None, "parsed"),
        (4, "public.f", "failed"),
        (5, "public.f", "partial"),
        (6, "public.f", "parsed"),
        (8, None, "failed"),
    ]


def test_a_clash_of_definitions_is_reported(reused_product):
    reused_product.load(
        {
            "V10.sql": "CREATE VIEW v AS SELECT b FROM t",
            "V2.sql": "CREATE VIEW v AS SELECT a FROM t",
        }
    )
    assert reused_product.pairs() == {("public.t.b", "public.v.b")}
    assert reused_product.problems() == [
        ("V2.sql", 1, "parsed", "public.v is defined again at V10.sql:1, which wins")
    ]


@pytest.mark.parametrize(
    ("dialect", "code", "line", "opener"),
    [
        (
            "postgres",
            "SELECT 1;\nSELECT 'a FROM t;\nCREATE VIEW v AS SELECT a FROM t WHERE b = 'x';",
            2,
            "quote",
        ),
        ("postgres", "CREATE VIEW v AS SELECT a FROM t;\n/* note\nSELECT 1;", 2, "comment"),
        (
            "postgres",
            "DO $$\nBEGIN\nIF true THEN\nCREATE VIEW v AS SELECT a FROM t;\nEND $$;",
            3,
            "IF",
        ),
        ("tsql", "CREATE PROC p AS\nBEGIN\nSELECT a INTO v FROM t\nGO", 2, "BEGIN"),
        ("oracle", "BEGIN\nLOOP\nINSERT INTO v (a) SELECT a FROM t;\nEND;\n/", 2, "LOOP"),
    ],
)
def test_what_is_never_closed_is_reported_where_it_opens(
    reused_product, dialect, code, line, opener
):
    reused_product.load(code, dialect=dialect, schema="s")
    reason = f"the {opener} opened on line {line} is never closed"
    assert reused_product.problems() == [("code.sql", line, "failed", reason)]
    assert reused_product.pairs() == {("s.t.a", "s.v.a")}


def test_deep_nesting_costs_one_statement(reused_product):
    deep = "SELECT " + "(" * 5000 + "1" + ")" * 5000
    long = " + ".join(["a"] * 3000)
    reused_product.load(f"{deep};\nCREATE VIEW v AS SELECT {long} AS a FROM t;")
    assert [problem[1:3] for problem in reused_product.problems()] == [(1, "failed")]
    assert reused_product.pairs() == {("public.t.a", "public.v.a")}


def test_everything_public_has_a_comment(reused_product):
    uncommented = reused_product.rows(
        """
        SELECT relname FROM pg_class
        WHERE relnamespace = 'lineage'::regnamespace AND relkind IN ('r', 'v')
            AND obj_description(oid) IS NULL
        UNION ALL
        SELECT attname FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
        WHERE relnamespace = 'lineage'::regnamespace AND relkind IN ('r', 'v')
          AND attnum > 0 AND col_description(attrelid, attnum) IS NULL
        UNION ALL
        SELECT proname FROM pg_proc WHERE pronamespace = 'lineage'::regnamespace
            AND NOT starts_with(proname, '_') AND obj_description(oid) IS NULL
        """
    )
    assert uncommented == []


def test_lines_point_at_a_star_and_stay_inside_an_execute(reused_product):
    reused_product.load(
        "CREATE TABLE t (a int);\n"
        "CREATE VIEW v AS\n"
        "SELECT t.* FROM t;\n"
        "DO $$ DECLARE q text := 'INSERT INTO w (a)\n\n\nSELECT a FROM t';\n"
        "BEGIN EXECUTE q; END $$;"
    )
    found = reused_product.rows("SELECT target, expression, line FROM lineage.transformations")
    assert set(found) == {("public.v.a", "t.*", 3), ("public.w.a", "a", 8)}


def test_a_source_that_is_not_known_is_no_constant(reused_product):
    reused_product.load("INSERT INTO t (a, b) SELECT x, 1 FROM :somewhere")
    found = reused_product.rows("SELECT target, kind FROM lineage.transformations")
    assert found == [("public.t.b", "constant")]
    assert reused_product.problems()[0][2] == "partial"
