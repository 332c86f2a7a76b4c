"""Dynamic SQL: fold its text, parse each text that it can have, and resolve that in place."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from dwlineage.catalog.routines import MAX_VARIANTS, PARAMETER_HOLE, with_arguments
from dwlineage.model import Dynamic, Node, Statement, Variable
from dwlineage.parse.pieces import parse_text, steps_in
from dwlineage.parse.span import Text
from dwlineage.resolve.flow import Assignment, Environment
from dwlineage.resolve.folding import Folding
from dwlineage.resolve.relations import Rows, union_of
from dwlineage.resolve.scope import Scope
from dwlineage.resolve.variables import variable_table
from dwlineage.scan.lexer import HOLE, mask

if TYPE_CHECKING:
    from dwlineage.resolve.actor import Actor

MAX_DEPTH = 4
_QUOTED_HOLE = re.compile(
    r"(?<![\w'])(?<!date )(?<!interval )(?<!timestamp )'\$\{:?@?(\w+)\}'(?!')", re.I
)
_LONE_HOLE = re.compile(r"(?<![\w.\"\[}])\$\{:?@?(\w+)\}(?![\w.$])")
_HOLE_IN_NAME = re.compile(r"[\[\"`](\w*(?:\$\{\w+\}\w*)+)[\]\"`]")
_HOLES = re.compile(rf"{HOLE}{HOLE}(\w+?){HOLE}")
_VALUE = "\ue004"  # marks a hole in quotes or of a number: whatever it holds, it is one value


class DynamicSql:
    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.depth = 0
        self.results: list[Rows] | None = None

    def folding(self) -> Folding:
        return Folding(self.actor.variables.reaching)

    def rows(self, dynamic: Dynamic, scope: Scope) -> Rows:
        actor = self.actor
        if self.depth >= MAX_DEPTH:
            actor.doubt(f"dynamic SQL is nested more than {MAX_DEPTH} deep")
            return Rows([])
        actor.queries.value(dynamic.text, scope)
        environment = self._environment(dynamic, scope)
        outer, outer_results, step = actor.flow.environment, self.results, actor.step
        results: list[Rows] = []
        self.results = results
        self.depth += 1
        actor.server = dynamic.server
        statuses: set[str] = set()
        try:
            for text in self._texts(dynamic):
                nodes, unknown = self._parsed(text)
                end = actor.flow.run(nodes, environment) or environment
                actor.flow.environment, actor.step = outer, step
                statuses |= self._report([each.statement for each in steps_in(nodes)], unknown)
                self._give_outputs(dynamic, end)
        finally:
            self.depth -= 1
            actor.server = None
            self.results, actor.flow.environment, actor.step = outer_results, outer, step
        if statuses == {"skipped"} and step.statement.status == "parsed":
            actor.unit.idle.add(step.statement)
        elif statuses:
            actor.unit.busy.add(step.statement)
        if not results:
            return Rows([], rest={})
        return Rows(
            union_of(results, by_name=False),
            set().union(*(each.filters for each in results)),
            rest={},
        )

    def _texts(self, dynamic: Dynamic) -> list[str]:
        actor, folding = self.actor, self.folding()
        texts = []
        for text in folding.texts(dynamic.text.formula, actor.flow.environment) or ["${value}"]:
            text = _LONE_HOLE.sub(self._number, _QUOTED_HOLE.sub(rf"{_VALUE}\1{_VALUE}", text))
            wanted = tuple(dict.fromkeys(PARAMETER_HOLE.findall(text)))
            calls = actor.catalog.arguments(actor.name, wanted) if wanted else ()
            for given in calls or [(None,) * len(wanted)]:
                values = {
                    name: actor.defaults.get(name) if value is None else value
                    for name, value in zip(wanted, given, strict=True)
                }
                texts.append(with_arguments(text, values))
        texts = list(dict.fromkeys(texts))
        if folding.is_cut_short or len(texts) > MAX_VARIANTS:
            actor.doubt(
                f"the dynamic SQL has more than {MAX_VARIANTS} variants; the rest are not read"
            )
        return texts[-MAX_VARIANTS:]

    def _number(self, hole: re.Match[str]) -> str:
        declared = self.actor.variables.declared
        variable = declared.get(hole[1]) or declared.get(f"@{hole[1]}")
        return f"{_VALUE}{hole[1]}{_VALUE}" if variable and not variable.is_text else hole[0]

    def _parsed(self, text: str) -> tuple[list[Node], list[str]]:
        dialect = self.actor.dialect
        text = _HOLE_IN_NAME.sub(r"\1", text)
        unknown = list(dict.fromkeys(_HOLES.findall(mask(text.replace(_VALUE, "'"), dialect))))
        text = self._with_numbered_binds(re.sub(rf"{_VALUE}(\w+){_VALUE}", r"${\1}", text))
        nodes = self._nodes(text)
        # An unknown piece may be a clause or a list that can be left out.
        for name in reversed(unknown if _failures(nodes) else ()):
            shorter = self._nodes(re.sub(rf"(?<!\w)\$\{{{name}\}}(?![\w.])", " ", text))
            if _failures(shorter) < _failures(nodes) and any(steps_in(shorter)):
                return shorter, unknown
        return nodes, unknown

    def _nodes(self, text: str) -> list[Node]:
        statement = self.actor.statement
        last_line = statement.line + statement.sql.count("\n")
        place = statement.file, statement.line, last_line
        return parse_text(Text(text, self.actor.dialect, *place, is_dynamic=True))

    def _with_numbered_binds(self, text: str) -> str:
        """`?`, and in Oracle `:any`, take the arguments in order. They become $1, $2, …"""
        family = self.actor.dialect.family
        if family in ("postgres", "tsql"):
            return text
        pattern = r"(?<![:\w]):(?!new\b|old\b)\w+" if family == "oracle" else r"\?|(?<![:\w]):\d+"
        parts, done = [], 0
        for number, found in enumerate(re.finditer(pattern, mask(text, self.actor.dialect)), 1):
            parts += [text[done : found.start()], f"${number}"]
            done = found.end()
        return "".join([*parts, text[done:]])

    def _environment(self, dynamic: Dynamic, scope: Scope) -> Environment:
        """The text sees its arguments. It sees the routine's variables only as `:name`."""
        actor = self.actor
        environment = {
            name if name[0] in "@$:" else f":{name}": each
            for name, each in actor.flow.environment.items()
        }
        for number, argument in enumerate(dynamic.arguments, 1):
            name = argument.name or f"${number}"
            bound = Assignment(name, variable_table(actor.unit.private(name)), is_filled=True)
            actor.writer.fill(bound.table, actor.calls.argument(argument.value, scope))
            environment[name] = (bound,)
        return environment

    def _give_outputs(self, dynamic: Dynamic, end: Environment) -> None:
        actor = self.actor
        for position in dynamic.outputs:
            argument = dynamic.arguments[position]
            if isinstance(argument.value.formula, Variable):
                outer, actor.flow.environment = actor.flow.environment, end
                fields = actor.variables.fields((argument.name or f"${position + 1}",))
                actor.flow.environment = outer
                actor.variables.assign(actor.step, argument.value.formula.name, Rows(fields or []))

    def _report(self, statements: list[Statement], unknown: list[str]) -> set[str]:
        statuses: set[str] = {statement.status for statement in statements}
        if unknown and statuses != {"skipped"}:
            for name in unknown:
                self.actor.doubt(f"{name} in the dynamic SQL is not known")
        for statement in statements:
            if statement.status == "failed" and not unknown:
                self.actor.doubt(f"in the dynamic SQL: {statement.error}")
        return statuses


def _failures(nodes: list[Node]) -> int:
    return sum(step.statement.status == "failed" for step in steps_in(nodes))
