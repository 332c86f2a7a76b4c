"""Each case gives exactly the lineage that it states. `case_files` describes the form."""

import pytest

from case_files import CASES, read_case, stated, weighted
from dwlineage.load.losses import Guards


def assert_weights(product, view, wanted):
    found = product.rows(f"SELECT source, target, weight FROM lineage.{view}")
    weights = {(source, target): round(weight, 3) for source, target, weight in found}
    assert {pair: weight and weights.get(pair) for pair, weight in wanted.items()} == wanted


def are_as_stated(problems, expected):
    """In the order of their lines. Those on one line come in no order."""
    if not (problems and expected):
        return problems == expected
    (status, part), first_place = expected[0], problems[0][0]
    return any(
        are_as_stated(problems[:no] + problems[no + 1 :], expected[1:])
        for no, (place, found, text) in enumerate(problems)
        if (place, found) == (first_place, status) and part in text
    )


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(reused_product, case):
    product, (text, files) = reused_product, read_case(case)
    options = {
        name: value for name in ("dialect", "schema", "database") for value in stated(text, name)
    }
    variables = dict(each.split("=", 1) for each in stated(text, "var"))
    connections = dict(each.lower().split("=") for each in stated(text, "connection"))
    guards = Guards(allow_loss=True)  # The case before may have had a file of the same name.
    product.load(files, guards=guards, variables=variables, connections=connections, **options)

    problems = product.rows(
        "SELECT (file, line), status, concat(sql, ' ', error) FROM lineage.statements"
        " WHERE status IN ('partial', 'failed') ORDER BY file, line"
    )
    expected = [each.split(" ", 1) for each in stated(text, "problem")]
    assert are_as_stated(problems, expected), problems

    lacking = product.rows("SELECT error FROM lineage.problems WHERE status = 'undeclared'")
    names = {name for (error,) in lacking for name in error.split(" has ", 1)[1].split(", ")}
    assert names == set(stated(text, "undeclared"))

    edges, filters = weighted(text, "edge"), weighted(text, "filter")
    assert product.pairs() - weighted(text, "may").keys() == edges.keys()
    assert_weights(product, "column_edges", edges)
    assert product.pairs("filter_columns") == filters.keys()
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
