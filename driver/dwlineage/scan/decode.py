"""A file's bytes to text, however it was saved. The rows of a dump's COPY are passed over."""

import codecs
import gzip
import io
import re
import subprocess
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO

from dwlineage.errors import LineageError, UnreadableError

Segment = tuple[int, str]  # first line, text

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_COPY_FROM_STDIN = re.compile(
    r"(?i)^(?!\s*--)(?>.*\bfrom\s+stdin\b)[^;]*;\s*$|^\\copy\b.*\bfrom\s+stdin"
)
_LONGEST_READ = 1 << 20
HEAD_BYTES = 1 << 16
LARGEST_TEXT = 1 << 29  # of a package, unpacked
LARGEST_CODE = 1 << 28  # of a script, unpacked and without the rows of COPY


def opened(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
    return io.BufferedReader(gzip.open(path)) if packed else path.open("rb")


def wide_encoding(head: bytes) -> str | None:
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding
    sample = head[:2000]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 and min(even, odd) < len(sample) / 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def decoded(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        pass
    # Chinese comes in runs of high bytes. Accented Latin letters stand alone, or inside a word.
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", data)]
    in_words = 2 * len(re.findall(rb"[A-Za-z][\x80-\xff]{2}[A-Za-z]", data))
    if sum(length for length in runs if length > 1) - in_words > 0.7 * sum(runs):
        lenient = data.decode("utf-8-sig", errors="replace")
        if lenient.count("\ufffd") < 0.05 * sum(runs):
            return lenient
        try:
            return data.decode("gb18030")
        except UnicodeDecodeError:
            pass
    return data.decode("cp1252", errors="replace")


def _without_copy_rows(stream: IO[str]) -> Iterator[Segment]:
    kept: list[str] = []
    first, number, size = 1, 0, 0
    in_rows = False
    at_line_start = True
    while line := stream.readline(_LONGEST_READ):
        number += at_line_start
        if not in_rows:
            kept.append(line)
            if (size := size + len(line)) > LARGEST_CODE:
                raise UnreadableError(f"the file holds more than {LARGEST_CODE >> 20} MiB of code")
            if ("stdin" in line or "STDIN" in line) and _COPY_FROM_STDIN.match(line):
                yield first, "".join(kept)
                kept, in_rows, first = [], True, number
        elif at_line_start and line.rstrip() == "\\.":
            in_rows, first = False, number + 1
        at_line_start = line.endswith("\n")
    if in_rows and number > first:
        raise UnendedCopyError(first)
    yield first, "".join(kept)


class UnendedCopyError(Exception):
    """The rows of the COPY on this line never end."""


def _segments(stream: IO[bytes], wide: str | None) -> Iterator[Segment]:
    # Latin-1 maps bytes to characters one to one, so the real encoding can be chosen afterwards.
    lines = io.TextIOWrapper(stream, encoding=wide or "latin-1", errors="replace")
    for line, text in _without_copy_rows(lines):
        if not wide and not text.isascii():
            text = decoded(text.encode("latin-1"))
        yield line, text.replace("\0", " ").replace("\x1a", " ").replace("\ufeff", " ")


def _restored(path: Path) -> Iterator[Segment]:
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
    script = re.sub(rb"(?m)^\\(?:un)?restrict .*", b"", script)
    yield from _segments(io.BytesIO(script), None)


def _is_archive(head: bytes) -> bool:
    return head.startswith(b"PGDMP") or (head.startswith(b"toc.dat") and b"ustar" in head[:300])


def _is_binary(head: bytes) -> bool:
    return head.rstrip(b"\0").count(0) > len(head) / 100 + 8


def read_head(path: Path) -> str | None:
    """The start of a file's text, enough to tell what it is; None if it is no text."""
    try:
        with opened(path) as stream:
            head = stream.read(HEAD_BYTES)
    except (OSError, EOFError, zlib.error):
        return None
    if _is_archive(head):
        return "-- PostgreSQL database dump\nSELECT pg_catalog.version();"
    if wide := wide_encoding(head):
        return head.decode(wide, errors="replace")
    return None if _is_binary(head) else head.decode("utf-8-sig", errors="replace")


def _unreadable(error: Exception) -> UnreadableError:
    return UnreadableError(f"the file cannot be read: {getattr(error, 'strerror', None) or error}")


def read_segments(path: Path) -> Iterator[Segment]:
    """The file's text with \\n line ends, in one part for each stretch between COPY rows."""
    try:
        with opened(path) as stream:
            head = stream.read(HEAD_BYTES)
        wide = wide_encoding(head)
        if _is_archive(head):
            yield from _restored(path)
        elif not wide and _is_binary(head):
            raise UnreadableError("the file is binary, not text")
        else:
            with opened(path) as stream:
                yield from _segments(stream, wide)
    except (OSError, EOFError, zlib.error) as error:
        raise _unreadable(error) from None


def read_text(path: Path) -> str:
    """The whole of a file that is no SQL, with \\n line ends. XML may name its own encoding."""
    try:
        with opened(path) as stream:
            # A single read would reserve the whole limit.
            blocks = iter(lambda: stream.read(_LONGEST_READ), b"")
            data = b"".join(islice(blocks, LARGEST_TEXT // _LONGEST_READ + 1))
    except (OSError, EOFError, zlib.error) as error:
        raise _unreadable(error) from None
    if len(data) > LARGEST_TEXT:
        raise UnreadableError(f"the file holds more than {LARGEST_TEXT >> 20} MiB")
    encoding = wide_encoding(data)
    if not encoding and _is_binary(data.rstrip(b"\0")[:HEAD_BYTES]):
        raise UnreadableError("the file is binary or encrypted, not text")
    text = data.decode(encoding, errors="replace") if encoding else _as_declared(data)
    return text.lstrip("\ufeff").rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _as_declared(data: bytes) -> str:
    """Editors save as UTF-8 and leave the declaration, so what is valid UTF-8 is taken for that."""
    declared = re.match(rb"<\?xml[^>]*encoding=.(?!(?i:utf))([\w-]+)", data)
    for encoding in ("utf-8", *([declared[1].decode()] if declared else [])):
        with suppress(UnicodeError, LookupError):
            return data.decode(encoding)
    return decoded(data)
