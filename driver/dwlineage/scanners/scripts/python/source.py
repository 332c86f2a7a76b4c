"""Parses Python, mending what keeps Python 2 and the cells of notebooks from parsing."""

import ast
import re
import warnings
from collections.abc import Callable

from dwlineage.records import Piece
from dwlineage.scanners.scripts.findings import TOO_LARGE

_MAX_REPAIRS = 300
_MAX_FAULTS = 10
Mend = tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]
_ASSIGNED = r"^(\s*(?:\w+\s*=\s*)?)"
# IPython's own lines, as the calls that it makes of them. It runs `pip` and the like without a `%`.
_MAGICS: list[Mend] = [
    (re.compile(_ASSIGNED + r"%(?:time|timeit)\s+"), r"\1"),
    (
        re.compile(_ASSIGNED + r"%(\w+)\s*(.*)"),
        lambda it: f"{it[1]}get_ipython().run_line_magic({it[2]!r}, {it[3]!r})",
    ),
    (re.compile(_ASSIGNED + r"!(.*)"), lambda it: f"{it[1]}get_ipython().system({it[2]!r})"),
    (re.compile(r"^(\s*)(?:(?:pip|conda|ls|cd)\s+[^\s=].*|\?.*|[\w.]+\?+\s*)$"), r"\1pass"),
]
_PYTHON_2: list[Mend] = [
    (re.compile(r"\bprint\b(?!\s*\()\s*(?:>>\s*)?(?=\S)"), "_ = "),
    (re.compile(r"\bexec\s+(?=[\w'\"])"), "_ = "),
    (re.compile(r"^(\s*except\b.*),\s*(\w+)\s*:"), r"\1 as \2:"),
    (re.compile(r"^(\s*raise\s+[\w.]+)\s*,"), r"\1; _ ="),
    (re.compile(r"\b[uU][rR](?=['\"])"), "r"),
    (re.compile(r"\b(\d+)[lL]\b|\b0+(\d+)\b"), r"\1\2"),
    (re.compile(r"<>"), "!="),
]


def parse(text: str, line: int = 1, has_magics: bool = False) -> tuple[ast.Module, list[Piece]]:
    """As much of the program as can be read, and the first syntax error. It starts on `line`."""
    module, faults = _parse(text, [*(_MAGICS if has_magics else ()), *_PYTHON_2])
    module = ast.increment_lineno(module, line - 1) if line > 1 else module
    return module, [fault._replace(line=fault.line + line - 1) for fault in faults]


def _parse(text: str, mends: list[Mend]) -> tuple[ast.Module, list[Piece]]:
    lines = text.removeprefix("\ufeff").replace("\0", " ").split("\n")
    faults: list[Piece] = []
    for _ in range(_MAX_REPAIRS):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("\n".join(lines)), faults[:1]
        except TabError:
            lines = [line.expandtabs() for line in lines]
        except SyntaxError as error:
            index = min(max(error.lineno or 1, 1), len(lines)) - 1
            if (mended := _mended(lines[index], mends)) != lines[index]:
                lines[index] = mended
                if mended.lstrip().startswith("_ = "):
                    lines = [_mend_print(line) for line in lines]
                continue
            faults.append(Piece("", index + 1, error=f"Python syntax error: {error.msg}"))
            if len(faults) == 1 and "triple-quoted" not in error.msg:
                indent = lines[index][: -len(lines[index].lstrip()) or None]
                lines[index] = indent + ("if _:" if lines[index].rstrip()[-1:] == ":" else "pass")
            elif len(faults) < _MAX_FAULTS:
                lines = lines[:index]
            else:
                break
        except (RecursionError, MemoryError, ValueError):
            break
    return ast.Module([], []), faults[:1] or [Piece("", 1, error=TOO_LARGE)]


def _mended(line: str, mends: list[Mend]) -> str:
    mended = (pattern.sub(replacement, line) for pattern, replacement in mends)
    return next((one for one in mended if one != line), line)


def _mend_print(line: str) -> str:
    return re.sub(r"^(\s*)print\s+(?=['\"])", r"\1_ = ", line)
