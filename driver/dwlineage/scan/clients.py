"""What the commands of psql, SQL*Plus, sqlcmd, BTEQ, mysql, Hive and SnowSQL mean for lineage."""

import re
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Command:
    """`sql` stands for SQL; `send` ends a statement, and `generate` runs the rows that it gives."""

    verb: Literal[
        "set",
        "unset",
        "include",
        "sql",
        "send",
        "generate",
        "delimiter",
        "import",
        "ignore",
        "refuse",
    ]
    name: str = ""
    value: str = ""


_REST = r"(?:.*[^\s;])??"  # without the blanks and semicolons at its end
_SET = r"(?P<name>[\w.]+)"
_VALUE = rf"(?P<value>{_REST})"
_RULES = {
    "postgres": [
        ("set", rf"\\set\s+{_SET}\s*{_VALUE}"),
        ("unset", rf"\\unset\s+{_SET}"),
        ("include", rf"\\(?:i|include|(?P<name>ir|include_relative))\s+{_VALUE}"),
        ("sql", rf"\\(?P<value>copy\b{_REST})"),
        ("generate", r"\\gexec"),
        ("send", r"\\(?:g|gx|gset|crosstabview)\b.*"),
    ],
    "oracle": [
        ("send", "/"),
        ("set", rf"def(?:ine)?\s+{_SET}\s*=\s*{_VALUE}"),
        ("include", r"@(?P<name>@)?(?P<value>[^\s;]+).*"),
        ("sql", rf"(?P<value>exec(?:ute)?\s{_REST})"),
    ],
    "tsql": [
        ("send", r"go\b.*"),
        ("set", rf":setvar\s+{_SET}\s*{_VALUE}"),
        ("include", rf":r\s+{_VALUE}"),
    ],
    "teradata": [
        ("ignore", r"\.\s*run\s+file\b.*log(?:on|in).*"),  # It holds a password, not SQL.
        ("include", rf"\.\s*run\s+file\s*=?\s*{_VALUE}"),
        ("import", r"\.\s*import\b.*?\b(?:file|ddname)\s*=?\s*(?P<value>[^\s,;]+).*"),
    ],
    "mysql": [
        ("delimiter", r"delimiter\s+(?P<value>\S+).*"),
        ("include", rf"(?:source|\\\.)\s+{_VALUE}"),
    ],
    "hive": [
        ("set", rf"set\s+(?:hivevar:|hiveconf:)?{_SET}\s*=\s*{_VALUE}"),
        ("include", rf"(?:source|!run)\s+{_VALUE}"),
    ],
    "snowflake": [
        ("set", rf"!define\s+{_SET}\s*=\s*{_VALUE}"),
        ("include", rf"!(?:source|load)\s+{_VALUE}"),
    ],
}


def _unquoted(value: str) -> str:
    return re.sub(
        r"'((?:[^'\\]|''|\\.)*)'|\s+",
        lambda found: re.sub(r"\\(.)|'(')", r"\1\2", found[1] or ""),
        value,
    )


def read_command(line: str, family: str) -> Command:
    for verb, pattern in _RULES.get(family, ()):
        if found := re.fullmatch(rf"\s*(?:{pattern})[\s;]*", line, re.I):
            name, value = (found.groupdict().get(group) or "" for group in ("name", "value"))
            if verb in ("set", "include", "import") and family != "hive":
                value = _unquoted(value) if family == "postgres" else value.strip("'\"")
            return Command(verb, name.lower(), value)  # type: ignore[arg-type]
    return Command("ignore")
