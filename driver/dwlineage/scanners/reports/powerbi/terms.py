"""What the parts of a DAX formula stand for, and the ways in which they are put together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from dwlineage.model import Kind, Role
from dwlineage.scanners.reports.powerbi.fields import Column, Uses


@dataclass(frozen=True)
class Term:
    """What a part of a formula stands for, be it a value or a table."""

    uses: Uses = field(default_factory=dict)
    columns: Mapping[Column, Uses] = field(default_factory=dict)
    chosen_by: Uses = field(default_factory=dict)  # what decides a table's rows


def united(parts: Iterable[Uses]) -> Uses:
    found: Uses = {}
    for name, use in (each for part in parts for each in part.items()):
        if held := found.get(name):
            through = tuple(each for each in use.through if each in held.through)
            role, kind = min(use.role, held.role), max(use.kind, held.kind)
            use = use._replace(role=role, kind=kind, through=through)
        found[name] = use
    return found


def passed_through(uses: Uses, function: str, kind: Kind = Kind.DERIVED) -> Uses:
    around = (function,) if function else ()
    return {
        name: use._replace(kind=max(use.kind, kind), through=(*around, *use.through))
        for name, use in uses.items()
    }


def as_conditions(terms: Iterable[Term]) -> Uses:
    uses = united(each.uses for each in terms)
    return {
        name: use._replace(role=Role.CONDITION) for name, use in passed_through(uses, "").items()
    }


def side_by_side(terms: Sequence[Term]) -> Term:
    tables = [each.columns for each in terms if each.columns]
    return Term(
        united(each.uses for each in terms),
        tables[0] if len(tables) == 1 else {it: each[it] for each in tables for it in each},
        united(each.chosen_by for each in terms),
    )


def narrowed(term: Term, tests: Sequence[Term]) -> Term:
    tested = as_conditions(tests)
    return Term(united([term.uses, tested]), term.columns, united([term.chosen_by, tested]))


def stacked(terms: Sequence[Term]) -> Term:
    """By position, under the names of the first."""
    whole, arms = side_by_side(terms), [list(each.columns.values()) for each in terms]
    columns = {
        column: united(arm[place] for arm in arms if place < len(arm))
        for place, column in enumerate(terms[0].columns)
    }
    return Term(whole.uses, columns, whole.chosen_by)
