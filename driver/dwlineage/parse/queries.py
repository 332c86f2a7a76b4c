"""sqlglot's tree of a query to the model."""

import re
from collections.abc import Iterator

from sqlglot import exp

from dwlineage.errors import UnreadableError
from dwlineage.functions import EXPLODED_COLUMNS
from dwlineage.model import (
    Cte,
    Expression,
    Item,
    Key,
    Name,
    Predicate,
    Query,
    Select,
    Source,
    Star,
    Trait,
    Union,
    With,
)
from dwlineage.parse.assignments import assignments_in
from dwlineage.parse.constants import tests_in
from dwlineage.parse.expressions import ExpressionLowering
from dwlineage.parse.predicates import text_of
from dwlineage.parse.recipes import may_drive_sql, recipe_of
from dwlineage.parse.sources import Sources
from dwlineage.parse.span import Span
from dwlineage.parse.traits import clause_traits
from dwlineage.parse.tree import children, function_name, restore_columns

_LIST_STOP = re.compile(
    r"[(),\[\]]|(?<![\w.$#@])(?:distinct\s+from|from|where|union|intersect|except(?!\s*\(\s*(?!select))"
    r"|minus|order\s+by|group\s+by|limit|having|lateral\s+view)(?![\w$#])"
)
_QUANTIFIER = (
    r"distinct on|distinct|all|as struct|as value|with ties"
    r"|normalize(?!\s*[(,])(?: on (?:meets|overlaps)(?: or \w+)?)?"
    r"|(?:unique|top(?: \d+)?|percent)(?!\s*(?:[-+,]|from\b))"
)
_ROW_LIMITS = ("limit", "offset")
# Hive's `(dt|hour)?+.+`, for all columns but these, and `sales_.*`
_COLUMN_PATTERN = re.compile(r"\([\w|]+\)\?\+\.\+|\w*\.[*+]\w*")
_JOINS_TEXT = (exp.DPipe, exp.Concat)


def _row_counts(node: exp.Expr) -> Iterator[exp.Expr]:
    """What LIMIT, TOP, FETCH and OFFSET are given, which may be variables or subqueries."""
    for clause in filter(None, map(node.args.get, _ROW_LIMITS)):
        restore_columns(clause)
        yield from children(clause)


def _is_listed(node: exp.Select) -> bool:
    outer = node.parent
    while isinstance(outer, (exp.Subquery, exp.Paren)):
        outer = outer.parent
    is_array = isinstance(outer, exp.Func) and function_name(outer) == "array"
    return is_array or bool(node.args.get("for_"))


class Lowering(ExpressionLowering):
    """Turns the nodes of one parsed span into the model."""

    # The text of a select list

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
            elif mark == "," or not (mark.startswith("distinct") or rest.is_name_at(stop.start())):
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

    # Queries

    def query(self, node: exp.Expr) -> Query:
        lowered: Query
        if isinstance(node, exp.Select):
            lowered = self._select(node)
            if excluded := self.keys(node.args.get("exclude")):  # Redshift's, after the whole list
                lowered = Select((Star(without=excluded),), (Source(lowered, lateral=True),))
            elif node.args.get("kind") == "VALUE":  # BigQuery's rows that are one struct each
                value = Source(lowered, columns=("the value",), lateral=True)
                lowered = Select((Star(("the value",)),), (value,))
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
            lowered = With(tuple(self._cte(cte, clause) for cte in clause.expressions), lowered)
        self.lowered[id(node)] = lowered
        return lowered

    def _cte(self, cte: exp.CTE, clause: exp.With) -> Cte:
        alias = cte.args["alias"]
        name = self.key(alias.this)
        may_recur = clause.recursive or self.syntax.implicit_recursion
        recursive = may_recur and isinstance(cte.this.unnest(), exp.SetOperation)
        recursive = recursive and any(
            not table.db and isinstance(table.this, exp.Identifier) and self.key(table.this) == name
            for table in cte.this.find_all(exp.Table)
        )
        extras = tuple(
            Item(self.output_name(added), self.value(exp.column(self.output_name(search.this))))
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
        counts = self._limits(node)
        if counts or (node.args.get("order") and any(map(node.args.get, _ROW_LIMITS))):
            source, keys = Source(query, lateral=True), tuple(self._keys(node))
            return Select((Star(),), (source,), counts, keys=keys, traits=Trait.MIXES)
        if isinstance(query, Union) and node.args.get("order"):
            query.order = tuple(self._keys(node))
        self.claim(node.args.get("order"))
        return query

    def _limits(self, node: exp.Expr) -> tuple[Expression, ...]:
        counts = (self.value(each) for each in _row_counts(node) if type(each) is not exp.Literal)
        return tuple(
            each._replace(predicate=Predicate("order", f"LIMIT {each.text}", each.line))
            for each in counts
            if each.references or each.nested
        )

    def _values(self, node: exp.Values) -> Query:
        rows = [
            row.expressions if isinstance(row, exp.Tuple) else [row] for row in node.expressions
        ]
        stem, first = self.syntax.values_columns, self.syntax.first_values_column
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
        may_drive = may_drive_sql(node, self)
        items: list[Item | Star] = []
        assigns: list[Item] = []
        for position, entry in enumerate(node.expressions):
            place = (
                self._written(entries[position], entry) if entries else self.place(entry.unalias())
            )
            items += self._items(
                entry,
                place,
                sources,
                not arguments.get("from_") or (may_drive and type(entry) is not exp.Column),
            )
            if self._may_assign:
                assigns += assignments_in(entry, place, self)
        connect = arguments.get("connect")
        select = Select(
            tuple(items),
            tuple(sources),
            (
                *self.filters(*from_clause.conditions, role="join"),
                *self.filters(arguments.get("where")),
                *self.filters(*(children(connect) if connect else ()), role="join"),
                *self._limits(node),
            ),
            self.filters(arguments.get("having"), arguments.get("qualify")),
            tuple(self._keys(node)),
            () if connect else (*from_clause.tests, *tests_in(arguments.get("where"), self)),
            clause_traits(node) | (Trait.MIXES if assigns and sources else 0),
            tuple(assigns),
            _is_listed(node),
        )
        select.recipe = recipe_of(node, len(sources), self) if may_drive else None
        self.claim(*self._windows.values())  # Those that no call uses decide nothing.
        self._windows = outer_windows
        return select

    def _items(
        self, node: exp.Expr, place: tuple[str, int], sources: list[Source], folds: bool
    ) -> list[Item | Star]:
        if isinstance(node, exp.Star):
            return [self._star(node, (), place[1])]
        if isinstance(node, exp.Column) and isinstance(node.this, exp.Star):
            return [self._star(node.this, self.column_name(node)[:-1], place[1])]
        if isinstance(node, exp.Column) and self.syntax.column_patterns:
            name = self.column_name(node)
            if _COLUMN_PATTERN.fullmatch(name[-1]):
                return [Star(name[:-1], place[1], like=name[-1])]
        if isinstance(node, exp.Func) and (stacked := self.stacked(node)):
            return list(stacked)
        if isinstance(node, exp.Dot) and isinstance(node.expression, exp.Star):
            record = node.this.unnest()
            qualifier = self.dotted_name(record)
            if qualifier is None:
                qualifier = (f"record {len(sources)}",)
                sources.append(Sources(self).of_record(record)._replace(alias=qualifier[0]))
            return [Star(qualifier, place[1], of_record=self.dotted_name(record) is None)]
        # sqlglot takes PostgreSQL's unnest for an explode too, so the text decides.
        if isinstance(node, exp.Func) and _called(place[0]) in EXPLODED_COLUMNS:
            alias = f"record {len(sources)}"
            # Its columns are in no other star.
            sources.append(Sources(self).function(node)._replace(alias=alias, only_filters=True))
            return [Star((alias,), place[1])]
        if isinstance(node, exp.EQ) and node.this.is_string and self.syntax.equals_assigns:
            return [Item(self.key(node.this), self.value(node.expression))]
        inner = node.this if type(node) is exp.Alias else node
        # A query over a table may well build statements, with the table's values as unknown pieces.
        folds = (
            folds or isinstance(inner, _JOINS_TEXT) or inner.name.startswith(("format", "concat"))
        )
        folds = folds or (isinstance(inner, exp.Add) and self.syntax.plus_joins_text)
        value = self.with_formula(inner, place) if folds else self.value(inner, place)
        if isinstance(node, exp.Aliases):
            names = self.keys(node.expressions)
            if stacked := self.stacked(node.this):
                return [Item(name, it.value) for name, it in zip(names, stacked, strict=False)]
            return [Item(name, value) for name in names]
        if isinstance(node, exp.QueryTransform):
            schema = node.args.get("schema")
            names = self.keys(schema.expressions) if schema else ("key", "value")
            return [Item(name, value) for name in names]
        return [Item(self.output_name(node), value)]

    def _star(self, node: exp.Star, qualifier: Name, line: int) -> Star:
        replaced, renamed = node.args.get("replace") or (), node.args.get("rename") or ()
        rest = self.code_from(node)
        return Star(
            qualifier,
            line,
            self.keys(node.args.get("except_")),
            tuple(Item(self.output_name(each), self.value(each.this)) for each in replaced),
            tuple((self.output_name(each.this), self.output_name(each)) for each in renamed),
            _as_regex(rest.string() or "") if rest.take(r"\*\s*ilike") else None,
        )

    def _keys(self, node: exp.Expr) -> Iterator[Key]:
        arguments = node.args
        if group := arguments.get("group"):
            if group.args.get("all") and not group.expressions:
                yield Key(None, output_first=False, decides_rows=True, role="group")
            yield from self._keys_in(group, Key(None, False, decides_rows=True, role="group"))
        distinct_on = (
            arguments["distinct"].args.get("on")
            if isinstance(arguments.get("distinct"), exp.Distinct)
            else None
        )
        if distinct_on:
            yield from self._keys_in(distinct_on, Key(None, True, decides_rows=True, role="group"))
        if order := arguments.get("order"):
            picks = bool(distinct_on or arguments.get("limit") or arguments.get("offset"))
            yield from self._keys_in(order, Key(None, output_first=True, decides_rows=picks))

    def _keys_in(self, node: exp.Expr, like: Key) -> Iterator[Key]:
        lists = (exp.Group, exp.Order, exp.Ordered, exp.Rollup, exp.Cube, exp.GroupingSets)
        if isinstance(node, (*lists, exp.Tuple, exp.Paren)):
            for child in children(node):
                yield from self._keys_in(child, like)
        elif node.is_int:
            yield like._replace(value=int(node.name))
        else:
            text, line = text_of(node, self) if like.decides_rows else ("", 0)
            is_descending = isinstance(node.parent, exp.Ordered) and node.parent.args.get("desc")
            shown = f"{text} DESC" if is_descending else text
            yield like._replace(value=self.value(node, (shown, line)))


def _as_regex(like: str) -> str:
    return re.escape(like).replace("%", ".*").replace("_", ".")


def _called(text: str) -> str:
    return text.partition("(")[0].strip().lower()
