"""Python's operators, on values that may be partly unknown."""

import ast
from operator import ge, gt, le, lt

from dwlineage.scanners.scripts.paths import MAX_TURNS
from dwlineage.scanners.scripts.python.values import Instance, Perhaps, Unknown, as_text
from dwlineage.strings.built import Built, concat

_MAX_NUMBER = 10**18
_ORDERS = {ast.Lt: lt, ast.LtE: le, ast.Gt: gt, ast.GtE: ge}


def truth(value: object) -> bool | None:
    if isinstance(value, Built):
        return bool(value.value) if value.known else None
    if isinstance(value, tuple | dict):
        # An empty collection may have been filled in a way that was not followed.
        return True if value and not isinstance(value, Perhaps) else None
    return None if isinstance(value, Unknown | Instance) else bool(value)


def operate(operator: ast.AST, operands: tuple[object, ...], line: int) -> object:
    if isinstance(operator, ast.unaryop):
        return _unary(operator, *operands)
    left, right = operands
    if isinstance(operator, ast.cmpop):
        return _compare(operator, left, right)
    match operator, left, right:
        case (ast.Add(), tuple() as head, tuple() as tail) if len(head + tail) <= MAX_TURNS:
            return head + tail
        case (ast.Add(), tuple() as head, Unknown()):
            return (*head, right)
        case (ast.Add(), Unknown(), tuple() as tail):
            return (left, *tail)
        case (ast.Add(), Built(), _) | (ast.Add(), _, Built()):
            return concat([as_text(left, line), as_text(right, line)])
        case (ast.Div(), Built(), _) | (ast.Div(), _, Built()):
            return concat([as_text(left, line), as_text(right, line)], "/")
        case (ast.Add() | ast.Sub(), int() as a, int() as b) if abs(a) + abs(b) < _MAX_NUMBER:
            return a + b if isinstance(operator, ast.Add) else a - b
        case (ast.Mult(), tuple() as items, int() as times) if 0 <= len(items) * times <= MAX_TURNS:
            return items * min(max(times, 0), MAX_TURNS)
        case (ast.Mult(), Built() as text, int() as times) if 0 <= times <= MAX_TURNS:
            return concat([text] * times)
        case (ast.Mult(), tuple() | Built(), Unknown()):
            return left
        case (ast.BitOr(), dict() as base, dict() as extra):
            return base | extra
    return left if isinstance(left, Unknown) else Unknown("value")


def _compare(operator: ast.cmpop, left: object, right: object) -> object:
    if type(operator) in _ORDERS and isinstance(left, int) and isinstance(right, int):
        return _ORDERS[type(operator)](left, right)
    if isinstance(operator, ast.In | ast.NotIn) and isinstance(right, Built):
        if isinstance(left, Built) and left.known and right.known:
            return (left.value in right.value) == isinstance(operator, ast.In)
    elif isinstance(operator, ast.In | ast.NotIn) and isinstance(right, tuple | dict):
        if truth(right) and _is_constant(left) and all(map(_is_constant, right)):
            return (left in tuple(right)) == isinstance(operator, ast.In)
    elif isinstance(operator, ast.Eq | ast.Is | ast.NotEq | ast.IsNot):
        if _is_constant(left) and _is_constant(right):
            return (left == right) == isinstance(operator, ast.Eq | ast.Is)
        if right is None and not isinstance(left, Unknown):
            return isinstance(operator, ast.NotEq | ast.IsNot)
    return Unknown("test")


def _unary(operator: ast.unaryop, value: object) -> object:
    if isinstance(operator, ast.Not) and (known := truth(value)) is not None:
        return not known
    if isinstance(operator, ast.USub) and isinstance(value, int | float):
        return -value
    return Unknown("value")


def _is_constant(value: object) -> bool:
    return value.known if isinstance(value, Built) else value is None or isinstance(value, int)
