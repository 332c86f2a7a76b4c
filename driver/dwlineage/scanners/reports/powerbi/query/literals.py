"""The tables that a query makes from lists and records."""

from dwlineage.dialects import words
from dwlineage.records import ALL
from dwlineage.scanners.reports.powerbi.query.streams import Streams
from dwlineage.scanners.reports.powerbi.query.syntax import Spot
from dwlineage.scanners.reports.powerbi.query.things import (
    Frame,
    Record,
    Thing,
    merged,
    text_of,
    value_of,
)

_OF_ONE_COLUMN = words("Table.FromList Table.FromValue Record.ToTable")
MAKERS = _OF_ONE_COLUMN | words("#table Table.FromRows Table.FromRecords Table.FromColumns")


def table_of(streams: Streams, spot: Spot, function: str, data: Thing, header: Thing) -> Frame:
    whole = value_of(data)
    if whole.uses and (columns := _columns(function, data, header)):
        fields = {name: merged([value_of(cells)], function) for name, cells in columns.items()}
        return streams.write(spot, "rows", Frame("", tuple(fields), is_closed=True), fields)
    is_mixed = len({(use.alias, use.field) for use in whole.uses}) > 1 or any(
        use.field == ALL for use in whole.uses
    )
    is_unsure = is_mixed and function not in _OF_ONE_COLUMN
    doubt = f"it is not known which values {function} puts into which column" if is_unsure else None
    return streams.write(spot, "rows", Frame(""), {ALL: merged([whole], function)}, doubt=doubt)


def _columns(function: str, data: Thing, header: Thing) -> dict[str, Thing]:
    """The cells of each column. There are none if they cannot be told apart."""
    items = data if isinstance(data, list) else [data]
    records = [each for each in items if isinstance(each, Record)]
    if function == "Table.FromRecords" and len(records) == len(items):
        names = [name for each in records for name in each.members]
        return {name: [it for each in records if (it := each.get(name))] for name in names}
    names = [text_of(each) or "" for each in header] if isinstance(header, list) else []
    if not (isinstance(data, list) and all(names)):
        return {}
    if function == "Table.FromColumns" and len(names) == len(items):
        return dict(zip(names, items, strict=True))
    rows = [each for each in items if isinstance(each, list) and len(each) == len(names)]
    if function in ("#table", "Table.FromRows") and len(rows) == len(items):
        return {name: [row[place] for row in rows] for place, name in enumerate(names)}
    return {}
