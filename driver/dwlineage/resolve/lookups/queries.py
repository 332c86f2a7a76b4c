"""Run a query over the rows that are known. A row stays unless its conditions surely fail.

Row limits are ignored, and MIN and MAX give every value, since code takes rows in turn that way.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from dwlineage.catalog.names import plain
from dwlineage.model import (
    Dynamic,
    Formula,
    Generator,
    Item,
    Name,
    Operation,
    Query,
    Recipe,
    Select,
    Source,
    Star,
    TableName,
    Trait,
    Union,
    Variable,
    With,
)
from dwlineage.resolve.context import Context
from dwlineage.resolve.lookups.rows import UNKNOWN_ROW, Row, Unanswerable, View
from dwlineage.resolve.lookups.system_views import (
    DATABASES,
    TABLE_IDS,
    SystemView,
    listed_rows,
    rows_of_temporary,
    system_view,
)
from dwlineage.resolve.lookups.tables import Answer, Fill, KnownTables
from dwlineage.strings.built import Built
from dwlineage.strings.predicates import MAYBE, NULL, all_of, may_hold, sort_key

JOINING = frozenset({"string_agg", "group_concat", "listagg", "array_agg", "wm_concat"})
NO_VALUE = Operation("either", ())
_PLAIN = Recipe()
_WAITING = replace(UNKNOWN_ROW)  # in the place of an entry of FROM that is not joined yet


def operations_in(formula: Formula | None) -> Iterator[Formula]:
    """The formula and all its parts, apart from those of subqueries."""
    if formula is not None:
        yield formula
    for each in formula.arguments if isinstance(formula, Operation) else ():
        yield from operations_in(each)


def _columns_in(formula: Formula) -> set[str]:
    return {plain(each.name[-1]) for each in operations_in(formula) if isinstance(each, Variable)}


def _conjuncts(formula: Formula | None) -> list[Formula]:
    if isinstance(formula, Operation) and formula.function == "and":
        return [part for each in formula.arguments for part in _conjuncts(each)]
    return [] if formula is None else [formula]


def _formula(item: Item) -> Formula | None:
    value = item.value
    if value.formula is not None:
        return value.formula
    if value.literal:
        return NO_VALUE if value.literal.lower() == "null" else value.literal
    return Variable(value.copied) if value.copied else None


def _alias(source: Source) -> str:
    return plain(
        source.alias or (source.rows.name[-1] if isinstance(source.rows, TableName) else "")
    )


def _listing(source: Source) -> SystemView | None:
    return system_view(source.rows.name) if isinstance(source.rows, TableName) else None


def _distinct(rows: list[Row]) -> list[Row]:
    return list({row.cells(): row for row in rows}.values())


def _joins_rows(select: Select) -> bool:
    parts = (
        part
        for each in select.items
        if isinstance(each, Item)
        for part in operations_in(_formula(each))
    )
    return any(isinstance(part, Operation) and part.function in JOINING for part in parts)


@dataclass
class Lookups:
    """The queries of one choice of rows. It calls back for what expressions and variables hold."""

    context: Context
    tables: KnownTables
    value: Callable[[Formula | None, View], Built]
    tested: Callable[[Formula, View], Built]  # the same as one text, for one choice of branches
    verdict: Callable[[Formula, View], Built]
    entries: Callable[[Formula | None, View], list[Built]]  # of a list or an array
    record: Callable[[Name, View], Row]  # that a cursor or a variable holds
    once_filled: Answer  # remembers what `filled` has given
    doubts: set[str]
    spend: Callable[[int], None]  # It raises an error when too much work has been done.
    unsure: int = 0  # how often a query has kept a row that may not belong
    _lasting: dict[Name, list[Row]] = field(default_factory=dict)
    is_loose: bool = False  # An equality that might have picked one of several rows is not known.

    def rows(self, query: Query, outer: View) -> list[Row]:
        if isinstance(query, With):
            return self.rows(query.query, self._with_ctes(query, outer))
        if isinstance(query, Union) and not query.by_name:
            return self._united(query, outer)
        if isinstance(query, Select):
            return self._selected(query, outer)
        if isinstance(query, Dynamic):
            return self.rows(self.query_in(query, outer), View({}))
        return [UNKNOWN_ROW]

    def sure_rows(self, query: Query, outer: View) -> list[Row]:
        """For a test that takes rows away."""
        unsure = self.unsure
        rows = self.rows(query, outer)
        if self.unsure > unsure:
            raise Unanswerable
        return rows

    def _united(self, union: Union, outer: View) -> list[Row]:
        arms = [self.rows(each, outer) for each in union.branches]
        names = next((rows[0].names for rows in arms if rows), ())
        rows = [
            Row(names, row.at, row.is_open, (number, *row.origins)) if row.names else row
            for number, arm in enumerate(arms)
            for row in arm
        ]
        for query in union.subtracted:
            gone = {row.cells() for row in self.sure_rows(query, outer)}
            rows = [row for row in rows if row.cells() not in gone]
        if union.traits & Trait.MULTIPLIES and not union.subtracted:  # INTERSECT
            for query in union.branches[1:]:
                shared = {row.cells() for row in self.sure_rows(query, outer)}
                rows = [row for row in rows if row.cells() in shared or not row.names]
            first = {row.cells() for row in arms[0]}
            rows = [row for row in rows if row.cells() in first]
        return _distinct(rows) if union.traits & Trait.DEDUPLICATES else rows

    def query_in(self, dynamic: Dynamic, view: View) -> Query:
        text = self.value(dynamic.text.formula, view)
        if not text.known or (query := self.tables.query(text.value)) is None:
            raise Unanswerable
        return query

    def filled(self, fill: Fill, view: View) -> list[Row]:
        view = self._with_ctes(fill.with_, view) if fill.with_ else view
        views = self.views(Select((), fill.sources, recipe=_PLAIN), view)
        return [row for each in views for row in self.rows(fill.rows or Select(()), each)]

    def _with_ctes(self, query: With, view: View) -> View:
        for cte in query.ctes:
            rows = [UNKNOWN_ROW] if cte.recursive else self.rows(cte.query, view)
            renamed = [row.renamed(cte.columns) for row in rows]
            view = view._replace(ctes={**view.ctes, cte.name: renamed})
        return view

    # The select list

    def _selected(self, select: Select, outer: View) -> list[Row]:
        recipe = select.recipe or _PLAIN
        joins_rows = _joins_rows(select)
        views = self.views(select, outer, is_gathered=joins_rows or select.is_listed)
        if joins_rows:
            groups = defaultdict(list)
            for view in views:
                groups[tuple(self.value(key, view) for key in recipe.groups)].append(view)
            views = [group[0]._replace(group=group) for group in groups.values()]
        rows = [self.row(select, view) for view in views]
        return _distinct(rows) if recipe.is_distinct else rows

    def row(self, select: Select, view: View) -> Row:
        names: list[str] = []
        cells: list[Callable[[], Built]] = []
        for item in select.items:
            if isinstance(item, Item):
                names.append(plain(item.name))
                cells.append(partial(self.value, _formula(item), view))
                continue
            for row in self._starred(item, view):
                if row.is_open:
                    return UNKNOWN_ROW if select.items[1:] or view.rows[1:] else row
                names += row.names
                cells += [partial(row.at, position) for position in range(len(row.names))]
        origins = tuple(row.origins for _, row in view.rows)
        return Row(names, lambda position: cells[position](), origins=origins)

    def _starred(self, star: Star, view: View) -> list[Row]:
        if star.without or star.replaced or star.renamed or star.like:
            return [UNKNOWN_ROW]
        wanted = star.qualifier and plain(star.qualifier[-1])
        rows = [row for alias, row in view.rows if alias == wanted or not wanted]
        return rows or [self.record(star.qualifier, view) if wanted else UNKNOWN_ROW]

    # FROM, WHERE and ORDER BY

    def views(self, select: Select, outer: View, is_gathered: bool = False) -> list[View]:
        """One for each row of the join. `is_gathered`: they will all go into one text."""
        sources, recipe = select.sources, select.recipe
        if not sources:
            return [outer.inside(())._replace(group=outer.group)]
        if recipe is None or any(
            each.pivots or each.natural or each.side in ("RIGHT", "FULL") for each in sources
        ):
            raise Unanswerable
        tests = _conjuncts(recipe.condition)
        own_tests = dict(enumerate(map(_conjuncts, recipe.joins), 1))
        for position, source in enumerate(sources):
            for name in source.using:
                sides = Variable((name,)), Variable((_alias(source), name))
                own_tests.setdefault(position, []).append(Operation("eq", sides))
            if not source.side:
                tests += own_tests.pop(position, [])
        views = [outer.inside(tuple((_alias(each), _WAITING) for each in sources))]
        for position in _join_order(sources):
            own = own_tests.get(position, [])
            views = [
                joined
                for view in views
                for joined in self._joined(sources[position], position, view, own, tests)
            ]
        self._note_doubts(sources, views, tests, is_gathered or len(sources) > 1)
        return self.ordered(views, recipe.order)

    def ordered(self, views: list[View], keys: tuple[Formula, ...]) -> list[View]:
        """A key that is not known leaves the order as it is."""
        for key in reversed(keys if views[1:] else ()):
            descends = isinstance(key, Operation) and key.function == "desc"
            formula = key.arguments[0] if isinstance(key, Operation) and descends else key
            values = [self.value(formula, view) for view in views]
            if all(each.known for each in values):
                ranks = [sort_key(each.value) for each in values]
                order = sorted(range(len(views)), key=ranks.__getitem__, reverse=descends)
                views = [views[position] for position in order]
        return views

    def _joined(
        self, source: Source, position: int, view: View, own: list[Formula], tests: list[Formula]
    ) -> list[View]:
        rows = self._source(source, view, own + tests)
        views = [view.with_row(position, row.renamed(source.columns)) for row in rows]
        self.spend(len(views))
        views = [each for each in views if self._passes(own, each)]
        if source.side and not views:
            names = rows[0].names if rows else ()
            views = [view.with_row(position, Row(names, lambda _: NULL))]
        return [each for each in views if self._passes(tests, each)]

    def _passes(self, tests: list[Formula], view: View) -> bool:
        if _is_blank(view):
            return True
        return all(may_hold(self.verdict(each, view)) for each in tests)

    def _source(self, source: Source, view: View, tests: list[Formula]) -> list[Row]:
        rows = source.rows
        if isinstance(rows, TableName):
            if len(rows.name) == 1 and rows.name[0] in view.ctes:
                return view.ctes[rows.name[0]]
            if listing := system_view(rows.name):
                table = self._table_asked_for(listing, _alias(source), tests, view)
                if table[:1] == "#" and (layout := self.tables.temporary_layout(table)):
                    return rows_of_temporary(listing, table, layout)
                return listed_rows(listing, rows.name, table, self.context)
            return self._stored(rows.name)
        if isinstance(rows, Generator) and rows.rest:
            names = [each.name for each in rows.columns[:1]] + [_alias(source)]
            return [
                Row(names, [entry, entry].__getitem__, True, (number,))
                for number, entry in enumerate(self.entries(rows.rest.formula, view))
            ]
        return self.rows(rows, view) if isinstance(rows, Query) else [UNKNOWN_ROW]

    def _stored(self, name: Name) -> list[Row]:
        rows = self._lasting.get(name) or self.tables.rows(name, self.once_filled, self.doubts)
        if not self.tables.is_temporary(name):
            self._lasting[name] = rows
        self.unsure += UNKNOWN_ROW in rows
        return rows

    def _table_asked_for(
        self, listing: SystemView, alias: str, tests: list[Formula], view: View
    ) -> str:
        """The one table that the tests allow, so that no others need listing."""
        for test in tests if listing.lists != "schemas" else ():
            sides = test.arguments if isinstance(test, Operation) and test.function == "eq" else ()
            for column, other in zip(sides, sides[::-1], strict=True):
                if isinstance(column, Operation) and column.function in ("upper", "lower"):
                    column = column.arguments[0]
                name = tuple(map(plain, column.name)) if isinstance(column, Variable) else ("",)
                is_named = name[-1] in (*listing.table_names, *TABLE_IDS)
                if is_named and name[:-1] in ((), (alias,)):
                    value = self.tested(other, view)
                    if value.known and value.value:
                        return value.value.rpartition(".")[2]
                    if not _awaits_a_row(other, view):
                        raise Unanswerable
        return ""

    def _note_doubts(
        self, sources: tuple[Source, ...], views: list[View], tests: list[Formula], is_mixed: bool
    ) -> None:
        """Keeping a row in doubt is harmless in a control table, but not in a list of columns."""
        if views and all(map(_is_blank, views)):
            self.unsure += 1
            return
        listings = list(filter(None, map(_listing, sources)))
        for test in tests:
            if all_of([self.verdict(test, view) for view in views]) is not MAYBE:
                continue
            self.unsure += 1
            columns = _columns_in(test)
            if any(not columns.isdisjoint((*it.table_names, *TABLE_IDS)) for it in listings):
                raise Unanswerable
            if listings and columns.isdisjoint(DATABASES):
                self.doubts.add(_may_not_hold(columns))
            elif views[1:] and _pairs_rows(test):
                self.is_loose = True
                if is_mixed:
                    self.doubts.add(_may_not_hold(columns))


def _is_blank(view: View) -> bool:
    """No test can tell anything of a row that is not known."""
    return all(row.is_open and not row.origins for _, row in view.rows)


def _awaits_a_row(formula: Formula, view: View) -> bool:
    """May it name a column of an entry of FROM that is still to be joined?"""
    waiting = [alias for alias, row in view.rows if row is _WAITING]
    names = (each.name for each in operations_in(formula) if isinstance(each, Variable))
    return any(
        plain(name[-2]) in waiting if name[1:] else len(waiting) > 1 and name[0][0] != "@"
        for name in names
    )


def _may_not_hold(columns: set[str]) -> str:
    names = ", ".join(sorted(columns)) or "a subquery"
    return f"the test of {names} cannot be worked out, so the dynamic SQL is read for every row"


def _pairs_rows(test: Formula) -> bool:
    """Is it an equality with no constant?"""
    is_equality = isinstance(test, Operation) and test.function == "eq"
    return is_equality and sum(isinstance(it, Variable) for it in operations_in(test)) > 1


def _join_order(sources: tuple[Source, ...]) -> list[int]:
    """The server's lists come late, the longest last, when the table's name may be known."""
    ranks = {"tables": 1, "columns": 2, "schemas": 3}
    positions = range(len(sources))
    if any(each.side or not isinstance(each.rows, TableName) for each in sources):
        return list(positions)
    listings = [_listing(each) for each in sources]
    return sorted(
        positions, key=lambda it: ranks[listing.lists] if (listing := listings[it]) else 0
    )
