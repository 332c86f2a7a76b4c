"""Finds the SQL in Python and PySpark programs, without running them."""

from collections.abc import Collection, Mapping

from dwlineage.scanners.scripts.embedded import dialect_of
from dwlineage.scanners.scripts.paths import Paths
from dwlineage.scanners.scripts.python.lines import Lines
from dwlineage.scanners.scripts.python.modules import Modules
from dwlineage.scanners.scripts.python.reading import Reading, whole_reading
from dwlineage.scanners.scripts.python.source import parse
from dwlineage.scanners.shared.package import Package


def scan(package: Package) -> None:
    given, text = package.surroundings, package.text().replace("\x1a", " ")
    reading = read_program(
        text, package.file, Modules(Lines(), package), given.variables, given.used
    )
    package.scripts.has_includes |= bool(given.used)
    package.add_in_order(reading.pieces(package, lambda sent: dialect_of(sent, given)))


def read_program(
    text: str, file: str, modules: Modules, variables: Mapping[str, str], used: Collection[str]
) -> Reading:
    module, faults = parse(text, modules.lines.add(text, file))

    def read(paths: Paths) -> Reading:
        reading = Reading(paths, modules, module, variables)
        reading.run(file, module)
        reading.run_uncalled(file, used)
        reading.follow(file, lambda: reading.sent.pieces.extend(faults))
        return reading

    return whole_reading(read)
