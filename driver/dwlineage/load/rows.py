"""A resolved unit to the rows that the store takes, in COPY's text format."""

from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from dwlineage.catalog.names import number
from dwlineage.load.conditions import conditions_in, keeps_rows_together
from dwlineage.load.objects import DEDUCED, Objects
from dwlineage.load.steps import Steps
from dwlineage.model import BARE, Expression, Kind, Predicate, Statement, Tally, Trait
from dwlineage.records import ALL, Key
from dwlineage.resolve.conditions import comparable
from dwlineage.resolve.mappings import (
    RESULT,
    Assigned,
    Column,
    Filter,
    Mapping,
    Node,
    Table,
    Value,
    add_way,
    table_of,
)
from dwlineage.resolve.suspicions import Suspicions
from dwlineage.resolve.unit import Unit

TABLES = (
    "statement",
    "declaration",
    "mapping",
    "expression",
    "flow",
    "filter",
    "derivation_step",
    "condition",
    "call_link",
    "routine_result",
    "read",
    "call",
    "access",
    "dropped",
    "connection",
    "undeclared",
    "misfit",
    "dependency",
    "fragment",
    "description",
    "suspicion",
)
NULL = "\\N"
_LONGEST_EXPRESSION = 4000
_CONSTANT = f"{int(Kind.CONSTANT)}\t0\t0\t1\t0\t{{}}\t{{}}\tFalse"


class _Filter(NamedTuple):
    source_id: int
    tally: Tally = BARE
    role: str = "join"
    text: str = ""
    line: int = 0
    clause: str = ""


def _text(value: str | None) -> str:
    if value is None:
        return NULL
    if value.isprintable() and "\\" not in value:
        return value
    escaped = value.replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t")
    return escaped.replace("\r", "\\r").replace("\0", " ")


@lru_cache(maxsize=4096)
def _array(texts: tuple[str, ...]) -> str:
    quoted = ('"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"' for text in texts)
    return f"{{{_text(','.join(quoted))}}}"


def _numbers(numbers: tuple[int, ...]) -> str:
    return f"{{{','.join(map(str, numbers))}}}"


@lru_cache(maxsize=4096)
def _counts(tally: Tally) -> str:
    return (
        f"{max(tally.columns, 1)}\t{tally.constants}\t{tally.predicates}\t{_array(tally.functions)}"
    )


@lru_cache(maxsize=4096)
def _passage(kind: int, role: int, tally: Tally, through: tuple[str, ...]) -> str:
    """The cells of a flow that tell how its source reaches its target."""
    return f"{kind:d}\t{role:d}\t{_counts(tally)}\t{_array(through)}"


def _compared(mapping: Mapping) -> set[Column]:
    """The columns that tell rows apart where those that are alike become one."""
    if (mapping.updates or mapping.deletes) and not mapping.traits & (Trait.GROUPS | Trait.MIXES):
        return set()  # A row that is matched twice is changed once.
    weak = (each.source for each in mapping.filters if not each.tally)
    return {each for each in weak if isinstance(each, Column)}


class Rows:
    def __init__(self, unit: Unit, unit_id: int) -> None:
        self.unit, self.unit_id = unit, unit_id
        self.objects = Objects(unit)
        self.rows: dict[str, list[str]] = {table: [] for table in TABLES}
        self._steps = Steps(self.objects)
        self._statement_ids: dict[Statement, int] = {}
        self._guesses = unit.found.guesses()
        self._expressions: dict[tuple[str, int], int] = {}

    @cached_property
    def _filled_locals(self) -> set[Table]:
        """Those that are filled from a lasting table."""
        return {
            each.target
            for each in self.unit.found.mappings
            if not each.target.key and any(table.key for table in each.tables())
        }

    def encoded(self) -> dict[str, bytes]:
        self._statements()
        for no, mapping in enumerate(self.unit.found.mappings):
            if not mapping.is_void:
                self._mapping(no, mapping)
        self._links()
        self._reads()
        self._control_flow()
        self._connections()
        self._undeclared()
        self._misfits()
        self._dependencies()
        self._fragments()
        self._descriptions()
        self._suspicions()
        self._declarations()
        self.rows["expression"] = [
            f"{self.unit_id}\t{no}\t{line}\t{_text(text[:_LONGEST_EXPRESSION])}\n"
            for (text, line), no in self._expressions.items()
        ]
        return {table: "".join(rows).encode(errors="replace") for table, rows in self.rows.items()}

    def _statements(self) -> None:
        on_line: Counter[tuple[str, int]] = Counter()
        for statement, routine in self.unit.found.statements.items():
            place = statement.file, statement.line - self.unit.lines_above
            on_line[place] += 1
            statement_id = number(*self.unit.name, f"{self.unit.part}{place} {on_line[place]}")
            self._statement_ids[statement] = statement_id
            name = self._holder(statement, routine)
            self.rows["statement"].append(
                f"{self.unit_id}\t{statement_id}\t{_text(statement.file)}\t{statement.line}\t{_text(name)}"
                f"\t{statement.status}\t{_text(statement.error)}\t{_text(statement.sql)}"
                f"\t{statement.gist or NULL}\n"
            )

    def _holder(self, statement: Statement, routine: Key | None) -> str | None:
        job = statement.actor if statement.actor != statement.file else None
        return self.objects.routine_name(routine) if routine else job

    def _fragments(self) -> None:
        self.rows["fragment"] = [
            f"{self.unit_id}\t{each.gist}\t{each.line}\t{_text(each.file)}"
            f"\t{_text(self._holder(each, routine))}\t{_text(each.sql)}\n"
            for each, routine in self.unit.found.unlisted.items()
            if each.gist
        ]

    def _expression(
        self, expression: Expression | None, source: Node | None, statement: Statement
    ) -> int:
        if expression is not None and expression.text:
            shown = expression.text, expression.line
        else:
            shown = source.key if isinstance(source, Column) else "*", statement.line
        return self._text_no(*shown)

    def _text_no(self, text: str, line: int) -> int:
        return self._expressions.setdefault((text, line), len(self._expressions))

    def _mapping(self, no: int, mapping: Mapping) -> None:
        node_id = self.objects.id
        head = f"{self.unit_id}\t{no}"
        is_lasting = mapping.target.key is not None
        used = {table_of(source) for each in mapping.assignments for source in each.value}
        filters = self._filters(mapping, used)
        self._derivation(no, mapping)
        if not (is_lasting or used or filters or mapping.control or mapping.target.kind == RESULT):
            return
        for target_id, assigned in self._by_target(mapping).items():
            if not (is_lasting and self._is_lost(assigned, mapping.statement)):
                self._flows(head, target_id, assigned, mapping)
        reads_locals = any(each.source_id < 0 for each in filters)
        traits = mapping.traits | (Trait.GUARDED if mapping.control else 0)
        filters.update(
            self._filter(each)._replace(role="control") for each in mapping.control or ()
        )
        self.rows["filter"] += [
            f"{head}\t{source_id}\t{_counts(tally)}\t{role}"
            f"\t{self._text_no(text, line or mapping.statement.line) if text else NULL}"
            f"\t{_text(clause or None)}\n"
            for source_id, tally, role, text, line, clause in sorted(filters)
        ]
        statement_id = self._statement_ids.get(mapping.statement, 0)
        self.rows["mapping"].append(
            f"{head}\t{statement_id}\t{node_id(mapping.target)}\t{mapping.deletes}\t{reads_locals}"
            f"\t{not reads_locals and keeps_rows_together(mapping)}\t{mapping.defines}"
            f"\t{traits}\n"
        )
        if is_lasting:
            self._conditions(head, mapping)

    def _derivation(self, no: int, mapping: Mapping) -> None:
        statement_id = self._statement_ids.get(mapping.statement, 0)
        self.rows["derivation_step"] += [
            f"{self.unit_id}\t{step.no}\t{statement_id}\t{step.target_id or NULL}\t{no}"
            f"\t{self._text_no(step.text, step.line or mapping.statement.line)}\t{mapping.updates}"
            f"\t{step.kind}\t{_text(step.name)}\t{_numbers(step.inputs)}\t{_numbers(step.locals)}\n"
            for step in self._steps.of(mapping)
        ]

    def _flows(self, head: str, target_id: int, assigned: Assigned, mapping: Mapping) -> None:
        flows, statement, expression = self.rows["flow"], mapping.statement, assigned.expression
        if not assigned.value and mapping.target.key:
            expression_no = self._expression(expression, None, statement)
            flows.append(f"{head}\t{NULL}\t{target_id}\t{expression_no}\t{_CONSTANT}\n")
        written = set()
        for source, way in assigned.value.items():
            source_id = self.objects.id(source)
            if source_id not in written:
                written.add(source_id)
                expression_no = self._expression(way.shown or expression, source, statement)
                passage = _passage(way.kind, way.role, way.tally, way.through)
                is_guessed = (statement, source) in self._guesses
                flows.append(
                    f"{head}\t{source_id}\t{target_id}\t{expression_no}\t{passage}\t{is_guessed}\n"
                )

    def _conditions(self, head: str, mapping: Mapping) -> None:
        node_id = self.objects.id
        for use, column, literals, source, target in conditions_in(mapping):
            if column.table.key:
                values = tuple(comparable(each) or "" for each in literals or ())
                ends = (
                    f"{node_id(source)}\t{node_id(target)}"
                    if source and target
                    else f"{NULL}\t{NULL}"
                )
                self.rows["condition"].append(
                    f"{head}\t{use}\t{node_id(column)}\t{ends}"
                    + (
                        f"\t{NULL}\t{NULL}\n"
                        if literals is None
                        else f"\t{_array(literals)}\t{_array(values)}\n"
                    )
                )

    def _is_lost(self, assigned: Assigned, statement: Statement) -> bool:
        """A value whose sources were not found must not pass for a constant."""
        if statement.status == "parsed":
            return False
        value, expression = assigned.value, assigned.expression
        if not value:
            return expression is None or bool(expression.references)
        return all(
            table_of(each).is_unknown and table_of(each) not in self._filled_locals
            for each in value
        )

    def _by_target(self, mapping: Mapping) -> dict[int, Assigned]:
        """Several values may go into the one column `*`."""
        merged: dict[int, Assigned] = {}
        pooled: dict[int, Value] = {}
        for assigned in mapping.assignments:
            target_id = self.objects.id(assigned.target)
            if target_id in merged:
                earlier = [] if target_id in pooled else [merged[target_id]]
                together = pooled.setdefault(target_id, {})
                for part in (*earlier, assigned):
                    for source, way in part.value.items():
                        add_way(together, source, replace(way, shown=way.shown or part.expression))
                assigned = replace(assigned, value=together)
            merged[target_id] = assigned
        return merged

    def _filter(self, held: Filter) -> _Filter:
        """A column in no predicate is a key that the DDL names."""
        predicate = held.predicate or Predicate(
            "key" if isinstance(held.source, Column) else "join"
        )
        written = predicate.role, predicate.text, predicate.line, predicate.clause
        return _Filter(self.objects.id(held.source), held.tally or BARE, *written)

    def _filters(self, mapping: Mapping, used: set[Table]) -> set[_Filter]:
        """Its filter columns, the tables it only reads, and the locals whose filters it takes."""
        node_id = self.objects.id
        filters = {self._filter(each) for each in mapping.filters if each.tally}
        used = used | {table_of(each.source) for each in mapping.filters if each.tally}
        if compared := _compared(mapping):
            filters.update(
                _Filter(node_id(column), BARE, "group", "DISTINCT") for column in compared
            )
            used |= {column.table for column in compared}
        for table in {table_of(each.source) for each in mapping.filters if not each.tally} - used:
            filters.add(_Filter(node_id(table)))
            if not table.key:
                filters.update(_Filter(node_id(table.column(key))) for key in [*table.named, ALL])
        return filters | {_Filter(node_id(table)) for table in used if not table.key}

    def _links(self) -> None:
        node_id = self.objects.id
        self.rows["call_link"] = [
            f"{self.unit_id}\t{link.call}\t{number(link.routine)}\t{node_id(link.outer)}\t{node_id(link.inner)}\t{link.inward}\n"
            for link in self.unit.found.links
        ]
        self.rows["routine_result"] = [
            f"{self.unit_id}\t{self.objects.actor(routine)}\t{node_id(column)}\n"
            for table, routine in self.unit.found.results.items()
            for column in table.columns.values()
        ]

    def _reads(self) -> None:
        node_id = self.objects.id
        rows: dict[str, None] = {}
        for read in self.unit.found.reads:
            statement_id = self._statement_ids.get(read.statement)
            columns = read.columns if statement_id else []
            sources = [node_id(column) for column in columns if column.table.key]
            for target in [str(node_id(table)) for table in read.written] or [NULL]:
                head, tail = f"{statement_id}\t", f"\t{target}\t{self.unit_id}\n"
                rows |= {f"{head}{source}{tail}": None for source in sources}
        self.rows["read"] = list(rows)

    def _control_flow(self) -> None:
        objects, statement_id = self.objects, self._statement_ids.get
        calls = {
            f"{self.unit_id}\t{objects.actor(call.caller)}"
            f"\t{objects.callee(call.callee, call.kind, call.deduced, call.statement)}"
            f"\t{_text(call.statement.file)}\t{call.statement.line}": call.statement
            for call in self.unit.found.calls
        }
        self.rows["call"] = [f"{row}\t{statement_id(each, NULL)}\n" for row, each in calls.items()]
        self.rows["access"] = [
            f"{self.unit_id}\t{objects.actor(access.caller)}\t{objects.id(access.table)}"
            f"\t{access.mode}\t{statement_id(access.statement, NULL)}\n"
            for access in self.unit.found.accesses
        ]
        self.rows["dropped"] = [
            f"{self.unit_id}\t{objects.table_id(key)}\t{_text(place.file)}\t{place.line}\n"
            for key, place in self.unit.found.dropped.items()
        ]
        made = {key: place.line for key, (_, place) in self.unit.found.routines.items()}
        self.rows["dropped"] += [
            f"{self.unit_id}\t{objects.actor(key)}\t{_text(place.file)}\t{place.line}\n"
            for key, place in self.unit.found.dropped_routines.items()
            if made.get(key, 0) < place.line
        ]

    def _connections(self) -> None:
        for each, place in self.unit.found.connections.items():
            texts = (
                each.name,
                each.dialect,
                each.database,
                each.schema,
                each.mapped_by,
                place.file,
            )
            cells = (str(self.unit_id), *map(_text, texts), str(place.line))
            self.rows["connection"].append("\t".join(cells) + "\n")

    def _undeclared(self) -> None:
        rows = (
            f"{self.unit_id}\t{statement_id}\t{self.objects.id(use.column)}"
            f"\t{_text(f'{use.column.table.title}.{use.column.key}'[:800])}\n"
            for use in self.unit.found.undeclared
            if (statement_id := self._statement_ids.get(use.statement))
        )
        self.rows["undeclared"] = list(dict.fromkeys(rows))

    def _descriptions(self) -> None:
        found = self.unit.found
        self.rows["description"] = [
            f"{self.unit_id}\t{no}\t{self.objects.unmarked_id(each.subject)}\t{each.is_inline}"
            f"\t{_text(each.statement.file)}\t{each.statement.line}\t{_text(each.text or None)}\n"
            for no, each in enumerate(found.descriptions)
            if not (each.is_inline and table_of(each.subject) in found.superseded)
        ]

    def _suspicions(self) -> None:
        objects = self.objects
        for no, each in enumerate(Suspicions(self.unit.found)):
            if statement_id := self._statement_ids.get(each.statement):
                ids = tuple(sorted(set(map(objects.unmarked_id, each.objects))))
                tables, columns = each.named.tables, each.named.columns
                self.rows["suspicion"].append(
                    f"{self.unit_id}\t{no}\t{statement_id}\t{each.writes}"
                    f"\t{objects.actor(each.routine) if each.routine else NULL}\t{each.cause}"
                    f"\t{_text(each.reason)}\t{_numbers(ids)}\t{_array(tuple(sorted(tables)))}"
                    f"\t{NULL if columns is None else _array(tuple(sorted(columns)))}\n"
                )

    def _misfits(self) -> None:
        self.rows["misfit"] = [
            f"{self.unit_id}\t{statement_id}\t{_text(reason)}\n"
            for statement, reason in self.unit.found.misfits
            if (statement_id := self._statement_ids.get(statement))
        ]

    def _dependencies(self) -> None:
        node_id = self.objects.unmarked_id
        self.rows["dependency"] = [
            f"{self.unit_id}\t{statement_id}\t{node_id(each.column)}"
            f"\t{node_id(each.parent) if each.parent else NULL}"
            f"\t{node_id(each.key) if each.key else NULL}\t{each.position}\t{each.dependent.line}"
            f"\t{each.dependent.kind}\t{_text(each.dependent.name or None)}\n"
            for each in self.unit.found.dependencies
            if (statement_id := self._statement_ids.get(each.statement))
        ]

    def _declarations(self) -> None:
        self.rows["declaration"] = [
            f"{self.unit_id}\t{each.node_id}\t{each.parent_id or NULL}\t{each.precedence}"
            f"\t{each.precedence == DEDUCED}\t{each.line or NULL}\t{_text(each.name[:800])}"
            f"\t{each.kind}\t{_text(each.data_type)}\t{_text(each.file)}"
            f"\t{each.position or NULL}\n"
            for each in self.objects.declarations()
        ]
