"""Work out the texts that a string expression can have.

An unknown piece is written `${name}`, and a parameter of the routine `${:name}`.
"""

import re
from collections.abc import Callable, Sequence
from itertools import islice, product

from dwlineage.model import (
    BARE,
    Formula,
    Generator,
    Item,
    Name,
    Operation,
    Select,
    Union,
    Variable,
)
from dwlineage.resolve.catalog import MAX_VARIANTS
from dwlineage.resolve.flow import Assignment, Environment

MAX_LENGTH = 1 << 20
_HOLE = re.compile(r"\$\{:?([^}]*)\}")

Lookup = Callable[[Name, Environment], tuple[tuple[Assignment, ...], Name] | None]


def formulas_of(query: object) -> dict[str, Formula] | None:
    """The columns of a query that reads no table, such as a list of names to loop over."""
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
    if not isinstance(query, Select) or len(query.sources) > 1:
        return None
    if query.sources:
        return _selected_formulas(query)
    found: dict[str, Formula] = {}
    for position, item in enumerate(query.items):
        if not isinstance(item, Item) or item.value.formula is None:
            return None
        found[f"{item.name}{position}" if item.name in found else item.name] = item.value.formula
    return found


def _selected_formulas(query: Select) -> dict[str, Formula] | None:
    source = query.sources[0]
    inner = formulas_of(source.rows)
    if not inner:
        return None
    inner = dict(
        zip([*source.columns, *list(inner)[len(source.columns) :]], inner.values(), strict=False)
    )
    found: dict[str, Formula] = {}
    for item in query.items:
        if not isinstance(item, Item):
            found |= inner
        elif (
            item.value.tally == BARE
            and item.value.references
            and item.value.references[0][0][-1] in inner
        ):
            found[item.name] = inner[item.value.references[0][0][-1]]
        else:
            return None
    return found


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _identifier(text: str) -> str:
    return (
        text if re.fullmatch(r"[a-z_\d]+|.*\$\{.*", text) else '"' + text.replace('"', '""') + '"'
    )


def _formatted(template: str, *values: str) -> str:
    following = iter(range(len(values)))

    def value(spec: re.Match[str]) -> str:
        if spec[0] == "%%":
            return "%"
        position = int(spec[1]) - 1 if spec[1] else next(following, len(values))
        text = values[position] if 0 <= position < len(values) else "${format}"
        return {"I": _identifier, "L": _literal, "T": _literal}.get(spec[2], str)(text)

    return re.sub(r"%%|%(?:(\d+)\$)?[-\d]*([sILdtT])", value, template)


def _outside_holes(change: Callable[[str], str]) -> Callable[[str], str]:
    return lambda text: re.sub(
        r"(\$\{[^}]*\})|[^$]+", lambda part: part[1] or change(part[0]), text
    )


def _character(code: str) -> str:
    return chr(int(code))


def _plus(left: str, right: str) -> str:
    return str(int(left) + int(right)) if left.isdigit() and right.isdigit() else left + right


_FUNCTIONS: dict[str, Callable[..., str]] = {
    "concat": lambda *parts: "".join(parts),
    "concat_ws": lambda separator, *parts: separator.join(parts),
    "+": _plus,
    "format": _formatted,
    "formatmessage": _formatted,
    "replace": lambda text, old, new="": text.replace(old, new) if old else text,
    "upper": _outside_holes(str.upper),
    "lower": _outside_holes(str.lower),
    "quote_ident": _identifier,
    "quotename": lambda text, quote="[": (
        _literal(text) if quote == "'" else text if "${" in text else f"[{text}]"
    ),
    **dict.fromkeys(["quote_literal", "quote_nullable", "quote", "enquote_literal"], _literal),
    **dict.fromkeys(
        ["trim", "ltrim", "rtrim", "btrim", "to_char", "str", "to_varchar"], lambda text: text
    ),
    **dict.fromkeys(["chr", "char", "nchar"], _character),
}
_CHOOSE = {
    "either": 0,
    "coalesce": 0,
    "nvl": 0,
    "isnull": 0,
    "ifnull": 0,
    "iif": 1,
    "iff": 1,
    "if": 1,
}


class Folding:
    """Folds the expressions of one statement."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._folded: dict[tuple[Assignment, str | None], list[str]] = {}
        self.is_cut_short = False

    def texts(self, formula: Formula | None, environment: Environment) -> list[str]:
        if formula is None:
            return ["${value}"]
        if isinstance(formula, str):
            return [formula]
        if isinstance(formula, Variable):
            return self._variable(formula.name, environment)
        options = [self.texts(each, environment) for each in formula.arguments]
        if formula.function in _CHOOSE:
            return self._limited(
                [text for texts in options[_CHOOSE[formula.function] :] for text in texts]
            )
        # The last options hold every optional part, so they are combined first.
        combinations = product(*((texts or [""])[::-1] for texts in options))
        results = [
            self._applied(formula.function, each) for each in islice(combinations, MAX_VARIANTS + 1)
        ]
        return self._limited(results[::-1])

    def _applied(self, function: str, arguments: Sequence[str]) -> str:
        try:
            growth = (
                arguments[0].count(arguments[1]) * len(arguments[2])
                if function == "replace" and arguments[2:]
                else 0
            )
            if sum(map(len, arguments)) + growth <= MAX_LENGTH:
                return _FUNCTIONS[function](*arguments)
        except (KeyError, TypeError, ValueError, OverflowError):
            pass  # not a function that we can work out, or not with these arguments
        hole = _HOLE.search(" ".join(arguments))
        return _hole(hole[1] if hole else function)

    def _limited(self, texts: list[str]) -> list[str]:
        distinct = list(dict.fromkeys(texts))
        self.is_cut_short |= len(distinct) > MAX_VARIANTS
        return distinct[-MAX_VARIANTS:]

    def _variable(self, name: Name, environment: Environment) -> list[str]:
        reaching, members = self._lookup(name, environment) or ((), ())
        if all(each.formulas == {} for each in reaching):
            return [_hole(name[-1])]
        return self._limited(
            [
                text
                for each in reaching
                for text in self._assigned(each, members[0] if members else None)
            ]
        )

    def _assigned(self, assignment: Assignment, member: str | None) -> list[str]:
        formulas = assignment.formulas
        if assignment.is_parameter and assignment.environment is None:
            return [_hole(member) if member else f"${{:{assignment.name}}}"]
        if formulas is None:
            # One that is not filled yet comes round a loop; a first turn shows the text's shape.
            return [_hole(member or assignment.name)] if assignment.is_filled else []
        if (assignment, member) not in self._folded:
            self._folded[assignment, member] = []  # what it is while it is being worked out
            formula = (
                formulas.get(member)
                if member and not assignment.member
                else next(iter(formulas.values()), None)
            )
            if formulas:
                self._folded[assignment, member] = self.texts(formula, assignment.environment or {})
        return self._folded[assignment, member]


def _hole(name: str) -> str:
    return "${" + (re.sub(r"\W", "", name) or "value") + "}"
