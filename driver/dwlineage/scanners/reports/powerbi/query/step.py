"""One call of a function of Power Query on a table, and the table that it makes."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from dwlineage.model import Kind
from dwlineage.records import ALL, Passed, Value
from dwlineage.scanners.reports.powerbi.query.streams import Streams
from dwlineage.scanners.reports.powerbi.query.syntax import Spot
from dwlineage.scanners.reports.powerbi.query.things import (
    Frame,
    Function,
    Library,
    Record,
    Row,
    Scalar,
    Thing,
    literal,
    merged,
    names_of,
    value_of,
)
from dwlineage.scanners.shared import values

_CALLS_SERVICE = re.compile(r"\.(?:Contents|Feed|BrowserContents|DataSource|Query)\s*\(")


@dataclass
class Step:
    """One call of a function on a table."""

    streams: Streams
    apply: Callable[[Thing, list[Thing]], Thing]
    spot: Spot
    function: str
    frame: Frame
    arguments: list[Thing]  # those after the table

    def __getitem__(self, place: int) -> Thing | None:
        return self.arguments[place] if place < len(self.arguments) else None

    def other(self, place: int) -> Frame:
        return self.streams.frame(self[place], self.spot)

    def called(self, function: Thing | None, *arguments: Thing) -> Thing:
        """The result, shown as the function's code."""
        if not isinstance(function, (Function, Library)):
            return literal(None) if function is None else function
        result = self.apply(function, list(arguments))
        if not isinstance(result, Scalar):
            return result
        code = function.code if isinstance(function, Function) else function.name
        if isinstance(function, Library):
            code += f"({', '.join(value_of(each).text for each in arguments)})"
        if _CALLS_SERVICE.search(code):  # Its strings may be keys.
            code = re.sub(r'"(?:[^"]|"")*"', '"…"', code)
        operands = tuple(each._replace(text=code) for each in result.operands or [result.value])
        return Scalar(result.value._replace(text=code), result.text, operands)

    def cell(self, name: str) -> Thing:
        return self.frame.nested.get(name) or Scalar(self.frame.column(name))

    def cells(self, place: int) -> dict[str, Thing]:
        return {name: self.cell(name) for name in names_of(self[place])}

    def keys(self, place: int, frame: Frame | None = None) -> list[Value]:
        return [(frame or self.frame).column(name) for name in names_of(self[place])]

    def changed(
        self,
        columns: Mapping[str, Thing] | None = None,
        *,
        without: Iterable[str] = (),
        keeps: bool = True,
        beside: Sequence[Passed] = (),
        filters: Sequence[Value] = (),
        rows_of: Sequence[Frame] = (),
        doubt: str | None = None,
    ) -> Frame:
        """The table with these columns, and with its others unless it `keeps` none."""
        frame, columns = self.frame, columns or {}
        nested = {name: it for name, it in columns.items() if isinstance(it, (Frame, Row, Record))}
        fields = {name: value_of(it) for name, it in columns.items() if name not in nested}
        gone = {*without, *columns}
        names = [name for name in frame.names if keeps and name not in gone]
        shape = replace(
            frame,
            names=(*names, *(name for name in fields if name != ALL)),
            is_closed=(frame.is_closed or not keeps) and ALL not in fields and not beside,
            nested={it: each for it, each in frame.nested.items() if keeps and it not in gone}
            | nested,
        )
        passes = [Passed(frame.alias, (*without, *nested))] if keeps else []
        return self.streams.write(
            self.spot,
            self.function,
            shape,
            fields,
            passes=[*passes, *beside],
            filters=filters,
            rows_of=[frame, *rows_of],
            doubt=doubt,
        )

    def computed(self, *parts: Value, kind: Kind | None = None) -> Scalar:
        shown = f"{self.function}({', '.join(each.text for each in parts)})"
        return Scalar(merged(list(parts), self.function, kind)._replace(text=shown))


def unknown(step: Step, reason: str) -> Frame:
    return step.changed({ALL: Scalar(values.lost(ALL))}, doubt=reason)
