"""The warehouse as schemas and counted arrows. A schema opens into its tables.

Every link between two tables is in one arrow's count, in one schema's own, or in `left_out`.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from dwlineage.viewer.database import Reader, Row
from dwlineage.viewer.drawing import label, placed
from dwlineage.viewer.folds import fold_node, fold_of_rows
from dwlineage.viewer.layout import Gaps
from dwlineage.viewer.links import Link
from dwlineage.viewer.view import SchemasView
from dwlineage.wording import counted

_MOST_SCHEMAS, _MOST_ARROWS = 120, 250
_TABLES_AT_A_TIME = 20


class _Flow(NamedTuple):
    source_schema: str
    source_table: str | None  # None for those that are not shown by themselves
    target_schema: str
    target_table: str | None
    kind: str
    links: int


def _rows(schema: str, members: list[Row], view: SchemasView) -> list[Row]:
    """Its most linked tables, and a fold that stands for the others."""
    if schema not in view.open:
        return []
    room = _TABLES_AT_A_TIME * (1 + view.more.count(fold_of_rows(schema)))
    rows = [each | {"label": label(each["name"], schema)} for each in members[:room]]
    if rest := len(members[room:]):
        rows.append(fold_node(fold_of_rows(schema), rest))
    return rows


def _card(schema: str, members: list[Row], inside: int, view: SchemasView) -> Row:
    kinds = {each["kind"] for each in members}
    noun = "table" if kinds <= {"table", "view"} else kinds.pop() if len(kinds) == 1 else "object"
    own = f" · {counted(inside, 'link')} inside" if inside else ""
    return {
        "name": schema,
        "kind": "schema",
        "label": schema,
        "subtitle": counted(len(members), noun) + own,
        "inside": inside,
        "is_open": schema in view.open,
    }


def schemas(reader: Reader, view: SchemasView) -> Row:
    members: defaultdict[str, list[Row]] = defaultdict(list)
    for each in reader.rows("members", kinds=view.kinds):
        members[each.pop("holder")].append(each)
    names = list(members)[:_MOST_SCHEMAS]  # Those of the most linked tables come first.
    rows = {schema: _rows(schema, members[schema], view) for schema in names}
    shown = [row["name"] for held in rows.values() for row in held]

    def end(schema: str, table: str | None) -> str:
        return table or (fold_of_rows(schema) if rows[schema] else schema)

    inside: Counter[str] = Counter()
    arrows: dict[Link, int] = {}
    left_out = 0
    for flow in map(_Flow._make, reader.tuples("flows", kinds=view.kinds, shown=shown)):
        source, target = flow.source_schema, flow.target_schema
        if source == target and source in rows:
            inside[source] += flow.links
        elif source in rows and target in rows and len(arrows) < _MOST_ARROWS:
            ends = end(source, flow.source_table), end(target, flow.target_table)
            arrows[Link(*ends, flow.kind, None, 1, False, source, target)] = flow.links
        else:
            left_out += flow.links

    cards = {schema: _card(schema, members[schema], inside[schema], view) for schema in names}
    drawing = placed(cards, rows, list(arrows), Gaps(150 if shown else 56, 22))
    for edge, links in zip(drawing["edges"], arrows.values(), strict=True):
        edge["count"] = links
    notes = []
    if others := len(members) - len(names):
        notes.append(f"{counted(others, 'schema')} with few links are not drawn.")
    if left_out:
        notes.append(f"The thinnest arrows, with {counted(left_out, 'link')}, are not drawn.")
    return drawing | {
        "start": names[0] if names else None,
        "schemas": len(members),
        "totals": dict(reader.tuples("link_counts")),
        "left_out": left_out,
        "notes": notes,
    }
