"""The benchmark's results as Markdown tables."""

import platform
import sys
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

import psutil
from commands import Run

from dwlineage.load.workers import cores

_OTHERS = ["Program", "Edges found", "With procedures cut open", "False edges", "Seconds"]


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


@dataclass
class Report:
    postgres: str
    measures: list[list[str]] = field(default_factory=list)
    others: list[list[str]] = field(default_factory=list)
    runs: dict[str, Run] = field(default_factory=dict)

    def add(self, measure: str, result: str, target: str = "", is_met: bool | None = None) -> None:
        verdict = "" if is_met is None else "yes" if is_met else "no"
        self.measures.append([measure, result, target, verdict])
        print(f"{measure}: {result}", file=sys.stderr)

    def add_ratio(self, measure: str, seconds: float, base: float, unit: str, most: float) -> None:
        taken = f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.2f} ms"
        result = f"{seconds / base:.2f} x {unit} ({taken})"
        self.add(measure, result, f"≤ {most:g} x {unit}", seconds / base <= most)

    def add_memory(self, measure: str, run: Run, most: float) -> None:
        gigabytes = run.peak_bytes / 1e9
        self.add(measure, f"{gigabytes:.2f} GB", f"≤ {most:g} GB", gigabytes <= most)

    def __str__(self) -> str:
        machine = (
            f"{_processor()}, {cores()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB;"
            f" {platform.system()}, Python {platform.python_version()},"
            f" PostgreSQL {self.postgres}, sqlglot {metadata.version('sqlglot')}."
        )
        runs = self.runs.values()
        phases = [
            [phase, *(f"{run.phases[phase]:.2f}" if phase in run.phases else "" for run in runs)]
            for phase in dict.fromkeys(phase for run in runs for phase in run.phases)
        ]
        return "\n\n".join(
            [
                machine,
                _table(["Measure", "Result", "Target", "Met"], self.measures),
                _table(_OTHERS, self.others),
                _table(["Phase, in seconds", *self.runs], phases),
            ]
        )
