"""What DDL tells a table to do when it is written. `engine` acts on it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from dwlineage.catalog.names import exact_mention, plain
from dwlineage.model import (
    ColumnDefinition,
    Constraint,
    Create,
    DefaultValue,
    Dependent,
    Expression,
    ForeignKey,
    Kind,
    Name,
    Reference,
    Statement,
    TableName,
)
from dwlineage.records import (
    ALL,
    AnyBehaviour,
    Attached,
    Base,
    Behaviour,
    Cascade,
    Default,
    Generated,
    Instead,
    Key,
    Like,
    Mention,
    Mode,
    PartitionKey,
    UniqueKey,
)
from dwlineage.resolve.context import Context
from dwlineage.resolve.findings import Dependency, Recorder
from dwlineage.resolve.mappings import Column, Table, variable_table
from dwlineage.resolve.names import Names
from dwlineage.resolve.relations import Rows
from dwlineage.resolve.scope import Entry, Scope
from dwlineage.resolve.values import Values
from dwlineage.resolve.views import Views
from dwlineage.resolve.writes import Writer

B = TypeVar("B", bound=Behaviour)
_INCLUDING_GENERATED = re.compile(r"(?i)\bincluding\s+(?:all|generated)\b")


def only(kind: type[B], behaviours: Iterable[Behaviour]) -> list[B]:
    return [each for each in behaviours if isinstance(each, kind)]


def columns_named(table: Table, names: tuple[str, ...]) -> list[Column]:
    keys = (table.spelled(name) or (plain(name) if table.is_open else None) for name in names)
    return [table.column(key) for key in keys if key]


def mention_of(table: Table, name: Name, context: Context) -> Mention:
    """Only a definition is sure of its schema without the catalog."""
    is_defined = table.key and table.definition is not None
    return exact_mention(table.key) if table.key and is_defined else context.mention(name)


def _generated_in(create: Create) -> Iterator[Generated]:
    for column in create.columns:
        if isinstance(column, ColumnDefinition) and (value := column.generated):
            inputs = tuple(each.name[-1] for each in value.references)
            yield Generated(column.name, inputs, value.text, value.tally)


@dataclass
class Behaviours:
    context: Context
    names: Names
    recorder: Recorder
    values: Values
    writer: Writer

    def of(self, table: Table) -> list[AnyBehaviour]:
        """Its own, and the keys and defaults of the tables that it is made like."""
        found, originals = self._own(table), {table}
        for behaviour in found:  # It grows.
            if isinstance(behaviour, Like):
                original = self.names.namespace.defined(behaviour.table)
                if original and original not in originals:
                    originals.add(original)
                    copied = self._own(original)
                    found += [it for it in copied if isinstance(it, (UniqueKey, Default, Like))]
        return found

    def _own(self, table: Table) -> list[AnyBehaviour]:
        if table.key is None:
            return list(table.behaviours or ())
        defined, attached = self.context.catalog.behaviours(table.key)
        own = defined if table.behaviours is None else table.behaviours
        return list(dict.fromkeys([*own, *attached]))

    def partition_key(self, table: Table) -> list[Column]:
        keys = only(PartitionKey, self._own(table))
        return [column for key in keys for column in columns_named(table, key.columns)]

    def bases(self, create: Create, names: tuple[str, ...]) -> list[Base]:
        updatable = self.context.dialect.meaning.updatable_views
        if create.kind != "view" or create.query is None or updatable == "none":
            return []
        return Views(self.context.mention, updatable == "joins").bases(create.query, names)

    def define(self, table: Table, create: Create, bases: list[Base], adds: bool) -> None:
        """With `adds` the table may be there already, and then stays as it is."""
        copied = [each.name for each in create.columns if isinstance(each, TableName)]
        likes = [Like(self.context.mention(name)) for name in (*copied, *create.parents)]
        table.behaviours = [*(self._own(table) if adds else ()), *bases, *likes]
        table.behaviours += _generated_in(create)
        if copied and self._copies_generated():
            for original in map(self.names.table, copied):
                for each in only(Generated, self._own(original)):
                    self._generate(table, each)
        if create.constraints:
            mention = mention_of(table, create.name, self.context)
            table.behaviours += self._declared(table, mention, create.constraints)

    def _copies_generated(self) -> bool:
        is_told = _INCLUDING_GENERATED.search(self.context.statement.sql)
        return bool(is_told) or self.context.dialect.meaning.like_copies_generated

    def _generate(self, table: Table, generated: Generated) -> None:
        inputs = tuple(Reference((name,), kind=Kind.DERIVED) for name in generated.inputs)
        shown = Expression(inputs, generated.tally, (), generated.text, self.context.statement.line)
        scope = Scope(None, entries=[Entry(("",), self.recorder.stored([table]))])
        value = self.values.value(shown, scope)
        self.writer.mapping(table, set()).assign(table.column(generated.column), value, shown)
        table.computed.add(generated.column)
        table.behaviours = [*(table.behaviours or ()), generated]

    def constrain(self, name: Name, constraints: tuple[Constraint, ...]) -> None:
        table = self.names.temporaries.own(name) or self.names.defined(name)
        mention = self.context.mention(name)
        for behaviour in self._declared(table, mention, constraints):
            if table and table.behaviours is not None:
                table.behaviours.append(behaviour)
            if table is None or table.key:
                self.attach(mention, behaviour)

    def intercept(self, table: Name, modes: tuple[Mode, ...]) -> None:
        """A trigger takes the place of these writes."""
        if modes:
            self.attach(self.context.mention(table), Instead(modes))

    def attach(self, table: Mention, behaviour: AnyBehaviour) -> None:
        """Tell every file, whichever defines the table."""
        self.recorder.found.declarations.behaviours.append(Attached(table, behaviour))

    def follow_rename(
        self, table: Table, key: Key, is_own: Callable[[Statement | None], bool]
    ) -> None:
        """A view that the same code has made writes the table that it reads, by any name."""
        for view, behaviours, position, base in self._views_over(table):
            if is_own(view.statement):
                behaviours[position] = base._replace(table=exact_mention(key))

    def follow_column_rename(self, table: Table, old: str, new: str) -> None:
        def renamed(column: str) -> str:
            return new if plain(column) == plain(old) else column

        for _, behaviours, position, base in self._views_over(table):
            columns = [(shown, renamed(column)) for shown, column in base.columns]
            starred = [(old, new)] if base.star else []
            behaviours[position] = base._replace(columns=(*columns, *starred))
        own = table.behaviours or []
        for position, each in enumerate(own):
            if isinstance(each, (UniqueKey, PartitionKey)):
                own[position] = each._replace(columns=tuple(map(renamed, each.columns)))
            elif isinstance(each, Default):
                own[position] = each._replace(column=renamed(each.column))

    def _views_over(self, table: Table) -> Iterator[tuple[Table, list[AnyBehaviour], int, Base]]:
        namespace = self.names.namespace
        for view in [each for each in namespace.all if each.kind == "view"]:
            behaviours = view.behaviours or []
            for position, base in enumerate(behaviours):
                if isinstance(base, Base) and namespace.defined(base.table) is table:
                    yield view, behaviours, position, base

    def _declared(
        self, table: Table | None, mention: Mention, constraints: tuple[Constraint, ...]
    ) -> list[AnyBehaviour]:
        """The table's own. A foreign key is something that the other table does."""
        found: list[AnyBehaviour] = []
        for each in constraints:
            if isinstance(each, DefaultValue):
                found.append(self._default(table, mention, each))
            elif isinstance(each, Dependent):
                self._note_dependent(table, mention, each)
            elif not isinstance(each, ForeignKey):
                found.append(each)
            elif table is None or table.key:
                cascade = Cascade(mention, each.columns, each.keys, each.on_delete, each.on_update)
                self.attach(self._referenced(each.parent, mention), cascade)
        return found

    def _note_dependent(self, table: Table | None, mention: Mention, dependent: Dependent) -> None:
        context, parent = self.context, None
        if table is None or table.key is None or context.origin.is_survey or context.is_void:
            return
        if dependent.parent:
            parent = self.names.namespace.defined(self._referenced(dependent.parent, mention))
        for position, name in enumerate(dependent.columns):
            if spelled := table.spelled(name):
                keys = dependent.keys[position : position + 1]
                key = parent.spelled(keys[0]) if parent and keys else None
                self.recorder.found.dependencies.append(
                    Dependency(
                        dependent,
                        table.column(spelled),
                        position,
                        context.statement,
                        parent if key or not keys else None,
                        parent.column(key) if parent and key else None,
                    )
                )

    def _referenced(self, name: Name, child: Mention) -> Mention:
        """One without a schema is beside the table that refers to it, unless the path has one."""
        mention = self.context.mention(name)
        beside = child.name[-2:-1] if len(name) == 1 else ()
        if self.context.dialect.meaning.refers_to_own_schema:
            return mention._replace(path=(*beside, *mention.path))
        return mention._replace(path=(*mention.path, *beside))

    def _default(self, table: Table | None, mention: Mention, default: DefaultValue) -> Default:
        """Its value goes into a local, from which the inserts of any file take it."""
        place = (mention.database, *mention.path, *mention.name, default.column)
        owner = table.identity if table else ""
        local = variable_table("\0".join(("default", owner, *place)))
        entries = [Entry(mention.name, self.recorder.stored([table]))] if table else []
        scope = Scope(None, entries=[*entries, Entry(("",), Rows([], rest={}))])
        value = self.values.value(default.value, scope)
        self.writer.mapping(local, scope.filters).assign(local.column(ALL), value, default.value)
        if table and default.fills_rows:
            filled = self.writer.mapping(table, scope.filters)
            filled.updates = filled.defines = True
            filled.assign(self.writer.column(table, default.column), value, default.value)
        return Default(default.column, local.identity, default.value.text)
