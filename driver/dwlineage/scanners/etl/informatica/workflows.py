"""Workflows and worklets start their tasks, and hand variables from one session to the next."""

import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from dwlineage.scanners.etl.informatica.flow import Flow
from dwlineage.scanners.etl.informatica.mappings import read_mapping
from dwlineage.scanners.etl.informatica.parameters import (
    NAME,
    Carried,
    Parameters,
    from_file,
    key_of,
    merged,
)
from dwlineage.scanners.etl.informatica.repository import Item, Repository
from dwlineage.scanners.etl.informatica.session import Session, Settings
from dwlineage.scanners.shared.markup import Element
from dwlineage.scanners.shared.package import Package

MAX_DEPTH = 20
# Only a script's path is taken from a command: any other word may be a password.
_SCRIPT = re.compile(r"(?<![^\s@<'\"])[\w$./\\{}:-]+\.(?:sh|ksh|bash|sql|bteq|btq|py)(?![^\s;'\"])")
Path = tuple[str, ...]  # of a task: its workflow, its worklets and itself


def _assigned(pairs: list[Item], giver: Carried) -> Carried:
    """What the variables on the left of some assignments carry afterwards."""
    return {
        key_of(pair.name): frozenset().union(
            *(giver.get(key_of(name), ()) for name in re.findall(NAME, pair.get("VALUE")))
        )
        for pair in pairs
    }


def _assignments(layers: list[Item], is_after: bool) -> list[Item]:
    """Those of a session, or of a worklet's instance, before or after it runs."""
    pairs = [
        pair
        for layer in layers
        for component in layer.all("SESSIONCOMPONENT")
        if "variable assignment" in component.get("TYPE").lower()
        and component.get("TYPE").lower().startswith("post") == is_after
        for pair in component.all(".//VALUEPAIR")
    ]
    own = (pair for layer in layers for pair in layer.all("VALUEPAIR"))
    return pairs + [pair for pair in own if (pair.get("REVERSEASSIGNMENT") == "YES") == is_after]


def _in_order(flow: Item) -> list[tuple[Item, list[str]]]:
    """The tasks, each after those that lead to it, and with their names."""
    tasks = {each.name: each for each in flow.all("TASKINSTANCE")}
    before: defaultdict[str, list[str]] = defaultdict(list, {name: [] for name in tasks})
    for link in flow.all("WORKFLOWLINK"):
        before[link.get("TOTASK")].append(link.get("FROMTASK"))
    try:
        order = list(TopologicalSorter(before).static_order())
    except CycleError:
        order = list(tasks)
    return [(tasks[name], before[name]) for name in order if name in tasks]


class Workflows:
    def __init__(self, package: Package, repository: Repository) -> None:
        self._package, self._repository = package, repository
        self._read: set[Element] = set()
        self._parameter_file = ""  # the workflow's

    def read(self) -> None:
        """What nothing starts is read by itself."""
        repository = self._repository
        for flow in repository.all("WORKFLOW") + repository.all("WORKLET"):
            if flow.element not in self._read:
                self._parameter_file = Settings([flow])["Parameter Filename"]
                self._flow(flow, (flow.name,), {})
        self._parameter_file = ""
        for holder in repository.all("WORKFLOW", "WORKLET", "SESSION"):
            for element in holder.element.below("SESSION"):
                if element not in self._read:
                    session = holder._replace(element=element)
                    self._session([session], (session.name,), {})
        for mapping in repository.all("MAPPING"):
            if mapping.element not in self._read:
                with self._package.job(self._job(mapping, (mapping.name,)), "mapping"):
                    self._mapping(mapping, [], (mapping.name,), {})

    @staticmethod
    def _job(item: Item, path: Path) -> str:
        return "/".join(filter(None, (item.folder, *path)))

    def _missing(self, kind: str, name: str, user: Item) -> None:
        doubt = f"the {kind.lower()} {name} is not in the export"
        self._package.note(f"{kind} {name}", user.element.line, doubt, user.file)

    def _line(self, item: Item) -> int:
        return item.element.line if item.file == self._package.file else 1

    def _flow(self, flow: Item, path: Path, carried: Carried) -> Carried:
        self._read.add(flow.element)
        after: dict[str, Carried] = {}
        with self._package.job(self._job(flow, path), flow.element.tag.lower()):
            for task, before in _in_order(flow):
                given = merged(*(after[name] for name in before if name in after)) or carried
                after[task.name] = given | self._task(flow, task, (*path, task.name), given)
        return merged(*after.values())

    def _task(self, flow: Item, task: Item, path: Path, carried: Carried) -> Carried:
        """Gives the variables that it has assigned."""
        kind, name = task.get("TASKTYPE").capitalize(), task.get("TASKNAME") or task.name
        if kind not in ("Session", "Worklet", "Command", "Assignment"):
            return {}
        tag = kind.upper() if kind in ("Session", "Worklet") else "TASK"
        found = self._repository.find(tag, name, flow)
        if found is None or len(path) > MAX_DEPTH:
            self._missing(kind, name, task)
            return {}
        if kind == "Assignment":
            return _assigned(found.all("VALUEPAIR"), carried)
        if kind == "Command":
            self._commands(found)
            return {}
        self._package.start(self._job(found, path), f"{kind} {task.name}", self._line(task))
        layers = [found, task]
        given = _assigned(_assignments(layers, is_after=False), carried)
        if kind == "Session":
            left = self._session(layers, path, carried | given)
        else:
            left = self._flow(found, path, given)
        return _assigned(_assignments(layers, is_after=True), left)

    def _commands(self, task: Item) -> None:
        for pair in task.all("VALUEPAIR"):
            for script in _SCRIPT.findall(pair.get("VALUE")):
                path = Parameters(self._package.variables).fill(script).replace("\\", "/")
                self._package.start(path, f"Command {task.name}: {path}", self._line(pair))

    def _session(self, layers: list[Item], path: Path, carried: Carried) -> Carried:
        package, repository, session = self._package, self._repository, layers[0]
        self._read.add(session.element)
        name = session.get("MAPPINGNAME")
        mapping = repository.find("MAPPING", name, session)
        with package.job(self._job(session, path), "session"):
            for component in (each for layer in layers for each in layer.all("SESSIONCOMPONENT")):
                is_command = "command" in component.get("TYPE").lower()
                called = component.get("REFOBJECTNAME")
                if is_command and (task := repository.find("TASK", called, component)):
                    self._commands(task)
            if mapping is None or mapping.element.tag == "SHORTCUT":
                self._missing("Mapping", name, session)
                return carried
            runnable = repository.all(
                "MAPPING", "SESSION", "WORKLET", "WORKFLOW", file=mapping.file
            )
            if mapping.file != package.file and runnable == [mapping]:
                package.cover([mapping.file])
            return self._mapping(mapping, layers, path, carried)

    def _mapping(self, mapping: Item, layers: list[Item], path: Path, carried: Carried) -> Carried:
        """Gives what the variables carry when it has run."""
        package, owner = self._package, layers[0] if layers else mapping
        self._read.add(mapping.element)
        file = self._parameter_file or Settings(layers)["Parameter Filename"]
        parameters = Parameters({}, carried)
        session = Session(package, layers, parameters)
        flow = Flow(self._repository, session, self._job(owner, path), mapping)
        defaults = {key_of(each.name): each.get("DEFAULTVALUE") for each in flow.declared}
        parameters.texts = {
            **{name: text for name, text in defaults.items() if text and name not in carried},
            **from_file(package, file, owner.folder, path),
            **{key_of(name): text for name, text in package.variables.items()},
        }
        read_mapping(flow)
        return carried | flow.assigned
