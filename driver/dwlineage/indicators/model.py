"""The TOML file of dimensions and indicators, read and checked."""

import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from dwlineage.errors import LineageError, UnreadableError
from dwlineage.scan.decode import decoded, wide_encoding
from dwlineage.scan.sheets import Columns, read_rows

AGGREGATES = ("sum", "avg", "min", "max", "last", "none")
NAME = re.compile(r"[^\W\d]\w*")


@dataclass(frozen=True)
class Level:
    name: str
    dimension: str
    place: int
    member_column: str | None = None
    members: list[str] | None = None
    parents: dict[str, list[str]] = field(default_factory=dict)  # by level, in the members' order


@dataclass(frozen=True)
class Indicator:
    name: str
    unit: str | None = None
    formula: str | None = None
    aggregate: str = "none"
    columns: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Model:
    levels: list[Level]
    indicators: list[Indicator]


def read_model(path: Path) -> Model:
    try:
        data = path.read_bytes()
        wide = wide_encoding(data)
        text = data.decode(wide, "replace") if wide else decoded(data)
        document = tomllib.loads(re.sub(r"\r\n?", "\n", text))
        _table(document, "the model", ("dimensions", "indicators"))
        levels = [
            level
            for name, entry in _named(document.get("dimensions", {}), "dimensions").items()
            for level in _levels(name, entry, path.parent)
        ]
        entries = _named(document.get("indicators", {}), "indicators")
        if not entries:
            raise LineageError("there is no indicator; add one as [indicators.NAME]")
        return Model(levels, [_indicator(name, entry) for name, entry in entries.items()])
    except OSError as error:
        raise LineageError(f"cannot read {path}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, LineageError) as error:
        raise LineageError(f"{path}: {error}") from None


def _table(value: object, where: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise LineageError(f"{where} must be a table of keys and values")
    for key in value:
        if keys is not None and key not in keys:
            raise LineageError(f"{where} has an unknown key {key}; it takes {', '.join(keys)}")
    return value


def _names(typed: Collection[str], where: str) -> list[str]:
    names = [name.strip().lower() for name in typed]
    for name in names:
        if not NAME.fullmatch(name):
            raise LineageError(f"{where}: {name!r} is no name; use letters, digits and _")
        if names.count(name) > 1:
            raise LineageError(f"{where} has {name} twice")
    return names


def _named(value: object, where: str) -> dict[str, Any]:
    table = _table(value, where)
    return dict(zip(_names(table, where), table.values(), strict=True))


def _text(value: object, where: str) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise LineageError(f"{where} must be text in quotes")
    return value.strip()


def _texts(value: object, where: str) -> list[str]:
    if not isinstance(value, list):
        raise LineageError(f"{where} must be a list, in square brackets")
    return [_text(each, f"each of {where}") for each in value]


def _column(name: str, where: str) -> str:
    if name.count(".") < 2:
        raise LineageError(f"{where}: write {name} as schema.table.column")
    return name


def _levels(dimension: str, entry: object, folder: Path) -> Iterator[Level]:
    where = f"dimensions.{dimension}"
    table = _table(entry, where, ("levels", "members"))
    names = _names(_texts(table.get("levels"), f"{where}.levels"), f"{where}.levels")
    members = _named(table.get("members", {}), f"{where}.members")
    for name in members:
        if name not in names:
            raise LineageError(
                f"{where}.members: no level {dimension}.{name}; the levels are {', '.join(names)}"
            )
    for place, name in enumerate(names):
        at, level = f"{where}.members.{name}", (f"{dimension}.{name}", dimension, place)
        given = members.get(name, {})
        given = {"values": given} if isinstance(given, list) else given
        source = _table(given, at, ("values", "column", "csv", "file"))
        match sorted(source):
            case ["values"]:
                yield Level(*level, members=_values(source["values"], f"{at}.values"))
            case ["column"]:
                yield Level(*level, member_column=_column(_text(source["column"], at), at))
            case ["csv" | "file" as key] | ["column", "csv" | "file" as key]:
                title = _text(source.get("column", name), f"{at}.column")
                path = folder / _text(source[key], f"{at}.{key}")
                cells = _sheet(path, title, names[place + 1 :])
                own = cells.pop(title)
                parents = {f"{dimension}.{coarser}": each for coarser, each in cells.items()}
                yield Level(*level, members=own, parents=parents)
            case _:
                raise LineageError(f"{at} needs one of values, column and csv")


def _values(values: object, where: str) -> list[str]:
    if not isinstance(values, list) or not values:
        raise LineageError(f"{where} must be a list with at least one member")
    return [
        str(each) if isinstance(each, (int, float, date)) else _text(each, f"each of {where}")
        for each in values
    ]


def _sheet(path: Path, title: str, coarser: list[str]) -> dict[str, list[str]]:
    """The members under this title, and their parents under the names of coarser levels."""
    columns = Columns(dict.fromkeys([title, *coarser], ()), lambda found: title in found, title)
    cells: dict[str, list[str]] = {}
    try:
        for row in read_rows(path, columns):
            if row.fault:
                raise UnreadableError(row.fault, row.line)
            if row.cells[title]:
                for name in (title, *coarser):
                    cells.setdefault(name, []).append(row.cells.get(name, ""))
    except UnreadableError as error:
        raise LineageError(f"{path}{f':{error.line}' if error.line else ''}: {error}") from None
    if not cells:
        raise LineageError(f"{path} has no members under {title}")
    return {name: values for name, values in cells.items() if any(values)}


def _indicator(name: str, entry: object) -> Indicator:
    where = f"indicators.{name}"
    table = _table(entry, where, ("unit", "formula", "aggregate", "columns"))
    unit, formula, aggregate = (
        _text(table[key], f"{where}.{key}") if key in table else None
        for key in ("unit", "formula", "aggregate")
    )
    aggregate = (aggregate or "none").lower()
    if aggregate not in AGGREGATES:
        raise LineageError(f"{where}: no aggregate {aggregate}; use one of {', '.join(AGGREGATES)}")
    columns = _texts(table.get("columns", []), f"{where}.columns")
    return Indicator(name, unit, formula, aggregate, [_column(each, where) for each in columns])
