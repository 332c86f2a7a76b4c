"""What a name in a query refers to: a column or a variable, or in FROM a relation."""

from collections.abc import Callable
from dataclasses import dataclass

from dwlineage.catalog.names import plain
from dwlineage.functions import NILADIC
from dwlineage.model import BARE, Argument, Call, Expression, Member, Name, Reference
from dwlineage.records import ALL
from dwlineage.resolve.columns import Columns
from dwlineage.resolve.conditions import read_again
from dwlineage.resolve.context import Context
from dwlineage.resolve.findings import Recorder
from dwlineage.resolve.mappings import Reading, Value, blurred, member_of, united
from dwlineage.resolve.names import Names
from dwlineage.resolve.relations import (
    Open,
    Record,
    Relation,
    Rows,
    Stored,
    everything_in,
    spread,
)
from dwlineage.resolve.scope import Entry, Scope
from dwlineage.resolve.structures import fields_of
from dwlineage.resolve.variables import Variables


@dataclass
class References:
    context: Context
    names: Names
    columns: Columns
    variables: Variables
    recorder: Recorder
    implied: Callable[[Call, Scope], Value | None]  # the result of a call without parentheses

    def relation(self, name: Name, scope: Scope) -> Relation:
        """What a name in FROM reads: a CTE, a trigger's rows, a variable or a table."""
        if len(name) == 1 and (cte := scope.cte(name[0])):
            return read_again(cte, lambda old: Reading(dict(old.conditions), old.is_closed))
        if row := self._trigger_rows(name):
            return row
        is_variable = name[0][:1] in (":", "@") and not self.names.temporaries.own(name)
        if is_variable and (fields := self.variables.fields(name)):
            return Rows(fields, rest=self.variables.value(name))
        if is_variable and self.context.dialect.meaning.packages:  # TABLE(a column or a function)
            value = self._unqualified(name[0][1:], scope, False) or {}
            return Rows(fields_of(value), rest=value)
        tables, created = self.names.shards(name) or self.names.tables(name), self.context.created
        is_view = created and created.kind == "view"  # which reads nothing until it is used
        return self.recorder.stored(tables) if is_view else self.recorder.read(tables)

    def file(self, path: str) -> Stored:
        return self.recorder.read([self.names.file(path)])

    def target(self, name: Name) -> Stored:
        """What a statement writes under this name."""
        return self._trigger_rows(name) or self.recorder.stored(self.names.tables(name))

    def _trigger_rows(self, name: Name) -> Stored | None:
        row = self.variables.rows.get(name[0]) if len(name) == 1 else None
        return row and self.recorder.stored(row.tables)

    def value(
        self, name: Name, scope: Scope, in_filter: bool, is_quoted: bool = False
    ) -> Value | None:
        """None for a function that is written without parentheses."""
        if len(name) > 1:
            return self._qualified(name, scope, in_filter)
        return self._unqualified(name[0], scope, in_filter, is_quoted)

    def _qualified(self, name: Name, scope: Scope, in_filter: bool) -> Value | None:
        for length in range(len(name) - 1, 0, -1):  # What follows the column is a field of it.
            if (relation := scope.relation(name[:length])) is not None:
                if name[length] == ALL:
                    return Record(relation.fields())
                column = self._column_or_call(relation, name[:length], name[length], scope)
                return self._member(column, name[length + 1 :])
        if (variable := self.variables.value(name)) is not None:
            return variable
        outer: Scope | None = scope
        while outer is not None:
            if (structure := outer.known(name[0])) is not None:
                return self._member(structure, name[1:])
            outer = outer.parent
        if self.context.dialect.meaning.implicit_joins:
            joined = self.relation(name[:-1], scope)
            scope.filters |= joined.filters
            scope.entries.append(Entry(name[:-1], joined))
            return self.columns.column_of(joined, name[-1])
        if self.context.dialect.meaning.struct_columns:
            if scope.opens(name[0]):
                return self._unqualified(name[0], scope, in_filter)
            if (field := self._element_field(name[0], scope, [])) is not None:
                return self._member(field, name[1:])
        if name[0].startswith(("dbms_", "utl_", "odciconst", "@@")):
            return None
        if (result := self._bare_call(name, scope)) is not None:
            return result
        if name[0] in self.context.dialect.meaning.pseudo_columns.split():
            return None
        self.context.doubt(f"{'.'.join(name)} belongs to no table or variable here")
        return {}

    def receiver(self, name: Name, scope: Scope) -> Value:
        """What stands before a call that no source defines, if that is a method of a value."""
        is_column = scope.relation(name[:-1]) if name[1:] else scope.known(name[0])
        if is_column is None and not (name[0][:1] == "@" and self.variables.reaching(name)):
            return {}
        return blurred(self.value(name, scope, False) or {})

    def _column_or_call(
        self, relation: Relation, alias: Name, name: str, scope: Scope
    ) -> Value | None:
        if found := relation.known(name):
            return found.value
        if self.context.dialect.meaning.functions_as_fields and not relation.opens():
            line = self.context.statement.line  # `row.f` may mean `f(row)`.
            row = Expression((Reference((*alias, ALL)),), BARE, (), ".".join(alias), line)
            if (result := self.implied(Call((name,), (Argument(row),)), scope)) is not None:
                return result
        return self.columns.column_of(relation, name)

    def _bare_call(self, name: Name, scope: Scope) -> Value | None:
        may_be_call = self.context.dialect.meaning.calls_without_parentheses
        return self.implied(Call(name), scope) if may_be_call else None

    def _member(self, value: Value | None, members: Name) -> Value | None:
        if members and isinstance(value, Record):
            member = self.columns.column_of(Rows(value.fields, rest=value), members[0])
            return self._member(member, members[1:])
        if members and value and members[0] != ALL:
            return self._member(member_of(value, Member(plain(members[0]))), members[1:])
        return value

    def _unqualified(
        self, name: str, scope: Scope, in_filter: bool, is_quoted: bool = False
    ) -> Value | None:
        if not name:
            if not self.context.dialect.meaning.empty_name_is_string:
                self.context.doubt("a quoted name is empty")
            return {}
        if name == ALL:
            while not scope.entries and scope.parent is not None:  # as inside struct(*)
                scope = scope.parent
            return Record(scope.star())
        if self.context.dialect.variables_first or self.context.variables_first or name[0] in "@:$":
            if (variable := self.variables.value((name,))) is not None:
                return variable
            if name[0] in "@:$":
                return self._without_value(name, scope)
        opens: list[Open] = []
        outer: Scope | None = scope
        while outer is not None:
            found = outer.known(name)
            if found is None and name in outer.outputs and not self._hides_alias(name, outer):
                found = outer.outputs[name]
                if not in_filter and outer.opens(name):  # A column of that name would go first.
                    self.recorder.note_guessed(found)
            if found is None and outer.operands and (owner := self._owner(name, outer, opens)):
                found = self.columns.column_of(owner, name)
            if found is not None:
                # The innermost table wins if it has the column, and here we cannot be sure.
                if opens and (not in_filter or self.columns.seen_in(opens, name)):
                    return self.columns.deduced(opens, name, is_sure=False)
                return found
            opens = opens or outer.opens(name)
            outer = outer.parent
        may_be_variable = not (opens and self._needs_colon())
        variable = self.variables.value((name,)) if may_be_variable else None
        if variable is not None and not (opens and self.variables.is_first_assigned(name)):
            return variable
        if name in NILADIC[self.context.dialect.name] and not (is_quoted and opens):
            return None
        whole_row = scope.relation((name,))
        if whole_row is not None and (self.context.dialect.meaning.whole_rows or not opens):
            return Record(whole_row.fields())
        if not opens or (name == "column_value" and any(it.relation.rest for it in scope.entries)):
            return self._unknown(name, scope)
        field = self._element_field(name, scope, opens)
        return self._column_or_function(name, scope, opens) if field is None else field

    def _column_or_function(self, name: str, scope: Scope, opens: list[Open]) -> Value:
        """A column hides a function that needs no parentheses, and no DDL tells if there is one."""
        if (result := self._bare_call((name,), scope)) is None:
            return self.columns.deduced(opens, name)
        either = united([self.columns.deduced(opens, name, is_sure=False), result])
        self.recorder.note_candidates(either, f"{name} may be a column or a function")
        return either

    def _hides_alias(self, name: str, scope: Scope) -> bool:
        """A column goes before an entry of the select list, also where only its uses show it."""
        everywhere = self.context.dialect.aliases_everywhere
        return everywhere and bool(self.columns.seen_in(scope.opens(name), name))

    def _needs_colon(self) -> bool:
        """A function that is one query names its parameters without."""
        context = self.context
        return context.dialect.meaning.variables_need_colon and not context.is_function

    def _element_field(self, name: str, scope: Scope, opens: list[Open]) -> Value | None:
        """In `(SELECT value FROM UNNEST(params) WHERE key = 'a')` no DDL is needed to tell."""
        element = scope.known("unnest") if self.context.dialect.meaning.struct_columns else None
        if element is None or self.columns.seen_in(opens, name):
            return None
        field = member_of(element, Member(plain(name)))
        if not scope.opens(name):
            return field
        either = united([self.columns.deduced(opens, name, is_sure=False), field])
        self.recorder.note_candidates(either, f"{name} may belong to a table or to its UNNEST")
        return either

    def _owner(self, name: str, scope: Scope, nearer: list[Open]) -> Relation | None:
        """Where no definition tells, a join may: no two tables have a name that stands alone."""
        if nearer or len(scope.entries) < 2 or self.variables.value((name,)) is not None:
            return None
        return scope.owner(name)

    def _without_value(self, name: str, scope: Scope) -> Value:
        """A session's variable, a bind marker or a placeholder."""
        if name.startswith("${") and not self.context.in_dynamic_sql:
            self.context.doubt(f"{name} has no value; give it with --var")
        if name[1:].isdigit() and name[0] == "$" and self.context.dialect.meaning.column_numbers:
            position = int(name[1:])
            return everything_in([*spread(scope.star(), position, exact=False)[position - 1 :]])
        return scope.known(name) or {}

    def _unknown(self, name: str, scope: Scope) -> Value | None:
        outer: Scope | None = scope
        while outer is not None:
            for entry in outer.entries:
                if entry.relation.rest is not None:
                    return member_of(entry.relation.rest, Member(plain(name)))
            outer = outer.parent
        if (result := self._bare_call((name,), scope)) is not None:
            return result
        while not scope.entries and scope.parent is not None:
            scope = scope.parent
        stored = [
            entry.relation
            for entry in scope.entries
            if isinstance(entry.relation, Stored) and not entry.only_qualified
        ]
        tables = [table for relation in stored for table in relation.tables]
        return self.columns.undeclared(tables, name)
