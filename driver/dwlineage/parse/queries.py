"""sqlglot's tree of a query to the model."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sqlglot import exp

from dwlineage.errors import UnreadableError
from dwlineage.model import (
    Argument,
    Cte,
    Expression,
    Item,
    Key,
    Name,
    Query,
    Select,
    Source,
    Star,
    Trait,
    Union,
    With,
)
from dwlineage.parse import grammar
from dwlineage.parse.assignments import assignments_in
from dwlineage.parse.constants import tests_in
from dwlineage.parse.expressions import Components, children, function_name, operands
from dwlineage.parse.formulas import formula
from dwlineage.parse.sources import Sources
from dwlineage.parse.span import Span, key_of, quoted_key
from dwlineage.parse.syntax import ORIGINALS
from dwlineage.parse.traits import clause_traits
from dwlineage.scan.lexer import unquote

_LIST_STOP = re.compile(
    r"[(),\[\]]|(?<![\w.$#@])(?:distinct\s+from|from|where|union|intersect|except(?!\s*\(\s*(?!select))"
    r"|minus|order\s+by|group\s+by|limit|having|lateral\s+view)(?![\w$#])"
)
_QUANTIFIER = r"distinct on|distinct|all|unique|as struct|as value|top(?: \d+)?|percent|with ties"
_XML_METHODS = ("value", "query", "exist", "nodes", "modify", "tostring")
_WRAPPERS = (exp.Paren, exp.Cast, exp.Window, exp.Filter, exp.WithinGroup, exp.Bracket)
_JOINS_TEXT = (exp.DPipe, exp.Concat)
UNNAMED = "?column?"


@lru_cache(maxsize=1 << 16)
def _unquoted_key(word: str) -> str:
    return key_of(word.rstrip().translate(ORIGINALS).lower())


class Lowering:
    """Turns the nodes of one parsed span into the model."""

    def __init__(self, span: Span, prefix: str = "") -> None:
        self.span = span
        self.dialect = span.text.dialect
        self.is_dynamic = span.text.is_dynamic
        self.tree = grammar.parse(span, prefix)
        self.lambda_names: frozenset[str] = frozenset()
        self._offset = span.start - len(prefix)
        self._windows: dict[str, exp.Window] = {}
        self._may_assign = self.dialect.family == "mysql" and ":=" in span.code

    # Names and text

    def key(self, node: exp.Expr) -> str:
        if type(node) is not exp.Identifier:
            if isinstance(node, exp.Literal):
                return self.literal(node).lower()
            return "*" if isinstance(node, exp.Star) else _unquoted_key(node.name)
        arguments = node.args
        if not arguments.get("quoted"):
            return _unquoted_key(arguments["this"])
        name = arguments["this"]
        start, end = node.meta_get("start"), node.meta_get("end")
        if start is not None and self.dialect.family != "bigquery":
            name = self.span.text.quoted_name(start + self._offset, end + self._offset + 1)
        return quoted_key(name, self.dialect)

    def keys(self, nodes: list[exp.Expr] | None) -> tuple[str, ...]:
        return tuple(self.output_name(node) for node in nodes or ())

    def literal(self, node: exp.Expr) -> str:
        start, end = node.meta_get("start"), node.meta_get("end")
        if start is None or not node.is_string:
            return node.name
        return unquote(
            self.span.text.raw[start + self._offset : end + self._offset + 1], self.dialect
        )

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
        return self.dialect.family == "tsql" and self.call_name(call) in _XML_METHODS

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
        if isinstance(node, exp.Trim) and self.dialect.family == "postgres":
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
        return key_of(text.replace(" (", "(").translate(ORIGINALS)), line

    def code_from(self, node: exp.Expr) -> Span:
        """The code from a call's name on."""
        return self.span.between(node.meta_get("start", 0) + self._offset, self.span.end)

    def sign_before(self, name: exp.Expr) -> str:
        start = name.meta_get("start")
        return "" if start is None else self.span.text.mask[start + self._offset - 1]

    def _entries(self, node: exp.Select) -> list[Span] | None:
        """Where the entries of a select list stand in the code."""
        marks = [comment for comment in node.comments or () if comment.isdigit()]
        if not marks:
            return None
        rest = self.span.between(max(int(marks[0]) + self._offset, self.span.start), self.span.end)
        while quantifier := rest.take(_QUANTIFIER):
            if quantifier[0].endswith(("on", "top")):
                rest.group()
        entries, depth, start = [], 0, rest.start
        for stop in _LIST_STOP.finditer(rest.text.mask, rest.start, rest.end):
            mark = stop[0]
            if mark in "([":
                depth += 1
            elif depth:
                depth -= mark in ")]"
            elif not mark.startswith("distinct"):
                entries.append(rest.between(start, stop.start()))
                start = stop.end()
                if mark != ",":
                    break
        else:
            entries.append(rest.between(start, rest.end))
        return entries if len(entries) == len(node.expressions) else None

    def _written(self, entry: Span, node: exp.Expr) -> tuple[str, int]:
        text, start, end = entry.text, entry.next_position(), entry.end
        alias = node.args.get("alias") if type(node) is exp.Alias else None
        alias_start = alias.meta_get("start") if alias else None
        if alias_start is not None and alias_start + self._offset > start:
            end = alias_start + self._offset
        code = text.mask[start:end].rstrip()
        if alias and code.endswith("as") and not (code[-3:-2].isalnum() or code[-3:-2] in "_."):
            code = code[:-2].rstrip()
        return text.raw[start : start + len(code)], text.line_at(start)

    # Expressions

    def value(self, node: exp.Expr, place: tuple[str, int] | None = None) -> Expression:
        return Components(self).of(node, *(place or self.place(node)))

    def operand(self, node: exp.Expr) -> Expression:
        return Components(self).of(node)

    def with_formula(self, node: exp.Expr, place: tuple[str, int] | None = None) -> Expression:
        return self.value(node, place)._replace(formula=formula(node, self))

    def filters(self, *conditions: exp.Expr | None) -> tuple[Expression, ...]:
        parts = (part for node in conditions if node is not None for part in operands(node))
        found = (self.operand(part) for part in parts if type(part) is not exp.Literal)
        return tuple(each for each in found if each.references or each.nested)

    def arguments(self, call: exp.Expr) -> tuple[Argument, ...]:
        found = []
        for node in call.expressions if isinstance(call, exp.Anonymous) else children(call):
            named = isinstance(node, (exp.Kwarg, exp.PropertyEQ)) and not self._may_assign
            value = node.expression if named else node
            lowered = self.operand(value)._replace(formula=formula(value, self))
            found.append(Argument(lowered, self.key(node.this) if named else None))
        return tuple(found)

    def windows_behind(self, window: exp.Window) -> Iterator[exp.Window]:
        """The window and the named ones that it builds on."""
        seen = set()
        found: exp.Window | None = window
        while found is not None and id(found) not in seen:
            seen.add(id(found))
            yield found
            base = found.args.get("alias")
            found = self._windows.get(self.key(base)) if base else None

    # Queries

    def query(self, node: exp.Expr) -> Query:
        lowered: Query
        if isinstance(node, exp.Select):
            lowered = self._select(node)
        elif isinstance(node, exp.SetOperation):
            lowered = self._limited(self._set_operation(node), node)
        elif isinstance(node, (exp.Subquery, exp.Paren)):
            lowered = self._limited(self.query(node.this), node)
        elif isinstance(node, exp.Values):
            lowered = self._values(node)
        elif isinstance(node, exp.Table):
            lowered = Select((Star(),), tuple(Sources(self).of(node)))
        else:
            raise UnreadableError(f"expected a query at line {self.span.line}")
        if clause := node.args.get("with_"):
            return With(tuple(self._cte(cte, clause) for cte in clause.expressions), lowered)
        return lowered

    def _cte(self, cte: exp.CTE, clause: exp.With) -> Cte:
        alias = cte.args["alias"]
        name = self.key(alias.this)
        may_recur = clause.recursive or self.dialect.family in ("tsql", "oracle", "snowflake")
        recursive = may_recur and isinstance(cte.this.unnest(), exp.SetOperation)
        recursive = recursive and any(
            not table.db and isinstance(table.this, exp.Identifier) and self.key(table.this) == name
            for table in cte.this.find_all(exp.Table)
        )
        extras = tuple(
            Item(self.output_name(added), self.value(exp.column(search.this.name)))
            for search in (clause.args.get("search"), clause.args.get("cycle"))
            if search and recursive
            for added in (search.expression, search.args.get("using"))
            if added
        )
        return Cte(name, self.keys(alias.columns), self.query(cte.this), recursive, extras)

    def _set_operation(self, node: exp.SetOperation) -> Query:
        """Chains of one operator lean left and can be very long, so they are walked in a loop."""
        subtracts, by_name = isinstance(node, exp.Except), bool(node.args.get("by_name"))
        arms = [node.expression]
        traits = Trait.DEDUPLICATES if node.args.get("distinct") else 0
        traits |= 0 if isinstance(node, exp.Union) else Trait.MULTIPLIES
        while type(node.this) is type(node) and not node.this.args.get("with_"):
            node = node.this
            arms.append(node.expression)
        first, *rest = (self.query(arm) for arm in reversed([*arms, node.this]))
        if subtracts:
            return Union((first,), tuple(rest), traits=traits)
        return Union((first, *rest), (), by_name, traits)

    def _limited(self, query: Query, node: exp.Expr) -> Query:
        if node.args.get("limit") and node.args.get("order"):
            source, keys = Source(query, lateral=True), tuple(self._keys(node))
            return Select((Star(),), (source,), keys=keys, traits=Trait.MIXES)
        return query

    def _values(self, node: exp.Values) -> Query:
        rows = [
            row.expressions if isinstance(row, exp.Tuple) else [row] for row in node.expressions
        ]
        stem, first = ("col", 1) if self.dialect.family == "hive" else ("column", 1)
        return Union(
            tuple(
                Select(
                    tuple(
                        Item(f"{stem}{n}", self.with_formula(cell))
                        for n, cell in enumerate(row, first)
                    )
                )
                for row in rows
            )
        )

    def _select(self, node: exp.Select) -> Select:
        arguments = node.args
        outer_windows = self._windows
        self._windows = {self.key(window.this): window for window in arguments.get("windows") or ()}
        from_clause = Sources(self)
        sources = from_clause.of_select(node)
        entries = self._entries(node)
        items: list[Item | Star] = []
        assigns: list[Item] = []
        for position, entry in enumerate(node.expressions):
            place = (
                self._written(entries[position], entry) if entries else self.place(entry.unalias())
            )
            items += self._items(entry, place, sources, folds=not arguments.get("from_"))
            if self._may_assign:
                assigns += assignments_in(entry, place, self)
        connect = arguments.get("connect")
        select = Select(
            tuple(items),
            tuple(sources),
            self.filters(
                *from_clause.conditions,
                arguments.get("where"),
                *(children(connect) if connect else ()),
            ),
            self.filters(arguments.get("having"), arguments.get("qualify")),
            tuple(self._keys(node)),
            () if connect else (*from_clause.tests, *tests_in(arguments.get("where"), self)),
            clause_traits(node) | (Trait.MIXES if assigns and sources else 0),
            tuple(assigns),
        )
        self._windows = outer_windows
        return select

    def _items(
        self, node: exp.Expr, place: tuple[str, int], sources: list[Source], folds: bool
    ) -> list[Item | Star]:
        if isinstance(node, exp.Star):
            return [self._star(node, (), place[1])]
        if isinstance(node, exp.Column) and isinstance(node.this, exp.Star):
            return [self._star(node.this, self.column_name(node)[:-1], place[1])]
        if isinstance(node, exp.Dot) and isinstance(node.expression, exp.Star):
            record = node.this.unnest()
            qualifier = self.dotted_name(record)
            if qualifier is None:
                qualifier = (f"record {len(sources)}",)
                sources.append(Sources(self).function(record)._replace(alias=qualifier[0]))
            return [Star(qualifier, place[1])]
        if isinstance(node, exp.EQ) and node.this.is_string and self.dialect.family == "tsql":
            return [Item(self.key(node.this), self.value(node.expression))]
        inner = node.this if type(node) is exp.Alias else node
        # A query over a table may well build statements, with the table's values as unknown pieces.
        folds = (
            folds or isinstance(inner, _JOINS_TEXT) or inner.name.startswith(("format", "concat"))
        )
        folds = folds or (isinstance(inner, exp.Add) and self.dialect.family == "tsql")
        value = self.with_formula(inner, place) if folds else self.value(inner, place)
        if isinstance(node, exp.Aliases):
            return [Item(name, value) for name in self.keys(node.expressions)]
        if isinstance(node, exp.QueryTransform):
            schema = node.args.get("schema")
            names = self.keys(schema.expressions) if schema else ("key", "value")
            return [Item(name, value) for name in names]
        return [Item(self.output_name(node), value)]

    def _star(self, node: exp.Star, qualifier: Name, line: int) -> Star:
        replaced, renamed = node.args.get("replace") or (), node.args.get("rename") or ()
        return Star(
            qualifier,
            line,
            self.keys(node.args.get("except_")),
            tuple(Item(self.output_name(each), self.value(each.this)) for each in replaced),
            tuple((self.output_name(each.this), self.output_name(each)) for each in renamed),
        )

    def _keys(self, node: exp.Expr) -> Iterator[Key]:
        arguments = node.args
        if group := arguments.get("group"):
            if group.args.get("all") and not group.expressions:
                yield Key(None, output_first=False, decides_rows=True)
            yield from self._keys_in(group, output_first=False, decides_rows=True)
        distinct_on = (
            arguments["distinct"].args.get("on")
            if isinstance(arguments.get("distinct"), exp.Distinct)
            else None
        )
        if distinct_on:
            yield from self._keys_in(distinct_on, output_first=True, decides_rows=True)
        if order := arguments.get("order"):
            picks = bool(distinct_on or arguments.get("limit") or arguments.get("offset"))
            yield from self._keys_in(order, output_first=True, decides_rows=picks)

    def _keys_in(self, node: exp.Expr, output_first: bool, decides_rows: bool) -> Iterator[Key]:
        lists = (exp.Group, exp.Order, exp.Ordered, exp.Rollup, exp.Cube, exp.GroupingSets)
        if isinstance(node, (*lists, exp.Tuple, exp.Paren)):
            for child in children(node):
                yield from self._keys_in(child, output_first, decides_rows)
        elif node.is_int:
            yield Key(int(node.name), output_first, decides_rows)
        else:
            yield Key(self.operand(node), output_first, decides_rows)
