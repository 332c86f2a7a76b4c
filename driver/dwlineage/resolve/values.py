"""An expression to its sources, each with the way by which it reaches the result."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from dwlineage.catalog.names import plain
from dwlineage.functions import KEEP_FIELDS
from dwlineage.model import (
    BARE,
    Call,
    Expression,
    Item,
    Kind,
    Member,
    Nested,
    Predicate,
    Query,
    Reference,
    Select,
    Tally,
    Trait,
    Union,
)
from dwlineage.parse.tree import UNNAMED
from dwlineage.resolve.conditions import guarded
from dwlineage.resolve.context import Context
from dwlineage.resolve.mappings import (
    Constant,
    Filter,
    Filters,
    Structured,
    Table,
    Value,
    Way,
    Worked,
    add_way,
    blurred,
    closed,
    common_shape,
    decide,
    interims_in,
    interims_of,
    member_of,
    united,
    with_interims,
)
from dwlineage.resolve.references import References
from dwlineage.resolve.relations import Field, Record, Rows, as_value, everything_in
from dwlineage.resolve.scope import RowsOf, Scope
from dwlineage.resolve.structures import has_fields, mapped, reshaped, typed
from dwlineage.resolve.traits import of_subquery
from dwlineage.resolve.variables import Variables


class _Part(Struct, frozen=True):
    """One reference, subquery or call in an expression."""

    value: Value
    role: int
    kind: int
    through: tuple[str, ...]  # the functions around it
    is_unwritten: bool = False  # The tally leaves it out, as it does the result of a call.

    def is_argument_of(self, call: Nested) -> bool:
        through = call.around.through
        is_result = self.is_unwritten and self.through == through
        return self.through[: len(through)] == through and not is_result


def _substituted(outer: Tally, inner: Tally) -> Tally:
    """The outer expression with one of its references replaced by the inner one."""
    return Tally(
        outer.columns + inner.columns - 1,
        outer.constants + inner.constants,
        outer.predicates + inner.predicates,
        outer.functions + inner.functions,
    )


def _combined(parts: list[_Part], tally: Tally, expression: Expression) -> Value:
    value: Value = {}
    is_bare = tally == BARE
    for part in parts:
        role, kind, through = part.role, part.kind, part.through
        outer = tally._replace(columns=tally.columns + 1) if part.is_unwritten else tally
        for source, way in part.value.items():
            # A window looks at other rows than the one that a test further out lets pass.
            readings = closed(way.readings) if kind == Kind.WINDOW else way.readings
            if way.shown is None:
                way = Way(outer, role, kind, expression, through, readings)
            else:
                way = Way(
                    _substituted(outer, way.tally),
                    role or way.role,
                    max(kind, way.kind),
                    way.shown if is_bare else expression,
                    through + way.through,
                    readings,
                )
            if source in value:
                add_way(value, source, way)
            else:
                value[source] = way
    return value


def _with_fields(parts: list[_Part], tally: Tally, expression: Expression) -> Value:
    """A constant that is only named stays one. A field comes from that field of each part."""
    values = [part for part in parts if not part.role]
    held = values[0].value if len(values) == 1 else None
    if isinstance(held, Constant) and tally == BARE:
        return held
    if isinstance(held, Record):
        others = [part for part in parts if part.role]
        return mapped(
            held, lambda it: _combined([replace(values[0], value=it), *others], tally, expression)
        )
    whole = _combined(parts, tally, expression)
    if not any(isinstance(part.value, Structured) for part in parts):
        return whole

    def select(member: Member) -> Value:
        fields = [replace(part, value=member_of(part.value, member)) for part in parts]
        return _with_fields(fields, tally, expression)

    return Structured(whole, common_shape([part.value for part in parts]), select)


def _stays_apart(call: Nested) -> bool:
    """Is a field taken from its result, or the result passed on as it is?"""
    is_taken = any(each.verb == "take" for each in call.reshapes)
    return is_taken or KEEP_FIELDS.issuperset(call.around.through[:-1])


def _as_operand(query: Query) -> Query:
    """The DISTINCT of a subquery in an expression drops no row of the query around it."""
    if isinstance(query, Select) and query.traits == Trait.DEDUPLICATES:
        return dataclasses.replace(query, traits=0)
    return query


def _without_stars(query: Query) -> Query:
    """EXISTS (SELECT * …) reads no column by its star."""
    if not isinstance(query, Select):
        return query
    items = tuple(item for item in query.items if isinstance(item, Item))
    return Select(items, query.sources, query.filters, query.late_filters, query.keys)


def _keep_predicate(filters: Filters, predicate: Predicate, value: Value) -> None:
    """One that tests no column, as `count(*) > 1` does, goes with a table that is read anyway."""
    tables = (it.source for it in filters if it.tally is None and isinstance(it.source, Table))
    if table := min(tables, key=lambda each: each.title, default=None):
        filters.add(Filter(table, None, predicate, interims_of(value)))


@dataclass
class Values:
    context: Context
    references: References
    variables: Variables
    rows_of: RowsOf
    result_of: Callable[[Call, Scope], Value]

    def value(self, expression: Expression, scope: Scope, in_filter: bool = False) -> Value:
        if expression.literal is not None:
            return Constant((expression.literal,))
        value_of = self.references.value
        tally = expression.tally
        parts: list[_Part] = []
        read: list[Value] = []
        for reference in expression.references:
            found = value_of(reference.name, scope, in_filter, reference.is_quoted)
            if found is None:
                functions = (*tally.functions, reference.name[-1])
                tally = Tally(tally.columns - 1, tally.constants, tally.predicates, functions)
                continue
            read.append(found)
            if reference.reshapes or isinstance(found, Structured):
                found = self._reshaped(found, reference, reference.around.through)
            if (tests := reference.around.tests) and not isinstance(found, Structured):
                found = guarded(found, tests, lambda tested: value_of(tested, scope, in_filter))
            parts.append(_Part(found, reference.role, reference.kind, reference.around.through))
        giving_fields = []
        for nested in expression.nested:
            query, through, kind = nested.query, nested.around.through, nested.kind
            is_call = isinstance(query, Call)
            found = self._element(query) if isinstance(query, Call) else None
            # An element looks like a call, but is a variable.
            name = query.name[-1:] if isinstance(query, Call) else ()
            is_all = found is not None and tally.functions == through == name
            if is_all:
                tally, kind = BARE._replace(columns=tally.columns + 1), Kind.COPY
            if found is None:
                found = self._nested(nested, scope)
                if is_call and isinstance(found, Structured) and _stays_apart(nested):
                    giving_fields.append(nested)
            if nested.gives_values:
                read.append(found)
                outside = (
                    (*through[:-1], "row") if is_call else through
                )  # The call makes the value.
                found = self._reshaped(found, nested, outside)
                parts.append(_Part(found, nested.role, kind, through, is_call and not is_all))
        for call in giving_fields:  # The routine's body says which argument feeds which field.
            parts = [part for part in parts if not part.is_argument_of(call)]
        is_plain = all(type(part.value) in (dict, Worked) for part in parts)
        value = (_combined if is_plain else _with_fields)(parts, tally, expression)
        return with_interims(value, interims_in(read))

    def _reshaped(self, value: Value, part: Reference | Nested, through: tuple[str, ...]) -> Value:
        if part.role and not part.reshapes:
            return blurred(value)
        return reshaped(value, through, part.reshapes, self.variables.types.fields)

    def filter(self, operands: tuple[Expression, ...], scope: Scope) -> None:
        for operand in operands:
            value = self.value(operand, scope, in_filter=True)
            decide(scope.filters, value, operand.predicate)
            if not value and operand.predicate:
                _keep_predicate(scope.filters, operand.predicate, value)

    def argument(self, value: Expression, outer: Scope) -> Rows:
        if table := self.variables.table(value):
            return Rows(table)
        scope = Scope(outer)
        given = self.value(value, scope)
        name = UNNAMED if isinstance(given, Structured) else value.bare_name
        return Rows([Field(name, given)], scope.filters)

    def _element(self, call: Call) -> Value | None:
        """PL/SQL writes an element of a collection as a call: v(i), v(i).field."""
        return self.variables.value(call.name) if self.context.dialect.meaning.packages else None

    def _nested(self, nested: Nested, scope: Scope) -> Value:
        context, query = self.context, nested.query
        outer, context.traits = context.traits, 0
        if isinstance(query, Call):
            value = self._constructed(query, scope)
            value = self.result_of(query, scope) if value is None else value
            context.traits = outer
            return value
        query = _as_operand(query) if nested.gives_values else _without_stars(query)
        rows = self.rows_of(query, scope)
        scope.filters |= rows.filters
        if isinstance(query, Union) and query.traits and not nested.gives_values:
            decide(scope.filters, everything_in(rows.entries), Predicate("where", "EXISTS"))
        context.traits = outer | of_subquery(context.traits)
        return as_value(rows.entries) if nested.gives_values else {}

    def _constructed(self, call: Call, scope: Scope) -> Value | None:
        """PL/SQL makes an object or a collection by calling its type."""
        has_types = self.context.dialect.meaning.packages
        if not (has_types and (names := self.variables.types.fields(call.name))):
            return None
        values = [self.value(each.value, scope) for each in call.arguments]
        if all(map(has_fields, values)):
            return typed(united(values), names)
        if len(values) != len(names):
            return None
        given = (plain(each.name or name) for each, name in zip(call.arguments, names, strict=True))
        by_name = dict(zip(given, values, strict=True))
        return Record([Field(name, by_name.get(name, {})) for name in names])
