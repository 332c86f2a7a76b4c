"""Restates a Sqoop transfer as Hive SQL."""

import re

from dwlineage.scanners.scripts.findings import Findings, is_unknown
from dwlineage.scanners.scripts.jdbc import jdbc_schema, qualified, qualify_tables, unplaced
from dwlineage.strings.built import EMPTY, Built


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
        self.findings.statement(f"{head} {query}", line, "hive", unplaced(self.schema, query))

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
        doubt = unplaced(self.schema, f"SELECT * FROM {table}")
        self.findings.statement(sql, self.line, "hive", doubt)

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
