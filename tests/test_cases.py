"""Each file in cases/ is a little code beside its lineage. The answers are model-labelled.

A case of several files, such as an ETL project, is a folder with these lines in `answer.txt`.
Lines that state the answer:

    -- dialect: tsql             also `schema`, `database` and `var` (NAME=VALUE)
    -- connection: NAME=db.dbo   as --connection
    -- edge: a.b.c -> d.e.f      all the column edges; `= 0.5` after one gives its weight
    -- may: a.b.c -> d.e.f       an edge that is allowed
    -- filter: a.b.c -> d.e      required rows of filter_columns; `= 0.5` gives the weight
    -- no filter: a.b.c -> d.e   rows that must not be there
    -- table: a.b -> d.e         required data edges between tables or files
    -- constant: a.b.c           columns that must be filled with a constant
    -- call: caller -> callee    if there is one, all the calls
    -- access: actor mode a.b    required accesses
    -- problem: partial text     all the partial and failed statements, by a part of text or cause
    -- file: name.sh             what follows is another file
"""

import re
from pathlib import Path

import pytest

CASES = sorted((Path(__file__).parent / "cases").iterdir())
LABELS = (
    "dialect|schema|database|var|connection"
    "|edge|may|filter|no filter|table|constant|call|access|problem"
)


def stated(text, label):
    return re.findall(rf"(?m)^-- {label}: (.+)$", text)


def weighted(text, label):
    found = (re.fullmatch(r"(.+) -> (.+?)(?: = ([\d.]+))?", each) for each in stated(text, label))
    return {(each[1], each[2]): each[3] and float(each[3]) for each in found}


def files_of(text):
    code = re.sub(rf"(?m)^-- (?:{LABELS}): .*$", "", text)
    first, *rest = re.split(r"(?m)^-- file: (.+)\n", code)
    return {"case.sql": first, **dict(zip(rest[::2], rest[1::2], strict=True))}


def read_case(case):
    """Its answer and its files."""
    if case.is_file():
        return case.read_text("utf-8"), files_of(case.read_text("utf-8"))
    paths = (path for path in case.rglob("*") if path.is_file())
    files = {path.relative_to(case).as_posix(): path.read_bytes() for path in paths}
    return files.pop("answer.txt").decode(), files


def assert_weights(product, view, wanted):
    found = product.rows(f"SELECT source, target, weight FROM lineage.{view}")
    weights = {(source, target): round(weight, 3) for source, target, weight in found}
    assert {pair: weight and weights.get(pair) for pair, weight in wanted.items()} == wanted


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_case(reused_product, case):
    product, (text, files) = reused_product, read_case(case)
    options = {
        name: value for name in ("dialect", "schema", "database") for value in stated(text, name)
    }
    variables = dict(each.split("=", 1) for each in stated(text, "var"))
    connections = dict(each.lower().split("=") for each in stated(text, "connection"))
    product.load(files, variables=variables, connections=connections, **options)

    problems = product.rows(
        "SELECT status, sql, error FROM lineage.statements"
        " WHERE status IN ('partial', 'failed') ORDER BY file, line"
    )
    expected = [each.split(" ", 1) for each in stated(text, "problem")]
    assert [status for status, _, _ in problems] == [status for status, _ in expected], problems
    for (_, sql, error), (_, part) in zip(problems, expected, strict=True):
        assert part in f"{sql} {error}"

    edges, filters = weighted(text, "edge"), weighted(text, "filter")
    assert product.pairs() - weighted(text, "may").keys() == edges.keys()
    assert_weights(product, "column_edges", edges)
    found_filters = product.pairs("filter_columns")
    assert filters.keys() - found_filters == set()
    assert weighted(text, "no filter").keys() & found_filters == set()
    assert_weights(product, "filter_columns", filters)
    assert (
        weighted(text, "table").keys() - product.pairs("table_edges WHERE kind = 'data'") == set()
    )

    constants = product.rows("SELECT target FROM lineage.transformations WHERE kind = 'constant'")
    assert set(stated(text, "constant")) - {name for (name,) in constants} == set()
    if calls := weighted(text, "call"):
        assert set(product.rows("SELECT caller, callee FROM lineage.calls")) == calls.keys()
    accesses = {
        " ".join(row) for row in product.rows("SELECT actor, mode, object FROM lineage.accesses")
    }
    assert set(stated(text, "access")) - accesses == set()
