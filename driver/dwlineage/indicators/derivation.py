"""Every formula for an indicator, by solving the model's equations and substituting them."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass

import sympy

from dwlineage.indicators.formulas import is_undefined

MOST_FORMULAS = 200
_MOST_NODES = 200  # of a derived expression
_MOST_NODES_TO_CANCEL = 30


@dataclass(frozen=True)
class Derived:
    formulas: list[sympy.Expr]  # the indicator itself, then the fewest substitutions first
    is_complete: bool


def _solved(equation: sympy.Expr, unknown: sympy.Symbol) -> sympy.Expr | None:
    """Where `equation` is zero. Only a linear one is solved: the data cannot tell roots apart."""
    numerator, _ = equation.as_numer_denom()
    slope = numerator.diff(unknown)
    if slope == 0 or slope.has(unknown):
        return None
    return -numerator.xreplace({unknown: sympy.S.Zero}) / slope


def _tidied(expression: sympy.Expr | None) -> sympy.Expr | None:
    if expression is None or is_undefined(expression):
        return None
    nodes = list(sympy.preorder_traversal(expression))
    repeats = sum(node.is_Symbol for node in nodes) > len(expression.free_symbols)
    has_powers = any(node.is_Pow and abs(node.exp) > 2 for node in nodes)
    if repeats and not has_powers and len(nodes) <= _MOST_NODES_TO_CANCEL:
        cancelled = sympy.cancel(expression)
        # A measure that cancels out need not be found in any table.
        if cancelled.free_symbols < expression.free_symbols:
            expression = cancelled
    is_useful = expression.free_symbols and not is_undefined(expression)
    return expression if is_useful and len(nodes) <= _MOST_NODES else None


class Equations:
    def __init__(self, formulas: Mapping[str, sympy.Expr], held: Set[str]) -> None:
        """`held` names the indicators that have columns."""
        self._held = held
        self._rules: defaultdict[str, list[tuple[str, sympy.Expr]]] = defaultdict(list)
        for name, formula in formulas.items():
            if not formula.has(sympy.Symbol(name)):
                self._rules[name].append((name, formula))
        for name, formula in formulas.items():
            for unknown in sorted(formula.free_symbols, key=str):
                if (rule := _tidied(_solved(formula - sympy.Symbol(name), unknown))) is not None:
                    self._rules[unknown.name].append((name, rule))

    def derive(self, indicator: str) -> Derived:
        target = sympy.Symbol(indicator)
        found = {target: None}
        queue = deque([(target, frozenset[str]())])
        while queue:
            expression, used = queue.popleft()
            for equation, formula in self._steps(target, expression, used):
                if formula not in found:
                    if len(found) > MOST_FORMULAS:
                        return Derived(list(found), False)
                    found[formula] = None
                    queue.append((formula, used | {equation}))
        return Derived(list(found), True)

    def _steps(
        self, target: sympy.Symbol, expression: sympy.Expr, used: Set[str]
    ) -> Iterator[tuple[str, sympy.Expr]]:
        """An equation is used once on the way to a formula, which is what ends a cycle."""
        symbols = sorted(expression.free_symbols, key=str)
        # What no column holds must go in any case, so other orders need not be tried.
        absent = [
            symbol
            for symbol in symbols
            if symbol.name not in self._held
            and any(equation not in used for equation, _ in self._rules[symbol.name])
        ]
        for symbol in absent[:1] or symbols:
            for equation, rule in self._rules[symbol.name]:
                if equation in used:
                    continue
                formula = expression.xreplace({symbol: rule})
                if formula.has(target):
                    formula = _solved(formula - target, target)
                if used:
                    formula = _tidied(formula)
                if formula is not None:
                    yield equation, formula
