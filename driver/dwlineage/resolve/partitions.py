"""What code writes to a table also lands in its partitions, or in the tables that inherit it."""

from collections.abc import Iterator

from dwlineage.catalog.catalog import Catalog
from dwlineage.catalog.names import plain
from dwlineage.model import BARE
from dwlineage.records import ALL
from dwlineage.resolve.findings import Descent
from dwlineage.resolve.mappings import DIRECT, Filter, Mapping


def mappings_down(descent: Descent, catalog: Catalog) -> Iterator[Mapping]:
    """They belong to the statement that makes the one a part of the other."""
    parent, child = descent.parent, descent.child
    landings = catalog.landings(parent.key) if parent.key else ()
    if any(each.deletes for each in landings):
        yield Mapping(descent.statement, child, {Filter(parent)}, deletes=True, defines=True)
    written = {each.column for each in landings if each.column}
    keys = {Filter(column, BARE) for column in descent.keys}
    mapping = Mapping(descent.statement, child, keys, updates=ALL not in written, defines=True)
    for name in [*parent.named, *([ALL] if parent.is_open else ())]:
        if ALL in written or plain(name) in written:
            mapping.assign(child.column(child.spelled(name) or name), {parent.column(name): DIRECT})
    if mapping.assignments:
        yield mapping
