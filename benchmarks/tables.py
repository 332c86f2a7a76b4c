"""Write Markdown tables, and read them back."""

import re

Table = dict[str, dict[str, str]]  # by a row's first cell, then by column


def markdown(title: str, table: Table) -> str:
    columns = list(dict.fromkeys(column for row in table.values() for column in row))
    rows = [[name, *(row.get(column, "") for column in columns)] for name, row in table.items()]
    lines = [[title, *columns], ["---"] * (1 + len(columns)), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def tables_in(text: str) -> dict[str, Table]:
    tables = {}
    for block in re.findall(r"(?:^\|.*\n?)+", text, re.MULTILINE):
        (title, *columns), _, *rows = (
            [cell.strip() for cell in line.split("|")[1:-1]] for line in block.splitlines()
        )
        tables[title] = {name: dict(zip(columns, cells, strict=True)) for name, *cells in rows}
    return tables
