"""Power BI's archives, models that other sources use, and the parts of DAX and Power Query that a
case of its own would bury."""

import io
import json
import sqlite3
import sys
import zipfile
import zlib

import pytest

from case_files import CASES, read_case
from dwlineage.scanners.reports.powerbi import backup
from dwlineage.scanners.shared import archives
from fuzzing import analysed, problems_in, write
from product import ROOT

SOURCE = 'Sql.Database("db1", "dw"){[Schema="s", Item="t"]}[Data]'
FIELD = {"Column": {"Expression": {"SourceRef": {"Entity": "T"}}, "Property": "a"}}
CONFIG = json.dumps({"singleVisual": {"prototypeQuery": {"Select": [FIELD]}}})
LAYOUT = {"sections": [{"displayName": "P", "visualContainers": [{"config": CONFIG}]}]}


def model(source, columns=("a",), **more):
    table = {
        "name": "T",
        "columns": [{"name": name, "sourceColumn": name} for name in columns],
        "partitions": [{"source": source}],
    }
    return json.dumps({"model": {"tables": [table], **more}})


def query(code, columns=("a",), **more):
    return model({"type": "m", "expression": code}, columns, **more)


def archive(members, encoding="utf-16-le"):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content.encode(encoding) if isinstance(content, str) else content)
    return packed.getvalue()


def errors(product):
    return [error for _, _, _, error in product.problems()]


PAGE_EDGE = ("tabular_model.m.t.a", "powerbi_report.m.p.t.a")
BOTH_EDGES = {("dw.s.t.a", "tabular_model.m.t.a"), PAGE_EDGE}


def test_a_template_gives_its_model_and_its_report(reused_product):
    members = {"DataModelSchema": query(SOURCE), "Report/Layout": json.dumps(LAYOUT)}
    reused_product.load({"M.PBIT": archive(members)})
    assert (reused_product.pairs(), errors(reused_product)) == (BOTH_EDGES, [])


def test_an_older_template_keeps_its_queries_beside_the_model(reused_product):
    section = f'section Section1;\nshared Note = "a;b";\nshared #"My rows" = {SOURCE};'
    inner = archive({"Formulas/Section1.m": section}, "utf-8-sig")
    members = {
        "DataModelSchema": model({"query": "SELECT * FROM [My rows]"}),
        "DataMashup": bytes(4) + len(inner).to_bytes(4, "little") + inner + b"more",
        "Report/Layout": json.dumps(LAYOUT),
    }
    reused_product.load({"m.pbit": archive(members)})
    assert (reused_product.pairs(), errors(reused_product)) == (BOTH_EDGES, [])


PBIX = {"m.pbix": archive({"DataModel": b"packed", "Report/Layout": json.dumps(LAYOUT)})}


def test_the_model_of_a_pbix_is_read_from_its_description(reused_product, monkeypatch):
    """Only Power BI can pack a model, so this starts from what pbixray unpacks."""
    database = sqlite3.connect(":memory:")
    database.executescript(f"""
        CREATE TABLE "Table" (ID, Name, SystemFlags);
        INSERT INTO "Table" VALUES (1, 'T', 0), (2, 'H$T', 1);
        CREATE TABLE "Column" (ID, TableID, ExplicitName, Type, SourceColumn);
        INSERT INTO "Column" VALUES (3, 1, 'RowNumber', 3, NULL), (4, 1, 'a', 1, 'a'),
                                    (5, 2, 'POS_TO_ID', 1, NULL);
        CREATE TABLE "Partition" (ID, TableID, Type, QueryDefinition);
        INSERT INTO "Partition" VALUES (6, 1, 4, '{SOURCE}');
        CREATE TABLE Measure (ID, TableID, Name, Expression);
        INSERT INTO Measure VALUES (7, 1, 'All', 'SUM(T[a])');
    """)
    monkeypatch.setattr(backup, "_description", lambda path: database.serialize())
    reused_product.load(PBIX)
    database.close()
    measure = ("tabular_model.m.t.a", "tabular_model.m.t.all")
    assert (reused_product.pairs(), errors(reused_product)) == ({*BOTH_EDGES, measure}, [])


def test_without_the_extra_a_pbix_still_gives_its_pages(product, monkeypatch):
    monkeypatch.setitem(sys.modules, "pbixray.loader", None)
    product.load(PBIX)
    assert product.pairs() == {PAGE_EDGE}
    assert any("pip install 'dwlineage[pbix]'" in each for each in errors(product))


def test_a_file_that_cannot_be_read_names_its_cause(product, monkeypatch):
    monkeypatch.setattr(archives, "LARGEST_TEXT", 1 << 20)
    product.load(
        {
            "a.pbit": archive({"DataModelSchema": query(SOURCE)})[:-30],
            "b.pbit": archive(
                {"DataModelSchema": " " * (1 << 20), "Report/Layout": json.dumps(LAYOUT)}
            ),
            "c.pbix": b".pfile\3\0\0\0",
            "d/model.tmdl": "model Model\n",
            "d/t.tmdl": "table T\n\tmeasure M = ```\n\t\t1\n",
            "e.bim": query("(" * 200 + "1" + ")" * 200, ()),
        }
    )
    failed = [each for each in product.problems() if each[2] == "failed"]
    assert [(file, line, error) for file, line, _, error in failed] == [
        ("a.pbit", 1, "the file is no zip archive, or it is cut short"),
        ("b.pbit", 1, "with DataModelSchema, the archive is over 1 MiB"),
        ("c.pbix", 1, "the file is encrypted by a sensitivity label"),
        ("d/t.tmdl", 2, "the ``` is never closed"),
        ("e.bim", 1, "the query T is nested more than 150 deep"),
    ]


def test_a_report_follows_its_model_in_another_source(product):
    connection = {"byConnection": {"connectionString": "Data Source=x;Initial Catalog=M"}}
    report = {
        "M.Report/definition.pbir": json.dumps({"datasetReference": connection}),
        "M.Report/report.json": json.dumps(LAYOUT),
    }
    product.load(report, "reports")
    assert errors(product) == ["tabular_model.m is not defined in any source"]

    product.load({"m.bim": query(SOURCE)}, "models")
    assert (product.pairs(), errors(product)) == (BOTH_EDGES, [])

    product.load({"m.bim": query(SOURCE, ["b"])}, "models")
    assert product.rows("SELECT error FROM lineage.problems") == [
        ("no definition has tabular_model.m.t.a",)
    ]


def test_no_credential_is_stored(reused_product):
    call = 'Web.Contents("https://u:hunter2@x.example/a?k=hunter2", [Headers = [K = "hunter2"]])'
    code = f"""
        let Rows = Table.FromRecords(Json.Document({call})),
            Own = Odbc.Query("dsn=shop;pwd=hunter2", "SELECT a FROM t"),
            Other = Acme.Contents("hunter2")
        in Table.AddColumn(Rows & Own & Table.Skip(Other), "b", each [a] & Text.FromBinary({call}))
    """
    files = read_case(CASES["reports-powerbi-formulas"])[1] | {"m.bim": query(code, "ab")}
    reused_product.load(files)
    stored = reused_product.rows("SELECT code FROM lineage_store.unit")
    code = b"".join(zlib.decompress(each) for (each,) in stored)
    assert b"x.example/a" in code
    assert b"hunter2" not in code


def test_a_parameter_and_a_connection_can_be_given(reused_product):
    parameter = {"name": "Base", "expression": '"test" meta [IsParameterQuery = true]'}
    code = 'Sql.Database("db1", Base, [Query = "SELECT a FROM t"])'
    reused_product.load(
        {"m.bim": query(code, expressions=[parameter])},
        variables={"base": "live"},
        connections={"live": "dw.s"},
    )
    assert reused_product.pairs() == {("dw.s.t.a", "tabular_model.m.t.a")}


# Each is a step on `Rows`, which is dw.s.t (k, x, y), with the sources of the column `a`.
STEPS = {
    'Table.DuplicateColumn(Rows, "x", "a")': "t.x",
    'Table.FromColumns({Rows[x], Rows[y]}, {"a", "b"})': "t.x",
    '#table({"b", "a"}, {{List.Max(Rows[x]), List.Max(Rows[y])}})': "t.y",
    "Table.FromRecords(List.Transform(Table.ToRecords(Rows), each [a = [x], b = [y]]))": "t.x",
    'Table.AddColumn(Rows, "a", each ([b = [x], c = [k]] & [b = [y]])[b])': "t.y",
    'Table.AddColumn(Rows, "a", each Record.ToList(Record.SelectFields(_, {"x", "y"})))': "t.x t.y",
    'Table.RenameColumns(Table.InsertRows(Rows, 0, Table.ToRecords(Other)), {"k", "a"})': "t.k u.k",
    'Table.TransformColumnNames(Rows[[x], [y]], each Text.Replace(_, "x", "a"))': "t.x",
    'Table.CombineColumns(Rows, {"x", "y"}, Combiner.CombineTextByDelimiter(" "), "a")': "t.x t.y",
    'Table.Unpivot(Rows, {"x", "y"}, "name", "a")': "t.x t.y",
    'Table.Pivot(Rows, List.Distinct(Rows[x]), "x", "y", List.Sum)': "t.x t.y",
    'Table.AddIndexColumn(Table.Sort(Rows, {{"y", Order.Descending}}), "a")': "t.y",
    'Table.AddColumn(Rows, "a", (row) => try row[x] otherwise Record.Field(row, "y"))': "t.x t.y",
    'Table.AddColumn(Rows, "a", each Other{[k = [k]]}[z])': "u.z",
    'Table.ReplaceValue(Table.RenameColumns(Rows, {"x", "a"}), null, each [y], R.V, {"a"})': (
        "t.x t.y"
    ),
    'Table.RenameColumns(Table.Join(Rows, "k", Other, "k"), {"z", "a"})': "u.z",
    'Table.AggregateTableColumn(Table.NestedJoin(Rows, "k", Other, "k", "n"), "n", '
    '{{"z", List.Sum, "a"}})': "u.z",
    'Table.ExpandTableColumn(Table.Group(Rows, "k", {"n", each _}), "n", {"y"}, {"a"})': "t.y",
    'Table.ExpandRecordColumn(Table.AddColumn(Rows, "r", each [a = [x], b = [y]]), "r", {"a"})': (
        "t.x"
    ),
    'Table.RenameColumns(if Date.Day(DateTime.LocalNow()) = 1 then Rows else Other, {"k", "a"})': (
        "t.k u.k"
    ),
    'Table.RenameColumns(Table.TransformColumnNames(Rows[[x], [y]], each "n" & _), {"ny", "a"})': (
        "t.y"
    ),
}


@pytest.fixture(scope="module")
def stepped(reused_product):
    shared = {"Rows": SOURCE, "Other": SOURCE.replace('"t"', '"u"')}
    expressions = [{"name": name, "expression": code} for name, code in shared.items()]
    files = {f"m{n}.bim": query(code, expressions=expressions) for n, code in enumerate(STEPS)}
    tables = "CREATE TABLE dw.s.t (k int, x int, y int); CREATE TABLE dw.s.u (k int, z int)"
    reused_product.load({**files, "tables.sql": tables})
    return reused_product.pairs(), reused_product.problems()


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step[:40])
def test_a_step_gives_a_column_its_sources(stepped, step):
    edges, problems = stepped
    name = f"m{list(STEPS).index(step)}"
    sources = {source for source, target in edges if target == f"tabular_model.{name}.t.a"}
    assert sources == {f"dw.s.{each}" for each in STEPS[step].split()}
    is_doubted = any(file == f"{name}.bim" for file, *_ in problems)
    assert is_doubted == ("Pivot" in step)  # Only the data knows which columns that makes.


def test_a_field_is_placed_where_it_is_defined(reused_product):
    reports = ROOT / "examples/shop/reports"
    files = (path for path in reports.rglob("*") if path.is_file())
    reused_product.load({str(path.relative_to(reports)): path.read_bytes() for path in files})
    found = reused_product.rows("SELECT file, line FROM lineage.search('total revenue')")
    assert {(file.rpartition("/")[2], line) for file, line in found} == {
        ("model.tmdl", 6),
        ("visual.json", 1),
    }


@pytest.mark.parametrize(
    ("select", "member"),
    [
        ({"Column": "a"}, "Column"),
        ({"Aggregation": {"Expression": {"Column": {"Property": 7}}}}, "Property"),
        ({"Measure": {"Expression": {"SourceRef": ["T"]}, "Property": "a"}}, "SourceRef"),
    ],
)
def test_a_member_of_another_type_deep_in_a_visual_is_named(tmp_path, select, member):
    config = json.dumps({"singleVisual": {"prototypeQuery": {"Select": [select]}}})
    query = {"queryState": {"Column": {"projections": [{"field": select}]}}}
    filters = [{"filter": {"Where": [{"Condition": {"In": {"Expressions": [select]}}}]}}]
    files = {
        "old/definition.pbir": "{}",
        "old/report.json": json.dumps({"sections": [{"visualContainers": [{"config": config}]}]}),
        "new/definition.pbir": "{}",
        "new/definition/pages/p/page.json": json.dumps({"filterConfig": {"filters": filters}}),
        "new/definition/pages/p/visuals/v/visual.json": json.dumps({"visual": {"query": query}}),
    }
    write(tmp_path, files)
    causes = [cause for _, cause in problems_in(analysed(tmp_path, list(files))[1])]
    assert sum(f"{member} should be" in cause for cause in causes) == 3, causes


def test_words_of_dax_are_told_from_its_names(reused_product):
    formula = "VAR n = VAR.S(T[a]) RETURN[b] * n * VAR.P(T[c])"
    document = json.loads(query(SOURCE, "abc"))
    document["model"]["tables"][0]["measures"] = [{"name": "m", "expression": formula}]
    reused_product.load({"M.bim": json.dumps(document)})
    sources = {source for source, target in reused_product.pairs() if target.endswith(".m")}
    assert sources == {f"tabular_model.m.t.{name}" for name in "abc"}
