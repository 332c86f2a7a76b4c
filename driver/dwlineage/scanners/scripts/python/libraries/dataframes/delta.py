"""Delta Lake's `DeltaTable`, whose merges, updates and deletes are restated as SQL."""

from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from dwlineage.scanners.scripts.findings import is_unknown
from dwlineage.scanners.scripts.python.libraries.dataframes.columns import (
    OWNER,
    Column,
    constant,
    is_unnamed,
    quote,
)
from dwlineage.scanners.scripts.python.libraries.dataframes.frames import Frame
from dwlineage.scanners.scripts.python.libraries.dataframes.paths import at_path
from dwlineage.scanners.scripts.python.libraries.dataframes.steps import as_frame
from dwlineage.scanners.scripts.python.libraries.dataframes.storage import Storage
from dwlineage.scanners.scripts.python.library import Library
from dwlineage.scanners.scripts.python.values import Call, Unknown, as_string, by_name
from dwlineage.strings.built import Built

_CASES = {
    "whenMatched": "MATCHED",
    "whenNotMatchedBySource": "NOT MATCHED BY SOURCE",
    "whenNotMatched": "NOT MATCHED",
}


class DeltaTable(Struct, frozen=True):
    name: str
    alias: str = ""

    def __str__(self) -> str:
        return f"{self.name} AS {self.alias}" if self.alias else self.name


class Merge(Struct, frozen=True):
    target: DeltaTable
    source: Frame
    clauses: tuple[str, ...] = ()  # ON, and then each WHEN

    @property
    def alias(self) -> str:
        """The name by which the conditions know the source."""
        owners = (owner for side in self.source.sides for owner in side.owners)
        return next((owner[:-1] for owner in owners if owner.endswith(".")), "source")

    def sql(self, value: object) -> str:
        """A string is SQL here."""
        own = self.source.owners

        def qualifier(owner: str) -> str:
            if owner.endswith("."):
                return owner
            return f"{self.alias if owner in own else self.target.alias}.".lstrip(".")

        text = value.value.strip() if isinstance(value, Built) else constant(value)
        return OWNER.sub(lambda found: qualifier(found[1]), text)

    def condition(self, keyword: str, value: object) -> tuple["Merge", str]:
        if _is_known(value):
            return self, f" {keyword} {self.sql(value)}"
        if value is None:
            return self, ""
        return self.doubting(
            "a condition of the Delta table's change is unknown"
        ), f" {keyword} 1 = 1"

    def assignments(self, values: object) -> tuple["Merge", dict[str, str]]:
        """There are none where the program works out the columns as it runs."""
        given = by_name(values)
        known = {name: it for name, it in given.items() if not is_unnamed(name)}
        merge = self
        if not given or known.keys() != given.keys():
            merge = self.doubting("the columns that the Delta table's change sets are unknown")
        elif any(isinstance(value, Unknown) for value in known.values()):
            merge = self.doubting("a value of the Delta table's change is unknown")
        prefix = f"{self.target.alias}."
        return merge, {quote(name.removeprefix(prefix)): self.sql(it) for name, it in known.items()}

    def doubting(self, reason: str) -> "Merge":
        return replace(self, source=self.source.doubting(reason))

    def adding(self, clause: str) -> "Merge":
        return replace(self, clauses=(*self.clauses, clause))


@dataclass(frozen=True)
class Delta(Library):
    storage: Storage

    def call(self, callee: object, call: Call) -> object:
        origin = callee.origin if isinstance(callee, Unknown) else ""
        if origin.endswith("DeltaTable.forName"):
            return DeltaTable(call.string(1, "tableOrViewName"))
        if origin.endswith("DeltaTable.forPath"):
            return DeltaTable(at_path("delta", call.string(1, "path")))
        return None

    def method(self, receiver: object, call: Call) -> object:
        match receiver, call.name:
            case (DeltaTable() as table, "alias"):
                return replace(table, alias=quote(call.string(0, "aliasName")))
            case (DeltaTable() as table, "toDF"):
                return (
                    Frame.of(table.name).alias(table.alias) if table.alias else Frame.of(table.name)
                )
            case (DeltaTable() as table, "merge"):
                return _merge(table, call)
            case (DeltaTable() as table, "update" | "delete"):
                self._change(table, call)
                return Unknown(call.name)
            case (Unknown(name, origin), "merge") if origin.endswith(".alias"):
                return _merge(DeltaTable(as_string(Unknown(name)), "target"), call)
            case (Merge() as merge, "execute"):
                tail = f") AS {merge.alias}{' '.join(merge.clauses)}"
                self.storage.write(
                    f"MERGE INTO {merge.target} USING (", merge.source, call.line, tail=tail
                )
                return Unknown(call.name)
            case (Merge() as merge, name):
                case = next((each for each in _CASES if name.startswith(each)), None)
                return _when(merge, case, call) if case else merge
        return None

    def _change(self, table: DeltaTable, call: Call) -> None:
        merge, where = Merge(table, Frame.of("")).condition("WHERE", call.argument(0, "condition"))
        sql = f"DELETE FROM {table}{where}"
        if call.name == "update":
            merge, values = merge.assignments(call.argument(1, "set"))
            sql = f"UPDATE {table} SET {_set(values) or '${column} = NULL'}{where}"
        self.storage.run(sql, call.line, merge.source.doubts)


def _is_known(condition: object) -> bool:
    if isinstance(condition, Built):
        return bool(condition.value.strip()) and not is_unknown(condition)
    return isinstance(condition, Column)


def _set(values: dict[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def _merge(table: DeltaTable, call: Call) -> Merge:
    merge = Merge(table, as_frame(call.argument(0, "source")))
    merge, condition = merge.condition("ON", call.argument(1, "condition") or Unknown("condition"))
    return merge.adding(condition)


def _when(merge: Merge, case: str, call: Call) -> Merge:
    merge, condition = merge.condition("AND", call.argument(0, "condition"))
    verb, values = call.name.removeprefix(case), dict[str, str]()
    if verb in ("Update", "Insert"):
        merge, values = merge.assignments(call.argument(1, "set", "values"))
    if verb.startswith("Update"):
        action = f"UPDATE SET {_set(values) or '*'}"
    elif verb.startswith("Insert"):
        listed = f"({', '.join(values)}) VALUES ({', '.join(values.values())})"
        action = f"INSERT {listed if values else '*'}"
    else:
        action = "DELETE"
    return merge.adding(f"WHEN {_CASES[case]}{condition} THEN {action}")
