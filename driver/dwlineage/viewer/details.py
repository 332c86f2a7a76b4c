"""What the side panel shows of one node or one edge."""

from dwlineage.viewer.database import Reader, Row

_MOST_LISTED = 200
_MOST_STATEMENTS = 20


def node(reader: Reader, name: str) -> Row:
    found = reader.row("focus", node=name)
    name = found["name"]
    return found | {
        "scores": reader.rows("scores", name=name),
        "tags": reader.rows("tags", name=name),
        "children": reader.rows("children", name=name, most=_MOST_LISTED * 5),
    }


def impact(reader: Reader, name: str) -> list[Row]:
    """Asked for apart from the rest, since that of a large schema takes seconds."""
    return reader.rows("impact", name=name, most=_MOST_LISTED)


def edge(reader: Reader, source: str, target: str, kind: str) -> Row:
    """`steps` are the finer edges that it stands for; `statements` the code that makes them."""
    ends = {"source": source, "target": target, "kind": kind, "most": _MOST_LISTED}
    query = {"data": "data_steps", "filter": "filter_steps"}.get(kind, "control_steps")
    steps = reader.rows(query, **ends) or reader.rows("schema_steps", **ends)
    is_direct = bool(steps)
    if not is_direct and kind in ("data", "filter"):
        steps = reader.rows("path_steps", **ends)
    given = (step.pop(key, None) for key in ("statement_id", "read_by") for step in steps)
    ids = list(dict.fromkeys(filter(None, given)))
    return {
        "is_direct": is_direct,
        "steps": steps,
        "statements": reader.rows("statements", ids=ids[:_MOST_STATEMENTS]),
        "statements_left_out": max(0, len(ids) - _MOST_STATEMENTS),
    }
