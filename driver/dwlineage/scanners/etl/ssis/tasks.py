"""The control flow: containers, loops and tasks, in the order that their constraints give."""

import re
from graphlib import CycleError, TopologicalSorter
from itertools import count

from dwlineage.errors import UnreadableError
from dwlineage.records import Passed
from dwlineage.scanners.etl.ssis.connections import Managers
from dwlineage.scanners.etl.ssis.document import expressions, is_set, members, setting
from dwlineage.scanners.etl.ssis.pipeline import read_pipeline
from dwlineage.scanners.etl.ssis.sql_task import SqlTask
from dwlineage.scanners.etl.ssis.variables import Assignment, Variables
from dwlineage.scanners.shared.markup import Element, whole_number
from dwlineage.scanners.shared.package import Package
from dwlineage.scanners.shared.values import field, file, lost, table

_CONTAINER = re.compile(r"(?i)stock:(?:sequence|for)|\.package\b|^on[a-z]+$|^$")
_MOVES_NO_ROWS = re.compile(
    r"(?i)filesystem|sendmail|ftp|dbmaintenance|dataprofiling|cdccontrol|wmi|asprocess|asexecute"
    r"|transfer(?:logins|jobs|error)"
)
_ASSIGNMENT = re.compile(r"\s*@\[?((?:\$?\w+::)?\w+)\]?\s*:?=(.*)", re.S)
_TOUCHES_DATA = re.compile(r"(?:Sql|OleDb|Odbc|Oracle)(?:Command|DataAdapter)|SqlBulkCopy")


def _predecessors(container: Element, tasks: list[Element]) -> dict[Element, list[Element]]:
    by_key = {setting(task, key): task for task in tasks for key in ("refId", "DTSID")}
    before: dict[Element, list[Element]] = {task: [] for task in tasks}
    for constraint in members(container, "PrecedenceConstraint"):
        ends = {is_set(each, "IsFrom"): each.get("IDREF") for each in constraint.all("Executable")}
        first = by_key.get(constraint.get("From") or ends.get(True) or "?")
        second = by_key.get(constraint.get("To") or ends.get(False) or "?")
        if first is not None and second is not None:
            before[second].append(first)
    return before


def _changed_by(loop: Element) -> list[str]:
    """The variables that one round of a loop may leave changed for the next."""
    if not (setting(loop, "EvalExpression") or loop.all("ForEachEnumerator")):
        return []
    steps = [each.get("Expression", "") for each in loop.below("ExpressionTask")]
    targets = map(_ASSIGNMENT.match, [setting(loop, "AssignExpression"), *steps])
    names = [found[1] for found in targets if found]
    names += [each.get("DtsVariableName", "") for each in loop.below("ResultBinding")]
    for script in loop.below("ScriptProject"):
        names += script.get("ReadWriteVariables", "").split(",")
    return list(filter(None, names))


class ControlFlow:
    def __init__(self, package: Package, managers: Managers) -> None:
        self._package, self._managers = package, managers
        self._numbers = count(1)

    def run(self, task: Element, outer: Variables) -> Variables:
        """Read an executable, and give the variables as it leaves them."""
        kind = (setting(task, "ExecutableType") or setting(task, "CreationName")).partition(",")[0]
        title = f"{re.sub(r'^.*[.:](?=[A-Za-z])', '', kind)} {setting(task, 'ObjectName')}"
        if is_set(task, "Disabled") and "Disable" not in expressions(task):
            self._package.note(f"{title} (disabled)", task.line)
            return outer
        variables = outer.inside(task)
        if task.tag == "EventHandler" or _CONTAINER.search(kind) or members(task, "Executable"):
            variables = self._container(task, self._looped(task, variables))
        else:
            variables = self._task(task, kind, title, variables)
        for handler in members(task, "EventHandler"):
            self.run(handler, variables)
        return outer.after(task, variables)

    def _container(self, container: Element, start: Variables) -> Variables:
        before = _predecessors(container, members(container, "Executable"))
        try:
            order = list(TopologicalSorter(before).static_order())
        except CycleError:
            raise UnreadableError("the tasks wait for each other", line=container.line) from None
        left: dict[Element, Variables] = {}
        for task in order:
            left[task] = self.run(task, start.merged((left[each] for each in before[task]), start))
        awaited = {each for earlier in before.values() for each in earlier}
        return start.merged((left[task] for task in order if task not in awaited), start)

    def _looped(self, loop: Element, variables: Variables) -> Variables:
        """The variables that a loop sets for each round."""
        for name in _changed_by(loop):
            variables = variables.may_be_changed(name)
        said = {
            key: value
            for each in loop.all("ForEachEnumerator/ObjectData//*")
            for key, value in each.attrib.items()
        }
        sets = [each.rows for each in variables.find(said.get("VarName", "?")).assignments]
        for mapping in members(loop, "ForEachVariableMapping"):
            name, place = (
                setting(mapping, "VariableName"),
                whole_number(setting(mapping, "ValueIndex") or "0"),
            )
            assignment = Assignment()
            if "FileSpec" in said:
                is_whole = said.get("FileNameRetrievalType", "0") == "0"
                folder = said.get("Folder", "").rstrip("\\") + "\\" if is_whole else ""
                assignment = Assignment(folder + said["FileSpec"])
            elif "VarName" in said:
                stream, fields = next(filter(None, sets), ("", ()))
                is_known = 0 <= place < len(fields)
                assignment = Assignment(
                    value=field(stream, fields[place]) if is_known else lost(name)
                )
            variables = variables.assigned(name, assignment)
        return variables

    def _task(self, task: Element, kind: str, title: str, variables: Variables) -> Variables:
        package, name = self._package, f"task {next(self._numbers)}"
        data = task.one("ObjectData/*")
        data = task if data is None else data
        if data.tag == "pipeline":
            return read_pipeline(package, self._managers, variables, task, name)
        if data.tag == "SqlTaskData":
            return SqlTask(package, self._managers, variables, task, data).read(name)
        if data.tag == "ExecutePackageTask":
            self._child(task, data, title, variables)
            return variables
        with package.step(title, task.line) as step:
            if data.tag == "ExpressionTask" and (
                found := _ASSIGNMENT.match(data.get("Expression", ""))
            ):
                target, expression = found.groups()
                value = variables.expressions().value(expression)
                assignment = Assignment(variables.evaluated(expression), value)
                return variables.assigned(target, assignment)
            if data.tag == "BulkInsertTaskData":
                source = self._managers.find(variables, data.get("SourceConnectionName", ""))
                manager = self._managers.find(variables, data.get("DestinationConnectionName", ""))
                destination = table(manager.connection, data.get("DestinationTableName", ""))
                step.write(destination, inputs={"in": file(source.path)}, passes=[Passed("in")])
            elif "script" in kind.lower():
                if _TOUCHES_DATA.search("".join(task.itertext())):
                    step.doubt("the script reaches a database, and its code is not read")
                for written in filter(None, data.get("ReadWriteVariables", "").split(",")):
                    variables = variables.assigned(written, Assignment(value=lost(written)))
            elif not _MOVES_NO_ROWS.search(kind):
                step.doubt(f"a task of the type {kind} is not read")
        return variables

    def _child(self, task: Element, data: Element, title: str, variables: Variables) -> None:
        path = data.value("PackageName")
        if expression := expressions(task).get("PackageName"):
            path = variables.evaluated(expression)
        manager = self._managers.find(variables, data.value("Connection"))
        if data.value("UseProjectReference").lower() != "true" and not manager.connection:
            path = manager.path
        name = path.replace("\\", "/").rpartition("/")[2]
        name += "" if name.lower().endswith(".dtsx") else ".dtsx"
        passed = [each.text or "" for each in data.below("BindedVariableOrParameterName")]
        carried = [each for each in passed if variables.value(each).uses]
        if "${" not in name:
            self._package.start(self._package.locate(name) or name, title, task.line)
        if carried:
            doubt = f"the data in {', '.join(carried)} is not followed into the child package"
            self._package.note(title, task.line, doubt)
        elif "${" in name:
            doubt = "the child package is known only when the package runs"
            self._package.note(title, task.line, doubt)
