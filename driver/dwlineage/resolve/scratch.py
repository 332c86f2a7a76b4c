"""Scratch tables: those that code makes with a run's id or date in the name.

`stage_${batch_id}` is a new table on each run, but always plays the same part. So it is one table,
and nothing is lost by not knowing the id.
"""

import re

from dwlineage.resolve.variables import Variables
from dwlineage.strings.built import HOLE

_IN_NAME = r"[\w.#\[\]\"`]"
_NAME_WITH_HOLE = re.compile(rf"(?<!{_IN_NAME}){_IN_NAME}*+(?:\$\{{\w+\}}{_IN_NAME}*)+")
# Variables that are named for a run, and the functions that give a time or a new id
_MARKS_A_RUN = re.compile(
    r"(?:\w*_)?(?:(?:batch|run|load|job|session|process|exec|execution|request)_?(?:id|no|num|key)"
    r"|(?:run|load|batch)?(?:date|dt|day)|today|ts|(?:time)?stamp|s?pid|g?uu?id)"
    r"|now|(?:get|sys)(?:utc)?date(?:time)?|systimestamp|currentdate|currenttimestamp"
    r"|newid|uuid_string|random|txid_current|connection_id|nextval"
)


def marks_a_run(hole: str, text: str, variables: Variables) -> bool:
    """Does the hole stand only in the names of scratch tables, in this SQL that has just run?"""

    def is_mark(name: str) -> bool:
        declared = variables.declared.get(name) or variables.declared.get(f"@{name}")
        return bool((declared and not declared.is_text) or _MARKS_A_RUN.fullmatch(name))

    def is_scratch(written: str) -> bool:
        parts = [each.strip('[]"`') for each in written.lower().split(".")]
        last = max(position for position, each in enumerate(parts) if "${" in each)
        table = tuple(parts[: last + 1])  # What follows it is a column.
        if any("${" in each for each in table[:-1]) or not HOLE.sub("", table[-1]).strip("_#"):
            return False
        names = variables.names
        is_made = names.is_local(table) or names.temporaries.own(table) or names.defined(table)
        return bool(is_made) and all(map(is_mark, HOLE.findall(table[-1])))

    uses = [each for each in _NAME_WITH_HOLE.findall(text) if f"${{{hole}}}" in each]
    return bool(uses) and all(map(is_scratch, uses))
