"""Graphs of extreme shape, each with a question whose answer is known."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    title: str
    code: str
    start: str
    successors: int


def _copies(pairs: list[tuple[int, int]]) -> str:
    return "".join(
        f"INSERT INTO s.t{target} (a) SELECT a FROM s.t{source};\n" for source, target in pairs
    )


def shapes() -> list[Shape]:
    chain = [(no, no + 1) for no in range(2000)]
    cycle = [(no, (no + 1) % 2000) for no in range(2000)]
    hub = [(0, no + 1) for no in range(50_000)]
    return [
        Shape("A chain 2,000 deep", _copies(chain), "s.t0.a", 2000),
        Shape("A cycle of 2,000 tables", _copies(cycle), "s.t0.a", 1999),
        Shape("A hub with 50,000 consumers", _copies(hub), "s.t0.a", 50_000),
    ]
