"""The marked tables of docs/accuracy.md."""

import statistics
from collections.abc import Sequence

from tables import Table, markdown, tables_in

NOT_MEASURED = {"Remark": "Not measured"}


def _with_median(table: Table) -> Table:
    """Of each column of percentages, so that every code base counts once, whatever its size."""
    rates: dict[str, list[float]] = {}
    for row in table.values():
        for column, cell in row.items():
            if cell.endswith("%"):
                rates.setdefault(column, []).append(float(cell.removesuffix("%")))
    medians = {column: f"**{statistics.median(each):.1f}%**" for column, each in rates.items()}
    return table | {"**Median**": medians} if medians else table


def rewritten(page: str, part: str, title: str, labels: Sequence[str], measured: Table) -> str:
    """The page with new rows in the part's table. Rows that this run did not try are kept."""
    start = f"<!-- `make accuracy ONLY={part}` writes this table. -->\n\n"
    end = "\n\n<!-- Its output ends here. -->"
    head, rest = page.split(start)
    earlier, tail = rest.split(end, 1)
    kept = {
        label: {column: cell for column, cell in row.items() if cell}
        for label, row in tables_in(earlier).get(title, {}).items()
    }
    table = {label: (kept | measured).get(label, NOT_MEASURED) for label in labels}
    return head + start + shown(title, table) + end + tail


def shown(title: str, table: Table) -> str:
    return markdown(title, _with_median(table))
