"""One transformation while it is read: its inputs, and the stream that it makes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dwlineage.records import Passed, Place, Value
from dwlineage.scanners.etl.adf.flows.formulas import Formulas
from dwlineage.scanners.etl.adf.flows.script import Code, Transformation, unbraced
from dwlineage.scanners.etl.adf.flows.streams import ANY_OTHER, Column, Stream, matched, names_for
from dwlineage.scanners.etl.adf.unknowns import as_text, is_known
from dwlineage.scanners.shared.package import Step
from dwlineage.scanners.shared.values import lost


class Made(NamedTuple):
    """A column, and where its values come from."""

    column: Column
    value: Value


@dataclass
class Output:
    columns: list[Made] = field(default_factory=list)
    passes: list[Passed] = field(default_factory=list)  # of drifting columns

    def distinct(self) -> list[Made]:
        """The first of each name."""
        first: dict[str, Made] = {}
        for each in self.columns:
            first.setdefault(each.column.name.lower(), each)
        return list(first.values())


def kept(stream: Stream) -> Output:
    return Output([Made(each, stream.value(each)) for each in stream.columns], stream.drifting())


@dataclass
class Node:
    said: Transformation
    step: Step
    formulas: Formulas
    prefix: str  # of the names of its streams, which differs from run to run
    ports: dict[str, Stream] = field(default_factory=dict)  # where it has several outputs

    @property
    def inputs(self) -> Sequence[Stream]:
        return self.formulas.streams

    @property
    def input(self) -> Stream:
        return self.inputs[0]

    def option(self, *names: str) -> object:
        found = (self.said.options[name] for name in names if name in self.said.options)
        return next((self.formulas.constants.value(each.text) for each in found), None)

    def options(self, name: str) -> list[str]:
        """The texts of an option that is a list."""
        value = self.option(name)
        return [as_text(it) for it in (value if isinstance(value, list) else [value]) if it]

    def made(self, name: str, value: Value, kind: str = "") -> Made:
        return Made(Column(name, self.said.name, "", kind), value)

    def declared(self, *lists: str) -> list[Column]:
        """The columns in `output(name as type, ...)`."""
        pairs = (each.declaration() for each in self.said.listed(*lists))
        return [Column(name, self.said.name, name.lower(), kind) for name, kind in pairs]

    def tested(self, conditions: Iterable[Code]) -> list[Value]:
        return [operand for each in conditions for operand in self.formulas.operands(each)]

    def mapped(self, entries: Iterable[Code]) -> Output:
        """What entries such as `a`, `a = b + 1` and `each(match(...), $$ = trim($$))` make."""
        output = Output()
        for entry in entries:
            sides = entry.assignment()
            if (rule := entry.call("each")) and not sides:
                self._by_rule(rule[0], rule[1:], output)
            elif sides and sides[0].text.startswith(":"):
                self.formulas.names[sides[0].text.lower()] = self.formulas.value(sides[1])
            else:
                name, code = sides or (entry, entry)
                source = self.input.find(*reversed(code.column_name())) if code.is_name else None
                value = self.formulas.value(code)
                named = unbraced(name.text) if sides else name.column_name()[-1]
                output.columns.append(self.made(named, value, source.type if source else ""))
        return output

    def _by_rule(self, rule: Code, entries: list[Code], output: Output) -> None:
        stream = self.input
        match = matched(rule, stream, self.formulas.constants)
        if not match.is_sure:
            self.step.doubt(f"which columns {rule.text} picks is known only when the flow runs")
        pairs = [sides for each in entries if (sides := each.assignment())]
        for column in match.columns:
            if not pairs:
                output.columns.append(self.made(column.name, stream.value(column), column.type))
            for name, code in pairs:
                output.columns += self._for_column(column, name, code)
        if match.takes_others:
            constants = self.formulas.constants.having(names_for(ANY_OTHER))
            keeps_name = [constants.value(name.text) == ANY_OTHER.name for name, _ in pairs]
            if not pairs or any(keeps_name):
                output.passes += stream.drifting(match.but)
            if not (all(keeps_name) or stream.is_listed):
                self.step.doubt(f"{rule.text} renames columns that the script does not list")

    def _for_column(self, column: Column, name: Code, code: Code) -> list[Made]:
        formulas = self.formulas
        constants = formulas.constants.having(names_for(column))
        named = constants.value(name.text)
        if not is_known(named):
            self.step.doubt(f"the name {name.text} is known only when the flow runs")
            return []
        own = dict.fromkeys(["$$", "$0"], self.input.value(column))
        value = replace(formulas, constants=constants, names=formulas.names | own).value(code)
        return [self.made(as_text(named), value, column.type if code.text == "$$" else "")]

    def emit(
        self,
        output: Output,
        filters: Iterable[Value] = (),
        *,
        port: str = "",
        rows_of: Sequence[Stream] | None = None,
        inputs: dict[str, Place] | None = None,
    ) -> Stream:
        """Write the stream of the transformation, or that of one of its ports."""
        read = self.inputs if rows_of is None else rows_of
        fields: dict[str, Made] = {}
        for column, value in output.columns:
            key = column.name.lower()
            key = f"{column.origin.lower()}@{key}" if key in fields else key
            fields.setdefault(key, Made(column._replace(key=key), value))
        name = f"{self.prefix}{self.said.name}{port and '@'}{port}"
        self.step.write(
            name,
            {key: each.value for key, each in fields.items()},
            inputs=inputs,
            passes=output.passes,
            filters=[*filters, *self.formulas.filters],
            rows_of=[each.name for each in read],
        )
        columns = tuple(each.column for each in fields.values())
        passed = {each.alias for each in output.passes}
        is_listed = all(each.is_listed for each in self.inputs if each.name in passed)
        return Stream(name, columns, bool(passed), is_listed)

    def unread(self, reason: str) -> Stream:
        """The columns that come in go on, and those that it declares have unknown sources."""
        self.step.doubt(reason)
        output = kept(self.input) if self.inputs else Output()
        output.columns += [Made(each, lost(each.name)) for each in self.declared("output")]
        return self.emit(output)
