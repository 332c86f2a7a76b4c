"""What a notebook's code asks of its host: dbutils, mssparkutils, notebookutils and IPython."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from dwlineage.scanners.scripts.notebooks.parameters import Parameters
from dwlineage.scanners.scripts.python.library import Library
from dwlineage.scanners.scripts.python.values import (
    Call,
    Unknown,
    as_items,
    as_string,
    as_text,
    by_name,
)
from dwlineage.strings.built import Built

_OF_HOST = re.compile(r"widgets\.|getArgument|conf\.|notebook\.|get_ipython")
_NEW_WIDGET = re.compile(r"widgets\.(?:text|dropdown|combobox|multiselect)$")
_WIDGET = re.compile(r"(?:widgets\.get|getArgument)$")


@dataclass(frozen=True)
class Utilities(Library):
    parameters: Parameters
    start: Callable[[str, dict[str, str], int], None]  # a notebook, with these values, on a line
    run_sql: Callable[[Built], object]
    run_shell: Callable[[object, int], None]

    def call(self, callee: object, call: Call) -> object:
        if not (isinstance(callee, Unknown) and _OF_HOST.search(callee.origin)):
            return None
        origin, name = callee.origin, call.string(0, "name", "key", "path")
        if _WIDGET.search(origin):
            self.parameters.default(name, call.string(1))
            return Built.at(self.parameters.value(name), call.line)
        if origin.endswith("conf.get") and name.lower() in self.parameters.known():
            return Built.at(self.parameters.value(name), call.line)
        if _NEW_WIDGET.search(origin):
            self.parameters.default(name, call.string(1, "defaultValue"))
        elif origin.endswith("conf.set"):
            self.parameters.set(name, call.string(1, "value"))
        elif origin.endswith("notebook.run"):
            self._start(name, call.argument(2, "arguments", "parameters"), call.line)
        elif origin.endswith("notebook.runMultiple"):
            self._start_all(call.argument(0, "dag"), call.line)
        elif origin == "get_ipython.system":
            self.run_shell(call.argument(0), call.line)
        elif origin.startswith("get_ipython.run_"):
            if name == "sql" and not re.fullmatch(r"\s*(?:-|\S*\s*$).*", call.string(1), re.S):
                return self.run_sql(as_text(call.argument(1), call.line))
        else:
            return None
        return Unknown(call.name)

    def _start(self, path: str, arguments: object, line: int) -> None:
        given = by_name(arguments).items()
        plain = Built | Unknown | int | float
        self.start(path, {k.lower(): as_string(v) for k, v in given if isinstance(v, plain)}, line)

    def _start_all(self, plan: object, line: int) -> None:
        for activity in as_items(by_name(plan).get("activities", plan)):
            fields = by_name(activity)
            self._start(as_string(fields.get("path", activity)), fields.get("args"), line)
