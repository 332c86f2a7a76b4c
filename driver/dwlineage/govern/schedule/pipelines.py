"""The pipelines of Data Factory, Synapse and Fabric as a schedule.

A job is an activity that moves data. One in a pipeline that another runs is a job for each such
call, named by the way to it: `nightly/Load sales/Copy`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dwlineage.errors import LineageError, UnreadableError
from dwlineage.govern.schedule.jobs import Job
from dwlineage.load.request import printable
from dwlineage.scanners.etl.adf.control import (
    MOVES_NO_ROWS,
    Activity,
    below,
    call_in,
    in_order,
    listed,
)
from dwlineage.scanners.etl.adf.factory import Factory, Resource
from dwlineage.scanners.etl.adf.runs import triggered
from dwlineage.scanners.shared.shapes import misfits

MAX_JOBS = 100_000


@dataclass
class _Jobs:
    factory: Factory
    found: list[Job] = field(default_factory=list)

    def callee(self, activity: Activity, caller: Resource) -> Resource | None:
        call = call_in(activity)
        is_pipeline = call and call.kind == "pipeline"
        return self.factory.find(call.kind, call.name, caller) if call and is_pipeline else None

    def sequence(
        self, activities: list[Activity], way: Sequence[Resource], name: str, start: list[Job]
    ) -> list[Job]:
        """Gives the jobs that end it. `way` has the pipelines that lead here."""
        ends: dict[str, list[Job]] = {}
        for each in in_order(activities):
            before = [job for other in each.awaited for job in ends.get(other, [])]
            before = list(dict.fromkeys(before)) or start
            ends[each.name.lower()] = self._after(each, way, name, before)
        awaited = {other for each in activities for other in each.awaited}
        last = (job for other, jobs in ends.items() if other not in awaited for job in jobs)
        return list(dict.fromkeys(last)) or start

    def _after(
        self, activity: Activity, way: Sequence[Resource], name: str, before: list[Job]
    ) -> list[Job]:
        pipeline, own_name = way[-1], f"{name}/{activity.name}"
        if not activity.is_active:
            return before
        if activity.type in MOVES_NO_ROWS:
            arms = [self.sequence(arm, way, name, before) for arm in activity.arms()]
            return [job for arm in arms for job in arm] or before
        if (callee := self.callee(activity, pipeline)) and callee not in way:
            ends = self.sequence(listed(callee.properties), [*way, callee], own_name, before)
            return ends if activity.settings.get("waitOnCompletion") else before
        if len(self.found) >= MAX_JOBS:
            raise LineageError(f"the pipelines have more than {MAX_JOBS:,} jobs")
        job = Job(own_name, printable(pipeline.file), activity.line, waits_for=before)
        job.names.append(f"{pipeline.name}/{activity.name}")
        self.found.append(job)
        return [job]


def jobs_of_pipelines(files: list[Path], encoding: str | None) -> list[Job]:
    """A run starts at each pipeline that a trigger starts, or that no other pipeline runs."""
    factory = Factory(Path(), (each.as_posix() for each in files), encoding, {})
    if fault := next(iter(factory.faults.values()), None):
        raise LineageError(printable(fault))
    jobs, pipelines = _Jobs(factory), [each for each in factory.all if each.kind == "pipeline"]
    called = {jobs.callee(it, each) for each in pipelines for it in below(listed(each.properties))}
    called -= {
        factory.find("pipeline", name, it) for it in factory.all for name, _ in triggered(it)
    }
    for pipeline in pipelines:
        for misfit in misfits(pipeline.properties, pipeline.shape):
            raise LineageError(f"{printable(pipeline.file)}:{misfit.line}: {misfit}")
    for pipeline in (each for each in pipelines if each not in called):
        try:
            jobs.sequence(listed(pipeline.properties), [pipeline], pipeline.name, [])
        except UnreadableError as error:
            raise LineageError(f"{printable(pipeline.file)}:{error.line or 1}: {error}") from None
    return jobs.found
