"""Work out expressions and tests over known rows. Unlike plain folding, this knows NULL."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence

from dwlineage.catalog.arguments import PARAMETER_HOLE, with_arguments
from dwlineage.catalog.names import plain
from dwlineage.catalog.tables import TableFacts
from dwlineage.model import Formula, Inner, Name, Operation, Select, Variable
from dwlineage.parse.formulas import FIELD_OF_ELEMENT
from dwlineage.resolve.edits import parameters_in
from dwlineage.resolve.flow import Environment
from dwlineage.resolve.folding import Folding
from dwlineage.resolve.lists import SPLITTING, Subscript, looped_over
from dwlineage.resolve.lookups.inquiry import Inquiry, has_words
from dwlineage.resolve.lookups.queries import JOINING, NO_VALUE, Lookups
from dwlineage.resolve.lookups.rows import UNKNOWN_ROW, Row, Unanswerable, View, unknown
from dwlineage.resolve.lookups.system_views import table_id
from dwlineage.resolve.lookups.tables import UPDATED, Fill
from dwlineage.strings.built import HOLE, Built, Choice, Fragment, choice, concat
from dwlineage.strings.editing import EDITING, edited
from dwlineage.strings.functions import filled
from dwlineage.strings.predicates import (
    COMPARISONS,
    MAYBE,
    NULL,
    all_of,
    any_of,
    compared,
    negated,
    truth,
)
from dwlineage.strings.sql import CHANGING_TEXT, FALSE, TRUE, called

CURRENT_SCHEMA = frozenset({"database", "schema", "current_schema", "user", "current_user"})
_TABLE_IDS = frozenset({"object_id", "regclass", "to_regclass"})
_FIRST_VALUE = frozenset({"coalesce", "nvl", "isnull", "ifnull"})
_WORK_ON_ARGUMENTS = CHANGING_TEXT | EDITING | {"left", "right", "substr", "substring"}
_TESTS = COMPARISONS | {"and", "or", "not", "in", "is", "exists"}


class Expressions(Folding, ABC):
    def __init__(self, inquiry: Inquiry) -> None:
        variables = inquiry.variables
        super().__init__(variables.reaching, variables.constants, variables.declared)
        self._inquiry, self._context = inquiry, inquiry.variables.context
        self._picks = inquiry.picks
        self._lookups = Lookups(
            self._context,
            inquiry.tables,
            self._in_view,
            self._tested,
            self._verdict,
            self._entries,
            self._record,
            self._filled,
            inquiry.doubts,
            inquiry.spend,
        )
        self._view = View({})
        self._decided: dict[Hashable, int] = {}  # the branches that a test has needed
        self._call: Mapping[str, str | None] | None = None  # the same, of the routine's calls
        self._row_choices: set[Hashable] = set()
        self._running: set[str] = set()  # the queries of the functions that are being called
        self._is_testing = False
        self._folded_apart: dict[Hashable, Built | None] = {}  # for tests, or else for texts
        self._uses = 0  # how often a value was read that may differ between choices

    @abstractmethod
    def _record(self, name: Name, view: View) -> Row:
        """The row that a cursor or a variable holds."""

    @abstractmethod
    def _filled(self, fill: Fill, view: View) -> list[Row]:
        """The rows that a statement puts into a table."""

    # Choices

    def _one_of(self, branch: Hashable, rows: list[Row]) -> Row:
        if rows[1:]:
            self._row_choices.add(branch)
            self._uses += 1
        return rows[self._picks.pick(branch, len(rows))] if rows else UNKNOWN_ROW

    def _settled(self, text: Built) -> Built:
        """With the arms and the call that have been chosen."""
        if not self._decided and self._call is None:
            return text

        def settled(piece: Fragment | Choice) -> Built:
            if isinstance(piece, Choice):
                return choice(piece.branch, [arm and self._settled(arm) for arm in piece.arms])
            is_open = self._call is None
            return Built.at(
                piece.value if is_open else with_arguments(piece.value, self._call or {})
            )

        return concat(map(settled, text.pieces(self._decided)), is_partial=text.is_partial)

    def _plain(self, text: Built) -> Built:
        """One text, for a test. This chooses among its arms, and among the routine's calls."""
        if text is NULL or text.known:
            return text
        while fork := next(
            (it for it in text.pieces(self._decided) if isinstance(it, Choice)), None
        ):
            if fork.branch == UPDATED:
                return MAYBE
            arms = [number for number, arm in enumerate(fork.arms) if arm is not None]
            self._decided[fork.branch] = arms[self._picks.pick(fork.branch, len(arms))]
        text = concat(text.pieces(self._decided))
        return self._as_called(text)

    def _as_called(self, text: Built) -> Built:
        """If it holds a parameter, this chooses among the routine's calls."""
        if self._call is None and parameters_in(text):
            calls = self._inquiry.calls()
            self._call = calls[self._picks.pick("call", len(calls))]
        return text if text is NULL else self._settled(text)

    def _to_split(self, text: Built) -> Built:
        return self._learnt(self._plain(text))

    # Expressions

    def _in_view(self, formula: Formula | None, view: View) -> Built:
        outer, self._view = self._view, view
        try:
            return self._value(formula, view.variables) or NULL
        finally:
            self._view = outer

    def _value(
        self, formula: Formula | None, environment: Environment, chooser: Hashable = None
    ) -> Built | None:
        self._inquiry.spend()
        if isinstance(chooser, Subscript) or not isinstance(formula, (Inner, Operation)):
            return super()._value(formula, environment, chooser)
        view = self._view
        view = view if view.variables is environment else View(environment)
        if isinstance(formula, Inner):
            return self._learnt(self._subquery(formula, view))
        function, arguments = formula
        if function in _TESTS:
            return self._verdict(formula, view)
        if function == FIELD_OF_ELEMENT and isinstance(field := arguments[0], Variable):
            return self._learnt(self._record(field.name[:1], view).named(plain(field.name[-1])))
        if function in ("if", "iff", "iif") and arguments[1:]:
            verdict = self._verdict(arguments[0], view) if view.rows else MAYBE
            if verdict is not MAYBE:
                return self._in_view([*arguments, NO_VALUE][1 if verdict is TRUE else 2], view)
        if function in ("if", "iff", "iif", "either", "list", "element"):
            return super()._value(formula, environment, chooser)
        if function in JOINING or function in ("array", "array_to_string"):
            return self._joined(formula, view)
        values = [self._value(each, environment) or NULL for each in arguments]
        # A function of a string with choices is worked out for each of its texts.
        self._inquiry.spend(sum(each.size for each in values if not each.is_plain))
        if function in _WORK_ON_ARGUMENTS and any(map(parameters_in, values[:2])):
            return self._applied_to_arguments(formula, values)
        return self._applied(formula, values)

    def _applied_to_arguments(self, formula: Operation, values: list[Built]) -> Built:
        given = [self._as_called(each) for each in values]
        result = self._applied(formula, given)
        self._inquiry.is_fruitful |= given[0].known and result != given[0] and not self._is_testing
        return result

    def _applied(self, formula: Operation, values: list[Built]) -> Built:
        function = formula.function
        given = [each for each in values if each is not NULL]
        if function in _FIRST_VALUE:
            is_sure = not given[1:] or not (given[0].is_plain and HOLE.fullmatch(given[0].value))
            return [*given, NULL][0] if is_sure else choice(id(formula), given)
        if function == "nullif" and values[1:]:
            return NULL if compared("eq", *values[:2]) is TRUE else values[0]
        if function in ("min", "max", "any_value") and values:
            return values[0]
        if function in ("schema_name", "object_name") and values and values[0].known:
            return Built.at(values[0].value.rpartition(".")[2])
        if function in CURRENT_SCHEMA or (function == "schema_name" and not values):
            return self._schema()
        if function in _TABLE_IDS and values:
            return self._table_id(values[0])
        if function == "concat_ws":
            return called(function, given)
        ignores_null = function in ("concat", "format", "quote_nullable")
        ignores_null |= self._context.dialect.meaning.null_joins_as_empty
        if len(given) < len(values) and not ignores_null:
            return NULL
        if function in EDITING and (result := edited(function, values)):
            return result
        returned = self._returned(function, values)
        return self._learnt(returned) if returned else self._called(formula, values)

    def _learnt(self, value: Built) -> Built:
        """What a lookup has given. It is of use if it is more than holes and punctuation."""
        if not (self._is_testing or self._inquiry.is_fruitful):
            self._inquiry.is_fruitful = has_words(value)
        return value

    def _schema(self) -> Built:
        return Built.at(plain(self._context.first_meaning(("",)).schema))

    def _table_id(self, written: Built) -> Built:
        name, context = self._plain(written), self._context
        if not name.known:
            return written
        parts = tuple(each.strip('[]"`').lower() for each in name.value.split("."))
        if parts[-1].startswith("#") and self._inquiry.tables.is_temporary(parts[-1:]):
            return Built.at(parts[-1])
        table = context.catalog.table(context.mention(parts), context.origin.name)
        return Built.at(table_id(table.key)) if isinstance(table, TableFacts) else unknown("table")

    def _returned(self, function: str, values: list[Built]) -> Built | None:
        """The text that a user's function gives."""
        context = self._context
        found = context.catalog.routines(
            context.mention(tuple(function.split("."))), context.enclosing
        )
        fitting = [each for each in found if len(each.parameters) >= len(values)]
        if len(fitting) != 1 or not (fitting[0].texts or fitting[0].query):
            return None
        names = [each.name for each in fitting[0].parameters]
        given = dict(zip(names, values, strict=False))
        if fitting[0].query:
            return self._result_of(fitting[0].query, given)
        texts = [
            filled(Built.at(text), PARAMETER_HOLE, lambda it: given.get(it[1]) or unknown(it[1]))
            for text in fitting[0].texts
        ]
        return choice((function, *values), texts)

    def _result_of(self, sql: str, arguments: dict[str, Built]) -> Built | None:
        """Of a function that is one query."""
        query = self._inquiry.tables.query(sql)
        if query is None or sql in self._running:
            return None
        self._running.add(sql)
        try:
            return self._subquery(Inner(query), View({}, bound=arguments))
        finally:
            self._running.discard(sql)

    def _subquery(self, inner: Inner, view: View) -> Built:
        try:
            rows = self._lookups.rows(inner.query, view)
            if rows and isinstance(inner.query, Select) and inner.query.is_listed:
                return concat(cell for row in rows for cell in row.cells() or [row.at(0)])
            if not rows:
                return unknown("subquery")
            return self._one_of(tuple(row.origins for row in rows), rows).at(0)
        except Unanswerable:
            return unknown("subquery")

    def _joined(self, formula: Operation, view: View) -> Built:
        """STRING_AGG and its kin."""
        listed, *rest = formula.arguments or [NO_VALUE]
        separator = self._in_view(rest[0], view) if rest else Built.at(",")
        entries = self._entries(listed if formula.function == "array_to_string" else formula, view)
        entries = [each for each in entries if each is not NULL]
        return concat([it for each in entries for it in (separator, each)][1:] or [unknown("list")])

    def _entries(self, written: Formula | None, view: View) -> list[Built]:
        """Those of a list: an aggregate's values, an array, or a string that is split."""
        formula = looped_over(written)
        function, arguments = formula if isinstance(formula, Operation) else ("", ())
        if function in JOINING and arguments and view.group:
            listed, order, is_distinct = _aggregated(arguments[0])
            views = self._lookups.ordered(list(view.group), order)
            values = [self._in_view(listed, each) for each in views]
            return list(dict.fromkeys(values)) if is_distinct else values
        if function == "array" and arguments and isinstance(arguments[0], Inner):
            return [row.at(0) for row in self._lookups.rows(arguments[0].query, view)]
        if (entries := self._lists.entries(formula, view.variables)) is not None:
            return [self._in_view(it, view._replace(variables=seen)) for it, seen in entries]
        if function in SPLITTING and arguments[1:]:
            text, separator = (self._plain(self._in_view(each, view)) for each in arguments[:2])
            if text.known and separator.known and separator.value:
                return [Built.at(each) for each in text.value.split(separator.value)]
        return [unknown(function) if function in JOINING else self._in_view(written, view)]

    # Tests

    def _verdict(self, formula: Formula, view: View) -> Built:
        function, arguments = formula if isinstance(formula, Operation) else ("", ())
        if function == "not":
            return negated(self._verdict(arguments[0], view))
        if function in ("and", "or"):
            verdicts, decisive = [], FALSE if function == "and" else TRUE
            for each in arguments:
                verdicts.append(self._verdict(each, view))
                if verdicts[-1] is decisive:
                    break
            return all_of(verdicts) if function == "and" else any_of(verdicts)
        if function not in _TESTS or not arguments:
            return truth(self._tested(formula, view)) if function not in _TESTS else MAYBE
        if function == "exists":
            rows = self._sure_rows(arguments[0], view)
            return MAYBE if rows is None else TRUE if rows else FALSE
        left = self._tested(arguments[0], view)
        if function == "is":
            if arguments[1] != NO_VALUE:
                return (
                    TRUE
                    if compared("eq", left, self._tested(arguments[1], view)) is TRUE
                    else MAYBE
                )
            empty_is_null = self._context.dialect.meaning.null_joins_as_empty
            is_null = left is NULL or (empty_is_null and not left.size)
            return TRUE if is_null else FALSE if left.known else MAYBE
        if not left.known:  # The other side could only add choices that make no difference.
            return MAYBE
        others = [value for each in arguments[1:] for value in self._compared_with(each, view)]
        return any_of([compared("eq" if function == "in" else function, left, it) for it in others])

    def _compared_with(self, formula: Formula, view: View) -> list[Built]:
        may_be_list = not isinstance(formula, str)  # `= '{a}'` compares two texts.
        if may_be_list and (entries := self._lists.entries(looped_over(formula), view.variables)):
            return [self._tested(it, view._replace(variables=seen)) for it, seen in entries]
        if not isinstance(formula, Inner):
            return [self._tested(formula, view)]
        rows = self._sure_rows(formula, view)
        return [MAYBE] if rows is None else [self._plain(row.at(0)) for row in rows]

    def _sure_rows(self, subquery: Formula, view: View) -> list[Row] | None:
        try:
            return (
                self._lookups.sure_rows(subquery.query, view)
                if isinstance(subquery, Inner)
                else None
            )
        except Unanswerable:
            return None

    def _operand(self, formula: Formula, view: View) -> Built:
        return self._plain(self._in_view(formula, view))

    def _tested(self, formula: Formula, view: View) -> Built:
        was_testing, self._is_testing = self._is_testing, True
        if not was_testing:  # What was folded before has left the spared holes open.
            self._folded, self._folded_apart = self._folded_apart, self._folded
        try:
            return self._operand(formula, view)
        finally:
            self._is_testing = was_testing
            if not was_testing:
                self._folded, self._folded_apart = self._folded_apart, self._folded


def _aggregated(formula: Formula) -> tuple[Formula, tuple[Formula, ...], bool]:
    """An aggregate's value, its ORDER BY, and whether it has DISTINCT."""
    order: Sequence[Formula] = ()
    if isinstance(formula, Operation) and formula.function == "order":
        formula, *order = formula.arguments
    if isinstance(formula, Operation) and formula.function == "distinct":
        return formula.arguments[0], tuple(order), True
    return formula, tuple(order), False
