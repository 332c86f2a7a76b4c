"""sqlglot's tree of a FROM clause to the model."""

from collections.abc import Iterator

from sqlglot import exp

from dwlineage.dialects.dialect import Syntax
from dwlineage.dialects.lakes import lake_name
from dwlineage.errors import UnreadableError
from dwlineage.functions import (
    EXPLODED_COLUMNS,
    LIST_KEYS,
    POPULATE_ROWS,
    ROW_COLUMNS,
    SPREAD_RECORDS,
    TAKE_PATHS,
)
from dwlineage.model import (
    BARE,
    ONE_CONSTANT,
    Call,
    Dynamic,
    Expression,
    FileName,
    Generator,
    Item,
    Joined,
    Kind,
    Name,
    Pivot,
    Reference,
    Role,
    Select,
    Source,
    TableName,
    Tally,
    Test,
)
from dwlineage.parse import structures
from dwlineage.parse.constants import tests_in
from dwlineage.parse.expressions import ExpressionLowering
from dwlineage.parse.grammar import is_built_in
from dwlineage.parse.span import STAND_IN, quoted_key

_READ_FILES = ("read_files", "cloud_files")
FILE_FORMATS = ("parquet", "csv", "json", "orc", "delta", "text", "avro")
_ONE_ROW_TABLES = (("dual",), ("sys", "dual"), ("sysibm", "sysdummy1"), ("sysibm", "dual"))
_BY_KEYS = LIST_KEYS | POPULATE_ROWS
_OF_RECORDS = _BY_KEYS | SPREAD_RECORDS | TAKE_PATHS


def _keyed(name: str, document: Expression, way: structures.Reshapes) -> Item:
    return Item(name, structures.reshaped(document, way))


def whole_name(name: Name, syntax: Syntax) -> Name:
    """Oracle's `schema.table@link` is `link.schema.table`. Hive quotes `db.table` as one."""
    if syntax.quoted_table_paths and len(name) == 1:
        return tuple(name[0].split("."))
    for position, part in enumerate(name):
        if syntax.links and "@" in part[1:]:
            table, _, link = part.partition("@")
            link = link.strip('"').lower().partition(".")[0]  # without its domain
            return (link, *(name[:position] or ("",)), table)
    return name


class Sources:
    """Reads one FROM clause, and keeps the conditions of its joins."""

    def __init__(self, lowering: ExpressionLowering) -> None:
        self.lowering = lowering
        self.conditions: list[exp.Expr] = []
        self.tests: list[Test] = []

    def of_select(self, select: exp.Expr) -> list[Source]:
        clause = select.args.get("from_")
        sources = self.of(clause.this) if clause else []
        sources += self._attached(select)
        if sources and (pivots := select.args.get("pivots")):
            joined = Joined(tuple(sources))
            return [Source(joined, pivots=tuple(self._pivot(pivot) for pivot in pivots))]
        return sources

    def of(self, node: exp.Expr) -> list[Source]:
        return [self._source(node), *self._attached(node)]

    def _attached(self, node: exp.Expr) -> list[Source]:
        """The joins and LATERAL VIEWs that follow a source."""
        sources = []
        for join in node.args.get("joins") or ():
            first, *rest = self.of(join.this)
            if rest and (join.args.get("on") or join.args.get("using")):
                first, rest = Source(Joined((first, *rest))), []
            first = first._replace(
                using=self.lowering.keys(join.args.get("using")),
                natural=join.method == "NATURAL",
                side=join.side,
                only_filters=join.kind in ("SEMI", "ANTI"),
            )
            sources += [first, *rest]
            self.conditions += filter(None, [join.args.get("on"), join.args.get("match_condition")])
            self.tests += self._sure_tests(join, first)
            if pivots := join.args.get("pivots"):
                sources.append(Source(Joined(()), pivots=tuple(map(self._pivot, pivots))))
        return sources + [self._source(view) for view in node.args.get("laterals") or ()]

    def _sure_tests(self, join: exp.Expr, joined: Source) -> Iterator[Test]:
        """An outer join keeps one side's rows whether or not they pass its tests."""
        side = join.args.get("side")
        own = joined.alias or (joined.rows.name[-1] if isinstance(joined.rows, TableName) else None)
        for test in tests_in(join.args.get("on"), self.lowering):
            if not (side or joined.only_filters) or (side == "LEFT" and test.name[-2:-1] == (own,)):
                yield test

    def _source(self, node: exp.Expr) -> Source:
        source = self._rows(node)
        if alias := node.args.get("alias"):
            source = self._aliased(source, alias, node)
        if pivots := node.args.get("pivots"):
            source = source._replace(pivots=tuple(self._pivot(pivot) for pivot in pivots))
        return source

    def _aliased(self, source: Source, alias: exp.Expr, node: exp.Expr) -> Source:
        lowering, rows = self.lowering, source.rows
        name = lowering.key(alias.this) if alias.this else None
        columns = lowering.keys(alias.args.get("columns"))
        if isinstance(rows, Call):
            rows.columns = columns
        elif isinstance(rows, Generator) and rows.rest and source.alias in _BY_KEYS and columns:
            keyed = (
                _keyed(each, rows.rest, structures.taking((structures.field_name(each),)))
                for each in columns
            )
            source = source._replace(rows=Generator(tuple(keyed), rows.rest))
        elif isinstance(rows, Generator):
            if isinstance(offset := node.args.get("offset"), exp.Identifier) and columns:
                columns = (*columns, lowering.key(offset))
            if len(rows.columns) == 1 and not columns and rows.columns[0].name == source.alias:
                columns = (name,) if name else ()
        return source._replace(alias=name or source.alias, columns=columns)

    def _rows(self, node: exp.Expr) -> Source:
        lowering = self.lowering
        if isinstance(node, exp.Table):
            return self._table(node)
        if isinstance(node, (exp.Lateral, exp.TableFromRows)):
            inner = node.this
            is_rows = isinstance(inner, (exp.Subquery, exp.Values, exp.Table, exp.TableFromRows))
            source = self._source(inner) if is_rows else self.function(inner)
            return self._numbered(source, node)._replace(lateral=True)
        if isinstance(node, exp.Subquery) and _holds_tables(node.this):
            return Source(Joined(tuple(self.of(node.this))))
        if isinstance(node, (exp.Query, exp.Values)):
            return Source(lowering.query(node))
        return self._numbered(self.function(node), node)

    def _table(self, node: exp.Table) -> Source:
        lowering, this = self.lowering, node.this
        # The time as of which it is read, or the key of a sample, decides its rows.
        self.conditions += filter(None, map(node.args.get, ("version", "when", "sample")))
        if functions := node.args.get("rows_from"):
            calls = [each.this if isinstance(each, exp.Table) else each for each in functions]
            items = tuple(Item(lowering.call_name(each), lowering.value(each)) for each in calls)
            rest = structures.together([each.value for each in reversed(items)])
            return self._numbered(Source(Generator(items, rest)), node)
        if isinstance(this, exp.Literal):
            return Source(FileName(lowering.literal(this)))
        if isinstance(this, exp.Var):
            return Source(FileName(lowering.key(this)))
        qualifier = tuple(
            lowering.key(part) if part else ""
            for part in (node.args.get("catalog"), node.args.get("db"))
            if part is not None
        )
        last = lowering.dotted_name(this) if this else None
        if last is None:
            if this is None:
                raise UnreadableError(
                    f"expected a table in the FROM near line {lowering.span.line}"
                )
            return self._numbered(self.function(this, qualifier), node)
        if last[0][:1] == STAND_IN and last[0][1:].isdigit():
            return lowering.span.text.lifted[int(last[0][1:])]
        if len(qualifier) == 1 and qualifier[0] in FILE_FORMATS and "/" in last[0]:
            return Source(TableName(lake_name(this.name)))
        name = whole_name(self._with_link(node, (*qualifier, *last)), lowering.syntax)
        if name in _ONE_ROW_TABLES:
            return Source(Select(()), name[-1])
        return Source(TableName(name))

    def _with_link(self, node: exp.Table, name: Name) -> Name:
        """sqlglot was shown a dot for the @ of `"table"@"link"`."""
        if self.lowering.syntax.links:
            for position, part in enumerate(node.parts[1:], 1):
                if self.lowering.sign_before(part) == "@":
                    return (*name[: position - 1], f"{name[position - 1]}@{name[position]}")
        return name

    def _numbered(self, source: Source, node: exp.Expr) -> Source:
        rows = source.rows
        if (
            isinstance(rows, Generator)
            and rows.rest
            and (node.args.get("ordinality") or node.args.get("offset"))
        ):
            offset = node.args.get("offset")
            name = self.lowering.key(offset) if isinstance(offset, exp.Identifier) else "ordinality"
            number = _keyed(name, rows.rest, structures.BLUR)
            numbered = rows._replace(columns=(*rows.columns, number))
            alias = node.args.get("alias")
            if (
                len(rows.columns) == 1
                and alias
                and alias.this
                and rows.columns[0].name == source.alias
            ):
                first = rows.columns[0]._replace(name=self.lowering.key(alias.this))
                numbered = numbered._replace(columns=(first, numbered.columns[1]))
            return source._replace(rows=numbered)
        return source

    def of_record(self, node: exp.Expr) -> Source:
        """What stands before `.*`, and is no name."""
        if not self.lowering.dialect.meaning.struct_columns:
            return self.function(node)
        return Source(Generator((Item("", self.lowering.value(node)),), None, "always"))

    def function(self, node: exp.Expr, qualifier: Name = ()) -> Source:
        lowering = self.lowering
        if isinstance(node, exp.Dot) and isinstance(node.expression, exp.Func):
            return self.function(node.expression, lowering.dotted_name(node.this) or ())
        if isinstance(node, (exp.Cast, exp.Paren)):
            return self.function(node.this)
        if isinstance(node, exp.Window):  # f(…) OVER (…) is called for each partition.
            self.conditions += node.args.get("partition_by") or ()
            self.conditions += filter(None, [node.args.get("order")])
            return self.function(node.this)
        if isinstance(node, exp.Column) and node.table:  # Oracle's TABLE(owner.name)
            return Source(Call(lowering.column_name(node)))  # or a variable, or a column
        if isinstance(node, exp.Column):  # and TABLE(collection)
            return Source(TableName((":" + lowering.column_name(node)[-1].lstrip(":"),)))
        name = lowering.call_name(node)
        if isinstance(node, exp.Anonymous):
            if lowering.is_method(node) and qualifier:
                value = Expression(
                    (Reference(qualifier, kind=Kind.DERIVED),),
                    Tally(1, functions=(name,)),
                )
                return Source(Generator((), value._replace(text=".".join((*qualifier, name)))))
            if name == "table" and len(node.expressions) == 1:
                return self.function(node.expressions[0])
            if name in ("openquery", "dblink") and node.expressions:
                position = 1 if len(node.expressions) > 1 else 0
                server = lowering.output_name(node.expressions[0]) if name == "openquery" else None
                return Source(
                    Dynamic(lowering.with_formula(node.expressions[position]), server=server)
                )
            if name in _READ_FILES and node.expressions and node.expressions[0].is_string:
                lowering.claim(node)  # the options
                return Source(FileName(lowering.literal(node.expressions[0])))
            if name == "external_query" and len(node.expressions) > 1:
                connection = lowering.literal(node.expressions[0]).rpartition(".")[2].lower()
                return Source(
                    Dynamic(lowering.with_formula(node.expressions[1]), server=connection)
                )
            if name == "result_scan":
                lowering.code_from(node).leave("which query RESULT_SCAN reads")
            if name in ("containstable", "freetexttable") and len(node.expressions) > 2:
                return self._full_text(*node.expressions[:2])
            if name == "crosstab" and node.expressions:
                return Source(Call((name,), lowering.arguments(node)), name)
            is_known = name in ROW_COLUMNS or name in _OF_RECORDS
            is_own = qualifier and qualifier != ("pg_catalog",)
            if is_own or not (is_known or (not qualifier and is_built_in(name, lowering.dialect))):
                return Source(Call((*qualifier, name), lowering.arguments(node)), name)
        value = lowering.with_formula(node)
        if isinstance(node, exp.Unnest) and len(node.expressions) > 1:
            arrays = (
                lowering.with_formula(exp.Unnest(expressions=[each.copy()]))
                for each in node.expressions
            )
            return Source(Generator(tuple(Item(name, each) for each in arrays), value), name)
        if listed := self._listed_columns(node, name):
            items = tuple(_keyed(column, value, way) for column, way in listed)
            return Source(Generator(items, value), name)
        if name == "openjson":  # Its rows are the keys of an object, or the elements of an array.
            value = structures.reshaped(value, structures.BLUR)
        if stacked := lowering.stacked(node):
            return Source(Generator(stacked, value), name)
        items = tuple(Item(each, value) for each in ROW_COLUMNS.get(name) or (name,))
        if name in EXPLODED_COLUMNS and not (node.parent and node.parent.alias_column_names):
            asked = set(map(lowering.output_name, _columns_that_see(node)))
            return Source(_exploding(items, asked), name)
        generator = Generator(items, value)
        if name in POPULATE_ROWS | SPREAD_RECORDS:
            is_row = name in POPULATE_ROWS
            generator = generator._replace(spreads="always" if is_row else "if a record")
        return Source(generator, name)

    def _listed_columns(self, node: exp.Expr, name: str) -> list[tuple[str, structures.Reshapes]]:
        lowering = self.lowering
        if isinstance(node, exp.OpenJSON):
            return structures.of_open_json(node, lowering)
        if name not in ("json_table", "xmltable"):
            return []
        call = lowering.code_from(node)
        call.skip()
        return structures.listed_columns(call.group())

    def _full_text(self, table: exp.Expr, columns: exp.Expr) -> Source:
        """T-SQL's ranked search gives the key and a rank of the rows whose columns match."""
        searched = self.lowering.value(columns)
        items = (Item("key", Expression((), BARE)), Item("rank", searched))
        source = Source(TableName(self.lowering.dotted_name(table) or ("",)))
        return Source(Select(items, (source,), (searched,)))

    def _pivot(self, node: exp.Pivot) -> Pivot:
        lowering = self.lowering
        alias = node.args.get("alias")
        build = self._unpivoted if node.args.get("unpivot") else self._pivoted
        consumed, added = build(node, node.args["fields"][0])
        lowering.claim(*node.args.get("columns") or ())  # sqlglot's own names for those added
        return Pivot(
            tuple(consumed),
            tuple(added),
            groups=not node.args.get("unpivot"),
            alias=lowering.key(alias.this) if alias and alias.this else None,
            columns=lowering.keys(alias.columns) if alias else (),
            drops_nulls=bool(node.args.get("unpivot") and not node.args.get("include_nulls")),
        )

    def _pivoted(self, node: exp.Pivot, field: exp.Expr) -> tuple[list[str], list[Item]]:
        lowering = self.lowering
        chooser = tuple(
            Reference(each.name, Role.CONDITION, Kind.AGGREGATE)
            for each in lowering.operand(field.this).references
        )
        consumed, added = [each.name[-1] for each in chooser], []
        for choice in field.expressions or [exp.Star()]:
            stem = (
                lowering.key(choice)
                if isinstance(choice, exp.Literal)
                else lowering.output_name(choice)
            )
            for aggregate in node.expressions:
                value = lowering.value(aggregate.unalias())
                consumed += [each.name[-1] for each in value.references]
                own = value.tally
                tally = Tally(
                    own.columns + len(chooser), own.constants + 1, own.predicates + 1, own.functions
                )
                name = f"{stem}_{lowering.output_name(aggregate)}" if aggregate.alias else stem
                if node.args.get("prefixed_pivot_columns"):  # as in total_jan and _1
                    label = lowering.output_name(aggregate) if aggregate.alias else ""
                    name = f"{label}_{stem}" if label or stem[:1].isdigit() else stem
                elif choice.is_string and lowering.dialect.folds_to == "upper":  # as in "'Jan'"
                    name = f"'{lowering.literal(choice)}'{name[len(stem) :].upper()}"
                    name = quoted_key(name, lowering.dialect)
                added.append(
                    Item(name, value._replace(references=value.references + chooser, tally=tally))
                )
        return consumed, added

    def _unpivoted(self, node: exp.Pivot, field: exp.Expr) -> tuple[list[str], list[Item]]:
        lowering = self.lowering
        rows = [lowering.keys(_listed(choice.unalias())) for choice in field.expressions]
        lowering.claim(*field.expressions)  # their labels, and their table's alias
        line = lowering.place(field)[1]
        added = [
            Item(name, Expression((), ONE_CONSTANT, (), "unpivot", line))
            for name in lowering.keys(_listed(field.this))
        ]
        values = []
        for position, name in enumerate(
            lowering.keys([e for each in node.expressions for e in _listed(each)])
        ):
            names = [row[position] for row in rows if position < len(row)]
            references = tuple(Reference((each,)) for each in names)
            values.append(
                Item(name, Expression(references, BARE, (), f"unpivot({', '.join(names)})", line))
            )
        ordered = values + added if node.args.get("value_columns_first") else added + values
        return [name for row in rows for name in row], ordered


def _columns_that_see(call: exp.Expr) -> Iterator[exp.Column]:
    """What an entry of a select list gives is seen only from outside its query."""
    own = call.parent if isinstance(call.parent, exp.Select) else None
    nodes = call.root().walk(prune=lambda node: node is own)
    return (each for each in nodes if isinstance(each, exp.Column))


def _exploding(of_array: tuple[Item, ...], asked: set[str]) -> Generator:
    """The columns that the statement asks for may tell whether it explodes an array or a map."""
    value = of_array[-1].value
    if "col" in asked:
        return Generator(of_array, value)
    of_map = (*of_array[:-1], Item("key", value), Item("value", value))
    if not asked.isdisjoint(("key", "value")):
        return Generator(of_map, value)
    return Generator(of_array, value, if_map=of_map)


def _listed(node: exp.Expr) -> list[exp.Expr]:
    return node.expressions if isinstance(node, exp.Tuple) else [node.unnest()]


def _holds_tables(node: exp.Expr) -> bool:
    """Is it a join in parentheses, rather than a query?"""
    if isinstance(node, exp.Subquery):
        return bool(node.args.get("joins") or node.args.get("alias")) or _holds_tables(node.this)
    return isinstance(node, (exp.Table, exp.Lateral, exp.Unnest))
