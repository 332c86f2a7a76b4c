"""The edges around a view's focus, as the store's functions give them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from dwlineage.viewer.database import Reader
from dwlineage.viewer.view import Direction, View

_DEFAULT_DEPTHS = {"column": 4, "table": 2, "view": 2, "report": 2, "file": 2, "schema": 4}
_MOST_ROOTS = {"schema": 40, "database": 40}
_MOST_COLUMNS = 200


class Link(NamedTuple):
    source: str
    target: str
    kind: str
    weight: float | None  # None for a control link
    depth: int
    is_cut: bool  # by the semantic layer
    source_card: str  # a column's table, else the node itself
    target_card: str

    @property
    def key(self) -> tuple[str, str, str]:
        return self.source, self.target, self.kind

    def near(self, direction: Direction) -> tuple[str, str]:
        """The node and card on the side of the focus."""
        if direction == "upstream":
            return self.target, self.target_card
        return self.source, self.source_card

    def far(self, direction: Direction) -> tuple[str, str]:
        return self.near("downstream" if direction == "upstream" else "upstream")


class Links:
    def __init__(self, reader: Reader, view: View, is_whole: bool = False) -> None:
        self.reader, self.view = reader, view
        self.focus = reader.row("focus", node=view.node)
        kind = self.focus["kind"]
        self.is_code = kind not in (*_DEFAULT_DEPTHS, "database")
        self.is_inside = self.focus["holds"] and (view.inside or kind in ("database", "package"))
        held = reader.tuples("roots", name=self.focus["name"]) if self.is_inside else []
        self.children: list[str] = [name for (name,) in held]
        most = len(held) if is_whole else _MOST_ROOTS.get(kind, _MOST_COLUMNS)
        self.roots = self.children[:most] or [self.focus["name"]]
        default = 1 if self.is_inside else _DEFAULT_DEPTHS.get(kind, 1)
        self.depth = default if view.depth is None else view.depth
        self._by_near: dict[Direction, dict[str, list[Link]]] = {}

    def _ask(
        self, query: str, names: Iterable[str], direction: Direction, depth: int | None
    ) -> list[Link]:
        options = self.view.model_dump() | {"direction": direction, "depth": depth}
        return list(map(Link._make, self.reader.tuples(query, names=list(names), **options)))

    def at(self, names: list[str], direction: Direction) -> list[Link]:
        """The links that lead on from these nodes."""
        if self.is_code:
            # Code is no node of a subgraph, so each step is a question of its own.
            return self._ask("steps", names, direction, 1)
        found = self._subgraph(direction)
        return [link for name in names for link in found.get(name, ())]

    def starts(self, direction: Direction) -> list[str]:
        """The roots. Upstream on the impact graph, a column's table is one too."""
        if self.is_code:
            return self.roots
        found = self._subgraph(direction)
        first = (near for near, links in found.items() if any(link.depth == 1 for link in links))
        return list(dict.fromkeys([*self.roots, *first]))

    def _subgraph(self, direction: Direction) -> dict[str, list[Link]]:
        if direction not in self._by_near:
            # One step more tells which nodes could be expanded.
            opened = sum(entry.startswith(direction) for entry in self.view.open)
            depth = self.depth + opened + 1 if self.depth else None
            found: defaultdict[str, list[Link]] = defaultdict(list)
            for link in self._ask("subgraph", self.roots, direction, depth):
                found[link.near(direction)[0]].append(link)
            self._by_near[direction] = found
        return self._by_near[direction]

    def writers(self, tables: Iterable[str]) -> list[Link]:
        return self._ask("writers", tables, "upstream", 1)
