"""Files that packages take their connections and values from. A package makes do without one that
is broken, so its fault is reported here."""

from dwlineage.scanners.shared.documents import document
from dwlineage.scanners.shared.package import Package


def scan(package: Package) -> None:
    text = package.text()
    if text.lstrip().startswith("<"):
        package.xml()
    elif package.path.suffix == ".json":
        document(text)
