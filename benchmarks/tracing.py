"""Trace one group of a million-row fact table, against running its load."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

from commands import Store
from report import Report

from dwlineage.trace.tracing import Request, trace

_TABLES = """
    CREATE SCHEMA w;
    CREATE TABLE w.shop (id integer PRIMARY KEY, region text);
    CREATE TABLE w.sale (id integer, day date, shop_id integer, units integer, amount numeric);
    CREATE TABLE w.daily (day date, region text, units bigint, amount numeric);
"""
_LOAD = """
    INSERT INTO w.daily
    SELECT sale.day, shop.region, sum(sale.units), sum(sale.amount)
    FROM w.sale JOIN w.shop ON shop.id = sale.shop_id GROUP BY sale.day, shop.region;
"""
_DATA = """
    INSERT INTO w.shop SELECT n, 'region ' || n % 10 FROM generate_series(0, 99) AS n;
    INSERT INTO w.sale
    SELECT n, date '2024-01-01' + n % 367, n % 100, n % 7, n % 1009 / 10.0
    FROM generate_series(1, 1000000) AS n;
"""
_GROUP = "day = '2024-03-01' AND region = 'region 3'"


def _median_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def measure(store: Store, folder: Path, report: Report) -> None:
    connection, code = store.connection, folder / "traced.sql"
    code.write_text(_TABLES + _LOAD)
    store.run("load", code)
    connection.execute(_TABLES + _DATA)
    connection.execute("VACUUM ANALYZE")
    load = _median_seconds(lambda: connection.execute(f"TRUNCATE w.daily; {_LOAD}"))
    request = Request("w.daily", _GROUP, store.url)
    own = _median_seconds(lambda: trace(connection, request))
    found = [(it.count, it.exact) for it in trace(connection, request) if it.table == "w.sale"]
    joined = f"SELECT count(*) FROM w.sale JOIN w.shop ON shop.id = shop_id WHERE {_GROUP}"
    if found != [(store.values(joined)[0], True)]:
        raise SystemExit(f"the trace found {found}")
    report.add_ratio("Tracing one group of a million rows", own, load, "its load", 1)
    command = store.timed("trace", "w.daily", "--where", _GROUP, "--warehouse", store.url)
    report.add("The same as a command, with Python's start", f"{command.seconds:.2f} s")
