"""Walk a source's folders, and set aside what is not to be read."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from dwlineage.load.globs import Globs

_TOOL_FOLDERS = ("__pycache__", "node_modules", "__MACOSX", "site-packages")
# Visual Studio builds such a project into `bin` and `obj`, which then hold old copies of its code.
_PROJECTS = (".dtproj", ".sqlproj", ".rptproj", ".smproj")
_MOST_LISTED = 1000  # An excluded folder with more files is listed as a whole.

# Is told of a path without which lineage would be dropped. If it returns, the listing goes on.
OnLoss = Callable[[str], None]


def _why_passed_over(folder: Path) -> str | None:
    if folder.name.startswith("."):
        return "a hidden folder"
    is_build = folder.name in ("bin", "obj") and any(
        each.suffix.lower() in _PROJECTS for each in folder.parent.iterdir()
    )
    if is_build or folder.name in _TOOL_FOLDERS:
        return "a folder that a tool fills"
    if any(os.path.lexists(folder / sign) for sign in ("pyvenv.cfg", "conda-meta")):
        return "a virtual environment"
    return None


def _all_files_in(folder: Path) -> Iterator[Path]:
    return (Path(here, name) for here, _, names in os.walk(folder) for name in names)


@dataclass
class Walk:
    exclusions: Globs
    on_loss: OnLoss
    found: set[Path] = field(default_factory=set)
    hidden: set[Path] = field(default_factory=set)  # A scanner may ask for one by its name.
    excluded_files: dict[Path, str] = field(default_factory=dict)  # each with the reason
    excluded_folders: dict[Path, str] = field(default_factory=dict)  # which were not entered

    def add_folder(self, top: Path) -> None:
        def on_error(error: OSError) -> None:
            self.on_loss(f"cannot read {error.filename}: {error.strerror}")

        visited = set()
        for here, folders, files in os.walk(top, onerror=on_error, followlinks=True):
            real = os.path.realpath(here)
            if real in visited:  # by a symbolic link
                folders.clear()
                continue
            visited.add(real)
            folders[:] = sorted(name for name in folders if self._enters(Path(here, name)))
            is_dump = "toc.dat" in files
            for name in files:
                self._meet(Path(here, name), is_dump)

    def excludes(self, file: Path) -> bool:
        """If the user's patterns exclude the file, that is noted."""
        if glob := self.exclusions.matching(file):
            self.excluded_files[file] = f"matches {glob}"
        return glob is not None

    def _enters(self, folder: Path) -> bool:
        if reason := _why_passed_over(folder):
            self.excluded_folders[folder] = reason
        elif glob := self.exclusions.covering(folder):
            reason = f"matches {glob}"
            files = list(islice(_all_files_in(folder), _MOST_LISTED + 1))
            if len(files) > _MOST_LISTED:
                self.excluded_folders[folder] = reason
            else:
                self.excluded_files |= dict.fromkeys(files, reason)
        return reason is None

    def _meet(self, file: Path, is_in_dump: bool) -> None:
        if self.excludes(file):
            return
        if file.name.startswith("."):
            self.hidden.add(file)
            self.excluded_files[file] = "a hidden file"
        elif file.name.endswith("~"):
            self.excluded_files[file] = "an editor's backup"
        elif is_in_dump and file.name != "toc.dat":
            self.excluded_files[file] = "the data of a pg_dump archive"
        elif os.path.isfile(file) or not os.path.exists(file):  # noqa: PTH110, PTH113 (never raise)
            self.found.add(file)  # A link to nowhere is reported when it is read.
        else:
            self.excluded_files[file] = "not a plain file"
