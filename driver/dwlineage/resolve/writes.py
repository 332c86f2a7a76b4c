"""Rows that are written to a table become mappings."""

from dataclasses import dataclass

from dwlineage.catalog.names import deduced_key, plain
from dwlineage.model import Trait, Write
from dwlineage.records import ALL, Layout, Unknown
from dwlineage.resolve.context import Context
from dwlineage.resolve.findings import Recorder
from dwlineage.resolve.mappings import Column, Filters, Mapping, Node, Table
from dwlineage.resolve.relations import (
    ORDER,
    Field,
    Fields,
    Open,
    Rows,
    Stored,
    everything_in,
    spread,
)


def layout_of(fields: Fields) -> Layout:
    """Columns that share a name, as unnamed ones do, are told apart by a number."""
    layout: dict[str | Unknown, None] = {}
    for position, each in enumerate(fields, 1):
        entry = each.unknown if isinstance(each, Open) else each.name
        layout[f"{entry}{position}" if entry in layout and isinstance(entry, str) else entry] = None
    return tuple(layout)


@dataclass
class Writer:
    context: Context
    recorder: Recorder

    def mapping(self, table: Table, filters: Filters, deletes: bool = False) -> Mapping:
        mapping = Mapping(self.context.statement, table, filters, deletes)
        self.recorder.add(mapping)
        return mapping

    def assign(self, mapping: Mapping, column: Node, field: Field) -> None:
        mapping.assign(column, field.value, field.expression)
        if mapping.target.key and mapping.target.kind != "file":
            for source in field.value:
                if (
                    isinstance(source, Column)
                    and source.key == ALL
                    and not source.table.is_variable
                ):
                    self._doubt_columns(source.table)

    def _doubt_columns(self, table: Table) -> None:
        if not table.key and table.origins:
            table = table.origins[0]
        self.context.doubt(f"the columns of {table.title} are not known, so * stands for them")

    def _pass_through(self, mapping: Mapping, star: Open) -> None:
        """Unknown columns that keep their names. Nothing is lost: each one in use gets an edge."""
        mapping.assign(mapping.target.column(ALL), star.everything())
        self.recorder.found.stars.append((mapping, star))
        mapping.target.origins += star.tables

    def fill(self, table: Table, rows: Rows, names: tuple[str, ...] = ()) -> list[Mapping]:
        """Give a new table or variable the columns of the rows."""
        whole = rows.renamed(names)
        table.lay_out(layout_of(whole.fields()))
        shape = [type(each) for each in whole.fields()]
        branches = [branch.renamed(names) for branch in rows.branches or ()]
        if not branches or any(
            [type(each) for each in branch.entries] != shape for branch in branches
        ):
            branches = [whole]
        mappings = []
        for branch, original in zip(branches, rows.branches or [rows], strict=False):
            mappings.append(mapping := self.mapping(table, branch.filters))
            if branch is not whole and original.traits is not None:
                mapping.traits = original.traits
            _keep_order(mapping, rows)
            named = iter(table.named)
            for each in branch.fields():
                if isinstance(each, Field):
                    self.assign(mapping, table.column(next(named)), each)
                else:
                    self._pass_through(mapping, each)
        return mappings

    def put(self, table: Table, write: Write, rows: Rows, filters: Filters, fixed: Fields) -> None:
        """Insert rows into a table whose columns are given."""
        for branch in rows.branches or [rows]:
            mapping = self.mapping(table, filters | branch.filters)
            mapping.updates = write.mode == "update"
            mapping.traits = mapping.traits if branch.traits is None else branch.traits
            _keep_order(mapping, rows)
            if table.is_whole:
                self.assign(mapping, table, Field(ALL, everything_in(branch.entries)))
                continue
            fields = list(branch.entries)
            dynamic = [name for name, value in write.partition if value is None]
            if (
                dynamic
                and len(fields) >= len(dynamic)
                and all(isinstance(each, Field) for each in fields[-len(dynamic) :])
            ):
                named = zip(dynamic, fields[-len(dynamic) :], strict=True)
                keyed = [
                    each._replace(name=name) for name, each in named if isinstance(each, Field)
                ]
                del fields[-len(dynamic) :]
                taken = {*dynamic}
            else:
                keyed, taken = [], set()
            taken |= {each.name for each in fixed if isinstance(each, Field)}
            for each in (*fixed, *keyed):
                if isinstance(each, Field):
                    self.assign(mapping, self.column(table, each.name), each)
            self._put_fields(mapping, write, fields, taken)

    def feed(self, child: Table, parent: Table) -> None:
        """A partition or child gives its parent the columns that they share."""
        stored = Stored([child], self.recorder.reads)
        rows = Rows([*stored.fields(), *filter(None, map(stored.known, child.hidden))])
        self.put(parent, Write("insert", by_name=True), rows, set(), [])

    def _put_fields(self, mapping: Mapping, write: Write, fields: Fields, taken: set[str]) -> None:
        table = mapping.target
        if write.by_name or (table.kind == "file" and not (write.columns or table.named)):
            for each in fields:
                if isinstance(each, Field) and (table.is_open or table.spelled(each.name)):
                    self.assign(mapping, self.column(table, each.name), each)
            given = taken | {each.name for each in fields if isinstance(each, Field)}
            for star in (each for each in fields if isinstance(each, Open)):
                for name in [
                    each for each in table.named if each not in given and star.offers(each)
                ]:
                    self.assign(mapping, table.column(name), Field(name, star.column(name)))
                if table.is_open:
                    self._pass_through(mapping, star)
            return
        if not write.columns and table.is_open and _are_alike(table.layout, fields):
            for entry, each in zip(table.layout, fields, strict=True):
                if isinstance(each, Open):
                    self._pass_through(mapping, each)
                elif isinstance(entry, str):
                    self.assign(mapping, table.column(entry), each)
            return
        part = 0 if self.context.dialect.meaning.set_names_fields else -1  # as in `home.city`
        listed = [name[part] for name in write.columns if name[part] not in taken]
        if not write.columns:
            mapping.traits |= Trait.BY_POSITION
            known = next(
                (n for n, entry in enumerate(table.layout) if not isinstance(entry, str)),
                len(table.layout),
            )
            listed = [
                name for name in table.layout[:known] if isinstance(name, str) and name not in taken
            ]
            if self.context.dialect.syntax.generated_by and len(fields) < len(listed):
                listed = [name for name in listed if name not in table.computed]
        is_blind = not write.columns and table.is_open
        for name, each in zip(
            listed, spread(fields, len(listed), exact=not is_blind), strict=False
        ):
            self.assign(mapping, self.column(table, name), each)
        has_star = any(isinstance(each, Open) for each in fields)
        if is_blind and (rest := fields if has_star and listed else fields[len(listed) :]):
            for each in rest:
                field = each if isinstance(each, Field) else Field(ALL, each.everything())
                self.assign(mapping, table.column(ALL), field)
            sources = everything_in(rest)  # A file has no columns to lose.
            if table.key and any(isinstance(source, Column) for source in sources):
                self._doubt_columns(table)
        elif not has_star and fields and len(fields) != len(listed):
            may_leave_out = not write.columns and self.context.dialect.meaning.may_omit_last_values
            if len(fields) > len(listed) or not may_leave_out:
                reason = f"{len(fields)} values go into {len(listed)} columns of {table.title}"
                self.recorder.note_misfit(reason)
                if everything_in(fields):
                    self.context.doubt(reason)

    def column(self, table: Table, name: str) -> Column:
        if "${" in name and table.key:
            self.context.doubt(f"the column {name} is not known")
        key = table.spelled(name)
        column = table.column(key or plain(name))
        column.is_sure = True
        if key is None:
            self.recorder.note_undeclared(column, is_written=True)
        return column


def _keep_order(mapping: Mapping, rows: Rows) -> None:
    """Code that sorts rows into a temporary table counts on reading them in that order."""
    table = mapping.target
    if rows.order and not (table.key or table.is_variable):
        mapping.assign(table.column(ORDER), rows.order)


def _are_alike(layout: Layout, fields: Fields) -> bool:
    """Are the unknown columns of both those of one table, in the same place? LIKE makes them so."""

    def origin(entry: str | Unknown | Field | Open) -> object:
        if isinstance(entry, (str, Field)):
            return None
        unknown = entry.unknown if isinstance(entry, Open) else entry
        return (deduced_key(unknown.table), unknown.without) if unknown.table else object()

    return list(map(origin, layout)) == list(map(origin, fields))
