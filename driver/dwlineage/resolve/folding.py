"""Work out the texts that a string expression can have.

An unknown piece is written `${name}`, and a parameter of the routine `${:name}`.
"""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from dwlineage.catalog.routines import MAX_VARIANTS
from dwlineage.model import BARE, Formula, Generator, Item, Name, Operation, Select, Union, Variable
from dwlineage.resolve.flow import Assignment, Environment
from dwlineage.resolve.strings import FALSE, TRUE, applied, hole

Lookup = Callable[[Name, Environment], tuple[tuple[Assignment, ...], Name] | None]


def formulas_of(query: object) -> dict[str, Formula] | None:
    """How a query's columns are put together, where that is known: a list of names to loop over."""
    if isinstance(query, Generator):
        query = Select(query.columns)
    if isinstance(query, Union):
        arms = [formulas_of(branch) or {} for branch in query.branches]
        if not all(len(arm) == len(arms[0]) > 0 for arm in arms):
            return None
        columns = zip(*(arm.values() for arm in arms), strict=True)
        return {
            name: Operation("either", column) for name, column in zip(arms[0], columns, strict=True)
        }
    if not isinstance(query, Select):
        return None
    source = query.sources[0] if len(query.sources) == 1 else None
    inner = (formulas_of(source.rows) if source else None) or {}
    if source and inner:
        names = [*source.columns, *list(inner)[len(source.columns) :]]
        inner = dict(zip(names, inner.values(), strict=False))
    found: dict[str, Formula] = {}
    for position, item in enumerate(query.items):
        if isinstance(item, Item):
            copied = (
                item.value.references[0][0][-1]
                if item.value.tally == BARE and item.value.references
                else ""
            )
            formula = inner.get(copied, item.value.formula)
            name = f"{item.name}{position}" if item.name in found else item.name
            found[name] = hole(item.name) if formula is None else formula
        elif not inner:
            return None
        else:
            found |= inner
    return found if any(formula != hole(name) for name, formula in found.items()) else None


class _Variant(NamedTuple):
    """A text, and the choices that lead to it: of an IF's arm, a list's entry, an assignment.

    Pieces combine only if their choices agree, so `SET a[i] = b[i]` pairs like with like.
    """

    text: str
    choices: dict[Hashable, int]


def _choosing(variants: list[_Variant], choices: dict[Hashable, int]) -> list[_Variant]:
    return [_Variant(text, {**made, **choices}) for text, made in variants]


def _agree(one: dict[Hashable, int], other: dict[Hashable, int]) -> bool:
    return all(one.get(what, choice) == choice for what, choice in other.items())


class Folding:
    """Folds the expressions of one statement."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._folded: dict[Hashable, list[_Variant]] = {}
        self.is_cut_short = False

    def texts(self, formula: Formula | None, environment: Environment) -> list[str]:
        return list(dict.fromkeys(text for text, _ in self._variants(formula, environment)))

    def _variants(
        self, formula: Formula | None, environment: Environment, chooser: Hashable = None
    ) -> list[_Variant]:
        """`chooser` is what picks an entry if the formula is a list: an index, or a loop."""
        if formula is None or isinstance(formula, str):
            return [_Variant(hole("") if formula is None else formula, {})]
        if isinstance(formula, Variable):
            return self._variable(formula.name, environment, chooser)
        function, arguments = formula
        if function == "element":
            index = arguments[-1]
            counter = self._lookup(index.name, environment) if isinstance(index, Variable) else None
            entries = self._variants(
                arguments[0], environment, counter[0][-1] if counter else repr(index)
            )
            is_fixed = isinstance(index, str) and index.isdigit()
            return (
                is_fixed
                and [
                    each for each in entries if each.choices.get(repr(index)) == int(str(index)) - 1
                ]
            ) or entries
        options = [self._variants(each, environment) for each in arguments]
        if function == "either":
            chooser = chooser or id(formula)
            return self._limited(
                [v for n, each in enumerate(options) for v in _choosing(each, {chooser: n})]
            )
        if function in ("if", "iff", "iif") and options:
            tests = {text for text, _ in options[0]}
            arms = (
                options[1:2]
                if tests == {TRUE}
                else options[2:]
                if tests == {FALSE}
                else options[1:]
            )
            return self._limited([variant for arm in arms for variant in arm])
        if function in ("coalesce", "nvl", "isnull", "ifnull") and options:
            is_known = options[0] and not any("${" in text for text, _ in options[0])
            return options[0] if is_known else self._limited([v for each in options for v in each])
        return self._combined(function, options)

    def _combined(self, function: str, options: list[list[_Variant]]) -> list[_Variant]:
        combinations: list[tuple[tuple[str, ...], dict[Hashable, int]]] = [((), {})]
        for variants in options:
            pairs = [
                (each, variant)
                for each in combinations
                for variant in variants or [_Variant("", {})]
            ]
            # What was assigned in another turn of a loop may agree with nothing.
            agreeing = [pair for pair in pairs if _agree(pair[0][1], pair[1].choices)] or pairs
            self.is_cut_short |= len(agreeing) > MAX_VARIANTS
            combinations = [
                (
                    (*texts, variant.text),
                    {**choices, **variant.choices} if variant.choices else choices,
                )
                for (texts, choices), variant in agreeing[-MAX_VARIANTS:]
            ]
        return self._limited(
            [_Variant(applied(function, texts), choices) for texts, choices in combinations]
        )

    def _limited(self, variants: list[_Variant]) -> list[_Variant]:
        """The last are kept, since they hold the most of the optional parts."""
        by_text: dict[str, dict[Hashable, int]] = {}
        for text, choices in variants:
            by_text[text] = (
                dict(by_text[text].items() & choices.items()) if text in by_text else choices
            )
        self.is_cut_short |= len(by_text) > MAX_VARIANTS
        return [_Variant(*each) for each in by_text.items()][-MAX_VARIANTS:]

    def _variable(self, name: Name, environment: Environment, chooser: Hashable) -> list[_Variant]:
        reaching, members = self._lookup(name, environment) or ((), ())
        if all(each.formulas == {} for each in reaching):
            return [_Variant(hole(name[-1]), {})]
        variants = []
        for position, each in enumerate(reaching):
            found = self._assigned(each, members[0] if members else None, chooser or each)
            variants += (
                _choosing(found, {reaching: position, **dict(each.arms)}) if reaching[1:] else found
            )
        return self._limited(variants)

    def _assigned(
        self, assignment: Assignment, member: str | None, chooser: Hashable
    ) -> list[_Variant]:
        formulas = assignment.formulas
        if assignment.is_parameter and assignment.environment is None:
            return [_Variant(hole(member) if member else f"${{:{assignment.name}}}", {})]
        if formulas is None:
            # One that is not filled yet comes round a loop; a first turn shows the text's shape.
            return [_Variant(hole(member or assignment.name), {})] if assignment.is_filled else []
        key = assignment, member, chooser
        if key not in self._folded:
            self._folded[key] = []  # what it is while it is being worked out
            if formulas:
                formula = (
                    formulas.get(member)
                    if member and not assignment.member
                    else next(iter(formulas.values()))
                )
                self._folded[key] = self._variants(formula, assignment.environment or {}, chooser)
        return self._folded[key]
