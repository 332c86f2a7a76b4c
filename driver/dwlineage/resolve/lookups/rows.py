"""Rows of strings. A cell is worked out only when it is asked for, and may be a hole."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dwlineage.catalog.names import plain
from dwlineage.model import Name
from dwlineage.resolve.flow import Environment
from dwlineage.strings.built import Built, hole


class Unanswerable(Exception):
    """The rows of a query cannot be told from the code."""


def unknown(name: str) -> Built:
    return Built.at(hole(name))


@dataclass(slots=True, eq=False)
class Row:
    names: Sequence[str]
    _cell: Callable[[int], Built]
    is_open: bool = False  # It may have other columns.
    origins: tuple[object, ...] = ()  # tell it from the other rows of its table or join

    @staticmethod
    def of(cells: Mapping[str, Built], origin: object) -> Row:
        return Row(list(cells), list(cells.values()).__getitem__, True, (origin,))

    def at(self, position: int) -> Built:
        return self._cell(position) if position < len(self.names) else unknown("")

    def cells(self) -> tuple[Built, ...]:
        return tuple(map(self._cell, range(len(self.names))))

    def named(self, name: str) -> Built:
        return self.at(self.names.index(name)) if name in self.names else unknown(name)

    def renamed(self, names: Sequence[str]) -> Row:
        if not names:
            return self
        renamed = [*map(plain, names), *self.names[len(names) :]]
        return Row(renamed, self.at, self.is_open, self.origins)


UNKNOWN_ROW = Row((), lambda _: unknown(""), is_open=True)  # stands for any number of rows


class View(NamedTuple):
    """What an expression can see."""

    variables: Environment
    rows: tuple[tuple[str, Row], ...] = ()  # one of each entry of FROM, with its alias
    outer: View | None = None
    ctes: Mapping[str, list[Row]] = {}
    bound: Mapping[str, Built] = {}  # the arguments, inside a function
    group: Sequence[View] = ()  # what an aggregate runs over

    def inside(self, rows: tuple[tuple[str, Row], ...]) -> View:
        return View(self.variables, rows, self, self.ctes, self.bound)

    def with_row(self, position: int, row: Row) -> View:
        rows = list(self.rows)
        rows[position] = rows[position][0], row
        return self._replace(rows=tuple(rows))

    def cell(self, name: Name) -> Built | None:
        row = self.row_with(name)
        return row.named(plain(name[-1])) if row else None

    def row_with(self, name: Name) -> Row | None:
        """None if no row is known to have the column."""
        column = plain(name[-1])
        for alias, row in self.rows:
            if plain(name[-2]) == alias if name[1:] else column in row.names:
                return row
        may_be_here = not name[1:] and any(row.is_open for _, row in self.rows)
        return self.outer.row_with(name) if self.outer and not may_be_here else None
