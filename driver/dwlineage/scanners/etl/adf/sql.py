"""The SQL that activities send, with the data that earlier activities put into it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from dwlineage.dialects import DIALECTS
from dwlineage.errors import UnreadableError
from dwlineage.records import Connection, Place, Value
from dwlineage.scanners.etl.adf.scope import Scope
from dwlineage.scanners.etl.adf.unknowns import (
    TIME,
    Cell,
    Lookup,
    as_text,
    cells_in,
    fetched,
    is_hole,
    joined,
)
from dwlineage.scanners.shared.documents import Json, member
from dwlineage.scanners.shared.gaps import closed, with_values
from dwlineage.scanners.shared.values import combined, constant, field, query
from dwlineage.scanners.shared.variables import is_secret

_BARE_NAME = re.compile(r'\s*(?:(?:\[[^\]]+\]|"[^"]+"|\w+)\.)+(?:\[[^\]]+\]|"[^"]+"|\w+)[\s;]*')
_PLAIN_QUERY = re.compile(
    r"(?is)(?!.*\b(?:into|exec|execute|call|open\w+)\b)\s*(?:select|with)\b.*"
)
_COMPARED = re.compile(r"(?<=[=<>])\s*(?:\w+\()?(?:'(?:[^']|'')*+'|\d+\b)")


class Sql(NamedTuple):
    connection: Connection
    text: str
    line: int
    binds: dict[str, Value]
    needs: tuple[Lookup, ...]  # whose rows the binds read
    doubts: tuple[str, ...]

    @property
    def place(self) -> Place:
        return query(self.connection, self.text, self.line, binds=self.binds, on_one_line=True)

    @property
    def gist(self) -> str:
        """The same for plain queries that differ only in the constants that they compare."""
        text = _COMPARED.sub("", self.text) if _PLAIN_QUERY.fullmatch(self.text) else self.text
        return repr((self.connection, text, [each.uses for each in self.binds.values()]))


def value_of(text: str, cells: Iterable[Cell] | None = None) -> Value:
    """What a pipeline's expression gives, as the value of a field."""
    cells = cells_in(text) if cells is None else cells
    parts = [field(each.lookup.stream, each.column or "*") for each in cells]
    return (
        combined(parts, text, function="" if is_hole(text) else "concat")
        if parts
        else constant(text)
    )


def needs_of(value: object) -> tuple[Lookup, ...]:
    return tuple(dict.fromkeys(each.lookup for each in cells_in(value)))


def statement(connection: Connection, text: str, line: int, binds: Json | None = None) -> Sql:
    """A hole that stands for a value becomes a parameter if data fills it, and else a constant.

    `binds` has the texts of the parameters that the SQL names itself.
    """
    dialect = DIALECTS[connection.dialect]
    values = {name: value_of(each) for name, each in (binds or {}).items()}
    cells = cells_in(text)
    used = cells_in(binds)

    def parameter(hole: str, is_quoted: bool) -> str | None:
        filling = [each for each in cells if each.hole == hole]
        if not filling:
            return None if is_quoted else "0"
        used.extend(filling)
        values[name := f":adf_{hole[2:-1].lower()}"] = value_of(hole, filling)
        return name

    written = with_values(text.replace("\r\n", "\n"), parameter)
    if dialect.calls_by_exec and _BARE_NAME.fullmatch(written):
        written = f"EXEC {written}"
    doubts: list[str] = []
    written = closed(written, dialect, doubts.append)
    doubts = [each for each in dict.fromkeys(doubts) if not each.startswith(TIME)]
    needs = tuple(dict.fromkeys(each.lookup for each in used))
    return Sql(connection, written, line, values, needs, tuple(doubts))


def _literal(name: str, value: object) -> str:
    if value is None:
        return "NULL"
    text = "***" if is_secret(name) else as_text(value)
    return fetched("'" + text.replace("'", "''") + "'", cells_in(value))


def arguments_of(scope: Scope, holder: Json) -> dict[str, str]:
    """A procedure's arguments, as SQL. Names that it builds SQL from must stay literals."""
    declared = member(holder, "storedProcedureParameters")
    if "type" in declared and "value" in declared and isinstance(declared["type"], str):
        declared = member(scope.value(declared))
    values = {
        name.lstrip("@"): scope.value(member(declared, name).get("value")) for name in declared
    }
    return {name: _literal(name, value) for name, value in values.items()}


def call(connection: Connection, procedure: str, arguments: dict[str, str]) -> str:
    if not procedure or is_hole(procedure.rpartition(".")[2].strip("[]")):
        raise UnreadableError("the procedure is known only when the pipeline runs")
    if DIALECTS[connection.dialect].calls_by_exec:
        named = joined((joined([f"@{name} = ", it]) for name, it in arguments.items()), ", ")
        return joined([f"EXEC {procedure} ", named])
    return joined([f"CALL {procedure}(", joined(arguments.values(), ", "), ")"])
