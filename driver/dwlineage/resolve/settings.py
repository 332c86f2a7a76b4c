"""Settings of the session, which one function writes and another reads: set_config and its kin."""

from dataclasses import dataclass

from dwlineage.catalog.names import plain
from dwlineage.model import Argument, Call
from dwlineage.records import ALL
from dwlineage.resolve.context import Context
from dwlineage.resolve.mappings import DIRECT, Table, Value, variable_table
from dwlineage.resolve.relations import everything_in
from dwlineage.resolve.scope import Scope
from dwlineage.resolve.values import Values
from dwlineage.resolve.variables import Variables

_ANY = "setting *"  # one whose name is not known
_EVERY = "setting all"  # for a reader that does not know the name


def _table(name: str) -> Table:
    return variable_table(f"shared\0{name}")


@dataclass
class Settings:
    context: Context
    variables: Variables
    values: Values

    def called(self, call: Call, scope: Scope) -> Value | None:
        """None unless the call reads or writes a setting."""
        for each in self.context.dialect.meaning.settings:
            if call.name[-1] == each.writer and len(call.arguments) > each.name_parts:
                arguments = sorted(call.arguments, key=lambda it: _rank(it, each.parameters))
                self._write(
                    self._names(arguments[: each.name_parts]), arguments[each.name_parts], scope
                )
                return {}
            if call.name[-1] == each.reader:
                return self._read(self._names(call.arguments[: each.name_parts]))
        return None

    def _names(self, parts: list[Argument] | tuple[Argument, ...]) -> list[str]:
        folding, environment = self.variables.folding(), self.variables.flow.environment
        names = ["setting"]
        for part in parts:
            texts = folding.texts(part.value.formula, environment)
            names = [f"{name} {text.lower()}" for name in names for text in texts]
        return [_ANY] if any("${" in name for name in names) else names

    def _read(self, names: list[str]) -> Value:
        context = self.context
        wanted = [_EVERY] if names == [_ANY] else [*names, _ANY]
        found = [name for name in wanted if context.catalog.is_set(name)]
        if _EVERY in found or _ANY in found:
            context.doubt("the name of a setting is not known, so any setting may be the one read")
        return {_table(name).column(ALL): DIRECT for name in found}

    def _write(self, names: list[str], argument: Argument, scope: Scope) -> None:
        if not (argument.value.references or argument.value.nested):
            return
        rows = self.values.argument(argument.value, scope)
        for name in (*names, _EVERY):
            self.variables.shared.declare_setter((name,))
            table = _table(name)
            mapping = self.variables.writer.mapping(table, rows.filters)
            mapping.assign(table.column(ALL), everything_in(rows.entries))


def _rank(argument: Argument, parameters: tuple[str, ...]) -> int:
    """Puts named arguments in the order of the parameters, after those that have no name."""
    name = plain(argument.name or "")
    if not name:
        return -1
    return parameters.index(name) if name in parameters else len(parameters)
