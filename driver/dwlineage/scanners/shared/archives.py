"""The members of a zip archive. Only those that are asked for are unpacked, and only in memory."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dwlineage.errors import UnreadableError
from dwlineage.scan.decode import LARGEST_TEXT
from dwlineage.scan.encoding import as_text, checked


class Archive:
    def __init__(self, packed: zipfile.ZipFile) -> None:
        self._packed = packed
        self._members = {each.filename.replace("\\", "/"): each for each in packed.infolist()}
        self._left = LARGEST_TEXT  # bytes, for all members together
        self.names = list(self._members)

    def count(self, name: str) -> None:
        """Against the limit. zipfile gives no more than a member states."""
        size = self._members[name].file_size
        if size > self._left:
            raise UnreadableError(f"with {name}, the archive is over {LARGEST_TEXT >> 20} MiB")
        self._left -= size

    def data(self, name: str) -> bytes:
        member = self._members[name]
        self.count(name)
        try:
            with self._packed.open(member) as stream:
                return stream.read(member.file_size)
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
            raise UnreadableError(f"{name} cannot be unpacked: {error}") from None

    def text(self, name: str) -> str:
        """With \\n line ends."""
        lines = as_text(io.BytesIO(self.data(name)), None)
        return checked(lines.read(), 1, lines.encoding).lstrip("\ufeff")


@contextmanager
def opened(file: Path | io.BytesIO) -> Iterator[Archive]:
    try:
        packed = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise UnreadableError("the file is no zip archive, or it is cut short") from None
    except OSError as error:
        raise UnreadableError(f"the file cannot be read: {error.strerror}") from None
    with packed:
        yield Archive(packed)
