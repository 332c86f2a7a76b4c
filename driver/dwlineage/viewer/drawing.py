"""A view as the page draws it: cards, rows and lines, each with its place."""

from collections.abc import Iterator

from rich.cells import cell_len

from dwlineage.govern.doubts import guessed_edges
from dwlineage.viewer.database import Reader, Row
from dwlineage.viewer.folds import fold_node
from dwlineage.viewer.hints import hints
from dwlineage.viewer.layout import HEADER, ROW, Box, Gaps, Layout
from dwlineage.viewer.links import Link, Links
from dwlineage.viewer.scene import UNLIMITED, Scene
from dwlineage.viewer.view import View

# The page's font for names has a fixed pitch, so their widths are known here.
_LETTER, _SMALL_LETTER, _PADDING = 7.3, 6.1, 30
_LONGEST_LABEL = 44
_SUBTITLE = 16

EDGE_COLUMNS = ("source", "target", "kind", "weight", "depth", "cut")


def label(name: str, parent: str | None, longest: int = _LONGEST_LABEL) -> str:
    """The last part of a name or path, shortened in the middle."""
    if parent and name.startswith(f"{parent}."):
        text = name[len(parent) + 1 :]
    else:
        text = name.rstrip("/").rpartition("/")[2]
    return _shortened(text, longest)


def _shortened(text: str, longest: int) -> str:
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[1 - half :]}"


def edges(reader: Reader, view: View) -> list[tuple[object, ...]]:
    """The view's whole subgraph, with nothing folded or cut off."""
    scene = Scene(Links(reader, view, is_whole=True), UNLIMITED)
    links = sorted(scene.drawn.values(), key=lambda link: (link.depth, link.key))
    return [link[: len(EDGE_COLUMNS)] for link in links]


def _nodes(reader: Reader, scene: Scene) -> dict[str, Row]:
    names = [name for card, rows in scene.cards.items() for name in (card, *rows)]
    nodes = {row["name"]: row for row in reader.rows("objects", names=names)}
    for name, node in nodes.items():
        node["label"] = label(name, node["parent"])
        node["handles"] = {
            direction: scene.handles[key]
            for direction in scene.links.view.directions
            if (key := f"{direction}:{name}") in scene.handles
        }
        node["caption"] = _shortened(f"{node['parent']}." if node["parent"] else "", 24)
        marks = [node["kind"], *(mark for mark in ("deduced", "partial") if node[mark])]
        node["marks"] = " · ".join(mark for mark in marks if mark != "table")
    for fold, held in scene.folds.items():
        nodes[fold] = fold_node(fold, len(held))
    return nodes


def _width(card: Row, rows: list[Row]) -> float:
    small = cell_len(card.get("caption", "")) + (len(card["marks"]) + 2 if card.get("marks") else 0)
    heading = _SMALL_LETTER * small + _LETTER * cell_len(card["label"])
    subtitle = _SMALL_LETTER * cell_len(card.get("subtitle", ""))
    return _PADDING + max([heading, subtitle, *(_LETTER * cell_len(row["label"]) for row in rows)])


def placed(cards: dict[str, Row], rows: dict[str, list[Row]], links: list[Link], gaps: Gaps) -> Row:
    """Cards with their rows, and the lines between them."""
    header = HEADER + _SUBTITLE * any("subtitle" in card for card in cards.values())
    named = {row["name"]: row for held in rows.values() for row in held}
    boxes = {
        name: Box(_width(card, rows[name]), [row["name"] for row in rows[name]], header)
        for name, card in cards.items()
    }
    paths = Layout(boxes, links, gaps).paths()
    return {
        "sizes": {"header": header, "row": ROW},
        "cards": [
            cards[name]
            | {"x": box.x, "y": box.y, "width": box.width, "height": box.height}
            | {"rows": [named[row] | {"y": box.port(row) - box.y} for row in box.rows]}
            for name, box in sorted(boxes.items(), key=lambda item: (item[1].x, item[1].y))
        ],
        "edges": [
            dict(zip(EDGE_COLUMNS, link, strict=False)) | {"path": path}
            for link, path in zip(links, paths, strict=True)
        ],
    }


def _notes(scene: Scene) -> Iterator[str]:
    """What is left out, beside the folds, which say so themselves."""
    links = scene.links
    name, children = links.focus["name"], links.children
    if len(links.roots) < len(children):
        yield (
            f"Too large to draw: this starts from {len(links.roots)} of the {len(children):,}"
            f" objects in {name}. The CSV has the links of all."
        )
    if scene.is_cut_off:
        yield (
            f"Too large to draw: cut off at {len(scene.cards)} cards. Lower the depth, raise the"
            " least weight or hide a schema. The CSV has every link."
        )
    absent = [each for each in links.roots if each not in scene.cards]
    if children and absent and name not in scene.cards:
        yield f"Not drawn here: {len(absent):,} of the {len(children):,} objects in {name}."


def _link_counts(scene: Scene) -> Row:
    """The total is not known where the drawing starts from only some of the roots."""
    links, drawn = scene.links, len(scene.drawn)
    if not (scene.folds or scene.is_cut_off or len(links.roots) < len(links.children)):
        return {"drawn": drawn, "total": drawn}
    drawn -= sum(
        source in scene.folds or target in scene.folds for source, target, _ in scene.drawn
    )
    is_known = len(links.roots) >= len(links.children)
    return {"drawn": drawn, "total": len(Scene(links, UNLIMITED).drawn) if is_known else None}


def drawing(reader: Reader, view: View) -> Row:
    links = Links(reader, view)
    scene = Scene(links)
    nodes, drawn = _nodes(reader, scene), list(scene.drawn.values())
    rows = {card: [nodes[row] for row in sorted(held)] for card, held in scene.cards.items()}
    found = placed({card: nodes[card] for card in scene.cards}, rows, drawn, Gaps())
    guessed = guessed_edges(reader.connection, (link.target for link in drawn))
    for edge in found["edges"]:
        edge["guessed"] = edge["kind"] == "data" and (edge["source"], edge["target"]) in guessed
    return found | {
        "focus": links.focus,
        "depth": links.depth,
        "links": _link_counts(scene),
        "notes": list(_notes(scene)),
        "hints": hints(reader, view, links.focus, bool(drawn)),
    }
