"""A real PostgreSQL for the whole run, and an empty database on it for each test."""

import itertools
import os
from collections.abc import Iterator

import psycopg
import pytest

from dwlineage.store import server

_database_numbers = itertools.count()


@pytest.fixture(scope="session")
def server_url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """The superuser's URL of a private server, which is also the run's DWLINEAGE_HOME."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DWLINEAGE_HOME", str(tmp_path_factory.mktemp("home")))
        for name in list(os.environ):
            if name == "DWLINEAGE_DSN" or name.startswith("PG"):
                patch.delenv(name)
        url = server.start()
        try:
            with psycopg.connect(url, autocommit=True) as admin:
                admin.execute("CREATE ROLE store_owner LOGIN")
                admin.execute("ALTER SYSTEM SET fsync = off")
                admin.execute("SELECT pg_reload_conf()")
            yield url
        finally:
            server.stop()


@pytest.fixture
def dsn(server_url: str) -> Iterator[str]:
    """The URL of an empty database, for its owner, who is no superuser."""
    name = f"test_{next(_database_numbers)}"
    with psycopg.connect(server_url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} OWNER store_owner")
    yield f"postgresql://store_owner@/{name}?{server_url.partition('?')[2]}"
    with psycopg.connect(server_url, autocommit=True) as admin:
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
