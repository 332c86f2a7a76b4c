"""Print rows as a table, CSV or JSON. Data goes to stdout, remarks to stderr."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len, set_cell_size

from dwlineage.cli.options import Format
from dwlineage.export.cells import as_text, json_value, write_csv

if TYPE_CHECKING:
    import psycopg

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PROBLEMS_SHOWN = 5


def printable_lines(text: str) -> str:
    return _CONTROL.sub("?", text)


def remark(text: str) -> None:
    print(printable_lines(text), file=sys.stderr)


def remark_problems(rows: list[tuple[str, int, str]], view: str) -> None:
    for file, line, error in rows[:_PROBLEMS_SHOWN]:
        remark(f"{file}:{line}: {error}" if line else f"{file}: {error}")
    if rows[_PROBLEMS_SHOWN:]:
        remark(f"… and {len(rows) - _PROBLEMS_SHOWN:,} more, in lineage.{view}.")


def _width(text: str) -> int:
    """On a terminal, where a Chinese or Japanese character takes two places."""
    return len(text) if text.isascii() else cell_len(text)


def one_line(text: str, width: int | None = None) -> str:
    """Safe to show on a terminal."""
    line = _CONTROL.sub("?", " ".join(text.split()))
    return line if width is None or _width(line) <= width else set_cell_size(line, width - 1) + "…"


def table_cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) >= 0.0005 or not value else f"{value:.1e}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return one_line(as_text(value))


def json_text(value: object) -> str:
    return json.dumps(value, default=json_value, ensure_ascii=False, indent=2)


def print_json(value: object) -> None:
    print(json_text(value))


def table_lines(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    cells = [list(map(one_line, header)), *(list(map(table_cell, row)) for row in rows)]
    widths = [min(100, max(map(_width, column))) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        sized = zip(row, widths, strict=True)
        yield "  ".join(cell + " " * (width - _width(cell)) for cell, width in sized).rstrip()


def print_rows(header: Sequence[str], rows: Iterable[Sequence[Any]], output: Format) -> None:
    if output is Format.CSV:
        write_csv(sys.stdout, header, rows)
    elif output is Format.JSON:
        print_json([dict(zip(header, row, strict=True)) for row in rows])
    else:
        print("\n".join(table_lines(header, rows)))


def print_result(cursor: "psycopg.Cursor[Any]", output: Format) -> None:
    print_rows([column.name for column in cursor.description or ()], cursor, output)
