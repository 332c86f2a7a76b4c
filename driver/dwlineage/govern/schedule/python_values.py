"""Follow a Python file's plain values and control flow, without running it.

Whatever is not plain is None. A subclass gives meaning to calls, `with` blocks and shifts.
"""

from __future__ import annotations

import ast
import re
from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from dwlineage.errors import UnreadableError

MAX_STEPS = 1_000_000
MAX_CALL_DEPTH = 20
MAX_SIZE = 1 << 20
HOLE = "${value}"

Names = ChainMap[str, Any]


@dataclass(frozen=True)
class Function:
    node: ast.FunctionDef
    names: Names


def _sized(value: Any) -> Any:
    return value if len(value) <= MAX_SIZE else None


def _text(value: object) -> str:
    return str(value) if isinstance(value, (str, int)) else HOLE


def _listed(value: object) -> list[Any] | None:
    return list(value) if isinstance(value, (list, dict)) else None


def _built_in(name: str, owner: Any, given: list[Any], named: dict[str, Any]) -> Any:
    match name, owner, given:
        case "range", None, _ if all(isinstance(each, int) for each in given):
            return list(range(*given)[:10_000])
        case "list" | "tuple" | "sorted", None, [list() | dict() as items]:
            return list(items)
        case "enumerate" | "zip", None, _ if all(isinstance(each, list) for each in given):
            return list(map(list, enumerate(given[0]) if name == "enumerate" else zip(*given)))  # noqa: B905
        case "len", None, [list() as items]:
            return len(items)
        case "keys" | "values", dict(), []:
            return list(getattr(owner, name)())
        case "items", dict(), []:
            return list(map(list, owner.items()))
        case "get", dict(), [str() as key, *default]:
            return owner.get(key, *default)
        case "append" | "extend", list(), [item] if len(owner) < MAX_SIZE:
            owner.extend([item] if name == "append" else _listed(item) or [None])
        case "lower" | "upper" | "strip", str(), []:
            return getattr(owner, name)()
        case "replace", str(), [str() as old, str() as new] if len(owner) * len(new) < MAX_SIZE:
            return owner.replace(old, new)
        case "format", str(), _:
            values = iter(given)
            return _sized(
                re.sub(
                    r"(?<!\{)\{(\w*)\}(?!\})",
                    lambda hole: _text(named.get(hole[1]) if hole[1] else next(values, None)),
                    owner,
                )
            )
        case "dedent" | "str", _, [text]:
            return _text(text)
    return None


class Evaluator:
    def __init__(self) -> None:
        self._steps = self._depth = 0
        self._returned: Any = None

    # For subclasses

    def call(
        self, name: str, owner: Any, given: list[Any], named: dict[str, Any], line: int
    ) -> Any:
        with suppress(TypeError, ValueError, IndexError):
            return _built_in(name, owner, given, named)

    def shift(self, earlier: Any, later: Any, line: int) -> None:
        """`earlier >> later`."""

    @contextmanager
    def inside(self, manager: Any) -> Iterator[None]:
        yield

    def define(self, function: Function) -> Any:
        return function

    # Statements

    def run(self, body: list[ast.stmt], names: Names) -> None:
        for node in body:
            match node:
                case ast.Assign(targets, value):
                    result = self.value(value, names)
                    for target in targets:
                        self._bind(target, result, names)
                case ast.AnnAssign(target, _, ast.expr() as value):
                    self._bind(target, self.value(value, names), names)
                case ast.AugAssign(ast.Name() as target, operator, value):
                    joined = ast.copy_location(ast.BinOp(target, operator, value), node)
                    self._bind(target, self.value(joined, names), names)
                case ast.Expr(value):
                    self.value(value, names)
                case ast.Return(ast.expr() as value):
                    self._returned = self.value(value, names)
                case ast.FunctionDef():
                    names[node.name] = self.define(Function(node, names))
                case ast.With():
                    self._with(node.items, node.body, names)
                case ast.For(target, items):
                    for item in self._rounds(items, names):
                        self._bind(target, item, names)
                        self.run(node.body, names)
                case ast.If(test):
                    holds = self._holds(test, names)
                    self.run(node.body if holds is not False else [], names)
                    self.run(node.orelse if holds is not True else [], names)
                case ast.Try() | ast.While():
                    self.run(node.body + node.orelse, names)

    def _rounds(self, items: ast.expr, names: Names) -> list[Any]:
        """A loop over what is not known runs once."""
        known = _listed(self.value(items, names))
        return [None] if known is None else known

    def _holds(self, test: ast.expr, names: Names) -> bool | None:
        match test:
            case ast.Compare(left, [operator], [right]):
                one, other = self.value(left, names), self.value(right, names)
                if isinstance(operator, (ast.Is, ast.IsNot)) and one is not None:
                    return (one is other) == isinstance(operator, ast.Is)
                if isinstance(one, (str, int)) and type(one) is type(other):
                    order = (one > other) - (one < other)  # type: ignore[operator]
                    wanted = {ast.Eq: [0], ast.NotEq: [-1, 1], ast.Gt: [1], ast.Lt: [-1]}
                    return order in wanted[type(operator)] if type(operator) in wanted else None
                return None
        value = self.value(test, names)
        return None if value is None else bool(value)

    def _with(self, items: list[ast.withitem], body: list[ast.stmt], names: Names) -> None:
        if not items:
            self.run(body, names)
            return
        manager = self.value(items[0].context_expr, names)
        if items[0].optional_vars:
            self._bind(items[0].optional_vars, manager, names)
        with self.inside(manager):
            self._with(items[1:], body, names)

    def _bind(self, target: ast.expr, value: Any, names: Names) -> None:
        match target:
            case ast.Name(name):
                names[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                fits = isinstance(value, list) and len(value) == len(parts)
                for place, part in enumerate(parts):
                    self._bind(part, value[place] if fits else None, names)
            case ast.Subscript(owner, index):
                held, key = self.value(owner, names), self.value(index, names)
                if isinstance(held, dict) and isinstance(key, (str, int)):
                    held[key] = value

    def arguments(self, function: Function, given: list[Any], named: dict[str, Any]) -> Names:
        taken = function.node.args
        order = [each.arg for each in taken.posonlyargs + taken.args]
        defaults = (self.value(each, function.names) for each in reversed(taken.defaults))
        names = dict.fromkeys(order) | dict(zip(reversed(order), defaults, strict=False))
        return function.names.new_child(names | dict(zip(order, given, strict=False)) | named)

    def invoke(self, function: Function, given: list[Any], named: dict[str, Any]) -> Any:
        if self._depth >= MAX_CALL_DEPTH:
            return None
        outer, self._returned = self._returned, None
        self._depth += 1
        self.run(function.node.body, self.arguments(function, given, named))
        self._depth -= 1
        result, self._returned = self._returned, outer
        return result

    # Expressions

    def value(self, node: ast.expr, names: Names) -> Any:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise UnreadableError(f"the file takes more than {MAX_STEPS:,} steps", node.lineno)
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return names.get(name)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return self._values(items, names)
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                found = ((k and self.value(k, names), self.value(v, names)) for k, v in pairs)
                return {key: value for key, value in found if isinstance(key, (str, int))}
            case ast.JoinedStr(parts):
                return _sized("".join(_text(self.value(part, names)) for part in parts))
            case ast.FormattedValue(value) | ast.NamedExpr(_, value):
                result = self.value(value, names)
                self._bind(getattr(node, "target", node), result, names)
                return result
            case ast.UnaryOp(ast.USub(), ast.Constant(int() as number)):
                return -number
            case ast.BinOp(left, operator, right):
                return self._operation(self.value(left, names), operator, right, names)
            case ast.Subscript(owner, index):
                with suppress(TypeError, LookupError, ValueError):
                    return self.value(owner, names)[self.value(index, names)]
            case ast.Slice(lower, upper, step):
                return slice(*(each and self.value(each, names) for each in (lower, upper, step)))
            case ast.Attribute(owner, "output"):
                return self.value(owner, names)
            case ast.ListComp(_, [loop]) | ast.DictComp(_, _, [loop]):
                return self._comprehension(node, loop, names.new_child())
            case ast.Call():
                return self._call(node, names)
        return None

    def _values(self, nodes: list[ast.expr], names: Names) -> list[Any]:
        found: list[Any] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                found += self._rounds(node.value, names)[: MAX_SIZE - len(found)]
            else:
                found.append(self.value(node, names))
        return found

    def _operation(self, left: Any, operator: ast.operator, node: ast.expr, names: Names) -> Any:
        right = self.value(node, names)
        if isinstance(operator, (ast.RShift, ast.LShift)):
            earlier, later = (left, right) if isinstance(operator, ast.RShift) else (right, left)
            self.shift(earlier, later, node.lineno)
            return right
        if isinstance(left, int) and isinstance(right, int):
            return {ast.Add: left + right, ast.Sub: left - right}.get(type(operator))
        if isinstance(operator, ast.Add) and isinstance(left, list) and isinstance(right, list):
            return _sized(left + right)
        if isinstance(operator, ast.Add) and (isinstance(left, str) or isinstance(right, str)):
            return _sized(_text(left) + _text(right))
        if isinstance(operator, ast.Mod) and isinstance(left, str):
            values = iter(right if isinstance(right, list) else [right])
            return _sized(re.sub(r"%[sd]", lambda _: _text(next(values, None)), left))
        return None

    def _comprehension(self, node: ast.expr, loop: ast.comprehension, names: Names) -> Any:
        parts = [getattr(node, part) for part in ("elt", "key", "value") if hasattr(node, part)]
        rows = []
        for item in self._rounds(loop.iter, names):
            self._bind(loop.target, item, names)
            if all(self._holds(test, names) is not False for test in loop.ifs):
                rows.append([self.value(part, names) for part in parts])
        if isinstance(node, ast.ListComp):
            return [row[0] for row in rows]
        return {key: value for key, value in rows if isinstance(key, (str, int))}

    def _call(self, node: ast.Call, names: Names) -> Any:
        if isinstance(node.func, ast.Attribute):
            name, owner = node.func.attr, self.value(node.func.value, names)
        else:
            name, owner = "", self.value(node.func, names)
            name = getattr(node.func, "id", "") if owner is None else ""
        given = self._values(node.args, names)
        named: dict[str, Any] = {}
        for each in node.keywords:
            value = self.value(each.value, names)
            named |= {each.arg: value} if each.arg else value if isinstance(value, dict) else {}
        if isinstance(owner, Function) and not name:
            return self.invoke(owner, given, named)
        return self.call(name, owner, given, named, node.lineno)
