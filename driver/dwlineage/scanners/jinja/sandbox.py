"""Jinja's sandbox, with caps on work and size, and with rules for values that are not known.

A template sees only the names that it is given. It has no files, environment or network.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import wraps
from typing import Any

from jinja2 import ChainableUndefined, Template, nodes
from jinja2.runtime import Context, Macro
from jinja2.sandbox import SandboxedEnvironment, safe_range
from jinja2.utils import missing
from jinja2.visitor import NodeTransformer

from dwlineage.errors import UnreadableError
from dwlineage.scanners.jinja.lines import mark_lines
from dwlineage.scanners.jinja.unknown import Guesses, Unknown, derived, is_variable, passes

MAX_STEPS = 500_000  # rounds of loops, calls and operations in one rendering
MAX_SIZE = 1 << 23  # of the SQL, and of any text or list on the way
MAX_INCLUDES = 500  # in one rendering
_NO_TEXT = re.compile(r"[\0\x1a\ufeff\ud800-\udfff]")  # blanked, as in any script
_SEEKS = re.compile(
    r"replace|trim|[lr]?strip|remove\w+|r?(?:split|partition|find)|(?:start|end)swith"
)
_ITEMS_PER_STEP = 200
_TESTS_OF_TYPE = "defined undefined none string number integer mapping sequence true false boolean"


class Runaway(UnreadableError):
    """The template has gone past a cap."""


class Refusal(UnreadableError):
    """The template itself has raised an error."""


class Return(Exception):
    """Ends a macro with a value in place of its text."""


def _seeks_unknown(function: str, arguments: Sequence[object]) -> bool:
    """Then it is not known what the function finds in its text."""
    return bool(arguments and isinstance(arguments[0], Unknown) and _SEEKS.fullmatch(function))


class _Guards(NodeTransformer):
    """The sandbox has no hook for loops or for `~`, so they are sent through filters."""

    def _through(self, name: str, node: nodes.Expr) -> nodes.Filter:
        return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = self._through("counted rounds", node.iter)  # type: ignore[arg-type]
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return self._through("counted text", node)


class _Names(Context):
    def resolve_or_missing(self, key: str) -> Any:
        found = super().resolve_or_missing(key)
        assert isinstance(self.environment, Sandbox)
        return self.environment.look_up(key, self.name or "") if found is missing else found


class Sandbox(SandboxedEnvironment):
    """`look_up` is given each name that a template does not set itself, and the template's file."""

    context_class = _Names
    intercepted_binops = frozenset(["+", "-", "*", "/", "//", "%", "**"])

    def __init__(self, look_up: Callable[[str, str], object]) -> None:
        super().__init__(
            extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
            undefined=ChainableUndefined,
            optimized=False,
            keep_trailing_newline=True,  # or the last word of an include would run into the next
        )
        self.look_up = look_up
        self.guesses, self.steps, self._includes = Guesses(), 0, 0
        self.globals["range"] = self._range
        del self.globals["lipsum"], self.filters["random"]  # A load must give the same each time.
        for name, function in list(self.filters.items()):
            self.add_filter(name, function)
        for name in _TESTS_OF_TYPE.split():
            self.tests[name] = self._test(name, self.tests[name])
        self.filters["counted rounds"], self.filters["counted text"] = self._rounds, self._counted

    def start(self, guesses: Guesses) -> None:
        self.guesses, self.steps, self._includes = guesses, 0, 0

    def template(
        self, source: str, file: str, line: int = 1, marks_lines: bool = False
    ) -> Template:
        lines_above = "{#" + "\n" * (line - 1) + "#}"
        tree = _Guards().visit(self.parse(lines_above + source, file, file))
        assert isinstance(tree, nodes.Template)
        if marks_lines:
            mark_lines(tree, file)
        code = self.compile(tree.set_environment(self), file, file)  # type: ignore[call-overload]
        return self.template_class.from_code(self, code, self.make_globals(None))

    def text_of(self, template: Template) -> str:
        parts, size = [], 0
        for part in template.root_render_func(template.new_context()):
            parts.append(part)
            self._check_size(size := size + len(part))
        return _NO_TEXT.sub(" ", "".join(parts))

    def run(self, macro: Callable[..., object], *arguments: object) -> object:
        try:
            return macro(*arguments)
        except Return as returned:
            return returned.args[0]

    def concat(self, parts: Iterable[str]) -> str:
        """Joins the output of a macro or a block."""
        listed = list(parts)
        self._check_size(sum(map(len, listed)))
        return "".join(listed)

    # The caps

    def get_template(self, *arguments: Any, **keywords: Any) -> Template:
        self._includes += 1
        if self._includes > MAX_INCLUDES:
            raise Runaway(f"the template includes itself, or more than {MAX_INCLUDES} files")
        return super().get_template(*arguments, **keywords)

    def _check_size(self, size: int) -> None:
        if size > MAX_SIZE:
            raise Runaway(f"the template makes more than {MAX_SIZE >> 20} MiB of text")

    def _counted(self, value: Any) -> Any:
        size = len(value) if isinstance(value, (str, list, tuple, dict, range)) else 0
        self._check_size(value.bit_length() * 1000 if isinstance(value, int) else size)
        self.steps += 1 + size // _ITEMS_PER_STEP
        if self.steps > MAX_STEPS:
            raise Runaway(f"the template was given up after {MAX_STEPS:,} steps")
        return value

    def _rounds(self, items: Iterable[object]) -> Iterator[object]:
        for item in items:
            self._counted(None)
            yield item

    # Calls, filters, tests and operators

    def call(self, context: Context, callee: Any, /, *arguments: Any, **keywords: Any) -> Any:
        self._counted(None)
        if isinstance(callee, Unknown):
            return callee(*arguments, **{it: keywords[it] for it in keywords if it[0] != "_"})
        if isinstance(getattr(callee, "__self__", None), str):
            if _seeks_unknown(callee.__name__, arguments):
                return derived(arguments[0], f"{callee.__name__} in {callee.__self__}")
            arguments = tuple(str(it) if isinstance(it, Unknown) else it for it in arguments)
        try:
            return self._counted(super().call(context, callee, *arguments, **keywords))
        except Return as returned:
            if not isinstance(callee, Macro) or callee.name in (None, "caller"):
                raise
            return self._counted(returned.args[0])

    def getitem(self, holder: Any, key: Any) -> Any:
        if isinstance(key, Unknown) and isinstance(holder, dict):
            return next((holder[each] for each in holder if key == each), key)
        return key if isinstance(key, Unknown) else super().getitem(holder, key)

    def add_filter(self, name: str, function: Callable[..., Any]) -> None:
        place = int(hasattr(function, "jinja_pass_arg"))  # Those get a context before the value.

        @wraps(function)
        def guarded(*arguments: Any, **keywords: Any) -> Any:
            value, *others = arguments[place:]
            if name in ("default", "d") and is_variable(value) and others:
                return others[0]
            if isinstance(value, Unknown):
                return derived(value, f"{name}{others}")
            if _seeks_unknown(name, others):
                return derived(others[0], f"{name} in {value}")
            return self._counted(function(*map(self._counted, arguments), **keywords))

        self.filters[name] = guarded

    def _test(self, name: str, function: Any) -> Callable[[object], bool]:
        return lambda value: passes(value, name) if isinstance(value, Unknown) else function(value)

    def _range(self, *bounds: Any) -> object:
        unknown = next((each for each in bounds if isinstance(each, Unknown)), None)
        return safe_range(*bounds) if unknown is None else derived(unknown, "range")

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        for one, other in ((left, right), (right, left)):
            if isinstance(one, Unknown) and operator == "+" and isinstance(other, str):
                return self._counted(f"{left}{right}")
            if isinstance(one, Unknown) and operator == "+" and isinstance(other, list):
                return self._counted([*left, *right])
            if isinstance(one, Unknown) and not isinstance(other, str):
                return derived(one, f"{operator} {other}")
            if operator == "*" and isinstance(one, Sized) and isinstance(other, int):
                self._check_size(len(one) * other)
        if operator == "**" and isinstance(right, int):
            self._check_size(right * 1000)
        return self._counted(super().call_binop(context, operator, left, right))
