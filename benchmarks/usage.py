"""Load a generated log of a thousand query shapes, against the time to read it with `csv`."""

import csv
import random
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from commands import Store
from report import Report

LINES, SHAPES, TABLES, USERS = 1_000_000, 1000, 200, 50
_START = datetime(2024, 1, 1)


def _query(rng: random.Random) -> str:
    shape = rng.randrange(SHAPES)
    table, column = shape % TABLES, shape // TABLES
    return (
        f"SELECT a.c{column}, sum(b.c9) FROM dw.t{table} a JOIN dw.t{(table + 1) % TABLES} b"
        f" ON b.c8 = a.c8 WHERE a.c7 > {rng.randrange(10**6)} AND a.c6 = 'k{rng.randrange(999)}'"
        f" GROUP BY a.c{column}"
    )


def _csvlog_line(at: str, user: str, query: str, number: int) -> str:
    return (
        f'{at} UTC,"{user}","dw",{number % 90 + 10},"10.0.0.1:5{number % 999}",659.{number % 90:x},'
        f'{number},"idle",2024-01-01 00:00:00 UTC,3/{number},0,LOG,00000,"statement: {query}"'
        ',,,,,,,,,"report","client backend",,0\n'
    )


def _history_line(at: str, user: str, query: str, number: int) -> str:
    return "time,user,query\n" * (number == 0) + f'{at},{user},"{query}"\n'


def _write(path: Path, line: Callable[[str, str, str, int], str], lines: int) -> None:
    rng = random.Random(1)
    with path.open("w") as file:
        for number in range(lines):
            at = (_START + timedelta(seconds=number * 2.501)).isoformat(" ", "milliseconds")
            file.write(line(at, f"user{rng.randrange(USERS)}", _query(rng), number))


def _reading_seconds(path: Path) -> float:
    began = time.perf_counter()
    with path.open(newline="") as file:
        for _ in csv.reader(file):
            pass
    return time.perf_counter() - began


def measure(store: Store, folder: Path, report: Report) -> None:
    code, log = folder / "tables.sql", folder / "log.csv"
    columns = ", ".join(f"c{number} int" for number in range(10))
    code.write_text("".join(f"CREATE TABLE dw.t{n} ({columns});\n" for n in range(TABLES)))
    store.run("load", code)
    for name, line in (("csvlog", _csvlog_line), ("query history", _history_line)):
        runs = []
        for lines in (LINES // 4, LINES):
            _write(log, line, lines)
            store.timed("usage", "clear")
            runs.append(store.timed("usage", "load", log))
        reads = store.values("SELECT sum(reads) FROM lineage.usage WHERE kind = 'table'")
        if reads != [2 * LINES]:
            raise SystemExit(f"the {name} gave {reads} reads")
        title = f"A {name} of a million lines"
        report.add_ratio(title, runs[1].seconds, _reading_seconds(log), "`csv`", 10)
        growth = runs[1].peak_bytes / runs[0].peak_bytes
        result = f"{growth:.2f} x a quarter of it ({runs[1].peak_bytes / 1e9:.2f} GB)"
        report.add(f"{title}, peak memory", result, "≤ 1.2 x", growth <= 1.2)
