"""What the database does beyond what a write says: views, defaults, keys and cascades."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from dwlineage.catalog.names import plain
from dwlineage.model import BARE, ONE_CONSTANT, Conflict, Expression
from dwlineage.records import (
    ALL,
    AnyBehaviour,
    Base,
    Cascade,
    Child,
    Default,
    Instead,
    Landing,
    Mention,
    Mode,
    UniqueKey,
)
from dwlineage.resolve.behaviours import Behaviours, columns_named, only
from dwlineage.resolve.context import Context
from dwlineage.resolve.findings import Recorder
from dwlineage.resolve.mappings import (
    DIRECT,
    Assigned,
    Column,
    Filter,
    Mapping,
    Table,
    variable_table,
)
from dwlineage.resolve.names import Names
from dwlineage.resolve.writes import Writer


def _mode_of(mapping: Mapping) -> Mode:
    return "delete" if mapping.deletes else "update" if mapping.updates else "insert"


def _assigned(mapping: Mapping) -> dict[str, Assigned]:
    return {plain(it.target.key): it for it in mapping.assignments if isinstance(it.target, Column)}


@dataclass
class _Write:
    """One statement's write, with all that it has set off so far."""

    pending: list[Mapping]
    cascades: set[int] = field(default_factory=set)  # the ids of the mappings that are
    done: set[object] = field(default_factory=set)

    def is_first(self, *what: object) -> bool:
        """Views and foreign keys may form loops, and meet again after they have parted."""
        is_new = what not in self.done
        self.done.add(what)
        return is_new


@dataclass
class Engine:
    context: Context
    names: Names
    recorder: Recorder
    writer: Writer
    behaviours: Behaviours

    def follow(self, start: int, conflict: Conflict | None = None) -> None:
        """Act on the mappings from this position on, which one write has made."""
        write = _Write(self.recorder.found.mappings[start:])
        for mapping in write.pending:  # It grows.
            table = mapping.target
            if mapping.is_followed or mapping.defines or table.is_variable:
                continue
            mapping.is_followed = True
            behaviours = self.behaviours.of(table)
            if table.kind == "view":
                self._pass_through_view(mapping, behaviours, write)
            elif behaviours or conflict:
                # A conflict is the statement's own, and no matter of the rows that it sets off.
                own = None if id(mapping) in write.cascades else conflict
                self._take_defaults(mapping, only(Default, behaviours))
                self._filter_by_keys(mapping, only(UniqueKey, behaviours), own)
                self._cascade(mapping, behaviours, write, bool(own and own.deletes))
                self._note_landing(mapping, only(Child, behaviours))

    def _table(self, mention: Mention) -> Table:
        namespace = self.names.namespace
        return namespace.defined(mention) or namespace.deduced(mention, self.context.statement)

    # Views

    def _pass_through_view(
        self, mapping: Mapping, behaviours: list[AnyBehaviour], write: _Write
    ) -> None:
        view, mode = mapping.target, _mode_of(mapping)
        self._take_defaults(mapping, only(Default, behaviours))
        if any(mode in each.modes for each in only(Instead, behaviours)):
            return  # The trigger's own code reads the view's columns.
        bases = only(Base, behaviours)
        landing = self._landing(mapping, bases)
        if mode == "delete" or not mapping.assignments:
            landing = {base: [] for base in bases if not base.is_joined}
        if not landing:
            self.context.doubt(f"the write to the view {view.title} is not followed to a table")
            return
        self.recorder.withdraw(mapping)
        for base, assignments in landing.items():
            table = self._behind(view, base)
            values = tuple((each.target, *each.value) for each in assignments)
            if write.is_first(table, mode, values, frozenset(mapping.filters)):
                is_narrowed = base.is_narrowed and mode != "insert"
                filters = mapping.filters | ({Filter(view)} if is_narrowed else set())
                passed = self.writer.mapping(table, filters, mapping.deletes)
                passed.updates, passed.traits = mapping.updates, mapping.traits
                passed.assignments = assignments
                write.pending.append(passed)

    def _behind(self, view: Table, base: Base) -> Table:
        temporary = None if view.key else self.names.temporaries.own(base.table.name)
        return temporary or self._table(base.table)

    def _landing(self, mapping: Mapping, bases: list[Base]) -> dict[Base, list[Assigned]]:
        view, landing = mapping.target, defaultdict(list)
        for name, assigned in _assigned(mapping).items():
            places = [
                (base, table, key)
                for base in bases
                for table in [self._behind(view, base)]
                for key in _keys_behind(view, name, base, table)
            ]
            known = [(base, table, key) for base, table, key in places if table.spelled(key)]
            if bases and not places:
                self.context.doubt(f"{view.title}.{name} is no plain column of a table")
            elif not known and any(base.is_joined for base, _, _ in places[1:]):
                self.context.doubt(f"{view.title}.{name} may belong to any of the view's tables")
            for base, table, key in known or places:
                column, shown = self.writer.column(table, key), assigned.target
                # SET n = n + 1 reads the very column that it writes.
                value = {column if it is shown else it: way for it, way in assigned.value.items()}
                value = value if shown in assigned.value else assigned.value
                landing[base].append(replace(assigned, target=column, value=value))
        return landing

    # Defaults and keys

    def _take_defaults(self, mapping: Mapping, defaults: list[Default]) -> None:
        table, assigned = mapping.target, _assigned(mapping) if defaults else {}
        for default in defaults:
            given = assigned.get(plain(default.column))
            is_left_out = _mode_of(mapping) == "insert" and not given and ALL not in assigned
            is_asked_for = given and given.expression and given.expression.text.lower() == "default"
            for column in (
                columns_named(table, (default.column,)) if is_left_out or is_asked_for else ()
            ):
                if given in mapping.assignments:
                    mapping.assignments.remove(given)
                # A view's goes on with the row. A table's is kept apart, so that the row's other
                # values do not count as coming by way of a local.
                filled = mapping if table.kind == "view" else self.writer.mapping(table, set())
                filled.updates, filled.is_followed = mapping.updates, True
                shown = Expression((), BARE, (), default.text, self.context.statement.line)
                filled.assign(column, {variable_table(default.local).column(ALL): DIRECT}, shown)

    def _filter_by_keys(
        self, mapping: Mapping, keys: list[UniqueKey], conflict: Conflict | None
    ) -> None:
        """Rows that are alike in a key become one, so the key decides which rows there are."""
        table = mapping.target
        if mapping.deletes or (mapping.updates and not conflict):
            return
        if conflict is None:
            keys = [each for each in keys if each.drops_duplicates]
        elif conflict.constraint:
            named = [each for each in keys if plain(each.name) == plain(conflict.constraint)]
            is_primary = conflict.constraint.endswith("_pkey")  # as PostgreSQL names it
            keys = named or [it for it in keys if it.is_primary == is_primary and not it.name]
        columns = [column for key in keys for column in columns_named(table, key.columns)]
        mapping.filters = mapping.filters | {Filter(column, BARE) for column in columns}
        if conflict and not keys and any(each.value for each in mapping.assignments):
            has_ddl = table.in_catalog or table.behaviours is not None
            if conflict.constraint or not has_ddl:
                self.context.doubt(f"the key on which rows of {table.title} conflict is not known")

    # Other tables

    def _cascade(
        self, mapping: Mapping, behaviours: list[AnyBehaviour], write: _Write, replaces: bool
    ) -> None:
        deletes = mapping.deletes or replaces
        for cascade in only(Cascade, behaviours) if deletes or mapping.updates else ():
            reaction = cascade.on_delete if deletes else cascade.on_update
            primary = (each.columns for each in only(UniqueKey, behaviours) if each.is_primary)
            keys = columns_named(mapping.target, cascade.keys or next(primary, ()))
            changed = [key for key in keys if deletes or plain(key.key) in _assigned(mapping)]
            if not reaction or (keys and not changed):
                continue
            if not write.is_first(cascade, deletes, *changed):
                continue
            child = self._table(cascade.child)
            if not keys and not deletes:
                self.context.doubt(f"the key that {child.title} refers to is not known")
                continue
            columns = columns_named(child, cascade.columns)
            joining = {Filter(each, BARE) for each in (*keys, *columns)} | {Filter(mapping.target)}
            if reaction == "reset":
                effect = self._update(child, joining)
                reset = Expression((), ONE_CONSTANT, (), "NULL", self.context.statement.line)
                for column in columns:
                    effect.assign(column, {}, reset)
            elif deletes:
                effect = self.writer.mapping(child, joining, deletes=True)
            else:
                effect = self._update(child, set())
                for key, column in zip(keys, columns, strict=False):
                    if key in changed:
                        effect.assign(column, {key: DIRECT})
            write.cascades.add(id(effect))
            write.pending.append(effect)

    def _update(self, table: Table, filters: set[Filter]) -> Mapping:
        mapping = self.writer.mapping(table, filters)
        mapping.updates = True
        return mapping

    def _note_landing(self, mapping: Mapping, children: list[Child]) -> None:
        """The files that define its partitions draw the edges, once for all writes."""
        key, mode = mapping.target.key, _mode_of(mapping)
        if not (key and children) or mapping.is_void:
            return
        landings = self.recorder.found.landings
        if mode == "delete":
            landings.add(Landing(key, deletes=True))
        elif any(each.is_partition for each in children):
            landings.add(Landing(key, ALL))
        elif mode == "update":
            landings.update(Landing(key, name) for name in _assigned(mapping))


def _keys_behind(view: Table, name: str, base: Base, table: Table) -> Iterator[str]:
    listed = [column for shown, column in base.columns if plain(shown) == name]
    if listed:
        yield from listed
    elif name == ALL:
        yield from [ALL] if base.star else ()
    elif base.star == "by position":
        pairs = zip(view.named, table.layout, strict=False)
        yield from (key for shown, key in pairs if plain(shown) == name and isinstance(key, str))
    elif base.star and (table.is_open or table.spelled(name) or not view.spelled(name)):
        yield name
