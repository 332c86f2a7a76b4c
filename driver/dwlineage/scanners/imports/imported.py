"""Lineage that a file states, rather than code that has it: what matrices and events share."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from dwlineage.dialects import DIALECTS, words
from dwlineage.errors import UnreadableError
from dwlineage.model import BARE, Kind, Role, Tally
from dwlineage.records import ALL, Place, Use, Value
from dwlineage.scan.secrets import without_secrets
from dwlineage.scanners.shared.package import Step
from dwlineage.scanners.shared.sql_values import sql_values
from dwlineage.scanners.shared.values import field, name_parts

# A file does not say what dialect its expressions are in. Together, these read most of them.
_DIALECTS = ("tsql", "postgres", "mysql", "oracle")
_CLOCKS = words("sysdate systimestamp")
_FINEST = 10**9  # The store counts components in 32 bits.


class End(NamedTuple):
    place: Place
    column: str = ""  # none: the table or file itself


class Way(NamedTuple):
    """One source of a column. What is None is not stated."""

    source: End
    kind: Kind | None = None
    role: Role | None = None
    weight: float | None = None


def tally_of(weight: float) -> Tally:
    """Components that give this weight, since the store derives every weight from its counts."""
    share = Fraction(max(weight, 1 / _FINEST)).limit_denominator(_FINEST)
    return Tally(share.numerator, share.denominator - share.numerator)


def _named(parts: tuple[str, ...]) -> Value | None:
    return None if parts[-1] in _CLOCKS else field("", ".".join(f'"{part}"' for part in parts))


@lru_cache(maxsize=256)
def parsed(text: str, is_condition: bool = False) -> list[Value]:
    """An expression, or a condition's operands, with each name for a field. Prose gives none."""
    code = text.lstrip("= ")
    dialects = ("postgres",) if "::" in code else _DIALECTS  # T-SQL would take a cast for a call.
    for name in dialects if code else ():
        with suppress(UnreadableError):
            return sql_values(code, DIALECTS[name], _named, is_condition=is_condition)
    return []


def _uses_of(source: End, expression: Value) -> list[Use]:
    column = source.column.lower()
    return [use for use in expression.uses if name_parts(use.field)[-1] == column]


class Stated:
    """All that is stated of one target, which becomes one stage."""

    def __init__(self, target: Place) -> None:
        self.target = target
        self.fields: dict[tuple[str, Value], None] = {}
        self._filters: dict[Value, None] = {}
        self._aliases: dict[Place, str] = {}

    def read(self, place: Place) -> str:
        """A table none of whose columns is used is itself a filter."""
        with_fields = place._replace(kind="file")
        if place.kind == "whole_file" and with_fields in self._aliases:
            place = with_fields
        return self._aliases.setdefault(place, str(len(self._aliases)))

    def assign(self, column: str, ways: list[Way], text: str, line: int) -> None:
        """The weight is the stated one, else the expression's, else that of one function."""
        expression = next(iter(parsed(text)), Value(text, line, ()))
        is_code = all(_uses_of(way.source, expression) for way in ways)
        for source, kind, role, weight in ways:
            name = source.column or ALL
            if is_code:
                uses, tally = _uses_of(source, expression), expression.tally
            else:
                is_copy = len(ways) == 1 and not text if kind is None else kind == Kind.COPY
                uses = [Use("", name, Role.VALUE, Kind.COPY if is_copy else Kind.DERIVED)]
                tally = BARE if is_copy else Tally(len(ways), constants=1)
            alias = self.read(source.place)
            uses = [
                Use(
                    alias,
                    name,
                    use.role if role is None else role,
                    use.kind if kind is None else kind,
                    use.through,
                )
                for use in uses
            ]
            tally = tally if weight is None else tally_of(weight)
            value = Value(without_secrets(text) or name, line, tuple(uses), tally)
            self.fields[column or ALL, value] = None

    def filter(self, source: End, line: int, text: str = "", weight: float | None = None) -> None:
        alias = self.read(source.place)
        if not source.column:
            return
        operands = parsed(text, is_condition=True)
        tallies = [each.tally for each in operands if _uses_of(source, each)] or [BARE]
        for tally in tallies if weight is None else [tally_of(weight)]:
            self._filters[field(alias, source.column, line)._replace(tally=tally)] = None

    def write(self, step: Step) -> None:
        inputs = {alias: place for place, alias in self._aliases.items()}
        step.write(self.target, list(self.fields), inputs=inputs, filters=self._filters)


def title(places: Iterable[Place]) -> str:
    return ", ".join(".".join(place.name) for place in places)
