"""Finding the PostgreSQL programs that are installed on this machine."""

import os
import re
import subprocess
from pathlib import Path

from dwlineage.errors import LineageError

OLDEST_MAJOR = 15

_PACKAGED_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "usr/libexec/postgresql*",
    "usr/local/pgsql/bin",
    "opt/dwlineage/postgres/bin",  # where `make load` puts conda-forge's, when root runs it
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)
_CHECKOUT = Path(__file__).resolve().parents[3]


def find_program(name: str) -> Path:
    """The newest installed copy of a program such as psql or pg_restore."""
    copies = installed_copies(name)
    if not copies:
        raise not_installed(f"PostgreSQL's {name}")
    return copies[0][1]


def installed_copies(name: str) -> list[tuple[int, Path]]:
    """Each working copy of the program with its major version, newest first."""
    paths = (folder / name for folder in _folders())
    # Debian's wrapper picks a program by the name it is called by, so links are not followed.
    copies = [(_major_version(path), path) for path in paths if os.access(path, os.X_OK)]
    return sorted((copy for copy in copies if copy[0]), key=lambda copy: -copy[0])


def not_installed(what: str, alternative: str = "") -> LineageError:
    if chosen := os.environ.get("DWLINEAGE_PG_BIN"):
        return LineageError(
            f"cannot find {what} in {chosen}; correct or unset DWLINEAGE_PG_BIN{alternative}"
        )
    return LineageError(
        f"cannot find {what}; install it (`apt install postgresql`, `brew install postgresql@17`"
        " or `conda install -c conda-forge postgresql`), or set DWLINEAGE_PG_BIN to its bin folder"
        f"{alternative}"
    )


def _folders() -> list[Path]:
    if chosen := os.environ.get("DWLINEAGE_PG_BIN"):
        return [Path(chosen).expanduser().resolve()]
    folders = [Path(entry) for entry in os.get_exec_path() if entry]
    for pattern in _PACKAGED_FOLDERS:
        folders += sorted(Path("/").glob(pattern))
    if (_CHECKOUT / "pyproject.toml").is_file():
        folders.append(_CHECKOUT / ".postgres" / "bin")
    return list(dict.fromkeys(folder.resolve() for folder in folders))


def _major_version(program: Path) -> int:
    """0 for a program that does not run."""
    try:
        answer = subprocess.run([program, "--version"], capture_output=True, check=False).stdout
    except OSError:
        return 0
    match = re.search(rb"\(PostgreSQL\) (\d+)", answer)
    return int(match[1]) if match else 0
