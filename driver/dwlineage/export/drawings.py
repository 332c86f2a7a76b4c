"""Edges as Graphviz, Mermaid and GraphML. Nodes get made-up ids, so a name is only ever a label."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree import ElementTree

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ufffe\uffff]")


class Edge(NamedTuple):
    source: str
    target: str
    kind: str
    weight: float


def _ids(edges: list[Edge]) -> dict[str, str]:
    names = sorted({name for edge in edges for name in (edge.source, edge.target)})
    return {name: f"n{number}" for number, name in enumerate(names, 1)}


def _dot_text(text: str) -> str:
    escaped = _UNPRINTABLE.sub(" ", text).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + escaped.replace("&", "&amp;") + '"'


def dot(edges: list[Edge], tables: dict[str, str]) -> Iterator[str]:
    """`tables` has the table of each column, which is drawn as a box around it."""
    ids = _ids(edges)
    by_table: defaultdict[str | None, list[str]] = defaultdict(list)
    for name in ids:
        by_table[tables.get(name)].append(name)
    yield from ("digraph lineage {", "  rankdir=LR;", "  node [shape=box];")
    for number, (table, names) in enumerate(by_table.items()):
        nodes = [f"  {ids[name]} [label={_dot_text(name)}];" for name in names]
        if table:
            nodes = [f"  subgraph cluster_{number} {{", *(f"  {node}" for node in nodes), "  }"]
        yield from nodes
    for edge in edges:
        style = ", style=dashed" if edge.kind == "filter" else ""
        yield f'  {ids[edge.source]} -> {ids[edge.target]} [label="{edge.weight:.2f}"{style}];'
    yield "}"


def mermaid(edges: list[Edge], _tables: dict[str, str]) -> Iterator[str]:
    ids = _ids(edges)
    yield "flowchart LR"
    for name, node in ids.items():
        label = re.sub(r"[^\w .,/-]", lambda found: f"#{ord(found[0])};", name)
        yield f'  {node}["{label}"]'
    for edge in edges:
        arrow = "-.->" if edge.kind == "filter" else "-->"
        yield f"  {ids[edge.source]} {arrow}|{edge.weight:.2f}| {ids[edge.target]}"


def graphml(edges: list[Edge], tables: dict[str, str]) -> Iterator[str]:
    def add(
        parent: ElementTree.Element, tag: str, attributes: dict[str, str], **data: str | None
    ) -> None:
        element = ElementTree.SubElement(parent, tag, attributes)
        for key, text in data.items():
            if text is not None:
                ElementTree.SubElement(element, "data", key=key).text = _UNPRINTABLE.sub(" ", text)

    ids = _ids(edges)
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for key, owner in (("name", "node"), ("table", "node"), ("kind", "edge"), ("weight", "edge")):
        data_type = "double" if key == "weight" else "string"
        add(root, "key", {"id": key, "for": owner, "attr.name": key, "attr.type": data_type})
    graph = ElementTree.SubElement(root, "graph", edgedefault="directed")
    for name, node in ids.items():
        add(graph, "node", {"id": node}, name=name, table=tables.get(name))
    for edge in edges:
        ends = {"source": ids[edge.source], "target": ids[edge.target]}
        add(graph, "edge", ends, kind=edge.kind, weight=repr(edge.weight))
    ElementTree.indent(root)
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield ElementTree.tostring(root, encoding="unicode")


BY_FORMAT: dict[str, Callable[[list[Edge], dict[str, str]], Iterator[str]]] = {
    "dot": dot,
    "mermaid": mermaid,
    "graphml": graphml,
}
