"""Data Factory, beyond what a case can state: lines, secrets, refreshes, limits and schedules."""

import json

import pytest

from case_files import CASES, read_case
from dwlineage.errors import LineageError
from dwlineage.govern.schedule.loading import load_schedule


def activity(name, kind, after="", **settings):
    awaited = [{"activity": each} for each in after.split()]
    return {"name": name, "type": kind, "dependsOn": awaited, "typeProperties": settings}


def script(name, text, after=""):
    return activity(name, "Script", after, scripts=[{"text": text}])


def run(name, after="", waits=True, **parameters):
    said = {"pipeline": {"referenceName": name}, "waitOnCompletion": waits}
    return activity(f"Run_{name}", "ExecutePipeline", after, **said, parameters=parameters)


def pipeline(*activities, **defaults):
    parameters = {name: {"type": "string", "defaultValue": it} for name, it in defaults.items()}
    properties = {"activities": activities, "parameters": parameters}
    return json.dumps({"properties": properties}, indent=1)


CHILD = pipeline(
    script("Fill", "INSERT INTO s.@{pipeline().parameters.t} (x) SELECT y FROM s.a"), t=""
)


def test_no_secret_is_stored_and_files_saved_on_windows_give_the_same(product):
    _, files = read_case(CASES["etl-adf-copies-and-procedures"])
    files["secret.json"] = pipeline(
        script("Key", "INSERT INTO s.k (k) VALUES ('@{pipeline().parameters.apiKey}')"),
        apiKey="hunter2",
    )
    product.load(files, dialect="tsql")
    before = product.snapshot()
    assert "hunter2" not in repr([before, product.rows("TABLE lineage.connections")])
    saved = {name: text.replace("\n", "\r\n").encode("utf-16") for name, text in files.items()}
    product.load(saved, dialect="tsql")
    assert product.snapshot()["transformations"] == before["transformations"]
    assert product.rows(
        "SELECT DISTINCT file, line FROM lineage.transformations WHERE target LIKE '%.first_id'"
    ) == [("pipeline/load.json", 4)]


def test_a_pipeline_is_read_again_when_only_its_caller_changes(product):
    product.load({"child.json": CHILD})
    assert "${t} has no value" in product.problems()[0][3]
    product.load({"child.json": CHILD, "main.json": pipeline(run("child", t="b"))})
    assert product.pairs() == {("s.a.y", "s.b.x")}


def test_what_is_broken_or_endless_costs_only_itself(product):
    files = {
        "cut.json": CHILD[:-40],
        "circle.json": pipeline(script("A", "SELECT 1", "B"), script("B", "SELECT 1", "A")),
        "self.json": pipeline(run("self"), script("Fill", "INSERT INTO s.b (x) SELECT y FROM s.a")),
    }
    product.load(files)
    assert product.pairs() == {("s.a.y", "s.b.x")}
    (circle, _, _, waits), (cut, _, _, broken) = product.problems()
    assert (circle, cut) == ("circle.json", "cut.json")
    assert "waits for itself" in waits
    assert "the JSON is broken" in broken


def test_runs_that_differ_only_in_values_are_read_as_one(product):
    log = script("Log", "INSERT INTO s.log (m) VALUES ('@{pipeline().parameters.message}')")
    calls = [{**run("log", message=f"m{n}"), "name": f"Call{n}"} for n in range(30)]
    product.load({"log.json": pipeline(log, message=""), "main.json": pipeline(*calls)})
    query = "SELECT status FROM lineage.statements WHERE sql LIKE 'INSERT%'"
    assert product.rows(query) == [("parsed",)]


@pytest.mark.parametrize(("waits", "gaps"), [(True, []), (False, ["main/Run_child/Fill"])])
def test_dependencies_are_a_schedule(product, waits, gaps):
    main = pipeline(
        run("child", waits=waits, t="b"),
        activity("Pause", "Wait", "Run_child"),
        script("Mart", "INSERT INTO s.c (z) SELECT x FROM s.b", "Pause"),
    )
    product.load({"child.json": CHILD, "main.json": main})
    load_schedule(product.connection, [product.folder / "main"], None, None)
    found = product.rows("SELECT needs FROM lineage.schedule_gaps WHERE job = 'main/Mart'")
    assert [needs for (needs,) in found] == gaps
    assert product.rows("SELECT job FROM lineage.schedule_order ORDER BY step") == [
        ("main/Run_child/Fill",),
        ("main/Mart",),
    ]
    (product.folder / "main/child.json").write_text(CHILD[:-40])
    with pytest.raises(LineageError, match=r"child\.json:\d+: the JSON is broken"):
        load_schedule(product.connection, [product.folder / "main"], None, None)


def test_a_parameter_given_as_text_has_its_declared_type(reused_product):
    test = "@{if(and(pipeline().parameters.full, true), 'a', 'b')}"
    size = "@{if(equals(pipeline().parameters.n, 1), 'one', 'many')}"
    plain = "@{if(pipeline().parameters.full, 'a', 'b')}"
    fill = script("Fill", f"INSERT INTO s.{size} (x) SELECT y FROM s.{test}{plain}")
    parameters = {"full": {"type": "bool"}, "n": {"type": "int"}}
    main = json.dumps({"properties": {"activities": [fill], "parameters": parameters}})
    reused_product.load({"main.json": main}, variables={"full": "false", "n": "1"})
    assert reused_product.pairs() == {("s.bb.y", "s.one.x")}


@pytest.mark.parametrize(
    ("items", "tables"), [("@createArray('a', 'b')", "t1 t2"), ("@activity('Files').output", "")]
)
def test_a_counter_is_known_only_over_a_known_list(reused_product, items, tables):
    body = [
        script("Fill", "INSERT INTO s.t@{variables('n')} (x) SELECT y FROM s.a"),
        activity("Add", "SetVariable", "Fill", variableName="m", value="@add(variables('n'), 1)"),
        activity("Set", "SetVariable", "Add", variableName="n", value="@variables('m')"),
    ]
    start = activity("Start", "SetVariable", variableName="n", value="1")
    loop = activity("Each", "ForEach", "Start", items=items, activities=body)
    reused_product.load({"main.json": pipeline(start, loop)})
    known = {target for _, target in reused_product.pairs() if target[3].isdigit()}
    assert known == {f"s.{table}.x" for table in tables.split()}
    assert bool(reused_product.problems()) == (not tables)
