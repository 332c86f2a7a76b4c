"""The tables and columns that the cells of a row name."""

import re
import unicodedata

from dwlineage.errors import UnreadableError
from dwlineage.export.names import file_and_field, usual_table
from dwlineage.records import ALL, Place
from dwlineage.scanners.imports.imported import End
from dwlineage.scanners.imports.matrix.columns import NOTHING
from dwlineage.scanners.shared.values import file, name_parts, table

_LISTED = re.compile(r'(?:"[^"]*"|\[[^\]]*\]|`[^`]*`|[^,;\n])+')


def said(cells: dict[str, str], name: str) -> str:
    cell = cells.get(name, "")
    return "" if NOTHING.fullmatch(cell) else cell


def _listed(cell: str) -> list[str]:
    listed = _LISTED.findall(unicodedata.normalize("NFC", cell))
    parts = (part.strip().rstrip(".") for each in listed for part in each.split(" + "))
    return list(filter(None, parts))


def _file_end(path: str, column: str) -> End:
    place = file(path)
    return End(place if column else place._replace(kind="whole_file"), column)


def exported_end(cells: dict[str, str], side: str) -> End:
    """In our own export any character is a part of a name, and quotes only tell twins apart."""
    name = cells.get(side, "")
    is_column = side == "source" or cells["kind"] == "data"
    holder = cells.get(f"{side}_table") or usual_table(name, is_column)
    column = name[len(holder) + 1 :]
    if file_and_field(holder) == (holder, ""):
        return _file_end(holder, column)
    if "." not in holder:
        raise UnreadableError(f"{name!r} is no table or column; export with --level column")
    twins = (column,) if re.fullmatch('".+"', column) else ()
    return End(table(None, holder.split("."))._replace(twins=twins), column)


def _table(cells: dict[str, str], side: str, parts: tuple[str, ...]) -> Place:
    for count, outer in enumerate(("schema", "database"), 1):
        if len(parts) == count and (name := said(cells, f"{side}_{outer}")):
            parts = (*name_parts(name), *parts)
    return table(None, parts)


def holders(cells: dict[str, str], side: str) -> list[str]:
    """Beside a title `source column`, one that is just `source` holds the table."""
    is_split = f"{side}_column" in cells and f"{side}_table" not in cells
    return _listed(said(cells, side if is_split else f"{side}_table"))


def end(cells: dict[str, str], side: str, holder: str, column: str) -> End:
    """A column that is written with its table needs no `holder`, and overrules it."""
    if not holder and (path := file_and_field(column)) and (path[1] or "/" in column):
        return _file_end(*path)
    *qualifier, name = name_parts(column) or ("",)
    name = "" if name == ALL else name
    if file_and_field(holder) == (holder, ""):
        return _file_end(holder, ".".join([*qualifier, name]))
    parts = name_parts(holder)
    # One word before the column is as likely an alias as a table.
    if len(qualifier) > 1 or not parts:
        parts = tuple(qualifier)
    if not parts:
        raise UnreadableError(f"the {side} {column} has no table; write it as table.column")
    return End(_table(cells, side, parts), name)


def ends(cells: dict[str, str], side: str) -> list[End]:
    """A cell may list several columns, of one table or of as many tables."""
    tables = holders(cells, side)
    columns = _listed(said(cells, f"{side}_column" if f"{side}_column" in cells else side))
    if not columns:
        return [end(cells, side, each, "") for each in tables]
    found: list[End] = []
    for place, column in enumerate(columns):
        qualifier = tuple(map(str.lower, name_parts(column)[-2:-1]))
        meant = [each for each in tables if name_parts(each.lower())[-1:] == qualifier] or tables
        if len(meant) > 1 and len(meant) != len(columns) > 1:
            raise UnreadableError(f"{column} may belong to any of {', '.join(meant)}")
        meant = meant[place : place + 1] if len(meant) == len(columns) else meant
        if meant or qualifier or not found:
            found += [end(cells, side, each, column) for each in meant or [""]]
        else:  # as in `orders.net, tax`
            found.append(found[-1]._replace(column=name_parts(column)[-1]))
    return found


def filtered(cells: dict[str, str], source: End) -> list[End]:
    """A filter's target is a table, unless it has as many parts as the column that filters."""
    written = said(cells, "target")
    if holders(cells, "target") or not written or file_and_field(written):
        return ends(cells, "target")
    if len(name_parts(written)) <= len(source.place.name):
        return [end(cells, "target", written, "")]
    return ends(cells, "target")
