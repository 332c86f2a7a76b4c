"""The objects that a project's reports share, as the fields of one model."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial

from dwlineage.dialects import words
from dwlineage.model import Kind, Role
from dwlineage.records import Connection, Value
from dwlineage.scanners.reports.microstrategy.references import (
    Reference,
    has_own_parts,
    reference_of,
    references_in,
)
from dwlineage.scanners.reports.report import Report
from dwlineage.scanners.shared import values
from dwlineage.scanners.shared.documents import Json, member, members, string
from dwlineage.scanners.shared.expressions import Expressions, Language
from dwlineage.scanners.shared.package import Package, Step

_NAME = r"\{[^{}]*\}|\[[^\]]*\]|[^\W\d][\w$#]*"
_LANGUAGE = Language(
    name=rf"\??(?:{_NAME})(?:@(?:{_NAME}))?",
    string=r'"(?:[^"]|"")*"',
    comment=r"\{~[^}]*\}|(?<=\w)<\s*\w+\s*=[^>]*>",  # a level, and a function's settings
    conditionals=words("if"),
)
_READS_TABLES = re.compile(r'(?is)\bapply\w+\s*\(\s*"(?:[^"]|"")*?\b(?:from|join)\b')


def evaluated(step: Step, text: str, lookup: Callable[[str, str], Value | None]) -> Value:
    """`lookup` takes a name, and the form after its `@`."""

    def named(written: str) -> Value | None:
        name, *form = (each.strip("{}[]") for each in re.findall(_NAME, written))
        return None if written.startswith("?") else lookup(name, "".join(form))

    if _READS_TABLES.search(text):
        step.doubt("the SQL that an Apply function is given reads tables, and is not read")
    return Expressions(_LANGUAGE, named, _call).value(text)


def _call(name: str, arguments: list[Value]) -> Value | None:
    if name.lower() != "case":
        return None
    tests = range(0, len(arguments) - 1, 2)
    return values.combined(values.with_role(arguments, tests, Role.CONDITION), "", 0, "case")


def _titles(references: Iterable[Reference]) -> dict[str, str]:
    """Objects in different folders may have one name. Those get the start of their ids."""
    listed = list(references)
    counts = Counter((each.kind, each.name.lower()) for each in listed)
    return {
        each.id: each.name
        + (f" ({each.id[:8]})" if counts[each.kind, each.name.lower()] > 1 else "")
        for each in listed
    }


class Project:
    def __init__(self, saved: Json) -> None:
        self._saved = saved
        self.name = string(member(saved, "project"), "name")
        self.model = Report("microstrategy_project", self.name)
        self.objects = {key: member(each) for key, each in member(saved, "objects").items()}
        self.references = {
            key: reference_of(member(each, "information"))._replace(id=key)
            for key, each in self.objects.items()
        }
        self.titles = _titles(self.references.values())
        self._reports = _titles(map(reference_of, members(saved, "reports")))
        self._by_name: defaultdict[str, list[Reference]] = defaultdict(list)
        for each in self.references.values():
            self._by_name[each.name.lower()] += [each] if each.kind != "table" else []
        sources = Counter(map(_database_of, self.objects.values()))
        self._usual_database = next((name for name, _ in sources.most_common() if name), self.name)

    def report(self, identifier: str) -> Report | None:
        title = self._reports.get(identifier)
        return Report("microstrategy_report", f"{self.name}/{title}") if title else None

    def connection(self, package: Package, table: Json) -> Connection:
        """That of most tables, for SQL that does not name its own."""
        name = _database_of(table) or self._usual_database
        product = string(member(self._saved, "databases"), name).replace("_", "")
        return package.connection(name, product)

    def field(self, step: Step, used: Reference, forms: Iterable[str] = ()) -> Value:
        """An attribute stands for its key, unless some of its forms are named."""
        if used.id not in self.objects:
            reason = string(member(self._saved, "failures"), used.id) or "it was not saved"
            step.doubt(f"the {used.kind} {used.name} is not known: {reason}")
            return values.lost(used.name)
        kind, title = self.references[used.id].kind, self.titles[used.id]
        if kind != "attribute":
            return self.model.field(kind, title)
        attribute = self.objects[used.id]
        wanted = list(forms) or [used.form or string(member(attribute, "keyForm"), "name")]
        names = [name for each in wanted for name in _simple_forms(attribute, each)]
        if not names:
            step.doubt(f"the attribute {title} has no form {wanted[0]}")
            return values.lost(title)
        parts = [self.model.field(kind, f"{title}@{name}") for name in dict.fromkeys(names)]
        return values.combined(parts, ", ".join(each.text for each in parts), kind=Kind.COPY)

    def tested(self, step: Step, condition: Json) -> list[Value]:
        """The objects that a filter looks at."""
        text = string(condition, "text") or string(member(condition, "qualification"), "text")
        if has_own_parts(condition):
            step.doubt("a filter uses a report, or a formula of its own, which is not followed")
        used = (each for each in dict.fromkeys(references_in(condition)) if each.kind != "table")
        found = (self.field(step, each) for each in used)
        return [each._replace(text=text or each.text) for each in found]

    def metric(self, step: Step, definition: Json) -> Value:
        """Its text gives the formula, and its tokens say which object each name means."""
        own = string(member(definition, "information"), "objectId")
        expression = member(definition, "expression")
        targets = list(dict.fromkeys(references_in(expression)))
        settings = list(references_in([definition.get("dimty"), definition.get("conditionality")]))
        tokens = members(expression, "tokens")
        met: set[str] = set()
        if has_own_parts([tokens, definition.get("conditionality")]):
            step.doubt("the metric holds a filter or formula of its own, which is not followed")

        def lookup(name: str, form: str) -> Value | None:
            found = [each for each in targets if each.name.lower() == name.lower()]
            if not found and not tokens:
                found = [each for each in self._by_name[name.lower()] if each.id != own]
                if len(found) != 1:
                    step.doubt(f"it is not known which object {name} is")
                    return values.guessed(list(map(partial(self.field, step), found)), name)
            met.update(each.id for each in found)
            parts = [self.field(step, each._replace(form=form)) for each in found]
            return values.combined(parts, name) if parts else None

        value = evaluated(step, string(expression, "text"), lookup)
        if not string(expression, "text"):
            value = values.lost("")
        others = {each.id: each for each in targets if each.id not in met}
        others |= {each.id: each for each in settings}
        parts = [
            values.as_role(
                self.field(step, each),
                Role.WINDOW_KEY if each.kind == "attribute" else Role.CONDITION,
            )
            for each in others.values()
        ]
        return values.combined([value, *parts], value.text)


def _database_of(table: Json) -> str:
    return string(member(table, "primaryDataSource") or member(table, "dataSource"), "name")


def _simple_forms(attribute: Json, wanted: str) -> list[str]:
    """The form of this name or id, or its members if it is a group."""
    found = [
        each
        for each in members(attribute, "forms")
        if wanted.lower() in (string(each, "name").lower(), string(each, "id").lower())
    ]
    return [
        string(each, "name") for form in found for each in members(form, "childForms") or [form]
    ]
