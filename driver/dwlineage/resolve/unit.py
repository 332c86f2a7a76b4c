"""Resolve one file, with all that it includes.

It is done twice. The survey, against an empty catalog, finds what the file declares. The second
time, against all files' declarations, finds its mappings.
"""

from dwlineage.catalog.catalog import Catalog
from dwlineage.catalog.facts import Declarations, Definition, Evidence, Key, Temporary, UnitName
from dwlineage.catalog.names import fingerprint
from dwlineage.model import Node, Package, Routine, Statement, Step
from dwlineage.resolve.actor import Actor
from dwlineage.resolve.flow import Assignment
from dwlineage.resolve.mappings import ALL, CallLink, Column, Mapping, Table, united
from dwlineage.resolve.namespace import Namespace
from dwlineage.resolve.relations import Open
from dwlineage.resolve.routines import define_package, define_routine
from dwlineage.resolve.variables import variable_table
from dwlineage.stages import Connection

Caller = Key | str  # a routine, a job, or the file of a script


class Unit:
    def __init__(
        self,
        name: UnitName,
        files: frozenset[str],
        database: str,
        path: tuple[str, ...],
        catalog: Catalog | None,
    ) -> None:
        self.name, self.files, self.database, self.path = name, files, database, path
        self.is_survey = catalog is None
        self.catalog = Catalog({}) if catalog is None else catalog
        self.namespace = Namespace(self.catalog, name)
        self.declarations, self.evidence = Declarations(), Evidence()
        self.statements: dict[Statement, Key | None] = {}  # with the routine that each is in
        self.mappings: list[Mapping] = []
        self.links: list[CallLink] = []
        self.reads: list[tuple[Statement, list[Column], list[Table]]] = []
        self.accesses: dict[tuple[Caller, Table, str, Statement], None] = {}
        self.calls: dict[tuple[Caller, Key, str, bool, Statement], None] = {}
        self.routines: dict[Key, tuple[str, Statement]] = {}
        self.results: dict[Table, Key] = {}  # the locals that each routine gives its caller
        self.jobs: dict[str, Statement] = {}  # each with its first statement
        self.connections: dict[Connection, Statement] = {}
        self.schemas: dict[tuple[str, str], Statement] = {}
        self.dropped: dict[Key, Statement] = {}  # by the script, and not made again
        self.idle: set[Statement] = set()  # turned out to move no data, unless they are also busy
        self.busy: set[Statement] = set()
        self.superseded: set[Table] = set()  # another file's definition holds
        self._fragments: set[Statement] = set()
        self._stars: list[tuple[Mapping, Open]] = []
        self._shared: dict[str, Assignment] = {}
        self._count = 0

    def resolve(self, nodes: list[Node]) -> "Unit":
        script = Actor(self)
        script.flow.run(nodes, {})
        self.finish_actor(script)
        if self.is_survey:
            self._declare_tables()
        else:
            self._settle_rivals()
            self._pass_columns_through()
            self._gather_evidence()
            self._settle_statements()
        return self

    # For actors

    def holds(self, table: Table) -> bool:
        """Is this file's definition the one that the catalog goes by?"""
        return table.key is None or self.catalog.rival(table.key, self.name)[0]

    def next_number(self) -> int:
        self._count += 1
        return self._count

    def private(self, name: str) -> str:
        """The identity of a new local that no other file can name."""
        return f"{self.name[0]}\0{self.name[1]}\0{self.next_number()}\0{name}"

    def shared_variable(self, name: str) -> Assignment:
        if name not in self._shared:
            table = variable_table(f"shared\0{name}")
            self._shared[name] = Assignment(
                name.rpartition(".")[2], table, is_filled=True, is_parameter=True
            )
        return self._shared[name]

    def list_statement(self, step: Step, routine: Key | None) -> None:
        self.statements.setdefault(step.statement, routine)
        if job := step.statement.job:
            first = self.jobs.setdefault(job[0], step.statement)
            self.jobs[job[0]] = min(first, step.statement, key=lambda each: each.line)
        if not step.listed:
            self._fragments.add(step.statement)

    def define(self, definition: Routine | Package, outer: Actor) -> None:
        if isinstance(definition, Package):
            define_package(definition, outer)
        else:
            define_routine(definition, outer)

    def finish_actor(self, actor: Actor) -> None:
        self.declarations.temporaries += [
            Temporary(actor.name, name, table.identity, table.layout)
            for name, table in actor.temporaries.made
            if not name.startswith("@")
        ]

    def pass_through(self, mapping: Mapping, star: Open) -> None:
        """The target has the star's unknown columns. Each that is asked of it gets its own edge."""
        self._stars.append((mapping, star))
        mapping.target.origins += star.tables

    @staticmethod
    def answer_early_reads(mapping: Mapping) -> None:
        """A loop's earlier steps have read this variable before its fields were known."""
        table = mapping.target
        if not table.is_open:
            everything = united([value for _, value, _ in mapping.assignments])
            asked = [column for key, column in table.columns.items() if key not in table.named]
            mapping.assignments += [
                (column, everything, None)
                for column in asked
                if column.key == ALL or len(table.named) == 1
            ]

    # At the end of the file

    def _declare_tables(self) -> None:
        for key, table in self.namespace.current.items():
            # No SQL can name a report.
            if table.definition is not None and table.statement and table.kind != "report":
                place = f"{table.statement.file}:{table.statement.line}"
                text = table.statement.sql.lower().split() if table.kind == "view" else ()
                mark = fingerprint([table.layout, text])
                computed = tuple(sorted(table.computed))
                self.declarations.tables.append(
                    Definition(
                        key,
                        table.kind,
                        table.layout,
                        place,
                        table.if_missing,
                        mark,
                        computed,
                    )
                )

    def _settle_rivals(self) -> None:
        for key, table in self.namespace.current.items():
            if table.definition is None or table.statement is None:
                continue
            holds, clash = self.catalog.rival(key, self.name)
            if not holds:
                self.superseded.add(table)
                for mapping in table.definition if table.kind == "view" else ():
                    mapping.is_void = True
            if clash:
                table.statement.remark(f"{table.title} is defined again at {clash}, which holds")
        void = {
            mapping.statement
            for mapping in self.mappings
            if mapping.is_void and mapping.target.kind == "view"
        }
        self.reads = [each for each in self.reads if each[0] not in void]

    def _pass_columns_through(self) -> None:
        done: set[tuple[int, str]] = set()
        before = -1
        while len(done) > before:
            before = len(done)
            for number, (mapping, star) in reversed(list(enumerate(self._stars))):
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
                        mapping.assignments.append((column, value, None))
                        self.reads.append(
                            (
                                mapping.statement,
                                [each for each in value if isinstance(each, Column)],
                                [table],
                            )
                        )

    def _gather_evidence(self) -> None:
        evidence = self.evidence
        for table in self.namespace.all:
            if table.key:
                unlisted = (
                    each
                    for each in table.columns.values()
                    if each.is_sure and each.key not in table.named
                )
                evidence.columns.update((table.key, each.key) for each in unlisted)
                if len(table.origins) == 1 and table.origins[0].key:
                    evidence.heirs.add((table.origins[0].key, table.key))
        evidence.written = {
            mapping.target.key
            for mapping in self.mappings
            if mapping.target.key
            and not mapping.is_void
            and not mapping.statement.sql[:6].lower().startswith(("alter", "rename", "exec"))
        }

    def _settle_statements(self) -> None:
        for statement in self.idle - self.busy:
            if statement.status == "parsed":
                statement.status = "skipped"
        has_reads = {
            statement
            for statement, columns, _ in self.reads
            if any(each.table.key for each in columns)
        }
        has_uses = {call[-1] for call in self.calls} | {access[-1] for access in self.accesses}
        for statement in self._fragments - has_reads - has_uses:
            if statement.status in ("parsed", "skipped"):
                del self.statements[statement]
