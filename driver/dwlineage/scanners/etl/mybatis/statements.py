"""From the text that a mapper gives to SQL that can be parsed."""

import re
from collections.abc import Callable, Collection

from dwlineage.dialects import Dialect
from dwlineage.scanners.shared.gaps import closed

_GAP = r"\$\{[^{}]*\}"
# #{name}, or #{name, jdbcType=DATE}
_PARAMETER = re.compile(rf"#\{{(?P<name>(?:{_GAP}|[^{{}},:])*+)(?:{_GAP}|[^{{}}])*+\}}")
# JDBC's {call name(arguments)} and {? = call name(arguments)}
_CALL = re.compile(
    rf"(?is)\s*\{{?\s*(\?\s*=\s*)?call\s+((?:{_GAP}|[^\s(){{}}])+)\s*(?:\((.*)\))?\s*\}}?[\s;]*"
)
# JDBC's {fn now()}, {d '2024-01-31'} and their like
_ESCAPE = re.compile(r"(?i)(?<![$#])\{\s*(?:fn|d|t|ts|oj)\s([^{}]*)\}")


def key_name(name: str) -> str:
    return "key_" + re.sub(r"\W", "_", name.strip()).lower()


def shown(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines))


def as_sql(text: str, dialect: Dialect, keys: Collection[str], doubt: Callable[[str], None]) -> str:
    """A parameter is a constant that shows its name, unless a `selectKey` has filled it."""
    is_call = re.match(r"(?i)\s*(?:\{|call\b|exec)", text)

    def parameter(found: re.Match[str]) -> str:
        name = re.sub(r"[^\w.\[\]]", "", found["name"])
        if key_name(name) in keys:
            return f" :{key_name(name)} "
        return "?" if is_call else f" '#{{{name}}}' "

    sql = _PARAMETER.sub(parameter, shown(text))
    if call := _CALL.fullmatch(sql):
        result, name, arguments = call.groups("")
        is_function = result and not dialect.meaning.returns_status
        sql = f"SELECT {name}({arguments})" if is_function else dialect.call_of(name, arguments)
    return closed(_ESCAPE.sub(r" \1 ", sql), dialect, doubt)


def without_parameters(sql: str) -> str:
    return re.sub(r"\?|:key_\w+", " null ", sql)
