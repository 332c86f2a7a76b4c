"""Dynamic SQL: fold its text, parse the texts that show its parts, and resolve them in place."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain, islice, repeat
from typing import NamedTuple

from dwlineage.catalog.arguments import MAX_VARIANTS, PARAMETER_HOLE, with_arguments
from dwlineage.model import Dynamic, Node, Statement, Variable
from dwlineage.parse.pieces import parse_text
from dwlineage.parse.span import Text
from dwlineage.parse.walking import steps_in
from dwlineage.resolve.context import Context
from dwlineage.resolve.driving import Driving
from dwlineage.resolve.findings import Findings
from dwlineage.resolve.flow import Environment, Flow
from dwlineage.resolve.folding import Folding
from dwlineage.resolve.formulas import counts
from dwlineage.resolve.mappings import united
from dwlineage.resolve.relations import Field, Rows, union_of
from dwlineage.resolve.repeats import Repeats
from dwlineage.resolve.scope import Scope
from dwlineage.resolve.scratch import marks_a_run
from dwlineage.resolve.shared import is_in_package
from dwlineage.resolve.values import Values
from dwlineage.resolve.variables import Variables
from dwlineage.scan.lexer import MASKED_HOLE, mask
from dwlineage.strings.built import Built, hole
from dwlineage.strings.readings import readings

MAX_DEPTH = 4
# More texts with so many unknown pieces tell nothing new.
_VAGUE_FROM, _MAX_VAGUE = 3, 32
_MAX_RETRIES = 100  # in vain, for one statement: a text that fails, less one unknown piece
_QUOTED_HOLE = re.compile(
    r"(?<![\w'])(?<!date )(?<!interval )(?<!timestamp )'\$\{:?@?(?:\w+\.)?(\w+)\}'(?!')",
    re.I,
)
_LONE_HOLE = re.compile(r"(?<![\w.\"\[}])\d*\$\{:?@?(\w+)\}\d*(?![\w.$])")  # Digits were added.
_HOLE_IN_NAME = re.compile(r"[\[\"`]([\w.#]*(?:\$\{\w+\}[\w.]*)+)[\]\"`]")
_UNKNOWN_SET_LIST = re.compile(r"(\bset\s+\$\{\w+\})(?=\s*(?:from\b|where\b|;|\Z))", re.I)
_PARAMETER = re.compile(r"(?:^|,)\s*(@\w+)")
_BEFORE_A_STATEMENT = (
    r"\A|;|\b(?:begin|then|else|try|tran|transaction|explain(?:\s+\w+|\s*\([^()]*\))*)"
    r"|\buse\s+\S+|\bset\s+\w+(?:\s+\S+)?\s+o(?:n|ff)"
)
_HOLE_AS_STATEMENT = re.compile(rf"(?:{_BEFORE_A_STATEMENT})\s*\$\{{(\w+)\}}(?![\w.])", re.I)
_VALUE = "\ue004"  # marks a hole in quotes or of a number: whatever it holds, it is one value
_VALUES = re.compile(rf"{_VALUE}(\w+){_VALUE}")
_HOLE_OR_VALUE = re.compile(rf"(?:\$\{{|{_VALUE})(\w+)[}}{_VALUE}]")


class _Reading(NamedTuple):
    nodes: list[Node]
    unknown: list[str]  # the names of the holes that may be more than one value
    text: str


@dataclass
class DynamicSql:
    context: Context
    found: Findings
    flow: Flow
    variables: Variables
    values: Values
    driving: Driving
    depth: int = 0
    _spliced: set[str] = field(default_factory=set)  # the parameters in the text being worked out
    _retries: int = 0
    _repeats: Repeats = field(default_factory=Repeats)
    _unknown: dict[str, list[str]] = field(default_factory=dict)  # in each of its texts

    def rows(self, dynamic: Dynamic, scope: Scope) -> Rows:
        if self.depth >= MAX_DEPTH:
            self.context.doubt(f"dynamic SQL is nested more than {MAX_DEPTH} deep")
            return Rows([])
        of_text = Scope(scope)
        text = self.values.value(dynamic.text, of_text)
        folding = self.variables.folding()
        readings, is_driven = self._readings(dynamic, folding)
        dynamic = self._with_names(dynamic)
        scope.filters |= of_text.filters
        with self.variables.control.running(text, of_text.filters, is_driven) as chosen_by:
            environment = self._environment(dynamic, scope) | self._holes(folding, readings)
            rows = self._run(dynamic, readings, environment)
        if is_driven:
            rows.filters |= chosen_by
        return rows

    def _with_names(self, dynamic: Dynamic) -> Dynamic:
        """sp_executesql gives arguments by position to the parameters that a string declares."""
        if dynamic.parameters is None or all(each.name for each in dynamic.arguments):
            return dynamic
        texts = self.variables.folding().texts(dynamic.parameters.formula, self.flow.environment)
        names = max((_PARAMETER.findall(text.lower()) for text in texts), key=len, default=[])
        named = tuple(
            each._replace(name=each.name or name)
            for each, name in zip(dynamic.arguments, chain(names, repeat(None)), strict=False)
        )
        if not all(each.name for each in named):
            self.context.doubt("the parameters of the dynamic SQL are not known")
        return replace(dynamic, arguments=named)

    def _run(self, dynamic: Dynamic, readings: list[_Reading], environment: Environment) -> Rows:
        outer, outer_results, step = self.flow.environment, self.context.captured, self.context.step
        results: list[Rows] = []
        self.context.captured = results
        self.depth += 1
        self.context.server = dynamic.server
        statuses: set[str] = set()
        try:
            for nodes, holes, text in readings:
                end = self._run_in_database(dynamic, nodes, environment) or environment
                self.flow.environment, self.context.step = outer, step
                unknown = [each for each in holes if not marks_a_run(each, text, self.variables)]
                statements = [each.statement for each in steps_in(nodes)]
                if {each.status for each in statements} == {"skipped"}:
                    unknown = [each for each in unknown if each in _HOLE_AS_STATEMENT.findall(text)]
                statuses |= self._report(statements, unknown)
                self._give_outputs(dynamic, end)
        finally:
            self.depth -= 1
            self.context.server = None
            self.context.captured, self.flow.environment, self.context.step = (
                outer_results,
                outer,
                step,
            )
        if statuses == {"skipped"} and step.statement.status == "parsed":
            self.found.idle.add(step.statement)
        elif statuses:
            self.found.busy.add(step.statement)
        if not results:
            return Rows([], rest={})
        return Rows(
            union_of(results, by_name=False),
            set().union(*(each.filters for each in results)),
            rest={},
            order=united([each.order for each in results if each.order]),
        )

    def _run_in_database(
        self, dynamic: Dynamic, nodes: list[Node], environment: Environment
    ) -> Environment | None:
        context = self.context
        database, path = context.database, context.path
        context.use(dynamic.database or None, None)
        try:
            return self.flow.run(nodes, environment)
        finally:
            if context.dialect.meaning.dynamic_use_ends:
                context.database, context.path = database, path

    def _readings(self, dynamic: Dynamic, folding: Folding) -> tuple[list[_Reading], bool]:
        """The few texts that between them show every part of the SQL, each parsed once.

        With them, whether data may go into the code itself, and not only into its values.
        """
        by_name = any((each.name or "").startswith(":") for each in dynamic.arguments)
        parsed = cache(partial(self._parsed, binds_by_name=by_name))

        def is_sound(text: Built) -> bool:
            return not _failures(parsed(self._as_called(text.value)[0]).nodes)

        formula, self._spliced, self._retries = dynamic.text.formula, set(), 0
        self._unknown = {}
        built = self._repeats.built(formula, folding, self.variables, self.flow.environment)
        texts = self._texts([built], is_sound)
        unknown = {name for text in texts for name in self._unknown_in(text)}
        self.driving.spliced |= self._spliced
        is_survey = self.context.origin.is_survey
        if not is_survey and (unknown or self.driving.edits_arguments(folding)):
            spared = {name for text in texts for name in _VALUES.findall(text)} - unknown
            driven = (values[0] for values in self.driving.values([formula], spared))
            texts = self._texts(dict.fromkeys(driven), is_sound)
        self._repeats.count(texts)
        if len(texts) > MAX_VARIANTS or not all(texts.values()):
            self.context.doubt("the dynamic SQL is built in too many ways; only some are read")
        # A value that no variable holds alone cannot be followed to its place in the SQL.
        holes = {name for text in texts for name in _HOLE_OR_VALUE.findall(text)}
        is_driven = bool(unknown or self._spliced or holes - folding.holders.keys())
        self.found.takes_arguments |= bool(self._spliced)
        return [parsed(text) for text in islice(texts, MAX_VARIANTS)], is_driven

    def _texts(self, builts: Iterable[Built], is_sound: Callable[[Built], bool]) -> dict[str, bool]:
        """Each with whether its string is read in full."""
        texts: dict[str, bool] = {}
        vague: set[str] = set()
        for text, is_whole in self._every_text(builts, is_sound):
            if len(self._unknown_in(text)) >= _VAGUE_FROM:
                vague.add(text)
            if len(vague) <= _MAX_VAGUE or text not in vague:
                texts[text] = is_whole
            if len(texts) > MAX_VARIANTS or len(vague) > 10 * _MAX_VAGUE:
                break
        return texts if len(vague) <= _MAX_VAGUE else dict.fromkeys(texts, False)

    def _every_text(
        self, builts: Iterable[Built], is_sound: Callable[[Built], bool]
    ) -> Iterator[tuple[str, bool]]:
        for found in (readings(built, is_sound) for built in builts):
            for each in found.texts:
                yield from ((text, not found.is_partial) for text in self._as_called(each.value))

    def _as_called(self, text: str) -> list[str]:
        """The text with the arguments of each call of the routine."""
        text = self._with_values_marked(text)
        wanted = tuple(dict.fromkeys(PARAMETER_HOLE.findall(text)))
        self._spliced.update(wanted)
        return [with_arguments(text, values) for values in self.driving.calls(wanted)]

    def _with_values_marked(self, text: str) -> str:
        return _LONE_HOLE.sub(self._number, _QUOTED_HOLE.sub(rf"{_VALUE}\1{_VALUE}", text))

    def _unknown_in(self, text: str) -> list[str]:
        """The names of the holes that may be more than one value."""
        if "${" not in text:
            return []
        if text not in self._unknown:
            code = mask(_HOLE_IN_NAME.sub(r"\1", text).replace(_VALUE, "'"), self.context.dialect)
            self._unknown[text] = list(dict.fromkeys(MASKED_HOLE.findall(code)))
        return self._unknown[text]

    def _number(self, lone: re.Match[str]) -> str:
        is_number = any(map(self._holds_number, (lone[1], f"@{lone[1]}")))
        return f"{_VALUE}{lone[1]}{_VALUE}" if is_number else lone[0]

    def _holds_number(self, name: str) -> bool:
        declared = self.variables.declared.get(name)
        reaching, _ = self.variables.reaching((name,)) or ((), ())
        return bool(declared and not declared.is_text) or any(counts(it.planned) for it in reaching)

    def _parsed(self, text: str, binds_by_name: bool) -> _Reading:
        unknown = self._unknown_in(text)
        text = _UNKNOWN_SET_LIST.sub(r"\1 = NULL", _HOLE_IN_NAME.sub(r"\1", text))
        text = _VALUES.sub(r"${\1}", text)
        text = text if binds_by_name else self._with_numbered_binds(text)
        nodes = self._nodes(text)
        # An unknown piece may be a clause or a list that can be left out.
        for name in unknown[::-1][: _MAX_RETRIES - self._retries] if _failures(nodes) else ():
            shorter = self._nodes(re.sub(rf"(?<!\w)\$\{{{name}\}}(?![\w.])", " ", text))
            if _failures(shorter) < _failures(nodes) and any(steps_in(shorter)):
                return _Reading(shorter, unknown, text)
            self._retries += 1
        return _Reading(nodes, unknown, text)

    def _nodes(self, text: str) -> list[Node]:
        statement = self.context.statement
        last_line = statement.line + statement.sql.count("\n")
        place = statement.file, statement.line, last_line
        return parse_text(Text(text, self.context.dialect, *place, is_dynamic=True))

    def _with_numbered_binds(self, text: str) -> str:
        """`?`, and in Oracle `:any`, take the arguments in order. They become $1, $2, …"""
        pattern = self.context.dialect.meaning.dynamic_binds
        if pattern is None:
            return text
        parts, done, masked = [], 0, mask(text, self.context.dialect)
        is_block = masked.lstrip().startswith(("begin", "declare"))  # There a name binds once.
        numbers: dict[str | int, int] = {}
        for found in re.finditer(pattern, masked):
            bind = found[0] if is_block and found[0] != "?" else found.start()
            number = numbers.setdefault(bind, len(numbers) + 1)
            parts += [text[done : found.start()], f"${found.groupdict().get('number') or number}"]
            done = found.end()
        return "".join([*parts, text[done:]])

    def _environment(self, dynamic: Dynamic, scope: Scope) -> Environment:
        """The text sees its arguments and the session's variables; a routine's only as `:name`."""
        environment = {
            name if name[0] in "@$:" else f":{name}": each
            for name, each in self.flow.environment.items()
        }
        if self.context.dialect.syntax.session_variables and self.context.key is None:
            environment |= self.flow.environment
        for number, argument in enumerate(dynamic.arguments, 1):
            name = argument.name or f"${number}"
            environment[name] = (
                self.variables.bound(name, self.values.argument(argument.value, scope)),
            )
        return environment

    def _holes(self, folding: Folding, readings: list[_Reading]) -> Environment:
        """A hole may be named for the column that a variable was filled from."""
        environment: Environment = {}
        for name, holders in folding.holders.items():
            is_variable = all(
                hole(each.name) == hole(name) and not (member or is_in_package(each.key))
                for each, member in holders
            )
            if not is_variable and any(hole(name) in each.text for each in readings):
                value = united([self.variables.held_by(*each) for each in holders])
                environment[hole(name)] = (self.variables.bound(name, Rows([Field(name, value)])),)
        return environment

    def _give_outputs(self, dynamic: Dynamic, end: Environment) -> None:
        for position in dynamic.outputs:
            argument = dynamic.arguments[position]
            if isinstance(argument.value.formula, Variable):
                outer, self.flow.environment = self.flow.environment, end
                fields = self.variables.fields((argument.name or f"${position + 1}",))
                self.flow.environment = outer
                self.variables.assign(
                    self.context.step, argument.value.formula.name, Rows(fields or [])
                )

    def _report(self, statements: list[Statement], unknown: list[str]) -> set[str]:
        statuses: set[str] = {statement.status for statement in statements}
        for name in unknown:
            self.context.doubt(f"{name} in the dynamic SQL is not known")
        for statement in statements:
            if statement.status == "failed" and not unknown:
                self.context.doubt(f"in the dynamic SQL: {statement.error}")
        return statuses


def _failures(nodes: list[Node]) -> int:
    return sum(step.statement.status == "failed" for step in steps_in(nodes))
