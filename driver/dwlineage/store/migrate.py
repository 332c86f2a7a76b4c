"""Running Alembic inside a transaction on a psycopg connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
import sqlalchemy
from alembic import command
from alembic.config import Config


@contextmanager
def transaction(connection: psycopg.Connection) -> Iterator[sqlalchemy.Connection]:
    """One transaction that psycopg and SQLAlchemy share. Errors come out as psycopg's."""
    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://",
        creator=lambda: connection,
        poolclass=sqlalchemy.StaticPool,
        use_native_hstore=False,
    )
    connection.autocommit = False
    try:
        with engine.begin() as bound:
            yield bound
    except sqlalchemy.exc.DBAPIError as error:
        raise (error.orig or error) from None
    finally:
        if not connection.closed:
            connection.autocommit = True


def migrate(bound: sqlalchemy.Connection, migrations: Path) -> None:
    config = Config(attributes={"connection": bound})
    # Alembic's options are interpolated.
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    command.upgrade(config, "head")
