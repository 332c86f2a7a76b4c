"""Make one SELECT fit to run today, and note what that costs in exactness."""

from sqlglot import exp

from dwlineage.dialects import words
from dwlineage.trace.examiner import Examiner, Facts, ancestors
from dwlineage.trace.from_clause import star
from dwlineage.trace.outlines import Column, Input, Selection, Subquery, first_reason
from dwlineage.trace.trees import column, conjuncts, name_of, sql
from dwlineage.trace.warehouse import RefusedError

_IGNORE_TIES = words("rank dense_rank percent_rank cume_dist")


class Selector:
    def __init__(self, shape: Selection, examiner: Examiner, parts: list[Input | exp.Join]) -> None:
        self.shape, self.examiner, self.parts = shape, examiner, parts
        self.select = shape.tree
        self.items: list[Facts] = []
        self._dropped: list[Facts] = []

    def read(self) -> list[Column]:
        """Gives what is known of the outputs, apart from their names and types."""
        select, shape = self.select, self.shape
        self._expand_stars()
        self.items = [self.examiner.facts(item) for item in select.expressions]
        for join in (each for each in self.parts if isinstance(each, exp.Join)):
            self._test(join, "on", may_loosen=not join.side)
        if where := select.args.get("where"):
            self._test(where, "this")
        shape.is_grouped = bool(select.args.get("group") or select.args.get("having")) or any(
            each.aggregates for each in self.items
        )
        self._keys()
        wrong_sums = self._note_loosening()
        if having := select.args.get("having"):
            self._test(having, "this", per_group=True, wrong_sums=wrong_sums)
            self._note_loosening()
        columns = [self._output(place, wrong_sums) for place in range(len(self.items))]
        self._order()
        self._windows(columns)
        return columns

    def _expand_stars(self) -> None:
        items: list[exp.Expr] = []
        for item in self.select.expressions:
            table = name_of(item.args.get("table")) if isinstance(item, exp.Column) else ""
            if isinstance(item, exp.Star):
                items += star(self.parts)
            elif table and isinstance(item.this, exp.Star):
                items += [column(each.name, table) for each in self.examiner.scope.find(item) or []]
            elif isinstance(item, exp.Dot) and item.is_star:
                raise RefusedError("it expands a value with .*")
            else:
                items.append(item)
        self.select.set("expressions", items)

    def _keep(self, facts: Facts, root: exp.Expr, per_group: bool) -> None:
        for node, shape in facts.subqueries:
            holder = node.parent.parent if isinstance(node.parent, exp.Any) else node.parent
            is_in = isinstance(holder, exp.In) and node.arg_key == "query"
            is_any = isinstance(holder, exp.EQ) and isinstance(node.parent, exp.Any)
            left = holder.this if holder is not None and (is_in or is_any) else None
            compared = left.expressions if isinstance(left, exp.Tuple) else [left] if left else []
            inside = any(map(self.examiner.is_aggregate, ancestors(node, root)))
            self.shape.subqueries.append(Subquery(shape, compared, per_group and not inside))
            self.shape.is_altered |= shape.is_altered

    def _give_up(self, facts: Facts) -> None:
        """The subqueries of what is taken out are not traced, so all their rows may count."""
        self.shape.is_altered = True
        for _, shape in facts.subqueries:
            self.shape.wholes += [(it, str(facts.unknown)) for it in shape.tables()]

    def _test(
        self,
        holder: exp.Expr,
        key: str,
        may_loosen: bool = True,
        per_group: bool = False,
        wrong_sums: str | None = None,
    ) -> None:
        """Leave out each part of a condition that cannot be worked out again."""
        for part in conjuncts(holder.args[key]) if holder.args.get(key) else ():
            facts = self.examiner.facts(part)
            facts.unknown = facts.unknown or (wrong_sums if facts.aggregates else None)
            if not facts.unknown:
                self._keep(facts, part, per_group)
                continue
            if not may_loosen:
                raise RefusedError(f"in an outer join, {facts.unknown}")
            self._give_up(facts)
            # A subquery's own columns may count too, which errs toward doubt.
            inner = (it for node, _ in facts.subqueries for it in node.find_all(exp.Column))
            aliases = {"", *(each.alias for each in self.shape.inputs)}
            facts.columns += [it for it in inner if name_of(it.args.get("table")) in aliases]
            self._dropped.append(facts)
            part.replace(exp.true())

    def _output_place(self, key: exp.Expr, names_first: bool) -> int | None:
        if key.is_int:
            return int(key.name) - 1
        if isinstance(key, exp.Column) and not key.table:
            aliases = [name_of(each.args.get("alias")) for each in self.select.expressions]
            if name_of(key.this) in aliases and (names_first or not self.examiner.scope.find(key)):
                return aliases.index(name_of(key.this))
        return None

    def _key(self, key: exp.Expr, names_first: bool) -> Facts:
        place = self._output_place(key, names_first)
        return self.examiner.facts(key) if place is None else self.items[place]

    def _keys(self) -> None:
        group = self.select.args.get("group")
        for key in list(group.iter_expressions()) if group else ():
            facts = self._key(key, names_first=False)
            if facts.unknown and facts.reads_rows:
                raise RefusedError(f"in its GROUP BY, {facts.unknown}")
            if facts.unknown:
                key.replace(exp.Tuple())
            elif self._output_place(key, False) is None:
                self._keep(facts, key, per_group=False)
        if self.shape.is_grouped and not group:
            self.select.set("group", exp.Group(expressions=[exp.Tuple()]))

    def _note_loosening(self) -> str | None:
        """Gives the reason if groups may have more rows than they had.

        A test of columns that are all in the output only adds other rows, or whole other groups.
        """
        shape, wrong_sums = self.shape, None
        outputs = [it.unalias() for it in self.select.expressions]
        bare = [self.examiner.scope.find(it) for it in outputs if isinstance(it, exp.Column)]
        shown = {id(each) for found in bare for each in found or ()}
        is_rolled_up = self.select.find(exp.Rollup, exp.Cube, exp.GroupingSets) is not None
        for facts in self._dropped:
            tested = (it for each in facts.columns for it in self.examiner.scope.find(each) or ())
            is_pinned = (
                "volatile" not in str(facts.unknown)
                and not is_rolled_up
                and not any(it.windows for it in self.items)
            )
            is_pinned &= all(id(each) in shown and not each.unknown for each in tested)
            shape.loosened = facts.unknown
            if not is_pinned:
                shape.doubts.append(f"a condition is left out, since {facts.unknown}")
                wrong_sums = facts.unknown
        self._dropped.clear()
        for each in shape.inputs:
            if each.shape and each.shape.loosened:
                shape.loosened = wrong_sums = each.shape.loosened
                shape.doubts.append(f"a condition is left out, since {wrong_sums}")
        return wrong_sums

    def _output(self, place: int, wrong_sums: str | None) -> Column:
        facts, item = self.items[place], self.select.expressions[place]
        is_summary = facts.aggregates or bool(facts.windows)
        facts.unknown = facts.unknown or (wrong_sums if is_summary else None)
        if facts.unknown:
            self._give_up(facts)
            inner = item.unalias().this if isinstance(item.unalias(), exp.Cast) else item.unalias()
            name = item.args.get("alias") or name_of(
                inner.this if isinstance(inner, exp.Column) else inner
            )
            item.replace(
                exp.alias_(exp.null(), name or "?column?", quoted=isinstance(name, str) or None)
            )
        else:
            self._keep(facts, item, per_group=True)
            if not (is_summary or facts.gives_rows or facts.subqueries):
                self.shape.early[place] = item.unalias()
        was_summary = any(
            it.is_summary for c in facts.columns for it in self.examiner.scope.find(c) or ()
        )
        is_harmless = bool(facts.unknown) and not (facts.reads_rows or is_summary)
        return Column(
            "", "", facts.unknown, facts.is_unstable, is_harmless, is_summary or was_summary
        )

    def _order(self) -> None:
        """A choice among rows is undone if it cannot be made again."""
        select, shape = self.select, self.shape
        distinct = select.args.get("distinct")
        picked = distinct.args["on"].expressions if distinct and distinct.args.get("on") else []
        limits = [select.args[key] for key in ("limit", "offset") if select.args.get(key)]
        order = select.args.get("order") if picked or limits else None
        keys = [*picked, *(each.this for each in order.expressions)] if order else picked
        facts = [*(self._key(key, True) for key in keys), *map(self.examiner.facts, limits)]
        unknown = first_reason(each.unknown for each in facts)
        if limits:
            shape.doubts.append("which rows pass its LIMIT depends on all the others")
        if (picked or limits) and (reason := unknown or shape.loosened):
            shape.loosened, shape.is_altered = reason, True
            shape.doubts.append(f"its choice among rows is left out, since {reason}")
            for key in ("limit", "offset", "distinct"):
                select.set(key, None)
            order = None
        if not order:
            select.set("order", None)
        select.set("locks", None)
        if select.args.get("group") and select.args["group"].find(
            exp.Rollup, exp.Cube, exp.GroupingSets
        ):
            shape.early.clear()

    def _partition(self, window: exp.Expr) -> list[exp.Expr]:
        named = {name_of(each.this): each for each in self.select.args.get("windows") or []}
        while not window.args.get("partition_by") and name_of(window.args.get("alias")) in named:
            window = named.pop(name_of(window.args["alias"]))
        return list(window.args.get("partition_by") or [])

    def _windows(self, columns: list[Column]) -> None:
        shape, distinct = self.shape, self.select.args.get("distinct")
        outputs = {sql(each) for each in shape.early.values()}
        for facts, output in zip(self.items, columns, strict=True):
            for window in facts.windows:
                keys = self._partition(window)
                if reason := first_reason(self.examiner.facts(k).unknown for k in keys):
                    raise RefusedError(f"in a window, {reason}")
                shape.partitions += [] if keys in shape.partitions else [keys]
                # Ties may fall otherwise, and the partition is told by the other outputs.
                function = self.examiner.functions.get(name_of(window.this))
                is_by_position = name_of(window.this) not in _IGNORE_TIES and (
                    window.args.get("spec") or (function and not function.aggregates)
                )
                output.is_unstable |= bool(is_by_position) and all(sql(k) in outputs for k in keys)
        choices = [*shape.partitions]
        if distinct and distinct.args.get("on"):
            choices.append(distinct.args["on"].expressions)
        for keys in choices:
            shape.early = {place: it for place, it in shape.early.items() if it in keys}
