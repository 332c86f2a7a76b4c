"""A query to its columns' sources and its filters."""

import re
from dataclasses import dataclass

from dwlineage.catalog.names import plain
from dwlineage.model import (
    BARE,
    Call,
    Cte,
    Dynamic,
    Expression,
    FileName,
    FilterRole,
    Generator,
    Item,
    Joined,
    Key,
    Kind,
    Name,
    Pivot,
    Predicate,
    Query,
    Reference,
    Select,
    Source,
    Star,
    TableName,
    Tally,
    Test,
    Trait,
    Union,
)
from dwlineage.records import NEVER_KNOWN
from dwlineage.resolve.columns import Columns
from dwlineage.resolve.conditions import apply_tests, read_again
from dwlineage.resolve.context import Context
from dwlineage.resolve.interims import as_alias, counts_rows, named, with_counted_rows
from dwlineage.resolve.mappings import (
    Column,
    Filter,
    Filters,
    Node,
    Structured,
    Value,
    blurred,
    decide,
    united,
)
from dwlineage.resolve.orders import in_order, makes_rows, multiplying, order_of_union, told_apart
from dwlineage.resolve.references import References
from dwlineage.resolve.relations import (
    Field,
    Fields,
    Open,
    Relation,
    Rows,
    everything_in,
    union_of,
)
from dwlineage.resolve.scope import Entry, RowsOf, Scope, without
from dwlineage.resolve.structures import fields_of, has_fields, typed
from dwlineage.resolve.traits import of_select
from dwlineage.resolve.values import Values
from dwlineage.resolve.variables import Variables

# Types, and the names of functions
_MAKES_MAP = re.compile(r"(?i)(?:str_to_|var_)?map(?!_(?:keys|values|entries))")
_MAKES_ARRAY = re.compile(r"(?i)\w*(?:array|split|series|sequence)|collect_|map_|flatten|slice")


@dataclass
class Queries:
    context: Context
    references: References
    columns: Columns
    variables: Variables
    values: Values
    rows_of: RowsOf

    def test(self, tests: tuple[Test, ...], scope: Scope) -> None:
        """A subquery's test of an outer column may be negated out there, so it is left out."""

        def own(name: Name) -> Value | None:
            here = Scope(None, entries=scope.entries, inner=scope.inner)
            if len(name) > 1:
                is_own = here.relation(name[:-1]) is not None
            else:
                is_sole = len(here.opens(name[0])) == 1 and scope.is_outermost()
                is_own = is_sole or here.known(name[0]) is not None
            return self.references.value(name, scope, True) if is_own else None

        apply_tests(tests, own)

    def with_ctes(self, ctes: tuple[Cte, ...], outer: Scope | None) -> Scope:
        scope = Scope(outer)
        for cte in ctes:
            scope.ctes[cte.name] = self._cte(cte, scope)
        return scope

    def _cte(self, cte: Cte, scope: Scope) -> Rows:
        if not (cte.recursive and isinstance(cte.query, Union)):
            rows = self.rows_of(cte.query, scope)
            entries = named(rows, cte.name, cte.columns).entries
            return Rows(entries, rows.filters, order=rows.order)
        self.context.traits |= Trait.MIXES
        rows = self.rows_of(cte.query.branches[0], scope).renamed(cte.columns)
        size = -1
        # Each round can only add sources, so this ends when a round adds none.
        while size < (
            size := len(rows.filters) + sum(len(everything_in([each])) for each in rows.entries)
        ):
            rows = self._with_extras(rows, cte, scope)
            scope.ctes[cte.name] = read_again(_without_fields(rows), lambda _: None)
            grown = self.rows_of(cte.query, scope)
            longest_first = sorted(grown.filters, key=_longest_first)
            shortest = {(each.source, each.predicate): each for each in longest_first}
            entries = named(grown, cte.name, cte.columns).entries
            rows = Rows(entries, set(shortest.values()))
        # Its rows come from any round, so nothing is known of them.
        return read_again(self._with_extras(rows, cte, scope), lambda _: None)

    def _with_extras(self, rows: Rows, cte: Cte, outer: Scope) -> Rows:
        scope = Scope(outer, entries=[Entry((cte.name,), rows)])
        extras = [self._field(item, scope) for item in cte.extras]
        return Rows([*rows.entries, *extras], rows.filters)

    def union(self, union: Union, outer: Scope | None) -> Rows:
        context, arms = self.context, []
        shared = together = context.traits | union.traits
        for branch in union.branches:
            context.traits = shared
            arms.append(arm := self.rows_of(branch, outer))
            arm.traits, together = context.traits, together | context.traits
        context.traits = together
        removing: Filters = set()
        for arm in (self.rows_of(query, outer) for query in union.subtracted):
            removing |= arm.filters
            for each in arm.entries:
                decide(removing, everything_in([each]), Predicate("where", "EXCEPT"))
        for arm in arms if union.traits else ():  # All but UNION ALL compare whole rows.
            removing |= told_apart(arm.entries)
        branches = [
            Rows(each.entries, each.filters | removing, traits=each.traits)
            for arm in arms
            for each in arm.branches or [arm]
        ]
        filters = removing.union(*(arm.filters for arm in arms))
        rows = Rows(union_of(arms, union.by_name), filters, None if union.by_name else branches)
        rows.order = order_of_union(union.order, rows)
        return rows

    def selected(self, select: Select, scope: Scope) -> Rows:
        if not self.context.origin.is_survey:
            self.context.traits |= of_select(select)
        for source in select.sources:
            self.add_source(source, scope)
        scope.operands = select.filters
        if select.tests:
            self.test(select.tests, scope)
        if select.assigns:
            self._carry(select.assigns, scope)
        everywhere = self.context.dialect.aliases_everywhere
        if self.context.dialect.meaning.aliases_ahead:
            self._name_ahead(select, scope)
        fields: Fields = []
        for item in select.items:
            if isinstance(item, Star):
                fields += self._star(item, scope)
            else:
                fields.append(found := self._field(item, scope))
                if item.value.tally.functions and makes_rows(item):
                    decide(scope.filters, multiplying(found.value), _as("join", item.value))
                if everywhere:
                    scope.outputs.setdefault(item.name, as_alias(found))
        self.values.filter(select.filters, scope)
        order: list[Value] = []
        if select.keys or select.late_filters:
            scope.outputs = {
                each.name: each.value for each in reversed(fields) if isinstance(each, Field)
            }
            self.values.filter(select.late_filters, scope)
            for key in select.keys:
                value = self._key(key, fields, scope)
                if key.decides_rows:
                    decide(scope.filters, value, _predicate_of(key, fields))
                if key.output_first:
                    order.append(value)
        if select.traits & Trait.DEDUPLICATES and not select.traits & Trait.GROUPS:
            scope.filters |= told_apart(fields)
        for place, each in enumerate(fields):
            if isinstance(each, Field) and each.expression and counts_rows(each.expression):
                fields[place] = with_counted_rows(each, select, scope.entries)
        return in_order(select, fields, scope, united(order))

    def _name_ahead(self, select: Select, scope: Scope) -> None:
        """Work out the entries that earlier ones use. A table's column of that name goes first."""
        items = [item for item in select.items if isinstance(item, Item)]
        waiting = {item.name: item for item in reversed(items)}

        def name_inputs_of(item: Item) -> None:
            for name in (each.name[0] for each in item.value.references if len(each.name) == 1):
                if name not in waiting or scope.known(name) is not None:
                    continue
                if scope.opens(name):
                    if all(each.name[-1] != name for each in waiting[name].value.references):
                        self.context.doubt(f"{name} may be a column or a later entry of the list")
                else:
                    name_inputs_of(later := waiting.pop(name))
                    scope.outputs[name] = self.values.value(later.value, scope)

        for item in items:
            waiting.pop(item.name, None)
            name_inputs_of(item)

    def _carry(self, assigns: tuple[Item, ...], scope: Scope) -> None:
        """Any item may see what any other assigned, in this row or an earlier one."""
        variables, has_grown = self.variables, True
        while has_grown:
            has_grown = False
            for item in assigns:
                held = variables.value((item.name,)) or {}
                given = self.values.value(item.value, scope)
                if not given.keys() <= held.keys():
                    variables.carried[item.name], has_grown = united([held, given]), True

    def _field(self, item: Item, scope: Scope) -> Field:
        value = self.values.value(item.value, scope)
        return Field(item.name, value, item.value)

    def _key(self, key: Key, fields: Fields, scope: Scope) -> Value:
        if key.value is None:
            values = [everything_in([each]) for each in fields]
            return united(
                [each for each in values if all(way.kind < Kind.AGGREGATE for way in each.values())]
            )
        if isinstance(key.value, int):
            return everything_in(fields[key.value - 1 : key.value]) if key.value > 0 else {}
        name = key.value.bare_name
        is_output_first = key.output_first or self.context.dialect.meaning.groups_by_alias
        if is_output_first and name in scope.outputs:
            return scope.outputs[name]
        return self.values.value(key.value, scope, in_filter=True)

    def _star(self, star: Star, scope: Scope) -> Fields:
        if not star.qualifier:
            fields = scope.star()
        elif (relation := scope.relation(star.qualifier)) is not None:
            fields = relation.fields()
            if star.of_record and isinstance(relation, Rows) and relation.rest and not fields[1:]:
                fields = [Open((), NEVER_KNOWN, everything_in(fields))]  # Its type is not known.
        elif (record := self.variables.fields(star.qualifier)) is not None:
            fields = record
        else:  # a column that is a structure
            fields = self._members(self.references.value(star.qualifier, scope, False) or {})
        fields = [
            each._replace(
                expression=Expression(
                    (), BARE, (), ".".join((*star.qualifier, "*")).lstrip(":"), star.line
                )
            )
            if star.line and isinstance(each, Field) and each.expression is None
            else each
            for each in fields
        ]
        if star.like is not None:
            fields = self._named_like(fields, star.like)
        for item in star.replaced:
            fields = _replaced(fields, item.name, self._field(item, scope))
        for old, new in star.renamed:
            value = self.columns.column_of(Rows(fields), old)
            fields = _replaced(fields, old, Field(new, value or {}))
        return without(fields, star.without) if star.without else fields

    def _named_like(self, fields: Fields, like: str) -> Fields:
        if any(isinstance(each, Open) for each in fields):
            self.context.doubt(f"the columns that the pattern {like} picks are not all known")
        return [
            each
            for each in fields
            if isinstance(each, Open) or re.fullmatch(like, each.name.strip('"'), re.I)
        ]

    def _members(self, structure: Value) -> Fields:
        if has_fields(structure):
            return fields_of(structure)
        data_type = next((getattr(source, "data_type", None) for source in structure), None)
        names = self.variables.types.fields(tuple(data_type.split("."))) if data_type else ()
        return fields_of(typed(structure, names))

    # FROM

    def add_source(self, source: Source, scope: Scope) -> Entry:
        if self.context.dialect.meaning.arrays_in_from:
            source = _as_array(source, scope)
        elif isinstance(source.rows, Call) and self.context.dialect.meaning.packages:
            source = self._as_collection(source, source.rows, scope)
        if isinstance(source.rows, Generator):
            relation: Relation = self._generated(source.rows, source, scope)
        else:
            relation = self._relation(source.rows, source, scope)
        name = source.rows.name if isinstance(source.rows, TableName) else ("",)
        name = (source.alias,) if source.alias else name
        if name == ("unnest",) and source.columns and not relation.known(source.columns[0]):
            name = source.columns[:1]  # It names the element, whose fields are the columns.
        if source.pivots and isinstance(source.rows, Joined) and not source.rows.sources:
            relation, scope.entries = Rows(scope.star()), []  # a PIVOT of all that came before
        for pivot in source.pivots:
            relation = self._pivoted(Entry(name, relation), pivot, scope)
            name = (pivot.alias,) if pivot.alias else name
        scope.filters |= relation.filters
        using = self._merged(source, relation, scope) if source.using or source.natural else ()
        leads = source.side == "RIGHT" and self.context.dialect.meaning.right_join_leads
        entry = Entry(name, relation, using, source.only_filters, leads)
        scope.entries.append(entry)
        return entry

    def _as_collection(self, source: Source, call: Call, scope: Scope) -> Source:
        """In `TABLE(a.b)`, what looks like a function may be a column or a variable."""
        name = call.name
        if call.arguments or len(name) < 2:
            return source
        if scope.relation(name[:-1]) is not None:
            return source._replace(rows=_elements_of(name, "column_value"))
        if self.variables.reaching(name):
            return source._replace(rows=TableName((f":{name[0].lstrip(':')}", *name[1:])))
        return source

    def _generated(self, generator: Generator, source: Source, scope: Scope) -> Rows:
        rest = self.values.value(generator.rest, scope) if generator.rest else None
        decide(scope.filters, multiplying(rest or {}), _as("join", generator.rest))
        fields: Fields = [self._field(item, scope) for item in generator.columns]
        if generator.if_map and self.context.origin.is_survey:  # Another file may tell its type.
            return Rows([Open((), NEVER_KNOWN, rest or {})])
        if generator.if_map and self._is_map(rest or {}):
            fields = [self._field(item, scope) for item in generator.if_map]
        first = everything_in(fields[:1])
        is_record = isinstance(first, Structured) and first.shape.is_ordered
        if generator.spreads == "always" or (generator.spreads == "if a record" and is_record):
            rows = Rows([*fields_of(first), *fields[1:]], rest=rest)
            names_the_record = source.columns[:1] == (source.alias,)
            names_the_record |= self.context.dialect.meaning.arrays_in_from
            return rows if names_the_record else rows.renamed(source.columns)
        return named(Rows(fields, rest=rest), source.alias or "", source.columns)

    def _is_map(self, exploded: Value) -> bool:
        """By the function that makes what is exploded, or else by its column's type."""
        makers = {
            way.through[1] if way.through[1:] else self._type_of(source)
            for source, way in exploded.items()
        }
        if makers and all(map(_MAKES_MAP.match, makers)):
            return True
        if not all(map(_MAKES_ARRAY.match, makers)):
            self.context.doubt("it is not known whether a map or an array is exploded")
        return False

    def _type_of(self, source: Node) -> str:
        if isinstance(source, Column) and source.table.key:
            return source.data_type or self.context.catalog.column_type(
                source.table.key, source.key
            )
        return ""

    def _relation(
        self, rows: TableName | FileName | Joined | Query, source: Source, scope: Scope
    ) -> Relation:
        if isinstance(rows, TableName):
            return self.references.relation(rows.name, scope).renamed(source.columns)
        if isinstance(rows, FileName):
            return self.references.file(rows.path).renamed(source.columns)
        if isinstance(rows, Joined):
            inner = Scope(scope, scope.filters)
            for each in rows.sources:
                self.add_source(each, inner)
            scope.inner += inner.entries + inner.inner
            return _Join(inner).renamed(source.columns)
        sees_siblings = source.lateral or isinstance(rows, (Call, Dynamic))
        found = self.rows_of(rows, scope if sees_siblings else scope.parent)
        if isinstance(rows, Call):  # The routine's own steps tell.
            return found.renamed(source.columns)
        return named(found, source.alias or "", source.columns)

    def _names_of(self, relation: Relation) -> list[str]:
        read_before = dict(self.columns.reads)  # Listing the columns does not read them.
        names = [each.name for each in relation.fields() if isinstance(each, Field)]
        self.columns.reads.clear()
        self.columns.reads.update(read_before)
        return names

    def _in_order_of(self, relation: Relation, names: tuple[str, ...]) -> tuple[str, ...]:
        listed = [name for name in self._names_of(relation) if name in names]
        return tuple(dict.fromkeys([*listed, *names]))

    def _merged(self, source: Source, right: Relation, scope: Scope) -> tuple[Field, ...]:
        names = source.using
        if source.natural:
            names = tuple(name for name in self._names_of(_Join(scope)) if right.known(name))
            if right.opens() or scope.opens(""):
                self.context.doubt("the columns of a NATURAL JOIN are not all known")
        if len(names) > 1 and self.context.dialect.meaning.right_join_leads:
            names = self._in_order_of(right if source.side == "RIGHT" else _Join(scope), names)
        merged = []
        for name in names:
            left = scope.known(name)
            if left is None:
                left = self.columns.deduced(scope.opens(name), name) if scope.opens(name) else {}
            sides = {"LEFT": left, "RIGHT": self.columns.column_of(right, name) or {}}
            both = united(list(sides.values()))
            decide(scope.filters, both, Predicate("join", f"USING ({plain(name)})"))
            merged.append(Field(name, sides.get(source.side, both)))
        return tuple(merged)

    def _pivoted(self, entry: Entry, pivot: Pivot, outer: Scope) -> Rows:
        scope = Scope(outer.parent, set(entry.relation.filters), [entry], inner=outer.inner)
        added: Fields = [self._field(item, scope) for item in pivot.added]
        kept = without(entry.relation.fields(), pivot.consumed)
        if pivot.groups:
            keys = everything_in([each for each in kept if isinstance(each, Field)])
            decide(scope.filters, keys, Predicate("group", "PIVOT"))
            if any(isinstance(each, Open) for each in kept):
                self.context.doubt("the columns by which PIVOT groups are not all known")
        elif pivot.drops_nulls:
            decide(scope.filters, everything_in(added), Predicate("where", "UNPIVOT"))
        added = named(Rows(added), pivot.alias or "").entries
        return Rows([*kept, *added], scope.filters).renamed(pivot.columns)


class _Join(Rows):
    """Tables joined in parentheses. A column counts as read only when it is asked for."""

    __slots__ = ("_scope",)

    def __init__(self, scope: Scope) -> None:
        super().__init__([])
        self._scope = scope

    def fields(self) -> Fields:
        return self._scope.star()

    def known(self, name: str) -> Field | None:
        value = self._scope.known(name)
        return None if value is None else Field(name, value)

    def opens(self) -> list[Open]:
        return self._scope.opens("")

    def renamed(self, names: tuple[str, ...]) -> Rows:
        return Rows(self.fields()).renamed(names) if names else self


def _as_array(source: Source, scope: Scope) -> Source:
    """`FROM o.lines` gives the elements of an array if `o` is an alias."""
    name = source.rows.name if isinstance(source.rows, TableName) else ()
    if len(name) < 2 or scope.relation(name[:1]) is None:
        return source
    alias = source.alias or name[-1]
    return source._replace(rows=_elements_of(name, alias), alias=alias, columns=(alias,))


def _elements_of(column: Name, name: str) -> Generator:
    array = Expression((Reference(column, kind=Kind.DERIVED),), BARE, (), ".".join(column))
    return Generator((Item(name, array),), array, "if a record")


def _as(role: FilterRole, expression: Expression | None) -> Predicate:
    return Predicate(role, expression.text, expression.line) if expression else Predicate(role)


def _predicate_of(key: Key, fields: Fields) -> Predicate:
    """A key that is a number is shown as the entry of the select list that it means."""
    if not isinstance(key.value, int):
        return _as(key.role, key.value)
    meant = fields[key.value - 1 : key.value]
    return _as(key.role, getattr(meant[0], "expression", None) if meant else None)


def _without_fields(rows: Rows) -> Rows:
    """A round of recursion may move a source to another field, which its end does not wait for."""
    entries = [
        each._replace(value=blurred(each.value)) if isinstance(each, Field) else each
        for each in rows.entries
    ]
    return Rows(entries, rows.filters)


def _longest_first(each: Filter) -> tuple[int, tuple[str, ...], list[str]]:
    """Ties are broken too, so that every load keeps the same filter."""
    tally = each.tally or Tally()
    length = tally.constants + tally.predicates + len(tally.functions)
    return -length, tally.functions, [interim.name for interim in each.interims]


def _replaced(fields: Fields, name: str, new: Field) -> Fields:
    for position, each in enumerate(fields):
        if isinstance(each, Field) and plain(each.name) == plain(name):
            return [*fields[:position], new, *fields[position + 1 :]]
    return [*without(fields, (name,)), new]
