"""The variables and parameters at one point of a package, with the assignments that reach it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from dwlineage.errors import UnreadableError
from dwlineage.records import Value
from dwlineage.scanners.etl.ssis.document import is_set, members, setting
from dwlineage.scanners.etl.ssis.language import LANGUAGE, text_of, variable_name
from dwlineage.scanners.shared.expressions import Expressions, Lookup
from dwlineage.scanners.shared.gaps import with_values
from dwlineage.scanners.shared.markup import Element
from dwlineage.scanners.shared.package import Package
from dwlineage.scanners.shared.values import constant, lost
from dwlineage.strings.built import Built, Fragment, hole
from dwlineage.strings.readings import readings

MAX_DEPTH = 30


@dataclass(frozen=True)
class Assignment:
    text: str | None = None  # None: it is known only when the package runs
    value: Value | None = None  # None: it comes from no data
    rows: tuple[str, tuple[str, ...]] | None = None  # a result set: its stream, and its fields


@dataclass(frozen=True)
class Variable:
    name: str  # with its namespace
    guid: str = ""
    saved: str = ""  # its value when the package was saved
    expression: str = ""
    assignments: tuple[Assignment, ...] = ()


@dataclass(frozen=True)
class Variables:
    given: Mapping[str, str]  # by --var
    known: Mapping[str, Variable]
    # While expressions are evaluated: those that are open, to end cycles, and the results so far.
    _open: list[str] = field(default_factory=list, init=False)
    _texts: dict[str, Built] = field(default_factory=dict, init=False)
    _values: dict[str, Value] = field(default_factory=dict, init=False)

    @classmethod
    def of_project(cls, package: Package) -> Variables:
        """The values in a file that cannot be read stay placeholders, which are reported."""
        roots = package.readable_xml(package.neighbours("*.params")[:1])
        return cls(package.variables, {})._with(
            _declared(
                f"$Project::{each.get('Name')}",
                each.value("*/Property[@Name='ID']"),
                each.value("*/Property[@Name='Value']"),
                is_secret=each.value("*/Property[@Name='Sensitive']") == "1",
            )
            for root in roots
            for each in root.all("Parameter")
        )

    def _with(self, variables: Iterable[Variable]) -> Variables:
        new = {each.name.lower(): each for each in variables}
        return Variables(self.given, {**self.known, **new} if new else self.known)

    def inside(self, container: Element) -> Variables:
        parameters = (
            _declared(
                f"$Package::{setting(each, 'ObjectName')}",
                setting(each, "DTSID"),
                setting(each, "ParameterValue"),
                is_secret=is_set(each, "Sensitive"),
            )
            for each in members(container, "PackageParameter")
        )
        variables = (
            Variable(
                f"{setting(each, 'Namespace') or 'User'}::{setting(each, 'ObjectName')}",
                setting(each, "DTSID"),
                each.findtext("VariableValue") or "",
                setting(each, "Expression") if is_set(each, "EvaluateAsExpression") else "",
                (Assignment(each.findtext("VariableValue") or ""),),
            )
            for each in members(container, "Variable")
        )
        return self._with([*parameters, *variables])

    def after(self, container: Element, inner: Variables) -> Variables:
        """What a container has assigned, without the variables that it declares."""
        own = Variables({}, {}).inside(container).known
        return self._with(each for key, each in inner.changed_since(self) if key not in own)

    def changed_since(self, before: Variables) -> list[tuple[str, Variable]]:
        if self.known is before.known:
            return []
        return [pair for pair in self.known.items() if before.known.get(pair[0]) is not pair[1]]

    def find(self, name: str) -> Variable:
        """By its name, with or without the namespace, or by its GUID."""
        key = name.strip().lower()
        others = (
            each
            for known, each in self.known.items()
            if key in (known.rpartition("::")[2], each.guid.lower())
        )
        return self.known.get(key) or next(others, Variable(name))

    def assigned(self, name: str, assignment: Assignment) -> Variables:
        return self._with([replace(self.find(name), assignments=(assignment,))])

    def may_be_changed(self, name: str) -> Variables:
        """Its text is no longer known, though it may still hold the data that it had."""
        variable = self.find(name)
        return self._with([replace(variable, assignments=(*variable.assignments, Assignment()))])

    def merged(self, others: Iterable[Variables], before: Variables) -> Variables:
        """After branches that all start from `before`, and of which each may have run."""
        changed: dict[str, list[Variable]] = {}
        for branch in (self, *others):
            for key, variable in branch.changed_since(before):
                if variable != before.known.get(key):
                    changed.setdefault(key, []).append(variable)
        return before._with(
            replace(
                versions[0],
                assignments=tuple(dict.fromkeys(a for v in versions for a in v.assignments)),
            )
            for versions in changed.values()
        )

    # Their text

    def text(self, name: str) -> str:
        return _one_text(self._built(name))

    def evaluated(self, expression: str) -> str:
        return _one_text(text_of(expression, self._built))

    def _built(self, name: str) -> Built:
        variable = self.find(name)
        short = variable.name.rpartition("::")[2]
        if (given := self.given.get(short.lower())) is not None:
            return Built.at(given)
        if not variable.expression:
            texts = {each.text for each in variable.assignments}
            return Built.at(hole(short) if len(texts) != 1 or None in texts else str(texts.pop()))
        if variable.name in self._open or len(self._open) > MAX_DEPTH:
            return Built.at(hole(short))
        if variable.name not in self._texts:
            self._open.append(variable.name)
            self._texts[variable.name] = text_of(variable.expression, self._built)
            self._open.pop()
        return self._texts[variable.name]

    # Their sources

    def value(self, name: str) -> Value:
        variable = self.find(name)
        shown = f"@[{variable.name}]"
        if variable.expression and variable.name not in self._values:
            self._values[variable.name] = constant(shown)  # This ends a cycle.
            self._values[variable.name] = self.expressions().value(variable.expression)
        values = [each.value for each in variable.assignments if each.value]
        values = [self._values[variable.name]] if variable.expression else values
        if uses := tuple(dict.fromkeys(use for value in values for use in value.uses)):
            return Value(shown, 0, uses, is_lost=any(value.is_lost for value in values))
        return lost(shown) if any(value.is_lost for value in values) else constant(shown)

    def spliced_into(self, sql: str) -> tuple[str, dict[str, Value]]:
        """The SQL with a parameter wherever an expression wrote data into it, and their values."""
        values: dict[str, Value] = {}

        def parameter(gap: str, _is_quoted: bool) -> str | None:
            if not (value := self.value(gap[2:-1])).uses:
                return None
            values[name := f":ssis_{gap[2:-1].lower()}"] = value
            return name

        return with_values(sql, parameter), values

    def expressions(self, column: Lookup = lambda _name: None) -> Expressions:
        def lookup(token: str) -> Value | None:
            name = variable_name(token)
            return self.value(name) if name else column(token)

        return Expressions(LANGUAGE, lookup)


def _one_text(built: Built) -> str:
    """It has every optional part. If no one text can show all parts, each choice is a hole."""
    texts, is_partial = readings(built)
    if len(texts) == 1 and not is_partial:
        return texts[0].value
    return "".join(
        it.value if isinstance(it, Fragment) else hole("value") for it in built.pieces({})
    )


def _declared(name: str, guid: str, value: str, is_secret: bool) -> Variable:
    if is_secret:
        return Variable(name, guid)
    return Variable(name, guid, value, assignments=(Assignment(value),))


def settled(text: str, saved: str) -> tuple[str, str | None]:
    """Text that an expression or variable gives, and a doubt if the saved value has to stand in."""
    if not re.fullmatch(r"\s*(?:\$\{\w+\}\s*)*", text):
        return text, None
    if not saved.strip():
        raise UnreadableError("its SQL or table is known only when the package runs")
    return saved, "its SQL or table is set when the package runs; the saved value was read"
