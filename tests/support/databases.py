"""Empty databases on the tests' server."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

_database_numbers = itertools.count()


@contextmanager
def empty_database(server_url: str, template: str = "template1") -> Iterator[str]:
    name = f"test_{next(_database_numbers)}"
    with psycopg.connect(server_url, autocommit=True) as admin:
        # Copying the files takes half as long as copying through the write-ahead log.
        options = f"TEMPLATE {template} OWNER store_owner STRATEGY FILE_COPY"
        admin.execute(f"CREATE DATABASE {name} {options}")
    yield f"postgresql://store_owner@/{name}?{server_url.partition('?')[2]}"
    with psycopg.connect(server_url, autocommit=True) as admin:
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
