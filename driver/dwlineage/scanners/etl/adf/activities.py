"""The steps of a pipeline's activities, over all its runs."""

import re
from collections.abc import Callable

from dwlineage.errors import UnreadableError
from dwlineage.scanners.etl.adf.control import MOVES_NO_ROWS, Activity, call_in, is_idle
from dwlineage.scanners.etl.adf.copies import Copy
from dwlineage.scanners.etl.adf.factory import Resource
from dwlineage.scanners.etl.adf.runs import Runs
from dwlineage.scanners.etl.adf.scope import Scope
from dwlineage.scanners.etl.adf.sources import job_of, lookup_of, scripts_of, source_of
from dwlineage.scanners.etl.adf.sql import arguments_of, call, statement
from dwlineage.scanners.etl.adf.steps import Steps
from dwlineage.scanners.etl.adf.stores import Stores
from dwlineage.scanners.etl.adf.unknowns import as_text, cells_in, is_known
from dwlineage.scanners.scripts.notebooks.finding import start_notebook
from dwlineage.scanners.shared.documents import member, string
from dwlineage.scanners.shared.located import line_of


class Activities:
    """Each that moves data is a job of its own, named `pipeline/activity`."""

    def __init__(self, pipeline: Resource, stores: Stores, steps: Steps) -> None:
        self._pipeline, self._stores, self._steps = pipeline, stores, steps
        self._package = steps.package
        self._readers: dict[str, Callable[[Activity, Scope], None]] = {
            "Copy": lambda activity, scope: Copy(stores, steps, activity, scope).read(),
            "Lookup": self._lookup,
            "Script": self._script,
            "SqlServerStoredProcedure": self._procedure,
            "SqlPoolStoredProcedure": self._procedure,
            "SynapseNotebook": self._notebook,
            "DatabricksNotebook": self._notebook,
            "TridentNotebook": self._notebook,
            "DatabricksSparkPython": self._program,
            "HDInsightHive": self._program,
            "HDInsightSpark": self._program,
            "ExecuteSSISPackage": self._program,
        }

    def read(self, runs: Runs) -> None:
        if is_idle(self._pipeline):
            self._package.note(f"Pipeline {self._pipeline.name}", self._pipeline.line)
            return
        for walk in runs.walks(self._pipeline):
            for activity, error in walk.faults:
                self._steps.fail(activity.title, activity.line, error)
            for activity, scope in walk.visits:
                if activity.type not in MOVES_NO_ROWS:
                    self._read(activity, scope)

    def _read(self, activity: Activity, scope: Scope) -> None:
        job = job_of(activity, scope)
        reader = self._start if call_in(activity) else self._readers.get(activity.type, self._other)
        if self._steps.is_new(job):
            self._package.start(job, activity.title, activity.line)
        elif call_in(activity):
            return  # What it starts is read in its own file, for all the runs.
        with self._package.job(job):
            for reading in [scope] if call_in(activity) else scope.readings():
                with self._steps.guarded(activity.title, activity.line):
                    reader(activity, reading)

    def _doubt(self, activity: Activity, reason: str) -> None:
        with self._steps.step(activity.title, activity.line) as step:
            step.doubt(reason)

    def _other(self, activity: Activity, _scope: Scope) -> None:
        self._doubt(activity, f"an activity of the type {activity.type} is not read")

    def _run(self, activity: Activity, name: str) -> None:
        if self._steps.is_new(activity.line, activity.title, name):
            self._package.start(str(name), activity.title, activity.line)

    def _start(self, activity: Activity, scope: Scope) -> None:
        started = call_in(activity)
        assert started
        if not started.name:
            raise UnreadableError(f"the {started.kind} that it starts is known only when it runs")
        factory = self._stores.factory
        callee = factory.get(started.kind, started.name, self._pipeline)
        if not is_idle(callee):
            scope.arguments(started.reference)  # A broken argument is reported here.
        is_beside = callee.file == self._pipeline.file and len(factory.in_file(callee.file)) > 1
        self._run(activity, callee.name if is_beside else callee.file)

    def _lookup(self, activity: Activity, scope: Scope) -> None:
        """Its rows are fetched by the steps that use them. Its SQL may also write."""
        source = source_of(self._stores, activity, scope)
        if source.sql:
            self._steps.run(source.sql)
        else:
            self._steps.fetch([lookup_of(activity, scope, source.place, None)])

    def _script(self, activity: Activity, scope: Scope) -> None:
        for sql in scripts_of(self._stores, activity, scope):
            self._steps.run(sql)

    def _procedure(self, activity: Activity, scope: Scope) -> None:
        settings, stores = activity.settings, self._stores
        service = stores.service(activity.json, scope)
        pool = scope.text(member(activity.json, "sqlPool"), "referenceName")
        service = service._replace(name=pool) if pool else service
        connection = stores.connection(service, pool or scope.text(settings, "database"))
        name = scope.text(settings, "storedProcedureName")
        text = call(connection, name, arguments_of(scope, settings))
        self._steps.run(statement(connection, text, line_of(settings, "storedProcedureName")))

    def _notebook(self, activity: Activity, scope: Scope) -> None:
        settings = activity.settings
        name = scope.text(member(settings, "notebook"), "referenceName")
        name = name or scope.text(settings, "notebookPath", "notebookId")
        if item := self._stores.factory.item(name, self._pipeline):
            name = string(item.properties, "displayName")
        if not is_known(name.rpartition("/")[2]):
            raise UnreadableError("the notebook is known only when the pipeline runs")
        given = scope.arguments(settings) | scope.arguments(settings, "baseParameters")
        parameters = {
            key: str(as_text(member(value).get("value") if "type" in member(value) else value))
            for key, value in given.items()
        }
        if fetched := [key for key, value in given.items() if cells_in(value)]:
            reason = "comes from the rows of an earlier activity, and is not followed from there"
            self._doubt(activity, f"the notebook's parameter {', '.join(fetched)} {reason}")
        if self._steps.is_new(activity.line, activity.title, name, *parameters.items()):
            start_notebook(self._package, str(name), parameters, activity.title, activity.line)

    def _program(self, activity: Activity, scope: Scope) -> None:
        settings = activity.settings
        path = scope.text(settings, "pythonFile", "scriptPath", "entryFilePath")
        path = path or scope.text(member(settings, "packageLocation"), "packagePath")
        if not (found := self._package.locate(re.sub(r"^\w+:", "", path))):
            raise UnreadableError(f"its file {path} is not in the folders given")
        defined = scope.arguments(settings, "defines")
        self._package.give(found, {key: str(as_text(value)) for key, value in defined.items()})
        self._run(activity, found)
