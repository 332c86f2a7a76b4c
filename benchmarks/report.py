"""The benchmark's results as Markdown tables, which can replace their own rows in a page."""

import platform
import statistics
import sys
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

import psutil
from commands import Run
from tables import Table, markdown, tables_in

from dwlineage.load.workers import cores

_START = "<!-- The output of `make bench` starts here. -->\n"
_END = "\n<!-- The output of `make bench` ends here. -->"
_MEASURES, _PROGRAMS, _PHASES = "Measure", "Program", "Seconds by phase"
_BASE = "B: one process parsing scale 1 with sqlglot[c]"


def _merged(old: Table, new: Table) -> Table:
    """A row that is new to the table follows the row that it followed in the run."""
    names, place = list(old), len(old)
    for name in new:
        if name not in old:
            names.insert(place, name)
        place = names.index(name) + 1
    return {name: new.get(name) or old[name] for name in names}


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


@dataclass(frozen=True)
class _AgainstBase:
    measure: str
    seconds: float
    most: float | None


@dataclass
class Report:
    postgres: str
    measures: Table = field(default_factory=dict)
    programs: Table = field(default_factory=dict)
    phases: Table = field(default_factory=dict)
    _against_base: list[_AgainstBase] = field(default_factory=list)

    def add(self, measure: str, result: str, target: str = "", is_met: bool | None = None) -> None:
        """`measure` identifies the row from run to run, so it must hold no result."""
        verdict = "" if is_met is None else "yes" if is_met else "no"
        self.measures[measure] = {"Result": result, "Target": target, "Met": verdict}
        print(f"{measure}: {result}", file=sys.stderr)

    def add_ratio(self, measure: str, seconds: float, base: float, unit: str, most: float) -> None:
        taken = f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.2f} ms"
        result = f"{seconds / base:.2f} x {unit} ({taken})"
        self.add(measure, result, f"≤ {most:g} x {unit}", seconds / base <= most)

    def add_against_base(self, measure: str, seconds: float, most: float | None = None) -> None:
        """A time as a multiple of B, which is known only when the run ends."""
        self._against_base.append(_AgainstBase(measure, seconds, most))
        self.add(measure, f"{seconds:.2f} s")

    def add_memory(self, measure: str, run: Run, most: float) -> None:
        gigabytes = run.peak_bytes / 1e9
        self.add(measure, f"{gigabytes:.2f} GB", f"≤ {most:g} GB", gigabytes <= most)

    def add_phases(self, name: str, run: Run) -> None:
        self.phases[name] = {phase: f"{seconds:.2f}" for phase, seconds in run.phases.items()}

    def set_base(self, before: list[float], after: list[float]) -> None:
        base = statistics.median(before + after)
        self.measures = {_BASE: {}} | self.measures
        ends = f"{statistics.median(before):.2f} s before, {statistics.median(after):.2f} s after"
        self.add(_BASE, f"{base:.2f} s ({ends})")
        for row in self._against_base:
            ratio = row.seconds / base
            result = f"{ratio:.2f} x B ({row.seconds:.2f} s against {base:.2f} s)"
            if row.most is None:
                self.add(row.measure, result)
            else:
                self.add(row.measure, result, f"≤ {row.most:g} x B", ratio <= row.most)

    def markdown(self, earlier: str = "") -> str:
        """The tables, with those rows of the `earlier` ones that this run did not measure."""
        machine = (
            f"{_processor()}, {cores()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB;"
            f" {platform.system()}, Python {platform.python_version()},"
            f" PostgreSQL {self.postgres}, sqlglot {metadata.version('sqlglot')}."
        )
        old = tables_in(earlier)
        new = {_MEASURES: self.measures, _PROGRAMS: self.programs, _PHASES: self.phases}
        tables = {title: _merged(old.get(title, {}), table) for title, table in new.items()}
        machines = [machine]
        if tables != new:  # The rows that are kept may be from another machine.
            machines += [line for line in earlier.splitlines() if line and line[0] != "|"]
        blocks = [markdown(title, table) for title, table in tables.items() if table]
        return "\n\n".join([*dict.fromkeys(machines), *blocks])

    def update(self, page: Path) -> None:
        head, rest = page.read_text().split(_START)
        earlier, tail = rest.split(_END)
        page.write_text(head + _START + self.markdown(earlier) + _END + tail)
