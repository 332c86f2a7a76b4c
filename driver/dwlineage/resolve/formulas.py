"""The formulas that a statement gives its variables, and what can be told without folding them."""

from dwlineage.dialects import words
from dwlineage.model import Action, Formula, Generator, Item, Operation, Run, Select, Union
from dwlineage.resolve.lists import JOINING_LISTS
from dwlineage.strings.built import hole

# Their result holds an argument as it was.
_KEEPING = JOINING_LISTS | words(
    "+ || concat concat_ws format if iff iif coalesce nvl isnull ifnull either list element"
)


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
    picks_rows = query.recipe and query.recipe.condition is not None  # A lookup tells which.
    source = query.sources[0] if len(query.sources) == 1 and not picks_rows else None
    inner = (formulas_of(source.rows) if source else None) or {}
    if source and inner:
        names = [*source.columns, *list(inner)[len(source.columns) :]]
        inner = dict(zip(names, inner.values(), strict=False))
    found: dict[str, Formula] = {}
    for position, item in enumerate(query.items):
        if isinstance(item, Item):
            copied = "".join(item.value.copied[-1:])
            formula = inner.get(copied, item.value.formula)
            name = f"{item.name}{position}" if item.name in found else item.name
            found[name] = hole(item.name) if formula is None else formula
        elif not inner:
            return None
        else:
            found |= inner
    return found if any(formula != hole(name) for name, formula in found.items()) else None


def plain_formula(action: Action | None) -> Formula | None:
    """That of `x := value`."""
    match action:
        case Run(Select([Item(value=value)], ()), [_]):
            return value.formula
    return None


def counts(formula: Formula | None) -> bool:
    """As `i + 1` does."""
    function, arguments = formula if isinstance(formula, Operation) else ("", ())
    return function in ("+", "-") and any(
        isinstance(it, str) and it.isdecimal() for it in arguments
    )


def changes_each_turn(formula: Formula | None) -> bool:
    """Does it count or cut, in a loop? A text that only grows shows its shape in one turn."""
    return counts(formula) or (isinstance(formula, Operation) and formula.function not in _KEEPING)
