"""The commands that manage the store."""

from typing import Annotated

import typer

from dwlineage.cli.options import Dsn, store
from dwlineage.cli.output import remark

app = typer.Typer(
    name="db", help="Manage the PostgreSQL database that stores the lineage.", no_args_is_help=True
)


@app.command()
def url(dsn: Dsn = None) -> None:
    """Print the store's URL, without its password, for psql and other tools.

    Example: dwlineage db url
    """
    from dwlineage.store.connection import store_url, without_password

    store(dsn).close()
    print(without_password(store_url(dsn)))


@app.command()
def start() -> None:
    """Start the private server. Any other command does so too, when it needs it.

    Example: dwlineage db start
    """
    from dwlineage.store import server
    from dwlineage.store.connection import connect

    connect(server.start()).close()
    remark(f"The private server in {server.home()} is running.")


@app.command()
def stop() -> None:
    """Stop the private server. What it holds stays.

    Example: dwlineage db stop
    """
    from dwlineage.store import server

    remark(
        "The private server has stopped." if server.stop() else "The private server is not running."
    )


@app.command()
def upgrade(dsn: Dsn = None) -> None:
    """Bring the store's tables, views and functions up to this version.

    Example: dwlineage db upgrade
    """
    from dwlineage.store import upgrade

    with store(dsn) as connection:
        upgrade.upgrade(connection, force=True)
    remark("The store is up to date.")


@app.command()
def prune(
    keep: Annotated[
        int, typer.Option(metavar="N", min=1, max=2**31 - 1, help="How many loads to keep.")
    ],
    dsn: Dsn = None,
) -> None:
    """Forget the history of all but the last loads. The current graph stays.

    Example: dwlineage db prune --keep 100
    """
    with store(dsn) as connection:
        connection.execute("CALL lineage.prune_history(%s)", [keep])
