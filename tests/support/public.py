"""All that is public, as lines of text, and all that a store answers."""

import runpy

import typer

from dwlineage.cli.main import app
from product import ROOT

choices_of = runpy.run_path(str(ROOT / "docs" / "generate.py"))["choices_of"]

FROZEN_FOLDER = "/srv/warehouse"  # where a frozen store has its files

_COLUMNS = """
    SELECT format('%s.%s is column %s, of type %s', attrelid::regclass, attname, attnum,
                  format_type(atttypid, NULL))
    FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
    WHERE relnamespace = 'lineage'::regnamespace AND relkind IN ('r', 'v', 'c') AND attnum > 0
"""
_ROUTINES = """
    SELECT format('lineage.%s(%s) gives %s', proname, pg_get_function_arguments(oid),
                  coalesce(pg_get_function_result(oid), 'nothing'))
    FROM pg_proc WHERE pronamespace = 'lineage'::regnamespace AND NOT starts_with(proname, '_')
"""
_RELATIONS = """
    SELECT oid::regclass::text FROM pg_class
    WHERE relnamespace IN ('lineage'::regnamespace, 'public'::regnamespace)
      AND relkind IN ('r', 'v')
"""
_CALLS = (
    "lineage.diff()",
    "lineage.column_edges_at(1)",
    "lineage.zombies(30)",
    "lineage.logic_diff(1)",
    "lineage.derivation((SELECT min(target) FROM lineage.column_edges))",
    "lineage.change_impact((SELECT min(source) FROM lineage.column_edges), 'drop')",
)


def _commands(command, name):
    yield name
    for place, parameter in enumerate(command.params):
        if parameter.hidden:
            continue
        is_option = parameter.opts[0].startswith("-")
        choices = choices_of(command, parameter)
        for word in parameter.opts if is_option else [f"argument {place + 1}"]:
            yield f"{name} {word}"
            yield from (f"{name} {word} {choice}" for choice in choices)
            yield from [f"{name} without {word}"] * (not parameter.required and not is_option)
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {word}")


def public_names(product):
    stored = {line for query in (_COLUMNS, _ROUTINES) for (line,) in product.rows(query)}
    return stored | set(_commands(typer.main.get_command(app), "dwlineage"))


def answers(product):
    """The rows of each public relation and of some calls, and of the user's own views."""
    product.connection.execute("SET TIME ZONE UTC; SET search_path = pg_catalog")
    names = [name for (name,) in product.rows(_RELATIONS)]
    query = "SELECT to_jsonb(answer) FROM {} AS answer ORDER BY 1"
    return {
        name: [row for (row,) in product.rows(query.format(name))] for name in (*names, *_CALLS)
    }
