"""What each policy of `dwlineage check --fail-on` finds, and what it lets pass."""

import json

import pytest

from dwlineage.load.loader import Loader
from dwlineage.load.trial import try_load

PRICES = """CREATE VIEW dw.prices AS
WITH fixed AS (
    SELECT id, CASE WHEN status = 'Cents' THEN net / 10 ELSE net END AS net FROM src.orders
)
SELECT id, sum(net) * 1.20 AS gross FROM fixed GROUP BY id HAVING count(*) > 1;
"""
REPORT = (
    "CREATE VIEW rpt.revenue AS SELECT gross, amount FROM dw.prices JOIN dw.sales USING (id);\n"
)
STORED = {
    "1_tables.sql": """CREATE TABLE src.orders (id int, net numeric(10,2), status text, email text);
CREATE TABLE src.rates (id int, rate numeric);
CREATE TABLE dw.sales (id int, amount numeric(12,2), note varchar(20));
""",
    "2_views.sql": PRICES + REPORT,
    "3_load.sql": """CREATE FUNCTION dw.fee(x numeric) RETURNS numeric
LANGUAGE sql AS 'SELECT x + 2';
CREATE PROCEDURE dw.unused() LANGUAGE sql AS 'SELECT 1';
CREATE PROCEDURE dw.load(mode text, days int DEFAULT 7) LANGUAGE plpgsql AS $$
DECLARE
    v_share numeric := 0.25;
BEGIN
    IF mode = 'full' THEN
        TRUNCATE dw.sales;
    END IF;
    CREATE TEMP TABLE paid AS SELECT id, net - 5 AS net FROM src.orders WHERE status = 'paid';
    INSERT INTO dw.sales (id, amount, note)
    SELECT p.id, dw.fee(p.net) * v_share, 'web'
    FROM paid p LEFT JOIN src.rates r ON r.id = p.id WHERE r.rate > 0;
END $$;
""",
    "4_run.sql": "CALL dw.load('full');\n",
    "5_known.sql": "SELEC 1 FROM\nsrc.orders;\nUPDATE dw.sales SET note = 'x' WHERE stale = 1;\n",
}


@pytest.fixture(scope="module")
def stored(reused_product):
    reused_product.load(STORED, dialect="postgres")
    reused_product.connection.execute("INSERT INTO lineage.tags VALUES ('src.orders.email', 'pii')")
    return reused_product


def edited(old, new):
    """With no `old`, `new` is a file of its own."""
    if not old:
        return STORED | {"9_new.sql": new}
    assert sum(text.count(old) for text in STORED.values()) == 1
    return {name: text.replace(old, new) for name, text in STORED.items()}


def findings(product, files):
    paths = (str(product.write(files, "branch")),)
    return try_load(Loader(product.connection), paths, "main", gives_way=False).findings


def checked(product, files, *options, code):
    branch = product.write(files, "branch")
    return product.run("check", branch, "--source", "main", *options, code=code)


@pytest.mark.parametrize(
    ("old", "new", "name", "kind", "reaches"),
    [
        ("* 1.20", "* 12.0", "dw.prices.gross", "expression", "rpt.revenue.gross"),
        ("'web'", "'Web'", "dw.sales.note", "expression", None),
        ("net / 10", "net / 100", "dw.prices", "step", "rpt.revenue"),
        ("0.25", "0.75", "dw.load", "step", "rpt.revenue"),
        ("net - 5", "net - 6", "dw.load", "step", "rpt.revenue"),
        ("r.rate > 0", "r.rate >= 0", "dw.sales", "filter", "rpt.revenue"),
        ("count(*) > 1", "count(*) > 2", "dw.prices", "statement", "rpt.revenue"),
        ("LEFT JOIN", "JOIN", "dw.sales", "statement", "rpt.revenue"),
        ("mode = 'full'", "mode <> 'full'", "dw.load", "statement", "dw.sales"),
        ("DEFAULT 7", "DEFAULT 70", "dw.load", "statement", "dw.sales"),
        ("TRUNCATE dw.sales;", "", "dw.sales", "statement", "rpt.revenue"),
        ("x + 2", "x + 3", "dw.fee", "step", "dw.sales"),
        ("", "DELETE FROM src.rates;", "src.rates", "statement", "dw.sales"),
    ],
)
def test_a_change_of_logic_is_found_once(stored, old, new, name, kind, reaches):
    [found] = findings(stored, edited(old, new))
    assert (found.change, found.name, found.kind) == ("logic", name, kind)
    assert old.rstrip(";") in (found.before or "")
    assert new.rstrip(";") in (found.after or "")
    assert reaches in found.downstream if reaches else found.downstream == []


def test_an_expression_does_not_hide_another_change_in_its_statement(stored):
    files = edited("'web'\n    FROM paid p LEFT JOIN", "'shop'\n    FROM paid p JOIN")
    assert {each.kind for each in findings(stored, files)} == {"expression", "statement"}


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("r.rate > 0", "r.rat > 0", "no definition has the column src.rates.rat"),
        ("sum(net)", "sum(nett)", "nett is no column"),
        ("CALL dw.load", "CALL dw.lod", "no source defines the routine dw.lod"),
        ("(mode text,", "(mode text, day date,", "the arguments do not fit dw.load"),
        (", 'web'", "", "2 values go into 3 columns of dw.sales"),
        ("", "INSERT INTO src.rates VALUES (1, 2, 3);", "3 values go into 2 columns of src.rates"),
        (
            "",
            "DELETE FROM dw.sales WHERE stale = 2;",
            "no definition has the column dw.sales.stale",
        ),
    ],
)
def test_what_newly_cannot_run_is_broken(stored, old, new, reason):
    [broken] = [each for each in findings(stored, edited(old, new)) if each.change == "breaks"]
    assert reason in broken.after


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "MERG INTO dw.sales;", [("problem", "9_new.sql")]),
        ("numeric(12,2)", "numeric(8,2)", [("type", "dw.sales.amount")]),
        ("", "ALTER TABLE dw.sales ALTER note TYPE text;", [("type", "dw.sales.note")]),
        ("numeric(12,2)", "DECIMAL (12, 2)", []),
        ("", "CREATE VIEW rpt.mail AS SELECT email FROM src.orders;", [("tag", "rpt.mail.email")]),
        ("", "CREATE VIEW rpt.nets AS SELECT net * 2 AS net FROM src.orders;", []),
        ("note = 'x'", "note = 'y'", [("logic", "dw.sales.note")]),  # It was broken already.
        ("", "DROP PROCEDURE dw.unused;", [("dropped", "dw.unused")]),
        ("", "DROP FUNCTION dw.fee(numeric);", [("gone", "dw.fee"), ("dropped", "dw.fee")]),
        ("CREATE FUNCTION", "DROP FUNCTION IF EXISTS dw.fee;\nCREATE FUNCTION", []),
    ],
)
def test_other_changes(stored, old, new, expected):
    assert [(each.change, each.name) for each in findings(stored, edited(old, new))] == expected


def relaid(text):
    """Other line ends, case and spacing, with comments between the words."""
    for old, new in [
        (" FROM", " /* it's * 12 */\n\n  from"),
        ("* 1.20", "*1.20 -- the tax\n"),
        ("net / 10", '"net"/10'),
        ("(id,", "( ID ,"),
        ("IF mode =", "if MODE="),
        ("\n", "\r\n"),
    ]:
        text = text.replace(old, new)
    return f"-- A heading\n\n{text}"


def test_layout_comments_and_moves_pass_every_policy(stored):
    moved = STORED | {"2_views.sql": REPORT + PRICES}
    files = {name.replace("known", "renamed"): relaid(text) for name, text in moved.items()}
    assert findings(stored, files) == []
    checked(stored, files, "--fail-on", "gone,breaks,problem,logic,type,tag", code=0)


def test_only_the_policies_that_are_asked_for_fail(stored):
    files = edited("* 1.20", "* 12.0")
    assert json.loads(checked(stored, files, "--format", "json", code=0).stdout) == []
    done = checked(stored, files, "--fail-on", "type,logic", "--format", "json", code=3)
    assert json.loads(done.stdout) == [
        {
            "change": "logic",
            "source": "dw.prices.gross",
            "target": None,
            "file": "2_views.sql",
            "line": 5,
            "kind": "expression",
            "before": "sum(net) * 1.20",
            "after": "sum(net) * 12.0",
            "downstream": ["rpt.revenue.gross"],
            "fails": True,
        }
    ]
    assert "no policy 'logik'" in checked(stored, files, "--fail-on", "logik", code=2).stderr


def test_the_comment_shows_before_after_and_downstream_as_text(stored):
    files = edited("* 1.20", "* length('```\n<b>@all')")
    done = checked(stored, files, "--fail-on", "logic", "--format", "markdown", code=3)
    assert done.stdout.startswith("**Lineage check failed:**")
    assert (
        "### Logic changed (fails the check)\n\n"
        "- `dw.prices.gross`: expression changed at `2_views.sql:5`\n"
        "  ````diff\n"
        "  - sum(net) * 1.20\n"
        "  + sum(net) * length('``` <b>@all')\n"
        "  ````\n"
        "  Downstream: `rpt.revenue.gross`.\n"
    ) in done.stdout
