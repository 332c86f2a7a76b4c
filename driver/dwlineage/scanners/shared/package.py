"""What a scanner works with: the file and its neighbours, and the SQL and steps that it finds."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dwlineage.dialects import DIALECTS, Dialect
from dwlineage.errors import UnreadableError, reason_of
from dwlineage.records import TARGET, Connection, Mode, Passed, Piece, Place, Stage, Value
from dwlineage.scan.decode import read_text
from dwlineage.scan.includes import Scripts
from dwlineage.scan.neighbours import Neighbours
from dwlineage.scanners.shared import markup
from dwlineage.scanners.shared.connections import chosen, dialect_of
from dwlineage.scanners.shared.shapes import Shape, misfits

Fields = Mapping[str, Value] | Iterable[tuple[str, Value]]


class Surroundings(NamedTuple):
    """Where a file lies, and the options that it is read with."""

    root: Path
    folders: tuple[Path, ...]  # includes are read only below these
    neighbours: Neighbours
    dialect: str
    dialect_is_given: bool
    variables: Mapping[str, str]
    connections: Mapping[str, str]
    encoding: str | None = None
    is_excluded: Callable[[Path], object] = lambda _: False
    runs: Sequence[Mapping[str, str]] = ()  # the variables of each run that another file starts
    used: Sequence[str] = ()  # its functions that other files call, which are followed there
    database: str | None = None
    schema: str | None = None  # the search path


@dataclass
class Step:
    """One component or task, which is one row of `lineage.statements`."""

    text: str
    line: int
    stages: list[Stage] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def write(
        self,
        target: Place | str | None,
        fields: Fields = (),
        *,
        inputs: Mapping[str, Place] | None = None,
        passes: Iterable[Passed | str] = (),
        filters: Iterable[Value] = (),
        rows_of: Iterable[str] = (),
        mode: Mode = "insert",
        empties: bool = False,
    ) -> None:
        """Add a stage. A string as the target is a stream; with None, the inputs' SQL only runs.

        An alias that is no key of `inputs` is a stream, and is read without being listed. The
        streams in `rows_of` are read though no field of them is. `fields` replace passed fields of
        the same name. An update's keys are filters on fields of `TARGET`.
        """
        named = tuple(fields.items() if isinstance(fields, Mapping) else fields)
        passed = tuple(Passed(each) if isinstance(each, str) else each for each in passes)
        tested, places = tuple(filters), dict(inputs or {})
        values = [value for _, value in named] + list(tested)
        aliases = [use.alias for value in values for use in value.uses]
        for alias in (*(each.alias for each in passed), *aliases, *rows_of):
            if alias not in places and alias != TARGET:
                places[alias] = Place("stream", (alias,))
        place = Place("stream", (target,)) if isinstance(target, str) else target
        self.stages.append(
            Stage(place, mode, tuple(places.items()), named, passed, tested, empties)
        )

    def run(self, sql: Place, rows_of: Iterable[str] = ()) -> None:
        """Run SQL that has parameters. Its rows are not used."""
        self.write(None, inputs={"": sql}, rows_of=rows_of)

    def doubt(self, reason: str) -> None:
        """Mark the step as partial."""
        self.doubts += [] if reason in self.doubts else [reason]

    def check(self, document: object, shape: Shape) -> None:
        """Doubt each member of a part of a document that has the wrong type."""
        for error in misfits(document, shape):
            self.doubt(str(error))

    def streams(self) -> tuple[set[str], set[str]]:
        """Those that it reads, and those that it writes."""
        places = [place for stage in self.stages for _, place in stage.inputs]
        bound = {use.alias for place in places for _, value in place.binds for use in value.uses}
        read = {place.name[0] for place in places if place.kind == "stream"} | bound
        targets = (stage.target for stage in self.stages)
        return read, {each.name[0] for each in targets if each and each.kind == "stream"}


@dataclass
class _Entry:
    pieces: list[Piece]
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)


class Package:
    def __init__(self, file: str, surroundings: Surroundings) -> None:
        self.surroundings = surroundings
        self.file = file  # relative to the source's root, as are the neighbours
        self.path = surroundings.root / file
        self.variables = {name.lower(): value for name, value in surroundings.variables.items()}
        self.scripts = Scripts(
            surroundings.root,
            surroundings.folders,
            self.variables,
            surroundings.encoding,
            [file],
            surroundings.is_excluded,
        )
        self.consulted: set[str] = set()  # the neighbours that count as read
        self.given: list[tuple[str, dict[str, str]]] = []  # scripts, with the variables of a run
        self.used: list[tuple[str, str]] = []  # neighbours, each with a function that it calls
        self._job: tuple[str | None, str] = None, "job"
        self._entries: list[_Entry] = []

    # Reading

    def text(self, file: str | None = None) -> str:
        """This file's text, or a neighbour's, which then counts as read."""
        if file and file != self.file:
            self.scripts.has_includes = True
            self.consulted.add(file)
        return read_text(self.surroundings.root / (file or self.file), self.surroundings.encoding)

    def glance(self, file: str) -> str:
        """The text of a neighbour that is only searched, so does not count as read. It is empty
        for one that cannot be read, which reports its own faults."""
        try:
            return read_text(self.surroundings.root / file, self.surroundings.encoding)
        except (UnreadableError, OSError):
            return ""

    def text_if_readable(self, file: str | None) -> str:
        """A neighbour's text. It is empty for none, and for one that cannot be read."""
        try:
            return self.text(file) if file else ""
        except (UnreadableError, OSError):
            return ""

    def xml(self, file: str | None = None) -> markup.Element:
        try:
            return markup.parse(self.text(file))
        except UnreadableError as error:
            if file in (None, self.file):
                raise
            raise UnreadableError(f"{file}:{error.line or 1}: {error}") from None

    def readable_xml(self, files: Iterable[str]) -> Iterator[markup.Element]:
        """The roots of those of these neighbours that can be read."""
        for file in files:
            with suppress(UnreadableError):
                yield self.xml(file)

    def neighbours(self, pattern: str) -> list[str]:
        """The source's files whose names match a pattern such as `*.conmgr`, the nearest first."""
        self.scripts.has_includes = True  # So a refresh looks again.
        return self.surroundings.neighbours.matching(self.file, pattern)

    def locate(self, written: str) -> str | None:
        """The file that a path means, though it starts with a variable or on another machine."""
        self.scripts.has_includes = True
        return self.surroundings.neighbours.at(self.file, written)

    def give(self, written: str, variables: Mapping[str, str]) -> None:
        """This file runs a script with these values, which the script is then read with."""
        if variables and (script := self.locate(written)):
            self.given.append((script, {name.lower(): it for name, it in variables.items()}))

    def cover(self, files: Iterable[str]) -> None:
        """These neighbours are read as a part of this file, and not by themselves."""
        self.scripts.has_includes = True
        self.scripts.included += files

    def connection(
        self,
        name: str,
        product: str = "",
        database: str | None = None,
        schema: str | None = None,
        usual_dialect: str | None = None,
    ) -> Connection:
        """`product` is what names the kind of database. `--dialect` goes before `usual_dialect`."""
        given = self.surroundings
        fallback = usual_dialect if usual_dialect and not given.dialect_is_given else None
        dialect = dialect_of(product) or fallback or given.dialect
        found = chosen(Connection(name, dialect, database, schema), given.connections)
        own, usual = DIALECTS[found.dialect], DIALECTS[given.dialect]
        if not found.schema and given.dialect_is_given and not own.is_akin_to(usual):
            # The source's search path is about its own kind of database.
            return found._replace(schema=own.default_schema)
        return found

    def dialect_on(self, connection: Connection | None) -> Dialect:
        return DIALECTS[connection.dialect if connection else self.surroundings.dialect]

    # What is found

    def add(self, pieces: Iterable[Piece]) -> None:
        """Pieces that need no connection. One that is found twice counts once."""
        self._entries.append(_Entry(list(dict.fromkeys(pieces))))

    def add_in_order(self, pieces: Iterable[Piece]) -> None:
        """As `add`, where a piece may mean something else when it comes again."""
        self._entries.append(_Entry(list(pieces)))

    @contextmanager
    def job(self, name: str, kind: str = "job") -> Iterator[None]:
        """What is found inside belongs to an object of this name. A package's is its file's."""
        outer, self._job = self._job, (name, kind)
        try:
            yield
        finally:
            self._job = outer

    def _piece(self, text: str, line: int, file: str | None = None) -> Piece:
        job, kind = self._job
        return Piece(
            text, line, self.surroundings.dialect, file or self.file, job=job, job_kind=kind
        )

    @contextmanager
    def step(self, text: str, line: int, file: str | None = None) -> Iterator[Step]:
        """A step, with the text to show for it: its SQL, or its kind and name, never its XML.

        Steps may come in any order. One with no stage and no doubt is skipped. Whatever goes wrong
        inside fails this step only.
        """
        step = Step(text, line)
        try:
            yield step
        except Exception as error:
            self.fail(step.text, step.line, error, file)
            return
        doubt = "; ".join(step.doubts) or None
        piece = self._piece(step.text, step.line, file)
        piece = piece._replace(stages=tuple(step.stages), doubt=doubt)
        self._entries.append(_Entry([piece], *step.streams()))

    def note(self, text: str, line: int, doubt: str | None = None, file: str | None = None) -> None:
        """A step that is listed, and has no stage: skipped, or partial if there is a doubt."""
        with self.step(text, line, file) as step:
            step.doubts += [doubt] if doubt else []

    def fail(self, text: str, line: int, error: Exception, file: str | None = None) -> None:
        """A step that could not be read."""
        piece = self._piece(text, line, file)._replace(error=reason_of(error))
        self._entries.append(_Entry([piece]))

    @contextmanager
    def costing(self, file: str) -> Iterator[None]:
        """What cannot be read inside is recorded as a fault of this file, and the rest goes on."""
        try:
            yield
        except UnreadableError as error:
            self.fail("", error.line or 1, error, file)

    def check(self, document: object, shape: Shape, file: str | None = None, line: int = 1) -> None:
        """Record the members of a document that have the wrong type."""
        for error in misfits(document, shape, line):
            self.fail("", error.line or line, error, file)

    def _connect(self, connection: Connection | None, line: int, file: str | None) -> Piece:
        piece = self._piece("", line, file)
        dialect = connection.dialect if connection else piece.dialect
        return piece._replace(dialect=dialect, stages=(Stage(connection=connection),))

    def script(
        self,
        connection: Connection | None,
        text: str,
        line: int,
        *,
        on_one_line: bool = False,
        file: str | None = None,
        doubt: str | None = None,
        is_variant: bool = False,
    ) -> None:
        """SQL with no parameters, whose rows are not used. Each statement is listed by itself."""
        start = self._connect(connection, line, file)
        pieces = [
            piece._replace(
                file=piece.file or start.file,
                job=None if piece.file else start.job,
                job_kind=start.job_kind,
                doubt=doubt,
                line=line if on_one_line and not piece.file else piece.line,
                on_one_line=on_one_line and not piece.file,
                is_variant=is_variant,
            )
            for piece in self.scripts.client(str(start.dialect)).pieces(text, line)
        ]
        self._entries.append(_Entry([start, *pieces]))

    def include(self, connection: Connection | None, file: str, text: str, line: int) -> None:
        """Run a SQL file that `locate` found. It is then read here, and not by itself."""
        start = self._connect(connection, line, None)
        pieces = self.scripts.read_included(file, self.scripts.client(str(start.dialect)))
        call = self._piece(text, line)._replace(dialect=start.dialect, runs=file)
        self._entries.append(_Entry([start, call, *pieces]))

    def start(self, name: str, text: str, line: int) -> None:
        """Start another package by its path, or a job of this file by its name."""
        self._entries.append(_Entry([self._piece(text, line)._replace(runs=name)]))

    def pieces(self) -> list[Piece]:
        """In the order found, except that a stream is written before it is read."""
        entries = self._entries
        writers: defaultdict[str, list[int]] = defaultdict(list)
        for number, entry in enumerate(entries):
            for name in entry.writes:
                writers[name].append(number)
        followers: defaultdict[int, list[int]] = defaultdict(list)
        waits = []
        for number, entry in enumerate(entries):
            before = {each for name in entry.reads for each in writers[name]} - {number}
            waits.append(len(before))
            for each in before:
                followers[each].append(number)
        ready = [number for number, count in enumerate(waits) if not count]
        left = dict.fromkeys(range(len(entries)))
        order = []
        while left:
            # If nothing is ready there is a cycle, which its first step opens.
            number = heapq.heappop(ready) if ready else next(iter(left))
            if number in left:
                del left[number]
                order.append(number)
                for follower in followers[number]:
                    waits[follower] -= 1
                    if not waits[follower]:
                        heapq.heappush(ready, follower)
        return [piece for number in order for piece in entries[number].pieces]
