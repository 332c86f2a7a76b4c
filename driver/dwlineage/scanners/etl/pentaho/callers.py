"""What starts a file: jobs give it parameters and rows, and transformations hold it as a step."""

import html
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from dwlineage.errors import UnreadableError
from dwlineage.scanners.etl.pentaho.documents import Document, callee_of, skimmed
from dwlineage.scanners.etl.pentaho.jobs import entries_of, hops_of
from dwlineage.scanners.etl.pentaho.variables import has_variable
from dwlineage.scanners.shared.markup import Element
from dwlineage.scanners.shared.package import Package

_MAX_DEPTH = 6
_MAX_CALLS = 1000
_NAMED = re.compile(r"<(?:filename|trans_?name|job_?name)>([^<]+)")
# Variables in these decide which objects a file reads and writes.
_DECIDING = ("sql", "table", "schema", "database", "connection", "filename", "sqlfilename")


def _stem(path: str) -> str:
    return re.sub(r"\.k(?:tr|jb)$", "", PurePosixPath(path.replace("\\", "/")).name.strip().lower())


def _stems_in(text: str) -> frozenset[str]:
    return frozenset(_stem(html.unescape(each)) for each in _NAMED.findall(text))


def _mentioning(package: Package, file: str, pattern: str) -> Iterator[Document]:
    stem = _stem(file)
    for other in package.neighbours(pattern):
        try:
            if other != file and stem in skimmed(package, other, _stems_in):
                yield Document(package, other, package.xml(other))
        except UnreadableError:
            continue  # That file reports it.


def _starts(caller: Document, starter: Element, file: str) -> bool:
    return caller.locate(callee_of(starter)) == file


def _runs(document: Document, inner: tuple[str, ...] = ()) -> list[Document]:
    found: list[Document] = []
    if len(inner) < _MAX_DEPTH and document.file not in inner:
        for job in _mentioning(document.package, document.file, "*.kjb"):
            found += [
                caller.called(entry, document.file, document.root)
                for run in _runs(job, (*inner, document.file))
                for entry, caller in entries_of(run)
                if entry.value("type") in ("TRANS", "JOB") and _starts(caller, entry, document.file)
            ]
    distinct = {frozenset(each.variables.items()): each for each in found}
    return list(distinct.values())[:_MAX_CALLS] or [document]


def runs_of(package: Package, root: Element) -> list[Document]:
    """The file once for each way in which jobs fill the variables that matter."""
    alone = Document(package, package.file, root)
    elements = [each for tag in _DECIDING for each in root.below(tag)]
    elements += root.all("step/file/name") + root.all(".//variablemapping/input")
    texts = [text for each in elements if has_variable(text := each.value("."))]
    if not texts:
        return [alone]
    return list({tuple(map(each.fill, texts)): each for each in _runs(alone)}.values())


def is_part_of_another(document: Document, kinds: frozenset[str]) -> bool:
    """Whether a transformation holds it in a step of one of these kinds."""
    return any(
        step.value("type") in kinds and _starts(other, step, document.file)
        for other in _mentioning(document.package, document.file, "*.ktr")
        for step in other.root.all("step")
    )


def _before(job: Document, name: str, seen: set[str]) -> Iterator[Document]:
    """The nearest transformations before an entry that copy rows to the job's result."""
    entries = {entry.value("name"): (entry, state) for entry, state in entries_of(job)}
    for source, target in hops_of(job.root):
        if target == name and source in entries and source not in seen:
            seen.add(source)
            entry, state = entries[source]
            callee = state.callee(entry) if entry.value("type") == "TRANS" else None
            if callee and callee.root.all("step[type='RowsToResult']"):
                yield callee
            else:
                yield from _before(job, source, seen)


def givers_of_rows(document: Document, inner: tuple[str, ...] = ()) -> list[Document]:
    """The transformations whose result rows reach this file through a job."""
    found: list[Document] = []
    for job in _mentioning(document.package, document.file, "*.kjb"):
        for entry, caller in entries_of(job):
            if _starts(caller, entry, document.file):
                near = list(_before(job, entry.value("name"), set()))
                may_go_up = len(inner) < _MAX_DEPTH and job.file not in inner
                found += near or (givers_of_rows(job, (*inner, job.file)) if may_go_up else [])
    return list({each.file: each for each in found}.values())
