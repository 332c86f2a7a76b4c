"""Airflow DAG files, read and never run. Each task is a job."""

from __future__ import annotations

import ast
import re
from collections import ChainMap, Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from dwlineage.errors import UnreadableError
from dwlineage.govern.schedule.jobs import Job, is_sql
from dwlineage.govern.schedule.python_values import HOLE, Evaluator, Function
from dwlineage.scan.decode import read_text

_MOVES_NO_DATA = re.compile(r"Empty|Dummy|Sensor|Email|Slack|Branch|ShortCircuit|Latest|Trigger")
_SQL_ARGUMENTS = ("sql", "hql", "query", "procedure", "application", "py_file")


@dataclass(eq=False)
class _Group:
    """A DAG, or a group of tasks in one."""

    name: str
    is_dag: bool = False
    jobs: list[Job] = field(default_factory=list)


@dataclass(frozen=True)
class _Decorated:
    kind: str  # dag, task or task_group, with what follows a dot
    function: Function
    options: dict[str, Any]


class Dags(Evaluator):
    def __init__(self) -> None:
        super().__init__()
        self.remarks: list[str] = []
        self._file = ""
        self._jobs: dict[tuple[str, str], Job] = {}  # by DAG and task
        self._open: list[_Group] = []
        self._sensors: list[tuple[Job, Any, list[Any]]] = []  # with the DAG and tasks they await
        self._triggers: list[tuple[Job, Any, bool]] = []  # with their DAG, and if they wait for it

    def read(self, path: Path, name: str) -> None:
        self._file, self._open = name, [_Group(path.stem, is_dag=True)]
        try:
            self.run(ast.parse(read_text(path)).body, ChainMap())
        except SyntaxError as error:
            raise UnreadableError(f"this is not valid Python: {error.msg}", error.lineno) from None
        except (RecursionError, MemoryError):
            raise UnreadableError("the code is nested too deeply") from None

    def jobs(self) -> list[Job]:
        """A job is named for its task, with the DAG in front if several DAGs have that task."""

        def tasks_of(dag: object) -> list[Job]:
            return [job for (holder, _), job in self._jobs.items() if holder == dag]

        for job, dag, tasks in self._sensors:
            job.waits_for += [each for each in tasks_of(dag) if not tasks or each.name in tasks]
        for trigger, dag, waits in self._triggers:
            started = tasks_of(dag)
            followers = [job for job in self._jobs.values() if trigger in job.waits_for]
            for job in followers if waits else ():
                job.waits_for += started
            for job in started:
                job.waits_for.append(trigger)
        namesakes = Counter(task for _, task in self._jobs)
        for (dag, task), job in self._jobs.items():
            job.name = f"{dag}.{task}" if namesakes[task] > 1 else task
        return list(self._jobs.values())

    # What the evaluator meets

    @contextmanager
    def inside(self, manager: Any) -> Iterator[None]:
        outer = self._open
        if isinstance(manager, _Group):
            self._open = [manager] if manager.is_dag else [*outer, manager]
        yield
        self._open = outer

    def define(self, function: Function) -> Any:
        for decorator in function.node.decorator_list:
            call = decorator if isinstance(decorator, ast.Call) else None
            written = ast.unparse(call.func if call else decorator)
            if kind := re.search(r"\b(?:dag|task_group|task(?:\.\w+)?)$", written):
                keywords = call.keywords if call else []
                options = {k.arg: self.value(k.value, function.names) for k in keywords if k.arg}
                if call and call.args:
                    options["dag_id"] = self.value(call.args[0], function.names)
                return _Decorated(kind[0], function, options)
        return function

    def shift(self, earlier: Any, later: Any, line: int) -> None:
        first, second = _jobs_in(earlier), _jobs_in(later)
        if first is None or second is None:
            self.remarks.append(f"{self._file}:{line}: a dependency is not plain, and is left out")
        for job in second or ():
            job.waits_for += first or ()

    def call(
        self, name: str, owner: Any, given: list[Any], named: dict[str, Any], line: int
    ) -> Any:
        first = given[0] if given else None
        if isinstance(owner, _Decorated):
            if name in ("override", "partial"):
                return replace(owner, options=owner.options | named)
            return self._decorated(owner, given, named, line)
        if name in ("DAG", "TaskGroup"):
            title = named.get("dag_id") or named.get("group_id") or first
            title = title if isinstance(title, str) else Path(self._file).stem
            return _Group("" if named.get("prefix_group_id") is False else title, name == "DAG")
        if name == "set_downstream":
            self.shift(owner, first, line)
        elif name == "set_upstream":
            self.shift(first, owner, line)
        elif name in ("chain", "chain_linear", "cross_downstream"):
            for earlier, later in pairwise(given):
                is_paired = (
                    name == "chain" and isinstance(earlier, list) and isinstance(later, list)
                )
                for pair in zip(earlier, later, strict=False) if is_paired else [(earlier, later)]:
                    self.shift(*pair, line)
        elif isinstance(owner, Job):
            return owner  # expand(), as_teardown() and the like
        elif "task_id" in named or name.endswith(("Operator", "Sensor")):
            return self._operator(name, named, line)
        return super().call(name, owner, given, named, line)

    # Tasks

    def _job(self, task: object, named: dict[str, Any], line: int) -> Job:
        groups = dict.fromkeys(
            it for it in (*self._open, named.get("task_group")) if isinstance(it, _Group)
        )
        inner = [each for each in groups if not each.is_dag]
        dag = named["dag"] if isinstance(named.get("dag"), _Group) else self._open[0]
        title = task if isinstance(task, str) else HOLE
        name = written = ".".join([*(each.name for each in inner if each.name), title])
        number = 0
        while (dag.name, name) in self._jobs:
            number += 1
            name = f"{written}__{number}"
        job = self._jobs[dag.name, name] = Job(name, self._file, line)
        if HOLE in name:
            job.doubt = "its name is known only when the file runs"
        for group in inner:
            group.jobs.append(job)
        return job

    def _operator(self, kind: str, named: dict[str, Any], line: int) -> Job:
        job = self._job(named.get("task_id"), named, line)
        for key in _SQL_ARGUMENTS:
            work = named.get(key)
            for text in work if isinstance(work, list) else [work]:
                job.add_work(text if isinstance(text, str) else "")
        if isinstance(command := named.get("bash_command"), str):
            job.add_command(command)
        if isinstance(function := named.get("python_callable"), Function):
            arguments = named.get("op_kwargs")
            self._add_strings(job, function, [], arguments if isinstance(arguments, dict) else {})
        if "external_dag_id" in named:
            tasks = named.get("external_task_ids") or [named.get("external_task_id")]
            tasks = [each for each in tasks if each] if isinstance(tasks, list) else []
            self._sensors.append((job, named["external_dag_id"], tasks))
        if "trigger_dag_id" in named:
            waits = named.get("wait_for_completion") is True
            self._triggers.append((job, named["trigger_dag_id"], waits))
        if not (job.names or job.queries or _MOVES_NO_DATA.search(kind)):
            job.doubt = f"what this {kind or 'task'} runs is not known"
        return job

    def _add_strings(self, job: Job, function: Function, given: list[Any], named: Any) -> None:
        """The SQL and the commands that a function's text holds."""
        names = self.arguments(function, given, named)
        pending: list[ast.AST] = [*function.node.body[bool(ast.get_docstring(function.node)) :]]
        while pending:
            node = pending.pop()
            if not isinstance(node, (ast.Constant, ast.JoinedStr, ast.Name)):
                pending += ast.iter_child_nodes(node)
            elif isinstance(text := self.value(node, names), str):
                if is_sql(text):
                    job.queries.append(text)
                else:
                    job.add_command(text)

    def _decorated(
        self, decorated: _Decorated, given: list[Any], named: dict[str, Any], line: int
    ) -> Any:
        function, options = decorated.function, decorated.options
        titles = (options.get(key) for key in ("dag_id", "group_id", "task_id"))
        title = next((each for each in titles if isinstance(each, str)), function.node.name)
        if decorated.kind in ("dag", "task_group"):
            group = _Group(title, decorated.kind == "dag")
            with self.inside(group):
                return self.invoke(function, given, named) or group
        job = self._job(title, options, line)
        for argument in (*given, *named.values()):
            job.waits_for += _jobs_in(argument) or ()
        self._add_strings(job, function, given, named)
        if not (job.names or job.queries):
            job.doubt = "what this task runs is not known"
        return job


def _jobs_in(value: Any, depth: int = 0) -> list[Job] | None:
    """None if it is not plainly tasks."""
    if isinstance(value, list) and depth < 2:
        parts = [_jobs_in(each, depth + 1) for each in value]
        return None if None in parts else [job for part in parts for job in part or ()]
    return [value] if isinstance(value, Job) else value.jobs if isinstance(value, _Group) else None
