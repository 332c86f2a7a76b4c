"""What a graph's URL asks for."""

from typing import Literal

from pydantic import BaseModel, Field

Direction = Literal["upstream", "downstream"]


class View(BaseModel):
    node: str
    direction: Direction | Literal["both"] = "both"
    graph: Literal["lineage", "impact"] = "lineage"
    depth: int | None = Field(None, ge=0, le=10_000)  # 0 is no limit; by default it suits the kind
    min_weight: float = Field(0, ge=0, le=1)
    hide: list[str] = []
    hide_kind: list[str] = []
    semantic: bool = False
    inside: bool = False  # Start from a table's columns or a schema's tables.
    code: bool = False  # Add the routines and scripts that write each table.
    open: list[str] = []  # "direction:name" of each node that is followed past the depth
    more: list[str] = []  # a fold's key, once for each time that it was unfolded

    @property
    def directions(self) -> tuple[Direction, ...]:
        return ("upstream", "downstream") if self.direction == "both" else (self.direction,)
