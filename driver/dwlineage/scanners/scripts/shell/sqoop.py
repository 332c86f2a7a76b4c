"""Restates a Sqoop transfer as Hive SQL."""

import logging
import re

import sqlglot
from sqlglot import exp

from dwlineage.scanners.scripts.shell.findings import Findings, is_unknown
from dwlineage.strings.built import EMPTY, HOLE, Built

_URL_DATABASE = re.compile(
    r"(?:databaseName|database)=([^;,&/]+)|^jdbc:(?:mysql|mariadb)://[^/]*/([^?;/]+)", re.I
)
_AFTER_FROM = re.compile(r"\b(?:from|join)\s+(?=[\w${}`]+(?![\w${}`.(]))", re.I)


def run_sqoop(arguments: list[Built], findings: Findings, line: int) -> None:
    words = [argument.value for argument in arguments]
    options = {
        word: value
        for word, value in zip(words, [*arguments[1:], EMPTY], strict=False)
        if word.startswith("-")
    }
    tool = next((word for word in words if word in _TOOLS), None)
    if "--options-file" in options:
        path = options["--options-file"].value
        findings.error("sqoop", line, f"Sqoop's options are in {path}, which is not read")
    elif tool is not None:
        _TOOLS[tool](_Transfer(options, findings, line))


class _Transfer:
    def __init__(self, options: dict[str, Built], findings: Findings, line: int) -> None:
        self.options, self.findings, self.line = options, findings, line
        self.query = options.get("--query") or options.get("-e")
        self.schema = self.option("--schema") or jdbc_schema(self.option("--connect"))

    def option(self, *names: str) -> str:
        return next((self.options[name].value for name in names if name in self.options), "")

    def hive_table(self, default: str = "") -> str:
        table = self.option("--hive-table", "--hcatalog-table") or default
        return qualified(self.option("--hive-database", "--hcatalog-database"), table)

    def import_(self) -> None:
        table, line = self.option("--table"), self.line
        if self.query is not None and not is_unknown(self.query):
            query = re.sub(r"\\?\$\{?CONDITIONS\b\}?", "1 = 1", self.query.value)
            query, line = qualify_tables(query.rstrip("; \t\n"), self.schema), self.query.line
        elif table:
            query = f"SELECT {self.option('--columns') or '*'} FROM {qualified(self.schema, table)}"
            query += f" WHERE {self.option('--where')}" if self.option("--where") else ""
        else:
            self.fail("the table or query that Sqoop imports is unknown")
            return
        into_hive = self.options.keys() & {"--hive-import", "--hcatalog-table"}
        if into_hive and (target := self.hive_table(table.rpartition(".")[2])):
            head = f"INSERT {'OVERWRITE' if '--hive-overwrite' in self.options else 'INTO'} TABLE"
            head += f" {target}"
            if key := self.option("--hive-partition-key"):
                head += f" PARTITION ({key} = '{self.option('--hive-partition-value')}')"
        else:
            parent = self.option("--warehouse-dir").rstrip("/")
            directory = self.option("--target-dir") or (f"{parent}/{table}" if parent else table)
            head = f"INSERT OVERWRITE DIRECTORY '{directory or '${target_dir}'}'"
        self.findings.statement(f"{head} {query}", line, "hive")

    def export(self) -> None:
        table, directory = (
            qualified(self.schema, self.option("--table")),
            self.option("--export-dir"),
        )
        if table and directory:
            sql = f"LOAD DATA INPATH '{directory}' INTO TABLE {table}"
        elif table and (source := self.hive_table()):
            columns = self.option("--columns") or "*"
            sql = f"INSERT INTO {table} BY NAME SELECT {columns} FROM {source}"
        else:
            self.fail("the table or directory of the Sqoop export is unknown")
            return
        self.findings.statement(sql, self.line, "hive")

    def eval(self) -> None:
        if self.query is not None:
            query = self.query.rewritten(qualify_tables(self.query.value, self.schema))
            self.findings.sql(query, None, "sqoop", self.line)

    def import_all(self) -> None:
        self.fail("sqoop import-all-tables does not name its tables")

    def fail(self, reason: str) -> None:
        self.findings.error("sqoop", self.line, reason)


_TOOLS = {
    "import": _Transfer.import_,
    "export": _Transfer.export,
    "eval": _Transfer.eval,
    "import-all-tables": _Transfer.import_all,
}


def jdbc_schema(url: str) -> str:
    """What a JDBC URL puts before a bare table name, as SQL; nothing if it does not say."""
    if url.startswith("jdbc:postgresql:"):
        found = re.search(r"currentSchema=(\w+)", url)
        return found[1] if found else "public"
    found = _URL_DATABASE.search(url)
    if found is None:
        return ""
    name = found[1] or found[2]
    name = name if re.fullmatch(r"[\w${}]+", name) else f"`{name}`"
    return f"{name}.dbo" if url.startswith("jdbc:sqlserver:") else name


def qualified(schema: str, table: str) -> str:
    if schema.endswith(".dbo") and table.count(".") == 1:  # It lacks only its database.
        return f"{schema.removesuffix('.dbo')}.{table}"
    return f"{schema}.{table}" if schema and table and "." not in table else table


def qualify_tables(query: str, schema: str) -> str:
    """Names the schema in the text itself: a USE would outlast the statement."""
    if not schema:
        return query
    for start in sorted(_bare_table_offsets(query), reverse=True):
        query = f"{query[:start]}{schema}.{query[start:]}"
    return query


def _bare_table_offsets(query: str) -> set[int]:
    same_length = HOLE.sub(lambda found: "_" * len(found[0]), query)
    logger = logging.getLogger("sqlglot")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        tree = sqlglot.parse_one(same_length, dialect="mysql")
    except (sqlglot.errors.SqlglotError, RecursionError):
        return {found.end() for found in _AFTER_FROM.finditer(query)}
    finally:
        logger.disabled = was_disabled
    local = {cte.alias for cte in tree.find_all(exp.CTE)}
    return {
        table.this.meta["start"]
        for table in tree.find_all(exp.Table)
        if isinstance(table.this, exp.Identifier) and not table.db and table.name not in local
        if "start" in table.this.meta
    }
