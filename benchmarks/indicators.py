"""Estimate joins of two to four tables, beside the paper's method on datasketch's LSH Ensemble."""

import math
import random
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from commands import Store
from report import Report

from dwlineage.indicators.finding import find

TRIALS, REBUILT_TRIALS = 60, 6
SHOPS, ITEMS = 500, 1000
SMALLEST, LARGEST = 100, 100_000
PERMUTATIONS, PARTITIONS, STEPS = 256, 32, 50

Sketches = dict[str, tuple[Any, int]]  # by table, its MinHash and its size


@dataclass(frozen=True)
class Trial:
    name: str
    tables: list[str]
    joinability: float


def _keys(rng: random.Random, centre: int) -> set[int]:
    """Most keys of a range near the centre, so that tables of any sizes overlap in part."""
    size = math.exp(rng.uniform(math.log(SMALLEST), math.log(LARGEST)))
    density = rng.uniform(0.5, 1)
    width = int(size / density)
    start = centre - int(width * rng.uniform(0.2, 0.8))
    return {key for key in range(start, start + width) if rng.random() < density}


def _trials(store: Store) -> Iterator[Trial]:
    rng = random.Random(1)
    store.connection.execute("CREATE SCHEMA lake")
    for number in range(TRIALS):
        centre = rng.randrange(2 * LARGEST, SHOPS * ITEMS - 2 * LARGEST)
        tables = {f"t{number}_{place}": _keys(rng, centre) for place in range(2 + number % 3)}
        for name, keys in tables.items():
            store.connection.execute(
                f"CREATE TABLE lake.{name} AS SELECT 'shop ' || key %% {SHOPS} AS shop,"
                f" 'item ' || key / {SHOPS} AS item, 1 AS amount FROM unnest(%b::int[]) AS key",
                [list(keys)],
            )
        shared = set.intersection(*tables.values())
        yield Trial(f"sum{number}", list(tables), len(shared) / min(map(len, tables.values())))
    store.connection.execute("ANALYZE")


def _model(trials: list[Trial]) -> Iterator[str]:
    for name, count in (("shop", SHOPS), ("item", ITEMS)):
        members = [f"{name} {number}" for number in range(count)]
        yield f"[dimensions.{name}]\nlevels = ['id']\nmembers.id.values = {members}"
    for trial in trials:
        yield f"[indicators.{trial.name}]\nformula = '{' + '.join(trial.tables)}'"
        for name in trial.tables:
            yield f"[indicators.{name}]\naggregate = 'sum'\ncolumns = ['lake.{name}.amount']"


def _minhashes(store: Store, table: str) -> tuple[Any, int]:
    """Of each column, as the paper's mapping needs, and of the levels combined, which is kept."""
    from datasketch import MinHash

    for domain in ("shop", "item", "amount::text", "shop || '|' || item"):
        values = store.values(f"SELECT DISTINCT {domain} FROM lake.{table}")
        minhash = MinHash(num_perm=PERMUTATIONS)
        for start in range(0, len(values), 1000):
            minhash.update_batch([value.encode() for value in values[start : start + 1000]])
    return minhash, len(values)


def _ensemble(sketches: Sketches, threshold: float) -> Any:
    from datasketch import MinHashLSHEnsemble

    index = MinHashLSHEnsemble(threshold=threshold, num_perm=PERMUTATIONS, num_part=PARTITIONS)
    index.index([(name, *sketch) for name, sketch in sketches.items()])
    return index


def _stepped_down(sketches: Sketches, index_at: Callable[[Sketches, float], Any]) -> float:
    """The paper's algorithm 1: the highest threshold at which all others contain the smallest."""
    smallest = min(sketches, key=lambda name: sketches[name][1])
    others = {name: sketch for name, sketch in sketches.items() if name != smallest}
    for step in range(STEPS, 0, -1):
        if others.keys() <= set(index_at(others, step / STEPS).query(*sketches[smallest])):
            return step / STEPS
    return 0


def _timed(trials: list[Trial], estimate: Callable[[Trial], float]) -> tuple[list[float], float]:
    """The errors, and the median time."""
    errors, seconds = [], []
    for trial in trials:
        began = time.perf_counter()
        errors.append(abs(estimate(trial) - trial.joinability))
        seconds.append(time.perf_counter() - began)
    return errors, statistics.median(seconds)


def measure(store: Store, folder: Path, report: Report) -> None:
    trials = list(_trials(store))
    model = folder / "model.toml"
    model.write_text("\n".join(_model(trials)))
    store.timed("indicators", "load", model)
    profiling = store.timed("indicators", "profile", "--warehouse", store.url).seconds
    levels = ["shop.id", "item.id"]
    ours, seconds = _timed(trials, lambda t: find(store.connection, t.name, levels)[0].joinability)

    began = time.perf_counter()
    sketches = {name: _minhashes(store, name) for trial in trials for name in trial.tables}
    hashing = time.perf_counter() - began
    ready = cache(lambda threshold: _ensemble(sketches, threshold))

    def by_ready_indexes(trial: Trial) -> float:
        own = {name: sketches[name] for name in trial.tables}
        return _stepped_down(own, lambda _, threshold: ready(threshold))

    def by_new_indexes(trial: Trial) -> float:
        return _stepped_down({name: sketches[name] for name in trial.tables}, _ensemble)

    began = time.perf_counter()
    for step in range(STEPS):
        ready((step + 1) / STEPS)
    indexing = time.perf_counter() - began
    theirs, ready_seconds = _timed(trials, by_ready_indexes)
    _, new_seconds = _timed(trials[:REBUILT_TRIALS], by_new_indexes)

    def within(errors: list[float]) -> int:
        return sum(error <= 0.05 for error in errors)

    rows = sum(size for _, size in sketches.values())
    report.add(
        f"Joinability, mean error, against datasketch {metadata.version('datasketch')}",
        f"{statistics.mean(ours):.4f} against {statistics.mean(theirs):.4f}",
        "smaller",
        sum(ours) < sum(theirs),
    )
    report.add(
        f"Joinability within 0.05, of {TRIALS} trials",
        f"{within(ours)} (worst {max(ours):.3f}) against {within(theirs)} ({max(theirs):.3f})",
        "≥ 95%",
        within(ours) >= 0.95 * TRIALS,
    )
    report.add(
        f"Profiling {len(sketches)} tables of {rows:,} rows in all",
        f"{profiling:.1f} s against {hashing:.1f} s, and {indexing:.1f} s for {STEPS} indexes",
    )
    for title, base in (("built at each step", new_seconds), ("built beforehand", ready_seconds)):
        report.add(
            f"`find_indicator`, median, against LSH Ensembles {title}",
            f"{seconds / base:.3g} x ({seconds * 1000:.1f} ms against {base * 1000:,.1f} ms)",
            "≤ 0.1 x",
            seconds / base <= 0.1,
        )
