"""The steps by which a unit's mappings compute their columns, each listed once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeGuard

from msgspec import Struct

from dwlineage.catalog.names import plain
from dwlineage.load.objects import Objects
from dwlineage.model import BARE, Expression, Predicate, Trait
from dwlineage.parse.tree import UNNAMED
from dwlineage.resolve.interims import COUNTED_ROWS
from dwlineage.resolve.mappings import (
    RESULT,
    Assigned,
    Column,
    Filter,
    Interim,
    Mapping,
    Node,
    interims_of,
    table_of,
)


class DerivationStep(Struct, frozen=True, gc=False):
    """A row of the table of that name."""

    no: int
    name: str | None
    kind: str
    text: str
    line: int
    inputs: tuple[int, ...]
    target_id: int | None = None
    locals: tuple[int, ...] = ()


class Steps:
    def __init__(self, objects: Objects) -> None:
        self._objects, self._node_id = objects, objects.id
        self._numbers: dict[Interim, int] = {}
        self._count = 0

    def of(self, mapping: Mapping) -> Iterator[DerivationStep]:
        """A lasting column that is filled in one step needs none: its flows say it all."""
        if not mapping.traits & Trait.DECIDES:
            yield from self._filters(mapping)
        if mapping.target.kind == RESULT:
            yield from self._results(mapping)
            return
        is_lasting = mapping.target.key is not None
        for assigned in mapping.assignments:
            value = assigned.value
            if (
                not is_lasting
                or mapping.updates
                or type(value) is not dict
                or any(not table_of(each).key for each in value)
            ):
                yield from self._assignment(assigned, mapping)

    def _filters(self, mapping: Mapping) -> Iterator[DerivationStep]:
        """A predicate that tests something computed is a step, whose target is the table."""
        tests: defaultdict[Predicate, list[Filter]] = defaultdict(list)
        for each in mapping.filters:
            is_computed = each.interims or not (each.tally and table_of(each.source).key)
            if is_computed and each.predicate and each.predicate.text:
                tests[each.predicate].append(each)
        for predicate in sorted(tests, key=lambda each: (each.line, each.text, each.role)):
            found = {interim for each in tests[predicate] for interim in each.interims}
            interims = sorted(found, key=_place_of)
            yield from self._interims(interims, mapping)
            tested = (each.source for each in tests[predicate] if each.tally)
            sources = {each for each in tested if not table_of(each).key}
            yield DerivationStep(
                self._next(),
                "filter",
                "test",
                predicate.text,
                predicate.line,
                tuple(self._numbers[each] for each in interims),
                self._node_id(mapping.target),
                tuple(sorted(map(self._node_id, sources))),
            )

    def _assignment(self, assigned: Assigned, mapping: Mapping) -> Iterator[DerivationStep]:
        interims, expression = interims_of(assigned.value), _expression_of(assigned)
        is_lasting = mapping.target.key is not None
        sources = assigned.value if is_lasting else ()
        locals_read = tuple(self._node_id(each) for each in sources if not table_of(each).key)
        is_needed = (locals_read or mapping.updates) if is_lasting else expression
        if not (is_needed or interims):
            return
        yield from self._interims(interims, mapping)
        kind, text, line = _shown(expression, interims, mapping)
        if not text:
            text = ", ".join(_name_of(each) for each in assigned.value)
        name = None if is_lasting else _name_of(assigned.target)
        if routine := self._objects.unit.found.results.get(mapping.target):
            name = f"{self._objects.routine_name(routine)}()"
        if mapping.traits & Trait.DECIDES:
            name, kind = "chosen by", "test"
        inputs = tuple(self._numbers[each] for each in interims)
        target_id = self._node_id(assigned.target)
        yield DerivationStep(self._next(), name, kind, text, line, inputs, target_id, locals_read)

    def _results(self, mapping: Mapping) -> Iterator[DerivationStep]:
        """A returned column is an object, whose one step leads to the local that holds it."""
        routine = self._objects.unit.found.results[mapping.target]
        for position, assigned in enumerate(mapping.assignments, 1):
            interims, column = interims_of(assigned.value), assigned.target
            yield from self._interims(interims, mapping)
            kind, text, line = _shown(_expression_of(assigned), interims, mapping)
            name = plain(column.key) if _is_named(column) else f"column_{position}"
            yield DerivationStep(
                self._next(),
                None,
                kind,
                text or name,
                line,
                tuple(self._numbers[each] for each in interims),
                self._objects.result(routine, name, mapping.statement),
                (self._node_id(column),),
            )

    def _interims(self, last: Iterable[Interim], mapping: Mapping) -> Iterator[DerivationStep]:
        """Those that are not listed yet, each after its inputs."""
        pending = [(each, False) for each in last][::-1]
        while pending:
            interim, is_ready = pending.pop()
            if interim in self._numbers:
                continue
            if not is_ready:
                pending += [(interim, True), *((each, False) for each in reversed(interim.inputs))]
                continue
            kind, text, line = _shown(interim.expression, interim.inputs, mapping)
            kind = "rows" if interim.name == COUNTED_ROWS else kind
            inputs = tuple(self._numbers[each] for each in interim.inputs)
            no = self._numbers[interim] = self._next()
            yield DerivationStep(no, interim.name, kind, text or "*", line, inputs)

    def _next(self) -> int:
        self._count += 1
        return self._count


def _place_of(interim: Interim) -> tuple[int, str, str]:
    written = interim.expression
    return (written.line, interim.name, written.text) if written else (0, interim.name, "")


def _expression_of(assigned: Assigned) -> Expression | None:
    """A value that is handed on, as an output parameter is, may still know its expression."""
    shown = (way.shown for way in assigned.value.values())
    return next((each for each in (assigned.expression, *shown) if each and each.text), None)


def _shown(
    expression: Expression | None, inputs: tuple[Interim, ...], mapping: Mapping
) -> tuple[str, str, int]:
    """Kind, text and line. A star hands on the expression of what it stands for."""
    is_star = expression is None or any(each.expression is expression for each in inputs)
    if expression is None or is_star:
        return "copy", inputs[0].name if inputs else "", mapping.statement.line
    is_copy = expression.tally == BARE and not expression.nested
    return "copy" if is_copy else "formula", expression.text, expression.line


def _name_of(node: Node) -> str:
    table = table_of(node)
    is_scalar = table.is_variable and len(table.layout) < 2
    return f"{table.title}.{plain(node.key)}" if _is_named(node) and not is_scalar else table.title


def _is_named(node: Node) -> TypeGuard[Column]:
    return isinstance(node, Column) and node.key != UNNAMED and node.key[:1] not in ("", "\0")
