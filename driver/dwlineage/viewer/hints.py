"""What to say of a view that has no edge, or whose column is filled with no source."""

from collections.abc import Iterator

from dwlineage.viewer.database import Reader, Row
from dwlineage.viewer.view import Direction, View
from dwlineage.wording import counted


def _constants(reader: Reader, name: str) -> Iterator[Row]:
    found = reader.rows("constants", name=name)
    for each in found[:1]:
        how = f"from the file {each['source']}" if each["source"] else f"with {each['expression']}"
        others = f", and in {len(found) - 1:,} more ways like it" if found[1:] else ""
        changes = {"select": name, "edge": None}
        yield {"text": f"This column is filled {how}{others}.", "link": "Show", "changes": changes}


def _beyond(reader: Reader, view: View, focus: Row) -> Iterator[Row]:
    """What the view's own settings keep out of it."""
    noun = "column" if focus["kind"] == "column" else "object"

    def count(direction: Direction, graph: str) -> int:
        return int(
            reader.tuples("beyond", name=focus["name"], direction=direction, graph=graph)[0][0]
        )

    for direction in ("upstream", "downstream"):
        found = count(direction, view.graph)
        if found and direction not in view.directions:
            text = f"The direction hides {counted(found, noun)} {direction}."
            yield {"text": text, "link": "Show both sides", "changes": {"direction": None}}
        elif found:
            kept_out = counted(found, noun)
            text = f"The least weight, or what is hidden, keeps out {kept_out} {direction}."
            changes = dict.fromkeys(("min_weight", "hide", "hide_kind"))
            yield {"text": text, "link": "Show all", "changes": changes}
        elif direction in view.directions and (found := count(direction, "impact")):
            text = (
                f"No data flows {direction}, but filters join it to {counted(found, noun)} there."
            )
            yield {"text": text, "link": "Show the impact", "changes": {"graph": "impact"}}


def hints(reader: Reader, view: View, focus: Row, has_edges: bool) -> list[Row]:
    """Each with the changes to the URL that its link makes."""
    found: list[Row] = []
    if focus["kind"] == "column" and "upstream" in view.directions:
        found += _constants(reader, focus["name"])
    if not has_edges and focus["kind"] in ("column", "table", "view", "report", "file"):
        found += _beyond(reader, view, focus)
    return found if found or has_edges else [{"text": "No edge fits this view."}]
