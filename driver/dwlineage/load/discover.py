"""Find a source's files, and tell which have changed."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from dwlineage.errors import LineageError
from dwlineage.load.globs import Globs
from dwlineage.load.request import Request, is_database
from dwlineage.load.walk import OnLoss, Walk
from dwlineage.scan.neighbours import Neighbours, is_file_in
from dwlineage.scanners.registry import may_be_code
from dwlineage.store.connection import quoted

UNREADABLE = "unreadable"  # in place of a digest


@dataclass(frozen=True)
class Listing:
    """Files are named by their paths below the root."""

    root: Path
    folders: tuple[Path, ...]  # where includes may be read
    digests: dict[str, str]  # of the files that may be code
    named: frozenset[str]  # given by name, so read whatever they look like
    passed_over: list[str]  # no code of a kind that is read
    excluded: dict[str, str]  # each with the reason; a folder's name ends in /
    exclusions: Globs
    options: Request  # the source's
    idle_patterns: list[str]  # which match nothing, so may be mistyped
    own_options: dict[str, Request]  # of the files that have some
    neighbours: Neighbours  # also the files that are no code, and those beside the named ones

    def options_of(self, file: str) -> Request:
        return self.own_options.get(file, self.options)

    def size_of(self, file: str) -> int:
        try:
            return (self.root / file).stat().st_size
        except OSError:
            return 0


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha1").hexdigest()
    except OSError:
        return UNREADABLE  # The scanner will say why.


def _files_beside(folder: Path) -> list[Path]:
    return [folder / name for _, _, names in islice(os.walk(folder), 1) for name in names]


def _existing(given: list[Path], on_loss: OnLoss) -> list[Path]:
    paths = [path for path in given if os.path.exists(path)]  # noqa: PTH110 (never raises)
    if not paths:
        raise LineageError(f"no such file or folder: {given[0]}")
    for path in given:
        if path not in paths:
            on_loss(f"no such file or folder: {path}")
        elif not (path.is_dir() or path.is_file()):
            raise LineageError(f"{path} is neither a file nor a folder")
    return paths


def _own_options(request: Request, files: set[Path]) -> dict[Path, Request]:
    common, found = request._replace(files=()), dict[Path, Request]()
    for entry in request.files:
        globs = Globs(request.base(), [entry.match])
        for file in filter(globs.matching, files):
            found[file] = found.get(file, common).overridden(entry)
    if request.project:
        return {file: each.overridden(request.project.flags) for file, each in found.items()}
    return found


def _idle_patterns(request: Request, walk: Walk) -> list[str]:
    files = [*walk.excluded_files, *walk.found, *map(Path, request.paths)]
    idle = []
    for glob in (*request.exclude, *(entry.match for entry in request.files)):
        globs = Globs(request.base(), [glob.removeprefix("!")])
        if not any(map(globs.covering, walk.excluded_folders)) and not any(
            map(globs.matching, files)
        ):
            idle.append(glob)
    return idle


def _listed(request: Request, on_loss: OnLoss) -> Listing:
    paths = _existing([Path(path) for path in request.paths], on_loss)
    root, exclusions = request.root(), Globs(request.base(), request.exclude)
    walk = Walk(exclusions, on_loss)
    for folder in filter(Path.is_dir, paths):
        walk.add_folder(folder)
    named = {path for path in paths if path.is_file() and not walk.excludes(path)}
    read = named | {file for file in walk.found - named if may_be_code(file)}
    beside = {each for folder in {path.parent for path in named} for each in _files_beside(folder)}
    near = named | walk.found | walk.hidden | {it for it in beside if not exclusions.matching(it)}
    names = {file: file.relative_to(root).as_posix() for file in (*near, *walk.excluded_files)}
    excluded = {names[file]: why for file, why in walk.excluded_files.items() if file not in named}
    for folder, why in walk.excluded_folders.items():
        excluded[f"{folder.relative_to(root).as_posix()}/"] = why
    real_folders = tuple({(path if path.is_dir() else path.parent).resolve() for path in paths})
    return Listing(
        root=root,
        folders=real_folders,
        digests={names[file]: _digest(file) for file in sorted(read)},
        named=frozenset(names[file] for file in named),
        passed_over=[names[file] for file in walk.found - read],
        excluded=excluded,
        exclusions=exclusions,
        options=request._replace(files=()),
        idle_patterns=_idle_patterns(request, walk),
        own_options={names[file]: each for file, each in _own_options(request, read).items()},
        neighbours=Neighbours(
            [names[file] for file in near], lambda file: is_file_in(root / file, real_folders)
        ),
    )


@contextmanager
def listing_of(request: Request, on_loss: OnLoss) -> Iterator[Listing]:
    if not is_database(request.paths[0]):
        yield _listed(request, on_loss)
        return
    from dwlineage.scan.live import default_search_path, read_catalog

    url = request.paths[0]
    search_path = ",".join(map(quoted, default_search_path(url)))
    with tempfile.TemporaryDirectory(prefix="dwlineage") as folder:
        for name, text in read_catalog(url).items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, "utf-8")
        written = request._replace(
            paths=(folder,),
            dialect=request.dialect or "postgres",
            schema=request.schema or search_path,
            project=None,
        )
        yield _listed(written, on_loss)
