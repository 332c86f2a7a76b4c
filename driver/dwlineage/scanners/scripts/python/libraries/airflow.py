"""What Airflow's operators run."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from dwlineage.scanners.scripts.findings import SECRET_NAME, Findings
from dwlineage.scanners.scripts.python.libraries.databases import dialect_of
from dwlineage.scanners.scripts.python.libraries.standard import Processes
from dwlineage.scanners.scripts.python.library import Library, Program
from dwlineage.scanners.scripts.python.strings import JINJA, fill, substituted, without_binds
from dwlineage.scanners.scripts.python.values import (
    Call,
    Function,
    Unknown,
    as_items,
    as_string,
    as_text,
    by_name,
)
from dwlineage.strings.built import Built

_INCLUDE = re.compile(r"""\s*\{%-?\s*include\s+['"]([^'"]+)['"]\s*-?%\}[\s;]*""")
_DATAPROC_JOBS = {"hive_job": "hive", "spark_sql_job": "spark", "trino_job": "trino"}  # and dialect


@dataclass(frozen=True)
class Airflow(Library):
    program: Program
    findings: Findings
    processes: Processes

    def call(self, callee: object, call: Call) -> object:
        if not isinstance(callee, Unknown):
            return None
        if isinstance(function := call.keyword("python_callable"), Function):
            self.program.invoke(function, call.passing("op_args", "op_kwargs"))
        if not is_operator(call):
            return None
        by_job = (_DATAPROC_JOBS.get(kind) for kind in by_name(call.keyword("job")))
        dialect = next(filter(None, by_job), None) or dialect_of(call.name.split("To")[0])
        for statement in statements(call):
            text = rendered(statement, call, self.program.variables)
            if re.fullmatch(r"\S+\.[sh]ql", text.value):
                text = Built.of_file(text.value, call.line)
            elif table := destination(call):
                text = fill(
                    [f"CREATE TABLE IF NOT EXISTS `{'.'.join(table)}` AS ", text], text.line
                )
            text = without_binds(text, call.keyword("parameters") is not None)
            self.findings.sql(text, dialect, call.name, call.line, _variables(call))
        if isinstance(command := call.keyword("bash_command", "command"), Built):
            self.processes.run(rendered(command, call, self.program.variables), call.line)
        if isinstance(script := call.keyword("application"), Built):
            self.findings.runs(f"spark-submit {script.value}", script.value, call.line)
        return Unknown(call.name, callee.origin)


def is_operator(call: Call) -> bool:
    return call.name.endswith(("Operator", "Sensor"))


def statements(operator: Call) -> tuple[object, ...]:
    """Each is SQL or the path of a file of SQL."""
    given = operator.keyword("sql", "hql", "bql") or _bigquery_job(operator).get("query")
    found = (*as_items(given), *_dataproc_queries(operator))
    return tuple(map(_included, found))


def _bigquery_job(operator: Call) -> dict[str, object]:
    return by_name(by_name(operator.keyword("configuration")).get("query"))


def _dataproc_queries(operator: Call) -> Iterator[object]:
    for kind, settings in by_name(operator.keyword("job")).items():
        if kind in _DATAPROC_JOBS:
            job = by_name(settings)
            yield from as_items(by_name(job.get("query_list")).get("queries"))
            yield from as_items(job.get("query_file_uri"))


def _included(statement: object) -> object:
    """A template that only includes a file stands for that file."""
    if isinstance(statement, Built) and (found := _INCLUDE.fullmatch(statement.value)):
        return Built.at(found[1], statement.line)
    return statement


def destination(operator: Call) -> list[str]:
    """The parts of the name of the table that a BigQuery job's rows go to, if it has one."""
    table = by_name(_bigquery_job(operator).get("destinationTable"))
    parts = [as_string(table[key]) for key in ("projectId", "datasetId", "tableId") if key in table]
    written = ".".join(parts) or operator.string(len(operator.args), "destination_dataset_table")
    if not written or not statements(operator):
        return []
    name = rendered(Built.at(written), operator, {}).value
    return re.split(r"[.:]", re.sub(r"\$(?!\{).*|\$\$.*", "", name))  # table$day is a partition.


def _plain(value: object) -> object:
    """As JSON holds it, less any password. What is not known is left out or None."""
    if isinstance(value, dict):
        named = {name: _plain(it) for name, it in by_name(value).items()}
        return {k: it for k, it in named.items() if it is not None and not SECRET_NAME.search(k)}
    if isinstance(value, tuple):
        items = list(map(_plain, value))
        return None if None in items else items
    if isinstance(value, Built):
        return value.value if value.is_plain else None
    return value if isinstance(value, int | float) else None


def _variables(operator: Call) -> dict[str, str]:
    """Those that a file of SQL can use, by the names that it writes."""
    named = {f"params.{name}": it for name, it in by_name(operator.keyword("params")).items()}
    named |= by_name(operator.keyword("hiveconfs"))
    known = {name: value for name, it in named.items() if (value := _plain(it)) is not None}
    return {name: it if isinstance(it, str) else json.dumps(it) for name, it in known.items()}


def rendered(template: object, operator: Call, variables: Mapping[str, str]) -> Built:
    given = {name: Built.at(value, operator.line) for name, value in variables.items()}
    values = given | by_name(operator.keyword("params"))
    return substituted(as_text(template, operator.line), JINJA, values)
