"""A unit's code as the store keeps it: enough to parse and resolve it again without its files."""

import hashlib
import json
import zlib
from dataclasses import dataclass, fields
from functools import cache
from importlib import metadata
from operator import attrgetter
from pathlib import Path

from dwlineage.dialects import words
from dwlineage.scan.piece import Piece

_NOT_THE_PARSER = words("cli export govern indicators migrations store trace viewer")
_FIELDS_OF = attrgetter(*(field.name for field in fields(Piece)))


@dataclass(frozen=True)
class Code:
    pieces: list[Piece]
    database: str | None
    schema: str | None

    def packed(self) -> tuple[bytes, str]:
        """The bytes to store, and their digest."""
        data = json.dumps([list(map(_FIELDS_OF, self.pieces)), self.database, self.schema]).encode()
        return zlib.compress(data, 1), hashlib.sha1(data).hexdigest()

    @classmethod
    def unpacked(cls, data: bytes) -> "Code":
        pieces, database, schema = json.loads(zlib.decompress(data))
        return cls([Piece(*values) for values in pieces], database, schema)


@cache
def parser_version() -> str:
    """Changes whenever the code that makes mappings does, so that everything is read again."""
    package = Path(__file__).resolve().parents[1]
    digest = hashlib.sha1(metadata.version("sqlglot").encode())
    for path in sorted(package.rglob("*.py")):
        if path.relative_to(package).parts[0] not in _NOT_THE_PARSER:
            digest.update(path.read_bytes())
    return digest.hexdigest()
