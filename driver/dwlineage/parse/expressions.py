"""sqlglot's tree of an expression to what lineage needs: its names and its component counts."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

from msgspec.structs import replace
from sqlglot import exp

from dwlineage.dialects.dialect import Syntax
from dwlineage.dialects.rewrites import IS_UPDATED
from dwlineage.functions import AGGREGATES, TAKE_A_UNIT, UNITS
from dwlineage.model import (
    BARE,
    NOTHING_AROUND,
    Argument,
    Around,
    Call,
    Expression,
    FilterRole,
    Item,
    Kind,
    Member,
    Name,
    Nested,
    Predicate,
    Query,
    Reference,
    Reshape,
    Role,
    Select,
    Star,
    Tally,
    Test,
)
from dwlineage.parse import structures
from dwlineage.parse.constants import equality, tests_in, written_literal
from dwlineage.parse.formulas import formula
from dwlineage.parse.grammar import is_built_in
from dwlineage.parse.predicates import clause_of, predicates_of
from dwlineage.parse.span import Span
from dwlineage.parse.tree import OPERATORS, Tree, children, function_name, restore_columns

_VALUE, _CONDITION, _WINDOW_KEY = map(int, Role)
_COPY, _DERIVED, _AGGREGATE, _WINDOW, _ = map(int, Kind)

_HOLE = re.compile(r"\$\{\w+\}")
_IN_XQUERY = re.compile(r'sql:(?:variable|column)\s*\(\s*"([\w@[][^"]*)"')
_LITERALS: tuple[type, ...] = (
    exp.Literal,
    exp.Null,
    exp.Boolean,
    exp.HexString,
    exp.BitString,
    exp.ByteString,
)
_LITERALS += (exp.RawString, exp.National, exp.UnicodeString, exp.JSONPath, exp.Placeholder)
_COMPARISONS: tuple[type, ...] = (
    exp.Predicate,
    exp.RegexpLike,
    exp.RegexpILike,
    exp.Overlaps,
    exp.ArrayOverlaps,
)
_COMPARISONS += (exp.ArrayContainsAll, exp.ArrayContainedBy, exp.Match)
_SILENT = (exp.Paren, exp.And, exp.Or, exp.Not, exp.Any, exp.All, exp.Escape, exp.Distinct)
_EXTRACTIONS: tuple[type, ...] = (exp.JSONExtract, exp.JSONExtractScalar, exp.Bracket)
_EXTRACTIONS += (exp.JSONBExtract, exp.JSONBExtractScalar)
_TAKE_AMOUNTS: tuple[type, ...] = (exp.Limit, exp.Offset, exp.Fetch, exp.WindowSpec)
_TAKE_AMOUNTS += (exp.TableSample, exp.Version, exp.HistoricalData)
_AROUND_OPERANDS = (*_SILENT, *_COMPARISONS, exp.Tuple, exp.Where, exp.Having, exp.Qualify)


def operands(node: exp.Expr) -> Iterator[exp.Expr]:
    """The operands of the predicates of a condition. A bare boolean is its own."""
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, _AROUND_OPERANDS) and not isinstance(node, exp.Exists):
            pending += reversed(list(children(node)))
        else:
            yield node


def type_of(node: exp.Expr) -> str:
    """The type that a cast or a number shows. A string may be a literal of any type."""
    if isinstance(node, exp.Cast):
        return node.to.sql("postgres")
    return "integer" if node.is_int else "numeric" if node.is_number else ""


def _is_count(operand: Expression) -> bool:
    """`count(*)` reads no column, but a predicate on it is still part of the logic."""
    return not {"count", "count_big"}.isdisjoint(operand.tally.functions)


class ExpressionLowering(Tree, ABC):
    """Turns a tree's expressions into the model."""

    def __init__(self, span: Span, prefix: str = "") -> None:
        super().__init__(span, prefix)
        self.lambda_names: frozenset[str] = frozenset()
        self._windows: dict[str, exp.Window] = {}
        self._in_subquery = False
        self._may_assign = self.syntax.inline_assignments and ":=" in span.code

    @abstractmethod
    def query(self, node: exp.Expr) -> Query:
        """Expressions hold queries, as queries hold expressions."""

    def subquery(self, node: exp.Expr) -> Query:
        """One inside an expression, whose predicates are no clauses of the query around it."""
        outer, self._in_subquery = self._in_subquery, True
        lowered = self.query(node)
        self._in_subquery = outer
        return lowered

    def value(self, node: exp.Expr, place: tuple[str, int] | None = None) -> Expression:
        return Components(self).of(node, *(place or self.place(node)))

    def operand(self, node: exp.Expr) -> Expression:
        return Components(self).of(node)

    def with_formula(self, node: exp.Expr, place: tuple[str, int] | None = None) -> Expression:
        return self.value(node, place)._replace(formula=formula(node, self))

    def filters(
        self, *conditions: exp.Expr | None, role: FilterRole = "where"
    ) -> tuple[Expression, ...]:
        """The operands of the conditions, each with the predicate that holds it."""
        found = []
        for condition in filter(None, conditions):
            clause = "subquery" if self._in_subquery else clause_of(condition)
            for node, text, line in predicates_of(condition, self):
                predicate = Predicate(role, text, line, clause)
                parts = (
                    it for it in operands(node) if type(it) is not exp.Literal or self.is_dynamic
                )
                found += [Components(self).of(part, predicate=predicate) for part in parts]
        return tuple(it for it in found if it.references or it.nested or _is_count(it))

    def arguments(self, call: exp.Expr) -> tuple[Argument, ...]:
        found = []
        for node in call.expressions if isinstance(call, exp.Anonymous) else children(call):
            named = isinstance(node, (exp.Kwarg, exp.PropertyEQ)) and not self._may_assign
            value = node.expression if named else node
            lowered = self.operand(value)._replace(formula=formula(value, self))
            found.append(Argument(lowered, self.key(node.this) if named else None, type_of(value)))
        return tuple(found)

    def stacked(self, call: exp.Expr) -> tuple[Item, ...]:
        """The columns of `stack(2, a, b, c, d)` or `explode(map(a, b, c, d))`: both give 2 rows."""
        first, *cells = call.expressions or [call]
        if function_name(call) == "stack" and first.is_int:
            names = [f"col{n}" for n in range(-(-len(cells) // max(int(first.name), 1)))]
        elif (function_name(call), function_name(first)) == ("explode", "map"):
            names, cells = ["key", "value"], first.expressions
        else:
            return ()
        columns = ([each.copy() for each in cells[n :: len(names)]] for n in range(len(names)))
        values = (self.value(exp.Anonymous(this="stack", expressions=it)) for it in columns)
        return tuple(map(Item, names, values))

    def windows_behind(self, window: exp.Window) -> Iterator[exp.Window]:
        """The window and the named ones that it builds on."""
        seen = set()
        found: exp.Window | None = window
        while found is not None and id(found) not in seen:
            seen.add(id(found))
            yield found
            base = found.args.get("alias")
            found = self._windows.get(self.key(base)) if base else None


class Components:
    """Walks one expression."""

    __slots__ = (
        "around",
        "columns",
        "constants",
        "functions",
        "lowering",
        "nested",
        "predicates",
        "references",
    )

    def __init__(self, lowering: ExpressionLowering) -> None:
        self.lowering = lowering
        self.references: list[Reference] = []
        self.nested: list[Nested] = []
        self.functions: list[str] = []
        self.around = NOTHING_AROUND
        self.columns = self.constants = self.predicates = 0

    def of(
        self, node: exp.Expr, text: str = "", line: int = 0, predicate: Predicate | None = None
    ) -> Expression:
        while type(node) is exp.Paren:
            node = node.this
        bare = isinstance(node, (exp.Column, exp.Query, exp.Dot))
        self.walk(node, _VALUE, _COPY if bare else _DERIVED)
        tally = Tally(self.columns, self.constants, self.predicates, tuple(self.functions))
        literal = None if self.columns else written_literal(node, self.lowering)
        references, nested = tuple(self.references), tuple(self.nested)
        tally = BARE if tally == BARE else tally
        return Expression(references, tally, nested, text, line, None, literal, predicate)

    def _guarded(self, node: exp.Expr, role: int, kind: int, tests: tuple[Test, ...]) -> None:
        outer = self.around
        self.around = Around(outer.through, outer.tests + tests)
        self.walk(node, role, kind)
        self.around = outer

    def walk(self, node: exp.Expr, role: int, kind: int) -> None:
        handler = _HANDLERS.get(type(node)) or _handler_for(type(node))
        handler(self, node, role, kind)

    def _reshaped(
        self, node: exp.Expr, role: int, kind: int, reshapes: tuple[Reshape, ...]
    ) -> None:
        """Walk the node, and note on each part of it what is then done to its fields."""
        references, nested = len(self.references), len(self.nested)
        self.walk(node, role, kind)
        if reshapes:
            depth = len(self.around.through)
            self.references[references:] = structures.noted(
                self.references[references:], reshapes, depth
            )
            self.nested[nested:] = structures.noted(self.nested[nested:], reshapes, depth)

    def _inside(self, node: exp.Expr, role: int, kind: int) -> None:
        for child in children(node):
            self.walk(child, role, kind)

    def _nothing(self, node: exp.Expr, role: int, kind: int) -> None:
        pass

    def _word(self, node: exp.Identifier, role: int, kind: int) -> None:
        """The parameter of a lambda, a type, and a name that is being given are no columns."""
        is_label = isinstance(node.parent, (exp.Convert, exp.XMLElement, exp.OpenJSONColumnDef))
        if is_label or node.name in self.lowering.lambda_names:
            self.lowering.claim(node)
        elif node.arg_key != "offset":  # UNNEST's numbering, which `sources` reads
            self.lowering.leave(None, node.meta_get("start"))

    def _literal(self, node: exp.Expr, role: int, kind: int) -> None:
        self.constants += 1
        if self.lowering.is_dynamic and node.is_string:  # Values may have been spliced into it.
            for hole in _HOLE.findall(self.lowering.literal(node)):
                self._name((hole.lower(),), role, kind)
        if self.lowering.syntax.xml_methods and (node.is_string or type(node) is exp.National):
            for name in _IN_XQUERY.findall(self.lowering.literal(node)):
                self._name(tuple(re.findall(r"[^][.]+", name.lower())), role, kind)

    def _name(self, name: Name, role: int, kind: int, is_quoted: bool = False) -> None:
        self.columns += 1
        if name[0] not in self.lowering.lambda_names:
            self.references.append(Reference(name, role, kind, self.around, (), is_quoted))

    def _star(self, node: exp.Star, role: int, kind: int) -> None:
        """hash(*) is made of all columns, and count(*) of none."""
        if node.parent is not None and function_name(node.parent) not in ("count", "count_big"):
            self._name(("*",), role, kind)

    def _column(self, node: exp.Column, role: int, kind: int) -> None:
        name = self.lowering.column_name(node)
        if "${" in name[-1] and not self.lowering.is_dynamic and _stands_for_a_value(node):
            self.constants += 1  # a script's parameter, standing for a value
        elif name[-1] in ("nextval", "currval") and len(name) > 1:
            self.functions.append(name[-1])
        else:
            self._name(name, role, kind, bool(node.this.args.get("quoted")))

    def _dot(self, node: exp.Dot, role: int, kind: int) -> None:
        if isinstance(node.expression, exp.Func):
            restore_columns(node.this)
        left, right = node.this.unnest(), node.expression
        qualifier = self.lowering.dotted_name(left)
        if isinstance(right, exp.Anonymous):
            if qualifier is not None and not self.lowering.is_method(right):
                self._call(right, role, kind, qualifier)
                return
            self._call(right, role, kind)
        elif qualifier is not None and isinstance(right, (exp.Identifier, exp.Star)):
            self._name((*qualifier, self.lowering.key(right)), role, kind)
            return
        elif isinstance(right, exp.Identifier):
            field = Reshape("take", Member(structures.field_name(self.lowering.key(right))))
            self._reshaped(left, role, max(kind, _DERIVED), (field,))
            return
        elif isinstance(right, exp.Func):
            self.walk(right, role, kind)
            if qualifier is not None:
                return
        if qualifier is None:
            self.lowering.claim(right)  # a field, which has the sources of the whole value
            self.walk(left, role, max(kind, _DERIVED))
        else:
            self._name(qualifier, role, max(kind, _DERIVED))

    def _call(
        self,
        node: exp.Anonymous,
        role: int,
        kind: int,
        qualifier: Name = (),
    ) -> None:
        name = self.lowering.call_name(node)
        arguments = node.expressions
        if named := self._named_by(name, arguments):
            self.functions.append("update" if name == IS_UPDATED else name)
            self._name(named, role, max(kind, _DERIVED))
            return
        self.functions.append(name)
        kind = max(kind, _AGGREGATE if name in AGGREGATES else _DERIVED)
        dialect, outer = self.lowering.dialect, self.around
        self.around = Around((*outer.through, name), outer.tests)
        if name == "values" and arguments:  # MySQL's way to name the row that was to be inserted
            self.functions.pop()
            self._name(("excluded", self.lowering.output_name(arguments[0])), role, _COPY)
        elif name in structures.RESHAPING and _is_the_engines(name, qualifier, arguments):
            changes = structures.of_arguments(name, arguments, self.lowering)
            for argument, reshapes in zip(arguments, changes, strict=True):
                self._reshaped(argument, role, kind, reshapes)
            for value in structures.blanking(name, arguments):
                whole = structures.reshaped(self.lowering.operand(value), structures.BLUR)
                self._absorb((Argument(whole._replace(tally=Tally())),), role or _CONDITION, kind)
        elif qualifier or not (is_built_in(name, dialect) or name in AGGREGATES | TAKE_A_UNIT):
            call = Call((*qualifier, name), self.lowering.arguments(node))
            self._absorb(call.arguments, role, kind)
            self.nested.append(Nested(call, role, kind, True, self.around))
        else:
            unit = _unit_among(name, arguments, dialect.syntax) if name in TAKE_A_UNIT else None
            for argument in arguments:
                if argument is unit:
                    self.lowering.claim(unit)
                    self.constants += 1
                else:
                    self.walk(argument, role, kind)
        self.around = outer

    def _named_by(self, function: str, arguments: list[exp.Expr]) -> Name:
        """The column of a trigger's `UPDATE(a)` or `UPDATING('a')`, or a session's variable."""
        if function == IS_UPDATED:
            return "inserted", self.lowering.output_name(arguments[0])
        if function not in ("updating", "getvariable") or len(arguments) != 1:
            return ()
        text = self.lowering.literal(arguments[0]).lower() if arguments[0].is_string else ""
        return () if not text else ("new", text) if function == "updating" else (f"${text}",)

    def _absorb(self, arguments: tuple[Argument, ...], role: int, kind: int) -> None:
        def within(inner: Around, inner_kind: int) -> Around:
            tests = inner.tests if inner_kind == _WINDOW else self.around.tests + inner.tests
            return Around(self.around.through + inner.through, tests)

        for value in (argument.value for argument in arguments):
            self.references += [
                Reference(
                    it.name,
                    role or it.role,
                    max(kind, it.kind),
                    within(it.around, it.kind),
                    it.reshapes,
                    it.is_quoted,
                )
                for it in value.references
            ]
            self.nested += [
                each._replace(
                    role=role or each.role,
                    kind=max(kind, each.kind),
                    around=within(each.around, each.kind),
                )
                for each in value.nested
            ]
            self.columns += value.tally.columns
            self.constants += value.tally.constants
            self.predicates += value.tally.predicates
            self.functions += value.tally.functions

    def _function(self, node: exp.Expr, role: int, kind: int) -> None:
        self.functions.append(function_name(node))
        outer = self.around
        self.around = Around((*outer.through, self.functions[-1]), outer.tests)
        self._inside(node, role, max(kind, _AGGREGATE) if isinstance(node, exp.AggFunc) else kind)
        self.around = outer

    def _operator(self, node: exp.Expr, role: int, kind: int) -> None:
        self.functions.append(OPERATORS[type(node)])
        outer = self.around
        if type(node) is exp.DPipe and (node.this.is_string or node.expression.is_string):
            self.around = Around((*outer.through, "||"), outer.tests)  # Text has no fields.
        self.walk(node.this, role, kind)
        self.walk(node.expression, role, kind)
        self.around = outer

    def _extraction(self, node: exp.Expr, role: int, kind: int) -> None:
        self.functions.append(function_name(node))
        outer = self.around
        self.around = Around((*outer.through, self.functions[-1]), outer.tests)
        for child in children(node):
            is_whole = child is node.this
            taken = structures.of_extraction(node, self.lowering) if is_whole else structures.BLUR
            self._reshaped(child, role, kind, taken)
        self.around = outer

    def _tuple(self, node: exp.Tuple, role: int, kind: int) -> None:
        if structures.naming_fields(node):
            self._structure(node, role, kind)
            return
        for each, place in zip(node.expressions, structures.of_row(node.expressions), strict=True):
            self._reshaped(each, role, kind, place)

    def _pair(self, node: exp.JSONKeyValue, role: int, kind: int) -> None:
        self._reshaped(node.this, role, kind, structures.BLUR)
        if node.expression:
            self._reshaped(
                node.expression, role, kind, structures.of_pair(node.this, self.lowering)
            )

    def _cast(self, node: exp.Cast, role: int, kind: int) -> None:
        self.functions.append(function_name(node))
        self._reshaped(node.this, role, kind, structures.of_cast(node, self.lowering))

    def _negation(self, node: exp.Neg, role: int, kind: int) -> None:
        if not isinstance(node.this, exp.Literal):
            self.functions.append("-")
        self.walk(node.this, role, kind)

    def _predicate(self, node: exp.Expr, role: int, kind: int) -> None:
        self.predicates += 1
        self._inside(node, role, kind)

    def _case(self, node: exp.Case, role: int, kind: int) -> None:
        self.functions.append("case")
        first = len(self.nested)
        if node.this:
            self.walk(node.this, role or _CONDITION, kind)
        for arm in node.args["ifs"]:
            tests = (
                tuple(equality(node.this, [arm.this], self.lowering))
                if node.this
                else tests_in(arm.this, self.lowering)
            )
            self._when(arm.this, role or _CONDITION, kind, tests)
            self._guarded(arm.args["true"], role, kind, tests)
        if default := node.args.get("default"):
            self.walk(default, role, kind)
        self._decide_calls(self.nested[first:], node)

    def _decide_calls(self, inside: list[Nested], case: exp.Case) -> None:
        """The CASE's conditions decide whether the functions in its results are called."""
        queries = (each.query for each in inside if each.role != _CONDITION)
        if calls := [each for each in queries if isinstance(each, Call)]:
            operands = self.lowering.filters(case.this, *(arm.this for arm in case.args["ifs"]))
            for call in calls:
                call.conditions += operands

    def _when(self, condition: exp.Expr, role: int, kind: int, tests: tuple[Test, ...]) -> None:
        """In `WHEN item = 1 AND value < 9`, value counts only where item is 1; item always does."""
        start = len(self.references)
        self._guarded(condition, role, kind, tests)
        tested = {test.name[-1] for test in tests}
        for place, each in enumerate(self.references[start:], start):
            if each.name[-1] in tested:
                self.references[place] = replace(each, around=Around(each.around.through))

    def _window(self, node: exp.Window, role: int, kind: int) -> None:
        outer = self.around
        # A test of this row says nothing of the window's other rows.
        self.around = Around(outer.through)
        self.walk(node.this, role, _WINDOW if node.args.get("over") != "KEEP" else _AGGREGATE)
        for window in self.lowering.windows_behind(node):
            for key in (*(window.args.get("partition_by") or ()), window.args.get("order")):
                if key is not None:
                    self.walk(key, role or _WINDOW_KEY, _WINDOW)
            if (frame := window.args.get("spec")) and frame.find(exp.Column):
                self.walk(frame, role or _WINDOW_KEY, _WINDOW)
        self.around = outer

    def _order(self, node: exp.Order, role: int, kind: int) -> None:
        if node.this:
            self.walk(node.this, role, kind)
        for key in node.expressions:
            self.walk(key, role or _WINDOW_KEY, max(kind, _AGGREGATE))

    def _aggregate_clause(self, node: exp.Expr, role: int, kind: int) -> None:
        """FILTER holds a condition; WITHIN GROUP an order, or a percentile's values."""
        kind = max(kind, _AGGREGATE)
        tests = tests_in(node.expression, self.lowering) if isinstance(node, exp.Filter) else ()
        self._guarded(node.this, role, kind, tests)
        if isinstance(node, exp.Filter):
            self.walk(node.expression, role or _CONDITION, kind)
        elif function_name(node.this).startswith(("percentile", "mode")):
            self._inside(node.expression, role, kind)
        else:
            self.walk(node.expression, role, kind)

    def _subquery(self, node: exp.Expr, role: int, kind: int) -> None:
        self.columns += 1
        self.nested.append(Nested(self.lowering.subquery(node), role, kind, True, self.around))

    def _structure(self, node: exp.Expr, role: int, kind: int) -> None:
        lowering = self.lowering
        names = lowering.keys(structures.naming_fields(node) or node.expressions)
        values = [
            each.expression if isinstance(each, exp.PropertyEQ) else each
            for each in node.expressions
        ]
        items = (
            Star(lowering.column_name(each)[:-1] if isinstance(each, exp.Column) else ("*",))
            if each.is_star
            else Item(name, lowering.value(each))
            for name, each in zip(names, values, strict=True)
        )
        self.columns += 1
        self.nested.append(Nested(Select(tuple(items)), role, kind, True, self.around))

    def _exists(self, node: exp.Exists, role: int, kind: int) -> None:
        self.predicates += 1
        if isinstance(node.this, exp.Query):
            self.nested.append(Nested(self.lowering.subquery(node.this), role, kind, False))
        else:
            self._inside(node, role, kind)

    def _lambda(self, node: exp.Lambda, role: int, kind: int) -> None:
        outer = self.lowering.lambda_names
        self.lowering.lambda_names = outer | set(self.lowering.keys(node.expressions))
        self.walk(node.this, role, kind)
        self.lowering.lambda_names = outer

    def _this(self, node: exp.Expr, role: int, kind: int) -> None:
        self.lowering.claim(node.args.get("alias"))  # inside an expression, only a label
        self.walk(node.this, role, kind)

    def _named_value(self, node: exp.Expr, role: int, kind: int) -> None:
        if not self.lowering.syntax.inline_assignments:
            self.lowering.claim(node.this)  # a parameter of a built-in function
        self.walk(node.expression, role, kind)


def _stands_for_a_value(node: exp.Expr) -> bool:
    parent = node.parent
    while isinstance(parent, (exp.Paren, exp.Cast, exp.Anonymous, exp.Add, exp.Sub, exp.Neg)):
        node, parent = parent, parent.parent
    is_amount = isinstance(parent, _TAKE_AMOUNTS)
    return is_amount or (isinstance(parent, exp.Predicate) and node.arg_key != "this")


def _is_the_engines(function: str, qualifier: Name, arguments: list[exp.Expr]) -> bool:
    """Snowflake's `get` takes two arguments. Any other is a user's."""
    return qualifier in ((), ("pg_catalog",)) and (function != "get" or len(arguments) == 2)


def _unit_among(function: str, arguments: list[exp.Expr], syntax: Syntax) -> exp.Expr | None:
    if len(arguments) < (3 if "diff" in function or "add" in function else 2):
        return None
    last = syntax.unit_comes_last or function == "last_day"
    unit = arguments[(1 if "trunc" in function else -1) if last else 0]  # A zone may follow it.
    return unit if isinstance(unit, exp.Column) and unit.name.lower() in UNITS else None


_Handler = Callable[[Components, Any, int, int], None]
_BY_CLASS: list[tuple[Any, _Handler]] = [
    (exp.Column, Components._column),
    (_LITERALS, Components._literal),
    (exp.Anonymous, Components._call),
    (tuple(OPERATORS), Components._operator),
    (exp.Dot, Components._dot),
    (exp.Star, Components._star),
    (exp.Cast, Components._cast),
    (exp.Neg, Components._negation),
    (exp.Case, Components._case),
    (exp.Window, Components._window),
    (exp.Order, Components._order),
    ((exp.Filter, exp.WithinGroup), Components._aggregate_clause),
    (exp.Struct, Components._structure),
    (_EXTRACTIONS, Components._extraction),
    (exp.Tuple, Components._tuple),
    (exp.JSONKeyValue, Components._pair),
    (exp.Exists, Components._exists),
    ((exp.Query, exp.Values), Components._subquery),
    (exp.Lambda, Components._lambda),
    ((exp.Kwarg, exp.PropertyEQ), Components._named_value),
    ((exp.Alias, exp.Aliases, exp.Ordered, exp.Interval, exp.Limit), Components._this),
    (exp.Identifier, Components._word),
    ((exp.TableAlias, exp.Schema), Components._nothing),
    ((exp.DataType, exp.Var, exp.NextValueFor, exp.Parameter), Components._nothing),
    (_SILENT, Components._inside),
    (_COMPARISONS, Components._predicate),
    ((exp.Func, exp.Binary, exp.Unary, exp.Bracket, exp.AtTimeZone), Components._function),
]
_HANDLERS: dict[type, _Handler] = {}


def _handler_for(node_class: type) -> _Handler:
    fitting = (handler for classes, handler in _BY_CLASS if issubclass(node_class, classes))
    handler = _HANDLERS[node_class] = next(fitting, Components._inside)
    return handler
