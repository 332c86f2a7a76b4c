"""A pipeline's control flow: the order of its activities, its branches, loops and variables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from dwlineage.dialects import words
from dwlineage.errors import UnreadableError
from dwlineage.scanners.etl.adf.factory import Resource
from dwlineage.scanners.etl.adf.functions import MAX_ITEMS, called
from dwlineage.scanners.etl.adf.scope import Assignment, Scope, one_of
from dwlineage.scanners.etl.adf.unknowns import as_text, identity, is_hole, is_known, unknown
from dwlineage.scanners.shared.documents import Json, member, members, string
from dwlineage.scanners.shared.located import line_of

RETURNED = "pipelinereturnvalue"  # the variable that a pipeline hands to its caller
MAX_VISITS = 50_000  # of activities, in one run
MOVES_NO_ROWS = words(
    "IfCondition Switch ForEach Until SetVariable AppendVariable Filter Wait Fail Validation"
    " GetMetadata Delete WebActivity WebHook Office365Outlook Office365Email Teams MicrosoftTeams"
    " PBISemanticModelRefresh RefreshSQLEndpoint LakehouseMaintenance"
)


class Activity(NamedTuple):
    json: Json

    @property
    def name(self) -> str:
        return string(self.json, "name")

    @property
    def type(self) -> str:
        return string(self.json, "type")

    @property
    def settings(self) -> Json:
        return member(self.json, "typeProperties")

    @property
    def line(self) -> int:
        return line_of(self.json, "name")

    @property
    def title(self) -> str:
        return f"{self.type} {self.name}"

    @property
    def is_active(self) -> bool:
        return string(self.json, "state").lower() != "inactive"

    @property
    def awaited(self) -> list[str]:
        return [string(each, "activity").lower() for each in members(self.json, "dependsOn")]

    def arms(self) -> list[list["Activity"]]:
        """The lists of activities inside it. A Switch's default comes last."""
        settings = self.settings
        if self.type == "IfCondition":
            return [listed(settings, "ifTrueActivities"), listed(settings, "ifFalseActivities")]
        if self.type == "Switch":
            return [*map(listed, members(settings, "cases")), listed(settings, "defaultActivities")]
        return [listed(settings)] if self.type in ("ForEach", "Until") else []


class Call(NamedTuple):
    """An activity that starts a pipeline or a data flow."""

    kind: str
    name: str
    reference: Json  # It holds the arguments.


def call_in(activity: Activity) -> Call | None:
    settings = activity.settings
    if activity.type in ("ExecutePipeline", "InvokePipeline"):
        name = string(member(settings, "pipeline"), "referenceName") or string(
            settings, "pipelineId"
        )
        return Call("pipeline", name, settings)
    if activity.type in ("ExecuteDataFlow", "ExecuteWranglingDataflow"):
        reference = member(settings, "dataflow") or member(settings, "dataFlow")
        return Call("data flow", string(reference, "referenceName"), reference)
    return None


def listed(holder: Json, key: str = "activities") -> list[Activity]:
    return list(map(Activity, members(holder, key)))


def below(activities: Sequence[Activity]) -> Iterator[Activity]:
    """Those that are active, at any depth."""
    for each in activities:
        if each.is_active:
            yield each
            for arm in each.arms():
                yield from below(arm)


def is_idle(resource: Resource) -> bool:
    """Is it a pipeline that moves no data, such as one that sends a message?"""
    activities = below(listed(resource.properties))
    return resource.kind == "pipeline" and all(each.type in MOVES_NO_ROWS for each in activities)


def in_order(activities: Sequence[Activity]) -> list[Activity]:
    """Each after those that it waits for."""
    numbers = {each.name.lower(): number for number, each in enumerate(activities)}
    waits = {
        number: [numbers[name] for name in each.awaited if name in numbers]
        for number, each in enumerate(activities)
    }
    try:
        return [activities[number] for number in TopologicalSorter(waits).static_order()]
    except CycleError as error:
        first = activities[error.args[1][0]]
        raise UnreadableError(f"the activity {first.name} waits for itself", first.line) from None


def _latest(rivals: list[Assignment], branch: object) -> Assignment:
    distinct = list(dict.fromkeys(rivals))
    hidden = {it for each in distinct for it in each.hides()} if distinct[1:] else set()
    return one_of(branch, [each for each in distinct if each not in hidden])


def _merged(scopes: Sequence[Scope], branch: object, all_ran: bool) -> Scope:
    """The scope after all of several activities, or after one of several arms."""

    def merged(tables: list[Mapping[str, Assignment]]) -> Mapping[str, Assignment]:
        found = {}
        for name in {name: None for table in tables for name in table}:
            rivals = [table[name] for table in tables if name in table]
            found[name] = _latest(rivals, branch) if all_ran else one_of(branch, rivals)
        return found

    if len(scopes) == 1:
        return scopes[0]
    variables = merged([each.variables for each in scopes])
    return replace(scopes[0], variables=variables, outputs=merged([it.outputs for it in scopes]))


def _assigned(scope: Scope, name: str, compute: Callable[[Scope], object]) -> Scope:
    before = [scope.variables[name]] if name in scope.variables else []
    return replace(scope, variables={**scope.variables, name: scope.later(compute, *before)})


def _always(value: object) -> Callable[[Scope], object]:
    return lambda _: value


def _items(scope: Scope, setting: object) -> list[object]:
    """A list that is not known has one item, which is not known either."""
    items: dict[str, object] = {}
    for reading in scope.readings():
        found = called("json", [reading.value(setting)])
        is_listed = isinstance(found, list) and len(found) <= MAX_ITEMS
        for each in found if isinstance(found, list) and is_listed else [unknown("item", found)]:
            items.setdefault(identity(each), each)
    return list(items.values())


def _set_in(loop: Activity) -> list[str]:
    setters = (each for each in below(loop.arms()[0]) if each.type == "SetVariable")
    return [string(each.settings, "variableName") for each in setters]


def _kept(scope: Scope, settings: Json) -> object:
    """The output of a Filter. An item stays unless it is sure to fail the test."""
    items = scope.value(settings.get("items"))
    if isinstance(items, list):
        test = settings.get("condition")
        items = [each for each in items if replace(scope, item=each).value(test) is not False]
    return {"output": {"value": items}}


class Walk:
    """One run of a pipeline: each activity that is reached, with the scope that it has there."""

    def __init__(
        self, start: Scope, output_of: Callable[[Activity, Scope], object], takes_all: bool = False
    ) -> None:
        """With `takes_all`, every arm is taken, and every loop runs for an unknown item."""
        self._output_of, self._takes_all = output_of, takes_all
        self.visits: list[tuple[Activity, Scope]] = []
        self.faults: list[tuple[Activity, UnreadableError]] = []
        declared = member(start.resource.properties, "variables")
        for name in declared:
            is_list = string(member(declared, name), "type") == "Array"
            first = member(declared, name).get("defaultValue", [] if is_list else unknown(name))
            start = _assigned(start, name.lower(), _always(first))
        self.end = self._sequence(listed(start.resource.properties), start)

    def _sequence(self, activities: list[Activity], start: Scope) -> Scope:
        left: dict[str, Scope] = {}
        for each in in_order(activities):
            before = [left[name] for name in each.awaited if name in left] or [start]
            scope = _merged(before, each.name, all_ran=True)
            try:
                left[each.name.lower()] = self._after(each, scope) if each.is_active else scope
            except UnreadableError as error:
                self.faults.append((each, error))
                left[each.name.lower()] = scope
        awaited = {name for each in activities for name in each.awaited}
        last = [scope for name, scope in left.items() if name not in awaited]
        return _merged(last or [start], tuple(left), all_ran=True)

    def _after(self, activity: Activity, scope: Scope) -> Scope:
        if len(self.visits) >= MAX_VISITS:
            raise UnreadableError(f"its loops run more than {MAX_VISITS} activities")
        self.visits.append((activity, scope))
        match activity.type:
            case "IfCondition" | "Switch":
                arms = [self._sequence(arm, scope) for arm in self._arms(activity, scope)]
                return _merged(arms, activity.name, all_ran=False)
            case "ForEach":
                return self._for_each(activity, scope)
            case "Until":
                return self._until(activity, scope)
            case "SetVariable" | "AppendVariable":
                name = string(activity.settings, "variableName").lower()
                return _assigned(scope, name, lambda at: _new_value(activity, name, at))
            case "Filter":
                output = scope.later(lambda at: _kept(at, activity.settings))
            case _:
                output = scope.later(lambda at: self._output_of(activity, at))
        name = activity.name.lower()
        output = replace(output, replaces=[scope.outputs[name]] if name in scope.outputs else [])
        return replace(scope, outputs={**scope.outputs, name: output})

    def _arms(self, activity: Activity, scope: Scope) -> list[list[Activity]]:
        arms, settings = activity.arms(), activity.settings
        value = scope.value(settings.get("on", settings.get("expression")))
        if self._takes_all or not is_known(value):
            return arms
        if activity.type == "IfCondition":
            return [arms[0 if as_text(value).lower() == "true" else 1]]
        cases = [as_text(each.get("value")).lower() for each in members(settings, "cases")]
        wanted = as_text(value).lower()
        return [arms[cases.index(wanted) if wanted in cases else -1]]

    def _for_each(self, loop: Activity, outer: Scope) -> Scope:
        items = [unknown("item")] if self._takes_all else _items(outer, loop.settings.get("items"))
        scope = outer
        if any(map(is_hole, items)):  # One round may stand for many, so counters are unknown.
            for name in _set_in(loop):
                before = outer.variables.get(name.lower())
                if before and as_text(before.value(outer.choices)).isdecimal():
                    scope = _assigned(scope, name.lower(), _always(unknown(name)))
        for item in items:
            scope = self._sequence(loop.arms()[0], replace(scope, item=item))
        return replace(scope, item=outer.item)

    def _until(self, loop: Activity, scope: Scope) -> Scope:
        """A variable that the loop sets has another value in each round."""
        for name in _set_in(loop):
            scope = _assigned(scope, name.lower(), _always(unknown(name)))
        return self._sequence(loop.arms()[0], scope)


def _new_value(activity: Activity, name: str, scope: Scope) -> object:
    setting = activity.settings.get("value")
    if name == RETURNED:
        pairs = {string(it, "key"): it.get("value") for it in members(activity.settings, "value")}
        return {key: scope.value(member(it).get("content", it)) for key, it in pairs.items()}
    if activity.type == "SetVariable":
        return scope.value(setting)
    before = scope.variables[name].value(scope.choices) if name in scope.variables else []
    return [*(before if isinstance(before, list) else [before]), scope.value(setting)]
