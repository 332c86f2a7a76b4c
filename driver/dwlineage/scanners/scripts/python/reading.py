"""Follows a program with the models of all libraries, and turns what it sends into pieces."""

import ast
import re
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from functools import cache

from dwlineage.records import Connection, Piece, Stage
from dwlineage.scanners.scripts.findings import TOO_LARGE
from dwlineage.scanners.scripts.paths import Paths
from dwlineage.scanners.scripts.python.expressions import last_name
from dwlineage.scanners.scripts.python.interpreter import Interpreter
from dwlineage.scanners.scripts.python.joining import joined
from dwlineage.scanners.scripts.python.libraries.airflow import Airflow
from dwlineage.scanners.scripts.python.libraries.databases import Databases
from dwlineage.scanners.scripts.python.libraries.dataframes.calls import DataFrames, Unfollowed
from dwlineage.scanners.scripts.python.libraries.dataframes.delta import Delta
from dwlineage.scanners.scripts.python.libraries.dataframes.fetched import Fetches
from dwlineage.scanners.scripts.python.libraries.dataframes.names import Schemas
from dwlineage.scanners.scripts.python.libraries.dataframes.pipelines import Pipelines
from dwlineage.scanners.scripts.python.libraries.dataframes.storage import Storage
from dwlineage.scanners.scripts.python.libraries.standard import Processes, Standard
from dwlineage.scanners.scripts.python.library import Libraries
from dwlineage.scanners.scripts.python.modules import Modules
from dwlineage.scanners.scripts.python.sent import Sent
from dwlineage.scanners.shared.package import Package
from dwlineage.strings.built import TooLarge

_ONLY_REPORTS = re.compile(r"print|str|exit|now|dumps|info|warning|error|\w+(?:Error|Exception)")
_MAX_OVERRUNS = 2  # of the budget; after them, no more Python is followed


class Reading:
    """One time through a program, which may be given in several parts."""

    def __init__(
        self, paths: Paths, modules: Modules, code: ast.Module, variables: Mapping[str, str]
    ) -> None:
        self.lines, self.sent, self._code = modules.lines, Sent(paths), code
        self.program = program = Interpreter(
            paths, modules, variables, self.sent.quietly, self.sent.gates
        )
        self.storage = Storage(self.sent, program)
        self.databases = databases = Databases(self.sent, code)
        self.processes = Processes(self.sent, variables)
        self._actors: list[str] = []  # for each piece, the file whose code led to it
        self.overruns = 0
        self._pipelines = Pipelines(program, paths, self.storage)
        fetches = Fetches(self.storage)
        self.sent.subquery = fetches.subquery
        program.libraries = Libraries(
            Standard(program),
            self.processes,
            Schemas(),
            Delta(self.storage),
            self._pipelines,
            fetches,
            DataFrames(program, self.sent, self.storage, databases),
            Airflow(program, self.sent, self.processes),
            databases,
            Unfollowed(self.sent),
        )

    def follow(self, file: str, action: Callable[[], object]) -> None:
        """Code of this file. If it spends the budget, the next part starts with a new one."""
        program = self.program
        program.file = file
        program.paths.renew(only_variants=True)
        try:
            action()
        except (TooLarge, RecursionError):
            self.sent.pieces.append(Piece("", program.line, error=TOO_LARGE))
            self.overruns += 1
            program.paths.renew()
        self._actors += [file] * (len(self.sent.pieces) - len(self._actors))

    def run(self, file: str, module: ast.Module) -> None:
        if self.overruns < _MAX_OVERRUNS:
            self.follow(file, lambda: self.program.run_module(module))
        elif module.body:
            self.follow(file, lambda: self.sent.error("", module.body[0].lineno, TOO_LARGE))

    def run_uncalled(self, file: str, called_elsewhere: Collection[str] = ()) -> None:
        self.follow(file, self._pipelines.finish)
        if not self.overruns:
            self.follow(file, lambda: self.program.run_uncalled(self._code, called_elsewhere))

    def texts(self) -> list[Piece]:
        """What was sent, each with the file whose code led to it as its `file`."""
        texts = []
        for place, (piece, actor) in enumerate(zip(self.sent.pieces, self._actors, strict=True)):
            finished = self.storage.finished(piece)
            if finished == piece or place not in self.sent.quiet:
                texts.append(finished._replace(file=actor))
        return texts

    def _with_switches(
        self, package: Package, dialect: Callable[[Piece], str]
    ) -> Iterator[tuple[Piece, Piece]]:
        """Each text, as it was sent and as it is placed. A step goes before a change of server."""
        current: Connection | None = None
        spoken = dialect(Piece("", 1))
        for text in self.texts():
            file, line = self.lines.spot(text.line)
            link = text.sent_to
            connection = link and package.connection(link.name, link.dialect, link.database)
            if connection != current:
                current, switch = connection, Stage(connection=connection, resumes=True)
                yield text, Piece("", line, spoken, file, stages=(switch,))
            spoken = connection.dialect if connection else dialect(text)
            sent = text._replace(dialect=spoken, file=file, line=line, gives=(), sent_to=None)
            yield (
                text,
                sent._replace(job=text.file, job_kind="script") if file != text.file else sent,
            )

    def pieces(self, package: Package, dialect: Callable[[Piece], str]) -> Iterator[Piece]:
        """The statements, where they are written. `dialect` chooses each text's."""
        client = cache(package.scripts.client)
        package.used += [] if self.overruns else sorted(self.program.used)
        for text, sent in self._with_switches(package, dialect):
            file, line = sent.file, sent.line
            if sent.error or sent.runs or sent.stages is not None:
                package.give(sent.runs or "", dict(text.gives))
                yield sent
                continue
            script = client(str(sent.dialect))
            script.variables.update(text.gives)
            for piece in script.pieces(sent.text, line):
                if piece.file:  # It is from an included file.
                    yield piece
                    continue
                if self.lines.shares_its_line(text.line):
                    piece = piece._replace(line=line, on_one_line=True)
                yield piece._replace(
                    file=file, doubt=sent.doubt, job=sent.job, job_kind=sent.job_kind
                )


def whole_reading(read: Callable[[Paths], Reading]) -> Reading:
    """An arm that constant tests always rule out counts too, which takes a second reading."""
    first = Paths(join=joined)
    reading = read(first)
    dead_arms = frozenset(filter(_may_send_sql, first.never_taken()))
    return read(Paths(dead_arms, joined)) if dead_arms and not reading.overruns else reading


def _may_send_sql(arm: Hashable) -> bool:
    match arm:
        case (ast.If() as test, int(number)):
            nodes = (node for each in (test.body, test.orelse)[number] for node in ast.walk(each))
            names = (last_name(node.func) for node in nodes if isinstance(node, ast.Call))
            return not all(map(_ONLY_REPORTS.fullmatch, names))
    return True
