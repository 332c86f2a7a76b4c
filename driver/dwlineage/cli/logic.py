"""What an upstream tree tells besides its edges: inner steps, counts, updates and routines."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from dwlineage.cli.output import one_line

if TYPE_CHECKING:
    from psycopg import Connection

_WIDTH = 240
_MOST_STEPS = 12  # that are shown for one column
_STEPS = """
    SELECT step.target, step.load, step.name, step.expression, step.kind, step.is_last,
           step.updates, step.file, step.line, step.routine,
           CASE WHEN step.updates AND step.is_last THEN ARRAY(
               SELECT filter.expression FROM lineage.filters AS filter
               WHERE filter.statement_id = step.statement_id AND filter.role = 'where'
                 AND filter.expression IS NOT NULL AND filter.clause IS DISTINCT FROM 'subquery'
               GROUP BY filter.expression ORDER BY min(filter.line), filter.expression
           ) END
    FROM lineage.objects AS shown
    CROSS JOIN LATERAL lineage._derivation_steps(shown.name) AS step
    WHERE shown.name = ANY (%s) AND shown.kind IN ('column', 'result')
    ORDER BY step.target, step.step
"""
_ROUTINES = """
    SELECT statement.file, statement.line, statement.routine
    FROM lineage.statements AS statement
    WHERE statement.file = ANY (%s) AND statement.line = ANY (%s) AND statement.routine IS NOT NULL
"""

Place = tuple[str | None, int | None]


class _Step(NamedTuple):
    target: str
    load: int
    name: str
    expression: str
    kind: str
    is_last: bool
    updates: bool
    file: str
    line: int
    routine: str | None
    predicates: list[str] | None

    @property
    def place(self) -> str:
        return f"  ({self.file}:{self.line})" + (f" in {self.routine}" if self.routine else "")


class Logic:
    """The steps of the loads of some columns, as lines of text."""

    def __init__(self, steps: Iterable[_Step] = ()) -> None:
        self.routines: dict[Place, str | None] = {}
        self._steps: defaultdict[str, list[_Step]] = defaultdict(list)
        for step in steps:
            self._steps[step.target].append(step)
            self.routines[step.file, step.line] = step.routine

    @property
    def columns(self) -> list[str]:
        return list(self._steps)

    def has_step(self, column: str, expression: str) -> bool:
        return any(each.expression == expression for each in self._steps.get(column, ()))

    def inner_steps(self, column: str, shown: set[str | None]) -> list[str]:
        """Those that compute something, unless they are just the expressions that are `shown`."""
        steps = [it for it in self._steps.get(column, ()) if not it.is_last and it.kind != "copy"]
        if all(it.expression in shown or one_line(it.expression, _WIDTH) in shown for it in steps):
            return []
        lines = [
            f"{each.name}{' =' if each.kind == 'formula' else ':'}"
            f" {one_line(each.expression, _WIDTH)}{each.place}"
            for each in steps
        ]
        return _first(lines, column)

    def updates(self, column: str) -> list[str]:
        steps = (it for it in self._steps.get(column, ()) if it.is_last and it.updates)
        lines = [f"= {one_line(it.expression, _WIDTH)}{_where(it)}{it.place}" for it in steps]
        return _first(lines, column)

    def counted(self, column: str, place: Place) -> list[str]:
        """The rows that are counted by the load whose assignment stands there."""
        steps = self._steps.get(column, ())
        loads = {each.load for each in steps if each.is_last and (each.file, each.line) == place}
        rows = (each for each in steps if each.kind == "rows" and each.load in loads)
        return [one_line(each.expression, _WIDTH) for each in rows]


def logic_of(connection: "Connection", names: set[str], places: set[Place]) -> Logic:
    """`places` are those of the edges, which between tables are those of statements."""
    logic = Logic(_Step(*row) for row in connection.execute(_STEPS, [list(names)]))
    if unknown := [place for place in places - logic.routines.keys() if place[0]]:
        files, lines = (list(set(each)) for each in zip(*unknown, strict=True))
        for file, line, routine in connection.execute(_ROUTINES, [files, lines]):
            logic.routines.setdefault((file, line), routine)
    return logic


def _where(update: _Step) -> str:
    """A predicate that holds OR was the whole of its clause, so `;` keeps the clauses apart."""
    return f"  where {one_line('; '.join(update.predicates), _WIDTH)}" if update.predicates else ""


def _first(lines: list[str], column: str) -> list[str]:
    lines = list(dict.fromkeys(lines))
    if lines[_MOST_STEPS + 1 :]:
        more = len(lines) - _MOST_STEPS
        lines[:more] = [f"… {more:,} earlier steps, which lineage.derivation('{column}') lists"]
    return lines
