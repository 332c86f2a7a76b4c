"""Running PostgreSQL's server programs on a data folder, as an account that they accept."""

import os
import pwd
import shutil
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from dwlineage.errors import LineageError
from dwlineage.store.programs import OLDEST_MAJOR, installed_copies, not_installed

NAME = "dwlineage"  # of the role and of the database
PORT = 5432  # only names the socket file

_SETTINGS = f"""
# Set by dwlineage. The socket is in the data folder, which only its owner can enter.
listen_addresses = ''
port = {PORT}
unix_socket_directories = '.'
unix_socket_permissions = 0700
shared_buffers = 512MB
work_mem = 64MB
maintenance_work_mem = 256MB
temp_buffers = 256MB
random_page_cost = 1.1
jit = off
wal_level = minimal
max_wal_senders = 0
max_wal_size = 8GB
checkpoint_timeout = 30min
log_checkpoints = off
# A load whose driver was killed gives up its lock soon, not at the end of its statement.
client_connection_check_interval = 2s
"""
_LINUX_SETTINGS = """\
# Containers have a /dev/shm too small for parallel joins.
dynamic_shared_memory_type = sysv
"""


@dataclass(frozen=True)
class Account:
    """The user that root drops to."""

    uid: int
    gid: int

    def can_reach(self, path: Path) -> bool:
        return all(self._can_enter(folder.stat()) for folder in path.parents)

    def _can_enter(self, folder: os.stat_result) -> bool:
        if folder.st_uid == self.uid:
            return bool(folder.st_mode & stat.S_IXUSR)
        return bool(folder.st_mode & (stat.S_IXGRP if folder.st_gid == self.gid else stat.S_IXOTH))


@dataclass(frozen=True)
class Cluster:
    data: Path
    programs: Path
    account: Account | None  # None for whoever runs this process

    def run(self, command: list[str], folder: int, log: IO[bytes], script: str = "") -> bool:
        """Run a server program, which inherits `folder`, an open descriptor of the data folder."""
        account = self.account
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith("PG")
        }
        done = subprocess.run(
            [self.programs / command[0], *command[1:]],
            input=script.encode(),
            stdout=log,
            stderr=log,
            cwd="/",
            env=environment | {"PGDATA": self._path_for_server(folder), "LC_ALL": "C"},
            pass_fds=[folder],
            user=account.uid if account else None,
            group=account.gid if account else None,
            extra_groups=[] if account else None,
            check=False,
        )
        return done.returncode == 0

    def _path_for_server(self, folder: int) -> str:
        if self.account is None or self.account.can_reach(self.data):
            return str(self.data)
        if not Path("/proc/self/fd").is_dir():
            raise LineageError(
                f"PostgreSQL does not run as root, and no other user can reach {self.data};"
                " run as an ordinary user, or set DWLINEAGE_HOME to a folder that others can enter"
            )
        # The descriptor leads to the data folder alone, so /root can stay closed.
        return f"/proc/self/fd/{folder}"


@contextmanager
def opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def existing_cluster(data: Path) -> Cluster:
    owner = data.stat()
    account = None
    if os.geteuid() == 0:
        account = Account(owner.st_uid, owner.st_gid)
        if owner.st_uid == 0:  # as it is after root has copied the folder
            account = _unprivileged_account()
            for path in (data, *data.rglob("*")):
                os.chown(path, account.uid, account.gid, follow_symlinks=False)
    major = int((data / "PG_VERSION").read_text())
    return Cluster(data, _server_programs(account, major), account)


def create_cluster(data: Path, log: IO[bytes]) -> Cluster | None:
    """Make the data folder whole or not at all. On None, the log says why."""
    account = _unprivileged_account() if os.geteuid() == 0 else None
    programs = _server_programs(account, None)
    for abandoned in data.parent.glob(f"{data.name}.draft-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    # The initdb of a killed command may still be writing to its own draft.
    draft = data.with_name(f"{data.name}.draft-{os.getpid()}")
    draft.mkdir(mode=0o700)
    try:
        if account:
            os.chown(draft, account.uid, account.gid)
        if not _initialise(Cluster(draft, programs, account), log):
            return None
        draft.rename(data)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return Cluster(data, programs, account)


def _initialise(cluster: Cluster, log: IO[bytes]) -> bool:
    initdb = ["initdb", "-U", NAME, "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
    single_user = ["postgres", "--single", "-F", "-c", "exit_on_error=on", "postgres"]
    with opened(cluster.data) as folder:
        if not (
            cluster.run([*initdb, "--no-instructions"], folder, log)
            and cluster.run(single_user, folder, log, f"CREATE DATABASE {NAME}\n")
        ):
            return False
        with (cluster.data / "postgresql.conf").open("a") as settings:
            settings.write(_SETTINGS + (_LINUX_SETTINGS if sys.platform == "linux" else ""))
        return cluster.run(["initdb", "--sync-only"], folder, log)


def _unprivileged_account() -> Account:
    for name in ("postgres", "nobody"):
        try:
            user = pwd.getpwnam(name)
        except KeyError:
            continue
        return Account(user.pw_uid, user.pw_gid)
    raise LineageError(
        "PostgreSQL does not run as root, and there is no user postgres or nobody;"
        " run as an ordinary user, or set DWLINEAGE_DSN to a server"
    )


def _server_programs(account: Account | None, wanted: int | None) -> Path:
    """The bin folder of the wanted major version, or else of the newest."""
    servers = [
        path.resolve()
        for major, path in installed_copies("postgres")
        if (major == wanted if wanted else major >= OLDEST_MAJOR)
    ]
    for server in servers:
        if account is None or account.can_reach(server):
            return server.parent
    if servers:
        raise LineageError(
            f"PostgreSQL does not run as root, and no other user can reach {servers[0]};"
            " install the system's PostgreSQL, or run as an ordinary user"
        )
    if wanted:
        raise not_installed(
            f"PostgreSQL {wanted}, which made the private store",
            ", or set DWLINEAGE_HOME to a new folder and load again",
        )
    raise not_installed(
        f"a PostgreSQL server, version {OLDEST_MAJOR} or later",
        ", or set DWLINEAGE_DSN to a running server",
    )
