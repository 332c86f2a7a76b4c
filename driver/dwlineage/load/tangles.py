"""Which stretches of a file have to be resolved together, in their order."""

import string
from collections import Counter
from collections.abc import Iterable, Sequence

from dwlineage.catalog.names import plain
from dwlineage.records import ANY_TYPE, Key, Ties

_OUTSIDE_NAMES = bytes(each for each in string.punctuation.encode() if each not in b"_@#")
_SEPARATORS = bytes.maketrans(_OUTSIDE_NAMES, b" " * len(_OUTSIDE_NAMES))


def _words(text: str) -> list[bytes]:
    spaced = text.lower().replace("@", " @").replace("#", " #").encode().translate(_SEPARATORS)
    return spaced.replace(b"_1_prt_", b" ").split()  # Greenplum's partitions


def _repeated(keys_of_each: Iterable[Iterable[Key]]) -> set[Key]:
    counts = Counter(key for keys in keys_of_each for key in keys)
    return {key for key, count in counts.items() if count > 1}


def _folded(keys: Iterable[Key]) -> set[Key]:
    return {Key(*map(plain, key)) if '"' in "".join(key) else key for key in keys}


def _routines(ties: Ties) -> set[Key]:
    """With its schemas, which are likewise declared by their last definition."""
    return ties.routines | {Key(*schema, "") for schema in ties.schemas}


def _ordered_names(ties: Sequence[Ties], tables: Sequence[set[Key]]) -> set[str]:
    """The names whose meaning depends on where in the file they stand."""
    names = {key.name for key in _repeated(tables)}.union(*(each.ordered for each in ties))
    links = [link for each in ties for link in each.links]
    while more := {link.stand_in for link in links if link.table in names} - names:
        names |= more
    return names


def tangled(ties: Sequence[Ties], texts: Sequence[str]) -> list[bool]:
    """For each stretch, whether it is one of them. In doubt it is."""
    if any(each.binds_all for each in ties):
        return [True] * len(ties)
    tables = [_folded(each.tables) for each in ties]
    routines = [_routines(each) for each in ties]
    names, repeated = _ordered_names(ties, tables), _repeated(routines)
    # A name of several words is looked for by its longest.
    words = {max(_words(name), key=len, default=b"") for name in names}
    shapes = set().union(*(each.shapes for each in ties))
    defined = {key.name for keys in tables for key in keys}

    def is_tangled(no: int) -> bool:
        own = ties[no]
        return bool(
            own.ordered
            or routines[no] & repeated
            or own.shapes & defined
            or (own.has_types and ANY_TYPE in shapes)
            or any(key.name in shapes for key in tables[no])
            or (words and (own.is_dynamic or b"" in words))
            or (words and not words.isdisjoint(_words(texts[no])))
        )

    return [is_tangled(no) for no in range(len(ties))]
