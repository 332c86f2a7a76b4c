"""The whole logic of a column: its steps, its filters, and how `upstream` tells them."""

import pytest

WAREHOUSE = """\
CREATE TABLE src.orders (id int, net numeric, unit text, status text, code text, customer_id int);
CREATE TABLE src.customers (id int, region text, is_active boolean);
CREATE TABLE dw.totals (region text, total numeric, orders int, code text);
CREATE FUNCTION dw.taxed(amount numeric) RETURNS numeric LANGUAGE plpgsql AS $$
BEGIN RETURN amount * 1.2; END $$;
CREATE PROCEDURE dw.load_totals() LANGUAGE plpgsql AS $$
DECLARE rate numeric := 0.5;
BEGIN
  CREATE TEMP TABLE paid AS
  SELECT dw.taxed(net) * rate AS gross, unit, code, customer_id
  FROM src.orders WHERE status = 'paid' AND net BETWEEN 1 AND 500;
  WITH scaled AS (
    SELECT customer_id, code, CASE WHEN unit = 'dime' THEN gross / 10 ELSE gross END AS fixed
    FROM paid
  )
  INSERT INTO dw.totals
  SELECT c.region, SUM(fixed), count(*), max(code)
  FROM scaled JOIN src.customers c ON c.id = scaled.customer_id
  WHERE c.is_active OR c.region = 'north'
  GROUP BY c.region;
  UPDATE dw.totals SET code = upper(code) WHERE orders > 1;
END $$;
"""
QUERIES = """\
CREATE VIEW rpt.signed AS
WITH moves (amount) AS (
  SELECT net FROM src.orders UNION ALL
  SELECT -net FROM src.orders
) SELECT * FROM moves;
CREATE VIEW rpt.share AS
SELECT x.n * 100 AS percent FROM (SELECT count(*) AS n FROM src.orders WHERE code = 'a') x;
CREATE VIEW rpt.top AS SELECT id FROM src.orders ORDER BY net DESC LIMIT 5;
CREATE TABLE dw.codes (id int PRIMARY KEY, code text);
MERGE INTO dw.codes t USING src.orders o ON (t.id = o.id /* the key */ AND t.code <> o.code)
WHEN MATCHED AND o.status = /* still */ 'open' THEN UPDATE SET code = o.code;
CREATE TABLE dw.seen (id int PRIMARY KEY);
DO $$ BEGIN
  IF EXISTS (SELECT FROM src.customers WHERE is_active) THEN
    INSERT INTO dw.seen SELECT id FROM src.orders ON CONFLICT (id) DO NOTHING;
  END IF;
END $$;
CREATE VIEW rpt.latest AS SELECT code FROM (
  SELECT code, row_number() OVER (PARTITION BY code ORDER BY id DESC) AS place FROM src.orders
) ranked WHERE place = 1;
"""
REPORTS = """\
CREATE FUNCTION rpt.of_region(@region varchar(9)) RETURNS TABLE AS
RETURN SELECT total FROM dw.totals WHERE region = @region
GO
CREATE PROCEDURE rpt.get_totals AS
SELECT f.total / 1000 AS thousands INTO #work
FROM src.customers c CROSS APPLY rpt.of_region(c.region) f;
SELECT round(thousands, 1) AS shown, 'EUR' AS currency FROM #work;
GO
CREATE PROCEDURE rpt.ask @region varchar(9) AS INSERT INTO rpt.asked (region) VALUES (@region)
GO
CREATE PROCEDURE rpt.pick AS
SELECT id INTO #picked FROM src.customers;
INSERT INTO rpt.picks (net) SELECT o.net FROM src.orders o LEFT JOIN #picked p ON p.id = o.id
"""


@pytest.fixture(scope="module")
def store(reused_product):
    reused_product.load({"load.sql": WAREHOUSE, "queries.sql": QUERIES}, dialect="postgres")
    reused_product.load({"reports.sql": REPORTS}, "reports", dialect="tsql")
    return reused_product


def steps(store, node):
    return store.rows("SELECT name, expression, line FROM lineage.derivation(%s)", node)


def filters(store, target):
    query = "SELECT source, role, expression, line FROM lineage.filters WHERE target = %s"
    return set(store.rows(query, target))


def test_steps_run_through_functions_variables_temporary_tables_and_ctes(store):
    assert steps(store, "dw.totals.total") == [
        ("dw.taxed()", "amount * 1.2", 5),
        ("rate", "0.5", 7),
        ("paid.gross", "dw.taxed(net) * rate", 10),
        ("paid.unit", "unit", 10),
        ("scaled.fixed", "CASE WHEN unit = 'dime' THEN gross / 10 ELSE gross END", 13),
        ("dw.totals.total", "SUM(fixed)", 17),
    ]


def test_an_update_in_place_comes_last(store):
    assert steps(store, "dw.totals.code") == [
        ("paid.code", "code", 10),
        ("dw.totals.code", "max(code)", 17),
        ("dw.totals.code", "upper(code)", 21),
    ]


def test_each_arm_of_a_union_is_a_step(store):
    assert steps(store, "rpt.signed.amount") == [
        ("moves.amount", "net", 3),
        ("moves.amount", "-net", 4),
        ("rpt.signed.amount", "moves.amount", 1),
    ]


def test_a_count_in_a_subquery_says_which_rows_it_counts(store):
    assert steps(store, "rpt.share.percent") == [
        ("rows counted", "rows of src.orders where code = 'a'", 7),
        ("x.n", "count(*)", 7),
        ("rpt.share.percent", "x.n * 100", 7),
    ]


def test_a_plain_copy_is_one_step_and_a_source_has_none(store):
    assert steps(store, "rpt.top.id") == [("rpt.top.id", "id", 8)]
    assert steps(store, "src.orders.id") == []


def test_filters_keep_their_predicates_through_a_temporary_table(store):
    either = "c.is_active OR c.region = 'north'"
    assert filters(store, "dw.totals") == {
        ("src.orders.status", "where", "status = 'paid'", 11),
        ("src.orders.net", "where", "net BETWEEN 1 AND 500", 11),
        ("src.customers.id", "join", "c.id = scaled.customer_id", 18),
        ("src.orders.customer_id", "join", "c.id = scaled.customer_id", 18),
        ("src.customers.is_active", "where", either, 19),
        ("src.customers.region", "where", either, 19),
        ("src.customers.region", "group", "c.region", 20),
        ("dw.totals.orders", "where", "orders > 1", 21),
    }


def test_each_clause_gives_its_role(store):
    assert filters(store, "rpt.top") == {("src.orders.net", "order", "net DESC", 8)}
    assert filters(store, "dw.codes") == {
        ("dw.codes.id", "join", "t.id = o.id", 10),
        ("src.orders.id", "join", "t.id = o.id", 10),
        ("dw.codes.code", "join", "t.code <> o.code", 10),
        ("src.orders.code", "join", "t.code <> o.code", 10),
        ("src.orders.status", "where", f"o.status = {' ' * len('/* still */')} 'open'", 11),
    }
    assert filters(store, "dw.seen") == {
        ("src.customers.is_active", "control", "is_active", 14),
        ("dw.seen.id", "key", "id", 15),
    }


def test_a_join_names_a_temporary_table_as_the_code_does(store):
    query = "SELECT clause FROM lineage.filters WHERE (source, target) = (%s, 'rpt.picks')"
    assert store.rows(query, "src.orders.id") == [("LEFT JOIN #picked p",)]


def test_a_table_s_steps_explain_a_filter_on_a_row_number(store):
    assert steps(store, "rpt.latest") == [
        ("ranked.place", "row_number() OVER (PARTITION BY code ORDER BY id DESC)", 19),
        ("filter", "place = 1", 20),
        ("rpt.latest.code", "code", 19),
    ]


def test_filters_add_up_to_filter_columns(store):
    merged = store.rows("SELECT source, target, max(weight) FROM lineage.filters GROUP BY 1, 2")
    assert set(merged) == set(
        store.rows("SELECT source, target, weight FROM lineage.filter_columns")
    )


def test_the_columns_that_a_procedure_returns_are_traced_and_make_no_edge(store):
    query = "SELECT name, source, kind FROM lineage.result_columns WHERE routine = 'rpt.get_totals'"
    assert set(store.rows(query)) == {
        ("rpt.get_totals.shown", "dw.totals.total", "derived"),
        ("rpt.get_totals.currency", None, "constant"),
    }
    assert steps(store, "get_totals.shown") == [
        ("rpt.of_region()", "total", 2),
        ("#work.thousands", "f.total / 1000", 5),
        ("rpt.get_totals.shown", "round(thousands, 1)", 7),
    ]
    assert set(store.rows("SELECT name FROM lineage.predecessors('get_totals.shown')")) == {
        ("dw.totals.total",),
        ("src.orders.net",),
        ("src.orders.unit",),
    }
    assert not [target for _, target in store.pairs() if "get_totals" in target]


def test_upstream_shows_the_steps_that_compute_and_their_routine(store):
    assert store.run("upstream", "get_totals.shown").stdout.splitlines() == [
        "rpt.get_totals.shown",
        "├── steps on the way",
        "│     #work.thousands = f.total / 1000  (reports.sql:5) in rpt.get_totals",
        "└── dw.totals.total  [derived 0.17]",
        "    │ = round(thousands, 1)  (reports.sql:7) in rpt.get_totals",
        "    ├── steps on the way",
        "    │     dw.taxed() = amount * 1.2  (load.sql:5) in dw.taxed",
        "    │     rate = 0.5  (load.sql:7) in dw.load_totals",
        "    │     paid.gross = dw.taxed(net) * rate  (load.sql:10) in dw.load_totals",
        "    │     scaled.fixed = CASE WHEN unit = 'dime' THEN gross / 10 ELSE gross END"
        "  (load.sql:13) in dw.load_totals",
        "    ├── src.orders.net  [aggregate 0.17]",
        "    │     = SUM(fixed)  (load.sql:17) in dw.load_totals",
        "    └── src.orders.unit  [aggregate 0.33]",
        "          = SUM(fixed)  (load.sql:17) in dw.load_totals",
    ]


def test_downstream_and_path_lead_to_a_returned_column(store):
    said = store.run("downstream", "dw.totals.total").stderr
    assert "Nothing is downstream" not in said
    assert "as rpt.get_totals.shown, rpt.of_region.total." in said
    query = "SELECT step, target FROM lineage.path(%s, 'get_totals.shown')"
    assert store.rows(query, "orders.net") == [(1, "dw.totals.total"), (2, "rpt.get_totals.shown")]
    assert store.rows(query, "dw.totals") == [(1, "rpt.get_totals.shown")]
    assert store.rows(query, "orders.code") == []


def test_upstream_does_not_call_a_parameter_a_constant(store):
    assert store.run("upstream", "rpt.asked.region").stdout.splitlines()[1] == (
        "└── no column: constants, parameters or functions"
    )


def test_upstream_shows_an_update_in_place(store):
    assert store.run("upstream", "totals.code").stdout.splitlines()[-2:] == [
        "└── updated in place",
        "      = upper(code)  where orders > 1  (load.sql:21) in dw.load_totals",
    ]


def test_upstream_does_not_call_a_count_a_constant(store):
    assert store.run("upstream", "totals.orders").stdout.splitlines() == [
        "dw.totals.orders",
        "└── a count of rows",
        "      = count(*)  (load.sql:17) in dw.load_totals",
        "      rows of scaled (from paid), src.customers c joined on c.id = scaled.customer_id"
        " where c.is_active OR c.region = 'north' per c.region",
    ]


def test_a_chain_of_ctes_is_stored_once_however_many_columns_read_it(product):
    ctes = ", ".join(f"c{n} AS (SELECT v + v AS v FROM c{n - 1})" for n in range(1, 60))
    columns = ", ".join(f"v + {n} AS v{n}" for n in range(40))
    code = f"CREATE VIEW w AS WITH c0 AS (SELECT v FROM t), {ctes} SELECT {columns} FROM c59"
    product.load({"w.sql": code}, dialect="postgres")
    assert len(steps(product, "w.v7")) == 60
    assert product.rows("SELECT count(*) FROM lineage_store.derivation_step") == [(59 + 40,)]
