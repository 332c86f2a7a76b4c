"""Where a notebook's statements are placed, and what a refresh makes of its callers."""

import codecs
import json

import pytest

from case_files import CASES, read_case
from dwlineage.scan.neighbours import Neighbours
from dwlineage.scanners.files import scan_file
from dwlineage.scanners.registry import kind_of
from dwlineage.scanners.scripts.notebooks.cells import SQL, Cell
from dwlineage.scanners.scripts.notebooks.parameters import distinct_runs
from dwlineage.scanners.shared.package import Surroundings

HEADER = "# Databricks notebook source\n"
NEXT = "\n# COMMAND ----------\n"


def scanned(folder, files, file):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    around = Surroundings(folder, (folder.resolve(),), Neighbours(files), "postgres", False, {}, {})
    return [each for each in scan_file(file, "notebook", around).pieces if not each.session]


def jupyter(*sources, indent=1):
    cells = [{"cell_type": "code", "source": source} for source in sources]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=indent)


@pytest.mark.parametrize("indent", [1, None])
@pytest.mark.parametrize("split", [True, False])
def test_a_statement_is_on_its_line_of_the_json(tmp_path, indent, split):
    cells = ["x = 1\n\nspark.sql('drop table first')", "%%sql\n\n\ndrop table second"]
    text = jupyter(*(each.splitlines(split) if split else each for each in cells), indent=indent)
    pieces = scanned(tmp_path, {"a.ipynb": text}, "a.ipynb")
    assert [piece.text.strip() for piece in pieces] == ["drop table first", "drop table second"]
    for piece in pieces:
        blank = 0 if piece.on_one_line else piece.text.count("\n")
        assert piece.text.strip() in text.split("\n")[piece.line + blank - 1]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
    ],
    ids=["crlf", "bom", "utf-16", "cp1252"],
)
@pytest.mark.parametrize("case", [name for name in CASES if "-notebooks-" in name])
def test_the_way_of_saving_changes_nothing(tmp_path, case, save):
    _, files = read_case(CASES[case])
    files = {name: text.replace("the sales", "the café's sales") for name, text in files.items()}
    saved = {name: save(text) for name, text in files.items()}
    notebooks = [name for name, text in files.items() if kind_of(name, text) == "notebook"]
    assert len(notebooks) > 1
    for name in notebooks:
        assert scanned(tmp_path / "saved", saved, name) == scanned(tmp_path / "plain", files, name)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("x = (", "Python syntax error"),
        ("for a in range(99):\n for b in range(99):\n  for c in range(99): f(a)", "too large"),
        ("# MAGIC %run ./b", "a.py is not read: it runs itself"),
        ("# MAGIC %run ./c", "c.ipynb is not read: the JSON is broken"),
    ],
    ids=["syntax", "endless", "circle", "broken"],
)
def test_a_fault_costs_its_cell(tmp_path, cell, cause):
    files = {
        "a.py": f"{HEADER}{cell}{NEXT}spark.sql('drop table t')",
        "b.py": f"{HEADER}# MAGIC %run ./a",
        "c.ipynb": "{",
    }
    *_, fault, last = scanned(tmp_path, files, "a.py")
    assert cause in fault.error
    assert last.text == "drop table t"


def test_sql_for_another_database_is_in_its_dialect(tmp_path):
    code = "pyodbc.connect('Driver={SQL Server}').execute('EXEC p')\nspark.sql('USE a')"
    pieces = scanned(tmp_path, {"a.py": HEADER + code}, "a.py")
    assert [piece.dialect for piece in pieces if piece.text] == ["tsql", "databricks"]


def test_runs_that_give_the_same_names_are_one():
    runs = [{"db": f"${{db_{day}}}", "day": f"2024-01-0{day}", "idle": f"x{day}"} for day in "1234"]
    cells = [Cell(SQL, "DELETE FROM $db.t WHERE day = '$day'", (1,))]
    assert distinct_runs(runs, cells) == [{"db": "${db}", "day": "${day}"}]
    assert len(distinct_runs(runs[:3], cells)) == 3


def test_a_refresh_follows_the_values_that_a_caller_gives(product):
    def files(schema):
        return {
            "top.py": f"{HEADER}dbutils.notebook.run('middle', 0, {schema})",
            "middle.py": HEADER
            + "dbutils.widgets.text('db', 'own')\n"
            + "dbutils.notebook.run('leaf', 0, {'db': dbutils.widgets.get('db')})",
            "leaf.py": f"{HEADER}# MAGIC %sql INSERT INTO $db.t (a) SELECT a FROM raw.t",
        }

    for given, schema in [({"db": "one", "password": "hunter2"}, "one"), ({}, "own"), ({}, "own")]:
        product.load(files(given))
        assert product.pairs() == {("raw.t.a", f"{schema}.t.a")}
        assert not product.rows("SELECT 1 FROM lineage_store.source s WHERE s::text ~ 'hunter2'")
