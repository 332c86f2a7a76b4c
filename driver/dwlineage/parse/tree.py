"""sqlglot's tree of a span, with the names and the text that its nodes have in the code."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Self

from sqlglot import exp

from dwlineage.functions import METHODS
from dwlineage.model import Name, Query
from dwlineage.parse import grammar
from dwlineage.parse.leftovers import leftovers_in, mark_of
from dwlineage.parse.span import STRING, Span, quoted_key
from dwlineage.parse.syntax import as_written
from dwlineage.scan.lexer import unquote

UNNAMED = "?column?"
_STRING = re.compile(STRING)
_XML_METHODS = ("value", "query", "exist", "nodes", "modify", "tostring")
_NAMED = (exp.Column, exp.Dot, exp.Table, exp.TableAlias, exp.DataType, exp.NextValueFor)
_WRAPPERS = (exp.Paren, exp.Cast, exp.Window, exp.Filter, exp.WithinGroup, exp.Bracket)
OPERATORS: dict[type, str] = {
    exp.Add: "+",
    exp.Sub: "-",
    exp.Mul: "*",
    exp.Div: "/",
    exp.Mod: "%",
    exp.DPipe: "||",
}
_WRITTEN_AS: dict[type, str] = {
    exp.TryCast: "try_cast",
    exp.StrPosition: "position",
    exp.GroupConcat: "string_agg",
    exp.Chr: "char",
    exp.OpenJSON: "openjson",
    exp.Pow: "^",
}


def children(node: exp.Expr) -> Iterator[exp.Expr]:
    for value in node.args.values():
        if isinstance(value, exp.Expr):
            yield value
        elif type(value) is list:
            yield from (entry for entry in value if isinstance(entry, exp.Expr))


def restore_columns(node: exp.Expr) -> None:
    """sqlglot makes plain words of the columns in `(SELECT a …).value(…)` and `FETCH FIRST n`."""
    for name in list(node.find_all(exp.Identifier)):
        is_call = (
            isinstance(name.parent, (exp.Anonymous, exp.XMLElement)) and name.arg_key == "this"
        )
        if not (is_call or name.arg_key in ("alias", "using") or isinstance(name.parent, _NAMED)):
            name.replace(exp.Column(this=name.copy()))


def function_name(node: exp.Expr) -> str:
    if isinstance(node, exp.Anonymous):
        return node.name.rstrip().lower()
    if written := _WRITTEN_AS.get(type(node)) or OPERATORS.get(type(node)):
        return written
    return node.sql_name().lower() if isinstance(node, exp.Func) else node.key


@lru_cache(maxsize=1 << 16)
def _unquoted_key(word: str) -> str:
    return as_written(word.rstrip().lower())


class Tree:
    """Lower it in a `with` block, whose end notes what nothing has read and ends the tree."""

    def __init__(self, span: Span, prefix: str = "") -> None:
        self.span = span
        self.dialect = span.text.dialect
        self.syntax = self.dialect.syntax
        self.is_dynamic = span.text.is_dynamic
        self.tree, self._names = grammar.parse(span, prefix)
        self._offset = span.start - len(prefix)
        self._read: set[int] = set()
        self.lowered: dict[int, Query] = {}  # by the id of the query's node

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.span.claim()
        nodes = list(self.tree.walk())
        for what, position in leftovers_in(nodes, self._names, self._read):
            self.leave(what, position)
        for node in nodes:  # With no cycles left, it is freed without the garbage collector.
            node.parent = None

    def leave(self, what: str | None, position: int | None) -> None:
        start = self.span.start if position is None else position + self._offset
        self.span.between(start, self.span.end).leave(what)

    def claim(self, *nodes: exp.Expr | None) -> None:
        """The names in these nodes are no data."""
        for node in filter(None, nodes):
            self._read.update(map(mark_of, node.find_all(exp.Identifier)))

    def key(self, node: exp.Expr) -> str:
        """A name as the model has it. Every name passes here, and from then on counts as read."""
        self._read.add(mark_of(node))
        if type(node) is not exp.Identifier:
            if isinstance(node, exp.Literal):
                return self.literal(node).lower()
            return "*" if isinstance(node, exp.Star) else _unquoted_key(node.name)
        arguments = node.args
        if not arguments.get("quoted"):
            return _unquoted_key(arguments["this"])
        name = arguments["this"]
        start, end = node.meta_get("start"), node.meta_get("end")
        if start is not None and not self.syntax.quoted_paths:
            name = self.span.text.quoted_name(start + self._offset, end + self._offset + 1)
        return quoted_key(name, self.dialect)

    def keys(self, nodes: list[exp.Expr] | None) -> tuple[str, ...]:
        return tuple(self.output_name(node) for node in nodes or ())

    def literal(self, node: exp.Expr) -> str:
        if not node.is_string:
            return node.name
        text, start = self.span.text, node.meta_get("start")
        if start is not None:
            start, end = start + self._offset, node.meta_get("end") + self._offset + 1
        elif isinstance(node.parent, exp.Concat) and node.index:
            # Of strings that stand side by side, sqlglot keeps only the first one's position.
            first = node.parent.expressions[0].meta_get("start", 0) + self._offset
            start, end = next(islice(_STRING.finditer(text.mask, first), node.index, None)).span()
        else:
            return node.name
        return unquote(text.raw[start:end], self.dialect)

    def column_name(self, node: exp.Column) -> Name:
        arguments = node.args
        table = arguments.get("table")
        if table is None:
            return (self.key(arguments["this"]),)
        if arguments.get("db") is None:
            return (self.key(table), self.key(arguments["this"]))
        return tuple(self.key(part) for part in node.parts)

    def dotted_name(self, node: exp.Expr) -> Name | None:
        if isinstance(node, exp.Column):
            return self.column_name(node)
        if isinstance(node, exp.Identifier):
            return (self.key(node),)
        if isinstance(node, exp.Dot) and isinstance(node.expression, exp.Identifier):
            # T-SQL's server.database..table leaves the schema out.
            is_given = isinstance(node.this, exp.Expr)
            left = self.dotted_name(node.this.unnest()) if is_given else ("",)
            return left and (*left, self.key(node.expression))
        return None

    def call_name(self, node: exp.Expr) -> str:
        if not isinstance(node, exp.Anonymous):
            return function_name(node)
        name = node.this
        return _unquoted_key(name) if isinstance(name, str) else self.key(name)

    def is_method(self, call: exp.Anonymous) -> bool:
        name = self.call_name(call)
        return name in METHODS or (self.syntax.xml_methods and name in _XML_METHODS)

    def output_name(self, node: exp.Expr) -> str:
        """The name that an entry of a select list gives its column, by PostgreSQL's rules."""
        if isinstance(node, exp.Alias):
            return self.key(node.args["alias"])
        if isinstance(node, (exp.Column, exp.ColumnDef)):
            return self.key(node.this)
        if isinstance(node, exp.Identifier):
            return self.key(node)
        if isinstance(node, exp.PropertyEQ):
            return self.output_name(node.this)
        if isinstance(node, exp.Dot):
            return self.output_name(node.expression)
        if isinstance(node, exp.Subquery) and isinstance(node.this, exp.Select):
            return self.output_name(node.this.expressions[0])
        if isinstance(node, _WRAPPERS):
            inner = self.output_name(node.this)
            by_type = isinstance(node, exp.Cast) and inner in (UNNAMED, "case")
            return node.args["to"].this.name.lower() if by_type else inner
        if isinstance(node, exp.Trim) and self.syntax.trim_is_btrim:
            return {"LEADING": "ltrim", "TRAILING": "rtrim"}.get(
                node.args.get("position") or "", "btrim"
            )
        if isinstance(node, exp.Case):
            default = node.args.get("default")
            return self.output_name(default) if isinstance(default, exp.Column) else "case"
        if isinstance(node, exp.Func) and not isinstance(node, exp.Binary):
            return self.call_name(node)
        return UNNAMED

    def place(self, node: exp.Expr) -> tuple[str, int]:
        """Text and line of a node whose extent in the code is not known."""
        shown = node.copy()
        starts = []
        for part in shown.walk():
            if (start := part.meta_get("start")) is not None:
                starts.append(start)
            if part.is_string:
                part.set("this", self.literal(part))
        text = shown.sql(
            self.dialect.grammar, copy=False, comments=False, normalize_functions=False
        )
        line = self.span.text.line_at(min(starts) + self._offset) if starts else self.span.line
        return as_written(text.replace(" (", "(")), line

    def code_from(self, node: exp.Expr) -> Span:
        """The code from a call's name on."""
        return self.span.between(node.meta_get("start", 0) + self._offset, self.span.end)

    def sign_before(self, name: exp.Expr) -> str:
        start = name.meta_get("start")
        return "" if start is None else self.span.text.mask[start + self._offset - 1]
