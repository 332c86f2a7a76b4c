"""The lists from which dynamic SQL takes its names: `names[2]`, `pairs[i][1]`, a loop's entry.

A subscript is carried down through the variables to the place where the list is spelled, and only
the entries that it can mean are folded.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple, TypeGuard

from dwlineage.catalog.arguments import ENTRY_FIELD
from dwlineage.dialects import words
from dwlineage.model import Formula, Inner, Name, Operation, Variable
from dwlineage.parse.formulas import ANY_ENTRY, list_in
from dwlineage.resolve.flow import Assignment, Environment
from dwlineage.strings.built import EMPTY, Built, hole
from dwlineage.strings.nulls import one_of
from dwlineage.strings.readings import applied

Lookup = Callable[[Name, Environment], tuple[tuple[Assignment, ...], Name] | None]

SPLITTING = words("split string_split string_to_array")
JOINING_LISTS = words("array_append array_cat array_concat array_prepend")
_NOT_KNOWN = Built.at(hole(""))


class Subscript(NamedTuple):
    position: int | None  # from 1; None if it may be any
    branch: Hashable  # Lists that are read with one counter give like with like.
    inner: Subscript | None  # that follows it, if the entry is a list too

    @property
    def is_fixed(self) -> bool:
        return self.position is not None or bool(self.inner and self.inner.is_fixed)

    @property
    def field(self) -> str:
        return "any_entry" if self.position is None else f"entry_{self.position}"


class Entry(NamedTuple):
    formula: Formula
    environment: Environment


def entry_named(field: str, array: Formula) -> Formula | None:
    """What `Subscript.field` means. None for any other field."""
    found = ENTRY_FIELD.fullmatch(field)
    return Operation("element", (array, found["position"] or ANY_ENTRY)) if found else None


def looped_over(formula: Formula | None) -> Formula | None:
    """The list in `unnest(list)`. Any other formula is itself."""
    if isinstance(formula, Operation) and formula.arguments[1:] == (ANY_ENTRY,):
        return formula.arguments[0]
    return formula


@dataclass
class Lists:
    value: Callable[[Formula | None, Environment, Hashable], Built | None]
    lookup: Lookup
    to_split: Callable[[Built], Built]  # a text, with as much known of it as can be

    def entries(self, formula: Formula | None, environment: Environment) -> list[Entry] | None:
        """All of them in order. None unless the code spells the list, and in one way only."""
        if isinstance(formula, Variable):
            reaching, members = self.lookup(formula.name, environment) or ((), ())
            if len(reaching) != 1 or members or reaching[0].adds:
                return None
            given = list((reaching[0].formulas or {}).values())
            return self.entries(given[0], reaching[0].environment or {}) if given else None
        formula = list_in(formula) if _spells_a_list(formula) else formula
        if not (isinstance(formula, Operation) and self._is_list(formula, environment, set())):
            return None
        if formula.function == "list":
            return [Entry(each, environment) for each in formula.arguments]
        if formula.function not in ("||", *JOINING_LISTS):
            return None
        parts = [self._added(each, environment) for each in formula.arguments]
        return None if None in parts else [entry for part in parts for entry in part or ()]

    def _added(self, formula: Formula, environment: Environment) -> list[Entry] | None:
        if self._is_list(formula, environment, set()):
            return self.entries(formula, environment)
        return [Entry(formula, environment)] if isinstance(formula, str) else None

    def element(
        self, element: Operation, environment: Environment, chooser: Hashable
    ) -> Built | None:
        array, index = element.arguments
        inner = chooser if isinstance(chooser, Subscript) else None
        loop = chooser if chooser and not inner else id(element)
        position = int(index) if isinstance(index, str) and index.isdecimal() else None
        counter = self.lookup(index.name, environment) if isinstance(index, Variable) else None
        branch = counter[0][-1] if counter else loop if index == ANY_ENTRY else repr(index)
        return self.value(array, environment, Subscript(position, branch, inner))

    def entry(
        self, formula: Formula | None, environment: Environment, at: Subscript
    ) -> Built | None:
        """Of a formula that is no variable."""
        if (entries := self.entries(formula, environment)) is not None:
            return self._picked(entries, at)
        function, arguments = formula if isinstance(formula, Operation) else ("", ())
        if isinstance(formula, Operation) and function == "element":
            return self.element(formula, environment, at)
        if function in ("either", "coalesce", "if"):
            arms = arguments[1:] if function == "if" else arguments
            return one_of(id(formula), [self.value(each, environment, at) for each in arms])
        if function in SPLITTING and arguments[1:]:
            text, separator = (self.value(it, environment, None) or EMPTY for it in arguments[:2])
            return self._split(text, separator, at)
        if function == "array" or isinstance(formula, Inner):
            return self.in_cell(self.value(formula, environment, None) or EMPTY, at)
        if at.is_fixed:
            return _NOT_KNOWN
        if function not in ("||", *JOINING_LISTS):
            return self.value(formula, environment, None)
        parts = [
            self.value(each, environment, at if self._is_list(each, environment, set()) else None)
            for each in arguments
        ]
        is_list = self._is_list(formula, environment, set())
        return one_of(id(formula), parts) if is_list else _NOT_KNOWN

    def in_cell(self, cell: Built, at: Subscript) -> Built:
        """A query gives a list as one text, with commas."""
        return self._split(cell, Built.at(","), at)

    def _split(self, whole: Built, mark: Built, at: Subscript) -> Built:
        def picked(text: Built, separator: Built) -> Built | None:
            if not (text.known and separator.known and separator.value):
                return _NOT_KNOWN
            spelled = self.entries(text.value, {}) if separator.value == "," else None
            cut = [Entry(each, {}) for each in text.value.split(separator.value)]
            return self._picked(spelled or cut, at)

        return applied(picked, self.to_split(whole), self.to_split(mark))

    def _picked(self, entries: list[Entry], at: Subscript) -> Built | None:
        if at.position is None:
            return one_of(at.branch, [self.value(*each, at.inner) for each in entries])
        if 0 < at.position <= len(entries):
            return self.value(*entries[at.position - 1], at.inner)
        return _NOT_KNOWN

    def _is_list(
        self, formula: Formula | None, environment: Environment, seen: set[Assignment]
    ) -> bool:
        """`||` joins lists as well as strings."""
        if isinstance(formula, Operation):
            if formula.function == "||":
                return any(self._is_list(each, environment, seen) for each in formula.arguments)
            return formula.function in ("list", "array", *SPLITTING, *JOINING_LISTS)
        if not isinstance(formula, Variable):
            return _spells_a_list(formula)
        reaching, _ = self.lookup(formula.name, environment) or ((), ())
        new = [each for each in reaching if each not in seen]
        seen.update(new)
        return any(
            each.adds or self._is_list(given, each.environment or {}, seen)
            for each in new
            for given in (each.formulas or {}).values()
        )


def _spells_a_list(formula: Formula | None) -> TypeGuard[str]:
    return isinstance(formula, str) and formula.startswith("{") and formula.endswith("}")
