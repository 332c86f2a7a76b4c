"""The ways in which notebooks are saved: as JSON, and as source code with marks in comments."""

import json
import re
from bisect import bisect
from collections.abc import Iterator
from json.decoder import scanstring  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]

from dwlineage.errors import UnreadableError
from dwlineage.scan.detect import suffix_of
from dwlineage.scanners.scripts.notebooks.cells import (
    SQL,
    Cell,
    Notebook,
    Platform,
    by_magic,
    language_named,
)
from dwlineage.scanners.shared.documents import (
    Json,
    document,
    member,
    members,
    reading_json,
    string,
)
from dwlineage.scanners.shared.shapes import misfits

_COMMENT = r"(?:#|--|//)"
_FABRIC = re.compile(rf"\s*{_COMMENT} (?:Fabric|Synapse Analytics) notebook source")
_FABRIC_MARK = re.compile(
    rf"(?m)^{_COMMENT} (CELL|PARAMETERS CELL|MARKDOWN|METADATA) \*{{4,}}\s*?$"
)
_DATABRICKS_MARK = re.compile(rf"(?m)^{_COMMENT} COMMAND -{{4,}}[ \t]*$")
_MAGIC_PREFIX = re.compile(rf"(?m)^{_COMMENT} MAGIC ?")
_TITLE = re.compile(rf"(?m)^{_COMMENT} (?:DBTITLE \d|Databricks notebook source).*")
_META_LINE = re.compile(rf"(?m)^{_COMMENT} META\b(.*)")
_DATABRICKS_KEY = "application/vnd.databricks.v1+notebook"
_DIALECTS = {
    Platform.DATABRICKS: "databricks",
    Platform.FABRIC: "databricks",
    Platform.SYNAPSE: "spark",
}
_SHAPE = {"cells": [{"source": ([str], str)}]}
_KERNEL_DIALECTS = {"sqldatawarehouse": "tsql", "sql": "tsql", "streamlit": "snowflake"}


def read_notebook(file: str, text: str) -> Notebook:
    suffix = suffix_of(file)
    if suffix in (".json", ".ipynb") or text.lstrip().startswith("{"):
        return _from_json(text)
    read = _from_fabric if _FABRIC.match(text) else _from_databricks
    return read(text.replace("\0", " "), language_named(suffix[1:]))


def _sections(text: str, mark: re.Pattern[str]) -> Iterator[tuple[str, str, tuple[int, ...]]]:
    """The text after each mark, with the mark and its lines. The first has no mark."""
    line, start, name = 1, 0, ""
    for found in (*mark.finditer(text), None):
        section = text[start : found.start() if found else None]
        last = line + section.count("\n")
        yield name, section, tuple(range(line, last + 1))
        if found:
            line, start, name = last, found.end(), found[found.lastindex or 0]


def _from_databricks(text: str, language: str) -> Notebook:
    cells = []
    for _, section, lines in _sections(text, _DATABRICKS_MARK):
        code = _MAGIC_PREFIX.sub("", _TITLE.sub("", section))
        cells += by_magic(Cell(language, code, lines), Platform.DATABRICKS)
    return Notebook(Platform.DATABRICKS, cells, _DIALECTS[Platform.DATABRICKS])


def _from_fabric(text: str, language: str) -> Notebook:
    """Metadata follows what it describes: the header, or a cell."""
    cells: list[Cell] = []
    about: Json = {}
    last = ""
    for mark, section, lines in _sections(text, _FABRIC_MARK):
        if mark.endswith("CELL"):
            cells.append(Cell(language, _MAGIC_PREFIX.sub("", section), lines, mark != "CELL"))
        elif mark == "METADATA":
            metadata = _metadata(section, lines[0], is_needed=not last)
            about = about if last else metadata
            if last.endswith("CELL") and metadata.get("frozen") is True:
                cells.pop()
        last = mark
    return _fabric([part for cell in cells for part in by_magic(cell, Platform.FABRIC)], about)


def _metadata(section: str, line: int, is_needed: bool) -> Json:
    """That of the header is needed, since it names the lakehouse of all the tables."""
    try:
        return document("\n".join(_META_LINE.findall(section)) or "{}")
    except UnreadableError as error:
        if is_needed:
            raise UnreadableError(f"in the notebook's METADATA, {error}", line) from None
        return {}


def _fabric(cells: list[Cell], metadata: Json) -> Notebook:
    kernel = string(member(metadata, "kernel_info"), "name")
    attached = member(metadata, "dependencies") or member(metadata, "trident")
    lakehouse = string(member(attached, "lakehouse"), "default_lakehouse_name")
    if kernel in _KERNEL_DIALECTS:
        return Notebook(Platform.FABRIC, cells, _KERNEL_DIALECTS[kernel])
    return Notebook(Platform.FABRIC, cells, _DIALECTS[Platform.FABRIC], lakehouse)


class _Placed(str):
    """A string of a JSON document, and the position at which it stands there."""

    position = 0


def _parsed(text: str) -> Json:
    def placed(whole: str, start: int, strict: bool) -> tuple[str, int]:
        value, end = scanstring(whole, start, strict)
        found = _Placed(value)
        found.position = start
        return found, end

    decoder = json.JSONDecoder(strict=False)
    decoder.parse_string = placed  # type: ignore[attr-defined]
    decoder.scan_once = py_make_scanner(decoder)  # type: ignore[attr-defined]
    with reading_json():
        return member(decoder.decode(text))


def _source(cell: Json, line_ends: list[int]) -> tuple[str, tuple[int, ...]]:
    """A cell's text, and for each of its lines that of the string in which it starts."""
    source = cell.get("source", cell.get("input"))
    texts: list[str] = []
    lines: list[int] = []
    for each in source if isinstance(source, list) else [source]:
        if isinstance(each, _Placed) and each:
            line = bisect(line_ends, each.position) + 1
            if not texts or texts[-1].endswith("\n"):
                lines[-1:] = [line]
            texts.append(re.sub(r"\r\n?", "\n", string({"": each}, "")))
            lines += [line] * texts[-1].count("\n")
    return "".join(texts), tuple(lines)


def _platform(root: Json, metadata: Json) -> Platform:
    if _DATABRICKS_KEY in metadata:
        return Platform.DATABRICKS
    if {"dependencies", "trident"} & metadata.keys():
        return Platform.FABRIC
    is_synapse = string(member(metadata, "kernelspec"), "name").startswith("synapse")
    is_synapse |= "properties" in root or bool({"synapse_widget", "save_output"} & {*metadata})
    return Platform.SYNAPSE if is_synapse else Platform.JUPYTER


def _from_json(text: str) -> Notebook:
    root = _parsed(text)
    content = member(root, "properties") or root
    metadata = member(content, "metadata")
    sheets = members(content, "worksheets") or [content]  # Format 3 has several.
    if not any(isinstance(sheet.get("cells"), list) for sheet in sheets):
        raise UnreadableError("it is not a notebook, since it has no list of cells")
    for error in (each for sheet in sheets for each in misfits(sheet, _SHAPE)):
        raise error
    platform, kernel = _platform(root, metadata), member(metadata, "kernelspec")
    language = language_named(
        string(member(metadata, _DATABRICKS_KEY), "language")
        or string(member(metadata, "language_info"), "name")
        or string(kernel, "language")
    )
    line_ends = [found.start() for found in re.finditer("\n", text)]
    cells = []
    for cell in (each for sheet in sheets for each in members(sheet, "cells")):
        about, (code, lines) = member(cell, "metadata"), _source(cell, line_ends)
        if (
            cell.get("cell_type") not in ("markdown", "raw", "heading")
            and code
            and not member(about, "run_control").get("frozen")
        ):
            own = SQL if about.get("language") == "sql" else language
            tags = about.get("tags")
            holds_parameters = isinstance(tags, list) and "parameters" in tags
            cells += by_magic(Cell(own, code, lines, holds_parameters), platform)
    if platform == Platform.FABRIC:
        return _fabric(cells, metadata)
    dialect = _DIALECTS.get(platform) or _KERNEL_DIALECTS.get(string(kernel, "name").lower())
    return Notebook(platform, cells, dialect, widgets=_widgets(metadata))


def _widgets(metadata: Json) -> dict[str, str]:
    saved = member(metadata, _DATABRICKS_KEY, "widgets")
    return {name: string(member(saved, name, "widgetInfo"), "defaultValue") for name in saved}
