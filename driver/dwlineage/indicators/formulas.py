"""A formula's text to algebra, and algebra to SQL. The text is never evaluated."""

import ast
import math
import re

import sympy

from dwlineage.errors import LineageError
from dwlineage.indicators.model import NAME

_LONGEST, _HIGHEST_POWER = 2000, 9
_WORD = re.compile(rf"(?<![\w.]){NAME.pattern}")


def parse(indicator: str, text: str) -> sympy.Expr:
    line = " ".join(text.split())
    names: list[str] = []

    def numbered(word: re.Match[str]) -> str:
        """So that an indicator may be called `yield` or `return`."""
        names.append(word[0].lower())
        return f"_{len(names) - 1}"

    try:
        if len(line) > _LONGEST:
            raise ValueError(f"it is longer than {_LONGEST} characters")
        if stray := re.search(r"[^\w .+\-*/^()]", line):
            raise ValueError(f"{stray[0]} is not one of + - * / ^ ( )")
        tree = ast.parse(_WORD.sub(numbered, line).replace("^", "**"), mode="eval")
        expression = _algebra(tree.body, names)
        if is_undefined(expression):
            raise ValueError("it divides by zero")
        if not expression.free_symbols:
            raise ValueError("it depends on no indicator")
        return expression
    except (SyntaxError, RecursionError, MemoryError):
        reason = "it does not parse"
    except ValueError as error:
        reason = str(error)
    raise LineageError(f"the formula of {indicator}, {line[:200]!r}: {reason}")


def is_undefined(expression: sympy.Expr) -> bool:
    return bool(expression.has(sympy.zoo, sympy.nan))


def _algebra(node: ast.expr, names: list[str], in_power: bool = False) -> sympy.Expr:
    def inner(child: ast.expr) -> sympy.Expr:
        return _algebra(child, names, in_power)

    match node:
        case ast.Name(id=name) if name[1:].isdecimal():
            return sympy.Symbol(names[int(name[1:])])
        case ast.Constant(value=int(number)):
            return sympy.Integer(number)
        case ast.Constant(value=float(number)) if math.isfinite(number):
            return sympy.Rational(repr(number))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -inner(operand)
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return inner(operand)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return inner(left) + inner(right)
        case ast.BinOp(left=left, op=ast.Sub(), right=right):
            return inner(left) - inner(right)
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            return inner(left) * inner(right)
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            return inner(left) / inner(right)
        case ast.BinOp(left=left, op=ast.Pow(), right=ast.Constant(value=int(power))) if (
            power <= _HIGHEST_POWER and not in_power
        ):
            return _algebra(left, names, True) ** power
        case ast.BinOp(op=ast.Pow()):
            raise ValueError(f"a power must be a whole number to {_HIGHEST_POWER}, and not nested")
    raise ValueError("it may only hold indicators, numbers and + - * / ^ ( )")


def measures_of(expression: sympy.Expr) -> list[str]:
    return sorted(symbol.name for symbol in expression.free_symbols)


def sql_template(expression: sympy.Expr) -> str:
    """For PostgreSQL's format(), given `measures_of` as numerics. Division by zero gives NULL."""
    places = {name: place for place, name in enumerate(measures_of(expression), 1)}

    def factor(part: sympy.Expr) -> str:
        return f"({written(part)})" if part.is_Add else written(part)

    def written(part: sympy.Expr) -> str:
        if part.is_Symbol:
            return f"%{places[part.name]}$s"
        if part.is_Integer:
            return str(part)
        if part.is_Rational:
            return f"{part.p}.0 / {part.q}"
        if part.is_Add:
            return " + ".join(map(written, part.as_ordered_terms())).replace("+ -", "- ")
        above, below = sympy.fraction(part)
        if below != 1:
            return f"{factor(above)} / nullif({written(below)}, 0)"
        if part.is_Pow:
            return f"power({written(part.base)}, {part.exp})"
        return " * ".join(map(factor, part.as_ordered_factors()))

    return written(expression)
