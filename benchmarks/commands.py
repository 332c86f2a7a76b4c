"""Run the `dwlineage` command against a store of its own, and measure it from outside."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import psutil
import psycopg
from psycopg.sql import SQL, Identifier

from dwlineage.store.connection import connect

_SAMPLE_SECONDS = 0.5


@dataclass(frozen=True)
class Run:
    seconds: float  # from the start of the process to its end
    peak_bytes: int
    output: bytes
    phases: dict[str, float]


def _memory(process: psutil.Process) -> int:
    """Forked workers share pages, which the proportional set size counts once."""
    total = 0
    with suppress(psutil.Error):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                total += each.memory_full_info().pss if psutil.LINUX else each.memory_info().rss
    return total


@dataclass(frozen=True)
class Store:
    url: str
    connection: psycopg.Connection

    def timed(self, *arguments: str | Path) -> Run:
        # Writing out an earlier run's pages is no part of this one.
        self.connection.execute("CHECKPOINT")
        command = [sys.executable, "-m", "dwlineage", "--dsn", self.url, *map(str, arguments)]
        began, peak, output = time.perf_counter(), 0, b""
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            watched = psutil.Process(process.pid)
            while process.returncode is None:
                try:
                    output, _ = process.communicate(timeout=_SAMPLE_SECONDS)
                except subprocess.TimeoutExpired:
                    peak = max(peak, _memory(watched))
        seconds = time.perf_counter() - began
        if process.returncode:
            raise SystemExit(f"dwlineage {arguments[0]} failed")
        return Run(seconds, peak, output, {})

    def run(self, *arguments: str | Path) -> Run:
        """A load or refresh, with its phases."""
        run = self.timed(*arguments, "-q", "--format=json")
        summary = json.loads(run.output)
        phases = (summary[0] if isinstance(summary, list) else summary)["phases"]
        rest = run.seconds - sum(phases.values())
        return replace(run, phases=phases | {"start and commit": rest})

    def values(self, query: str, *parameters: object) -> list[Any]:
        return [value for (value,) in self.connection.execute(query, parameters or None)]


@contextmanager
def empty_store(server_url: str, name: str = "benchmark") -> Iterator[Store]:
    with psycopg.connect(server_url, autocommit=True) as admin:
        admin.execute(SQL("CREATE DATABASE {}").format(Identifier(name)))
        url = psycopg.conninfo.make_conninfo(server_url, dbname=name)
        with connect(url) as connection:
            yield Store(url, connection)
        admin.execute(SQL("DROP DATABASE {} WITH (FORCE)").format(Identifier(name)))
