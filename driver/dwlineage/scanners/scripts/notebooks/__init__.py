"""Notebooks of Databricks, Fabric, Synapse and Jupyter. Their Python is read like a script's."""

from collections.abc import Mapping
from functools import partial

from dwlineage.dialects import DIALECTS
from dwlineage.records import RUN_AS_OWN, Piece, Session
from dwlineage.scanners.scripts.embedded import dialect_of
from dwlineage.scanners.scripts.notebooks.cells import Notebook, Platform
from dwlineage.scanners.scripts.notebooks.lakehouses import Lakehouses
from dwlineage.scanners.scripts.notebooks.parameters import distinct_runs
from dwlineage.scanners.scripts.notebooks.runner import Runner, Shelf
from dwlineage.scanners.scripts.paths import MAX_STEPS, Paths
from dwlineage.scanners.scripts.python.reading import Reading, whole_reading
from dwlineage.scanners.shared.package import Package

_MAX_STEPS = 2 * MAX_STEPS  # for all runs together


def scan(package: Package) -> None:
    """A notebook that others run with different values is read once for each."""
    shelf, readings = Shelf(package), list[list[Piece]]()
    notebook, _ = shelf.open(package.file)
    runs = distinct_runs(package.surroundings.runs, notebook.cells)
    package.scripts.has_includes |= bool(package.surroundings.used)
    lakehouses = (
        Lakehouses(package, notebook.lakehouse) if notebook.platform == Platform.FABRIC else None
    )
    session = lakehouses.session() if lakehouses else Session()
    dialect = _dialect(package, notebook, Piece("", 1))
    for done, run in enumerate(runs):
        if shelf.steps > _MAX_STEPS:
            reason = f"{len(runs) - done} of its {len(runs)} runs are not read: it takes too long"
            package.add([Piece("", 1, dialect, package.file, error=reason)])
            break
        pieces = _pieces(shelf, notebook, run)
        pieces = list(map(lakehouses.named_in_full, pieces)) if lakehouses else pieces
        if pieces not in readings:
            package.add_in_order([Piece("", 1, dialect, package.file, session=session), *pieces])
            readings.append(pieces)


def _pieces(shelf: Shelf, notebook: Notebook, run: Mapping[str, str]) -> list[Piece]:
    package, runners = shelf.package, list[Runner]()

    def read(paths: Paths) -> Reading:
        runners.append(Runner(shelf, paths, run))
        reading = runners[-1].read()
        shelf.steps += paths.all_steps
        return reading

    pieces = list(whole_reading(read).pieces(package, partial(_dialect, package, notebook)))
    package.given += runners[-1].started
    if included := runners[-1].included:
        package.cover(included)
        package.used += [(file, RUN_AS_OWN) for file in included]
    return pieces


def _dialect(package: Package, notebook: Notebook, sent: Piece) -> str:
    """What Python sends to Spark is in the notebook's own kind of Spark SQL."""
    if own := notebook.dialect:
        is_akin = not sent.dialect or DIALECTS[sent.dialect].is_akin_to(DIALECTS[own])
        sent = sent._replace(dialect=own) if is_akin else sent
    return dialect_of(sent, package.surroundings)
