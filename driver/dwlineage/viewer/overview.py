"""The whole warehouse: a grid of names for each schema, with the schemas from left to right.

In a grid no two names overlap, at any zoom, and placing 50,000 takes one sort.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len

from dwlineage.viewer.database import Reader, Row
from dwlineage.viewer.drawing import label
from dwlineage.viewer.graphviz import Point, place

MOST_NODES, MOST_LINKS = 100_000, 400_000
_LINE, _LETTER, _MARK, _MARGIN, _TITLE = 18, 7.3, 44, 12, 34
_LONGEST_LABEL = 32
_SCREEN = 16 / 9
_MOST_FLOWS = 150  # between schemas, that decide their places


class _Node(NamedTuple):
    name: str
    kind: str
    parent: str | None
    group: str


class _Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


@dataclass
class _Cluster:
    name: str
    members: list[int]
    cell: float
    rows: int = 1

    def shape(self, tallness: float) -> Point:
        """Make it about this many times taller than wide, and give its size."""
        count = len(self.members)
        columns = max(1, round(math.sqrt(count * _LINE / self.cell / tallness)))
        self.rows = math.ceil(count / columns)
        width = max(columns * self.cell, _LETTER * 1.6 * (cell_len(self.name) + 6))
        return width + 2 * _MARGIN, self.rows * _LINE + _TITLE + _MARGIN


def _boxes(sizes: list[Point], flows: dict[tuple[int, int], int]) -> list[_Box]:
    """The clusters that data joins in its direction, and the others in stacks to their right."""
    area = sum(width * height for width, height in sizes)
    gap = 20 + math.sqrt(area / len(sizes)) / 12
    joined = sorted({cluster for pair in flows for cluster in pair})
    edges = {(joined.index(a), joined.index(b)): weight for (a, b), weight in flows.items()}
    centres = place([sizes[each] for each in joined], edges, (3 * gap, gap)).centres
    boxes = {
        each: _Box(x - sizes[each][0] / 2, y - sizes[each][1] / 2, *sizes[each])
        for each, (x, y) in zip(joined, centres, strict=True)
    }
    y = top = min((box.y for box in boxes.values()), default=0)
    x = right = max((box.x + box.width + 2 * gap for box in boxes.values()), default=0)
    bottom = max([top + math.sqrt(area), *(box.y + box.height for box in boxes.values())])
    for each in sorted(set(range(len(sizes))) - set(joined), key=lambda n: (-sizes[n][0], n)):
        width, height = sizes[each]
        if y > top and y + height > bottom:
            x, y = right, top
        boxes[each] = _Box(x, y, width, height)
        y, right = y + height + gap, max(right, x + width + gap)
    return [boxes[each] for each in range(len(sizes))]


def _arrange(clusters: list[_Cluster], flows: Counter[tuple[int, int]]) -> list[_Box]:
    """Each cluster's box, in the shapes that fill a screen best."""
    main_flows = {
        (a, b): 1
        for (a, b), links in flows.most_common(min(2 * len(clusters), _MOST_FLOWS))
        if (links, b) > (flows[b, a], a)
    }

    def boxes(tallness: float) -> list[_Box]:
        return _boxes([cluster.shape(tallness) for cluster in clusters], main_flows)

    def screen_needed(tallness: float) -> float:
        found = boxes(tallness)
        width = max(box.x + box.width for box in found) - min(box.x for box in found)
        height = max(box.y + box.height for box in found) - min(box.y for box in found)
        return max(width / _SCREEN, height)

    return boxes(min((0.5, 1, 2, 4, 8), key=screen_needed))


def overview(reader: Reader) -> Row:
    """Nodes and links as parallel lists, which are a fraction of the size of objects."""
    every_node, found = reader.tuples("overview_nodes"), reader.tuples("overview_links")
    nodes = list(map(_Node._make, every_node[:MOST_NODES]))
    numbers = {node.name: number for number, node in enumerate(nodes)}
    links = [
        (numbers[source], numbers[target], kind)
        for source, target, kind in found[:MOST_LINKS]
        if source in numbers and target in numbers
    ]
    labels = [label(node.name, node.parent, _LONGEST_LABEL) for node in nodes]

    members: defaultdict[str, list[int]] = defaultdict(list)
    for number, node in enumerate(nodes):
        members[node.group].append(number)
    clusters = [
        _Cluster(name, held, _MARK + _LETTER * max(cell_len(labels[each]) for each in held))
        for name, held in sorted(members.items())
    ]
    cluster_of = {each: no for no, cluster in enumerate(clusters) for each in cluster.members}
    pairs = ((cluster_of[a], cluster_of[b]) for a, b, kind in links if kind == "data")
    flows = Counter(pair for pair in pairs if pair[0] != pair[1])
    boxes = _arrange(clusters, flows) if clusters else []

    feeds = Counter(source for source, _, kind in links if kind == "data")
    fed = Counter(target for _, target, kind in links if kind == "data")
    xs, ys = [0] * len(nodes), [0] * len(nodes)
    for cluster, (left, top, _, _) in zip(clusters, boxes, strict=True):
        # What only feeds stands to the left, then what is only fed, then the unconnected.
        order = sorted(
            cluster.members,
            key=lambda n: (fed[n] / (fed[n] + feeds[n]) if fed[n] + feeds[n] else 2, labels[n]),
        )
        for place_no, number in enumerate(order):
            column, row = divmod(place_no, cluster.rows)
            xs[number] = round(left + _MARGIN + column * cluster.cell + 8)
            ys[number] = round(top + _TITLE + (row + 0.5) * _LINE)
    notes = []
    if len(nodes) < len(every_node) or len(links) < len(found):
        notes.append(
            f"Too large to draw: this has {len(nodes):,} of {len(every_node):,} objects"
            f" and {len(links):,} of {len(found):,} links."
        )
    return {
        "notes": notes,
        "clusters": [
            {"name": cluster.name, "count": len(cluster.members), "cell": cluster.cell, "box": box}
            for cluster, box in zip(clusters, boxes, strict=True)
        ],
        "nodes": {
            "name": [node.name for node in nodes],
            "kind": [node.kind for node in nodes],
            "label": labels,
            "cluster": [cluster_of[number] for number in range(len(nodes))],
            "x": xs,
            "y": ys,
        },
        "links": {
            wanted: [end for a, b, kind in links if kind == wanted for end in (a, b)]
            for wanted in ("data", "filter", "control")
        },
    }
