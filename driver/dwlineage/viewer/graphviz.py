"""Place boxes with Graphviz. It sees only numbers: no name reaches it."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import pygraphviz

Point = tuple[float, float]

_POINTS_PER_INCH = 72
_LOCK = threading.Lock()  # Graphviz keeps its state in globals.


@dataclass(frozen=True)
class Placed:
    centres: list[Point]  # y grows downward
    routes: dict[tuple[int, int], list[Point]]


def place(sizes: Sequence[Point], edges: Mapping[tuple[int, int], int], gaps: Point) -> Placed:
    """Left to right along the edges, of which those with larger numbers are kept straighter."""

    def inches(points: float) -> str:
        return f"{points / _POINTS_PER_INCH:.3f}"

    lines = [
        f"digraph {{ rankdir=LR; ranksep={inches(gaps[0])}; nodesep={inches(gaps[1])};",
        "splines=polyline;",
        # These bound the passes, which a dense graph would make for minutes.
        "nslimit=4; nslimit1=4; mclimit=0.5;" if len(edges) > 150 else "",
        'node [shape=box, fixedsize=true, label=""]; edge [arrowhead=none];',
        *(f"{n} [width={inches(w)}, height={inches(h)}];" for n, (w, h) in enumerate(sizes)),
        *(f"{tail} -> {head} [weight={weight}];" for (tail, head), weight in edges.items()),
        "}",
    ]
    with _LOCK:
        graph = pygraphviz.AGraph(string="\n".join(lines))
        try:
            graph.layout("dot")
            return Placed(
                [_points(graph.get_node(n).attr["pos"])[0] for n in range(len(sizes))],
                {edge: _points(graph.get_edge(*edge).attr.get("pos") or "") for edge in edges},
            )
        finally:
            graph.close()


def _points(text: str) -> list[Point]:
    pairs = (point.split(",") for point in text.replace(";", " ").split())
    return [(float(pair[0]), -float(pair[1])) for pair in pairs if len(pair) == 2]


def height_at(route: list[Point], x: float) -> float | None:
    """Where a route crosses a vertical line."""
    for (x1, y1), (x2, y2) in pairwise(route):
        if x1 != x2 and min(x1, x2) <= x <= max(x1, x2):
            return y1 + (y2 - y1) * (x - x1) / (x2 - x1)
    return None
