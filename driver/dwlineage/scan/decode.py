"""A file's bytes to text, however it was saved."""

import gzip
import io
import re
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO

from dwlineage.errors import LineageError, UnreadableError
from dwlineage.scan.encoding import HEAD_BYTES, as_text, checked, encoding_of, evident_encoding

ZIP_MARK = b"PK\3\4"
LONGEST_READ = 1 << 20
LARGEST_TEXT = 1 << 29  # of a package, unpacked
LARGEST_CODE = 1 << 28  # of a script, unpacked and without its rows of data


def opened(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
    return io.BufferedReader(gzip.open(path)) if packed else path.open("rb")


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    """The file, unpacked. A failure to read it is an `UnreadableError`."""
    try:
        with opened(path) as stream:
            yield stream
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UnreadableError(f"the file cannot be read: {reason}") from None


def _restored(path: Path) -> IO[bytes]:
    from dwlineage.store.programs import find_program

    archive = path.parent if path.name == "toc.dat" else path
    try:
        command = [str(find_program("pg_restore")), "--schema-only", "--file=-", "--", str(archive)]
    except LineageError as error:
        raise UnreadableError(f"a pg_dump archive needs pg_restore: {error}") from None
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as process,
    ):
        try:
            script = process.stdout.read(LARGEST_CODE + 1) if process.stdout else b""
            if len(script) > LARGEST_CODE:
                raise UnreadableError(f"the dump holds more than {LARGEST_CODE >> 20} MiB of code")
            if process.wait():
                log.seek(0)
                said = " ".join(log.read(2000).decode(errors="replace").split())
                raise UnreadableError(said or "pg_restore cannot read the archive")
        finally:
            process.kill()
    # pg_restore brackets its output with a random key, which would look like a change.
    return io.BytesIO(re.sub(rb"(?m)^\\(?:un)?restrict .*", b"", script))


def _is_archive(head: bytes) -> bool:
    return head.startswith(b"PGDMP") or (head.startswith(b"toc.dat") and b"ustar" in head[:300])


def read_head(path: Path, encoding: str | None = None) -> str | None:
    """The start of a file's text, enough to tell what it is; None if it is no text."""
    try:
        with reading(path) as stream:
            head = stream.read(HEAD_BYTES)
        if _is_archive(head):
            return "-- PostgreSQL database dump\nSELECT pg_catalog.version();"
        text = head.decode(evident_encoding(head, encoding) or "utf-8", errors="replace")
    except UnreadableError:
        return None
    return text.lstrip("\ufeff")


def why_void(path: Path) -> str | None:
    """Why no text can be had from a file, if that is so."""
    try:
        with reading(path) as stream:
            head = stream.read(HEAD_BYTES)
        if head.startswith(ZIP_MARK):
            return None if zipfile.is_zipfile(path) else "the archive is cut short"
        text = head.decode(evident_encoding(head, None) or "utf-8", errors="ignore")
    except UnreadableError as error:
        return str(error)
    return None if re.search(r"[^\s\0\ufeff]", text) else "the file is empty"


def guessed_encoding(path: Path) -> str | None:
    """Of a text that is not Unicode. It may be wrong, so users are told."""
    with suppress(UnreadableError), reading(path) as stream:
        is_workbook = stream.read(4) == ZIP_MARK
        stream.seek(0)
        if not is_workbook and not (encoding := encoding_of(stream)).startswith("utf"):
            return encoding
    return None


@contextmanager
def script_text(path: Path, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    """The text of a script, or of the script that a pg_dump archive stands for."""
    with reading(path) as stream:
        script = _restored(path) if _is_archive(stream.read(HEAD_BYTES)) else stream
        script.seek(0)
        yield as_text(script, encoding)


def read_text(path: Path, encoding: str | None = None) -> str:
    """The whole of a file that is no SQL, with \\n line ends."""
    with reading(path) as stream:
        lines = as_text(stream, encoding)
        # A single read would reserve the whole limit.
        blocks = iter(lambda: lines.read(LONGEST_READ), "")
        text = "".join(islice(blocks, LARGEST_TEXT // LONGEST_READ + 1))
    if len(text) > LARGEST_TEXT:
        raise UnreadableError(f"the file holds more than {LARGEST_TEXT >> 20} MiB")
    return checked(text, 1, lines.encoding).lstrip("\ufeff").rstrip("\0\x1a")
