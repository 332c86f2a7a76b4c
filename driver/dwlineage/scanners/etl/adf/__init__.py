"""Azure Data Factory, Synapse and Fabric: pipelines, data flows and SQL scripts.

They are read as git keeps them, one in each file, or from an ARM template. A pipeline or data flow
is read in its own file, once for each set of arguments that its callers pass.
"""

from contextlib import nullcontext
from typing import NamedTuple

from dwlineage.errors import UnreadableError
from dwlineage.scanners.etl.adf.activities import Activities
from dwlineage.scanners.etl.adf.factory import Factory, Resource
from dwlineage.scanners.etl.adf.flows.flow import read_flow
from dwlineage.scanners.etl.adf.lists import Lists
from dwlineage.scanners.etl.adf.runs import Runs
from dwlineage.scanners.etl.adf.steps import Steps
from dwlineage.scanners.etl.adf.stores import Stores
from dwlineage.scanners.shared.documents import member, string
from dwlineage.scanners.shared.located import line_of
from dwlineage.scanners.shared.package import Package, Surroundings


class _Shared(NamedTuple):
    """What the files of one load have in common, so that it is worked out once."""

    surroundings: Surroundings
    factory: Factory
    runs: Runs
    lists: Lists


_last: _Shared | None = None


def _options(of: Surroundings) -> tuple[object, ...]:
    return id(of.neighbours), of.dialect, of.variables, of.connections, of.encoding


def _shared(package: Package) -> _Shared:
    global _last
    given = package.surroundings
    package.cover([])  # Any neighbour may come to start this file, so a refresh looks again.
    if not _last or _options(_last.surroundings) != _options(given):
        files = sorted([*package.neighbours("*.json"), *package.neighbours(".platform")])
        factory = Factory(given.root, files, given.encoding, package.variables)
        lists = Lists(package)
        runs = Runs(factory, Stores(factory, package, lambda _: None), lists, package.variables)
        _last = _Shared(given, factory, runs, lists)
    return _last


def _script(package: Package, script: Resource) -> None:
    content = member(script.properties, "content")
    said = member(content, "currentConnection")
    database = string(said, "databaseName", "name")
    pool = string(said, "poolName", "name") or "Synapse"
    connection = package.connection(pool, "synapse", database if database != "master" else None)
    line = line_of(content, "query")
    package.script(connection, string(content, "query"), line, on_one_line=True)


def scan(package: Package) -> None:
    shared, steps = _shared(package), Steps(package)
    resources = shared.factory.in_file(package.file)
    stores = Stores(shared.factory, package, lambda used: package.consulted.add(used.file))
    if not (resources or "Microsoft." in package.text()):
        raise UnreadableError("it has the signs of Data Factory, but no pipeline or data flow")
    for each in resources:
        title = f"{each.kind.capitalize()} {each.name}"
        with package.job(each.name) if resources[1:] else nullcontext():
            package.check(each.properties, each.shape)
            try:
                if each.kind == "pipeline":
                    Activities(each, stores, steps).read(shared.runs)
                elif each.kind == "data flow":
                    read_flow(each, shared.runs, stores, steps)
                elif each.kind == "script":
                    _script(package, each)
                elif each.kind == "notebook":
                    package.note(title, each.line, "a notebook inside a template is not read")
            except UnreadableError as error:
                package.fail(title, error.line or each.line, error)
        package.consulted.update(shared.runs.files_behind(each))
    package.consulted.update(shared.lists.files[package.file])
