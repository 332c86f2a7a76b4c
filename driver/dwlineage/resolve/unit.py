"""Resolve one file with all that it includes, or one part of a large file.

It is done twice. The survey, against an empty catalog, finds what the file declares. The second
time, against all files' declarations, finds its mappings.
"""

from dwlineage.catalog.catalog import Catalog
from dwlineage.catalog.names import exact_mention, fingerprint
from dwlineage.catalog.tables import TableFacts
from dwlineage.model import Node
from dwlineage.records import ALL, Definition, Evidence, Heir, ReportFields, Seen, UnitName
from dwlineage.resolve.actor import Actor
from dwlineage.resolve.context import Context, Origin
from dwlineage.resolve.findings import Findings, Read
from dwlineage.resolve.mappings import Column
from dwlineage.resolve.namespace import Namespace
from dwlineage.resolve.partitions import mappings_down
from dwlineage.resolve.parts import PartNamespace
from dwlineage.resolve.routines import define


class Unit:
    def __init__(
        self,
        name: UnitName,
        files: frozenset[str],
        database: str,
        path: tuple[str, ...],
        catalog: Catalog | None,
        part: str = "",
        lines_above: int = 0,
    ) -> None:
        self.name, self.files = name, files
        self.part, self.lines_above = part, lines_above
        self.catalog = Catalog({}) if catalog is None else catalog
        self.found, self.evidence = Findings(), Evidence()
        self.namespace = (
            PartNamespace(self.catalog, name, self.found) if part else Namespace(self.catalog, name)
        )
        self._origin = Origin(name, files, database, path, self.catalog, catalog is None, part)
        self.script = Actor(Context(self._origin), self.namespace, self.found, define)

    def resolve(self, nodes: list[Node]) -> "Unit":
        self.script.flow.run(nodes, {})
        self.script.finish()
        if self._origin.is_survey:
            self._declare_tables()
        else:
            self._settle_rivals()
            self._pass_columns_through()
            self._settle_undeclared()
            self._gather_evidence()
            for descent in self.found.descents:  # They rest on evidence, so they give none.
                self.found.mappings += mappings_down(descent, self.catalog)
            self._settle_statements()
        return self

    def _declare_tables(self) -> None:
        for key, table in self.namespace.current.items():
            if table.definition is not None and table.kind == "report":
                self.found.declarations.reports.append(ReportFields(key, table.layout))
            elif table.definition is not None and table.statement:
                place = f"{table.statement.file}:{table.statement.line}"
                text = table.statement.sql.lower().split() if table.kind == "view" else ()
                mark = fingerprint([table.layout, text])
                computed = tuple(sorted(table.computed))
                self.found.declarations.tables.append(
                    Definition(
                        key,
                        table.kind,
                        table.layout,
                        place,
                        table.if_missing,
                        mark,
                        computed,
                        table.hidden,
                        tuple(table.behaviours or ()),
                        table.types(),
                    )
                )

    def _settle_rivals(self) -> None:
        for key, table in self.namespace.current.items():
            if table.definition is None or table.statement is None:
                continue
            holds, clash = self.catalog.rival(key, self.name)
            if not holds:
                self.found.superseded.add(table)
                for mapping in table.definition if table.kind == "view" else ():
                    mapping.is_void = True
            if clash:
                table.statement.remark(f"{table.title} is defined again at {clash}, which wins")
        void = {
            mapping.statement
            for mapping in self.found.mappings
            if mapping.is_void and mapping.target.kind == "view"
        }
        self.found.reads = [each for each in self.found.reads if each.statement not in void]

    def _pass_columns_through(self) -> None:
        done: set[tuple[int, str]] = set()
        before = -1
        while len(done) > before:
            before = len(done)
            for number, (mapping, star) in reversed(list(enumerate(self.found.stars))):
                table = mapping.target
                asked = (
                    [*self.catalog.seen(table.key), *table.columns]
                    if table.key
                    else list(table.columns)
                )
                for name in asked:
                    if (
                        name != ALL
                        and name not in table.named
                        and name[:1] != "\0"
                        and star.offers(name)
                        and (number, name) not in done
                    ):
                        done.add((number, name))
                        column = table.column(name)
                        value = star.column(
                            name,
                            is_sure=column.is_sure and not table.key and len(table.origins) == 1,
                        )
                        mapping.assign(column, value)
                        columns = [each for each in value if isinstance(each, Column)]
                        self.found.reads.append(Read(mapping.statement, columns, [table]))

    def _settle_undeclared(self) -> None:
        """A routine may stand above the ALTER that adds a column, and so may a whole file."""

        def is_declared(column: Column) -> bool:
            table = column.table
            if table.spelled(column.key):
                return True
            facts = table.key and self.catalog.table(exact_mention(table.key), self.name)
            return isinstance(facts, TableFacts) and column.key in (*facts.layout, *facts.retired)

        self.found.undeclared = {
            it: None for it in self.found.undeclared if not is_declared(it.column)
        }

    def _gather_evidence(self) -> None:
        evidence = self.evidence
        evidence.landings.update(self.found.landings)
        evidence.calls.extend(self.found.driven_calls)
        for use in self.found.undeclared:
            if use.is_written and use.column.table.key:
                evidence.undeclared.add(Seen(use.column.table.key, use.column.key))
        for table in self.namespace.all:
            if table.key:
                unlisted = (
                    each
                    for each in table.columns.values()
                    if each.is_sure and each.key not in table.named
                )
                evidence.columns.update(Seen(table.key, each.key) for each in unlisted)
                if len(table.origins) == 1 and table.origins[0].key:
                    evidence.heirs.add(Heir(table.origins[0].key, table.key))
        evidence.written.update(
            mapping.target.key
            for mapping in self.found.mappings
            if mapping.target.key
            and not mapping.is_void
            and not mapping.statement.sql[:6].lower().startswith(("alter", "rename", "exec"))
        )

    def _settle_statements(self) -> None:
        found = self.found
        for statement in found.idle - found.busy:
            if statement.status == "parsed":
                statement.status = "skipped"
        has_reads = {
            read.statement for read in found.reads if any(each.table.key for each in read.columns)
        }
        has_calls = {call.statement for call in found.calls}
        has_accesses = {access.statement for access in found.accesses}
        for statement in found.fragments - has_reads - has_calls - has_accesses:
            if statement.status in ("parsed", "skipped"):
                found.unlisted[statement] = found.statements.pop(statement)
