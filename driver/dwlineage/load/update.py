"""Bring the stored mappings in line with new code: its own, and those of every unit it affects."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import psycopg
from psycopg import sql

from dwlineage.catalog.catalog import Catalog
from dwlineage.catalog.files import Declaring, declarations_by_file
from dwlineage.catalog.questions import digest_of_answers, rests_on_evidence
from dwlineage.load import analysis
from dwlineage.load.caps import Lost
from dwlineage.load.control_rows import ControlTables
from dwlineage.load.moves import move_units
from dwlineage.load.parser_version import parser_version
from dwlineage.load.rows import TABLES
from dwlineage.load.scanned import Scanned
from dwlineage.load.scanning import failed_code
from dwlineage.load.sources import Changes, FilesAtHand
from dwlineage.load.workers import Workers
from dwlineage.records import Code, Evidence, Piece, UnitName, decode

_CHUNK_BYTES = 1 << 18  # of text; a large unit is parsed in chunks of this size
_COPY_BYTES = 1 << 22
_QUESTIONS_FOR_WORKERS = 1 << 20  # characters; fewer are answered before workers could start
_MAX_ROUNDS = 10  # Two suffice, unless rows of data drive a call that drives dynamic SQL.

_UNITS = """
    SELECT unit.id, source.name, path, part, lines_above, shift,
           declarations, evidence, questions, answers, unit.parser = %s
    FROM lineage_store.unit JOIN lineage_store.source ON source.id = source_id
    ORDER BY unit.id
"""
_UNITS_OF_FILES = """
    SELECT id, path, part, lines_above FROM lineage_store.unit
    WHERE source_id = %s AND path = ANY (%s)
"""
_REMEMBER_LOGIC = "CALL lineage_store.remember_logic(%s, %s::integer[], %s::text[])"
# With no parser version, so that the unit counts as not read.
_STORE_CODE = """
    INSERT INTO lineage_store.unit (
        source_id, path, part, lines_above, outcomes, digest, has_includes, code,
        parser, declarations, evidence, questions, answers
    )
    VALUES (%s, %s, %s, %s, %s, %s, %s, %b, '', '{}', '{}', '{}', '')
    ON CONFLICT (source_id, path, part) DO UPDATE
    SET (digest, has_includes, code, parser)
      = (excluded.digest, excluded.has_includes, excluded.code, '')
"""


@dataclass(eq=False)
class _Unit:
    id: int
    name: UnitName
    part: str
    lines_above: int
    shift: int
    declarations: str
    evidence: str
    questions: str
    answers: str
    is_current: bool  # read by this version of the parser
    has_died: bool = False  # a worker died or overran while reading it
    parsed: analysis.Parsed | None = None
    resolved: analysis.Resolved | None = None  # held back until the evidence is final

    def give_up(self, doing: str, lost: Lost) -> None:
        self.has_died = True
        stand_in = failed_code(self.name.path, doing, lost).moved(self.lines_above)
        self.parsed, self.declarations = self.survey(stand_in, None)

    def survey(self, code: Code, chunks: list[bytes] | None) -> tuple[analysis.Parsed, str]:
        return analysis.survey(self.name, code, chunks, self.part, self.lines_above)

    def declaring(self) -> Declaring:
        return Declaring(self.name, self.lines_above, self.shift, self.declarations)

    def size(self) -> int:
        return self.parsed.size() if self.parsed else 0

    def take(self, found: analysis.Resolved) -> None:
        self.resolved, self.is_current = found, True
        self.evidence, self.questions, self.answers = found.evidence, found.questions, found.answers


class _Chunk(NamedTuple):
    unit: _Unit
    no: int
    pieces: list[Piece]


def _chunks(pieces: list[Piece]) -> Iterator[list[Piece]]:
    chunk: list[Piece] = []
    size = 0
    for piece in pieces:
        chunk.append(piece)
        size += len(piece.text)
        if size >= _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


class Update:
    def __init__(
        self,
        connection: psycopg.Connection,
        workers: Workers,
        end_phase: Callable[[str], None],
        files: FilesAtHand | None,
    ) -> None:
        self._control_tables = ControlTables(connection, files)
        self._end_phase = end_phase
        self.connection, self.workers = connection, workers
        self.touched: set[int] = set()
        self._emptied: set[int] = set()
        self._buffers: dict[str, list[bytes]] = {table: [] for table in TABLES}
        self._buffered = 0

    def apply(self, changes: Changes) -> None:
        source_id, scanned = changes.source_id, changes.units
        gone = changes.gone + self._place_parts(source_id, scanned)
        self._store_code(source_id, scanned)
        self.connection.execute(_REMEMBER_LOGIC, [source_id, gone, changes.same_files])
        self._retire(gone)
        self.connection.execute("DELETE FROM lineage_store.unit WHERE id = ANY (%s)", [gone])
        units = [
            _Unit(unit_id, UnitName(source, path), *facts)
            for unit_id, source, path, *facts in self.connection.execute(_UNITS, [parser_version()])
        ]
        self._survey([unit for unit in units if not unit.is_current], source_id, scanned)
        self._end_phase("parse")
        while not self._settle(units):
            pass
        for unit in units:
            self._write(unit)
        self._flush()
        self._control_tables.store()
        self._store_facts([unit for unit in units if unit.id in self.touched])
        self._end_phase("resolve and copy")

    def _place_parts(self, source_id: int, scanned: dict[str, Scanned]) -> list[int]:
        """Move the stored units of these files to where they now are. Gives those that are gone."""
        places = {
            (path, part.name): part.lines_above
            for path, file in scanned.items()
            for part in file.units()
        }
        gone, moved = [], {}
        rows = self.connection.execute(_UNITS_OF_FILES, [source_id, [*scanned]])
        for unit_id, path, part, lines_above in rows:
            if (path, part) not in places:
                gone.append(unit_id)
            elif places[path, part] != lines_above:
                moved[unit_id] = places[path, part]
        move_units(self.connection, moved)
        return gone

    def _survey(self, units: list[_Unit], source_id: int, scanned: dict[str, Scanned]) -> None:
        """The new parts of large files come parsed, and most of them surveyed."""
        query = "SELECT name FROM lineage_store.source WHERE id = %s"
        [(source,)] = self.connection.execute(query, [source_id])
        parts = {
            (UnitName(source, path), part.name): part
            for path, file in scanned.items()
            for part in file.parts or ()
        }
        unsurveyed = []
        for unit in units:
            part = parts.get((unit.name, unit.part))
            unit.parsed = part.parsed if part else None
            if part and part.declarations:
                unit.declarations, unit.shift = part.declarations, 0
            else:
                unsurveyed.append(unit)
        self._parse(unsurveyed)

    def _settle(self, units: list[_Unit]) -> bool:
        """Resolve the new units and those whose questions the catalog now answers differently.

        False if one killed its worker: what it declared is then gone, and so is this catalog.
        """
        catalog = Catalog(declarations_by_file(unit.declaring() for unit in units))
        self._end_phase("catalog")
        casualties = sum(unit.has_died for unit in units)
        suspects = units
        for _ in range(_MAX_ROUNDS):
            if any(rests_on_evidence(unit.questions) for unit in units):
                catalog.take_evidence((it.name, decode(it.evidence, Evidence)) for it in units)
            self._control_tables.renew(catalog, (unit.questions for unit in units))
            stale = self._stale(suspects, catalog)
            if not stale:
                break
            self._parse([unit for unit in stale if unit.parsed is None])
            self._resolve(stale, catalog)
            if sum(unit.has_died for unit in units) > casualties:
                return False
            suspects = [unit for unit in units if rests_on_evidence(unit.questions)]
        return True

    def _stale(self, units: list[_Unit], catalog: Catalog) -> list[_Unit]:
        def still_holds(unit: _Unit) -> bool:
            return digest_of_answers(catalog, unit.questions, unit.name, unit.shift) == unit.answers

        current = [unit for unit in units if unit.is_current]
        if sum(len(unit.questions) for unit in current) < _QUESTIONS_FOR_WORKERS:
            holding = set(filter(still_holds, current))
        else:
            verdicts = self.workers.map("Comparing", still_holds, current)
            holding = {unit for unit, holds in verdicts if holds is True}
        return [unit for unit in units if unit not in holding]

    def _retire(self, unit_ids: list[int]) -> None:
        if filled := list(set(unit_ids) - self._emptied):
            self._flush()
            self.touched.update(filled)
            self._emptied.update(filled)
            self.connection.execute("CALL lineage_store.retire_units(%s::integer[])", [filled])

    def _store_code(self, source_id: int, scanned: dict[str, Scanned]) -> None:
        self.connection.cursor().executemany(
            _STORE_CODE,
            [
                (
                    source_id,
                    path,
                    part.name,
                    part.lines_above,
                    part.outcomes,
                    file.digest,
                    file.has_includes,
                    part.code,
                )
                for path, file in sorted(scanned.items())
                for part in file.units()
                if part.code
            ],
        )

    def _store_facts(self, units: list[_Unit]) -> None:
        """A unit that killed its worker gets no parser version, so the next load tries again."""
        self.connection.cursor().executemany(
            "UPDATE lineage_store.unit SET (parser, declarations, evidence, questions, answers)"
            " = (%s, %s, %s, %s, %s), shift = 0 WHERE id = %s",
            (
                (
                    "" if unit.has_died else parser_version(),
                    unit.declarations,
                    unit.evidence,
                    unit.questions,
                    unit.answers,
                    unit.id,
                )
                for unit in units
            ),
        )

    def _parse(self, units: list[_Unit]) -> None:
        query = "SELECT id, code FROM lineage_store.unit WHERE id = ANY (%s)"
        rows = self.connection.execute(query, [[unit.id for unit in units]], binary=True)
        packed: dict[int, bytes] = dict(rows.fetchall())

        def code_of(unit: _Unit) -> Code:
            return Code.unpacked(packed[unit.id]).moved(unit.lines_above)

        chunks = {unit: unit.parsed.chunks for unit in units if unit.parsed}
        # Code packs to about a quarter.
        large = (unit for unit in units if len(packed[unit.id]) > _CHUNK_BYTES // 2)
        chunks |= self._parsed_in_chunks({it: code_of(it) for it in large if it not in chunks})

        def survey(unit: _Unit) -> tuple[analysis.Parsed, str]:
            return unit.survey(code_of(unit), chunks.get(unit))

        def size_of(unit: _Unit) -> int:
            return max(4 * len(packed[unit.id]), sum(map(len, chunks.get(unit, ()))))

        for unit, found in self.workers.map("Parsing", survey, units, size_of):
            unit.shift = 0
            if isinstance(found, Lost):
                unit.give_up("parsing", found)
            else:
                unit.parsed, unit.declarations = found

    def _parsed_in_chunks(self, large: dict[_Unit, Code]) -> dict[_Unit, list[bytes]]:
        parts = [
            _Chunk(unit, no, chunk)
            for unit, code in large.items()
            for no, chunk in enumerate(_chunks(code.pieces))
        ]
        found: dict[_Unit, dict[int, bytes]] = {unit: {} for unit in large}
        for (unit, no, chunk), result in self.workers.map(
            "Parsing large files",
            lambda part: analysis.parse_chunk(part.pieces),
            parts,
            lambda part: sum(len(piece.text) for piece in part.pieces),
        ):
            if isinstance(result, Lost):
                unit.has_died = True
                stand_in = failed_code(chunk[0].file, "parsing", result).moved(unit.lines_above)
                result = analysis.parse_chunk(stand_in.pieces)
            found[unit][no] = result
        return {unit: [chunks[no] for no in sorted(chunks)] for unit, chunks in found.items()}

    def _resolve(self, units: list[_Unit], catalog: Catalog) -> None:
        def resolve(unit: _Unit) -> analysis.Resolved | None:
            return unit.parsed and analysis.resolve(unit.name, unit.id, unit.parsed, catalog)

        self._retire([unit.id for unit in units])
        for unit, found in self.workers.map("Resolving", resolve, units, _Unit.size):
            if isinstance(found, Lost):
                unit.give_up("resolving", found)
                found = resolve(unit)
            if found:
                unit.take(found)
            if not rests_on_evidence(unit.questions):
                self._write(unit)

    def _write(self, unit: _Unit) -> None:
        if unit.resolved:
            self._emptied.remove(unit.id)
            for table, rows in unit.resolved.rows.items():
                self._buffers[table].append(rows)
                self._buffered += len(rows)
            unit.resolved = None
        if self._buffered > _COPY_BYTES:
            self._flush()

    def _flush(self) -> None:
        for table, buffer in self._buffers.items():
            if any(buffer):
                command = sql.SQL("COPY {} FROM STDIN").format(
                    sql.Identifier("lineage_store", table)
                )
                with self.connection.cursor().copy(command) as copy:
                    copy.write(b"".join(buffer))
            buffer.clear()
        self._buffered = 0
