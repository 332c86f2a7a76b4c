"""The codes of sql/ are those of the driver, and each rule can be called by itself."""

import re

import pytest

from dwlineage.load import objects
from dwlineage.model import Kind, Role, Trait
from dwlineage.store.upgrade import WRITER_LOCK
from product import ROOT

CODE = """
    CREATE TABLE src.t (a int, b int, c int);
    CREATE TABLE dw.u (x int, y int);
    CREATE PROCEDURE dw.fill() LANGUAGE plpgsql AS $$
    BEGIN
        CREATE TEMP TABLE staged AS SELECT a, b + 1 AS b FROM src.t WHERE c = 1;
        INSERT INTO dw.u SELECT a, b FROM staged;
    END $$;
    CREATE PROCEDURE etl.nightly() LANGUAGE plpgsql AS $$ BEGIN CALL dw.fill(); END $$;
"""
NAMED_CODE = re.compile(r"lineage_store\.(\w+_code|has_trait)\(([\w.]+, )?('[^']*')\)")


@pytest.fixture(scope="module")
def loaded(reused_product):
    reused_product.load(CODE)
    return reused_product


def value(product, call):
    [(result,)] = product.rows(f"SELECT lineage_store.{call}")
    return result


@pytest.mark.parametrize("enumeration", [Kind, Role])
def test_kinds_and_roles_are_the_drivers(loaded, enumeration):
    family = enumeration.__name__.lower()
    for member in enumeration:
        name = member.name.lower()
        assert value(loaded, f"{family}_code('{name}')") == member
        assert value(loaded, f"{family}_name({member.value}::smallint)") == name


def test_traits_are_the_drivers(loaded):
    bits = {name.lower(): bit for name, bit in vars(Trait).items() if name.isupper()}
    for name, bit in bits.items():
        assert value(loaded, f"has_trait({bit}::smallint, '{name}')") is True
        assert value(loaded, f"has_trait(~{bit}::smallint, '{name}')") is False


def test_precedences_and_the_lock_are_the_drivers(loaded):
    for name in ("deduced", "mentioned", "superseded", "defined"):
        assert value(loaded, f"precedence_code('{name}')") == getattr(objects, name.upper())
    assert value(loaded, "writer_lock()") == WRITER_LOCK


def test_each_stored_graph_has_its_code(loaded):
    codes = loaded.rows("SELECT id, lineage_store.graph_code(name) FROM lineage_store.graph")
    assert sorted(codes) == [(1, 1), (2, 2), (3, 3)]


def test_no_file_misspells_a_code(loaded):
    """A name that is not known gives NULL, which would drop rows in silence."""
    text = "".join(path.read_text() for path in (ROOT / "sql").rglob("*.sql"))
    calls = {
        f"{function}({traits and '0::smallint, '}{name})"
        for function, traits, name in NAMED_CODE.findall(text)
    }
    assert "kind_code('constant')" in calls
    assert [call for call in calls if value(loaded, call) is None] == []


@pytest.mark.parametrize("table", ["flow", "filter"])
def test_a_search_for_locals_uses_the_partial_index(loaded, table):
    query = f"SELECT source_id FROM lineage_store.{table} WHERE lineage_store.is_local(source_id)"
    with loaded.connection.transaction():
        loaded.connection.execute("SET LOCAL enable_seqscan = off")
        assert f"{table}_by_local" in str(loaded.rows(f"EXPLAIN {query}"))


@pytest.mark.parametrize(
    ("rule", "target", "expected"),
    [
        ("rule_r1", "dw.u", {("src.t.a", "dw.u.x"): 1, ("src.t.b", "dw.u.y"): 1 / 3}),
        ("rule_r2", "dw.u", {("src.t", "dw.u"): 1}),
        ("rule_r1", "src.t", {}),
    ],
)
def test_a_rule_needs_only_its_arguments(loaded, rule, target, expected):
    edges = loaded.rows(
        f"""
        SELECT source.name, target.name, edge.weight
        FROM lineage_store.{rule}(ARRAY[(lineage_store.find_node(%s)).id]) AS edge
        JOIN lineage_store.node AS source ON source.id = edge.source_id
        JOIN lineage_store.node AS target ON target.id = edge.target_id
        """,
        target,
    )
    assert {(start, end): weight for start, end, weight in edges} == pytest.approx(expected)


def test_r3_gives_each_pair_of_tables_its_mean_weight(loaded):
    edges = loaded.rows(
        "SELECT * FROM lineage_store.rule_r3_tables("
        "'{1, 1, 2, 3}', '{3, 3, 3, 3}', '{1, 0.5, 0.25, 1}')"
    )
    assert sorted(edges) == [(1, 3, 0.75), (2, 3, 0.25)]


def test_locals_and_closure_need_only_their_arguments(loaded):
    before = loaded.snapshot()
    [(units,)] = loaded.rows("SELECT array_agg(id) FROM lineage_store.unit")
    loaded.connection.execute("DELETE FROM lineage_store.transformation")
    loaded.connection.execute("DELETE FROM lineage_store.closure_node")
    loaded.connection.execute("CALL lineage_store.bypass_locals(%s::integer[])", [units])
    for (graph,) in loaded.rows("SELECT id FROM lineage_store.graph"):
        loaded.connection.execute("CALL lineage_store.update_closure(%s, NULL)", [graph])
    assert loaded.snapshot() == before


CALLED, READ, WRITTEN = ("etl.nightly", "dw.fill"), ("src.t", "dw.fill"), ("dw.fill", "dw.u")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("'both'", {CALLED, READ, WRITTEN}),
        ("'upstream'", {CALLED, READ}),
        ("'downstream'", {WRITTEN}),
        ("hide => '{etl}'", {READ, WRITTEN}),
        ("hide => '{NIGHTLY, src.%%}'", {WRITTEN}),
        ("hide_kinds => '{table}'", {CALLED}),
    ],
)
def test_control_links_are_hidden_as_a_subgraphs_edges_are(loaded, options, expected):
    query = f"SELECT * FROM lineage._control_links(%s, {options})"
    assert set(loaded.rows(query, ["dw.fill"])) == expected
