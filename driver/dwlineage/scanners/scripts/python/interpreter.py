"""Follows a program's statements and its own functions, without running anything."""

import ast
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from functools import lru_cache, partial
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import astuple, replace

from dwlineage.dialects import words
from dwlineage.scanners.scripts.paths import Leave, Paths
from dwlineage.scanners.scripts.python.expressions import LENDER, Evaluator, decorators, last_name
from dwlineage.scanners.scripts.python.gates import Gates
from dwlineage.scanners.scripts.python.modules import Modules
from dwlineage.scanners.scripts.python.operators import truth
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
    fetches_in,
    iterated,
    last_word,
)
from dwlineage.strings.built import Built

_MAX_CALL_DEPTH = 20
_MAX_IMPORT_DEPTH = 6
_REPORTING = words("print debug info warning error exception critical")
_WITHOUT_SQL = (Unknown, Instance, Class, Function, tuple, dict, int, float, type(None))


class _Return(Leave):
    """Unlike other ways to leave a block, it ends the loops around it."""


class _Active(NamedTuple):
    """A call that has not returned yet."""

    function: ast.AST
    line: int
    returned: list[object]


class Interpreter(Evaluator):
    """Set its `libraries` before running it. It raises `TooLarge` when its budget is spent."""

    def __init__(
        self,
        paths: Paths,
        modules: Modules,
        variables: Mapping[str, str],
        quietly: Callable[[], AbstractContextManager[object]] = nullcontext,
        gates: Gates | None = None,
    ) -> None:
        """`quietly` is held during an import, since the module lists its own statements."""
        super().__init__(paths, modules.lines, variables)
        self.file, self.line = "", 1  # of the code that was given to it to run
        self.used: set[tuple[str, str]] = set()  # other files, each with a function that was called
        self._modules, self._quietly = modules, quietly
        self._gates = gates or Gates()
        self._import_depth = 0
        self._packages: set[Module] = set()  # that `import a.b.c` passes through
        self._defined: dict[ast.AST, tuple[Function, Class | None]] = {}
        self._called: set[ast.AST] = set()
        self._instances: dict[ast.ClassDef, Instance] = {}
        self._calls: list[_Active] = []
        self._class: Class | None = None

    def run_module(self, module: ast.Module) -> None:
        for statement in module.body:
            with suppress(Leave):
                self._run([statement])

    def run_uncalled(self, module: ast.Module, called_elsewhere: Collection[str] = ()) -> None:
        """Follows the functions that the module defines and that nothing has called."""

        def is_left(node: ast.AST) -> bool:
            file, name = self._place_of(self._defined[node][0])
            return node not in self._called and file == self.file and name not in called_elsewhere

        mentioned = {
            last_name(node.func) for node in ast.walk(module) if isinstance(node, ast.Call)
        }
        # Callers go first, so that a helper is met with its arguments rather than without.
        while uncalled := list(filter(is_left, self._defined)):
            roots = [node for node in uncalled if getattr(node, "name", "") not in mentioned]
            for node in roots or uncalled[-1:]:
                if node not in self._called:
                    with self._gates.in_function(is_called=False):
                        self.paths.statement(partial(self._run_uncalled, *self._defined[node]))
                    self._called.add(node)

    def _place_of(self, function: Function) -> tuple[str, str]:
        """Its file, and what tells it from the others there."""
        file, line = self.lines.spot(function.node.lineno)
        return file, f"{function.name}:{line}"

    def call_if_own(self, callee: object, call: Call) -> bool:
        if isinstance(callee, Function | Partial):
            self._call_value(callee, call)
        return isinstance(callee, Function | Partial)

    def calling_line(self, line: int) -> int | None:
        lines = (line, *(each.line for each in reversed(self._calls)))
        own = next((each for each in lines if self.lines.spot(each).file == self.file), line)
        return None if own == line else own

    def results(self, callee: Function | Class, call: Call) -> object:
        site = call.site
        if isinstance(callee, Class):
            instance = Instance(callee, (site, self.paths.context, "instance"))
            self._instances.setdefault(callee.node, instance)
            if isinstance(initializer := self.member(instance, "__init__", call.line), Function):
                self.results(initializer, call)
            else:
                fields = (s.target for s in callee.node.body if isinstance(s, ast.AnnAssign))
                names = [field.id for field in fields if isinstance(field, ast.Name)]
                for name, value in (*zip(names, call.args, strict=False), *call.keywords.items()):
                    self.paths.set((instance.key, name), value)
            return instance
        node, outer = callee.node, self.scope
        if len(self._calls) > _MAX_CALL_DEPTH or any(node is it.function for it in self._calls):
            return Unknown(call.name)
        brings_sql = not all(isinstance(value, _WITHOUT_SQL) for value in call.values)
        if self.paths.tired and node in self._called and not brings_sql:
            return Unknown(call.name)
        self._called.add(node)
        if (place := self._place_of(callee))[0] != self.file and not self._import_depth:
            self.used.add(place)
        returned: list[object] = []
        self._calls.append(_Active(node, call.line, returned))
        try:
            with self.paths.inside(site), self._gates.in_function(), suppress(Leave):
                scope = Scope((node, self.paths.context), callee.scope)
                self._lend(callee, site, scope)
                self.scope = scope
                self._bind(callee, call)
                if isinstance(node, ast.Lambda):
                    return self.value(node.body)
                self._run(node.body)
        finally:
            self.scope = outer
            self._calls.pop()
        values = [value for value in returned if value is not None]
        return self.one_of(site, values) if values else Unknown(call.name)

    def _run_uncalled(self, function: Function, owner: Class | None) -> None:
        node, marks = function.node, decorators(function.node)
        if owner is not None and "staticmethod" not in marks:
            instance = self._instances.get(owner.node)
            if instance is None:
                made = self.invoke(owner, Call(owner.node.name, node.lineno, site=owner.node))
                instance = made if isinstance(made, Instance) else None
            function = replace(function, receiver=instance)
        if node not in self._called or getattr(node, "name", "") != "__init__":
            self.results(function, Call("result", node.lineno, site=node))

    def _lend(self, function: Function, site: object, scope: Scope) -> None:
        if isinstance(site, ast.Call):
            names = [each.arg for each in function.node.args.args[bool(function.receiver) :]]
            named = ((each.arg, each.value) for each in site.keywords)
            for name, argument in (*zip(names, site.args, strict=False), *named):
                self.paths.set(((scope.key, name), LENDER), self.holder(argument))

    def _bind(self, function: Function, call: Call) -> None:
        spec = function.node.args
        args = call.args if function.receiver is None else (function.receiver, *call.args)
        positional = [*spec.posonlyargs, *spec.args]
        given = dict(zip((one.arg for one in positional), args, strict=False)) | call.keywords
        defaults = (
            [None] * (len(positional) - len(spec.defaults)) + spec.defaults + spec.kw_defaults
        )
        for parameter, default in zip([*positional, *spec.kwonlyargs], defaults, strict=True):
            name = parameter.arg
            if passed := name in given:
                value = given.pop(name)
            else:
                value = self.value(default) if default else Unknown(name, name)
            # A caller's unknown keeps its name, so that it reads the same in every function.
            kept = passed and isinstance(value, Unknown)
            self.paths.set(self.key(name), value if kept else self.named(name, value, call.line))
        if spec.vararg:
            self.paths.set(
                self.key(spec.vararg.arg), tuple(map(self.paths.pick, args[len(positional) :]))
            )
        if spec.kwarg:
            extra = {Built.at(name, call.line): self.paths.pick(it) for name, it in given.items()}
            self.paths.set(self.key(spec.kwarg.arg), extra)

    def _run(self, body: list[ast.stmt]) -> None:
        for statement in body:
            if self.lines.spot(statement.lineno).file == self.file:
                self.line = statement.lineno
            self.paths.statement(partial(self._statement, statement))

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(value=ast.Yield(value=result)) if self._calls:
                self._calls[-1].returned.append(self.value(result))
            case ast.Expr(value=ast.Call() as call) if self._only_reports(call):
                pass  # To go through every variant of a message would only spend the budget.
            case ast.Expr():
                self.outcome(node.value)
            case ast.Assign():
                self.paths.with_each(self.outcome(node.value), partial(self._assign_all, node))
            case ast.AnnAssign() if node.value:
                self.paths.with_each(self.outcome(node.value), partial(self.assign, node.target))
            case ast.AugAssign():
                left, right = self.open_value(node.target), self.open_value(node.value)
                self.assign(node.target, self.operate(node.op, node.lineno, left, right))
            case ast.If():
                known = truth(tested := self.value(node.test))
                arms = [partial(self._run, node.body), partial(self._run, node.orelse)]
                with self._under(node, tested if known is None else None):
                    self.paths.branch(node, arms, None if known is None else int(not known))
            case ast.Match():
                with self._under(node, self.value(node.subject)):
                    self.paths.branch(node, [partial(self._run, case.body) for case in node.cases])
            case ast.For() | ast.AsyncFor():
                self._for(node)
            case ast.While():
                with self._under(node, self.value(node.test)), suppress(Leave):
                    self._run(node.body)
                self._run(node.orelse)
            case ast.With() | ast.AsyncWith():
                self._with(node)
            case ast.Try() | ast.TryStar():
                self._try(node)
            case ast.Return():
                self.paths.with_each(self.outcome(node.value), self._return)
            case ast.Raise() | ast.Break() | ast.Continue():
                raise Leave
            case ast.Global():
                for name in node.names:
                    self.paths.set((self.scope.key, "global", name), True)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._define_function(node)
            case ast.ClassDef():
                self._define_class(node)

    def _under(self, node: ast.stmt, tested: object) -> AbstractContextManager[object]:
        if not fetches_in(tested):
            return nullcontext()
        return self._gates.under(node, self.lines.spot(node.lineno).line)

    def _only_reports(self, call: ast.Call) -> bool:
        return _is_plain_message(call) and isinstance(self.value(call.func), Unknown)

    def _assign_all(self, node: ast.Assign, value: object) -> None:
        for target in node.targets:
            self.assign(target, value)

    def _return(self, value: object) -> None:
        if self._calls:
            self._calls[-1].returned.append(value)
        raise _Return

    def _for(self, node: ast.For | ast.AsyncFor) -> None:
        collection = self.value(node.iter)
        for turn, item in enumerate(self.items(collection)):
            self.assign(node.target, item)
            try:
                with self.paths.inside((node, turn)):
                    body = partial(self._run, node.body)
                    if isinstance(collection, Perhaps):
                        self.paths.branch(node, [body, lambda: None])
                    else:
                        body()
            except Leave as leave:
                # A collection that is not known may be empty.
                if isinstance(leave, _Return) and iterated(collection):
                    raise
        self._run(node.orelse)

    def _with(self, node: ast.With | ast.AsyncWith) -> None:
        with ExitStack() as held:
            for manager in node.items:
                value = self.value(manager.context_expr)
                for library in self.libraries.models:
                    held.enter_context(library.inside(value))
                if isinstance(value, Instance):
                    enter = self.member(value, "__enter__", node.lineno)
                    if isinstance(enter, Function):
                        value = self.invoke(enter, Call("__enter__", node.lineno, site=manager))
                if manager.optional_vars:
                    self.assign(manager.optional_vars, value)
            self._run(node.body)

    def _try(self, node: ast.Try | ast.TryStar) -> None:
        """A handler is followed for its SQL; the values after it are those of the normal way."""

        def handle(handler: ast.ExceptHandler) -> None:
            self._run(handler.body)
            raise Leave

        left = False
        try:
            self._run(node.body + node.orelse)
        except Leave:
            left = True
        if node.handlers:
            self.paths.branch(node, [lambda: None, *(partial(handle, it) for it in node.handlers)])
        self._run(node.finalbody)
        # A handler that does not leave lets the code after the statement run.
        if left and all(isinstance(h.body[-1], ast.Raise | ast.Return) for h in node.handlers):
            raise Leave

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        importer = self.lines.spot(node.lineno).file
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            if isinstance(node, ast.Import):
                origin = alias.name if alias.asname else name
                value: object = Unknown(name, origin)
                if self._modules.find(importer, alias.name):
                    value = Module(importer, origin)
                    self._packages.update(
                        accumulate(
                            alias.name.split("."), Module.child, initial=Module(importer, "")
                        )
                    )
                self.paths.set(self.key(name), value)
                continue
            module = Module(importer, node.module or "", node.level)
            if name != "*":
                value = self.imported(module, alias.name, node.lineno)
                self.paths.set(self.key(name), self.named(name, value, node.lineno))
            elif scope := self._scope_of(module):
                known = self.star_scopes.get(self.scope, [])
                more = (*self.star_scopes.get(scope, ()), scope)
                self.star_scopes[self.scope] = list(dict.fromkeys([*known, *more]))
            else:
                self.star_imports.append(module.name)

    def imported(self, module: Module, name: str, line: int) -> object:
        if (scope := self._scope_of(module)) and (key := self.find(name, scope)):
            return self.paths.get_open(key)
        child = module.child(name)
        is_module = child in self._packages or self._modules.find(*astuple(child))
        return child if is_module else Unknown(name, child.name)

    def _scope_of(self, module: Module) -> Scope | None:
        """Follows one of the source's own modules when it is first needed. None for any other."""
        file = self._modules.find(*astuple(module))
        if not file or file == self.file:
            return None
        scope = Scope(("module", file))
        if scope.key in self.paths:
            return scope
        if self._import_depth >= _MAX_IMPORT_DEPTH or self.paths.tired:
            return None
        self.paths.set(scope.key, True)
        outer = self.scope, self._class
        self.scope, self._class = scope, None
        self._import_depth += 1
        try:
            with self._quietly():
                self.run_module(ast.Module(self._modules.body(file), []))
        finally:
            self.scope, self._class = outer
            self._import_depth -= 1
        return scope

    def _define_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        owner = self._class if self._class and self._class.scope == self.scope else None
        function = Function(node, self.scope.parent or self.scope if owner else self.scope)
        self._defined.setdefault(node, (function, owner))
        meanings = (self._decorated(function, mark) for mark in node.decorator_list)
        self.paths.set(self.key(node.name), next(filter(None, meanings), function))
        for library in self.libraries.models if node.decorator_list else ():
            library.defined(function)

    def _decorated(self, function: Function, mark: ast.expr) -> object:
        """None for a decorator that no model knows, which is taken to change nothing."""
        written = mark if isinstance(mark, ast.Call) else ast.Call(mark, [], [])
        if not isinstance(decorator := self.value(written.func), Unknown):
            return None
        call = self.arguments(written, last_word(decorator.origin) or decorator.name, mark.lineno)
        return self.libraries.decorated(function, decorator, call)

    def _define_class(self, node: ast.ClassDef) -> None:
        bases = tuple(base for base in map(self.value, node.bases) if isinstance(base, Class))
        defined = Class(node, Scope(node, self.scope), bases)
        outer = self.scope, self._class
        self.scope, self._class = defined.scope, defined
        try:
            self._run(node.body)
        finally:
            self.scope, self._class = outer
        self.paths.set(self.key(node.name), defined)


@lru_cache(maxsize=1024)
def _is_plain_message(call: ast.Call) -> bool:
    """Whether it prints or logs, and calls or assigns nothing on the way."""
    inside = (each for each in ast.walk(call) if each is not call)
    acts = (isinstance(each, ast.Call | ast.NamedExpr) for each in inside)
    return last_name(call.func) in _REPORTING and not any(acts)
