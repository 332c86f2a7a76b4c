"""The names of a DataFrame's columns, where the program's own text tells them."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import Struct

from dwlineage.scanners.scripts.python.libraries.dataframes.carried import without_marks
from dwlineage.scanners.scripts.python.libraries.dataframes.frames import Frame
from dwlineage.scanners.scripts.python.library import Library
from dwlineage.scanners.scripts.python.values import Call, Unknown, as_items, as_string, iterated
from dwlineage.scanners.scripts.sql_trees import tree_of
from dwlineage.strings.built import HOLE, Built

Names = tuple[str, ...] | None  # None: they are not all known
_GAP = "__gap__"


class Schema(Struct, frozen=True):
    """A `StructType`, or one `StructField`."""

    names: tuple[str, ...]


class Schemas(Library):
    def call(self, callee: object, call: Call) -> object:
        first = call.argument(0, "name", "fields")
        if isinstance(callee, Unknown) and call.name == "StructField" and isinstance(first, Built):
            return Schema((first.value,))
        if isinstance(callee, Unknown) and call.name == "StructType":
            fields = [each for each in as_items(first) if isinstance(each, Schema)]
            if len(fields) == len(as_items(first)):
                return Schema(tuple(name for each in fields for name in each.names))
        return None

    def method(self, receiver: object, call: Call) -> object:
        if isinstance(receiver, Schema) and call.name == "add":
            first = call.argument(0, "field")
            added = first.names if isinstance(first, Schema) else (as_string(first),)
            return Schema((*receiver.names, *added))
        is_asked = isinstance(receiver, Schema) and call.name == "fieldNames"
        return self.attribute(receiver, "names", call.line) if is_asked else None

    def attribute(self, owner: object, name: str, line: int) -> object:
        if not isinstance(owner, Schema):
            return None
        if name == "fields":
            return tuple(Schema((each,)) for each in owner.names)
        names = tuple(Built.at(each, line) for each in owner.names)
        return names if name == "names" else names[0] if name == "name" and names else None


def listed_names(schema: object) -> Names:
    """From a `StructType`, a list of names, or a string such as `id INT, name STRING`."""
    if isinstance(schema, Schema):
        names = schema.names
    elif isinstance(schema, Built):
        flat, count = schema.value, 1
        while count:
            flat, count = re.subn(r"<[^<>]*>|\([^()]*\)|'[^']*'", "", flat)
        typed = [re.match(r"\s*(`[^`]+`|\w+)[\s:]+\w", each) for each in flat.split(",")]
        names = tuple(each[1].strip("`") if each else "${" for each in typed)
    else:
        names = tuple(map(as_string, iterated(schema) or ()))
    return names if names and not any("${" in name for name in names) else None


class _Answer(NamedTuple):
    names: Names
    tables: dict[str, Names]  # those that it rests on


class ColumnNames:
    """Works out a query again only if the tables that it reads have other columns than before."""

    def __init__(self, view: Callable[[str], str | None]) -> None:
        """`view` gives the query of a temporary view."""
        self._view = view
        self._answers: dict[str, _Answer] = {}

    def of(self, frame: Frame) -> Names:
        steps, found = dict(frame.steps), dict[str, Names]()

        def of_table(name: str) -> Names:
            if name not in found:
                found[name] = None  # A view may be made from an earlier one of its name.
                if query := steps.get(name) or self._view(name):
                    found[name] = self._of_text(query, of_table)
            return found[name]

        for name in list(steps)[20::20]:
            of_table(name)  # So a long chain does not exhaust the stack.
        return self._of_text(frame.query(), of_table)

    def _of_text(self, query: str, of_table: Callable[[str], Names]) -> Names:
        known = self._answers.get(query)
        if known is None or any(of_table(name) != was for name, was in known.tables.items()):
            tables: dict[str, Names] = {}
            tree = tree_of(HOLE.sub(_GAP, without_marks(query)), "spark")
            names = _of_query(tree, lambda name: tables.setdefault(name, of_table(name)))
            known = self._answers[query] = _Answer(names, tables)
        return known.names


def _of_query(query: Any, of_table: Callable[[str], Names]) -> Names:
    kind = getattr(query, "key", None)
    if kind == "table":
        return None if query.db else of_table(query.name.lower())
    if kind == "subquery":
        return tuple(query.alias_column_names) or _of_query(query.this, of_table)
    if kind not in ("select", "union", "except", "intersect"):
        return None
    own: dict[str, Names] = {}

    def of_inner(name: str) -> Names:
        return own[name] if name in own else of_table(name)

    for cte in query.ctes:
        own[cte.alias.lower()] = tuple(cte.alias_column_names) or _of_query(cte.this, of_inner)
    if kind == "select":
        parts = [_of_item(item, query, of_inner) for item in query.expressions]
    else:
        arms = [query.this, query.expression] if query.args.get("by_name") else [query.this]
        parts = [_of_query(arm, of_inner) for arm in arms]
    return _together(parts)


def _together(parts: list[Names]) -> Names:
    names: dict[str, str] = {}
    for name in (name for part in parts for name in part or ()):
        names.setdefault(name.lower(), name)
    return None if None in parts or any(_GAP in name for name in names) else (*names.values(),)


def _of_item(item: Any, select: Any, of_table: Callable[[str], Names]) -> Names:
    if not item.is_star:
        return (item.alias_or_name,) if item.key in ("alias", "column") else None
    star, alias = (item.this, item.table) if item.key == "column" else (item, "")
    joins = [it for it in select.args.get("joins") or () if it.kind not in ("SEMI", "ANTI")]
    first = select.args.get("from_") or select.args.get("from")
    sources = [each.this for each in filter(None, (first, *joins))]
    sources = [each for each in sources if not alias or each.alias_or_name.lower() == alias.lower()]
    is_plain = star.key == "star" and sources and not select.args.get("laterals")
    keys = tuple(key.name for join in joins for key in join.args.get("using") or () if not alias)
    names = _together([keys, *(_of_query(it, of_table) for it in sources)]) if is_plain else None
    if names is None or any(each.args.get("pivots") for each in sources):
        return None
    left_out = {it.name.lower() for it in star.args.get("except_") or star.args.get("except") or ()}
    renamed = {each.this.name.lower(): each.alias for each in star.args.get("rename") or ()}
    kept = tuple(renamed.get(name.lower(), name) for name in names if name.lower() not in left_out)
    return _together([kept, tuple(each.alias for each in star.args.get("replace") or ())])
