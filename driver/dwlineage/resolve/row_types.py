"""The fields of a type: a table's row, a type of the schema, or a record type of a package."""

from dwlineage.catalog.names import plain
from dwlineage.model import ColumnDefinition, Create, Declare, Name, TableName, type_name
from dwlineage.records import Mention, Signature, Unknown
from dwlineage.resolve.context import Context
from dwlineage.resolve.names import Names


class RowTypes:
    """A collection has the fields of its elements. A type that is not known has none."""

    def __init__(self, context: Context, names: Names) -> None:
        self.context, self.names = context, names
        self.own: dict[str, Declare] = {}  # of this routine and those around it
        self._declared: dict[Name, tuple[str, ...]] = {}

    def of_variable(self, declared: Declare | None) -> tuple[str, ...]:
        if declared is None or not declared.row_type:
            return tuple(map(plain, declared.fields)) if declared else ()
        if declared.row_type not in self._declared:
            self._declared[declared.row_type] = ()  # A type may be made of itself.
            self._declared[declared.row_type] = self.fields(declared.row_type)
        return self._declared[declared.row_type]

    def fields(self, name: Name) -> tuple[str, ...]:
        if len(name) == 1 and name[0] in self.own:
            return self.of_variable(self.own[name[0]])
        for spelling in self.spellings(name):
            self.names.namespace.row_types.update((name[-1], spelling[-1]))
            table = self.names.defined(spelling)
            if table and not table.is_open:
                return tuple(map(plain, table.named))
        return ()

    def of_result(self, signature: Signature) -> tuple[str, ...]:
        """The columns that a routine gives. None, unless all are known."""
        layout, key = signature.result, signature.key
        has_types = self.context.dialect.meaning.packages and signature.returns_rows
        match layout:
            case [Unknown(table=Mention(name=name))] if has_types:  # a type of its package?
                package = key.name.rpartition(".")[0]
                return self.fields((key.schema, package, *name[-1:])) or self.fields(name)
        names = tuple(each for each in layout if isinstance(each, str))
        return names if len(names) == len(layout) else ()

    def of_package(self, declared: Declare) -> Create:
        """A package's type, or that of its variable, as the catalog keeps it, for other files."""
        if declared.row_type and not self.of_variable(declared):  # Another file defines that.
            is_row = "%" in declared.data_type
            element = declared.row_type if is_row else type_name(declared.row_type)
            columns: tuple[ColumnDefinition | TableName, ...] = (TableName(element),)
        else:
            columns = tuple(map(ColumnDefinition, self.of_variable(declared)))
        return Create(self.spellings((declared.name,))[0], "type", columns=columns)

    def spellings(self, name: Name) -> list[Name]:
        """The names under which the catalog may keep the type, the innermost first."""
        context, spellings = self.context, []
        if context.dialect.meaning.packages and len(name) > 1:
            spellings.append(type_name((*name[:-2], ".".join(name[-2:]))))
        elif context.dialect.meaning.packages and context.enclosing:
            package = context.enclosing[0]
            spellings.append(type_name((package.schema, f"{package.name}.{name[0]}")))
        spellings.append(type_name(name))
        return [*spellings, name] if context.dialect.syntax.tables_are_types else spellings
