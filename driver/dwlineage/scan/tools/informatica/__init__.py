"""Informatica PowerCenter's XML exports: workflows, their sessions, and the mappings these run."""

from dwlineage.scan.tools.informatica.repository import Repository
from dwlineage.scan.tools.informatica.workflows import Workflows
from dwlineage.scan.tools.package import Package


def scan(package: Package) -> None:
    Workflows(package, Repository(package)).read()
