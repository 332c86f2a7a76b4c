"""What the commands that run a load share: the loader, with its progress bar, and its paths."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from dwlineage.cli.options import store
from dwlineage.errors import UsageError

if TYPE_CHECKING:
    from dwlineage.load.loader import Loader
    from dwlineage.load.losses import Guards

AllowLoss = Annotated[
    bool,
    typer.Option(
        "--allow-loss",
        help="Go on even if a file or folder that an earlier load read can no longer be read.",
    ),
]


@contextmanager
def loader_for(dsn: str | None, guards: "Guards | None", quiet: bool) -> Iterator["Loader"]:
    from dwlineage.load.loader import Loader

    with store(dsn) as connection:
        if quiet or not sys.stderr.isatty():
            yield Loader(connection, guards)
            return
        from rich.console import Console
        from rich.progress import Progress

        # Drawn on demand: a thread of its own would not mix with forking workers.
        with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
            task = bar.add_task("Starting", total=None)

            def advance(what: str, done: int, total: int) -> None:
                if done <= 1 or done % (total // 100 + 1) == 0:
                    bar.update(
                        task, description=what, completed=done, total=total or 1, refresh=True
                    )

            yield Loader(connection, guards, advance)


def absolute(paths: list[str]) -> tuple[str, ...]:
    from dwlineage.load.request import is_database

    if any(map(is_database, paths)) and len(paths) > 1:
        raise UsageError("a database is a source of its own; load it without other paths")
    if "" in paths:
        raise UsageError("a path is empty")
    return tuple(sorted({path if is_database(path) else os.path.abspath(path) for path in paths}))  # noqa: PTH100
