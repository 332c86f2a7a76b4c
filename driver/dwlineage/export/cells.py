"""Values from the store as text, JSON and CSV."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, TextIO

_FORMULA = re.compile(r"[=+\-@\t\r](?![\d.]+$)")


def json_value(value: object) -> object:
    if isinstance(value, Decimal) and value.is_finite():
        return int(value) if value == value.to_integral() else float(value)
    return value.isoformat() if isinstance(value, date) else str(value)


def as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, (bool, list, dict)):
        return json.dumps(value, default=json_value, ensure_ascii=False)
    return str(value)


def _csv_cell(value: object) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else as_text(value)


def write_csv(out: TextIO, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_csv_cell(value) for value in row] for row in rows)
