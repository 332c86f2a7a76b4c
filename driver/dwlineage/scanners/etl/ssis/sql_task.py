"""The Execute SQL task, with the variables that it reads and sets."""

import re
from dataclasses import dataclass

from dwlineage.errors import UnreadableError
from dwlineage.records import Connection, Value
from dwlineage.scanners.etl.ssis.connections import Managers
from dwlineage.scanners.etl.ssis.document import expressions, setting
from dwlineage.scanners.etl.ssis.variables import Assignment, Variables, settled
from dwlineage.scanners.shared.markup import Element
from dwlineage.scanners.shared.package import Package
from dwlineage.scanners.shared.values import field, lost, query

MAX_LOOPED_COLUMNS = 256


def _ordinal(binding: Element) -> int:
    name = binding.get("ParameterName", "")
    return int(name) if name.isdecimal() else 0


def _variable(binding: Element) -> str:
    """ADO.NET lets a parameter's name go without its @."""
    return "@" + binding.get("ParameterName", "").lstrip("@")


@dataclass
class SqlTask:
    package: Package
    managers: Managers
    variables: Variables
    task: Element
    data: Element

    def read(self, stream: str) -> Variables:
        package, data, line = self.package, self.data, self.data.line
        connection = self.managers.find(self.variables, data.get("Connection", "")).connection
        title = f"ExecuteSQLTask {setting(self.task, 'ObjectName')}"
        text = doubt = None
        try:
            if data.get("SqlStmtSourceType") == "FileConnection":
                package.include(connection, self._file(), title, line)
            elif connection is None:
                raise UnreadableError("its SQL runs on a file, not on a database")
            else:
                text, doubt = self._text()
        except UnreadableError as error:
            package.fail(title, line, error)
        outputs = data.all("ResultBinding") + self._parameters(outward=True)
        _, spliced = self.variables.spliced_into(text or "")
        if text and not (outputs or spliced or data.all("ParameterBinding")):
            package.script(connection, text, line, on_one_line=True, doubt=doubt)
            return self.variables
        variables = self.variables
        for binding in outputs:
            name = binding.get("DtsVariableName", "")
            variables = variables.assigned(name, Assignment(value=lost(name)))
        if text and connection:
            variables = self._bound(connection, text, doubt, stream, variables)
        return variables

    def _file(self) -> str:
        path = self.managers.find(self.variables, self.data.get("SqlStatementSource", "")).path
        if found := self.package.locate(path):
            return found
        raise UnreadableError(f"its SQL file {path} is not in the folders given")

    def _text(self) -> tuple[str, str | None]:
        text, doubt = self.data.get("SqlStatementSource", ""), None
        if expression := expressions(self.task).get("SqlStatementSource"):
            text, doubt = settled(self.variables.evaluated(expression), text)
        if self.data.get("SqlStmtSourceType") == "Variable":
            text, doubt = settled(self.variables.text(text), self.variables.find(text).saved)
        if self.data.get("IsStoredProc", "").lower() == "true":
            names = map(_variable, self.data.all("ParameterBinding"))
            outward = set(map(_variable, self._parameters(outward=True)))
            arguments = (f"{name} = {name}{' OUTPUT' * (name in outward)}" for name in names)
            text = f"EXEC {text} {', '.join(arguments)}"
        return text, doubt

    def _parameters(self, outward: bool = False) -> list[Element]:
        found = sorted(self.data.all("ParameterBinding"), key=_ordinal)
        return [each for each in found if not outward or each.get("ParameterDirection") != "Input"]

    def _bound(
        self, connection: Connection, text: str, doubt: str | None, stream: str, after: Variables
    ) -> Variables:
        parameters = self._parameters()
        values = [self.variables.value(each.get("DtsVariableName", "")) for each in parameters]
        names = list(map(_variable, parameters))
        is_named = "?" not in text
        binds: list[Value] | dict[str, Value] = values
        if is_named:
            binds = dict(zip(names, values, strict=True))
        results = {
            each.get("DtsVariableName", ""): each.get("ResultName", "")
            for each in self.data.all("ResultBinding")
        }
        shown, kind = text, self.data.get("ResultType", "")
        text, spliced = self.variables.spliced_into(text)
        can_select = self.package.dialect_on(connection).calls_by_exec
        if not results and can_select and (outward := self._parameters(True)):
            # Selecting the output parameters afterwards gives their sources.
            places = [parameters.index(each) for each in outward]
            selected = (names[place] if is_named else f"@p{place + 1}" for place in places)
            text += f"\nSELECT {', '.join(selected)}"
            results = {each.get("DtsVariableName", ""): str(n) for n, each in enumerate(outward)}
        is_rowset = kind.endswith("Rowset")
        width = max((int(each) + 1 for each in results.values() if each.isdecimal()), default=0)
        columns = [f"column {n}" for n in range(MAX_LOOPED_COLUMNS if is_rowset else width)]
        with self.package.step(shown, self.data.line) as step:
            if doubt:
                step.doubt(doubt)
            line = self.data.line
            sql = query(
                connection,
                text,
                line,
                columns=columns,
                binds=binds,
                spliced=spliced,
                on_one_line=True,
            )
            if not results:
                step.run(sql)
                return after
            step.write(stream, inputs={"sql": sql}, passes=["sql"])
            for variable, result in results.items():
                column = re.sub(r"^\d+$", r"column \g<0>", result)
                assignment = Assignment(value=field(stream, column))
                if is_rowset:
                    assignment = Assignment(rows=(stream, tuple(columns)))
                after = after.assigned(variable, assignment)
        return after
