"""Programs that move data between tables and files, and are given no SQL."""

from dwlineage.scanners.scripts.findings import Findings

_NOT_READ = {"bcp", "sqlldr", "pgloader", "gpload", "nzload", "mysqlimport"}
_NOT_READ_OF_BQ = {"load", "extract"}


def run_loader(name: str, arguments: list[str], findings: Findings, line: int) -> bool:
    """False if the command is none of them."""
    operands = [each for each in arguments if not each.startswith("-")]
    match name, operands:
        case "bq", ["cp", sources, target]:
            for source in sources.split(","):
                sql = f"INSERT INTO {_table(target)} BY NAME SELECT * FROM {_table(source)}"
                findings.statement(sql, line, "bigquery")
            return True
        case "bq", [verb, *_] if verb in _NOT_READ_OF_BQ | {"cp"} or _makes_view(verb, arguments):
            name = f"bq {verb}"
        case _ if name not in _NOT_READ or not arguments:
            return False
    # The arguments are left out: any of them may be a password.
    findings.error(name, line, f"what {name} moves is not read")
    return True


def _table(written: str) -> str:
    return f"`{written.replace(':', '.')}`"


def _makes_view(verb: str, arguments: list[str]) -> bool:
    return verb in ("mk", "update") and any(each.startswith("--view") for each in arguments)
