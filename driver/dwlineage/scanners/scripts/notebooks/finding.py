"""The notebook that a name or a path means."""

import posixpath
import re
from collections.abc import Mapping

from dwlineage.scan.secrets import without_secrets
from dwlineage.scanners.scripts.findings import SECRET_NAME
from dwlineage.scanners.shared.package import Package

_SUFFIXES = (".py", ".sql", ".ipynb", ".json", ".scala", ".r")
_FABRIC_FOLDER = re.compile(r"(?i)\.notebook/notebook-content\.\w+$")


def _name_of(file: str) -> list[str]:
    """The parts of the path by which other notebooks know a file, from the last to the first."""
    path = _FABRIC_FOLDER.sub("", file) if _FABRIC_FOLDER.search(file) else file.rpartition(".")[0]
    return path.lower().split("/")[::-1]


def find_notebook(package: Package, written: str, asker: str | None = None) -> str | None:
    """Of the notebooks with that name, the one whose path ends most like the written one.

    Synapse keeps all in one folder and Fabric names them alone, so the folders need not agree.
    """
    asker, path = asker or package.file, written.strip().replace("\\", "/")
    path = re.sub(r"(?i)\.(?:py|sql|ipynb|scala)$", "", path)
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(asker), path))
    parts = beside.lower().split("/")[::-1]
    stem = re.sub(r"[\[*?]", r"[\g<0>]", parts[0])
    files = [
        file
        for pattern in (f"{stem}.*", "notebook-content.*")
        for file in package.neighbours(pattern)
        if file.lower().endswith(_SUFFIXES) and _name_of(file)[0] == parts[0] and file != asker
        # A pipeline or a dataset may have the same name.
        if not file.lower().endswith(".json") or '"cells"' in package.glance(file)
    ]
    return max(
        files, key=lambda file: len(posixpath.commonprefix([parts, _name_of(file)])), default=None
    )


def start_notebook(
    package: Package, written: str, parameters: Mapping[str, str], text: str, line: int
) -> None:
    """A step of a pipeline runs a notebook. A value that is not known is written `${name}`."""
    if file := find_notebook(package, written):
        package.start(file, text, line)
        package.given.append((file, harmless(parameters)))
    else:
        package.note(text, line, not_found(written))


def not_found(written: str) -> str:
    return f"the notebook {written} is not in the folders given"


def harmless(parameters: Mapping[str, str]) -> dict[str, str]:
    """Without secrets, since the store keeps them, and with their names in lower case."""
    kept = {name: value for name, value in parameters.items() if not SECRET_NAME.search(name)}
    return {name.lower(): without_secrets(value) for name, value in kept.items()}
