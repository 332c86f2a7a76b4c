"""Cut large SQL files into parts, and read those that the store does not have.

A stretch that is tied to no other is a part by itself. All the rest of a file are one part.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from dwlineage.load.parser_version import parser_version
from dwlineage.load.scanned import Part, StoredParts
from dwlineage.load.stretches import Reader, Reading, State
from dwlineage.load.tangles import tangled
from dwlineage.load.workers import Workers
from dwlineage.records import Code, Outcomes, Session, encode
from dwlineage.scan.stretches import Stretch, undated

# A stretch is read on a guess at what it inherits. Each round risks this many times more on it.
_GROWTH = 16
_MOST_READINGS = 4  # for each stretch, on average; with more the file is read whole


def _digest(*things: object) -> str:
    return hashlib.sha1(encode(things).encode()).hexdigest()


@dataclass(frozen=True)
class _Span:
    """A stretch, with those after it that it runs on into."""

    stretch: Stretch
    state: State  # at its start
    keys: list[str]  # of the shorter spans that were tried, then its own

    @property
    def place(self) -> tuple[int, str]:
        return self.stretch.line, self.keys[-1]


def _guessed(state: State, before: State, after: State) -> State:
    """What a stretch makes of `state`, if it made `after` of `before`."""
    old, new, own = before.session, after.session, state.session
    session = Session(
        own.database if new.database == old.database else new.database,
        own.path if new.path == old.path else new.path,
    )
    assigned = dict(after.variables.items() - before.variables.items())
    return State(session, state.variables | assigned, after.imported or state.imported)


class _File:
    def __init__(self, reader: Reader, stretches: list[Stretch], stored: StoredParts) -> None:
        self.reader, self._stretches, self._stored = reader, stretches, stored
        self._settings = _digest(parser_version(), reader.settings())
        self._outcomes = dict(stored.outcomes)
        self._changed_clients: dict[str, State] = {}  # by the key of the span that changed them
        self._unreadable: set[str] = set()
        self._readings: dict[tuple[int, str], Reading] = {}
        self._effects: dict[int, tuple[State, State]] = {}  # by line
        self._joined = cache(self._join)
        self._groups: dict[str, list[_Span]] = {}  # by name, once all outcomes are known
        self.is_whole = False

    def _join(self, first: int, most: int) -> tuple[Stretch, int, str]:
        """Some stretches as one, with their number and digest."""
        taken = self._stretches[first : first + most]
        count = next((no for no, each in enumerate(taken, 1) if each.is_last), len(taken))
        text = "".join(each.text for each in taken[:count])
        digest = hashlib.sha1(undated(text)).hexdigest()
        return Stretch(taken[0].line, text, taken[count - 1].is_last), count, digest

    def _spans(self) -> Iterator[_Span]:
        """Those after one that has not been read rest on a guess."""
        state, first = self.reader.first_state(), 0
        while first < len(self._stretches):
            keys: list[str] = []
            while True:
                stretch, count, digest = self._joined(first, 2 ** len(keys))
                keys.append(_digest(self._settings, state, digest))
                outcome = self._outcomes.get(keys[-1])
                if not (outcome and outcome.is_open) or stretch.is_last:
                    break
            yield _Span(stretch, state, keys)
            first += count
            if outcome:
                state = self._changed_clients.get(keys[-1], replace(state, session=outcome.session))
            elif effect := self._effects.get(stretch.line):
                state = _guessed(state, *effect)

    def wanted(self, most_in_a_row: int) -> list[_Span]:
        """What to read next. Nothing, once it is known what the parts are and the new are read."""
        spans, in_a_row = list(self._spans()), 0
        wanted: list[_Span] = []
        for span in spans:
            outcome = self._outcomes.get(span.keys[-1])
            if span.keys[-1] in self._unreadable or (outcome and outcome.is_open):
                self.is_whole |= not wanted
                break
            in_a_row = 0 if outcome else in_a_row + 1
            if 0 < in_a_row <= most_in_a_row:
                wanted.append(span)
        self.is_whole |= len(self._readings) > _MOST_READINGS * len(self._stretches)
        if self.is_whole:
            return []
        if wanted:
            return wanted
        self._groups = self._groups or self._grouped(spans)
        new = (group for name, group in self._groups.items() if name not in self._stored.names)
        return [span for group in new for span in group if span.place not in self._readings]

    def take(self, span: _Span, reading: Reading | None) -> None:
        key = span.keys[-1]
        if reading is None:
            self._unreadable.add(key)
            return
        self._outcomes[key], self._readings[span.place] = reading.outcome, reading
        self._effects[span.stretch.line] = span.state, reading.state
        if replace(reading.state, session=span.state.session) != span.state:
            self._changed_clients[key] = reading.state

    def _grouped(self, spans: list[_Span]) -> dict[str, list[_Span]]:
        ties = [self._outcomes[span.keys[-1]].ties for span in spans]
        are_tangled = tangled(ties, [span.stretch.text for span in spans])
        groups: list[list[_Span]] = [[]]
        for span, is_tangled in zip(spans, are_tangled, strict=True):
            if is_tangled:
                groups[0].append(span)
            else:
                groups.append([span])
        named: dict[str, list[_Span]] = {}
        copies: Counter[str] = Counter()
        for group in filter(None, groups):
            start = group[0].stretch.line
            digest = _digest([(span.stretch.line - start, span.keys[-1]) for span in group])
            copies[digest] += 1
            named[f"{digest} {copies[digest]}"] = group
        return named

    def parts(self) -> Iterator[Part]:
        for name, group in self._groups.items():
            part = Part(name, group[0].stretch.line - 1)
            yield part if name in self._stored.names else self._filled(part, group)

    def _filled(self, part: Part, group: list[_Span]) -> Part:
        keys = (key for span in group for key in span.keys if key not in self._changed_clients)
        part = part._replace(outcomes=encode(Outcomes({key: self._outcomes[key] for key in keys})))
        first, *more = readings = [self._readings[span.place] for span in group]
        chunks = [chunk for reading in readings for chunk in reading.parsed.chunks]
        parsed = first.parsed._replace(chunks=chunks, part=part.name, lines_above=part.lines_above)
        if not more:
            return part._replace(code=first.code, parsed=parsed, declarations=first.declarations)
        codes = [
            Code.unpacked(reading.code).moved(span.stretch.line - 1 - part.lines_above)
            for span, reading in zip(group, readings, strict=True)
        ]
        code = codes[0]._replace(pieces=[piece for each in codes for piece in each.pieces])
        return part._replace(code=code.packed()[0], parsed=parsed)


def cut_into_parts(stored: dict[Reader, StoredParts], workers: Workers) -> dict[str, list[Part]]:
    """The parts of each file, by its path. One that has to be read whole is left out."""
    files = [
        _File(reader, stretches, stored[reader])
        for reader, stretches in workers.map(
            "Cutting large files", Reader.stretches, list(stored), Reader.size
        )
        if stretches
    ]
    unfinished, most_in_a_row = files, 1
    while tasks := [(file, span) for file in unfinished for span in file.wanted(most_in_a_row)]:
        for (file, span), reading in workers.map(
            "Parsing large files",
            lambda task: task[0].reader.read(task[1].stretch, task[1].state),
            tasks,
            lambda task: len(task[1].stretch.text),
        ):
            file.take(span, reading or None)
        unfinished = list(dict.fromkeys(file for file, _ in tasks))
        most_in_a_row *= _GROWTH
    return {file.reader.file: list(file.parts()) for file in files if not file.is_whole}
