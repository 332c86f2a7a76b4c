"""The URL by which clients reach the socket in the private server's data folder."""

import hashlib
import os
import stat
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlencode

from dwlineage.errors import LineageError
from dwlineage.store.cluster import NAME, PORT

SOCKET = f".s.PGSQL.{PORT}"
_LONGEST_FOLDER = 85  # bytes; a socket's whole path has 103 on macOS

# libpq fills what a URL leaves out from variables that users set for their other servers.
_OVERRIDES = {
    "PGHOSTADDR": ("hostaddr", ""),
    "PGOPTIONS": ("options", ""),
    "PGGSSENCMODE": ("gssencmode", "disable"),
    "PGCHANNELBINDING": ("channel_binding", "disable"),
    "PGTARGETSESSIONATTRS": ("target_session_attrs", "any"),
    "PGREQUIREPEER": ("requirepeer", ""),
    "PGREQUIREAUTH": ("require_auth", ""),
}


def url_of(data: Path) -> str:
    parameters = {"host": os.fsencode(socket_folder(data)), "port": PORT}
    for variable, (parameter, neutral) in _OVERRIDES.items():
        # A service may set any of them, but libpq before 16 rejects require_auth.
        by_service = "PGSERVICE" in os.environ and parameter != "require_auth"
        if variable in os.environ or by_service:
            parameters[parameter] = neutral
    return f"postgresql://{NAME}@/{NAME}?{urlencode(parameters, safe='/', quote_via=quote)}"


def socket_folder(data: Path) -> Path:
    """The data folder, or a short link to it where libpq could not use its own path."""
    path = str(data)
    # A comma separates hosts.
    if len(path) <= _LONGEST_FOLDER and path.isascii() and "," not in path:
        return data
    link = _link_to(data)
    link.parent.mkdir(mode=0o700, exist_ok=True)
    links = link.parent.lstat()
    if links.st_uid != os.geteuid() or not stat.S_ISDIR(links.st_mode) or links.st_mode & 0o077:
        raise LineageError(
            f"{link.parent} is not private to you; remove it, or choose a shorter DWLINEAGE_HOME"
        )
    with suppress(FileExistsError):
        link.symlink_to(data)
    return link


def remove_link(data: Path) -> None:
    with suppress(OSError):
        _link_to(data).unlink()


def _link_to(data: Path) -> Path:
    # Not TMPDIR, which may be long itself and differs between a shell and a scheduler.
    name = hashlib.sha256(os.fsencode(data)).hexdigest()[:16]
    return Path(f"/tmp/dwlineage-{os.geteuid()}") / name
