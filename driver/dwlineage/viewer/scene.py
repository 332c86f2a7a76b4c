"""Which of a view's links are drawn: those within its depth or opened by hand, with fans folded."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from dwlineage.viewer.folds import fold_of_cards, fold_of_rows
from dwlineage.viewer.links import Link, Links
from dwlineage.viewer.view import Direction


@dataclass(frozen=True)
class Limits:
    fan: float = 10  # new cards that one card leads to
    rows: float = 24  # columns on one card
    cards: float = 120
    links: float = 1200


UNLIMITED = Limits(math.inf, math.inf, math.inf, math.inf)
_UNFOLDED_AT_A_TIME = 30
_HOLDERS_OF_COLUMNS = ("table", "view", "report", "file")
_FEW = 4  # So few cards more are not worth a fold.


@dataclass
class Scene:
    links: Links
    limits: Limits = Limits()
    cards: dict[str, dict[str, None]] = field(default_factory=dict)  # each with its rows
    drawn: dict[tuple[str, str, str], Link] = field(default_factory=dict)
    folds: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    # By "direction:name": False if the node has links not yet followed, True if opened by hand.
    handles: dict[str, bool] = field(default_factory=dict)
    is_cut_off: bool = False

    def __post_init__(self) -> None:
        links, focus = self.links, self.links.focus
        if not links.is_inside:
            self._show(focus["name"], focus["parent" if focus["kind"] == "column" else "name"])
        # A level on each side in turn, so that neither uses up the room of the other.
        walks = [self._walk(direction) for direction in links.view.directions]
        while walks:
            walks = [walk for walk in walks if next(walk, False)]
        if links.view.code and not links.is_code:
            self._add(links.writers(self.cards), "upstream", "code")
        if links.is_inside and links.focus["kind"] in _HOLDERS_OF_COLUMNS:
            self._show_all_columns(links.focus["name"])
        if not self.cards:
            self._show(focus["name"], focus["name"])

    def _show(self, node: str, card: str) -> None:
        rows = self.cards.setdefault(card, {})
        if node != card:
            rows[node] = None

    def _show_all_columns(self, card: str) -> None:
        """Also those with no link."""
        fold = fold_of_rows(card)
        for column in self.links.children:
            if self._is_full(card, column, fold):
                self.folds[fold].add(column)
                self._show(fold, card)
            else:
                self._show(column, card)

    def _walk(self, direction: Direction) -> Iterator[bool]:
        level, names = 0, self.links.starts(direction)
        seen = set(names)
        while names:
            level += 1
            followed = []
            for link in self.links.at(names, direction):
                handle = f"{direction}:{link.near(direction)[0]}"
                if 0 < self.links.depth < level:
                    self.handles[handle] = handle in self.links.view.open
                if self.handles.get(handle, True):
                    followed.append(link._replace(depth=level))
            reached = self._add(followed, direction, direction)
            names = [name for name in reached if name not in seen]
            seen.update(names)
            yield True

    def _room(self, fold: str, limit: float) -> float:
        return limit + _UNFOLDED_AT_A_TIME * self.links.view.more.count(fold)

    def _add(self, links: list[Link], direction: Direction, side: str) -> dict[str, None]:
        """Draw the heaviest links and fold the rest. Gives the nodes reached."""
        reached: dict[str, None] = {}
        fans: defaultdict[str, list[Link]] = defaultdict(list)
        for link in sorted(links, key=lambda link: (link.is_cut, -(link.weight or 0), link.key)):
            fans[link.near(direction)[1]].append(link)
        for near_card, fan in fans.items():
            fold = fold_of_cards(side, near_card)
            new = dict.fromkeys(
                card for link in fan if (card := link.far(direction)[1]) not in self.cards
            )
            room = self._room(fold, self.limits.fan)
            folded = set(list(new)[int(room) :]) if len(new) > room + _FEW else set()
            for link in fan:
                node, card = link.far(direction)
                rows = fold_of_rows(card)
                if card in folded:
                    self._fold(link, direction, fold, fold, card)
                elif node != card and self._is_full(card, node, rows):
                    self._fold(link, direction, rows, card, node)
                elif self._draw(link):
                    reached[node] = None
        return reached

    def _is_full(self, card: str, node: str, fold: str) -> bool:
        rows = self.cards.get(card, {})
        return node not in rows and len(rows) - (fold in rows) >= self._room(fold, self.limits.rows)

    def _fold(self, link: Link, direction: Direction, fold: str, card: str, held: str) -> None:
        if direction == "upstream":
            stand_in = link._replace(source=fold, source_card=card)
        else:
            stand_in = link._replace(target=fold, target_card=card)
        if self._draw(stand_in):
            self.folds[fold].add(held)

    def _draw(self, link: Link) -> bool:
        if link.key in self.drawn:
            return True
        new_cards = {link.source_card, link.target_card} - self.cards.keys()
        if (
            len(self.cards) + len(new_cards) > self.limits.cards
            or len(self.drawn) >= self.limits.links
        ):
            self.is_cut_off = True
            return False
        self.drawn[link.key] = link
        self._show(link.source, link.source_card)
        self._show(link.target, link.target_card)
        return True
