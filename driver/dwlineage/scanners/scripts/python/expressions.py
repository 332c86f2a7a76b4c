"""Evaluates expressions as far as the program's own text allows."""

import ast
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from dwlineage.scanners.scripts.findings import SECRET_NAME
from dwlineage.scanners.scripts.paths import MAX_TURNS, Choice, Paths
from dwlineage.scanners.scripts.python.library import Libraries
from dwlineage.scanners.scripts.python.lines import Lines
from dwlineage.scanners.scripts.python.operators import operate, truth
from dwlineage.scanners.scripts.python.strings import fill, formatted, percent
from dwlineage.scanners.scripts.python.values import (
    Call,
    Class,
    Function,
    Instance,
    Module,
    Partial,
    Perhaps,
    Scope,
    Unknown,
    as_key,
    as_string,
    by_name,
    fetches_in,
    iterated,
    last_word,
    made_of,
    supplied,
)
from dwlineage.strings.built import Built, either

Reader = Callable[[ast.expr], object]  # `value` or `open_value`
LENDER = "lender"  # With the key of a parameter, it leads to that of the caller's variable.
_ADDS = Built | Unknown  # as strings, whatever is in them
_CONTINUED_STRING = re.compile(r"""["']{3}\\$""")


class Evaluator(ABC):
    def __init__(self, paths: Paths, lines: Lines, variables: Mapping[str, str]) -> None:
        self.paths, self.scope = paths, Scope("module")
        self.star_imports: list[str] = []
        # For a module's scope, those of the source's modules from which it imports all names.
        self.star_scopes: dict[Scope, list[Scope]] = {}
        self.libraries = Libraries()
        self.variables, self.lines = variables, lines

    @abstractmethod
    def results(self, callee: Function | Class, call: Call) -> object:
        """Follows a call of the program's own function or class. It may give a `Choice`."""

    @abstractmethod
    def imported(self, module: Module, name: str, line: int) -> object:
        """The value of a name in a module."""

    def invoke(self, callee: Function | Class, call: Call) -> object:
        return self.paths.chosen(self.results(callee, call))

    def operate(self, operator: ast.AST, line: int, *operands: object) -> object:
        if isinstance(operator, ast.Mod) and isinstance(operands[0], Built):
            return percent(self.paths.plain(operands[0]), operands[1])
        if not (isinstance(operator, ast.Add) and all(isinstance(it, _ADDS) for it in operands)):
            operands = tuple(map(self.paths.pick, operands))
        answer = self.libraries.operator(operator, operands, line)
        return made_of(operate(operator, operands, line), operands) if answer is None else answer

    def value(self, node: ast.expr | None) -> object:
        return self.paths.pick(self.open_value(node))

    def outcome(self, node: ast.expr | None) -> object:
        """As `open_value`, but the results of a call stay a `Choice`.

        To decide among them here would follow the function again for each, at every depth of calls.
        """
        return self._call(node) if isinstance(node, ast.Call) else self.open_value(node)

    def open_value(self, node: ast.expr | None) -> object:
        """As `value`, but a string keeps its choices, so that adding to it multiplies nothing."""
        self.paths.spend()
        match node:  # The commonest go first.
            case ast.Name():
                return self._variable(node.id, node.lineno)
            case ast.Call():
                return self.paths.chosen(self._call(node))
            case None:
                return None
            case ast.Constant(value=str() as text):
                return Built.at(text, self._first_line(node))
            case ast.Constant(value=None | int() | float() as number):
                return Unknown("value") if number and not abs(number) < 1e30 else number
            case ast.JoinedStr():
                return fill(map(self._part, node.values), self._first_line(node))
            case ast.Attribute():
                return self.attribute(self.value(node.value), node.attr, node.lineno)
            case ast.Subscript():
                return self._item(self.value(node.value), self.value(node.slice), node)
            case ast.Slice():
                return slice(*map(self.value, (node.lower, node.upper, node.step)))
            case ast.Tuple() | ast.List() | ast.Set():
                return self._spread(node.elts, self.value)
            case ast.Dict():
                return self._dict(node)
            case ast.BinOp():
                return self._binary(node)
            case ast.UnaryOp():
                return self.operate(node.op, node.lineno, self.value(node.operand))
            case ast.Compare(ops=[operator], comparators=[right]):
                return self.operate(operator, node.lineno, self.value(node.left), self.value(right))
            case ast.BoolOp():
                return self._boolean(node)
            case ast.IfExp():
                known = truth(self.value(node.test))
                if known is not None:
                    return self.open_value(node.body if known else node.orelse)
                arms = [self.open_value(node.body), self.open_value(node.orelse)]
                return self.paths.chosen(self.one_of(node, arms))
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                rows = self._rows(node.generators, node.elt)
                return type(rows)(item for (item,) in rows)
            case ast.DictComp():
                pairs = self._rows(node.generators, node.key, node.value)
                return {as_key(key): value for key, value in pairs}
            case ast.Lambda():
                return Function(node, self.scope)
            case ast.NamedExpr():
                self.assign(node.target, value := self.value(node.value))
                return value
            case ast.Await() | ast.Starred():
                return self.value(node.value)
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.value(child)
        return Unknown("value")

    def one_of(self, site: Hashable, values: Sequence[object]) -> object:
        distinct = [value for index, value in enumerate(values) if value not in values[:index]]
        if all(isinstance(value, Unknown) for value in distinct) or len(distinct) == 1:
            return made_of(distinct[0], *distinct[1:]) if distinct else None
        if (longest := _longest_of_unknowns(distinct)) is not None:
            return longest
        branch = (site, self.paths.context)
        texts = [value for value in distinct if isinstance(value, Built)]
        if len(texts) == len(distinct):
            return either(branch, texts)
        return Choice(branch, tuple(distinct))

    def named(self, name: str, value: object, line: int) -> object:
        """An unknown value goes by the name of the variable that holds it."""
        if isinstance(value, Built) and SECRET_NAME.search(name):
            return Unknown(name)
        if isinstance(value, Unknown) and value.origin != "os.environ[]":
            given = supplied(name, self.variables, line)
            return replace(value, name=name) if isinstance(given, Unknown) else given
        return value

    def assign(self, target: ast.expr, value: object) -> None:
        match target:
            case ast.Name():
                self.paths.set(self.key(target.id), self.named(target.id, value, target.lineno))
            case ast.Attribute():
                if isinstance(owner := self.value(target.value), Instance):
                    value = self.named(target.attr, value, target.lineno)
                    self.paths.set((owner.key, target.attr), value)
            case ast.Subscript():
                owner, key = self.value(target.value), self.value(target.slice)
                call = Call("__setitem__", target.lineno, (key, self.paths.pick(value)))
                self._change(target.value, owner, call)
            case ast.Tuple() | ast.List():
                fits = isinstance(value, tuple) and len(value) == len(target.elts)
                for index, part in enumerate(target.elts):
                    is_known = fits or fetches_in(value)
                    self.assign(part, self._item(value, index, part) if is_known else Unknown(""))
            case ast.Starred():
                self.assign(target.value, Unknown(""))

    def key(self, name: str) -> Hashable:
        is_global = (self.scope.key, "global", name) in self.paths
        return ((self.scope.outermost if is_global else self.scope).key, name)

    def _change(self, target: ast.expr, receiver: object, call: Call) -> bool:
        """Whether the method changes its object in place. Callers that passed it see that too."""
        value = self.libraries.changed(receiver, call)
        if value is None:
            return False
        if not (key := self.holder(target)):
            self.assign(target, value)
        while key:
            self.paths.set(key, value)
            lender = self.paths.get((key, LENDER))
            key = lender if lender and self.paths.get(lender) is receiver else None
        return True

    def attribute(self, owner: object, name: str, line: int) -> object:
        if isinstance(owner, Instance) and (owner.key, name) in self.paths:
            return self.paths.get_open((owner.key, name))
        if isinstance(owner, Instance | Class):
            return self.member(owner, name, line)
        if isinstance(owner, Module):
            return self.imported(owner, name, line)
        if (value := self.libraries.attribute(owner, name, line)) is not None:
            return value
        if isinstance(owner, Unknown):
            return made_of(supplied(name, self.variables, line, owner.reach(name)), owner)
        return Unknown(name)

    def member(self, owner: Instance | Class, name: str, line: int, skip: int = 0) -> object:
        classes = [owner.of if isinstance(owner, Instance) else owner]
        for index, one in enumerate(classes):
            self.paths.spend()
            if index >= skip and (one.scope.key, name) in self.paths:
                value = self.paths.get((one.scope.key, name))
                if not isinstance(value, Function):
                    return value
                marks = decorators(value.node)
                if "staticmethod" in marks or (owner is classes[0] and "classmethod" not in marks):
                    return value
                method = replace(value, receiver=classes[0] if "classmethod" in marks else owner)
                if marks & {"property", "cached_property"}:
                    return self.invoke(method, Call(name, line, site=(name, line)))
                return method
            classes.extend(one.bases)
        return supplied(name, self.variables, line, name)

    def holder(self, node: ast.expr) -> Hashable:
        return self.find(node.id, self.scope) if isinstance(node, ast.Name) else None

    def find(self, name: str, scope: Scope) -> Hashable:
        """The key of the variable that a name means there, or None."""
        while (scope.key, name) not in self.paths:
            if scope.parent is None:
                keys = ((each.key, name) for each in reversed(self.star_scopes.get(scope, ())))
                return next((key for key in keys if key in self.paths), None)
            scope = scope.parent
        return scope.key, name

    def _variable(self, name: str, line: int) -> object:
        if key := self.find(name, self.scope):
            return self.paths.get_open(key)
        for module in self.star_imports:
            if value := self.libraries.exported(module, name):
                return value
        return supplied(name, self.variables, line, name)

    def _first_line(self, node: ast.expr) -> int:
        line = self.lines.text(node.lineno)
        continued = node.end_lineno != node.lineno and _CONTINUED_STRING.search(line[-4:])
        return node.lineno + bool(continued)

    def _part(self, node: ast.expr) -> str | Built:
        if not isinstance(node, ast.FormattedValue):
            return as_string(self.value(node))
        spec = as_string(self.value(node.format_spec)) if node.format_spec else ""
        value = self.open_value(node.value)
        return formatted(value, spec, node.conversion == ord("r"), node.lineno)

    def _binary(self, node: ast.BinOp) -> object:
        # A statement joined from hundreds of strings would otherwise exhaust the stack.
        chain = [node]
        while isinstance(chain[-1].left, ast.BinOp):
            chain.append(chain[-1].left)
        value = self.open_value(chain[-1].left)
        for link in reversed(chain):
            is_format = isinstance(link.op, ast.Mod) and isinstance(value, Built)
            if is_format and isinstance(link.right, ast.Tuple):
                right: object = self._spread(link.right.elts, self.open_value)
            else:
                right = self.open_value(link.right)
            value = self.operate(link.op, link.lineno, value, right)
        return value

    def _boolean(self, node: ast.BoolOp) -> object:
        decisive, doubtful = isinstance(node.op, ast.Or), list[object]()
        for operand in node.values:
            value = self.value(operand)
            doubtful += [value] if truth(value) is None else []
            if truth(value) is decisive:
                break
        if decisive and doubtful and fetches_in(doubtful[0]):  # `latest or "1900-01-01"`
            return made_of(doubtful[0], *doubtful)
        is_sure = not doubtful or truth(value) is decisive or isinstance(value, Built)
        return value if is_sure else made_of(Unknown("value"), *doubtful)

    def _spread(self, nodes: list[ast.expr], read: Reader) -> tuple[object, ...]:
        values: list[object] = []
        for node in nodes:
            value = read(node)
            items = iterated(value) if isinstance(node, ast.Starred) else None
            self.paths.spend(len(items or ()))
            values.extend((value,) if items is None else items)
        return tuple(values)

    def _dict(self, node: ast.Dict) -> dict[Hashable, object]:
        entries: dict[Hashable, object] = {}
        for key, item in zip(node.keys, node.values, strict=True):
            value = self.value(item)
            if key is not None:
                name = as_key(self.value(key))
                is_secret = SECRET_NAME.search(as_string(name))
                entries[name] = Unknown("password") if is_secret else value
            elif isinstance(value, dict):
                entries |= value
        return entries

    def _item(self, owner: object, key: object, node: ast.expr) -> object:
        match owner, key:
            case (dict() as entries, _) if as_key(key) in entries:
                return entries[as_key(key)]
            case (dict() as entries, Unknown()) if entries:
                # Keyed by the dict's keys, so that lookups with one unknown key agree.
                choice = Choice((key, tuple(entries), self.paths.context), tuple(entries.values()))
                return self.paths.pick(choice)
            case (tuple() as items, int() as index) if -len(items) <= index < len(items):
                return items[index]
            case (tuple() | Built(), slice(start=int() | None, stop=int() | None, step=None)):
                assert isinstance(key, slice)
                if isinstance(owner, tuple):
                    return owner[key]
                if isinstance(owner, Built) and (owner.known or " " in owner.value):
                    return owner.cut(key.start or 0, key.stop)
            case (Unknown(origin="sys.argv"), int()):
                return supplied(str(key), self.variables, node.lineno)
            case (Unknown(origin=origin), Built(value=name)) if type(owner) is Unknown:
                return made_of(supplied(name, self.variables, node.lineno, f"{origin}[]"), owner)
        call = Call("__getitem__", node.lineno, (key,))
        if (value := self.libraries.method(owner, call)) is not None:
            return value
        return made_of(Unknown(owner.name if isinstance(owner, Unknown) else as_string(key)), owner)

    def items(self, collection: object) -> tuple[object, ...]:
        """What a loop goes over: one unknown item when the collection is not known."""
        items = iterated(collection) or (
            self.libraries.item(collection) or made_of(Unknown("item"), collection),
        )
        self.paths.truncated |= len(items) > MAX_TURNS
        return items[:MAX_TURNS]

    def _rows(self, loops: list[ast.comprehension], *parts: ast.expr) -> tuple[Any, ...]:
        if not loops:
            return (list(map(self.value, parts)),)
        loop, rows = loops[0], list[object]()
        collection = self.value(loop.iter)
        is_sure = not isinstance(collection, Perhaps)
        for turn, item in enumerate(self.items(collection)):
            self.assign(loop.target, item)
            with self.paths.inside((loop, turn)):
                outcomes = [truth(self.value(test)) for test in loop.ifs]
                if False not in outcomes:
                    rows += (inner := self._rows(loops[1:], *parts))
                    is_sure &= None not in outcomes and not isinstance(inner, Perhaps)
        return tuple(rows) if is_sure else Perhaps(rows)

    def _call(self, node: ast.Call) -> object:
        # Taken apart in a loop, since a chain of DataFrame steps can be deeper than the stack.
        chain = [node]
        while isinstance(f := chain[-1].func, ast.Attribute) and isinstance(f.value, ast.Call):
            chain.append(f.value)
        function = chain[-1].func
        value = self.value(function.value if isinstance(function, ast.Attribute) else function)
        for link in reversed(chain):
            value = self._apply(link, self.paths.pick(value))
        return value

    def arguments(self, node: ast.Call, name: str, line: int, is_open: bool = False) -> Call:
        read = self.open_value if is_open else self.value
        args, keywords = self._spread(node.args, read), {}
        for keyword in node.keywords:
            value = read(keyword.value)
            keywords.update({keyword.arg: value} if keyword.arg else by_name(value))
        return Call(name, line, args, keywords, node)

    def _apply(self, node: ast.Call, subject: object) -> object:
        """`subject` is the receiver of a method, else the function."""
        function = node.func
        if not isinstance(function, ast.Attribute):
            name = function.id if isinstance(function, ast.Name) else "function"
            return self._call_node(subject, node, name, node.lineno)
        name, line = function.attr, function.end_lineno or node.lineno
        if isinstance(subject, Instance | Class | Module):
            return self._call_node(self.attribute(subject, name, line), node, name, line)
        own = self._variable("self", line) if subject == Unknown("super", "super") else None
        if isinstance(own, Instance):
            return self._call_node(self.member(own, name, line, skip=1), node, name, line)
        call = self.arguments(node, name, line, isinstance(subject, Built) and name == "format")
        if isinstance(subject, dict) and call.name == "get":
            key = call.argument(0)
            found = isinstance(key, Unknown) or as_key(key) in subject or len(call.args) < 2
            return self._item(subject, key, node) if found else call.args[1]
        return None if self._change(function.value, subject, call) else self._method(subject, call)

    def _call_node(self, callee: object, node: ast.Call, name: str, line: int) -> object:
        call = self.arguments(node, name, line, is_open=isinstance(callee, Function))
        return self._call_value(callee, call)

    def _method(self, receiver: object, call: Call) -> object:
        if (value := self.libraries.method(receiver, call)) is not None:
            return value
        if not isinstance(receiver, Unknown):
            return made_of(Unknown(call.name), receiver)
        callee = Unknown(call.name, receiver.reach(call.name), receiver.fetches)
        return self._call_value(callee, replace(call, receiver=receiver.name))

    def _call_value(self, callee: object, call: Call) -> object:
        origin = callee.origin if isinstance(callee, Unknown) else ""
        if origin in ("locals", "globals", "vars"):
            fields = sorted(self.lines.format_fields)
            keys = {name: key for name in fields if (key := self.find(name, self.scope))}
            return {Built.at(name, call.line): self.paths.get(key) for name, key in keys.items()}
        first, items = call.argument(0), iterated(call.argument(1))
        if origin == "functools.partial" and isinstance(first, Function):
            return Partial(first, call)
        if isinstance(callee, Partial):
            args, keywords = callee.given.args[1:], callee.given.keywords | call.keywords
            return self.results(
                callee.function, replace(call, args=(*args, *call.args), keywords=keywords)
            )
        if call.name == "map" and isinstance(first, Function | Partial) and len(call.args) == 2:
            turns = enumerate(self.items(call.args[1]))
            calls = (replace(call, name="item", args=(it,), site=(call.site, n)) for n, it in turns)
            return tuple(self.paths.pick(self._call_value(first, each)) for each in calls)
        if origin == "functools.reduce" and isinstance(first, Function | Unknown) and items:
            result, *rest = (*call.args[2:], *items)
            for turn, item in enumerate(rest):
                if isinstance(first, Function):
                    step = replace(call, args=(result, item), site=(call.site, turn))
                    result = self.paths.pick(self.invoke(first, step))
                else:
                    result = self._method(result, Call(first.name, call.line, (item,)))
            return result
        call = replace(call, name=last_word(origin) or call.name)
        if (value := self.libraries.call(callee, call)) is not None:
            return value
        if isinstance(callee, Function | Class):
            return self.results(callee, call)
        result = Unknown(call.name, origin)
        return result if origin == "len" else made_of(result, callee, *call.values)


def _longest_of_unknowns(values: list[object]) -> Perhaps | None:
    """Lists that differ only in how many unknown items they hold are not worth telling apart."""
    lists = [each for each in values if isinstance(each, tuple) and each]
    longest = max(lists, key=len, default=())
    are_alike = len(lists) == len(values) and all(it == longest[: len(it)] for it in lists)
    is_unknown = all(isinstance(item, Unknown) for item in longest)
    return Perhaps(longest) if are_alike and is_unknown else None


def decorators(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> set[str]:
    marks = [] if isinstance(node, ast.Lambda) else node.decorator_list
    names = (mark.func if isinstance(mark, ast.Call) else mark for mark in marks)
    return set(map(last_name, names))


def last_name(node: ast.expr) -> str:
    """`c` of `a.b.c`. It is empty for what is no name."""
    return getattr(node, "attr", getattr(node, "id", ""))
