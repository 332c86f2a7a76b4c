"""Functions in FROM whose arguments are tables, files or clauses, rather than values."""

import re

from dwlineage.model import (
    BARE,
    ONE_CONSTANT,
    Change,
    Cte,
    Dynamic,
    Expression,
    FileName,
    Generator,
    Item,
    Name,
    Pivot,
    Reference,
    Select,
    Source,
    Star,
    TableName,
    Trait,
    Union,
    With,
)
from dwlineage.parse import fragments
from dwlineage.parse.changes import read_query
from dwlineage.parse.span import NAME, STRING, Span, Text

_CHANGE_FEED = ("_change_type", "_commit_version", "_commit_timestamp")
_CHANGE_TRACKING = tuple(
    f"sys_change_{name}"
    for name in ("version", "creation_version", "operation", "columns", "context")
)
_SERVER = re.compile(r"(?i)\b(?:server|data source)\s*=\s*(?:tcp:)?([^;,]+)")


def _passed_through(call: Span, function: Name, inputs: list[Source]) -> Source:
    """Of a function that we do not know, we can only guess that it keeps its inputs' columns."""
    call.leave(f"what {'.'.join(function).upper()} does to its rows")
    return Source(Select((Star(line=call.line),), tuple(inputs), traits=Trait.MIXES))


def read_changed_rows(span: Span) -> Source:
    """FINAL TABLE (INSERT …) is a writing CTE in another place."""
    span.take(r"\w+ table")
    change = read_query(span.unwrapped())
    if isinstance(change, Change):
        change.returning = Select((Star(line=span.line),))
    rows = Select((Star(line=span.line),), (Source(TableName(("the changed rows",))),))
    return Source(With((Cte("the changed rows", (), change, False),), rows))


def read_lateral(span: Span) -> Source:
    """TABLE (SELECT …) sees the tables before it."""
    span.take("table")
    return Source(read_query(span.unwrapped()), lateral=True)


def read_table_arguments(span: Span) -> Source:
    """BigQuery's f(TABLE t, …) and ML.PREDICT(MODEL m, (SELECT …))."""
    call, function = span.copy(), span.name()
    inputs: list[Source] = []
    for argument in (span.group() or span).split():
        if argument.take("table") or argument.at(r"\(\s*(?:select|with)"):
            inputs += fragments.from_clause(argument)[0]
        argument.claim()  # a model, or an option
    if function[-1] not in ("appends", "changes"):  # the rows that a table has had of late
        return _passed_through(call, function, inputs)
    return _changed_rows(inputs, ("_change_type", "_change_timestamp"), call.line)


def _changed_rows(
    tables: list[Source],
    about_change: tuple[str, ...],
    line: int,
    since: tuple[Expression, ...] = (),
) -> Source:
    """`about_change` are the columns that the engine adds, which come from no other."""
    added = (Item(name, Expression((), ONE_CONSTANT, (), name, line)) for name in about_change)
    return Source(Select((Star(line=line), *added), tuple(tables), since))


def read_changes(span: Span) -> Source:
    """T-SQL's CHANGETABLE(CHANGES t, version) and Databricks' table_changes('t', version)."""
    span.name()
    first, *versions = (span.group() or span).split()
    table = first.quoted_code()
    if table is None:
        first.expect("changes|version")
    name = fragments.table_name(table or first)
    since = tuple(map(fragments.value, versions))
    added = _CHANGE_TRACKING if table is None else _CHANGE_FEED
    return _changed_rows([Source(TableName(name))], added, first.line, since)


def read_declared_result(span: Span) -> Source:
    """Teradata's TABLE (f(…) RETURNS (…)). The arguments feed all that it gives."""
    span.expect("table")
    inside = span.group() or span
    call = inside.until("returns|hash by|local order by")
    columns = _declared_columns(inside, "returns")
    inside.claim()  # how the rows are dealt out
    value = fragments.value(call)
    items = [Item(name, value) for name in columns]
    if items and call.name()[-1].endswith("_split_to_table"):  # It hands its key through.
        key, *others = (call.group() or call).split()
        text = fragments.value(others[0] if others else key)
        items = [
            Item(columns[0], fragments.value(key)),
            *(Item(name, value._replace(references=text.references)) for name in columns[1:]),
        ]
    return Source(Generator(tuple(items), value))


def read_operator(span: Span) -> Source:
    """Teradata's f(ON table … USING option('value') …)."""
    call, function = span.copy(), span.name()
    arguments = span.group() or span
    inputs: list[Source] = []
    for entry in arguments.until("returns|using").split("on"):
        table = entry.until("partition by|hash by|(?:local )?order by|dimension")
        inputs += fragments.from_clause(table)[0]
        entry.claim()  # how its rows are dealt out
    arguments.until("using").claim()
    options = _options(arguments) if arguments.take("using") else {}
    if function[-1] != "td_unpivot" or len(inputs) != 1:
        return _passed_through(call, function, inputs)
    if not {"value_columns", "unpivot_column", "column_list"} <= options.keys():
        raise call.unexpected("VALUE_COLUMNS, UNPIVOT_COLUMN and COLUMN_LIST")
    pivot = _unpivot(options, call)
    return Source(Select((Star(line=call.line),), (inputs[0]._replace(pivots=(pivot,)),)))


def _options(span: Span) -> dict[str, list[str]]:
    options = {}
    while span.at(NAME):
        name, values = span.name()[-1], span.group() or span
        values.claim()
        options[name] = [each.string() or "" for each in values.split()]
    return options


def _unpivot(options: dict[str, list[str]], call: Span) -> Pivot:
    def names(listed: str) -> list[str]:
        return [name[-1] for name in Text(listed, call.text.dialect, "", 0).whole().names()]

    rows = [names(each) for each in options["column_list"]]
    label = Expression((), ONE_CONSTANT, (), "td_unpivot", call.line)
    added = [Item(name, label) for name in names(",".join(options["unpivot_column"]))]
    for position, name in enumerate(names(",".join(options["value_columns"]))):
        columns = [row[position] for row in rows if position < len(row)]
        references = tuple(Reference((column,)) for column in columns)
        text = f"td_unpivot({', '.join(columns)})"
        added.append(Item(name, Expression(references, BARE, (), text, call.line)))
    consumed = tuple(column for row in rows for column in row)
    drops_nulls = not "".join(options.get("include_nulls", ())).lower().startswith("y")
    return Pivot(consumed, tuple(added), False, None, (), drops_nulls)


def _declared_columns(span: Span, word: str = "with") -> tuple[str, ...]:
    """The names in the WITH (…) after a call."""
    columns = span.group() if span.take(word) else None
    if columns is None:
        return ()
    columns.claim()  # The rest are types and paths.
    return tuple(name[-1] for name in columns.names())


def read_rowset(span: Span) -> Source:
    """T-SQL's OPENROWSET, of files or of another server's table or query."""
    span.name()
    arguments = span.group() or span
    arguments.claim()  # Those that are not read below describe the file or the connection.
    if arguments.take("bulk"):
        return _files(arguments.group() or arguments.until(","), _declared_columns(span))
    entries = arguments.split()
    if len(entries) < 3:
        raise arguments.unexpected("a provider, a connection and a table or query")
    named = _SERVER.search(entries[1].string() or "")
    server = named[1].strip().lower() if named else None
    if server is None:
        arguments.leave("which server OPENROWSET reads")
    if entries[2].at(STRING):
        return Source(Dynamic(fragments.value(entries[2]), server=server))
    name = entries[2].name()
    return Source(TableName((server, *name) if server and len(name) == 3 else name))


def _files(paths: Span, columns: tuple[str, ...]) -> Source:
    line = paths.line
    files = [Source(FileName(each.string() or each.written)) for each in paths.split()]
    items = tuple(Item(name, fragments.reference((name,), line)) for name in columns)
    if len(files) == 1 and not items:
        return files[0]
    return Source(Union(tuple(Select(items or (Star(line=line),), (file,)) for file in files)))


def read_xml(span: Span) -> Source:
    """T-SQL's OPENXML. Every column comes from the document that its handle stands for."""
    call = span.copy()
    span.name()
    span.group()
    value = fragments.value(call.between(call.start, span.start))
    return Source(Generator(tuple(Item(name, value) for name in _declared_columns(span)), value))
