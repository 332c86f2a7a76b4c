"""Finds the SQL in sh, bash, ksh and csh scripts, without running them."""

from dwlineage.scanners.scripts.embedded import scan_program
from dwlineage.scanners.scripts.shell.interpreter import scan_shell
from dwlineage.scanners.shared.package import Package


def scan(package: Package) -> None:
    scan_program(package, scan_shell)
