"""Calls of routines.

Each call has locals of its own for its arguments and results, linked to the routine's. The rules
then follow a value in and out of the same call, so that two calls never mix.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from dwlineage.model import (
    BARE,
    Argument,
    Call,
    Change,
    Dynamic,
    Expression,
    Kind,
    Predicate,
    Run,
)
from dwlineage.parse.outcomes import call_of
from dwlineage.parse.tree import UNNAMED
from dwlineage.records import ALL, NEVER_KNOWN, Key, Signature
from dwlineage.resolve import supplied
from dwlineage.resolve.context import Context
from dwlineage.resolve.control import entry_table, raising_table
from dwlineage.resolve.decisions import passing_on
from dwlineage.resolve.driving import Driving
from dwlineage.resolve.findings import Recorder
from dwlineage.resolve.mappings import (
    DIRECT,
    CallLink,
    Column,
    Node,
    Table,
    Value,
    decide,
    united,
    variable_table,
)
from dwlineage.resolve.overloads import fitting_types
from dwlineage.resolve.ports import read_port
from dwlineage.resolve.relations import ORDER, Field, Open, Rows, as_value, everything_in, union_of
from dwlineage.resolve.scope import RowsOf, Scope
from dwlineage.resolve.settings import Settings
from dwlineage.resolve.signatures import Bound, is_misfit, output_variable, signatures_of
from dwlineage.resolve.structures import typed
from dwlineage.resolve.values import Values
from dwlineage.resolve.variables import Variables

ANYWHERE = "anywhere"  # the column of a result for values whose position is not known
_ONE_ROW = ("json_tuple", "parse_url_tuple")
_RESIZE = ("extend", "trim", "delete")  # methods of a collection
_MAY_PASS_DATA_ON = re.compile(r"utl_|dbms_(?!sql\.)")  # `parse.dbms_sql` has read those that do.
_SYSTEM = ("dbms_", "utl_", "xp_", "sys.", "sp_")
_IN_SYSTEM_DATABASE = re.compile(r"(?:msdb|master)\.\w*\.sp_")


def parameter_table(identity: str, position: int) -> Table:
    return variable_table(f"{identity} takes {position}")


def output_table(identity: str, position: int) -> Table:
    return variable_table(f"{identity} gives {position}")


def default_table(identity: str, position: int) -> Table:
    return variable_table(f"{identity} presumes {position}")


def status_table(identity: str) -> Table:
    """What a T-SQL procedure gives by RETURN, beside its rows."""
    return variable_table(f"{identity} ends with")


def result_table(identity: str) -> Table:
    return variable_table(f"{identity} returns")


@dataclass
class Calls:
    context: Context
    recorder: Recorder
    variables: Variables
    values: Values
    rows_of: RowsOf
    driving: Driving
    results: dict[int, Rows | None] = field(default_factory=dict)  # of this statement, by call id

    def start_script(self, path: str) -> None:
        origin = self.context.origin
        found = (path,) if path in origin.files else origin.catalog.scripts(path, origin.name)
        for script in found or [re.sub(r"^.*\$\{\w+\}/", "", path)]:
            self.recorder.note_call(Key("", "", script), "script", deduced=not found)

    def scalar(self, call: Call, scope: Scope) -> Value:
        """What a function adds to its arguments, which the expression has already."""
        rows = self._called(call, scope)
        if rows is None and len(call.name) > 1:
            return self.values.references.receiver(call.name[:-1], scope)
        if rows and any(each.returns_rows for each, _ in signatures_of(call, self.context)):
            scope.filters |= rows.filters  # In a select list, it multiplies the query's rows.
        return as_value(rows.entries) if rows else {}

    def implied(self, call: Call, scope: Scope) -> Value | None:
        """The result of what is written like a column. None if there is no such function."""
        is_function = any(each.is_function for each, _ in signatures_of(call, self.context))
        rows = self._results(call, scope) if is_function else None
        return as_value(rows.entries) if rows else None

    def rows(self, call: Call, scope: Scope) -> Rows:
        rows = self._rows(call, scope)
        may_hold_records = self.context.dialect.meaning.packages and call.name[0] != "sys"
        if rows.rest is not None and may_hold_records:  # whose type is not known
            return Rows([Open((), NEVER_KNOWN, rows.rest)], rows.filters, rest=rows.rest)
        return rows

    def _rows(self, call: Call, scope: Scope) -> Rows:
        rows = self._called(call, scope)
        signatures = [signature for signature, _ in signatures_of(call, self.context)]
        if rows is not None and (
            call.is_statement
            or all(each.readable and (each.gives_row or each.has_fields) for each in signatures)
        ):
            return rows
        # A function that is built in, scalar or not read: its arguments feed all that it gives.
        shown = Expression((), BARE, (), f"{'.'.join(call.name)}(…)", self.context.statement.line)
        given = united([self.values.value(each.value, scope) for each in call.arguments])
        if call.name == ("crosstab",):
            query = self.rows_of(Dynamic(call.arguments[0].value), scope)
            scope.filters |= query.filters
            return _crosstab(query, call.columns, scope)
        if call.is_statement:
            self._note_unknown(call)
            return Rows([])
        if rows is None and len(call.name) > 1 and call.name[0] not in ("pg_catalog", "sys"):
            self.context.doubt(f"the function {'.'.join(call.name)} is not defined in any source")
        function = call.name[-1]
        value: Value = {
            source: replace(
                way,
                tally=way.tally._replace(functions=(*way.tally.functions, function)),
                kind=max(way.kind, Kind.DERIVED),
                shown=shown,
                through=(*way.through, function),
            )
            for source, way in given.items()
        }
        fields = rows.entries if rows and rows.entries else [Field(call.name[-1], {})]
        merged = [
            each._replace(value=united([each.value, value]))
            for each in fields
            if isinstance(each, Field)
        ]
        filters = scope.filters | rows.filters if rows else scope.filters
        if any(each.returns_rows for each in signatures) or not (rows or function in _ONE_ROW):
            decide(filters, given, Predicate("join", shown.text))  # It may give any number of rows.
        return Rows([*merged], filters, rest=everything_in([*merged]))

    def _awaits_output(self, argument: Argument) -> bool:
        """A variable that has no value yet is there to be given one, even if nothing says so."""
        if argument.is_output:
            return True
        name = argument.value.bare_name
        reaching, _ = (self.variables.reaching((name,)) if name else None) or ((), ())
        return bool(reaching) and all(each.formulas == {} for each in reaching)

    def _may_change_object(self, call: Call) -> bool:
        """Is it a method of a variable, which may keep what it is given?"""
        is_method = bool(call.name[1:] and self.variables.reaching(call.name[:-1]))
        has_data = any(each.value.references for each in call.arguments)
        return is_method and has_data and call.name[-1] not in _RESIZE

    def _note_unknown(self, call: Call) -> None:
        action, title = self.context.step.action, ".".join(call.name)
        # As by INSERT … EXEC, or by EXEC @status = …
        is_kept = isinstance(action, Run) and (isinstance(action.query, Change) or action.into)
        is_system = title.startswith(_SYSTEM) or call.name[-1].startswith("xp_")
        awaited = {self._awaits_output(each) for each in call.arguments if each.value.references}
        passes_data_on = _MAY_PASS_DATA_ON.match(title) and awaited == {True, False}
        if (is_kept or True in awaited) and not (is_system or _IN_SYSTEM_DATABASE.match(title)):
            self.context.doubt(f"the procedure {title} is not defined in any source")
        elif passes_data_on or self._may_change_object(call):
            self.context.doubt(f"what {title} does with its arguments is not followed")
        if is_system:
            self.recorder.found.idle.add(self.context.statement)
        elif "${" not in call.name[-1]:
            self.recorder.note_call(self.context.first_meaning(call.name), "routine", deduced=True)

    def _called(self, call: Call, scope: Scope) -> Rows | None:
        """None if no source defines the routine. Calls inside arguments are met more than once."""
        if id(call) not in self.results:
            self._declare(call)
            setting = Settings(self.context, self.variables, self.values).called(call, scope)
            rows = None if setting is None else Rows([Field(call.name[-1], setting)])
            rows = rows or self._results(call, scope)
            if rows is None and call.name[-1] in supplied.SUPPLIED:
                rows = self._supplied(call, scope)
            self.results[id(call)] = rows
        return self.results[id(call)]

    def _supplied(self, call: Call, scope: Scope) -> Rows | None:
        context = self.context
        if code := supplied.code_of(call):
            text, database = code
            outer, context.database = context.database, database or context.database
            try:
                rows = self.rows_of(Dynamic(text), scope)
                return Rows([]) if self._gives_status(call) else rows
            finally:
                context.database = outer
        if supplied.is_unfollowed(call):
            context.doubt(f"what {call.name[-1]} runs or moves is not followed")
            return Rows([])
        return None

    def _results(self, call: Call, scope: Scope) -> Rows | None:
        fitting = signatures_of(call, self.context)
        if (call.is_statement or len(call.name) > 1) and is_misfit(call, self.context):
            self.recorder.note_misfit(f"the arguments do not fit {'.'.join(call.name)}")
        if len(fitting) > 1:
            fitting = fitting_types(fitting, lambda it: self._type_of(it, scope))
        results = [self._linked(call, signature, bound, scope) for signature, bound in fitting]
        widest = max(results, key=lambda rows: len(rows.entries), default=None)
        if widest and len(results) > 1:
            filters = set().union(*(each.filters for each in results))
            return Rows(union_of([widest, *results], by_name=False), filters)
        return widest

    def _type_of(self, argument: Argument, scope: Scope) -> str:
        """Empty if it is not known."""
        name = argument.value.copied
        if argument.data_type or not name:
            return argument.data_type
        value = self.values.value(argument.value, Scope(scope))
        match [(source, way.kind) for source, way in value.items()]:
            case [(Column(table=Table(key=Key() as key)) as column, Kind.COPY)]:
                return self.context.catalog.column_type(key, column.key)
        return "" if scope.known(name[0]) is not None else self.variables.data_type(name)

    def _declare(self, call: Call) -> None:
        context = self.context
        if context.origin.is_survey:
            site = self.driving.site(call)._replace(
                is_decided=self.variables.control.is_guarded,
                passes_errors=call is call_of(context.step) and not context.step.is_shielded,
            )
            self.recorder.found.declarations.calls.append(site)
            for argument in call.arguments if call.is_statement else ():
                self.variables.may_be_assigned(output_variable(argument))

    def _gives_status(self, call: Call) -> bool:
        """Is it T-SQL's `EXEC @status = name`?"""
        run = self.context.step.action
        is_kept = isinstance(run, Run) and run.query is call and bool(run.into)
        return is_kept and self.context.dialect.meaning.returns_status

    def _linked(self, call: Call, signature: Signature, bound: Bound, scope: Scope) -> Rows:
        origin, identity = self.context.origin, signature.identity
        number = origin.next_number()
        self.recorder.note_call(signature.key, "routine")
        self.driving.note_call(call, signature, bound)
        if signature.is_decided:
            chosen = Scope(scope)
            self.values.filter(call.conditions, chosen)
            self.variables.control.call(number, identity, entry_table(identity), chosen)
        if signature.raises:
            self.variables.control.may_raise(number, identity, raising_table(identity))

        def link(outer: Node, inner: Node, inward: bool) -> None:
            self.recorder.found.links.append(CallLink(number, identity, outer, inner, inward))

        def given_back(name: str, inner: Table) -> Value:
            outer = variable_table(origin.private(name))
            link(outer, inner, False)

            def column(key: str) -> Column:
                if key not in outer.columns:
                    link(outer.column(key), inner.column(key), False)
                return outer.column(key)

            return read_port(column)

        for position, given in self._arguments(signature, bound, scope):
            if given.filters or everything_in(given.entries):
                actual = variable_table(origin.private(signature.parameters[position].name))
                self.variables.pour(actual, given)
                inner = parameter_table(identity, position)
                link(actual, inner, True)
                for key, column in actual.columns.items():
                    link(column, inner.column(key), True)
        for position, argument in bound if call.is_statement else ():
            formal = signature.parameters[position]
            if formal.gives and (variable := output_variable(argument)):
                records = (each.names for each in signature.records if each.position == position)
                value = given_back(formal.name, output_table(identity, position))
                value = typed(value, next(records, ()))
                self.variables.assign(self.context.step, variable, Rows([Field(UNNAMED, value)]))
        if self._gives_status(call) and not signature.is_function:
            return Rows([Field(UNNAMED, given_back("status", status_table(identity)))])
        if signature.has_fields and not signature.gives_row:
            value = given_back(call.name[-1], result_table(identity))
            return Rows([Open((), NEVER_KNOWN, value)])
        names = list(self.variables.types.of_result(signature))
        is_known = bool(names)
        names = (
            [*call.columns, *names[len(call.columns) :]]
            if is_known
            else list(call.columns) or [call.name[-1]]
        )
        result = variable_table(origin.private(call.name[-1]))
        positions = [str(position) for position in range(len(names))]
        pairs = [
            (each, inner)
            for each in positions
            for inner in (each if is_known or call.columns else ALL, ANYWHERE)
        ]
        if signature.is_decided:
            self.variables.control.effects.add(result)
        inner = result_table(identity)
        link(result, inner, False)
        for outer_key, inner_key in pairs:
            link(result.column(outer_key), inner.column(inner_key), False)
        fields = [
            Field(name, {result.column(position): DIRECT})
            for name, position in zip(names, positions, strict=True)
        ]
        # A query that selects none of its columns still has a row for each of its rows.
        filters = {passing_on(result)} if signature.gives_row else set()
        rows = Rows([*fields], filters, rest=None if is_known else everything_in([*fields]))
        if signature.returns_rows:
            link(result.column(ORDER), inner.column(ORDER), False)
            rows.order = {result.column(ORDER): DIRECT}
        return rows

    def _arguments(
        self, signature: Signature, bound: Bound, scope: Scope
    ) -> Iterator[tuple[int, Rows]]:
        """What each parameter takes, by its position."""
        for position, argument in bound:
            if signature.parameters[position].takes:
                yield position, self.values.argument(argument.value, scope)
        given = {position for position, _ in bound}
        for position, formal in enumerate(signature.parameters):
            if formal.computes_default and position not in given:
                default = default_table(signature.identity, position).column(ALL)
                yield position, Rows([Field(formal.name, {default: DIRECT})])


def _crosstab(query: Rows, columns: tuple[str, ...], scope: Scope) -> Rows:
    """The query's first columns name the row. Its last two, category and value, make the rest."""
    heads = query.entries[:-2]
    cell = everything_in(query.entries[-2:])
    fields = [
        Field(name, everything_in([heads[n]]) if n < len(heads) else cell)
        for n, name in enumerate(columns)
    ]
    return Rows([*fields], scope.filters)
