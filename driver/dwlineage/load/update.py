"""Bring the stored mappings in line with new code: its own, and those of every unit it affects."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import psycopg
from psycopg import sql

from dwlineage.catalog.catalog import Catalog
from dwlineage.catalog.facts import Declarations, Evidence, UnitName
from dwlineage.catalog.questions import digest_of_answers, rests_on_evidence
from dwlineage.load import analysis
from dwlineage.load.code import Code, parser_version
from dwlineage.load.rows import TABLES
from dwlineage.load.scanning import Scanned, failed_code
from dwlineage.load.workers import Workers, rare_collections
from dwlineage.scan.piece import Piece

_CHUNK_BYTES = 1 << 18  # of text; a unit of more than two chunks is parsed in parts
_COPY_BYTES = 1 << 22
_MAX_ROUNDS = 4  # Two suffice, since evidence never rests on evidence.

_UNITS = """
    SELECT unit.id, source.name, path, declarations, evidence, questions, answers, unit.parser = %s
    FROM lineage_store.unit JOIN lineage_store.source ON source.id = source_id
    ORDER BY unit.id
"""
# With no parser version, so that the unit counts as not read.
_STORE_CODE = """
    INSERT INTO lineage_store.unit (
        source_id, path, digest, has_includes, code,
        parser, declarations, evidence, questions, answers
    )
    VALUES (%s, %s, %s, %s, %b, '', '', '', '', '')
    ON CONFLICT (source_id, path) DO UPDATE
    SET (digest, has_includes, code, parser)
      = (excluded.digest, excluded.has_includes, excluded.code, '')
"""


@dataclass(eq=False)
class _Unit:
    id: int
    name: UnitName
    declarations: str
    evidence: str
    questions: str
    answers: str
    is_current: bool  # read by this version of the parser
    code: bytes | None = None
    parsed: analysis.Parsed | None = None
    resolved: analysis.Resolved | None = None  # held back until the evidence is final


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
        self, connection: psycopg.Connection, workers: Workers, end_phase: Callable[[str], None]
    ) -> None:
        self._end_phase = end_phase
        self.connection, self.workers = connection, workers
        self.touched: set[int] = set()
        self._buffers: dict[str, list[bytes]] = {table: [] for table in TABLES}
        self._buffered = 0

    @rare_collections()
    def apply(self, source_id: int, scanned: dict[str, Scanned], gone: list[int]) -> None:
        self._retire(gone)
        self.connection.execute("DELETE FROM lineage_store.unit WHERE id = ANY (%s)", [gone])
        self._store_code(source_id, scanned)
        units = [
            _Unit(unit_id, (source, path), *facts)
            for unit_id, source, path, *facts in self.connection.execute(_UNITS, [parser_version()])
        ]
        stale = [unit for unit in units if not unit.is_current]
        self._parse(stale)
        self._end_phase("parse")
        catalog = Catalog({unit.name: Declarations.from_json(unit.declarations) for unit in units})
        suspects = [unit for unit in units if unit.is_current]
        self._end_phase("catalog")
        for _ in range(_MAX_ROUNDS):
            if any(map(rests_on_evidence, (unit.questions for unit in units))):
                catalog.take_evidence(
                    {
                        unit.name: Evidence.from_json(unit.evidence)
                        for unit in units
                        if unit.evidence
                    }
                )
            stale += [
                unit
                for unit in suspects
                if digest_of_answers(catalog, unit.questions) != unit.answers
            ]
            if not stale:
                break
            self._parse([unit for unit in stale if unit.parsed is None])
            self._resolve(stale, catalog)
            stale, suspects = [], [unit for unit in units if rests_on_evidence(unit.questions)]
        for unit in units:
            self._write(unit)
        self._flush()
        self._store_facts([unit for unit in units if unit.id in self.touched])
        self._end_phase("resolve and copy")

    def _retire(self, unit_ids: list[int]) -> None:
        fresh = list(set(unit_ids) - self.touched)
        self.touched.update(fresh)
        self.connection.execute("CALL lineage_store.retire_units(%s::integer[])", [fresh])

    def _store_code(self, source_id: int, scanned: dict[str, Scanned]) -> None:
        self.connection.cursor().executemany(
            _STORE_CODE,
            [
                (source_id, path, unit.digest, unit.has_includes, unit.code)
                for path, unit in sorted(scanned.items())
            ],
        )

    def _store_facts(self, units: list[_Unit]) -> None:
        self.connection.cursor().executemany(
            "UPDATE lineage_store.unit SET (parser, declarations, evidence, questions, answers)"
            " = (%s, %s, %s, %s, %s) WHERE id = %s",
            [
                (
                    parser_version(),
                    unit.declarations,
                    unit.evidence,
                    unit.questions,
                    unit.answers,
                    unit.id,
                )
                for unit in units
            ],
        )

    def _parse(self, units: list[_Unit]) -> None:
        by_id = {unit.id: unit for unit in units}
        query = "SELECT id, code FROM lineage_store.unit WHERE id = ANY (%s)"
        for unit_id, code in self.connection.execute(query, [list(by_id)], binary=True):
            by_id[unit_id].code = code
        # Code packs to about a quarter.
        large = [unit for unit in units if len(unit.code or b"") > _CHUNK_BYTES // 2]
        parts = [
            (unit, no, chunk)
            for unit in large
            for no, chunk in enumerate(_chunks(_code(unit).pieces))
        ]
        chunks: dict[_Unit, dict[int, bytes]] = {unit: {} for unit in large}
        for (unit, no, chunk), result in self.workers.map(
            "Parsing large files", lambda part: analysis.parse_chunk(part[2]), parts
        ):
            chunks[unit][no] = result or analysis.parse_chunk(
                failed_code(chunk[0].file, "parsing").pieces
            )

        def survey(unit: _Unit) -> tuple[analysis.Parsed, str]:
            parsed = (
                [chunk for _, chunk in sorted(chunks[unit].items())] if unit in chunks else None
            )
            return analysis.survey(unit.name, _code(unit), parsed)

        largest_first = sorted(units, key=lambda unit: -len(unit.code or b""))
        for unit, found in self.workers.map("Parsing", survey, largest_first):
            unit.parsed, unit.declarations = found or analysis.survey(
                unit.name, failed_code(unit.name[1], "parsing"), None
            )
        for unit in units:
            unit.code = None

    def _resolve(self, units: list[_Unit], catalog: Catalog) -> None:
        def resolve(unit: _Unit, parsed: analysis.Parsed | None = None) -> analysis.Resolved | None:
            parsed = parsed or unit.parsed
            return parsed and analysis.resolve(unit.name, unit.id, parsed, catalog)

        self._retire([unit.id for unit in units])
        for unit, found in self.workers.map("Resolving", resolve, units):
            found = found or resolve(
                unit, analysis.survey(unit.name, failed_code(unit.name[1], "resolving"), None)[0]
            )
            if found:
                unit.resolved = found
                unit.evidence, unit.questions, unit.answers = (
                    found.evidence,
                    found.questions,
                    found.answers,
                )
            if not rests_on_evidence(unit.questions):
                self._write(unit)

    def _write(self, unit: _Unit) -> None:
        for table, rows in unit.resolved.rows.items() if unit.resolved else ():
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


def _code(unit: _Unit) -> Code:
    return Code.unpacked(unit.code or b"")
