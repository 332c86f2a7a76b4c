"""Finding the tables for an indicator: the paper's scenario, levels, lineage and the queries."""

import json
import re
import shlex
import subprocess
import sys
from decimal import Decimal

import psycopg
import pytest

from databases import empty_database
from dwlineage.errors import LineageError
from dwlineage.indicators.finding import find
from dwlineage.indicators.loading import load_model
from dwlineage.indicators.profiling import Options, profile
from product import ROOT

EXAMPLE = ROOT / "examples" / "indicators"
DIMENSIONS = """
[dimensions.geo]
levels = ["city", "country", "continent"]
members.city = { column = "ref.city.name" }
members.country = { column = "ref.country.name" }
members.continent = { values = ["Europe", "Asia"] }

[dimensions.time]
levels = ["day", "month"]
members.day = { column = "ref.calendar.day" }
members.month = { values = ["2024-01", "2024-02"] }
"""
REFERENCE = """
CREATE SCHEMA ref;
CREATE SCHEMA s;
CREATE TABLE ref.city (name text, country text);
INSERT INTO ref.city VALUES ('Tartu', 'Estonia'), ('Narva', 'Estonia'), ('NARVA', 'Estonia'),
    ('Rome', 'Italy'), ('Osaka', 'Japan');
CREATE TABLE ref.country (name text, part text);
INSERT INTO ref.country VALUES ('Estonia', 'Europe'), ('Italy', 'Europe'), ('Japan', 'Asia');
CREATE TABLE ref.calendar AS SELECT date '2024-01-01' + n AS day FROM generate_series(0, 59) AS n;
"""
SALES = """
CREATE TABLE s.sales (city text, day date, n int, kind text);
INSERT INTO s.sales VALUES ('Tartu', '2024-01-05', 1, 'a'), ('Tartu', '2024-01-05', 2, 'b'),
    ('Narva', '2024-02-06', 4, 'a'), ('Rome', '2024-01-05', 8, 'a'),
    ('Osaka', '2024-02-07', 16, 'b');
"""
SOLD = "sold = { aggregate = 'sum', columns = ['s.sales.n'] }\n"


class Lake:
    def __init__(self, product, url):
        self.product, self.store, self.url = product, product.connection, url
        self.connection = psycopg.connect(url, autocommit=True)
        self.connection.execute(REFERENCE)

    def set_up(self, tables, indicators, code="SELECT 1", **options):
        self.connection.execute(tables)
        self.product.load(code)
        path = self.product.folder / "model.toml"
        path.write_text(f"{DIMENSIONS}\n[indicators]\n{indicators}")
        load_model(self.store, path)
        return profile(self.store, self.url, Options(**options)).remarks

    def answer(self, indicator, *levels):
        """The rows of the best solution, whose number must be the estimated one."""
        best = find(self.store, indicator, levels)[0]
        rows = self.connection.execute(best.query).fetchall()
        assert len(rows) == best.rows
        return rows

    def caveats(self, indicator, *levels):
        return {" ".join(s.tables): s.caveats for s in find(self.store, indicator, levels)}


@pytest.fixture
def lake(reused_product, dsn):
    made = Lake(reused_product, dsn)
    with made.connection:
        yield made


@pytest.fixture
def example(reused_product, server_url):
    with empty_database(server_url) as url:
        with psycopg.connect(url) as connection:
            connection.execute((EXAMPLE / "warehouse.sql").read_bytes())
        reused_product.load((EXAMPLE / "warehouse.sql").read_text())
        load_model(reused_product.connection, EXAMPLE / "model.toml")
        yield url


def test_the_papers_scenario(reused_product, example):
    profile(reused_product.connection, example, Options())
    asked = ("indicators", "find", "icu_rate", "--by", "geo.country", "--by", "time.day")
    first, second = json.loads(reused_product.run(*asked, "--format", "json").stdout)
    assert first["tables"] == ["lake.city_tests", "lake.hospitals"]
    assert (first["formula"], first["rows"], second["rows"]) == ("icu / positive", 1140, 452)
    assert [first["joinability"], second["joinability"]] == pytest.approx([0.78, 0.31], abs=0.005)

    towns = {"Estonia": [7, 6], "Italy": [4, 5], "Spain": [6, 6], "Türkiye": [6]}  # names' lengths
    expected = [
        (n % 7 + len(country)) / sum((n + 253) % 50 + 10 * length for length in lengths)
        for country, lengths in towns.items()
        for n in range(285)
    ]
    ran = json.loads(reused_product.run(*asked, "--run", "--format", "json").stdout)
    assert [row["icu_rate"] for row in ran] == pytest.approx(expected)
    assert (ran[0]["country"], ran[0]["day"]) == ("Estonia", "2020-09-10")
    with psycopg.connect(example) as connection:
        rates = [float(row[2]) for row in connection.execute(first["query"])]
    assert rates == pytest.approx(expected)


def test_the_page_shows_true_output(reused_product, example):
    page = (ROOT / "docs" / "indicators.md").read_text()
    sessions = re.findall(r"(?s)```text\n\$ dwlineage (.*?)\n(.*?)```", page)
    assert sessions
    for command, shown in sessions:
        done = reused_product.run(*shlex.split(command.replace("postgresql:///lake", example)))
        assert done.stdout.startswith(shown.removesuffix("…\n")), command


def test_sums_are_rolled_up_by_lookups_and_the_calendar(lake):
    lake.set_up(SALES, SOLD)
    assert lake.answer("sold", "geo.country") == [("Estonia", 7), ("Italy", 8), ("Japan", 16)]
    assert lake.answer("SOLD", "time.month", "Geo.Continent") == [
        ("2024-01", "Europe", 11),
        ("2024-02", "Asia", 16),
        ("2024-02", "Europe", 4),
    ]


def test_a_join_neither_doubles_nor_truncates_nor_divides_by_zero(lake):
    lake.set_up(
        SALES + 'CREATE TABLE s."Shop Visits" ("Land%" varchar, "Order" int);'
        """INSERT INTO s."Shop Visits" VALUES (' ESTONIA', 10), ('estonia ', 4), ('Italy', 0),
            (NULL, 5)""",
        SOLD + "visits = { aggregate = 'sum', columns = ['s.Shop Visits.Order'] }\n"
        "yield = { formula = 'sold / visits' }",
    )
    assert lake.answer("yield", "geo.country") == [("Estonia", Decimal("0.5")), ("Italy", None)]


def test_any_type_of_date_matches(lake):
    kinds = {
        "timestamp": "'2024-01-05 13:30'",
        "timestamptz": "'2024-01-05'",
        "text": "' 2024-01-05T00:00:00'",
        "varchar": "'2024/01/05'",
        "int": "20240105",
    }
    tables = (f"CREATE TABLE s.t_{k} AS SELECT {v}::{k} AS d, 3 AS x;" for k, v in kinds.items())
    columns = [f"s.t_{kind}.x" for kind in kinds]
    lake.set_up(SALES + "".join(tables), f"{SOLD}x.columns = {columns}\ny.formula = 'sold - x'")
    solutions = find(lake.store, "y", ["time.day"])
    answers = [lake.connection.execute(each.query).fetchall() for each in solutions]
    assert answers == [[("2024-01-05", 8)]] * len(kinds)


def test_first_days_of_months_are_months(lake):
    lake.set_up(
        "CREATE TABLE s.m (d date, n int);"
        " INSERT INTO s.m VALUES ('2024-01-01', 1), ('2024-02-01', 2)",
        "n = { aggregate = 'sum', columns = ['s.m.n'] }",
    )
    assert lake.answer("n", "time.month") == [("2024-01", 1), ("2024-02", 2)]
    with pytest.raises(LineageError, match=r"is by time\.month, which is coarser than time\.day"):
        lake.answer("n", "time.day")


def test_what_is_not_additive_is_used_only_at_its_own_level(lake):
    lake.set_up(
        SALES + "CREATE TABLE s.prices (city text, price numeric);"
        " INSERT INTO s.prices VALUES ('Tartu', 1.5), ('Rome', 2)",
        SOLD + "price = { aggregate = 'avg', formula = 'revenue / sold',"
        " columns = ['s.prices.price'] }",
    )
    assert lake.answer("revenue", "geo.city") == [("Rome", 16), ("Tartu", Decimal("4.5"))]
    with pytest.raises(LineageError, match=r"s\.prices\.price is finer .* price is not additive"):
        lake.answer("revenue", "geo.country")
    assert lake.caveats("revenue", "geo.city", "time.day") == {
        "s.prices s.sales": ["s.prices has no time.day, so its values are repeated"]
    }
    assert [row[2] for row in lake.answer("revenue", "geo.city", "time.day")] == [16, 4.5]


def test_a_city_in_two_countries_is_not_rolled_up(lake):
    remarks = lake.set_up(SALES + "INSERT INTO ref.city VALUES ('Rome', 'Japan')", SOLD)
    assert "more than one parent" in remarks[0]
    with pytest.raises(LineageError, match=r"no roll-up to geo\.country is known"):
        lake.answer("sold", "geo.country")


def test_sums_that_may_mislead_have_caveats(lake):
    lake.set_up(
        SALES + "CREATE TABLE s.totalled AS SELECT city, day, n FROM s.sales"
        " UNION ALL SELECT 'All', day, sum(n) FROM s.sales GROUP BY day;"
        " CREATE TABLE s.early AS SELECT * FROM s.sales WHERE day < '2024-02-01';"
        " CREATE TABLE s.trips AS SELECT city AS a, city AS b, n FROM s.sales",
        SOLD + "x = { aggregate = 'sum', columns = ['s.totalled.n'] }\n"
        "early = { aggregate = 'sum', columns = ['s.early.n'] }\nshare.formula = 'early / sold'\n"
        "trips = { aggregate = 'sum', columns = ['s.trips.n'] }",
    )
    assert "perhaps subtotals" in lake.caveats("x", "time.day")["s.totalled"][0]
    assert "cannot be rolled up" in str(lake.caveats("x", "geo.country"))
    assert "different members of time.day" in str(lake.caveats("share", "geo.city"))
    assert lake.caveats("share", "geo.city", "time.day") == {"s.early s.sales": []}
    assert "s.trips.b fits too" in str(lake.caveats("trips", "geo.city"))


VIEWS = """
CREATE VIEW s.copied AS SELECT city, day, n AS amount, n::bigint AS wide, n + 1 AS more
    FROM s.sales;
CREATE VIEW s.summed AS SELECT city, sum(amount) AS a, coalesce(SUM(amount), 0) AS b,
    CAST(sum(c.amount) AS bigint) AS c, max(amount) AS top, sum(DISTINCT amount) AS once,
    sum(amount + amount) AS twice, sum(amount) FILTER (WHERE amount > 1) AS some_sold
    FROM s.copied AS c GROUP BY city;
CREATE VIEW s.scaled AS WITH x AS (SELECT city, n * 2 AS n FROM s.sales)
    SELECT city, sum(n) AS n FROM x GROUP BY city;
CREATE VIEW s.mixed AS SELECT city, n FROM s.sales UNION ALL SELECT city, more FROM s.copied;
CREATE VIEW s.after_mixed AS SELECT city, n FROM s.mixed;
CREATE VIEW s.doubled AS SELECT city, n FROM s.sales UNION ALL SELECT city, amount FROM s.copied;
CREATE VIEW s.fanned AS SELECT city, n FROM s.sales JOIN ref.city ON lower(name) = lower(city);
CREATE VIEW s.of_a_kind AS SELECT city, day, n FROM s.sales WHERE kind = 'a';
CREATE VIEW s.january AS SELECT city, day, n FROM s.sales WHERE day < '2024-02-01';
CREATE TEMP TABLE staged AS SELECT city, sum(n) AS n FROM s.sales GROUP BY city;
CREATE TABLE s.kept AS SELECT city, n FROM staged;
CREATE TABLE s.circle AS SELECT city, n FROM s.kept;
INSERT INTO s.kept SELECT city, n FROM s.circle WHERE false;
"""


def test_lineage_tells_which_columns_hold_a_measure(lake):
    lake.set_up(SALES + VIEWS, SOLD, code=SALES + VIEWS)
    query = "SELECT column_name, basis, caveat IS NOT NULL FROM lineage.indicator_columns"
    assert {name: rest for name, *rest in lake.product.rows(query)} == {
        "s.sales.n": ["declared", False],
        **{f"s.copied.{name}": ["copy", False] for name in ("amount", "wide")},
        **{f"s.{n}": ["sum", False] for n in ("summed.a", "summed.b", "summed.c")},
        **{f"s.{name}.n": ["sum", False] for name in ("kept", "circle")},
        **{f"s.{name}.n": ["copy", True] for name in ("doubled", "fanned", "of_a_kind", "january")},
        "s.summed.some_sold": ["suggestion", False],
    }
    solutions = find(lake.store, "sold", ["geo.city"])
    right = [("Narva", 4), ("Osaka", 16), ("Rome", 8), ("Tartu", 3)]
    are_right = [lake.connection.execute(each.query).fetchall() == right for each in solutions]
    assert are_right == [not each.caveats for each in solutions] == [True] * 5 + [False] * 4
    by_day = lake.caveats("sold", "geo.city", "time.day")
    assert by_day["s.january"] == []
    assert "s.sales.kind" in by_day["s.of_a_kind"][0]


def test_the_sum_of_what_is_not_additive_is_something_else(lake):
    lake.set_up(SALES + VIEWS, "sold.columns = ['s.sales.n']", code=SALES + VIEWS)
    held = dict(lake.product.rows("SELECT column_name, basis FROM lineage.indicator_columns"))
    assert held["s.copied.amount"] == "copy"
    assert "sum" not in held.values()


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("sold --by geo.town", "no level geo.town; the model has geo.city"),
        ("sold --by geo.city --by geo.country", "geo.city and geo.country are both levels of geo"),
        ("sould --by geo.city", "no indicator sould"),
        ("rate --by geo.city", "For sold / visits: no column holds visits"),
    ],
)
def test_a_question_that_fails_names_the_cause(lake, question, message):
    lake.set_up(SALES, SOLD + "rate.formula = 'sold / visits'")
    assert message in lake.product.run("indicators", "find", *question.split(), code=1).stderr


def test_the_warehouse_is_only_read_and_for_a_limited_time(lake):
    """The slow view acts as if its time were up. A real limit could hit the others too."""
    views = """
        CREATE SEQUENCE s.counter; CREATE VIEW s.writes AS SELECT nextval('s.counter');
        CREATE FUNCTION s.too_slow() RETURNS int LANGUAGE plpgsql AS $$ BEGIN
            RAISE query_canceled USING MESSAGE = 'after ' || current_setting('statement_timeout');
        END $$;
        CREATE VIEW s.slow AS SELECT s.too_slow() AS n"""
    remarks = lake.set_up(SALES + views, SOLD, seconds=77)
    assert re.search(r"s\.slow .*after 77s.*s\.writes .*read-only", " ".join(remarks))
    assert len(lake.answer("sold", "geo.city")) == 4


def test_neither_values_nor_the_password_are_stored(lake):
    lake.url += "&password=hunter2"
    lake.set_up(SALES, SOLD)
    tables = lake.product.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'lineage_store'")
    rows = [lake.product.rows(f"SELECT t::text FROM lineage_store.{n} AS t") for (n,) in tables]
    assert "s.sales.city" in str(rows)
    assert not re.search("(?i)hunter2|tartu|estonia|2024-01-05", str(rows))


def test_an_analyst_needs_only_sql(lake, server_url):
    lake.set_up(SALES, SOLD)
    with psycopg.connect(server_url, autocommit=True) as admin:
        admin.execute("CREATE ROLE asker LOGIN")
    lake.store.execute(
        "GRANT USAGE ON SCHEMA lineage TO asker;"
        " GRANT SELECT ON ALL TABLES IN SCHEMA lineage TO asker"
    )
    with psycopg.connect(lake.product.dsn.replace("store_owner", "asker")) as analyst:
        query = "SELECT tables, rows FROM lineage.find_indicator('sold', '{geo.country}')"
        assert analyst.execute(query).fetchall() == [(["s.sales"], 3)]


def test_the_profile_lasts_until_the_dimensions_change(lake):
    lake.set_up(SALES, SOLD)
    path = lake.product.folder / "model.toml"
    path.write_text(path.read_text() + "double.formula = '2 * sold'")
    load_model(lake.store, path)
    assert lake.answer("double", "geo.continent") == [("Asia", 32), ("Europe", 30)]
    path.write_text(path.read_text().replace('"Asia"', '"Africa"'))
    load_model(lake.store, path)
    with pytest.raises(LineageError, match="there is no profile"):
        lake.answer("double", "geo.continent")


def test_without_the_extra_the_command_says_how_to_install_it():
    program = "import sys; sys.modules['sympy'] = None; from dwlineage.cli.main import run; run()"
    command = [sys.executable, "-c", program, "indicators", "load", "model.toml"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, "make indicators" in done.stderr) == (1, True)
