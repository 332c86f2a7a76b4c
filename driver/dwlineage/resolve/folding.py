"""Work out the string that an expression builds.

An unknown piece is written `${name}`, and a parameter of the routine `${:name}`, or with a field
`${:name.field}`.
"""

from collections.abc import Hashable, Mapping

from dwlineage.model import Declare, Formula, Inner, Name, Operation, Variable
from dwlineage.resolve.edits import Edit, parameters_in
from dwlineage.resolve.flow import Assignment, Environment, Joined
from dwlineage.resolve.formulas import changes_each_turn
from dwlineage.resolve.lists import Lists, Lookup, Subscript
from dwlineage.strings.built import EMPTY, HOLE, Built, TooLarge, concat, hole
from dwlineage.strings.nulls import first_given, one_of
from dwlineage.strings.readings import applied, readings
from dwlineage.strings.sql import CHANGING_TEXT, FALSE, TRUE, called

_LONGEST_VALUE = 100
_NAMELESS = {hole(name) for name in ("subquery", "column", "")}


class Folding:
    """Folds the expressions of one statement. None stands for no value: NULL, or none yet."""

    def __init__(
        self,
        lookup: Lookup,
        constants: Mapping[str, tuple[str, ...]],
        declared: Mapping[str, Declare],
    ) -> None:
        """`constants` are a trigger's: its table's name, and its list of arguments."""
        self._lookup, self._constants, self._declared = lookup, constants, declared
        self._folded: dict[Hashable, Built | None] = {}
        self._begun: set[Assignment] = set()  # and not yet worked out
        self._circular: set[Assignment] = set()  # They read what they gave in an earlier turn.
        self._reads = 0  # of variables
        # For the name of a hole, the variables and fields whose value it stands for
        self.holders: dict[str, dict[tuple[Assignment, str | None], None]] = {}
        self.edits: list[Edit] = []  # of texts that hold a parameter

    def built(self, formula: Formula | None, environment: Environment) -> Built:
        try:
            return self._value(formula, environment) or Built.at(hole(""))
        except TooLarge:
            return concat([Built.at(hole(""))], is_partial=True)

    def texts(self, formula: Formula | None, environment: Environment) -> list[str]:
        return [text.value for text in readings(self.built(formula, environment)).texts]

    def assigned(
        self, assignment: Assignment, member: str | None, chooser: Hashable
    ) -> Built | None:
        at = chooser if isinstance(chooser, Subscript) else assignment
        return self._assigned(assignment, member, at)

    @property
    def _lists(self) -> Lists:
        return Lists(self._value, self._lookup, self._to_split)

    def _to_split(self, text: Built) -> Built:
        return text

    def _value(
        self, formula: Formula | None, environment: Environment, chooser: Hashable = None
    ) -> Built | None:
        """`chooser` picks an entry if the formula is a list: a `Subscript`, or a query's loop."""
        if isinstance(chooser, Subscript) and not isinstance(formula, Variable):
            return self._lists.entry(formula, environment, chooser)
        if formula is None or isinstance(formula, str):
            return Built.at(hole("") if formula is None else formula)
        if isinstance(formula, Variable):
            return self._variable(formula.name, environment, chooser)
        if isinstance(formula, Inner):
            return Built.at(hole("subquery"))
        function, arguments = formula
        if function == "element":
            return self._lists.element(formula, environment, chooser)
        if function == "array_to_string" and (text := self._of_list(arguments, environment)):
            return text
        values = [self._value(each, environment) for each in arguments]
        if function in ("either", "list"):
            return one_of(chooser or id(formula), values)
        if function in ("if", "iff", "iif") and values[1:]:
            test, then, otherwise = [*values, None][:3]
            unsure = one_of(
                self._question(arguments[0], environment) or id(formula), [then, otherwise]
            )
            outcomes = {TRUE: then, FALSE: otherwise}
            if test is None or test.is_plain:
                return outcomes.get(test or EMPTY, unsure)
            return applied(lambda outcome: outcomes.get(outcome, unsure), test)
        if function in ("coalesce", "nvl", "isnull", "ifnull") and values:
            return first_given(id(formula), values)
        result = self._called(formula, [value or EMPTY for value in values])
        if values[1:] and (lone := HOLE.fullmatch(_short(result))):  # It stands for them all.
            for name in HOLE.findall("".join(map(_short, values))):
                if name in self.holders:
                    self.holders.setdefault(lone[1], {}).update(self.holders[name])
        return result

    def _called(self, formula: Operation, values: list[Built]) -> Built:
        function, arguments = formula
        if function == "+" and all(map(self._is_declared_text, arguments)):
            function = "||"
        if function in CHANGING_TEXT and values and parameters_in(values[0]):
            self.edits.append(Edit(function, values[0], tuple(values[1:])))
        return called(function, values)

    def _is_declared_text(self, formula: Formula) -> bool:
        declared = self._declared.get(formula.name[0]) if isinstance(formula, Variable) else None
        return bool(declared and declared.is_text)

    def _of_list(self, arguments: tuple[Formula, ...], environment: Environment) -> Built | None:
        """Its entries as one text, if the code spells them."""
        array, mark = [*arguments, ",", ","][:2]
        entries = self._lists.entries(array, environment) or ()
        texts = [text for each in entries if (text := self._value(*each))]
        separator = self._value(mark, environment) or EMPTY
        return called("concat_ws", [separator, *texts]) if texts else None

    def _question(self, test: Formula, environment: Environment) -> Hashable:
        """What a comparison of variables and constants asks: asked twice, it has one answer."""
        if isinstance(test, Variable):
            return self._lookup(test.name, environment)
        if isinstance(test, str):
            return (test,)
        if isinstance(test, Inner):
            return None
        sides = [self._question(side, environment) for side in test.arguments]
        return (test.function, *sides) if test.function in ("eq", "neq") and all(sides) else None

    def _variable(self, name: Name, environment: Environment, chooser: Hashable) -> Built | None:
        reaching, members = self._lookup(name, environment) or ((), ())
        if not reaching and (listed := self._constants.get(name[0])):
            if isinstance(chooser, Subscript) and chooser.position is not None:
                chooser = chooser._replace(position=chooser.position + 1)  # TG_ARGV counts from 0.
            return self._value(Operation("list", listed), environment, chooser or name)
        if all(each.formulas == {} for each in reaching):
            return Built.at(hole(name[-1]))
        self._reads += 1
        return self._reached(reaching, members[0] if members else None, chooser)

    def _reached(
        self, reaching: tuple[Assignment, ...], member: str | None, chooser: Hashable
    ) -> Built | None:
        if isinstance(reaching, Joined):
            key = id(reaching), member, chooser
            if key not in self._folded:
                ways = reaching.ways()
                arms = [self._reached(way, member, chooser) for way in ways]
                # What comes round a loop is not NULL, only not known yet: another way stands in.
                known = next(filter(None, arms), None)
                arms = [
                    arm or (known if any(map(self._is_pending, way)) else None)
                    for way, arm in zip(ways, arms, strict=True)
                ]
                self._folded[key] = one_of(id(reaching.environments), arms)
            return self._folded[key]
        own = [each for each in reaching if None in (member, each.member) or each.member == member]
        # Variables that were assigned in the same arms take their values together.
        branch = tuple(each if each.adds else each.arms for each in own)
        return one_of(branch, [self._assigned(each, member, chooser or each) for each in own])

    def _is_pending(self, assignment: Assignment) -> bool:
        return not assignment.is_filled or assignment in self._begun

    def _assigned(
        self, assignment: Assignment, member: str | None, chooser: Hashable
    ) -> Built | None:
        formulas = assignment.formulas
        is_given = assignment.is_parameter and assignment.environment is None
        if isinstance(chooser, Subscript) and (is_given or assignment.adds):
            if is_given and not (member or chooser.inner):
                member = chooser.field
            elif chooser.is_fixed:  # The entries are known, but not their places.
                return Built.at(hole(assignment.name))
            chooser = assignment
        if is_given:
            return Built.at(f"${{:{'.'.join(filter(None, (assignment.name, member)))}}}")
        if not assignment.is_filled:  # It comes round a loop.
            if isinstance(assignment.planned, str) and not (member or assignment.member):
                return self._value(assignment.planned, {}, chooser)
            return _unknown(assignment, member) if changes_each_turn(assignment.planned) else None
        if formulas is None:
            return self._held(_unknown(assignment, member), assignment, member)
        if assignment in self._begun:
            self._circular.add(assignment)
        key = assignment, member, chooser
        if key not in self._folded:
            self._folded[key] = None  # what it is while it is being worked out
            if formulas:
                formula = (
                    formulas.get(member)
                    if member and not assignment.member
                    else next(iter(formulas.values()))
                )
                self._begun.add(assignment)
                reads = self._reads
                text = self._value(formula, assignment.environment or {}, chooser)
                if assignment in self._circular and changes_each_turn(formula):
                    # in the first turn, and later
                    text = one_of(assignment, [text, _unknown(assignment, member)])
                self._folded[key] = self._held(text, assignment, member, reads == self._reads)
                self._begun.discard(assignment)
        return self._folded[key]

    def _held(
        self, text: Built | None, assignment: Assignment, member: str | None, is_new: bool = False
    ) -> Built | None:
        """Note a variable that holds one value rather than code, and is not all known."""
        value = _short(text)
        is_taken = is_new and value[2:-1] in self.holders  # by a like column of another query
        if value in _NAMELESS or is_taken:
            text = Built.at(value := hole(member or assignment.name))
        for name in () if " " in value else HOLE.findall(value):
            if name not in self.holders or value == hole(name):
                self.holders.setdefault(name, {})[assignment, member] = None
        return text


def _unknown(assignment: Assignment, member: str | None) -> Built:
    return Built.at(hole(member or assignment.name))


def _short(text: Built | None) -> str:
    return text.value if text and text.is_plain and text.size <= _LONGEST_VALUE else ""
