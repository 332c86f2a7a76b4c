"""A unit's code as the store keeps it: enough to parse and resolve it again without its files."""

import hashlib
import json
import zlib
from dataclasses import astuple, dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from dwlineage.scan.piece import Piece


@dataclass(frozen=True)
class Code:
    pieces: list[Piece]
    database: str | None
    schema: str | None

    def packed(self) -> tuple[bytes, str]:
        """The bytes to store, and their digest."""
        data = json.dumps(
            [[astuple(piece) for piece in self.pieces], self.database, self.schema]
        ).encode()
        return zlib.compress(data, 1), hashlib.sha1(data).hexdigest()

    @classmethod
    def unpacked(cls, data: bytes) -> "Code":
        pieces, database, schema = json.loads(zlib.decompress(data))
        return cls([Piece(*fields) for fields in pieces], database, schema)


@cache
def parser_version() -> str:
    """Changes whenever the code that makes mappings does, so that everything is read again."""
    package = Path(__file__).resolve().parents[1]
    digest = hashlib.sha1(metadata.version("sqlglot").encode())
    for path in sorted(package.rglob("*.py")):
        if path.relative_to(package).parts[0] not in ("cli", "store", "migrations"):
            digest.update(path.read_bytes())
    return digest.hexdigest()
