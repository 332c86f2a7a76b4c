"""From keys to the names that users see, and from names to the numbers that the store uses."""

import re
from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2b

from dwlineage.records import Key, Mention
from dwlineage.strings.built import HOLE

_ORACLE_DICTIONARY = re.compile(
    r"g?v\$\w+|(?:user|all|dba)_(?:tables|objects|indexes|constraints|synonyms|sequences|triggers"
    r"|(?:tab|ind|cons)_(?:columns|cols|partitions|privs|comments))"
)
_SYSTEM_SCHEMAS = frozenset(
    {"information_schema", "pg_catalog", "sys", "dbc", "v_catalog", "v_monitor", "syscat", "sysibm"}
)
_SYSTEM_TABLES = re.compile(
    r"sys(?:objects|columns|indexes|databases|types|processes|users)|s(?:vv|tv|tl|vl)_\w+|dual"
    r"|(?:user|all|dba)_(?:tab|ind|part|scheduler)_\w+|(?:user|all|dba)_(?:m?views|segments|jobs)"
)


def is_system(key: Key) -> bool:
    """Is it a table of the server's own catalog?"""
    schema = key.schema.rpartition(".")[2]
    return schema in _SYSTEM_SCHEMAS or bool(_SYSTEM_TABLES.fullmatch(key.name))


def plain(key: str) -> str:
    return key[1:-1].lower() if key[:1] == '"' else key


def shown(key: str, siblings: Collection[str]) -> str:
    """Quotes stay only where two objects would otherwise share a name."""
    if key[:1] != '"':
        return key
    return key if sum(plain(other) == plain(key) for other in siblings) > 1 else plain(key)


def without_placeholders(key: str) -> str:
    """`${db}` as a database or schema is `db`."""
    return HOLE.sub(r"\1", key) if "${" in key else key


def candidates(mention: Mention) -> Iterator[Key]:
    """What a name may mean, in the order of the search path."""
    *qualifier, last = mention.name
    if not qualifier:
        yield from (Key(mention.database, schema, last) for schema in mention.path)
        return
    *databases, schema = map(without_placeholders, qualifier)
    database = ".".join(filter(None, databases)) or mention.database
    yield Key(database, schema or mention.path[-1], last)


def exact_mention(key: Key) -> Mention:
    return Mention((key.schema, key.name), key.database, (key.schema,))


def natural_order(text: str) -> list[tuple[str, int]]:
    """V2 comes before V10."""
    return [(word, int(digits or -1)) for word, digits in re.findall(r"(\D*)(\d{0,18})", text)]


def number(*identity: str) -> int:
    """A positive 63-bit number. Workers can then name the same thing alike without asking."""
    digest = blake2b("\0".join(identity).encode(errors="replace"), digest_size=8).digest()
    return (int.from_bytes(digest) >> 1) or 1


def fingerprint(parts: Iterable[object]) -> str:
    return blake2b(repr(list(parts)).encode(errors="replace"), digest_size=12).hexdigest()


def deduced_key(mention: Mention) -> Key:
    database, schema, name = next(candidates(mention))
    if len(mention.name) == 1 and name.startswith("pg_"):
        schema = "pg_catalog"
    elif len(mention.name) == 1 and _ORACLE_DICTIONARY.fullmatch(name):
        schema = "sys"
    return Key(plain(database), plain(schema), plain(name))
