"""SQL inside a step of a package: run it on its connection, with its parameters, for its rows."""

from __future__ import annotations

import re
from itertools import count
from typing import TYPE_CHECKING

from dwlineage.catalog.names import plain
from dwlineage.dialects import Dialect
from dwlineage.model import Call, Node, Run
from dwlineage.parse.pieces import parse_text, steps_in
from dwlineage.parse.span import Text
from dwlineage.resolve.flow import Assignment, Environment
from dwlineage.resolve.relations import Rows, Stored, union_of
from dwlineage.resolve.variables import variable_table
from dwlineage.scan.lexer import mask
from dwlineage.scan.placeholders import fill
from dwlineage.stages import Place

if TYPE_CHECKING:
    from dwlineage.resolve.actor import Actor


def _names(written: list[str]) -> list[str]:
    """The parameters that are written `?` are p1, p2 and so on."""
    numbers = count(1)
    return [f"p{next(numbers)}" if name == "?" else name.lstrip("@:").lower() for name in written]


def _variables(dialect: Dialect, names: list[str]) -> dict[str, str]:
    """The variable that stands for each parameter."""
    if dialect.family in ("postgres", "hive"):
        return {name: f"${number}" for number, name in enumerate(names, 1)}
    sigil = "@" if dialect.family in ("tsql", "mysql", "bigquery") else ":"
    return {name: sigil + name for name in names}


def _with_variables(text: str, dialect: Dialect, variables: dict[str, str]) -> str:
    """Write each parameter as a variable of the dialect. In PostgreSQL `?` may be an operator."""
    numbers, parts, done = count(1), [], 0
    for mark in re.finditer(r"\?|(?<![:\w]):(\w+)", mask(text, dialect)):
        variable = variables.get(mark[1] or f"p{next(numbers)}")
        if variable or not (mark[1] or dialect.family == "postgres"):
            parts += [text[done : mark.start()], f" {variable or 'null'} "]
            done = mark.end()
    return "".join([*parts, text[done:]])


def _environment(actor: Actor, keys: list[str], values: list[Rows]) -> Environment:
    environment: Environment = {}
    for key, rows in zip(keys, values, strict=True):
        variable = Assignment(key, variable_table(actor.unit.private(key)), is_filled=True)
        actor.writer.fill(variable.table, rows)
        environment[key] = (variable,)
    return environment


def _missing_procedure(actor: Actor, nodes: list[Node]) -> Stored | None:
    """The result of a procedure that no source defines stands as a deduced table of its name."""
    for step in steps_in(nodes):
        match step.action:
            case Run(Call(name, is_statement=True)):
                mention = actor.mention(name)
                if not actor.catalog.routines(mention, ()):
                    title = ".".join(map(plain, name))
                    actor.doubt(f"the procedure {title} is not defined in any source")
                    table = actor.namespace.deduced(mention, mention[2][0], actor.statement)
                    return Stored([table], actor.reads)
    return None


def rows_of_sql(actor: Actor, sql: Place, bound: list[Rows], is_read: bool) -> Rows | Stored | None:
    """None if it gives no rows that we can tell. The actor must be on the SQL's connection."""
    statement, dialect, step = actor.statement, actor.dialect, actor.step
    names = _names([name for name, _ in sql.binds])
    variables = _variables(dialect, names)
    text = _with_variables(sql.name[0], dialect, variables)
    text = text if dialect.family == "postgres" else fill(text, dialect, {})
    nodes = parse_text(Text(text, dialect, statement.file, *sql.lines))
    outer = actor.flow.environment
    results: list[Rows] = []
    actor.dynamic.results, actor.is_embedded = results, True
    try:
        actor.flow.run(nodes, _environment(actor, [variables[name] for name in names], bound))
    finally:
        actor.dynamic.results, actor.is_embedded = None, False
        actor.flow.environment, actor.step, actor.dialect = outer, step, dialect
    inner = [each.statement for each in steps_in(nodes)]
    for each in inner:
        if each.error:
            is_all_lost = all(other.status == "failed" for other in inner)
            (statement.fail if is_all_lost else statement.doubt)(each.error)
    if not is_read:
        return None
    if results:
        alike = [each for each in results if len(each.entries) == len(results[0].entries)]
        filters = set().union(*(each.filters for each in alike))
        rows = Rows(union_of(alike, by_name=False), filters)
        is_closed = not rows.opens() and rows.rest is None
        return rows.renamed(sql.columns[: len(rows.entries)] if is_closed else sql.columns)
    if missing := _missing_procedure(actor, nodes):
        return missing
    if statement.status == "parsed":
        actor.doubt("the SQL gives no rows that are known")
    return None
