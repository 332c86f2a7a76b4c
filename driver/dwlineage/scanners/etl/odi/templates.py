"""Fill in what ODI substitutes before it runs code: variables, and calls of `odiRef`."""

import re
from dataclasses import dataclass, field

from dwlineage.dialects import DIALECTS
from dwlineage.records import Connection
from dwlineage.scanners.etl.odi.repository import Repository
from dwlineage.strings.built import hole

_TAG = re.compile(r"<([%?$@])(=?)(.*?)\1>", re.S)
_CALL = re.compile(r'\s*(?:odi|snp)Ref\.(\w+)\(\s*((?:"[^"]*"\s*,?\s*)*)\)\s*;?\s*')
_QUALIFIED_VARIABLE = r"(?<![\w$#:])[#:][A-Z_][A-Z\d_]*\.(?!\d)(\w+)"
_BARE_VARIABLE = r"(?<![\w$#])#([^\W\d]\w*)"
# These give a value of the run, never code.
_VALUES = frozenset({"getSession", "getSysDate", "getContext", "getUser", "getPrevStepLog"})
_NULLS = frozenset({"DEST_DDL_NULL", "SRC_DDL_NULL"})


@dataclass
class Template:
    repository: Repository
    connection: Connection | None = None
    doubts: list[str] = field(default_factory=list)

    def filled(self, text: str) -> str:
        """What has no known value becomes `${name}`. Lines keep their numbers."""
        text = _TAG.sub(lambda tag: self._tag(tag) + "\n" * tag[0].count("\n"), text)
        text = re.sub(_QUALIFIED_VARIABLE, self._variable, text)
        has_temporary_tables = (
            self.connection and DIALECTS[self.connection.dialect].hash_temporaries
        )
        return text if has_temporary_tables else re.sub(_BARE_VARIABLE, self._variable, text)

    def _variable(self, found: re.Match[str]) -> str:
        values = self.repository.package.variables
        return values.get(found[0][1:].lower(), values.get(found[1].lower(), f"${{{found[1]}}}"))

    def _doubt(self, doubt: str) -> None:
        self.doubts += [] if doubt in self.doubts else [doubt]

    def _tag(self, tag: re.Match[str]) -> str:
        call = _CALL.fullmatch(tag[3]) if tag[2] else None
        known = call and self._call(call[1], re.findall(r'"([^"]*)"', call[2]))
        if known is not None:
            return known
        self._doubt(f"{call[1]} is not evaluated" if call else "the Java code in it is not run")
        return f"${{{call[1] if call else 'java'}}}" if tag[2] else ""

    def _work_place(self, logical: str, context: str = "") -> tuple[str, str]:
        found = self.repository.physical_schema(logical, context)
        if found and (found["WcatalogName"] or found["WschemaName"]):
            return found["WcatalogName"], found["WschemaName"]
        self._doubt(f"the work schema of {logical} is not in the exports")
        return "", hole(f"{logical}_work")

    def _place(self, arguments: list[str]) -> tuple[str, str]:
        """A database and schema. The arguments may name a logical schema and then a context, and
        end with "D" for the data schema or "W" for the work schema."""
        own, logical = self.connection, arguments[:-1][:2]
        if arguments[-1:] == ["W"]:
            name = "".join(logical[:1]) or (own.name if own else "ODI")
            return self._work_place(name, *logical[1:])
        if logical and logical[0] and not (own and own.name == logical[0] and not logical[1:]):
            technology = own.dialect.replace("tsql", "mssql") if own else ""
            own = self.repository.connection(logical[0], technology, "".join(logical[1:2]))
        return (own.database or "", own.schema or "") if own else ("", "")

    def _call(self, method: str, arguments: list[str]) -> str | None:
        match method, arguments:
            case "getObjectShortName", [name] | [_, name, *_]:
                return name
            case "getObjectName", [name] | [name, "D" | "W"]:
                return self._call(method, ["L", name, *arguments[1:]])
            case "getObjectName", [_, name, *rest]:
                database, schema = self._place(rest)
                return ".".join([database, schema, name]).lstrip(".")
            case "getSchemaName" | "getCatalogName", _:
                place = self._place(arguments)
                return place[method == "getSchemaName"] or None
            case "getOption" | "getUserExit", [name]:
                return self.repository.package.variables.get(name.lower(), f"${{{name}}}")
            case "getInfo", [name] if name in _NULLS:
                return "NULL"
        return f"${{{method}}}" if method in _VALUES else None
