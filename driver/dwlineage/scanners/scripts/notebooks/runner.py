"""Follows the cells of a notebook in order, and those of the notebooks that it runs as its own."""

import ast
import posixpath
import re
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from dwlineage.dialects import DIALECTS
from dwlineage.errors import UnreadableError
from dwlineage.records import RUN_AS_OWN, Piece
from dwlineage.scan.placeholders import fill
from dwlineage.scanners.scripts.notebooks.cells import (
    PROSE,
    PYTHON,
    RUN,
    SHELL,
    SQL,
    Cell,
    Notebook,
    Platform,
)
from dwlineage.scanners.scripts.notebooks.finding import find_notebook, harmless, not_found
from dwlineage.scanners.scripts.notebooks.formats import read_notebook
from dwlineage.scanners.scripts.notebooks.parameters import Parameters, run_arguments
from dwlineage.scanners.scripts.notebooks.utilities import Utilities
from dwlineage.scanners.scripts.paths import Paths
from dwlineage.scanners.scripts.python.identifiers import with_names_filled_in
from dwlineage.scanners.scripts.python.libraries.databases import SPARK
from dwlineage.scanners.scripts.python.library import Libraries
from dwlineage.scanners.scripts.python.lines import Lines
from dwlineage.scanners.scripts.python.modules import Modules
from dwlineage.scanners.scripts.python.pasted import not_followed
from dwlineage.scanners.scripts.python.reading import Reading
from dwlineage.scanners.scripts.python.source import parse
from dwlineage.scanners.scripts.python.values import Call, Unknown, fetches_in, without_fetches
from dwlineage.scanners.shared.package import Package
from dwlineage.scanners.shared.values import is_query
from dwlineage.strings.built import Built

_MAX_RUNS_AS_OWN = 200
_LAST_RESULT = "_sqldf"  # In Databricks, the rows of the last SQL cell.
_PYTHON_NAME = re.compile(r"(?<!\$)\{\{?\s*(\w+)\s*\}|\$(\w+)")


class Code(NamedTuple):
    """A cell, ready to be followed."""

    cell: Cell
    line: int  # in the numbering of `Lines`
    module: ast.Module
    faults: list[Piece]


class Shelf:
    """The notebooks that one needs. Each is parsed once, however often it is followed."""

    def __init__(self, package: Package) -> None:
        self.package, self.modules = package, Modules(Lines(), package)
        self.steps = 0  # that following them has taken so far
        self._parsed: dict[str, tuple[Notebook, list[Code]]] = {}

    def open(self, file: str) -> tuple[Notebook, list[Code]]:
        if file not in self._parsed:
            notebook = read_notebook(file, self.package.text(file))
            self._parsed[file] = notebook, [self._code(file, cell) for cell in notebook.cells]
        return self._parsed[file]

    def _code(self, file: str, cell: Cell) -> Code:
        line = self.modules.lines.add(cell.text, file, cell.lines)
        python = cell.text if cell.language == PYTHON else ""
        return Code(cell, line, *parse(python, line, has_magics=True))


class Runner:
    def __init__(self, shelf: Shelf, paths: Paths, run: Mapping[str, str]) -> None:
        self._shelf, self._package, self._run = shelf, shelf.package, run
        self._notebook, codes = shelf.open(self._package.file)
        whole = ast.Module([each for code in codes for each in code.module.body], [])
        self.reading = Reading(paths, shelf.modules, whole, self._package.surroundings.variables)
        self.started: list[tuple[str, dict[str, str]]] = []  # notebooks, each with its values
        self.included: list[str] = []
        self._program, self._sent = self.reading.program, self.reading.sent
        self._parameters = Parameters(self._package.variables, run)
        self.reading.databases.has_own_session |= self._notebook.dialect is not None
        self._open: list[str] = []
        self._takes_results = any(_LAST_RESULT in code.cell.text for code in codes)
        utilities = Utilities(self._parameters, self._start, self._sql, self.reading.processes.run)
        self._program.libraries = Libraries(utilities, *self._program.libraries.models)

    def read(self) -> Reading:
        """What others run as their own is listed there, but for the functions that none calls."""
        file, given = self._package.file, self._package.surroundings
        with self._sent.quietly(RUN_AS_OWN in given.used and not given.runs):
            self._follow(file, self._run)
        self.reading.run_uncalled(file, given.used)
        return self.reading

    def _follow(self, file: str, arguments: Mapping[str, str]) -> None:
        notebook, codes = self._shelf.open(file)
        for name, value in notebook.widgets.items():
            self._parameters.default(name, value)
        self._open.append(file)
        takes_variables = notebook.platform != Platform.DATABRICKS
        if takes_variables and not any(code.cell.holds_parameters for code in codes):
            self._assign(arguments, [code.module for code in codes])
        for code in codes:
            if code.cell.language == PYTHON:
                self.reading.run(file, code.module)
            self.reading.follow(file, partial(self._cell, code))
            if code.cell.holds_parameters:
                self._forget_blanks(code.module)
                self._assign(
                    {**arguments, **self._package.variables}, [each.module for each in codes]
                )
        self._open.pop()

    def _cell(self, code: Code) -> None:
        cell, paths = code.cell, self._program.paths
        self._program.line = code.line
        for fault in code.faults:
            self._sent.add(fault)
        text = Built.at(cell.text, code.line)
        if cell.language == SQL and cell.text:
            paths.statement(partial(self._sql, text, cell.dialect))
        elif cell.language == SHELL:
            self.reading.processes.run(text, code.line)
        elif cell.language == RUN:
            self._run_as_own(cell.text, code.line)
        elif cell.language not in (PYTHON, PROSE) and cell.text.strip():
            self._sent.error("", code.line, f"cells in {cell.language} are not read")

    # Parameters

    def _assign(self, values: Mapping[str, str], modules: list[ast.Module]) -> None:
        """The values come with their names in lower case."""
        nodes = (node for module in modules for node in ast.walk(module)) if values else ()
        for node in nodes:
            if isinstance(node, ast.Name) and node.id.lower() in values:
                self._program.assign(node, Built.at(values[node.id.lower()], node.lineno))

    def _forget_blanks(self, parameters: ast.Module) -> None:
        """A parameter that is empty or None by default gets its value from the run."""
        for statement in parameters.body:
            match statement:
                case (
                    ast.Assign(targets=[ast.Name() as name], value=ast.Constant(value="" | None))
                    | ast.AnnAssign(target=ast.Name() as name, value=ast.Constant(value="" | None))
                ):
                    self._program.assign(name, Unknown(name.id))

    # SQL

    def _sql(self, text: Built, dialect: str | None = None) -> object:
        parameters, sql = self._parameters, text.value
        parameters.take_from_sql(sql)
        sql, values = with_names_filled_in(sql, parameters.value), parameters.known()
        if self._notebook.platform == Platform.JUPYTER:  # Its SQL can name the variables of Python.
            for name in map("".join, _PYTHON_NAME.findall(sql)):
                if isinstance(value := self._program.value(ast.Name(name, lineno=1)), Built):
                    values[name.lower()] = value.value
        dialect, line = dialect or self._notebook.dialect, text.fragments[0].line
        if fetched := {name: value for name, value in values.items() if fetches_in(value)}:
            sql = fill(sql, DIALECTS[dialect or SPARK], fetched)
            values = {name: without_fetches(value) for name, value in values.items()}
        if self._takes_results and is_query(sql):
            filled = Built.at(fill(sql, DIALECTS[dialect or SPARK], values), line)
            rows = self.reading.storage.query(filled, dialect, Call("%sql", line))
            self._program.paths.set(self._program.key(_LAST_RESULT), rows)
            return rows
        self._sent.add(Piece(sql, line, dialect, gives=tuple(values.items())))
        return Unknown("rows")

    # Other notebooks

    def _found(self, command: str, written: str, line: int) -> str | None:
        file = find_notebook(self._package, written, self._shelf.modules.lines.spot(line).file)
        if file:
            self._sent.runs(f"{command} {written}", file, line)
        else:
            self._sent.error(f"{command} {written}", line, not_found(written))
        return file

    def _start(self, written: str, values: dict[str, str], line: int) -> None:
        if fetched := [name for name, value in values.items() if fetches_in(value)]:
            self._sent.add(
                Piece(f"notebook.run {written}", line, doubt=not_followed(fetched), stages=())
            )
        written = without_fetches(written)
        values = {name: without_fetches(value) for name, value in values.items()}
        if "${" in posixpath.basename(written):
            folder = posixpath.dirname(self._package.file)
            self.started.append((f"{folder}/", harmless(values)))
            reason = (
                "which notebook this runs is not known; those in the folders below get its values"
            )
            self._sent.error(f"notebook.run {written}", line, reason)
        elif file := self._found("notebook.run", written, line):
            self.started.append((file, harmless(values)))

    def _run_as_own(self, text: str, line: int) -> None:
        written, values = run_arguments(text)
        file = self._found(RUN, written, line)
        if not file:
            return
        try:
            if file in self._open:
                raise UnreadableError("it runs itself")
            if len(self.included) >= _MAX_RUNS_AS_OWN:
                raise UnreadableError(f"more than {_MAX_RUNS_AS_OWN} notebooks are run")
            self._shelf.open(file)
        except UnreadableError as error:
            self._sent.error(f"{RUN} {written}", line, f"{file} is not read: {error}")
            return
        self.included.append(file)
        for name, value in values.items():
            self._parameters.set(name, value)
        self.reading.follow(self._open[-1], lambda: None)
        self._follow(file, values)
