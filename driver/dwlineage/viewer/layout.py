"""Positions for cards, their rows and the lines between them.

Graphviz places the cards and gives one route per pair of them. The lines between their rows follow
that route side by side, which is quicker than routing each, and easier on the eye.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from dwlineage.viewer.folds import is_fold
from dwlineage.viewer.graphviz import Point, height_at, place
from dwlineage.viewer.links import Link

HEADER, ROW, FOOT = 26, 19, 3
_RANK_GAP, _WIDEST_RANK_GAP, _CARD_GAP = 64, 240, 10
_LEAST_WIDTH = 1200
_SWEEPS = 3


class Gaps(NamedTuple):
    between_ranks: float = _RANK_GAP  # at least
    between_cards: float = _CARD_GAP


@dataclass
class Box:
    width: float
    rows: list[str] = field(default_factory=list)
    header: float = HEADER
    rank: int = 0
    x: float = 0
    y: float = 0

    @property
    def height(self) -> float:
        return self.header + (ROW * len(self.rows) + 2 * FOOT if self.rows else 0)

    def port(self, node: str) -> float:
        if node in self.rows:
            return self.y + self.header + FOOT + ROW * (self.rows.index(node) + 0.5)
        return self.y + self.header / 2


class Layout:
    def __init__(self, boxes: dict[str, Box], links: list[Link], gaps: Gaps) -> None:
        joined = {card for link in links for card in (link.source_card, link.target_card)}
        self.boxes = {card: box for card, box in boxes.items() if card in joined}
        self.links, self.gaps = links, gaps
        self.spans: list[Point] = []  # each rank's left and right
        self.passes: dict[tuple[str, str], list[tuple[int, float]]] = {}  # rank and height
        self._place_cards()
        self._space_ranks()
        self._order_rows()
        self._line_up([box for card, box in boxes.items() if card not in joined])

    def _line_up(self, loose: list[Box]) -> None:
        """The cards that no line reaches stand in rows below the others."""
        gap = self.gaps.between_cards
        width = max(self.spans[-1][1] if self.spans else 0, _LEAST_WIDTH)
        bottom = max((box.y + box.height + 3 * gap for box in self.boxes.values()), default=0)
        x, y = 0.0, bottom
        for box in loose:
            if x and x + box.width > width:
                x, y = 0, bottom + gap / 2
            box.x, box.y = x, y
            x, bottom = x + box.width + gap / 2, max(bottom, y + box.height)

    def _place_cards(self) -> None:
        numbers = {card: number for number, card in enumerate(self.boxes)}
        pairs = Counter((link.source_card, link.target_card) for link in self.links)
        placed = place(
            [(20, box.height) for box in self.boxes.values()],
            {(numbers[a], numbers[b]): min(n, 4) for (a, b), n in pairs.items() if a != b},
            (200, self.gaps.between_cards),
        )
        ranks = sorted({round(x) for x, _ in placed.centres})
        for box, (x, y) in zip(self.boxes.values(), placed.centres, strict=True):
            box.rank, box.y = ranks.index(round(x)), y - box.height / 2
        self.spans = [(0, 0)] * len(ranks)
        for source, target in pairs:
            start, end = self.boxes[source], self.boxes[target]
            route = placed.routes.get((numbers[source], numbers[target]), [])
            between = range(start.rank, end.rank, 1 if start.rank < end.rank else -1)[1:]
            heights = [(rank, height_at(route, ranks[rank])) for rank in between]
            self.passes[source, target] = [(rank, y) for rank, y in heights if y is not None]

    def _space_ranks(self) -> None:
        """A rank's cards are equally wide. A gap widens with the height that its lines climb."""
        left = 0.0
        for rank in range(len(self.spans)):
            boxes = [box for box in self.boxes.values() if box.rank == rank]
            width = max(box.width for box in boxes)
            for box in boxes:
                box.x, box.width = left, width
            self.spans[rank] = left, left + width
            climbs = (
                abs(self.boxes[source].y - self.boxes[target].y)
                for source, target in self.passes
                if self.boxes[source].rank == rank
            )
            gap = self.gaps.between_ranks + max(climbs, default=0) / 8
            left += width + min(gap, _WIDEST_RANK_GAP)

    def _order_rows(self) -> None:
        """Each row moves toward the rows that it is joined to, so that fewer lines cross."""
        others: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for link in self.links:
            if link.source_card != link.target_card:
                others[link.source].append((link.target, link.target_card))
                others[link.target].append((link.source, link.source_card))

        def wanted(row: str) -> tuple[bool, float]:
            ports = [self.boxes[card].port(node) for node, card in others[row]]
            return is_fold(row), fmean(ports) if ports else 0

        for _ in range(_SWEEPS):
            for box in sorted(self.boxes.values(), key=lambda box: box.rank):
                box.rows = sorted(box.rows, key=wanted)

    def paths(self) -> list[str]:
        """An SVG path for each link."""
        bundles: defaultdict[tuple[str, str], list[Link]] = defaultdict(list)
        for link in self.links:
            bundles[link.source_card, link.target_card].append(link)
        found = {}
        for (source, _), bundle in bundles.items():
            bundle.sort(key=lambda link: (self.boxes[source].port(link.source), link.kind))
            step = min(3, _CARD_GAP / len(bundle))
            for number, link in enumerate(bundle):
                found[link] = self._path(link, (number - (len(bundle) - 1) / 2) * step)
        return [found[link] for link in self.links]

    def _path(self, link: Link, offset: float) -> str:
        start, end = self.boxes[link.source_card], self.boxes[link.target_card]

        def port(box: Box, node: str) -> float:
            shift = {"data": 0, "filter": 8}.get(link.kind, -8)
            return box.port(node) + (0 if node in box.rows else shift)

        x, y = start.x + start.width, port(start, link.source)
        last = port(end, link.target)
        path = [f"M{x:.0f} {y:.1f}"]
        if start is end:
            out = x + min(18 + abs(last - y) / 6, _RANK_GAP - 20)
            return f"{path[0]}C{out:.0f} {y:.1f} {out:.0f} {last:.1f} {x:.0f} {last:.1f}"
        passes = self.passes[link.source_card, link.target_card]
        is_back = end.rank <= start.rank
        if is_back:  # It leaves to the right all the same, and goes round the tops of both cards.
            tops = [(box.rank, box.y - _CARD_GAP / 2) for box in (start, end)]
            passes = [tops[0], *passes, tops[1]]
        stops = [
            (*(self.spans[rank][::-1] if is_back else self.spans[rank]), height + offset)
            for rank, height in passes
        ]
        for number, (enter, leave, height) in enumerate([*stops, (end.x, end.x, last)]):
            bend = (x + enter) / 2
            if is_back and number in (0, len(stops)):
                bend += -28 if number else 28
            path.append(f"C{bend:.0f} {y:.1f} {bend:.0f} {height:.1f} {enter:.0f} {height:.1f}")
            if leave != enter:
                path.append(f"H{leave:.0f}")
            x, y = leave, height
        return "".join(path)
