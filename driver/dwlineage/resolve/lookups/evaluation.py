"""Fill variables from the rows of queries, for one choice among those rows and among the calls."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from dwlineage.catalog.names import plain
from dwlineage.model import Formula, Inner, Item, Name, Operation, Run, Select, Variable
from dwlineage.resolve.flow import Arms, Assignment, Environment
from dwlineage.resolve.lists import Subscript
from dwlineage.resolve.lookups.expressions import CURRENT_SCHEMA, Expressions
from dwlineage.resolve.lookups.inquiry import Inquiry, holes_in
from dwlineage.resolve.lookups.queries import JOINING, operations_in
from dwlineage.resolve.lookups.rows import UNKNOWN_ROW, Row, Unanswerable, View, unknown
from dwlineage.resolve.lookups.tables import Fill, Taking
from dwlineage.strings.built import HOLE, Built
from dwlineage.strings.predicates import NULL


class _Answer(NamedTuple):
    rows: list[Row]
    is_loose: bool
    is_unsure: bool
    asked: object  # It is kept, since its id is the answer's key.


class Evaluation(Expressions):
    def __init__(self, inquiry: Inquiry) -> None:
        super().__init__(inquiry)
        self._takings = inquiry.tables.takings
        self._blind = inquiry.variables.folding()
        self._rows: dict[int, Row] = {}  # by the id of the step's Run
        self._gathered: dict[str, Built] = {}  # the variables that are being added to, row by row
        self._shared_answers: dict[Hashable, _Answer] = {}  # by every choice
        self._own_answers: dict[Hashable, _Answer] = {}
        self._names: dict[int, tuple[Formula, set[Name]]] = {}  # in operands, by their ids
        self._is_loose = False
        self._turns = 0  # how often a variable was read that a loop changes

    def together(self, formulas: Sequence[Formula | None], environment: Environment) -> list[Built]:
        """For the next choice."""
        for state in (
            self._folded,
            self._folded_apart,
            self._decided,
            self._rows,
            self._own_answers,
            self._row_choices,
        ):
            state.clear()
        self._call, self._is_loose = None, False
        values = [self._value(each, environment) or unknown("") for each in formulas]
        if self._is_loose and len(self._row_choices) > 1:
            self._inquiry.doubts.add(
                "it is not known which rows of the control tables go together, so all are paired"
            )
        return [self._settled(each) for each in values]

    def _variable(self, name: Name, environment: Environment, chooser: Hashable) -> Built | None:
        if (cell := self._view.cell(name)) is not None:
            return cell
        if (bound := self._view.bound.get(name[0]) or self._gathered.get(name[0])) is not None:
            return bound
        reaching, _ = self._lookup(name, environment) or ((), ())
        if not reaching and name[-1] in CURRENT_SCHEMA:
            return self._schema()
        self._uses += 1
        turns = self._turns
        given = [each for each in reaching if each.formulas != {}]
        if any(self._is_pending(it) and not it.is_parameter for it in given):
            self._turns += not all(each in self._takings for each in given)
        outer, self._view = self._view, View(environment)
        try:
            value = None if isinstance(chooser, Subscript) else self._after_loop(given)
            value = value or super()._variable(name, environment, chooser)
        finally:
            self._view = outer
        # Folding gives a counter its first value only, which must not narrow a lookup.
        return unknown(name[-1]) if self._is_testing and self._turns > turns else value

    def _operand(self, formula: Formula, view: View) -> Built:
        """One that takes nothing from the row is worked out once for all rows."""
        if id(formula) not in self._names:
            self._names[id(formula)] = formula, _names_in(formula)
        _, names = self._names[id(formula)]
        if not names or view.bound or self._gathered or any(map(view.row_with, names)):
            return super()._operand(formula, view)
        key = id(formula), id(view.variables)
        if value := self._folded.get(key):
            self._inquiry.spend()
            self._uses += 1
            return value
        turns = self._turns
        value = super()._operand(formula, view)
        if self._turns == turns:
            self._folded[key] = value = Built.at(value.value) if value.parts[1:] else value
        return value

    def _assigned(
        self, assignment: Assignment, member: str | None, chooser: Hashable
    ) -> Built | None:
        taking = self._takings.get(assignment)
        if taking and assignment.is_filled and assignment not in self._begun:
            blind = self._blind.assigned(assignment, member, chooser)
            holes = holes_in(blind)
            if holes and holes.issubset(self._inquiry.spared) and not self._is_testing:
                return blind
            taken = self._taken(assignment, taking, member)
            if taken and isinstance(chooser, Subscript):
                return self._lists.in_cell(taken, chooser) if holes else blind
            return taken or blind
        turns = self._turns
        value = super()._assigned(assignment, member, chooser)
        if self._turns > turns:
            self._folded.clear()  # so that the next reader learns of the loop too
            if self._rows and self._adds_to_itself(assignment) and not _ends_statement(value):
                self._inquiry.doubts.add(
                    f"{assignment.name} is built by a loop, whose rounds are read one by one"
                )
        return value

    def _taken(self, assignment: Assignment, taking: Taking, member: str | None) -> Built | None:
        self._begun.add(assignment)
        try:
            value = self._added_up(assignment, taking)
            if value is None:
                row = self._row(assignment, taking)
                is_field = member and taking.position is None
                value = row.named(plain(member or "")) if is_field else row.at(taking.position or 0)
        except Unanswerable:
            return None
        finally:
            self._begun.discard(assignment)
        return None if value.is_plain and HOLE.fullmatch(value.value) else self._learnt(value)

    def _row(self, assignment: Assignment, taking: Taking) -> Row:
        run = taking.run
        if id(run) not in self._rows:
            rows = self._answer(run, View(assignment.environment or {}))
            # Statements that select the same rows fill their variables from the same one.
            branch = id(run) if run.opens else tuple(row.origins for row in rows)
            self._rows[id(run)] = self._one_of(branch, rows)
        return self._rows[id(run)]

    def _answer(self, run: Run, view: View) -> list[Row]:
        lookups = self._lookups
        lookups.is_loose = False
        if run.fetches:
            rows = lookups.rows(run.query, view)
        else:
            rows = self._once(id(run), run, lambda: lookups.rows(run.query, view))
        self._is_loose |= lookups.is_loose
        return rows

    def _filled(self, fill: Fill, view: View) -> list[Row]:
        key = id(fill.rows), id(view.variables), self._is_testing
        return self._once(key, (fill, view), lambda: self._lookups.filled(fill, view))

    def _once(self, key: Hashable, asked: object, select: Callable[[], list[Row]]) -> list[Row]:
        """Every choice shares the rows if they take no variable, or come before all choices."""
        lookups = self._lookups
        if answer := self._own_answers.get(key):
            self._uses += 1
        elif not (answer := self._shared_answers.get(key)):
            uses, unsure, was_loose = self._uses, lookups.unsure, lookups.is_loose
            lookups.is_loose = False
            try:
                answer = _Answer(select(), lookups.is_loose, lookups.unsure > unsure, asked)
            finally:
                lookups.is_loose |= was_loose
            is_shared = self._uses == uses or self._picks.is_untouched
            (self._shared_answers if is_shared else self._own_answers)[key] = answer
        lookups.is_loose |= answer.is_loose
        lookups.unsure += answer.is_unsure
        return answer.rows

    def _record(self, name: Name, view: View) -> Row:
        self._uses += 1
        reaching, _ = self._lookup(name, view.variables) or ((), ())
        given = [each for each in reaching if each.is_filled and each.formulas != {}]
        if not given or not all(each in self._takings for each in given):
            return UNKNOWN_ROW
        assignment = given[self._picks.pick(tuple(given), len(given))]
        return self._row(assignment, self._takings[assignment])

    def _added_up(self, assignment: Assignment, taking: Taking) -> Built | None:
        """T-SQL's `SELECT @list = @list + name FROM …` adds to the variable row by row."""
        select, own = taking.run.query, Variable((assignment.name,))
        items = select.items[taking.position or 0 :] if isinstance(select, Select) else ()
        formula = items[0].value.formula if items and isinstance(items[0], Item) else None
        if not isinstance(select, Select) or own not in operations_in(formula):
            return None
        outer = View(assignment.environment or {})
        before, _ = self._lookup(own.name, outer.variables) or ((), ())
        value = self._in_view(own, outer) if any(it.formulas != {} for it in before) else NULL
        if not (views := self._lookups.views(select, outer, is_gathered=True)):
            raise Unanswerable
        try:
            for view in views:
                self._gathered[assignment.name] = value
                value = self._in_view(formula, view)
        finally:
            self._gathered.pop(assignment.name, None)
        return value

    # Lists that a loop builds

    def _adds_to_itself(self, assignment: Assignment) -> bool:
        own = Variable((assignment.name,))
        formulas = (assignment.formulas or {}).values()
        before, _ = self._lookup(own.name, assignment.environment or {}) or ((), ())
        return assignment in before and any(own in operations_in(each) for each in formulas)

    def _after_loop(self, given: list[Assignment]) -> Built | None:
        """What `list := list || r.name` has made of a variable once its cursor has no more rows."""
        adders = [each for each in given if self._adds_to_itself(each)]
        if len(adders) != 1 or any(self._is_pending(it) and not it.is_parameter for it in given):
            return None
        [adder] = adders
        if (driver := self._loop_around(adder)) is None:
            return None
        loop, cursor = driver
        before = [each for each in given if each.arms[: len(loop)] != loop]
        # Another arm of an IF gives the first entry, which has no comma before it.
        starters = [each for each in given if each not in before and each is not adder]
        if before[1:] or starters[1:] or len(adder.arms) != len(loop) + len(starters):
            return None
        run = self._takings[cursor].run
        try:
            rows = self._answer(run, View(cursor.environment or {}))
        except Unanswerable:
            return None
        value = (self._assigned(before[0], None, None) if before else None) or NULL
        for number, row in enumerate(rows):
            turn = Evaluation(self._inquiry)
            turn._rows, turn._gathered = {id(run): row}, {adder.name: value}
            turn._decided, turn._call = self._decided, self._call
            step = starters[0] if starters and not number else adder
            value = turn._assigned(step, None, None) or NULL
            self._call = turn._call
        return self._learnt(value) if rows else None

    def _loop_around(self, adder: Assignment) -> tuple[Arms, Assignment] | None:
        """The innermost loop whose rows the assignment reads: its arms, and its cursor."""
        parts = (it for each in (adder.formulas or {}).values() for it in operations_in(each))
        names = (each.name for each in parts if isinstance(each, Variable))
        found = (self._lookup(name, adder.environment or {}) for name in names)
        loops = []
        for each in (each for reaching, _ in filter(None, found) for each in reaching):
            run = self._takings[each].run if each in self._takings else None
            if run is None or adder.arms[: len(each.arms)] != each.arms:
                continue
            if run.opens:  # FOR r IN query assigns r just outside its loop.
                loops.append((adder.arms[: len(each.arms) + 1], each))
            elif run.fetches:
                cursors, _ = self._lookup((f":{run.fetches}",), each.environment or {}) or ((), ())
                loops += [(each.arms, it) for it in cursors if it in self._takings]
        return max(loops, key=lambda loop: len(loop[0]), default=None)


def _names_in(formula: Formula) -> set[Name]:
    """Empty if it holds a subquery or an aggregate, which may read any row."""
    parts = list(operations_in(formula))
    joins = any(isinstance(each, Operation) and each.function in JOINING for each in parts)
    if joins or any(isinstance(each, Inner) for each in parts):
        return set()
    return {each.name for each in parts if isinstance(each, Variable)}


def _ends_statement(text: Built | None) -> bool:
    return text is not None and text.is_plain and text.value.rstrip().endswith(";")
