"""Catalogs can use our events. Their rules are restated here from their ingestion code."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dwlineage.errors import LineageError
from dwlineage.export.openlineage import posting
from product import ROOT

CODE = {
    "dw.sql": """CREATE TABLE Stg.Orders (Sold date, Date date, [Net Total] int, Shop int);
CREATE TABLE Dw.Sales (Day date, Total int);
CREATE TABLE Dw.Days (Day date);
GO
CREATE PROCEDURE Dw.LoadSales AS BEGIN
    INSERT INTO dw.sales SELECT o.date, sum(o.[net total])
    FROM stg.orders o JOIN stg.shops s ON s.id = o.shop WHERE o.sold > '2020' GROUP BY o.date;
    INSERT INTO dw.days SELECT date FROM stg.orders;
END
GO
CREATE VIEW Rpt.Sales AS SELECT day, total AS Revenue FROM dw.sales
GO
CREATE VIEW Rpt.Unknown AS SELECT * FROM stg.undefined
GO
BULK INSERT stg.orders FROM 's3://lake/in/orders.csv'
"""
}


def events_of(product, *options):
    lines = product.run("export", "--format", "openlineage", *options).stdout.splitlines()
    return {event["job"]["name"]: event for event in map(json.loads, lines)}


def field_names(dataset):
    return [each["name"] for each in dataset["facets"].get("schema", {}).get("fields", ())]


def kept_by_marquez(event):
    """An edge needs its fields in the schemas of the run's inputs and of its output."""
    known = {
        (it["namespace"], it["name"], name) for it in event["inputs"] for name in field_names(it)
    }
    return {
        (f"{each['name']}.{each['field']}", f"{output['name']}.{name}")
        for output in event["outputs"]
        for name, field in output["facets"]["columnLineage"]["fields"].items()
        for each in field["inputFields"]
        if name in field_names(output) and (each["namespace"], each["name"], each["field"]) in known
    }


def test_marquez_keeps_every_edge_of_the_example(product):
    product.load({path.name: path.read_bytes() for path in (ROOT / "examples/shop").glob("*.sql")})
    for jobs in ("tables", "routines"):
        events = events_of(product, "--jobs", jobs).values()
        kept = {edge for event in events for edge in kept_by_marquez(event) if edge[0] != edge[1]}
        assert kept == product.pairs() != set()


@pytest.fixture(scope="module")
def loaded(reused_product):
    reused_product.load(CODE, dialect="tsql")
    return reused_product


def test_a_routine_is_a_job_with_its_sql_and_the_roles_of_its_filters(loaded):
    events = events_of(loaded, "--jobs", "routines")
    assert events.keys() == {"dw.loadsales", "rpt.sales", "rpt.unknown", "stg.orders"}
    event = events["dw.loadsales"]
    assert event["job"]["facets"]["sql"]["query"].count("INSERT INTO") == 2
    # DataHub takes its orchestrator from here.
    assert event["run"]["facets"]["processing_engine"]["name"] == "dwlineage"
    outputs = {each["name"]: each["facets"]["columnLineage"] for each in event["outputs"]}
    assert outputs.keys() == {"dw.sales", "dw.days"}
    assert {
        (each["field"], how["subtype"])
        for each in outputs["dw.sales"]["dataset"]
        for how in each["transformations"]
    } == {("id", "JOIN"), ("shop", "JOIN"), ("sold", "FILTER"), ("date", "GROUP_BY")}


@pytest.mark.parametrize(
    ("given", "namespace", "name", "fields"),
    [
        ("mssql://db:1433/Shop", "mssql://db:1433", "Shop.Stg.Orders", "Sold,Date,Net Total,Shop"),
        ("main=snowflake://a-b/S", "snowflake://a-b", "S.STG.ORDERS", "SOLD,DATE,Net Total,SHOP"),
        ("stg=postgresql://db:1/s", "postgres://db:1", "s.stg.orders", "sold,date,Net Total,shop"),
        ("bigquery/p-1", "bigquery", "p-1.Stg.Orders", "Sold,Date,Net Total,Shop"),
        ("arn:aws:glue:r:1", "arn:aws:glue:r:1", "table/stg/orders", "sold,date,net total,shop"),
        ("rpt=mssql", "dwlineage", "stg.orders", "sold,date,net total,shop"),
    ],
)
def test_datasets_are_named_as_their_platform_does(loaded, given, namespace, name, fields):
    event = events_of(loaded, "--dataset-namespace", given)["stg.orders"]
    [file], [table] = event["inputs"], event["outputs"]
    assert (file["namespace"], file["name"]) == ("s3://lake", "in/orders.csv")
    assert (table["namespace"], table["name"]) == (namespace, name)
    assert field_names(table) == fields.split(",")


def test_unknown_columns_are_no_field_and_come_back(loaded, other_product):
    text = loaded.run("export", "--format", "openlineage", "--dataset-namespace", "mssql").stdout
    assert '"*"' not in text.replace('"description": "*"', "")
    assert '"Revenue"' in text
    other_product.load({"events.jsonl": text})
    assert other_product.pairs() == loaded.pairs() >= {("stg.undefined.*", "rpt.unknown.*")}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--dataset-namespace", "nowhere=mssql"], "no source, database or schema nowhere"),
        (["--dataset-namespace", "postgres://me:secret@db"], "no user or password"),
        (["--post", "http://["], "starts with http"),
        (["--post", "catalog:5000"], "starts with http"),
    ],
)
def test_wrong_options(loaded, options, message):
    said = loaded.run("export", "--format", "openlineage", *options, code=2).stderr
    assert message in said
    assert "secret" not in said


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        event = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.taken.append((self.path, self.headers["Authorization"], event))
        if "hangs" in self.path:
            self.server.ended.wait()
            return
        refuses = "refuses" in self.path and len(self.server.taken) > 1
        self.send_response(422 if refuses else 201)
        self.end_headers()
        self.wfile.write(b"no such dataset" if refuses else b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def catalog():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.taken, server.ended = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.ended.set()
        server.shutdown()


def test_posting_sends_what_would_be_printed(loaded, catalog):
    command = "export", "--format", "openlineage", "--post", catalog.url
    done = loaded.run(*command, env={"OPENLINEAGE_API_KEY": "key"})
    printed = list(events_of(loaded).values())
    assert catalog.taken == [("/api/v1/lineage", "Bearer key", event) for event in printed]
    assert (done.stdout, f"Sent {len(printed)} events" in done.stderr) == ("", True)


def test_a_refusal_names_the_job_and_the_cause(loaded, catalog):
    command = "export", "--format", "openlineage", "--post", f"{catalog.url}/refuses/lineage"
    said = loaded.run(*command, code=1).stderr
    assert "422" in said
    assert "no such dataset. It took 1 of the events, and not that of dw.sales" in said
    assert [path for path, *_ in catalog.taken] == ["/refuses/lineage"] * 2


def test_a_catalog_that_hangs_is_given_up(catalog, monkeypatch):
    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(LineageError, match="did not answer"):
        posting.Catalog(f"{catalog.url}/hangs").post([{"job": {"name": "load"}}])
