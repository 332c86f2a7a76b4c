"""What a load is compared with: other programs on the same statements, in a process of their own.

    baselines.py parse FOLDER                prints the seconds that sqlglot takes to parse them
    baselines.py sqlglot|sqllineage FOLDER   prints JSON: the seconds, and the column edges found

Imports and reading are not counted. Both programs are told every table's and view's columns.
"""

import json
import logging
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import sqlglot
from sqlglot import exp

Edges = set[tuple[str, str]]
Columns = dict[str, list[str]]


def statements(folder: Path) -> Iterator[str]:
    for path in sorted(folder.glob("*.sql")):
        yield from path.read_text().strip().split("\n\n")


def unwrapped(statement: str) -> list[str]:
    """Neither program reads PL/pgSQL, so a procedure's body is cut out for them."""
    if statement.startswith("create procedure"):
        return statement.partition("\nbegin\n")[2].split(";\n")[:-1]
    return [statement]


def _columns(folder: Path) -> Columns:
    found = {}
    for text in statements(folder):
        if made := re.match(r"create (table|view) (\S+)", text):
            names = r"(\w+) numeric" if made[1] == "table" else r" as (\w+_c\d+)"
            found[made[2]] = ["id"] * (made[1] == "view") + re.findall(names, text)
    return found


def _sqlglot(columns: Columns) -> Callable[[str], Edges]:
    from sqlglot.lineage import lineage
    from sqlglot.schema import MappingSchema

    nested: dict[str, dict[str, dict[str, str]]] = {}
    for name, listed in columns.items():
        holder, table = name.split(".")
        nested.setdefault(holder, {})[table] = dict.fromkeys(listed, "numeric")
    schema = MappingSchema(dict(nested), dialect="postgres")

    def edges(text: str) -> Edges:
        """Its lineage is that of a query, whose target we take from the statement around it."""
        tree = sqlglot.parse_one(text, read="postgres")
        target = tree.find(exp.Table)
        if not (target and isinstance(tree.expression, exp.Query)):
            return set()
        outputs = lineage(None, tree.expression, schema=schema, dialect="postgres")
        return {
            (
                f"{node.source.db}.{node.source.name}.{node.name.rpartition('.')[2]}",
                f"{target.db}.{target.name}.{name}",
            )
            for name, root in outputs.items()
            for node in root.walk()
            if isinstance(node.source, exp.Table)
        }

    return edges


def _sqllineage(columns: Columns) -> Callable[[str], Edges]:
    from sqllineage.core.metadata.dummy import DummyMetaDataProvider
    from sqllineage.runner import LineageRunner

    provider = DummyMetaDataProvider(columns)

    def edges(text: str) -> Edges:
        runner = LineageRunner(text, "postgres", provider, silent_mode=True)
        return {(str(path[0]), str(path[-1])) for path in runner.get_column_lineage()}

    return edges


def _lineage(read: Callable[[str], Edges], texts: list[str]) -> tuple[float, list[Edges]]:
    began, found = time.perf_counter(), []
    for text in texts:
        with suppress(Exception):  # A statement that it refuses gives no edges.
            found.append(read(text))
    return time.perf_counter() - began, found


def main() -> None:
    program, folder = sys.argv[1], Path(sys.argv[2])
    logging.disable(logging.WARNING)
    whole = list(statements(folder))
    procedures = [text for text in whole if unwrapped(text) != [text]]
    plain = [text for text in whole if unwrapped(text) == [text]]
    bodies = [part for text in procedures for part in unwrapped(text)]
    if program == "parse":
        began = time.perf_counter()
        for text in plain + bodies:
            sqlglot.parse_one(text, read="postgres")
        print(time.perf_counter() - began)
        return
    read = (_sqlglot if program == "sqlglot" else _sqllineage)(_columns(folder))
    parts = {"plain": plain, "procedures": procedures, "bodies": bodies}
    results = {name: _lineage(read, texts) for name, texts in parts.items()}
    print(
        json.dumps(
            {
                name: (seconds, list(set().union(*found)))
                for name, (seconds, found) in results.items()
            }
        )
    )


if __name__ == "__main__":
    main()
