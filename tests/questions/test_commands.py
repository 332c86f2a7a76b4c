"""The commands, their output and their errors."""

import csv
import io
import json
import re

import pytest
from typer.testing import CliRunner

from dwlineage.cli.main import app

DIAMOND = """CREATE TABLE s.raw (a int, b int);
CREATE VIEW s.base AS SELECT a + b AS x FROM s.raw WHERE b > 0;
CREATE VIEW s.one AS SELECT x FROM s.base;
CREATE VIEW s.two AS SELECT x * 2 AS x FROM s.base;
CREATE VIEW s.top AS SELECT one.x - two.x AS gap FROM s.one, s.two;
"""


@pytest.fixture(scope="module")
def loaded(reused_product):
    reused_product.load(DIAMOND)
    return reused_product


def test_upstream_explains_each_step_and_folds_what_repeats(loaded):
    assert loaded.run("upstream", "TOP.Gap").stdout == (
        "s.top.gap\n"
        "├── s.one.x  [derived 0.67]\n"
        "│   │ = one.x - two.x  (code.sql:5)\n"
        "│   └── s.base.x  [copy 1.00]\n"
        "│       │ = x  (code.sql:3)\n"
        "│       ├── s.raw.a  [derived 0.67]\n"
        "│       │     = a + b  (code.sql:2)\n"
        "│       └── s.raw.b  [derived 0.67]\n"
        "│             = a + b  (code.sql:2)\n"
        "└── s.two.x  [derived 0.67]\n"
        "    │ = one.x - two.x  (code.sql:5)\n"
        "    └── s.base.x  [derived 0.33]  … see above\n"
        "          = x * 2  (code.sql:4)\n"
    )


def test_downstream_of_a_table_to_a_depth(loaded):
    assert loaded.run("downstream", "s.raw", "--depth", 1, "--graph", "impact").stdout == (
        "s.raw\n└── s.base  [data 0.67, filter 0.83]  (code.sql:2)\n"
    )


def test_a_trail_as_json(loaded):
    steps = json.loads(loaded.run("downstream", "raw.a", "--format", "json").stdout)
    assert sorted((step["depth"], step["target"]) for step in steps) == [
        (1, "s.base.x"),
        (2, "s.one.x"),
        (2, "s.two.x"),
        (3, "s.top.gap"),
        (3, "s.top.gap"),
    ]


def test_sql_prints_each_format_and_keeps_formulas_as_text(loaded):
    query = "SELECT '=1+1' AS a, -2 AS b, NULL AS c, 'x%,\"y' AS d"
    assert list(csv.reader(io.StringIO(loaded.run("sql", query, "--format", "csv").stdout))) == [
        ["a", "b", "c", "d"],
        ["'=1+1", "-2", "", 'x%,"y'],
    ]
    assert json.loads(loaded.run("sql", query, "--format", "json").stdout) == [
        {"a": "=1+1", "b": -2, "c": None, "d": 'x%,"y'}
    ]
    assert loaded.run("sql", "SELECT 1; SELECT 0.5::float8 AS w").stdout == "w\n-----\n0.500\n"


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["load", "no/such.sql"], 1, "no such file or folder"),
        (
            ["load", "LICENSE", "--dialect", "cobol"],
            2,
            "unknown dialect 'cobol'; choose from postgres,",
        ),
        (["load", "LICENSE", "--var", "x"], 2, "--var takes NAME=VALUE"),
        (["load", "migrations/versions/../../.ci/none"], 1, "no such file or folder"),
        (["upstream", "s.top.gop"], 1, "no object s.top.gop; did you mean s.top"),
        (["upstream", "x"], 1, "x is ambiguous; did you mean s.base.x, s.one.x, s.two.x?"),
        (["remove", "nothing"], 1, "no source nothing; there are: main"),
        (["refresh", "nothing"], 1, "no source nothing"),
        (["sql", "SELEC 1"], 1, "syntax error"),
        (
            ["sources", "--dsn", "postgresql://u:hunter2@/db?host=/no/such/folder"],
            1,
            "cannot connect to postgresql://u@/db",
        ),
    ],
)
def test_an_error_is_one_line_and_changes_nothing(loaded, arguments, code, message):
    before = loaded.snapshot()
    done = loaded.run(*arguments, code=code)
    assert message in done.stderr
    assert (done.stderr.count("\n"), done.stdout) == (1, "")
    assert loaded.snapshot() == before


def test_a_folder_with_nothing_to_read_leaves_the_source(loaded, tmp_path):
    (tmp_path / "notes.md").write_text("No code here.")
    assert "nothing to read" in loaded.run("load", tmp_path, "--source", "main", code=1).stderr
    assert len(loaded.pairs()) == 6


def test_a_load_reports_its_rate_and_problems_lists_the_rest(product):
    done = product.run("load", product.write("SELECT 1;\n\nSELECT FROM FROM;"))
    assert done.stdout == ""
    assert "1 parsed, 0 partial, 1 failed, 0 skipped; parse rate 50.0%" in done.stderr
    assert "postgres (1 file)" in done.stderr
    [problem] = json.loads(product.run("problems", "--format", "json").stdout)
    assert (problem["file"], problem["line"], problem["status"]) == ("code.sql", 3, "failed")
    assert "syntax error at line 3" in problem["error"]


def test_a_default_name_never_replaces_a_source_from_another_path(product):
    first = product.write("CREATE VIEW a AS SELECT x FROM t", source="one/dw")
    second = product.write("CREATE VIEW b AS SELECT x FROM t", source="two/dw")
    for folder in (first, second, first):
        product.run("load", folder)
    listed = json.loads(product.run("sources", "--format", "json").stdout)
    assert [(source["name"], source["paths"]) for source in listed] == [
        ("dw", [str(first)]),
        ("dw-2", [str(second)]),
    ]
    product.run("remove", "dw")
    assert product.pairs() == {("public.t.x", "public.b.x")}


def test_options_give_the_database_the_search_path_and_variables(product):
    folder = product.write("CREATE TABLE b.t (x int); CREATE VIEW :name AS SELECT x FROM t")
    product.run("load", folder, "--database", "DB", "--schema", "a,b", "--var", "name=v")
    assert product.pairs() == {("db.b.t.x", "db.a.v.x")}


@pytest.mark.parametrize("command", ["load", "refresh", "search", "usage load"])
def test_help_shows_no_python_type(command):
    text = CliRunner().invoke(app, [*command.split(), "--help"]).output
    assert "Arguments:" in text
    assert re.findall(r"<(?:list|str|path).*>", text) == []
