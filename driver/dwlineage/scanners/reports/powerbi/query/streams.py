"""The frames of one model, and the stage that each step of a query adds to its file."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from dwlineage.records import ALL, Passed, Place, Value
from dwlineage.scanners.reports.powerbi.query import sources
from dwlineage.scanners.reports.powerbi.query.syntax import Spot
from dwlineage.scanners.reports.powerbi.query.things import (
    Database,
    Document,
    Frame,
    OtherModel,
    Row,
    Thing,
    Unknown,
    value_of,
)
from dwlineage.scanners.shared import values
from dwlineage.scanners.shared.gaps import closed
from dwlineage.scanners.shared.package import Package


class Sql(NamedTuple):
    place: Place
    spot: Spot


class Streams:
    def __init__(self, package: Package) -> None:
        self.package = package
        self._frames: dict[str, Frame] = {}
        self._namesakes: Counter[str] = Counter()
        self._stored: dict[str, Place] = {}
        self._waiting: dict[str, Sql] = {}  # SQL gets a stream only if another step reads it.

    def _add(self, frame: Frame) -> Frame:
        self._namesakes[frame.alias] += 1
        if (number := self._namesakes[frame.alias]) > 1:
            frame = replace(frame, alias=f"{frame.alias} [{number}]")
        self._frames[frame.alias] = frame
        return frame

    def stored(self, place: Place, has_related_rows: bool = False) -> Frame:
        name = place.name[-1]
        is_unnamed = place.kind == "file" and re.fullmatch(r"\$\{\w+\}", name)
        doubts = (f"{name} has no value; give it with --var",) if is_unnamed else ()
        frame = self._add(
            Frame(name, origin=place, has_related_rows=has_related_rows, doubts=doubts)
        )
        self._stored[frame.alias] = place
        return frame

    def sql(self, database: Database, text: str, spot: Spot, binds: Iterable[str] = ()) -> Frame:
        connection, doubts = sources.connection(self.package, database), list[str]()
        text = closed(text, self.package.dialect_on(connection), doubts.append).strip()
        bound = {name: values.constant(name) for name in binds}
        place = values.query(connection, text, spot.line, binds=bound, on_one_line=True)
        frame = self._add(Frame(spot.title, origin=place, doubts=tuple(doubts)))
        self._waiting[frame.alias] = Sql(place, spot)
        return frame

    def place(self, frame: Frame) -> Place:
        """From which a table of the model is filled."""
        if frame.alias in self._waiting:
            return self._waiting[frame.alias].place
        return self._stored.get(frame.alias) or values.stream(frame.alias)

    def origin(self, value: Value) -> Place | None:
        """The file that a value is read from."""
        files = (self._frames[use.alias].file for use in value.uses)
        return next(filter(None, files), None)

    def frame(self, thing: Thing | None, spot: Spot) -> Frame:
        """Whatever it is, as a table."""
        passes: list[Passed] = []
        match thing:
            case (Frame() as frame) | Row(frame):
                return frame
            case Document(path):
                return self.stored(values.file(path))
            case Database() if place := sources.table(self.package, thing):
                return self.stored(place, thing.product in sources.WITH_FOREIGN_KEYS)
            case Database(name):
                reason = f"it is not known which table of {name} is meant"
            case OtherModel(name):
                reason = f"a query of the model {name} is not read"
            case Unknown(reason, inputs):
                passes = [Passed(each.alias) for each in inputs]
            case _:  # Its rows are typed in, or are made from a list.
                return self.write(spot, "rows", Frame(""), {ALL: value_of(thing)})
        rest = {ALL: values.lost(ALL)}
        return self.write(spot, "source", Frame(""), rest, passes=passes, doubt=reason)

    def write(
        self,
        spot: Spot,
        title: str,
        shape: Frame,
        fields: Mapping[str, Value] | None = None,
        *,
        passes: Sequence[Passed] = (),
        filters: Sequence[Value] = (),
        rows_of: Sequence[Frame] = (),
        doubt: str | None = None,
        arms: Sequence[Frame] = (),
    ) -> Frame:
        """A new stream, of which `shape` tells what is known. The step's code is not shown, since
        it may hold a key to some service."""
        fields = {name: it._replace(line=spot.line) for name, it in (fields or {}).items()}
        filters = [each._replace(line=spot.line) for each in filters if each.uses]
        used = [use.alias for each in (*fields.values(), *filters) for use in each.uses]
        read = dict.fromkeys(
            [it.alias for it in (*rows_of, *arms)] + [it.alias for it in passes] + used
        )
        for alias in read:
            self._run(alias)
        if not doubt and any(each.is_lost for each in fields.values()):
            doubt = f"some sources of {spot.title} are not known"
        doubts = [each for alias in read for each in self._frames[alias].doubts]
        doubts += [doubt] if doubt else []
        frame = self._add(replace(shape, alias=spot.title, doubts=tuple(dict.fromkeys(doubts))))
        with self.package.step(f"{spot.title} = {title}", spot.line, spot.file) as step:
            inputs = {alias: self._stored.get(alias) or values.stream(alias) for alias in read}
            for arm in (each.alias for each in arms):
                step.write(frame.alias, inputs={arm: inputs[arm]}, passes=[arm])
            if not arms:
                step.write(frame.alias, fields, inputs=inputs, passes=passes, filters=filters)
            step.doubts += [doubt] if doubt else []
        return frame

    def _run(self, alias: str) -> None:
        if sql := self._waiting.pop(alias, None):
            with self.package.step(sql.place.name[0], sql.spot.line, sql.spot.file) as step:
                step.write(alias, inputs={"query": sql.place}, passes=["query"])
