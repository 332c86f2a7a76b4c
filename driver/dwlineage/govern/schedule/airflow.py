"""Airflow DAG files, read and never run. Each task is a job."""

import ast
import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, takewhile
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from dwlineage.errors import UnreadableError
from dwlineage.govern.schedule import assets
from dwlineage.govern.schedule.assets import Assets
from dwlineage.govern.schedule.dag_links import Links, Sensor, Trigger
from dwlineage.govern.schedule.jobs import Job, is_sql
from dwlineage.scan.decode import read_text
from dwlineage.scanners.scripts.findings import TOO_LARGE
from dwlineage.scanners.scripts.paths import MAX_TURNS, Paths
from dwlineage.scanners.scripts.python.interpreter import Interpreter
from dwlineage.scanners.scripts.python.libraries import airflow
from dwlineage.scanners.scripts.python.libraries.standard import Standard
from dwlineage.scanners.scripts.python.library import Libraries, Library
from dwlineage.scanners.scripts.python.modules import Modules
from dwlineage.scanners.scripts.python.source import parse
from dwlineage.scanners.scripts.python.values import (
    Call,
    Class,
    Function,
    Unknown,
    as_items,
    as_string,
    last_word,
)
from dwlineage.strings.built import Built, TooLarge

_MOVES_NO_DATA = re.compile(
    r"Empty|Dummy|Sensor|Email|Slack|Branch|ShortCircuit|Latest|Trigger|Marker"
)
_DECORATOR = re.compile(r"\b(?:dag|asset|task_group|task(?:\.\w+)?)$")
_OTHER_WORK = ("query", "procedure", "application", "py_file")


@dataclass(eq=False)
class _Group:
    """A DAG, or a group of tasks in one."""

    name: str
    is_dag: bool = False
    jobs: list[Job] = field(default_factory=list)
    dag: str = ""  # that holds the group
    parents: list["_Group"] = field(default_factory=list)


@dataclass(eq=False)
class _Label:
    """It only names an edge: what stands before it comes before what stands after it."""

    before: list[Job] = field(default_factory=list)
    after: list[Job] = field(default_factory=list)

    def join(self, before: list[Job], after: list[Job]) -> None:
        self.before += before
        self.after += after
        for job in self.after:
            job.waits_for += self.before


class _Decorated(Struct, frozen=True):
    kind: str  # dag, task or task_group, with what follows a dot
    function: Function
    options: Call


class Dags:
    """The tasks of all files, since one DAG can wait for or start another."""

    def __init__(self) -> None:
        self.remarks: list[str] = []
        self.links = Links()

    def read(self, path: Path, name: str, encoding: str | None) -> None:
        text = read_text(path, encoding)
        module, faults = parse(text)
        if faults:
            raise UnreadableError(faults[0].error or TOO_LARGE, faults[0].line)
        _DagFile(self, Interpreter(Paths(), Modules.none_but(text), {}), name).read(module)

    def jobs(self) -> list[Job]:
        return self.links.jobs()


class _DagFile(Library):
    """The model of Airflow's DAGs, groups, tasks and dependencies."""

    def __init__(self, dags: Dags, program: Interpreter, file: str) -> None:
        self._dags, self._program, self._file = dags, program, file
        self._links = dags.links
        self._open = _Group(Path(file).stem, is_dag=True)
        self._assigned: dict[int, str] = {}  # the variable that each line of the module assigns
        self._made: dict[Hashable, Job] = {}  # by the place that made them
        self._kinds: dict[Job, str] = {}
        self._callables: list[tuple[Job, Function, Call]] = []

    def read(self, module: ast.Module) -> None:
        program = self._program
        for statement in module.body:
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                    self._assigned[(value or statement).lineno] = name
        program.libraries = Libraries(Standard(program, longest_range=MAX_TURNS), self)
        try:
            program.run_module(module)
        except (TooLarge, RecursionError):
            raise UnreadableError(TOO_LARGE, program.line) from None
        if program.paths.truncated:
            self._dags.remarks.append(f"{self._file}: only some ways through it were followed")
        for job, function, call in self._callables:  # As in Airflow, they run after the file.
            try:
                program.paths.statement(partial(_Work(job).follow, program, function, call))
            except (TooLarge, RecursionError):
                job.doubt = "its function is too large to follow"
        for job, kind in self._kinds.items():
            if not (job.names or job.queries or _MOVES_NO_DATA.search(kind)):
                job.doubt = f"what this {kind} runs is not known"

    @contextmanager
    def inside(self, manager: object) -> Iterator[None]:
        outer = self._open
        if isinstance(manager, _Group):
            self._open = manager
        try:
            yield
        finally:
            self._open = outer

    def decorated(self, function: Function, decorator: Unknown, call: Call) -> object:
        kind = _DECORATOR.search(decorator.origin or decorator.name)
        if kind and kind[0] == "asset":
            return self._asset_function(function, call)
        return kind and _Decorated(kind[0], function, call)

    def attribute(self, owner: object, name: str, line: int) -> object:
        return owner if isinstance(owner, Job) and name == "output" else None

    def operator(self, operator: ast.AST, operands: tuple[object, ...], line: int) -> object:
        if not isinstance(operator, ast.RShift | ast.LShift):
            return assets.of_operator(operator, operands)
        earlier, later = operands if isinstance(operator, ast.RShift) else reversed(operands)
        self._depend(earlier, later, line)
        if _jobs_in(operands[1]) is not None or isinstance(operands[1], tuple):
            return operands[1]
        # A task that is not known, such as an imported one, still joins those on its two sides.
        if isinstance(near := operands[0], _Label):
            return near
        label = _Label()
        first, second = (near, label) if near is earlier else (label, near)
        self._depend(first, second, line)
        return label

    def method(self, receiver: object, call: Call) -> object:
        match receiver, call.name:
            case _Decorated(options=options) as decorated, "override" | "partial":
                keywords = options.keywords | call.keywords
                return replace(decorated, options=replace(options, keywords=keywords))
            case _Decorated(), _:
                return self.call(receiver, call)
            case Job(), "expand" | "expand_kwargs":
                self._configure(receiver, call)
            case Job(), "zip" | "concat":
                return (receiver, *call.args)
            case _, "set_downstream":
                self._depend(receiver, call.argument(0), call.line)
            case _, "set_upstream":
                self._depend(call.argument(0), receiver, call.line)
        return receiver if isinstance(receiver, Job) else None  # expand() and the like

    def call(self, callee: object, call: Call) -> object:
        if isinstance(callee, _Decorated):
            return self._call_decorated(callee, call)
        if not (isinstance(callee, Unknown) or (isinstance(callee, Class) and callee.node.bases)):
            return None
        if call.name == "DAG":
            return self._dag(call, Path(self._file).stem)
        if call.name == "TaskGroup":
            return self._group(call, Path(self._file).stem)
        if call.name == "Label":
            return _Label()
        if condition := assets.of_call(callee, call):
            if names := assets.names_given(call):
                holder = [assets.variable(it) for it in [self._assigned.get(call.line)] if it]
                self._links.synonyms |= dict.fromkeys([*names[1:], *holder], names[0])
            return condition
        if call.name in ("chain", "chain_linear", "cross_downstream"):
            for earlier, later in pairwise(call.args):
                if call.name == "chain" and isinstance(earlier, tuple) and isinstance(later, tuple):
                    for one, other in zip(earlier, later, strict=False):
                        self._depend(one, other, call.line)
                else:
                    self._depend(earlier, later, call.line)
        if call.name == "partial" and isinstance(callee, Unknown) and call.keyword("task_id"):
            return self._operator(
                call, call.receiver or last_word(callee.origin.rpartition(".")[0])
            )
        is_operator = call.keyword("task_id") or airflow.is_operator(call)
        return self._operator(call, call.name) if is_operator else None

    def _depend(self, earlier: object, later: object, line: int) -> None:
        first, second = _tasks_among(earlier), _tasks_among(later)
        if _jobs_in(earlier) is None or _jobs_in(later) is None:
            remark = f"{self._file}:{line}: a dependency is not plain, and is left out"
            self._dags.remarks.append(remark)
        for job in second:
            job.waits_for += first
        for label in (each for each in as_items(earlier) if isinstance(each, _Label)):
            label.join([], second)
        for label in (each for each in as_items(later) if isinstance(each, _Label)):
            label.join(first, [])

    def _dag(self, options: Call, default: str) -> _Group:
        dag = _Group(_title(options, default), is_dag=True)
        schedule = options.keyword("schedule", "schedule_interval")
        self._links.schedules[dag.name] = assets.needed(schedule)
        return dag

    def _place(self, options: Call, holder: str) -> tuple[str, list[_Group]]:
        """The DAG and the groups, outermost first, of a new task or group."""
        group, dag = options.keyword(holder), options.keyword("dag")
        group = group if isinstance(group, _Group) else self._open
        name = dag.name if isinstance(dag, _Group) else group.dag or group.name
        return name, [] if group.is_dag else [*group.parents, group]

    def _group(self, options: Call, default: str) -> _Group:
        dag, parents = self._place(options, "parent_group")
        title = _title(options, default)
        group = _Group("" if options.keyword("prefix_group_id") is False else title)
        group.dag, group.parents = dag, parents
        group.jobs = self._links.groups.setdefault((dag, _full_id(parents, title)), [])
        return group

    def _job(self, title: str, kind: str, options: Call, call: Call) -> Job:
        dag, groups = self._place(options, "task_group")
        name = written = _full_id(groups, title)
        place = (call.site, self._program.paths.context, dag, written)
        if place not in self._made:
            number = 0
            while name in self._links.tasks[dag]:
                number += 1
                name = f"{written}__{number}"
            doubt = "its name is known only when the file runs" if "${" in name else None
            job = Job(name, self._file, call.line, doubt=doubt)
            self._made[place] = self._links.tasks[dag][name] = job
            self._kinds[job] = kind
            for group in groups:
                group.jobs.append(job)
        job = self._made[place]
        self._links.outlets += [(job, each) for each in assets.needed(options.keyword("outlets"))]
        return job

    def _operator(self, call: Call, kind: str) -> Job:
        job = self._job(as_string(call.keyword("task_id") or Unknown("value")), kind, call, call)
        self._configure(job, call)
        return job

    def _configure(self, job: Job, call: Call) -> None:
        """From the arguments of an operator, or of its `expand`."""
        job.waits_for += _producers(call.values)
        others = (each for key in _OTHER_WORK for each in as_items(call.keyword(key)))
        for work in (*airflow.statements(call), *others):
            if isinstance(work, Built):
                for each in work.files or [airflow.rendered(work, call, {}).value]:
                    job.add_work(each)
        if destination := airflow.destination(call):
            job.queries.append(f"INSERT INTO {'.'.join(destination[-2:])} VALUES (NULL)")
        for command in as_items(call.keyword("bash_command")):
            if isinstance(command, Built):
                job.add_command(airflow.rendered(command, call, {}).value)
        if isinstance(function := call.keyword("python_callable"), Function):
            self._callables.append((job, function, call.passing("op_args", "op_kwargs")))
        # A marker has the same arguments as a sensor, and waits for nothing.
        if (dag := call.keyword("external_dag_id")) and "Marker" not in self._kinds[job]:
            tasks = as_items(call.keyword("external_task_ids") or call.keyword("external_task_id"))
            group = call.string(len(call.args), "external_task_group_id") or None
            self._links.sensors.append(Sensor(job, as_string(dag), [*map(as_string, tasks)], group))
        if dag := call.keyword("trigger_dag_id"):
            waits = call.keyword("wait_for_completion") is True
            self._links.triggers.append(Trigger(job, as_string(dag), waits))

    def _call_decorated(self, decorated: _Decorated, call: Call) -> object:
        options, name = decorated.options, decorated.function.name
        if decorated.kind in ("dag", "task_group"):
            group = (self._dag if decorated.kind == "dag" else self._group)(options, name)
            with self.inside(group):
                result = self._program.invoke(decorated.function, call)
            return result if _jobs_in(result) and not group.is_dag else group
        job = self._job(_title(options, name), "task", options, call)
        job.waits_for += _producers((*options.values, *call.values))
        self._callables.append((job, decorated.function, call))
        return job

    def _asset_function(self, function: Function, options: Call) -> Assets:
        """`@asset` makes a DAG of one task, which updates the asset of the function's name."""
        names = [options.string(0, "name") or function.name, *assets.names_given(options)]
        self._links.synonyms |= dict.fromkeys([*names, assets.variable(function.name)], names[0])
        made, call = Assets(frozenset(names[:1])), Call(function.name, options.line)
        with self.inside(self._dag(options, names[0])):
            marked = replace(options, keywords={"outlets": made})
            self._call_decorated(_Decorated("task", function, marked), call)
        return made


@dataclass(frozen=True)
class _Work(Library):
    """The SQL and the commands that a task's function gives to any library, or returns."""

    job: Job

    def follow(self, program: Interpreter, function: Function, call: Call) -> None:
        program.libraries = Libraries(Standard(program), self)
        self._add(program.paths.pick(program.invoke(function, call)))

    def call(self, callee: object, call: Call) -> None:
        for argument in call.values if isinstance(callee, Unknown) else ():
            self._add(argument)

    def _add(self, value: object) -> None:
        for text in as_items(value):
            if isinstance(text, Built):
                self.job.names += text.files
                add = self.job.queries.append if is_sql(text.value) else self.job.add_command
                add(text.value)


def _title(call: Call, default: str) -> str:
    title = call.argument(0, "dag_id", "group_id", "task_id")
    return title.value if isinstance(title, Built) else default


def _full_id(groups: list[_Group], title: str) -> str:
    """A group that puts no prefix on its tasks also hides those of the groups around it."""
    prefixes = takewhile(bool, (each.name for each in reversed(groups)))
    return ".".join(reversed([title, *prefixes]))


def _producers(value: object, depth: int = 0) -> list[Job]:
    """The tasks whose results stand in some arguments, which makes Airflow wait for them."""
    if isinstance(value, tuple | dict) and depth < 6:
        parts = value.values() if isinstance(value, dict) else value
        return [job for each in parts for job in _producers(each, depth + 1)]
    return [value] if isinstance(value, Job) else []


def _tasks_among(value: object) -> list[Job]:
    return [job for each in as_items(value) for job in _jobs_in(each) or ()]


def _jobs_in(value: object, depth: int = 0) -> list[Job] | None:
    """None if it is not plainly tasks."""
    if isinstance(value, _Label):
        return []
    if isinstance(value, tuple) and depth < 2:
        parts = [_jobs_in(each, depth + 1) for each in value]
        return None if None in parts else [job for part in parts for job in part or ()]
    return [value] if isinstance(value, Job) else value.jobs if isinstance(value, _Group) else None
