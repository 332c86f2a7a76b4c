"""What a user asks to have loaded."""

import os
import re
from pathlib import Path

from dwlineage.dialects import dialect_named
from dwlineage.errors import UsageError
from dwlineage.records import FileOptions, Flags, Options
from dwlineage.scan.secrets import without_secrets
from dwlineage.store.connection import without_password

PROJECT_FILE = "dwlineage.toml"
_SECRET_NAME = re.compile(r"(?i)passw|pwd|secret|token|(?<!by)(?<!com)pass$|(?:^|_)pw$")


def is_database(path: str) -> bool:
    return path.startswith(("postgresql://", "postgres://"))


def printable(text: str) -> str:
    """A file's name may hold bytes that are no characters."""
    return os.fsencode(text).decode(errors="backslashreplace")


def project_folder(paths: tuple[str, ...]) -> Path | None:
    """The folder whose `dwlineage.toml` is meant, if the one path is that folder or that file."""
    if len(paths) > 1 or is_database(paths[0]):
        return None
    path = Path(paths[0])
    folder = path.parent if path.name == PROJECT_FILE else path
    return folder if os.path.lexists(folder / PROJECT_FILE) else None


def connection_target(value: str, usage: str = "write [DIALECT:][DATABASE.]SCHEMA") -> str:
    """With the dialect under its own name."""
    # A connection string, given by mistake, could hold a password, so the value is not shown.
    if not value or value.count(":") > 1 or {*value} & {*"=;/@"}:
        raise UsageError(usage)
    dialect, colon, place = value.rpartition(":")
    return (dialect_named(dialect).name if colon else "") + colon + place


def _folder_of(path: Path) -> Path:
    return path if os.path.isdir(path) else path.parent  # noqa: PTH112 (never raises)


def _without_secrets(variables: dict[str, str]) -> dict[str, str]:
    return {
        name: without_secrets(value)
        for name, value in variables.items()
        if not _SECRET_NAME.search(name)
    }


def _overlaid(under: dict[str, str], over: dict[str, str]) -> dict[str, str]:
    """Names are the same in any case."""
    replaced = {name.lower() for name in over}
    return {name: value for name, value in under.items() if name.lower() not in replaced} | over


class Request(Options, frozen=True):
    def storable(self) -> "Request":
        """Without passwords, which a refresh takes from libpq's usual places."""
        paths = tuple(without_password(path) if is_database(path) else path for path in self.paths)
        files = [each._replace(variables=_without_secrets(each.variables)) for each in self.files]
        if project := self.project:
            flags = project.flags._replace(variables=_without_secrets(project.flags.variables))
            project = project._replace(flags=flags)
        variables = _without_secrets(self.variables)
        return self._replace(paths=paths, variables=variables, files=tuple(files), project=project)

    def overridden(self, by: FileOptions) -> "Request":
        return self._replace(
            dialect=by.dialect or self.dialect,
            schema=by.schema or self.schema,
            database=by.database or self.database,
            variables=_overlaid(self.variables, by.variables),
            connections=_overlaid(self.connections, by.connections),
            encoding=by.encoding or self.encoding,
        )

    def flagged(self, flags: Flags) -> "Request":
        return self.overridden(flags)._replace(exclude=self.exclude + flags.exclude)

    def connection_names(self) -> list[str]:
        """Those that the user has mapped, for all files or for some."""
        return [*self.connections, *(name for each in self.files for name in each.connections)]

    def folders(self) -> list[Path]:
        return [_folder_of(Path(path)) for path in self.paths]

    def root(self) -> Path:
        """The folder that the source's files are named from."""
        above = [self.project.folder] if self.project else []
        return Path(os.path.commonpath([*self.folders(), *above]))

    def base(self) -> Path:
        """The folder that its patterns start from."""
        return Path(self.project.folder) if self.project else self.root()

    def default_name(self) -> str:
        first = self.storable().paths[0]
        if is_database(first):
            return first.partition("?")[0].split("/", 3)[-1].strip("/") or "postgres"
        path = Path(os.path.commonpath(self.paths))
        return printable(path.name if path.is_dir() else path.name.partition(".")[0]) or "root"
