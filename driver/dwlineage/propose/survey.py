"""Scan a folder's code without a store, and keep what bears on its options."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from dwlineage.errors import LineageError
from dwlineage.load.discover import listing_of
from dwlineage.load.request import Request, printable
from dwlineage.load.scanned import StoredParts
from dwlineage.load.scanning import Scan, scan_source
from dwlineage.load.workers import Workers
from dwlineage.records import Code, Piece
from dwlineage.strings.built import HOLE

_NAME = r"([\w.`\"\[\]${}-]+)"
_NAME_OF_OBJECT = re.compile(
    rf"(?i)\b(?:from|join|into|update|table|view|exists|procedure|function|call)\s+{_NAME}"
)
_DEFINITION = re.compile(
    rf"(?i)\bcreate\s+(?:or\s+\w+\s+)?(?:table|view)\s+(?:if\s+not\s+exists\s+)?{_NAME}"
)
_CHOICE_OF_DATABASE = re.compile(r"(?im)^\s*use\s")


@dataclass
class CodeFile:
    is_sql: bool = False
    dialect: str | None = None  # only if its signs are sure
    read_as: set[str] = field(default_factory=set)  # the dialects of its pieces
    has_database: bool = False  # by its own code, or by the files around it
    defines: set[str] = field(default_factory=set)  # tables and views, as it names them
    placeholders: set[str] = field(default_factory=set)  # with no value, in names of objects
    connections: set[str] = field(default_factory=set)  # that do not say where they lead

    def add(self, piece: Piece) -> None:
        self.read_as.update(filter(None, [piece.dialect]))
        is_sql = piece.stages is None  # The text of a step is only its title.
        for name in _NAME_OF_OBJECT.findall(piece.text) if is_sql and "${" in piece.text else ():
            self.placeholders.update(HOLE.findall(name))
        for name in _DEFINITION.findall(piece.text):
            self.defines.add(re.sub(r'[`"\[\]]', "", name).lower())
        self.has_database |= bool(_CHOICE_OF_DATABASE.search(piece.text))
        for connection in filter(None, (stage.connection for stage in piece.stages or ())):
            if connection.mapped_by is None:
                self.connections.add(connection.name)


@dataclass(frozen=True)
class Survey:
    files: dict[PurePosixPath, CodeFile]
    unsupported: Counter[str]  # files by kind


def _scan(folder: Path) -> Scan:
    with listing_of(Request((str(folder),)), lambda _: None) as listing:
        return scan_source("", listing, {}, (), lambda _: StoredParts((), {}), Workers())


def survey_of(folder: Path) -> Survey:
    scan = _scan(folder)
    files = {
        printable(file): CodeFile(
            is_sql=facts.format == "sql",
            dialect=facts.guess if facts.is_sure else None,
            has_database=bool(facts.defaults and facts.defaults.database),
        )
        for file, facts in scan.files.items()
        if facts.format
    }
    if not files:
        raise LineageError(f"no SQL or script was found in {printable(str(folder))}")
    for path, unit in scan.units.items():
        for part in unit.units():
            for piece in Code.unpacked(part.code).pieces if part.code else ():
                files.get(piece.file, files[path]).add(piece)
    kinds = Counter(str(it.kind) for it in scan.fates.values() if it.status == "unsupported")
    return Survey({PurePosixPath(path): file for path, file in files.items()}, kinds)
