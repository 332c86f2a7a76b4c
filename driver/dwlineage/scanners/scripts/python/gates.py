"""Tests of fetched values, which decide whether the SQL under them or after them runs."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from dwlineage.scanners.scripts.python.expressions import last_name

_MOVES_ROWS = re.compile(
    r"(?is)\b(?:(?:insert|update|delete|merge|truncate|call|exec|execute)\s"
    r"|table\s[^;]{1,500}?\bas[\s(]+(?:select|with)\b)"
)
_JUMPS = (ast.Return, ast.Break, ast.Continue)


@lru_cache(maxsize=1024)
def _ends_run(test: ast.stmt) -> bool:
    calls = (each.func for each in ast.walk(test) if isinstance(each, ast.Call))
    return _has(test, (ast.Raise,)) or "exit" in map(last_name, calls)


@lru_cache(maxsize=1024)
def _has(test: ast.stmt, kinds: tuple[type, ...]) -> bool:
    return any(isinstance(each, kinds) for each in ast.walk(test))


class Gates:
    def __init__(self) -> None:
        self._lines: dict[ast.stmt, int] = {}  # of those that decide whether the code here runs

    @contextmanager
    def under(self, test: ast.stmt, line: int) -> Iterator[None]:
        """One that may jump also decides what follows it."""
        self._lines[test] = line
        try:
            yield
        finally:
            if not (_ends_run(test) or (isinstance(test, ast.If) and _has(test, _JUMPS))):
                self._lines.pop(test, None)

    @contextmanager
    def in_function(self, is_called: bool = True) -> Iterator[None]:
        """Of the tests inside, only one that may end the run decides what the caller does next."""
        outer = dict(self._lines)
        try:
            yield
        finally:
            lasting = {test: line for test, line in self._lines.items() if _ends_run(test)}
            self._lines = outer | lasting if is_called else outer

    def doubt_about(self, sql: str) -> str | None:
        if not (self._lines and _MOVES_ROWS.search(sql)):
            return None
        line = next(reversed(self._lines.values()))
        return f"the test of a fetched value on line {line} decides if it runs, and is not followed"
