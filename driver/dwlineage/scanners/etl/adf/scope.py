"""What the names in an expression mean at one place of one run."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from dwlineage.scanners.etl.adf.factory import Resource
from dwlineage.scanners.etl.adf.functions import called
from dwlineage.scanners.etl.adf.language import Evaluator
from dwlineage.scanners.etl.adf.unknowns import TIME, as_text, unknown
from dwlineage.scanners.shared.documents import Json, member, string
from dwlineage.scanners.shared.variables import is_secret

MAX_READINGS = 32  # of one activity, for the tests in its expressions
_SWITCH = re.compile(r"equals\(pipeline\(\)\.parameters\.(\w+),(?:'[^']+'|\d+)\)", re.I)
_FROM_TEXT = {"array": "json", "object": "json", "bool": "bool", "int": "json"}  # by type
_TRIGGER_TIMES = ("startTime", "scheduledTime", "windowStartTime", "windowEndTime")


class Choices:
    """The arms that one reading takes. With no `fixed` ones it takes none, and leaves holes."""

    def __init__(self, fixed: dict[Hashable, int] | None) -> None:
        self._fixed = fixed
        self._met: dict[Hashable, int] = {}  # the other branches, each with the number of its arms
        self.was_asked = False
        self.values: dict[Assignment, object] = {}

    def choose(self, branch: Hashable, arms: int) -> int | None:
        self.was_asked = True
        if self._fixed is None or branch in self._fixed:
            return None if self._fixed is None else self._fixed[branch]
        self._met.setdefault(branch, arms)
        return 0

    def others(self) -> Iterator[dict[Hashable, int]]:
        """The starts of the readings that differ from this one."""
        taken = dict(self._fixed or {})
        for branch, arms in self._met.items():
            yield from ({**taken, branch: arm} for arm in range(1, arms))
            taken[branch] = 0


@dataclass(eq=False)
class Assignment:
    """A variable's value or an activity's output, which may depend on the arms that are taken.

    It is worked out when it is first used, and only once if it depends on no arm.
    """

    compute: Callable[[Choices], object]
    replaces: Sequence[Assignment] = ()

    @cached_property
    def _without_arms(self) -> tuple[object, bool]:
        """The value, and whether that holds for all arms."""
        choices = Choices(None)
        return self.compute(choices), not choices.was_asked

    def value(self, choices: Choices) -> object:
        value, is_settled = self._without_arms
        if not (is_settled or self in choices.values):
            choices.values[self] = self.compute(choices)
        return value if is_settled else choices.values[self]

    def hides(self) -> set[Assignment]:
        found, waiting = set(), list(self.replaces)
        while waiting:
            if (each := waiting.pop()) not in found:
                found.add(each)
                waiting += each.replaces
        return found


def one_of(branch: Hashable, arms: Sequence[Assignment]) -> Assignment:
    def compute(choices: Choices) -> object:
        taken = choices.choose((branch, len(arms)), len(arms))
        if taken is None:
            return unknown("value", *(each.value(choices) for each in arms))
        return arms[taken].value(choices)

    return arms[0] if len(set(arms)) == 1 else Assignment(compute, arms)


def parameters_of(resource: Resource, arguments: Json, given: Mapping[str, str]) -> Json:
    """By names in lower case. A flag has no default here, so that both of its arms count."""
    passed = {name.lower(): value for name, value in arguments.items()}
    values: Json = {}
    for name in member(resource.properties, "parameters"):
        declared, key = member(resource.properties, "parameters", name), name.lower()
        kind = string(declared, "type").lower()
        default = declared.get("defaultValue")
        default = unknown(name) if default in (None, "") or kind == "bool" else default
        value = passed.get(key, "" if declared.get("defaultValue") == "" and passed else default)
        value = given.get(key, value) if key not in passed or value == unknown(name) else value
        if kind in _FROM_TEXT and isinstance(value, str):
            value = called(_FROM_TEXT[kind], [value])
        values[key] = unknown(name) if is_secret(name) or kind == "securestring" else value
    return values


@dataclass(frozen=True)
class Scope:
    resource: Resource  # whose JSON holds the expressions
    owner: str  # the pipeline or data flow that is read
    given: Mapping[str, str]  # by --var
    globals: Json = field(default_factory=dict)
    parameters: Json = field(default_factory=dict)
    defaulted: frozenset[str] = frozenset()  # the parameters that nobody passes
    variables: Mapping[str, Assignment] = field(default_factory=dict)
    outputs: Mapping[str, Assignment] = field(default_factory=dict)
    item: object = unknown("item")
    choices: Choices = field(default_factory=lambda: Choices(None))

    @cached_property
    def _evaluator(self) -> Evaluator:
        pipeline = {
            "parameters": self.parameters,
            "globalParameters": self.globals,
            "Pipeline": self.resource.name,
            "PipelineName": self.resource.name,
            "TriggerTime": TIME,
        }
        times = dict.fromkeys(_TRIGGER_TIMES, TIME)
        context: dict[str, Callable[..., object]] = {
            "pipeline": lambda: pipeline,
            "dataset": lambda: self.parameters,
            "linkedservice": lambda: self.parameters,
            "trigger": lambda: {**times, "outputs": times},
            "item": lambda: self.item,
            "variables": lambda name: self._named(self.variables, as_text(name)),
            "activity": lambda name: self._named(self.outputs, as_text(name)),
        }
        return Evaluator(context, self.choices.choose, self.given, self._is_switch)

    def _named(self, assignments: Mapping[str, Assignment], name: str) -> object:
        found = assignments.get(name.lower())
        return found.value(self.choices) if found and not is_secret(name) else unknown(name)

    def _is_switch(self, test: str) -> bool:
        found = _SWITCH.fullmatch(test)
        return bool(found and found[1].lower() in self.defaulted)

    def value(self, setting: object) -> object:
        return self._evaluator.value(setting)

    def text(self, holder: Json, *keys: str) -> str:
        """The first of these members that gives any."""
        return next(filter(None, (self._evaluator.text(holder.get(key)) for key in keys)), "")

    def arguments(self, holder: Json, key: str = "parameters") -> Json:
        return member(self.value(holder.get(key)))

    def inside(self, resource: Resource, arguments: Json) -> Scope:
        """The scope of a dataset or linked service that is used here."""
        parameters = parameters_of(resource, arguments, self.given)
        return Scope(
            resource, self.owner, self.given, self.globals, parameters, choices=self.choices
        )

    def later(self, compute: Callable[[Scope], object], *replaces: Assignment) -> Assignment:
        return Assignment(lambda choices: compute(replace(self, choices=choices)), replaces)

    def readings(self) -> Iterator[Scope]:
        """One for each way through the tests that the loop's body meets. Past the limit there is
        a last one, in which they leave holes."""
        waiting: list[dict[Hashable, int]] = [{}]
        for _ in range(MAX_READINGS):
            choices = Choices(waiting.pop())
            yield replace(self, choices=choices)
            waiting += choices.others()
            if not waiting:
                return
        yield replace(self, choices=Choices(None))
