"""Power BI and Analysis Services: tabular models, and the reports that show their fields."""

import io
import posixpath
from collections.abc import Callable

from dwlineage.errors import UnreadableError
from dwlineage.scan.decode import reading
from dwlineage.scan.detect import suffix_of
from dwlineage.scanners.reports.powerbi import backup, names, tmdl
from dwlineage.scanners.reports.powerbi.items import Code, Item, document
from dwlineage.scanners.reports.powerbi.pages import Pages
from dwlineage.scanners.reports.powerbi.query import syntax
from dwlineage.scanners.reports.powerbi.tabular import Tabular
from dwlineage.scanners.reports.report import Report
from dwlineage.scanners.shared import archives
from dwlineage.scanners.shared.connections import settings
from dwlineage.scanners.shared.package import Package

_REPORT_FILES = ("report.json", "reportExtensions.json", "page.json", "visual.json")


def scan(package: Package) -> None:
    readers = {".bim": _bim, ".tmdl": _tmdl, ".pbir": _report}
    readers.get(suffix_of(package.file), _archive)(package)


def _read_model(package: Package, model: Item, queries: dict[str, Code] | None = None) -> None:
    Tabular(package, model, names.model_in(package, package.file), queries or {}).read()


def _model_of(database: Item) -> Item:
    if not (model := database.one("model")):
        raise UnreadableError("this is no tabular model: it has no member `model`")
    return model


def _bim(package: Package) -> None:
    text = package.text()
    if text.lstrip().startswith("<"):
        raise UnreadableError("a model in XML is not read; raise its compatibility level to 1200")
    _read_model(package, _model_of(document(text, package.file)))


def _below(folder: str, files: list[str]) -> list[str]:
    return sorted(file for file in files if not folder or file.startswith(f"{folder}/"))


def _tmdl(package: Package) -> None:
    """`model.tmdl` is read with all the files beside and below it."""
    roots = {posixpath.dirname(file): file for file in package.neighbours("model.tmdl")}

    def root_of(file: str) -> str | None:
        folders = (file.rsplit("/", depth)[0] for depth in range(1, file.count("/") + 1))
        return next((roots[each] for each in (*folders, "") if each in roots), None)

    root, files = root_of(package.file), [package.file]
    if "/tmdlscripts/" in f"/{package.file.lower()}":
        package.note("A script of the TMDL view, which is no part of the model", 1)
        return
    if root == package.file:
        near = _below(posixpath.dirname(root), package.neighbours("*.tmdl"))
        files = [file for file in near if root_of(file) == root]
        package.cover(file for file in files if file != root)
    elif root:
        return
    nodes = []
    for file in files:
        with package.costing(file):
            nodes += tmdl.parse(package.text(file), file)
    _read_model(package, tmdl.model_of(nodes, package.file))


def _connected(connection_string: str) -> Report:
    return names.model_named(settings(connection_string).get("initial catalog") or "unknown")


def _model_used(package: Package, reference: Item) -> Report:
    if not (path := reference.one("byPath").text("path")):
        return _connected(reference.one("byConnection").text("connectionString"))
    folder = posixpath.join(posixpath.dirname(package.file), path.replace("\\", "/"))
    return names.model_in(package, f"{posixpath.normpath(folder)}/model.bim")


def _documents(
    package: Package, text: Callable[[str], str], line: int | None
) -> Callable[[str], Item]:
    def read(name: str) -> Item:
        file = package.file if line else name
        with package.costing(file):
            return document(text(name), file, line)
        return Item()

    return read


def _report(package: Package) -> None:
    model = _model_used(package, document(package.text(), package.file).one("datasetReference"))
    pages, read = (
        Pages(package, names.report_in(package), model),
        _documents(package, package.text, None),
    )
    folder = posixpath.dirname(package.file)
    near = _below(folder, [file for name in _REPORT_FILES for file in package.neighbours(name)])
    layout = posixpath.join(folder, "report.json")
    if files := _below(posixpath.join(folder, "definition"), near):
        pages.read_files(files, read)
    elif layout in near:
        with package.costing(layout):
            pages.read_layout(document(package.text(layout), layout))
    else:
        raise UnreadableError("neither report.json nor the folder `definition` is beside it")


def _queries(package: Package, archive: archives.Archive) -> dict[str, Code]:
    """The member DataMashup has a version, a length, and then an archive of that length."""
    if "DataMashup" not in archive.names:
        return {}
    data = archive.data("DataMashup")
    with archives.opened(io.BytesIO(data[8 : 8 + int.from_bytes(data[4:8], "little")])) as inner:
        texts = [inner.text(name) for name in inner.names if name.endswith(".m")]
    return syntax.section(Code("\n".join(texts), package.file, 1))


def _archive(package: Package) -> None:
    """A `.pbit` or `.pbix` file, all of which is on its line 1."""
    file, model = package.file, names.model_in(package, package.file)
    with reading(package.path) as stream:
        if stream.read(6) == b".pfile":
            raise UnreadableError("the file is encrypted by a sensitivity label")
    with archives.opened(package.path) as archive:
        with package.costing(file):
            if "DataModelSchema" in archive.names:
                schema = _model_of(document(archive.text("DataModelSchema"), file, 1))
                _read_model(package, schema, _queries(package, archive))
            elif "DataModel" in archive.names:
                archive.count("DataModel")
                _read_model(
                    package, backup.model_in(package.path, file), _queries(package, archive)
                )
            elif "Connections" in archive.names:
                live = document(archive.text("Connections"), file, 1).all("Connections")
                model = _connected("".join(each.text("ConnectionString") for each in live[:1]))
            else:
                raise UnreadableError("the archive holds no model, and names none")
        pages = Pages(package, names.report_in(package), model)
        if "Report/Layout" in archive.names:
            pages.read_layout(document(archive.text("Report/Layout"), file, 1))
        elif files := _below("Report/definition", archive.names):
            pages.read_files(files, _documents(package, archive.text, 1))
        else:
            raise UnreadableError("the archive holds no pages")
