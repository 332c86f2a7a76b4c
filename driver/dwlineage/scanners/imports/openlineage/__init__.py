"""OpenLineage events: their column lineage, else their SQL, else their inputs and outputs."""

import json
import re
from dataclasses import dataclass, field

from dwlineage.errors import UnreadableError
from dwlineage.scanners.imports.imported import Stated, Way, title
from dwlineage.scanners.imports.openlineage.datasets import Datasets
from dwlineage.scanners.imports.openlineage.events import SHAPE, events_in
from dwlineage.scanners.imports.openlineage.facets import states_lineage, take_facet
from dwlineage.scanners.shared.documents import Json, member, members, string
from dwlineage.scanners.shared.package import Package
from dwlineage.scanners.shared.values import is_query, query


@dataclass
class _Run:
    """The events of one run add up: START may have the inputs, and COMPLETE the outputs."""

    job: str
    line: int
    inputs: dict[tuple[str, str], Json] = field(default_factory=dict)
    outputs: dict[tuple[str, str], Json] = field(default_factory=dict)
    sql: Json = field(default_factory=dict)

    def add(self, event: Json, datasets: Datasets) -> None:
        self.sql = member(event, "job", "facets", "sql") or self.sql
        for side, held in (("inputs", self.inputs), ("outputs", self.outputs)):
            for each in members(event, side):
                datasets.note(each, self.line)
                key = string(each, "namespace"), string(each, "name")
                facet = member(each, "facets", "columnLineage")
                if key[1] and (key not in held or states_lineage(facet)):
                    held[key] = {"namespace": key[0], "name": key[1], "lineage": facet}

    def content(self) -> str:
        return json.dumps([self.job, [*self.inputs.values()], [*self.outputs.values()], self.sql])


def _by_sql(package: Package, datasets: Datasets, run: _Run) -> list[Json]:
    """Read the run's SQL for the outputs with no column lineage. Gives those that it explains."""
    sql, dialect = string(run.sql, "query"), string(run.sql, "dialect")
    bare = [each for each in run.outputs.values() if not states_lineage(each["lineage"])]
    if not sql or not bare:
        return []
    target = datasets.end(bare[0]).place
    connection = datasets.connection(bare[0], dialect, target)
    if is_query(sql):
        if len(run.outputs) > 1:
            return []
        with package.step(sql, run.line) as step:
            rows = query(connection, sql, run.line, on_one_line=True)
            step.write(target, inputs={"rows": rows}, passes=["rows"])
        return bare
    named = [
        each
        for each in bare
        if re.search(rf"(?i)\b{re.escape(datasets.end(each).place.name[-1])}\b", sql)
    ]
    if named:
        package.script(connection, sql, run.line, on_one_line=True)
    return named


def _write(package: Package, datasets: Datasets, run: _Run, output: Json) -> None:
    facet = output["lineage"]
    has_columns = states_lineage(facet) and bool(facet.get("fields"))
    flow = Stated(datasets.end(output, "*" if has_columns else "").place)
    with package.step(f"{run.job} writes {title([flow.target])}", run.line) as step:
        take_facet(flow, datasets, facet, run.line)
        inputs = [datasets.end(each) for each in run.inputs.values()]
        if not states_lineage(facet):
            for each in inputs:
                flow.assign("", [Way(each)], "", run.line)
            if inputs:
                step.doubt("the event has no column lineage")
        elif len(run.outputs) == 1:
            for each in inputs:
                flow.read(each.place)
        flow.write(step)


def _without_outputs(package: Package, datasets: Datasets, run: _Run) -> None:
    """A producer that cannot parse its SQL lists no dataset, or only some."""
    sql, inputs = string(run.sql, "query"), list(run.inputs.values())
    places = [datasets.end(each).place for each in inputs]
    if sql and not (inputs and is_query(sql)):
        first, home = (inputs[0], places[0]) if inputs else ({}, None)
        connection = datasets.connection(first, string(run.sql, "dialect"), home)
        package.script(connection, sql, run.line, on_one_line=True)
    elif inputs:
        with package.step(f"{run.job} reads {title(places)}", run.line) as step:
            step.write(None, inputs={str(number): each for number, each in enumerate(places)})


def _take(package: Package, datasets: Datasets, run: _Run) -> None:
    if not run.outputs:
        _without_outputs(package, datasets, run)
    explained = _by_sql(package, datasets, run)
    for output in run.outputs.values():
        if output not in explained:
            _write(package, datasets, run, output)


def scan(package: Package) -> None:
    datasets = Datasets(package)
    runs: dict[tuple[str, str], _Run] = {}
    for line, event in events_in(package.text()):
        if isinstance(event, UnreadableError):
            package.fail("an event", line, event)
            continue
        package.check(event, SHAPE, line=line)
        if dataset := member(event, "dataset"):
            datasets.note(dataset, line)
            if not member(dataset, "facets", "columnLineage"):
                continue
            event = {"job": dataset, "outputs": [dataset]}
        if string(event, "producer").startswith("urn:dwlineage:"):
            named = members(event, "inputs") + members(event, "outputs")
            datasets.own.update(string(each, "namespace") for each in named)
        job = string(member(event, "job"), "name") or package.file
        key = job, string(member(event, "run"), "runId") or str(len(runs))
        runs.setdefault(key, _Run(job, line)).add(event, datasets)
    # A job that runs every night says the same every night.
    distinct = {run.content(): run for run in reversed(runs.values())}
    for run in sorted(distinct.values(), key=lambda run: run.line):
        with package.job(run.job):
            _take(package, datasets, run)
    datasets.declare()
