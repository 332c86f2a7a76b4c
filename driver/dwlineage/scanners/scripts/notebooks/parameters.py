"""The values that a notebook is run with: widgets, and the settings that SQL can name."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from dwlineage.scanners.scripts.findings import SECRET_NAME
from dwlineage.scanners.scripts.notebooks.cells import RUN, Cell
from dwlineage.strings.built import HOLE, hole

_CREATE_WIDGET = re.compile(
    r"(?im)^[ \t]*create\s+widget\s+\w+\s+`?(\w+)`?\s+default\s+(?:\"([^\"]*)\"|'([^']*)')"
)
_SET = re.compile(r"(?im)(?:\A|;)\s*set\s+(\w+)\s*=\s*([^;\s]+)\s*(?=;|\Z)")
_FEW_RUNS = 3
_NO_NAME = re.compile(r"(?:[\d\s:/.-]|\$\{\w+\}|True|False)*")
_ARGUMENT = re.compile(r"""\$(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_PATH = re.compile(r"""\s*(?:-\w+\s+)*(?:"([^"]*)"|'([^']*)'|([^\n{$#]+))""")


class Parameters:
    """Names are in lower case. The user's values hold over a run's, and those over defaults."""

    def __init__(self, user: Mapping[str, str], run: Mapping[str, str]) -> None:
        self._user, self._values = user, dict(run)

    def known(self) -> dict[str, str]:
        values = {**self._values, **self._user}
        return {name: value for name, value in values.items() if not SECRET_NAME.search(name)}

    def value(self, name: str) -> str:
        return self.known().get(name.lower(), hole(name))

    def set(self, name: str, value: str) -> None:
        self._values[name.lower()] = value

    def default(self, name: str, value: str) -> None:
        """An empty default, or one such as `$name`, only asks for a value."""
        if value.strip() and not re.match(r"\$\w|<.*>$", value):
            self._values.setdefault(name.lower(), value)

    def take_from_sql(self, sql: str) -> None:
        for name, *values in _CREATE_WIDGET.findall(sql):
            self.default(name, "".join(values))
        for name, value in _SET.findall(sql):
            self.set(name, value)


def distinct_runs(runs: Sequence[Mapping[str, str]], cells: list[Cell]) -> list[dict[str, str]]:
    """Those that differ in what the code mentions. Among many, a day or number becomes unknown.

    An unknown value goes by the parameter's own name, as it does in notebooks that nothing runs.
    """
    runs = [{k: hole(k) if HOLE.fullmatch(v) else v for k, v in run.items()} for run in runs]
    names = sorted({name for run in runs for name in run})
    if names and not any(cell.language == RUN for cell in cells):  # That one may use any.
        code = "\n".join(cell.text for cell in cells).lower()
        names = [name for name in names if name in code]
    values = {name: {run[name] for run in runs if name in run} for name in names}
    varying = {
        name: hole(name)
        for name, given in values.items()
        if len(runs) > _FEW_RUNS and len(given) > 1 and all(map(_NO_NAME.fullmatch, given))
    }
    kept = (tuple((it, varying.get(it, run[it])) for it in names if it in run) for run in runs)
    return [dict(run) for run in dict.fromkeys(kept)] or [{}]


def run_arguments(text: str) -> tuple[str, dict[str, str]]:
    """The path after `%run`, and the values that follow as `$name="x"` or as JSON."""
    text = re.sub(r"(?m)^\s*#.*", "", text)
    path = _PATH.match(text)
    rest = text[path.end() :] if path else ""
    values = {name: "".join(value) for name, *value in _ARGUMENT.findall(rest)}
    with suppress(ValueError, RecursionError):
        if isinstance(given := json.loads(rest), dict):
            values = {name: str(value) for name, value in given.items()}
    return "".join(path.groups("")).strip() if path else "", {
        k.lower(): v for k, v in values.items()
    }
