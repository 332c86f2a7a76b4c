"""Print rows as a table, CSV or JSON. Data goes to stdout, remarks to stderr."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from dwlineage.cli.options import Format
from dwlineage.export.cells import as_text, json_value, write_csv

if TYPE_CHECKING:
    import psycopg

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def remark(text: str) -> None:
    print(_CONTROL.sub("?", text), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def one_line(text: str, width: int | None = None) -> str:
    """Safe to show on a terminal."""
    line = _CONTROL.sub("?", " ".join(text.split()))
    return line if width is None or len(line) <= width else line[: width - 1] + "…"


def _table_cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) >= 0.0005 or not value else f"{value:.1e}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return one_line(as_text(value))


def print_json(value: object) -> None:
    print(json.dumps(value, default=json_value, ensure_ascii=False, indent=2))


def print_rows(header: Sequence[str], rows: Iterable[Sequence[Any]], output: Format) -> None:
    if output is Format.CSV:
        write_csv(sys.stdout, header, rows)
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
