"""Read the rows of data that dynamic SQL has asked for, and keep them with their source.

The first reading of a file passes over all rows, since nothing yet says which tables matter. So the
few files that hold a control table are read again, and only the columns that a query uses are kept.
"""

from collections import defaultdict
from collections.abc import Iterable

import psycopg

from dwlineage.catalog.catalog import Catalog
from dwlineage.catalog.names import exact_mention, plain
from dwlineage.catalog.seeds import DataFile
from dwlineage.catalog.tables import TableFacts
from dwlineage.dialects import DIALECTS
from dwlineage.errors import UnreadableError
from dwlineage.load.sources import FilesAtHand
from dwlineage.records import Asked, ControlRows, KeptRows, Key, UnitName, decode, encode
from dwlineage.scan.kept_rows import NOT_KNOWN, KeptRow, RowKeeper
from dwlineage.scan.segments import read_segments

_STORED = "SELECT name, control_rows FROM lineage_store.source"
_STORE = "UPDATE lineage_store.source SET control_rows = %s WHERE name = %s"


def _wanted_columns(questions: Iterable[str]) -> dict[Key, set[str]]:
    wanted: dict[Key, set[str]] = defaultdict(set)
    for asked in (each for each in questions if '"ask":"kept_' in each):
        for question in decode(asked, Asked).questions:
            if question.key and question.ask.startswith("kept_"):
                wanted[question.key].update(filter(None, [question.name]))
    return wanted


def _column(rows: list[KeptRow], name: str, layout: tuple[str, ...]) -> tuple[str | None, ...]:
    cells = (dict(zip(row.columns or layout, row.cells, strict=False)) for row in rows)
    return tuple(each.get(name, NOT_KNOWN) for each in cells)


class ControlTables:
    def __init__(self, connection: psycopg.Connection, files: FilesAtHand | None) -> None:
        self._connection, self._files = connection, files
        stored = connection.execute(_STORED)
        self._stored = {source: decode(text, ControlRows).tables for source, text in stored}
        self._kept = self._stored
        self._read: dict[DataFile, list[KeptRow] | None] = {}

    def renew(self, catalog: Catalog, questions: Iterable[str]) -> None:
        """Give the catalog what the questions ask for, and forget all else."""
        wanted = _wanted_columns(questions)
        files = {file: key for key in sorted(wanted) for file in catalog.data_files(key)}
        kept: dict[str, list[KeptRows]] = {source: [] for source in self._stored}
        for file, key in files.items():
            table = catalog.table(exact_mention(key), UnitName("", ""))
            layout = table.layout if isinstance(table, TableFacts) else ()
            names = tuple(plain(each) for each in layout if isinstance(each, str))
            kept[file.source].append(self._rows(file, sorted(wanted[key]), names, files))
        self._kept = kept
        catalog.take_rows(kept)

    def store(self) -> None:
        for source, tables in self._kept.items():
            if tables != self._stored[source]:
                self._connection.execute(_STORE, [encode(ControlRows(tables)), source])

    def _rows(
        self,
        file: DataFile,
        wanted: list[str],
        layout: tuple[str, ...],
        all_files: Iterable[DataFile],
    ) -> KeptRows:
        at_hand = self._files if self._files and self._files.source == file.source else None
        stored = {(each.file, each.name): each for each in self._stored[file.source]}
        old = stored.get((file.file, file.name)) or KeptRows(file.file, file.name)
        columns = {name: old.columns[name] for name in wanted if name in old.columns}
        is_whole = old.layout == layout and (old.count is None or len(columns) == len(wanted))
        if at_hand is None:  # With no digest, the next load of its source reads it again.
            return old._replace(columns=columns, digest=old.digest if is_whole else "")
        digest = at_hand.digests.get(file.file, "")
        if is_whole and digest and old.digest == digest:
            return old._replace(columns=columns)
        if file not in self._read:
            own = (each for each in all_files if each.source == file.source)
            self._read_file([each for each in own if each.file == file.file], at_hand)
        rows = self._read[file]
        if rows is None:
            return KeptRows(file.file, file.name, digest, layout)
        columns = {name: _column(rows, name, layout) for name in wanted}
        return KeptRows(file.file, file.name, digest, layout, len(rows), columns)

    def _read_file(self, tables: list[DataFile], at_hand: FilesAtHand) -> None:
        file, dialect = tables[0].file, DIALECTS[tables[0].dialect]
        keeper = RowKeeper([each.name for each in tables], dialect)
        try:
            for _ in read_segments(
                at_hand.root / file, at_hand.encodings.get(file), dialect, keeper
            ):
                pass
        except (OSError, UnreadableError):  # The statements that need the rows will say so.
            keeper.rows.clear()
        self._read |= {each: keeper.rows.get(each.name) for each in tables}
