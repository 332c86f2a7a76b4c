"""Print rows as a table, CSV or JSON. Data goes to stdout, remarks to stderr."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from dwlineage.cli.options import Format

if TYPE_CHECKING:
    import psycopg

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_FORMULA = re.compile(r"[=+\-@\t\r](?![\d.]+$)")


def remark(text: str) -> None:
    print(_CONTROL.sub("?", text), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def one_line(text: str, width: int | None = None) -> str:
    """Safe to show on a terminal."""
    line = _CONTROL.sub("?", " ".join(text.split()))
    return line if width is None or len(line) <= width else line[: width - 1] + "…"


def _json_value(value: object) -> object:
    if isinstance(value, Decimal) and value.is_finite():
        return int(value) if value == value.to_integral() else float(value)
    return value.isoformat() if isinstance(value, date) else str(value)


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, (bool, list, dict)):
        return json.dumps(value, default=_json_value, ensure_ascii=False)
    return str(value)


def _csv_cell(value: object) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else _text(value)


def _table_cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) >= 0.0005 or not value else f"{value:.1e}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return one_line(_text(value))


def print_json(value: object) -> None:
    print(json.dumps(value, default=_json_value, ensure_ascii=False, indent=2))


def print_rows(header: Sequence[str], rows: Iterable[Sequence[Any]], output: Format) -> None:
    if output is Format.CSV:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(header)
        writer.writerows([_csv_cell(value) for value in row] for row in rows)
    elif output is Format.JSON:
        print_json([dict(zip(header, row, strict=True)) for row in rows])
    else:
        cells = [
            list(map(one_line, header)),
            *([_table_cell(value) for value in row] for row in rows),
        ]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["-" * min(width, 100) for width in widths])
        for row in cells:
            print(
                "  ".join(
                    cell.ljust(min(width, 100)) for cell, width in zip(row, widths, strict=True)
                ).rstrip()
            )


def print_result(cursor: "psycopg.Cursor[Any]", output: Format) -> None:
    print_rows([column.name for column in cursor.description or ()], cursor, output)
