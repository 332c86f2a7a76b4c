"""The column lineage facet of an output."""

from collections import defaultdict

from dwlineage.model import Kind, Role
from dwlineage.records import ALL
from dwlineage.scanners.imports.imported import Stated, Way
from dwlineage.scanners.imports.openlineage.datasets import Datasets
from dwlineage.scanners.shared.documents import Json, member, members, string

_KINDS = {"IDENTITY": Kind.COPY, "AGGREGATION": Kind.AGGREGATE, "WINDOW": Kind.WINDOW}
_OWN_KINDS = {kind.name.lower(): kind for kind in Kind if kind != Kind.CONSTANT}
_ROLES = {"CONDITIONAL": Role.CONDITION, "WINDOW": Role.WINDOW_KEY}


def _weight(how: Json) -> float | None:
    weight = how.get("weight")
    return weight if isinstance(weight, (int, float)) and 0 <= weight <= 1 else None


def _take(flow: Stated, datasets: Datasets, column: str | None, held: Json, line: int) -> None:
    """With no column, the fields decide the rows of the whole dataset."""
    # Before version 1-1-0 one transformation stood for all of a column's inputs.
    whole = {
        "subtype": held.get("transformationType"),
        "description": held.get("transformationDescription"),
    }
    values: defaultdict[str, list[Way]] = defaultdict(list)
    for each in members(held, "inputFields"):
        source = datasets.end(each, ALL if each.get("unknownFields") else string(each, "field"))
        for how in members(each, "transformations") or [whole]:
            subtype, text = string(how, "subtype").upper(), string(how, "description")
            is_indirect = string(how, "type").upper() == "INDIRECT"
            if subtype == "SORT":  # An order decides no row and no value.
                flow.read(source.place)
            elif column is None or (is_indirect and subtype not in _ROLES):
                flow.filter(source, line, text, _weight(how))
            else:
                kind = _KINDS.get(subtype, Kind.DERIVED) if subtype else None
                kind = _OWN_KINDS.get(string(how, "kind"), kind)
                role = _ROLES.get(subtype, Role.VALUE) if subtype else None
                values[text].append(Way(source, kind, role, _weight(how)))
    for text, ways in values.items():
        flow.assign(column or "", ways, text, line)


def states_lineage(facet: Json) -> bool:
    fields = members(facet, "fields")
    return any(each.get("inputFields") for each in fields) or bool(
        facet.get("dataset") or facet.get("withoutFields")
    )


def take_facet(flow: Stated, datasets: Datasets, facet: Json, line: int) -> None:
    for column in member(facet, "fields"):
        _take(flow, datasets, column, member(facet, "fields", column), line)
    _take(flow, datasets, None, {"inputFields": facet.get("dataset")}, line)
    # Our own addition, for the edges of a file or table as a whole.
    for each in members(facet, "withoutFields"):
        written = ALL if each.get("unknownOutputFields") else each.get("outputField")
        _take(flow, datasets, written, {"inputFields": [each]}, line)
