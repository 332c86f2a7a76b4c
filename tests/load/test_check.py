"""`dwlineage check` compares changed code with the store, and publishes nothing."""

import hashlib
import json

import pytest

STORED = {
    "1_tables.sql": "CREATE TABLE s.t (a int, b int, spare int);\nCREATE TABLE s.u (c int);",
    "2_views.sql": "CREATE VIEW d.v AS SELECT a, b FROM s.t;",
    "3_routines.sql": "CREATE PROCEDURE d.p() LANGUAGE sql AS 'SELECT count(*) FROM s.u';",
    "4_run.sql": "CALL d.p();",
}


@pytest.fixture(scope="module")
def stored(reused_product):
    reused_product.load(STORED)
    reused_product.load("CREATE VIEW r.report AS SELECT b FROM d.v;", source="reports")
    return reused_product


def checked(product, changes, *options, code):
    before = product.snapshot(), product.rows("TABLE lineage.loads")
    files = {name: text for name, text in (STORED | changes).items() if text}
    done = product.run(
        "check", product.write(files, "branch"), "--source", "main", *options, code=code
    )
    assert (product.snapshot(), product.rows("TABLE lineage.loads")) == before
    return done.stdout


@pytest.mark.parametrize(
    ("changes", "gone"),
    [
        ({}, []),
        ({"1_tables.sql": "CREATE TABLE s.t (a int, b int);\nCREATE TABLE s.u (c int);"}, []),
        ({"5.sql": "UPDATE s.t SET a = spare;\nALTER TABLE s.t DROP spare;"}, []),
        ({"2_views.sql": "CREATE VIEW d.v AS SELECT a FROM s.t;"}, [("d.v.b", "code.sql")]),
        ({"2_views.sql": None}, [("d.v", "code.sql")]),
        ({"5.sql": "ALTER TABLE s.t DROP a;"}, [("s.t.a", "2_views.sql")]),
        ({"5.sql": "ALTER TABLE s.t RENAME a TO z;"}, [("s.t.a", "2_views.sql")]),
        ({"1_tables.sql": "CREATE TABLE s.t (a int, b int);"}, [("s.u", "3_routines.sql")]),
        ({"5.sql": "DROP VIEW d.v;"}, [("d.v", "code.sql")]),
        ({"5.sql": "INSERT INTO s.t (a) TABLE s.u;\nDROP TABLE s.u;"}, [("s.u", "3_routines.sql")]),
        ({"5.sql": "DROP TABLE s.u; CREATE TABLE s.u (c int);"}, []),
        ({"5.sql": "CREATE TABLE s.n (c int); DROP TABLE s.u; ALTER TABLE s.n RENAME TO u;"}, []),
        ({"0.sql": "DROP TABLE IF EXISTS s.u;"}, []),
        ({"10.sql": "DROP TABLE s.u;"}, [("s.u", "3_routines.sql")]),
        ({"9.sql": "DROP TABLE s.u;", "10.sql": "CREATE TABLE s.u (c int);"}, []),
        ({"3_routines.sql": None}, [("d.p", "4_run.sql")]),
    ],
)
def test_what_is_gone_but_still_used(stored, changes, gone):
    rows = json.loads(checked(stored, changes, "--format", "json", code=3 if gone else 0))
    assert [(row["source"], row["file"]) for row in rows if row["change"] == "gone"] == gone


def test_markdown_lists_edges_and_new_problems_as_text(stored):
    changes = {"5.sql": 'CREATE VIEW d.w AS SELECT spare AS "<b>`x" FROM s.t;\nSELEC 1;'}
    assert checked(stored, changes, "--format", "markdown", code=0) == (
        "**Lineage check passed:** 1 edge added, 0 removed, 0 reweighted; 0 objects gone"
        " but still used; 1 statement not understood.\n"
        "\n### Newly not understood\n\n- `5.sql:2`: `` unknown statement `SELEC 1` ``\n"
        "\n### Edges added\n\n- `s.t.spare` → `` d.w.<b>`x ``\n"
    )


def test_the_source_must_exist(stored):
    assert (
        "no source mian" in stored.run("check", "examples/shop", "--source", "mian", code=1).stderr
    )


def test_a_large_change_leaves_the_indexes(stored):
    indexes = "SELECT indexrelid::regclass::text FROM pg_index WHERE indisvalid ORDER BY 1"
    before = stored.rows(indexes)
    noise = hashlib.shake_128().hexdigest(700_000)  # It must stay large when it is packed.
    checked(stored, {"5.sql": f"INSERT INTO s.u VALUES ('{noise}');"}, code=0)
    assert stored.rows(indexes) == before
