"""What CREATE, ALTER, DROP and TRUNCATE do to a file's tables, lasting and temporary."""

from dataclasses import dataclass

from dwlineage.catalog.names import deduced_key, exact_mention
from dwlineage.catalog.tables import TableFacts, changed
from dwlineage.dialects.lakes import LAKE
from dwlineage.model import (
    Alter,
    Alteration,
    Attach,
    ColumnDefinition,
    Create,
    CreateSchema,
    Empty,
    Expression,
    Name,
    Synonym,
    TableName,
    Write,
)
from dwlineage.records import (
    NEVER_KNOWN,
    Alias,
    Child,
    ColumnChange,
    Firing,
    Key,
    Mention,
    Trigger,
    Unknown,
)
from dwlineage.resolve.behaviours import Behaviours, mention_of
from dwlineage.resolve.context import Context
from dwlineage.resolve.findings import Descent, Recorder
from dwlineage.resolve.mappings import DIRECT, Table, Value
from dwlineage.resolve.names import Names, is_placeholder
from dwlineage.resolve.relations import Field, Rows
from dwlineage.resolve.renames import Renames
from dwlineage.resolve.scope import Entry, RowsOf, Scope
from dwlineage.resolve.values import Values
from dwlineage.resolve.writes import Writer
from dwlineage.strings.built import HOLE


@dataclass
class Ddl:
    context: Context
    names: Names
    recorder: Recorder
    values: Values
    writer: Writer
    renames: Renames
    behaviours: Behaviours
    rows_of: RowsOf

    def create(self, create: Create) -> None:
        with self.context.creating(create):
            rows = self.rows_of(create.query, None) if create.query else None
            parents = [self.names.table(name) for name in create.parents]
            layout = [entry for parent in parents for entry in parent.layout]
            hidden: list[str] = []
            for column in create.columns:
                if isinstance(column, TableName):
                    original = self.names.table(column.name)
                    layout += original.layout
                    hidden += original.hidden
                elif HOLE.fullmatch(column.name):  # It may stand for any number of columns.
                    layout.append(NEVER_KNOWN)
                else:
                    (hidden if column.is_hidden else layout).append(column.name)
            listed = [each for each in create.columns if isinstance(each, ColumnDefinition)]
            bases = self.behaviours.bases(create, tuple(each.name for each in listed))
        table = self._made(create)
        # The catalog has this very definition too, and then nothing was there before.
        is_first = table.statement is self.context.statement and self.names.namespace.holds(table)
        keeps_its_columns = create.if_missing and table.layout and not is_first
        is_variant = (
            self.context.statement.is_variant and table.statement is not self.context.statement
        )
        if table.key and not (keeps_its_columns or is_variant):
            self._replace(table, create)
        before = table.layout
        if rows is None:
            table.lay_out(list(dict.fromkeys(layout)) or [NEVER_KNOWN])
        else:
            self._fill(table, create, rows, tuple(each.name for each in listed))
        if keeps_its_columns:
            table.lay_out(before)
        elif is_variant:
            table.lay_out(list(dict.fromkeys([*table.layout, *before])))
        else:
            table.hidden = tuple(hidden)
            if hidden:
                table.lay_out([each for each in table.layout if each not in hidden])
        self.recorder.describe(table, create.description)
        for column in listed:
            self._define_column(table, column)
        self.behaviours.define(table, create, bases, adds=bool(keeps_its_columns))
        for name, parent in zip(create.parents, parents, strict=True):
            self._descend(table, create.name, parent, name, create.is_partition)
        if create.location:
            self._read_from(table, create.location)

    def _made(self, create: Create) -> Table:
        name = create.name
        if create.temporary or self.names.is_local(name):
            if not create.temporary and is_placeholder(name):
                self.names.doubt_placeholder(name)
            return self.names.temporaries.create(name, keep=create.if_missing)
        key = self.context.home(name)
        self.recorder.found.dropped.pop(key, None)
        table = self.names.namespace.current.get(key)
        if create.if_missing:
            table = self.names.namespace.at(key) or table
        if table is None:
            table = self.names.namespace.add(Table(key, ()), key)
        if table.definition is None:
            table.definition, table.statement = [], self.context.statement
            table.if_missing = create.if_missing
            if not (create.if_missing and table.in_catalog):
                table.lay_out(())
        table.if_missing &= create.if_missing
        return table

    def _replace(self, table: Table, create: Create) -> None:
        if table.kind == "view":
            for mapping in table.definition or ():
                mapping.is_void = True
        table.kind = "file" if create.name[:-1] == LAKE else create.kind
        table.definition, table.statement = [], self.context.statement
        table.retired, table.computed, table.origins = set(), set(), []

    def _fill(self, table: Table, create: Create, rows: Rows, names: tuple[str, ...]) -> None:
        if names and create.kind == "table" and self.context.dialect.meaning.create_matches_by_name:
            # MySQL matches by name, and appends the query's other columns.
            more = [each.name if isinstance(each, Field) else each.unknown for each in rows.entries]
            table.lay_out(list(dict.fromkeys([*names, *more])))
            self.writer.put(table, Write("insert", by_name=True), rows, set(), [])
            return
        mappings = self.writer.fill(table, rows, names)
        if table.definition is not None:
            table.definition += mappings

    def _define_column(self, table: Table, definition: ColumnDefinition) -> None:
        column = table.column(definition.name)
        column.data_type = definition.data_type or column.data_type
        column.statement, column.line = self.context.statement, definition.line
        self.recorder.describe(column, definition.description)
        if definition.is_identity or definition.generated:
            table.computed.add(definition.name)
        if definition.generated:
            value = self._over_row(table, definition.generated)
            self.writer.mapping(table, set()).assign(column, value, definition.generated)

    def _over_row(self, table: Table, expression: Expression) -> Value:
        entry = Entry((table.key.name if table.key else "",), self.recorder.stored([table]))
        return self.values.value(expression, Scope(None, entries=[entry]))

    def _descend(
        self, child: Table, name: Name, parent: Table, parent_name: Name, is_partition: bool
    ) -> None:
        context = self.context
        self.writer.feed(child, parent)
        if child.key and parent.key and not context.is_void:
            known = Child(mention_of(child, name, context), is_partition)
            self.behaviours.attach(mention_of(parent, parent_name, context), known)
            keys = self.behaviours.partition_key(parent)
            self.recorder.found.descents.append(Descent(child, parent, keys, context.statement))

    def _read_from(self, table: Table, path: str) -> None:
        file = self.names.file(path)
        rows = Rows(self.recorder.read([file]).fields())
        self.writer.put(table, Write("insert", by_name=not file.is_whole), rows, set(), [])

    def create_schema(self, create: CreateSchema) -> None:
        context = self.context
        database, schema, _ = context.first_meaning((*create.name, ""))
        self.recorder.found.schemas[database, schema] = context.statement
        outer = context.path
        context.path = (schema, *context.search_path())
        for element in create.elements:
            self.create(element)
            self.recorder.note_reads()
        context.path = outer

    def create_synonym(self, synonym: Synonym) -> None:
        alias = Alias(self.context.home(synonym.name), self.context.mention(synonym.target))
        self.recorder.found.declarations.synonyms.append(alias)
        if self.context.origin.is_survey:
            return
        catalog, asker = self.context.catalog, self.context.origin.name
        followed = catalog.table(exact_mention(alias.key), asker)
        meant = catalog.table(alias.target, asker)
        if _key_of(followed) not in (_key_of(meant), alias.key):
            other = ".".join(filter(None, _key_of(followed)))
            self.context.doubt(f"{alias.key.name} is also a synonym of {other}, which wins")

    def create_trigger(self, attach: Attach) -> None:
        routine, table = map(self.context.mention, (attach.routine, attach.table))
        trigger = Trigger(routine, table, attach.row_aliases, attach.arguments)
        self.recorder.found.declarations.triggers.append(trigger)
        firing = Firing(trigger.table, trigger.routine, attach.events)
        self.recorder.found.declarations.firings.append(firing)
        self.behaviours.intercept(attach.table, attach.instead_of)

    def empty(self, empty: Empty) -> list[Table]:
        """Gives the tables that lose their rows and may be read again."""
        context, recorder, temporaries = self.context, self.recorder, self.names.temporaries
        emptied: list[Table] = []
        for name in empty.names:
            if own := temporaries.own(name):
                emptied += [] if temporaries.empty(name[-1], empty.drops) else [own]
            elif not empty.drops:
                tables = self.names.tables(name)
                recorder.access(tables, "write" if empty.refills else "delete")
                emptied += tables
            elif context.key is None and not context.is_void:
                facts = context.catalog.table(context.mention(name), context.origin.name)
                if isinstance(facts, TableFacts):
                    recorder.found.dropped[facts.key] = context.statement
            elif context.step.guard and (table := self.names.defined(name)):
                emptied.append(table)
        return emptied

    def drop_routines(self, names: tuple[Name, ...]) -> None:
        """A routine with overloads is left alone, since DROP takes only one of them."""
        context = self.context
        if context.key or context.is_void or context.origin.is_survey:
            return
        for name in names:
            signatures = context.catalog.routines(context.mention(name), ())
            if len(signatures) <= 1:  # A package has none.
                key = signatures[0].key if signatures else context.first_meaning(name)
                self.recorder.found.dropped_routines[key] = context.statement

    # ALTER

    def alter(self, alter: Alter) -> list[Table]:
        """Gives the lasting tables that come to hold other rows under their names."""
        is_rename = alter.alterations[0].verb in ("rename", "move")
        if (
            is_rename
            and self.context.dialect.meaning.renames_any_object
            and not self.names.defined(alter.name)
            and not self.context.origin.is_survey
        ):
            return []  # sp_rename also renames indexes, constraints and routines.
        refilled = []
        for table in self.names.tables(alter.name):
            for each in alter.alterations:
                refilled += [table] if each.verb in ("rename", "move", "swap", "feed") else []
                refilled += [self.names.table(each.other)] if each.verb == "swap" else []
                self._alteration(table, alter.name, each)
        return [table for table in refilled if table.key]

    def _alteration(self, table: Table, name: Name, alteration: Alteration) -> None:
        other = alteration.other
        if alteration.column is not None:
            self._alter_column(table, name, alteration, alteration.column)
        elif alteration.verb == "feed":
            self.writer.feed(self.names.table(other), table)
        elif alteration.verb in ("attach", "inherit"):
            self._descend(self.names.table(other), other, table, name, alteration.verb == "attach")
        elif alteration.verb == "file":
            self._read_from(table, other[0])
        elif table.key is None:
            if namesake := self.names.temporaries.rename(name[-1], other[-1]):
                self.writer.feed(table, namesake)  # A read under that name may get either.
                self.writer.feed(namesake, table)
        elif alteration.verb == "swap":
            twin = self.names.table(other)
            if twin.key:
                self.renames.rename({table: twin.key, twin: table.key})
        elif alteration.verb == "move":
            self._rename(table, table.key._replace(schema=other[-1]))
        elif HOLE.fullmatch(other[-1]):
            self.context.doubt(f"the new name of {table.title} is not known")
        else:
            moves = len(other) > 1 or self.context.dialect.meaning.renames_into_current_schema
            key = self.context.home(other) if moves else table.key._replace(name=other[0])
            self._rename(table, key)

    def _rename(self, table: Table, key: Key) -> None:
        self.behaviours.follow_rename(table, key, self.renames.is_own)
        self.renames.rename({table: key})

    def _alter_column(
        self, table: Table, name: Name, alteration: Alteration, column: ColumnDefinition
    ) -> None:
        verb = alteration.verb
        key = column.name if verb == "add" else table.spelled(column.name) or column.name
        new = alteration.other[0] if alteration.other else None
        change = "hide" if verb == "add" and column.is_hidden else verb
        if verb != "retype":
            others = (each for each in table.hidden if each != key)
            table.hidden = (*others, key) if change == "hide" else tuple(others)
            layout: list[str | Unknown] = list(table.layout)
            changed(layout, change, key, new, alteration.after)
            table.lay_out(layout)
            if table.key and table.definition is None:
                self.recorder.found.declarations.changes.append(
                    ColumnChange(self.context.mention(name), change, key, new, alteration.after)
                )
        if verb == "retype":
            self.recorder.found.retyped.add(table.column(key))
        if converted := alteration.converted:
            mapping = self.writer.mapping(table, set())
            mapping.updates = True
            mapping.assign(table.column(key), self._over_row(table, converted), converted)
        if verb in ("add", "retype", "place", "hide", "show"):
            self._define_column(table, column._replace(name=key))
        elif new:
            self._rename_column(table, key, new)
        else:
            table.retired.add(key)

    def _rename_column(self, table: Table, old: str, new: str) -> None:
        context, moved = self.context, table.column(old)
        self.behaviours.follow_column_rename(table, old, new)
        del table.columns[old]
        if new in table.columns:  # one that was dropped; its edges stay under the name
            table.columns[f"\0{len(table.columns)}"] = table.columns[new]
        moved.key, table.columns[new] = new, moved
        moved.statement = moved.statement or context.statement
        moved.line = moved.line or context.statement.line
        if table.key and context.catalog.written_elsewhere(table.key, context.origin.name):
            table.retired.add(old)
            self.writer.mapping(table, set()).assign(moved, {table.column(old): DIRECT})


def _key_of(table: TableFacts | Mention) -> Key:
    return table.key if isinstance(table, TableFacts) else deduced_key(table)
