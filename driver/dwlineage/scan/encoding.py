"""Which encoding a file has, and its bytes as text in that encoding."""

import codecs
import io
import re
import zlib
from contextlib import suppress
from typing import IO

from dwlineage.errors import UnreadableError, UsageError

HEAD_BYTES = 1 << 16
# The likeliest first. Each encoding that is added makes the guess worse for the others.
_NARROW = ["cp1252", "cp1251", "cp932", "gb18030"]
_IF_NONE_FITS = ["cp1250", "cp1254", "cp949", "cp950"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_XML_DECLARATION = re.compile(rb"<\?xml[^>]*encoding=.(?!(?i:utf))([\w-]+)")
_BLOCK, _BLOCKS_SAMPLED = 1 << 18, 1024
_MISFIT = "\udcff"  # no character, so it can stand for bytes that do not fit
codecs.register_error("misfit", lambda error: (_MISFIT, getattr(error, "end")))  # noqa: B009


def _guess(sample: bytes, candidates: list[str]) -> str | None:
    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=candidates)
    # The best match is the least. Of equals, `best()` would take the first by name.
    in_order = sorted(matches, key=lambda match: candidates.index(match.encoding))
    return min(in_order).encoding if in_order else None


def is_known(encoding: str) -> bool:
    with suppress(LookupError, ValueError):
        return "a".encode(encoding).decode(encoding, "misfit") == "a"
    return False


def checked_encoding(encoding: str) -> str:
    if not is_known(encoding):
        raise UsageError(f"no encoding {encoding}; name one such as utf-8, cp1252 or shift_jis")
    return encoding


def evident_encoding(head: bytes, given: str | None) -> str | None:
    """What the start of a file settles. A byte order mark goes before the given encoding."""
    if head.startswith(codecs.BOM_UTF8):
        return "utf_8"
    has_many_zeros = head.rstrip(b"\0").count(0) > len(head) / 100 + 8
    if not head.startswith(_WIDE_MARKS) and (given or not has_many_zeros):
        return given
    if wide := _guess(head[: len(head) // 4 * 4], _WIDE):
        return wide
    raise UnreadableError("the file is binary, not text")


def _lines_beyond_ascii(stream: IO[bytes]) -> bytes:
    """Code is mostly ASCII, which says nothing of its encoding."""
    sample = b""
    with suppress(EOFError, zlib.error):  # What stands before the damage is still read.
        for _ in range(_BLOCKS_SAMPLED):
            block = stream.read(_BLOCK) + stream.readline(_BLOCK)
            if not block.isascii():
                sample += b"".join(line for line in block.splitlines(True) if not line.isascii())
            if not block or len(sample) > HEAD_BYTES:
                break
    return sample


def encoding_of(stream: IO[bytes], given: str | None = None) -> str:
    """Editors save XML as UTF-8 and leave its declaration, so valid UTF-8 is taken for that."""
    head = stream.read(HEAD_BYTES)
    if evident := evident_encoding(head, given):
        return evident
    stream.seek(0)
    sample = _lines_beyond_ascii(stream)
    with suppress(UnicodeDecodeError):
        codecs.utf_8_decode(sample)  # which lets the sample end inside a character
        return "utf_8"
    declared = _XML_DECLARATION.match(head)
    if declared and is_known(declared[1].decode()):
        return declared[1].decode()
    guess = _guess(sample, _NARROW) or _guess(sample, _IF_NONE_FITS)
    return guess or "utf_8"  # Its first misfit then asks for the encoding.


def as_text(stream: IO[bytes], given: str | None) -> io.TextIOWrapper:
    """With \\n line ends. Pass what is used of it through `checked`."""
    encoding = encoding_of(stream, given)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, "misfit")


def checked(text: str, first_line: int, encoding: str) -> str:
    if (at := text.find(_MISFIT)) >= 0:
        raise UnreadableError(
            f"the bytes of this line are not {encoding.replace('_', '-')};"
            " save the file as UTF-8, or name its encoding with load --encoding",
            first_line + text.count("\n", 0, at),
        )
    return text
