"""Rows of CSV files and XLSX workbooks as people save them, one at a time.

The caller says which columns it knows and under which titles. The encoding, the delimiter and the
header row are found from that; rows above the header and other columns are passed over.
"""

import csv
import io
import re
import sys
import warnings
import zipfile
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from dwlineage.errors import UnreadableError
from dwlineage.scan.decode import ZIP_MARK, read_head, reading
from dwlineage.scan.encoding import HEAD_BYTES, as_text, checked

MAX_TITLE_ROWS = 50
MAX_UNPACKED = 1 << 30  # of a workbook
MAX_LINE = 1 << 28
_MAX_SHEET_ROWS = 1 << 20  # as in Excel
_FIRST_BLOCK, _BLOCK = 50, 250  # rows
_DELIMITERS = ",;\t|"
_OFFICE_97 = b"\xd0\xcf\x11\xe0"  # also the wrapper of a workbook with a password
_LARGEST_GLANCE = 1 << 24  # openpyxl reads all of a workbook's strings before its first row
_GUARDED_FORMULA = re.compile(r"'[=+\-@\t\r]")
_WORKBOOK_ESCAPE = re.compile(r"_x(00[01][\dA-F])_")

Cells = tuple[int, list[str]]  # a row's first line, and its cells


class UnclosedQuoteError(UnreadableError):
    """The rows before it have been given."""


def _key(title: str) -> str:
    """`Source_Table`, `source table (required)` and `SourceTable:` are one title."""
    return re.sub(r"\([^)]*\)|[\W_]", "", title).casefold()


@dataclass(frozen=True)
class Columns:
    """The columns that a reader knows, each with the other titles that it may have."""

    synonyms: Mapping[str, Iterable[str]]
    are_enough: Callable[[Set[str]], bool]  # Is a row with these columns the header?
    needed: str  # the same in words, for the error

    @cached_property
    def _titles(self) -> dict[str, tuple[int, str]]:
        return {
            _key(title): (rank, name)
            for name, others in self.synonyms.items()
            for rank, title in enumerate((name, *others))
        }

    def places(self, cells: list[str], above: list[str]) -> dict[str, int]:
        """Where each column is, if this row is a header. Of two titles the earlier synonym holds.

        A title in the row above reaches to the next, as `Source` does over `Table` and `Column`.
        """
        found, group = [], ""
        is_grouped = sum(map(bool, above)) > 1
        for place, cell in enumerate(cells):
            over = above[place] if is_grouped and place < len(above) else ""
            group = over or group
            titles = (f"{group} {cell}", f"{group.partition(' ')[0]} {cell}", cell)
            keys = map(_key, titles if cell else [over])
            if known := next(filter(None, map(self._titles.get, keys)), None):
                found.append((*known, place))
        places = {name: place for _, name, place in sorted(found, reverse=True)}
        return places if self.are_enough(places.keys()) else {}


class Row(NamedTuple):
    sheet: str  # empty in a CSV file
    line: int  # where it starts, or its number in the sheet
    cells: dict[str, str]  # the known columns that the header has, without outer spaces
    fault: str | None = None  # why its cells cannot be trusted


class Block(NamedTuple):
    """Many rows by column, which is several times quicker to work through."""

    sheet: str
    lines: Sequence[int]
    cells: dict[str, list[str]]
    faults: dict[int, str]  # by line

    def rows(self) -> Iterator[Row]:
        for line, *cells in zip(self.lines, *self.cells.values(), strict=True):
            named = dict(zip(self.cells, cells, strict=True))
            yield Row(self.sheet, line, named, self.faults.get(line))


class _Header(NamedTuple):
    line: int
    cells: list[str]
    places: dict[str, int]


def _header(rows: Iterator[Cells], columns: Columns) -> tuple[_Header | None, Iterator[Cells]]:
    """The header, and the rows after it."""
    above: list[str] = []
    filled = _filled(rows)
    for line, cells in islice(filled, MAX_TITLE_ROWS):
        if places := columns.places(cells, above):
            following = list(islice(filled, 1))
            for next_line, below in following:
                if len(finer := columns.places(below, cells)) > len(places):
                    return _Header(next_line, below, finer), rows
            return _Header(line, cells, places), chain(following, rows)
        above = cells
    return None, rows


def _filled(rows: Iterable[Cells]) -> Iterator[Cells]:
    for line, cells in rows:
        if any(trimmed := [cell.strip() for cell in cells]):
            yield line, trimmed


def _block(sheet: str, header: _Header, rows: list[Cells]) -> Block:
    width, faults = len(header.cells), {}
    lines, table = list(map(itemgetter(0), rows)), list(map(itemgetter(1), rows))
    firsts = set(map(str.strip, map(itemgetter(0), table))) if all(table) else {""}
    if set(map(len, table)) != {width} or firsts & {"", header.cells[0]}:
        # A header is repeated on each page, or where files were joined.
        rows = [row for row in _filled(rows) if row[1] != header.cells]
        lines, table = [line for line, _ in rows], [cells + [""] * width for _, cells in rows]
        faults = {
            line: f"the row has {len(cells)} cells but the header has {width};"
            " put quotes around a cell that holds the delimiter"
            for line, cells in rows
            if not sheet and any(cells[width:])
        }
    named = {}
    for name, at in header.places.items():
        cells = list(map(str.strip, map(itemgetter(at), table)))
        if not sheet and "\0'" in "\0".join(["", *cells]):
            cells = [cell[1:] if _GUARDED_FORMULA.match(cell) else cell for cell in cells]
        named[name] = cells
    return Block(sheet, lines, named, faults)


def _blocks(sheet: str, header: _Header, rows: Iterator[Cells]) -> Iterator[Block]:
    """At least one, so that a header with no rows is seen."""
    size = _FIRST_BLOCK
    while True:
        taken: list[Cells] = []
        try:
            taken.extend(islice(rows, size))
        except UnclosedQuoteError:
            yield _block(sheet, header, taken)
            raise
        yield _block(sheet, header, taken)
        if len(taken) < size:
            return
        size = _BLOCK


# CSV


def _lines(path: Path, encoding: str | None) -> Generator[str]:
    with reading(path) as stream:
        text, line = as_text(stream, encoding), 1
        while block := text.read(HEAD_BYTES):
            block += (rest := text.readline(MAX_LINE))
            if len(rest) == MAX_LINE:
                raise UnreadableError(f"a line is longer than {MAX_LINE >> 20} MiB")
            block = checked(block, line, text.encoding)
            line += block.count("\n")
            yield from io.StringIO(block.replace("\ufeff", "").replace("\0", "").rstrip("\x1a"))


def _split(lines: Iterable[str], delimiter: str, is_whole: bool) -> Iterator[Cells]:
    has_ended = False

    def watched() -> Iterator[str]:
        nonlocal has_ended
        yield from lines
        has_ended = True

    csv.field_size_limit(min(sys.maxsize, 2**31 - 1))
    reader, line = csv.reader(watched(), delimiter=delimiter, skipinitialspace=True), 1
    for cells in reader:
        if has_ended and is_whole:
            raise UnclosedQuoteError("a quote is never closed, so the rest is not read", line)
        yield line, cells
        line = reader.line_num + 1


def _csv_rows(
    path: Path, columns: Columns, at_a_glance: bool, encoding: str | None
) -> Iterator[Block]:
    head = read_head(path, encoding)
    if head is None:
        raise UnreadableError("the file is neither text nor an XLSX workbook")
    start = re.split(r"(?<=\n)", re.sub(r"\r\n?", "\n", head))

    def known_columns(delimiter: str) -> int:
        header, _ = _header(_split(start, delimiter, False), columns)
        return len(header.places) if header else 0

    delimiter = max(_DELIMITERS, key=known_columns)
    if at_a_glance and not known_columns(delimiter):
        return
    with closing(_lines(path, encoding)) as lines:
        header, rows = _header(_split(lines, delimiter, True), columns)
        if header:
            yield from _blocks("", header, rows)


# XLSX


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = "" if value is None else str(value)
    return _WORKBOOK_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)


def _unpacked_sizes(path: Path) -> tuple[int, int]:
    """Of all parts, and of those that are read whole. zipfile gives no more than a part states."""
    with zipfile.ZipFile(path) as archive:
        sizes = {each.filename: each.file_size for each in archive.infolist()}
    whole = (size for name, size in sizes.items() if re.search("Strings|styles|workbook", name))
    return sum(sizes.values()), sum(whole)


def _numbered(rows: Iterable[Iterable[object]]) -> Iterator[Cells]:
    for number, row in enumerate(rows, 1):
        if number > _MAX_SHEET_ROWS:  # openpyxl makes up the rows before one, whatever its number.
            raise UnreadableError(f"a sheet has more than {_MAX_SHEET_ROWS} rows")
        yield number, list(map(_text, row))


def _workbook_rows(path: Path, columns: Columns, at_a_glance: bool) -> Iterator[Block]:
    import openpyxl

    try:
        unpacked, read_whole = _unpacked_sizes(path)
        if unpacked > MAX_UNPACKED:
            raise UnreadableError(f"it unpacks to more than {MAX_UNPACKED >> 20} MiB")
        if at_a_glance and max(read_whole, path.stat().st_size) > _LARGEST_GLANCE:
            return
        # Given a stream, openpyxl does not mind the file's suffix.
        with path.open("rb") as stream:
            warnings.filterwarnings("ignore", module="openpyxl")  # of styles that it drops
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs state them wrongly.
                header, rows = _header(_numbered(sheet.iter_rows(values_only=True)), columns)
                if header:
                    yield from _blocks(sheet.title, header, rows)
    except Exception as error:  # openpyxl lets through whatever zipfile and XML parsers raise.
        reason = str(error).partition("\n")[0]
        raise UnreadableError(f"the workbook cannot be read: {reason}") from None


def _rows(
    path: Path, columns: Columns, at_a_glance: bool, encoding: str | None = None
) -> Generator[Block]:
    try:
        with path.open("rb") as file:
            mark = file.read(4)
        if mark == _OFFICE_97:
            raise UnreadableError("the workbook is XLS or has a password; save it as plain XLSX")
        if mark == ZIP_MARK:
            yield from _workbook_rows(path, columns, at_a_glance)
        else:
            yield from _csv_rows(path, columns, at_a_glance, encoding)
    except (OSError, csv.Error) as error:
        reason = getattr(error, "strerror", None) or error
        raise UnreadableError(f"the file cannot be read: {reason}") from None


def read_rows(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Row]:
    return (row for block in read_blocks(path, columns, encoding) for row in block.rows())


def read_blocks(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[Block]:
    """The rows below the header, of each sheet that has one. Empty rows are left out."""
    has_header = False
    for block in _rows(path, columns, at_a_glance=False, encoding=encoding):
        has_header = True
        yield block
    if not has_header:
        raise UnreadableError(
            f"none of the first {MAX_TITLE_ROWS} rows is a header with {columns.needed}"
        )


def first_rows(path: Path, columns: Columns, count: int) -> list[Row]:
    """A cheap look at a file that may be anything. No rows if it has no such header."""
    found: list[Row] = []
    with suppress(UnreadableError), closing(_rows(path, columns, at_a_glance=True)) as blocks:
        found.extend(islice((row for block in blocks for row in block.rows()), count))
    return found
