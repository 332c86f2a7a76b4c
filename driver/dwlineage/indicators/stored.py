"""What loading the model and profiling share in the store."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

from dwlineage.indicators.model import Level


@contextmanager
def writing(store: psycopg.Connection) -> Iterator[None]:
    """One transaction, for one writer at a time. Readers and loads of code go on."""
    with store.transaction():
        store.execute("LOCK lineage_store.warehouse IN EXCLUSIVE MODE")
        yield


def stored_levels(store: psycopg.Connection) -> list[Level]:
    """In the order of their ids, which count from 1."""
    rows = store.execute(
        "SELECT name, dimension, place, member_column, members, parents"
        " FROM lineage_store.level ORDER BY id"
    )
    return [Level(*row) for row in rows]


def forget_profile(store: psycopg.Connection) -> bool:
    """Was there one?"""
    store.execute("DELETE FROM lineage_store.profiled_table")
    store.execute("DELETE FROM lineage_store.level_signature")
    store.execute("DELETE FROM lineage_store.level_hash")
    return store.execute("DELETE FROM lineage_store.warehouse").rowcount > 0
