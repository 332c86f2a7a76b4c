"""Write reference.md from the commands' help and the comments in the store. Run by `make docs`."""

import inspect
import os
import tempfile
from collections.abc import Iterator
from enum import EnumType
from pathlib import Path
from typing import Any, get_args, get_type_hints

import psycopg
import typer

from dwlineage.cli.main import app
from dwlineage.store import server
from dwlineage.store.connection import connect

PAGE = Path(__file__).with_name("reference.md")

_RELATIONS = """
    SELECT relname, obj_description(pg_class.oid),
           array_agg(ARRAY[attname::text, format_type(atttypid, NULL), col_description(attrelid,
               attnum)]
                     ORDER BY attnum)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0
    WHERE relnamespace = 'lineage'::regnamespace AND relkind IN ('r', 'v')
    GROUP BY pg_class.oid ORDER BY relname
"""
_ROUTINES = """
    SELECT proname, pg_get_function_arguments(oid), pg_get_function_result(oid),
        obj_description(oid)
    FROM pg_proc WHERE pronamespace = 'lineage'::regnamespace AND NOT starts_with(proname, '_')
    ORDER BY proname
"""


def _table(header: list[str], rows: list[list[str]]) -> Iterator[str]:
    for row in [header, ["---"] * len(header), *rows]:
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
    yield ""


def choices_of(command: Any, parameter: Any) -> list[str]:
    """From the function's own annotation, since Typer's classes change from release to release."""
    hint = get_type_hints(inspect.unwrap(command.callback)).get(parameter.name)
    kinds = (each for each in get_args(hint) or [hint] if isinstance(each, EnumType))
    return [choice for kind in kinds for choice in map(str, kind.__members__.values())]


def _commands(command: Any, name: str) -> Iterator[str]:
    if hasattr(command, "commands"):
        for word in command.list_commands(None):
            yield from _commands(command.commands[word], f"{name} {word}")
        return
    description, _, example = command.help.partition("Example:")
    yield from (f"### `{name}`", "", " ".join(description.split()), "")
    yield from ("```sh", example.strip(), "```", "")
    rows = []
    for parameter in command.params:
        if parameter.name != "dsn" and not parameter.hidden:
            option = parameter.opts[0] if parameter.opts[0].startswith("-") else ""
            value = parameter.metavar or ("" if option else parameter.name.upper())
            value = "|".join(choices_of(command, parameter)) or value
            value = value if option or parameter.required else f"[{value}]"
            value += "..." if parameter.nargs == -1 else ""
            rows.append([f"`{f'{option} {value}'.strip()}`", parameter.help or ""])
    yield from _table(["Argument", "Meaning"], rows) if rows else ()


def reference(connection: psycopg.Connection) -> str:
    lines = [
        "# Reference",
        "",
        "This page lists every [command](#commands), and every [view](#views-and-tables) and",
        "[function](#functions-and-procedures) in the schema `lineage`. [Terms](terms.md) explains",
        "the words that it uses. `make docs` writes it from the help texts and SQL comments.",
        "",
    ]
    lines += ["## Commands", ""]
    lines += ["`--dsn URL` names the store, before or after any command that uses one.", ""]
    lines += _commands(typer.main.get_command(app), "dwlineage")
    lines += ["## Views and tables", ""]
    for name, comment, columns in connection.execute(_RELATIONS):
        lines += [f"### `lineage.{name}`", "", comment, ""]
        lines += _table(["Column", "Type", "Meaning"], [[f"`{c}`", *rest] for c, *rest in columns])
    lines += ["## Functions and procedures", ""]
    lines += ["`node` is an object's name, or an ending that no other name has.", ""]
    for name, arguments, result, comment in connection.execute(_ROUTINES):
        call = f"lineage.{name}({arguments.replace('IN ', '')})"
        signature = f"{call}\n    RETURNS {result}" if result else f"CALL {call}"
        lines += [f"### `lineage.{name}`", "", "```sql", signature, "```", "", comment, ""]
    return "\n".join(lines)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["DWLINEAGE_HOME"] = home
        try:
            with connect(server.start()) as connection:
                PAGE.write_text(reference(connection), "utf-8")
        finally:
            server.stop()


if __name__ == "__main__":
    main()
