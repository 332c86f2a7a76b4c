"""CREATE and ALTER of tables, views and schemas. Storage clauses are passed over, known or not."""

import re
from collections.abc import Iterator
from typing import Literal

from dwlineage.dialects.lakes import GLOBAL_VIEWS
from dwlineage.model import (
    Action,
    Alter,
    Alteration,
    ColumnDefinition,
    Constrain,
    Constraint,
    Create,
    CreateSchema,
    Cte,
    Name,
    Query,
    Select,
    Source,
    Star,
    Synonym,
    TableName,
    With,
    type_name,
)
from dwlineage.parse import fragments
from dwlineage.parse.calls import read_prepared
from dwlineage.parse.changes import QUERY_START, read_query
from dwlineage.parse.constraints import (
    constraints_added,
    constraints_in,
    history_of,
    partition_key_in,
)
from dwlineage.parse.dependents import dependents_added, dependents_after, dependents_in
from dwlineage.parse.descriptions import description_in, descriptions_set
from dwlineage.parse.refusals import COMMON_TYPE, check_column, check_table_action
from dwlineage.parse.span import IDENTIFIER, NAME, STRING, Span

_CONSTRAINT = (
    rf"(?:constraint|fulltext|spatial)\b(?! (?:{COMMON_TYPE})\b(?! primary| foreign|\s*\(\D))"
    r"|primary key|foreign key|(?:unique|check|exclude)(?=\s*\(| (?:key|index"
    rf"|using|nulls|\w*clustered|{IDENTIFIER}\s*\((?!\s*\d)))"
    rf"|period for|supplemental log|watermark for"
    rf"|(?:key|index)(?=\s*\(|\s*{IDENTIFIER}(?: \w+)*\s*\((?!\s*(?:\d|max\b))"
    rf"| {IDENTIFIER} \w*clustered)"
)
_METHOD = "(?:static|member|constructor|map|order|overriding) (?:member|function|procedure)"
_TYPE_END = re.compile(
    r"(?<![\w.])(?:not|null|default|primary|references|constraint|check|unique|generated|collate|identity"
    r"|comment|as|auto_increment|autoincrement|encod(?:e|ing)|character\s+set|format|title|compress"
    r"|options|with\s+options|first|after|using|masked|sparse|enable|distkey|sortkey"
    r"|(?:in)?visible|with\s+default|implicitly)\b"
)
_HIDDEN = "invisible|(?:start|end|implicitly) hidden"
_HIDDEN_CUE = re.compile("invisible|hidden")
_AFTER_QUERY = (
    "with (?:no )?data|with read only|with (?:cascaded |local )?check option|with no schema binding"
    "|distributed (?:by|randomly|replicated)|on commit|(?:unique |no )?primary index|unsegmented"
    "|segmented by|ksafe|encoded by|partition by|all nodes|definition only"
    "|data initially deferred|with (?:no )?row movement|with replace|not logged"
    "|(?:en|dis)able query"
)


def _after_type(span: Span) -> re.Match[str] | None:
    """The first clause of a column. The fields in STRUCT<…> may have clauses of their own."""
    mask = span.text.mask
    for found in _TYPE_END.finditer(mask, span.start, span.end):
        before = mask[span.start : found.start()]
        if not span.syntax.angle_types or before.count("<") <= before.count(">"):
            return found
    return None


def read_column(span: Span) -> ColumnDefinition:
    line = span.line
    name = span.name()[-1]
    text = span.text
    rest = _after_type(span)
    type_end = span.start + len(text.mask[span.start : rest.start() if rest else span.end].rstrip())
    data_type = " ".join(text.raw[span.next_position() : type_end].split()).lower()
    generated = None
    if rest and (found := span.find(r"as(?! (?:identity|row|transaction_id|sequence_number)\b)")):
        formula = span.between(found.end(), span.end)
        inside = (
            formula.until("persisted|primary key|unique|constraint")
            if span.syntax.bare_computed_columns
            else formula.group()
        )
        generated = fragments.value(inside) if inside else None
    if span.syntax.bracketed_types:
        data_type = data_type.replace("[", "").replace("]", "")
    is_identity = span.syntax.generated_by and span.find(span.syntax.generated_by)
    is_hidden = rest and _HIDDEN_CUE.search(text.mask, span.start, span.end) and span.find(_HIDDEN)
    description = description_in(span.between(rest.start(), span.end)) if rest else None
    return ColumnDefinition(
        name, data_type or None, line, generated, bool(is_identity), bool(is_hidden), description
    )


def _entries(group: Span) -> list[Span]:
    """Commas inside STRUCT<a int, b int> separate nothing."""
    entries: list[Span] = []
    for entry in group.split():
        if (
            group.syntax.angle_types
            and entries
            and entries[-1].code.count("<") > entries[-1].code.count(">")
        ):
            entries[-1].end = entry.end
        else:
            entries.append(entry)
    return entries


def _listed_column(entry: Span) -> ColumnDefinition:
    check_column(entry)
    return read_column(entry)


def read_columns(group: Span | None) -> tuple[ColumnDefinition | TableName, ...]:
    return tuple(
        TableName(fragments.table_name(entry)) if entry.take("like") else _listed_column(entry)
        for entry in (_entries(group) if group else ())
        if not entry.at(_CONSTRAINT)
    )


def _mirrored(span: Span) -> Query | None:
    """The rows of a replica, or of a table that Spark reads from another database."""
    if "replica" in span.code and (found := span.find("as replica of")):
        table = span.between(found.end(), span.end)
        span.end = found.start()
        return fragments.select_list(table, "select * from ")
    if "jdbc" not in span.code or not span.find(r"using [\w.]*jdbc") or span.find("select"):
        return None
    for found in span.matches(r"(dbtable|query)\s*=?", anywhere=True):
        if code := span.between(found.end(), span.end).quoted_code():
            return fragments.select_list(code, "" if found[1] == "query" else "select * from ")
    span.leave("which table JDBC reads")
    return None


def _defining_query(span: Span) -> Query | None:
    """Take the query off the end of a definition."""
    if found := span.find(rf"as execute (?!from\b)({IDENTIFIER})"):
        return read_prepared(span.between(found.start(1), span.end))
    if original := _mirrored(span):
        return original
    found = span.find(rf"as(?=\s*{QUERY_START}\b)") or span.find(r"select|\((?=\s*select\b)")
    if not found:
        return None
    query = span.between(found.end() if found[0] == "as" else found.start(), span.end)
    span.end = found.start()
    return read_query(query.until_keyword(_AFTER_QUERY))


def _location(span: Span) -> str | None:
    found = span.find(
        rf"location\s*(?:=\s*)?(?:\(\s*)?(?:\w+:)?(?={STRING})|as copy from (?={STRING})"
    )
    found = found or next(
        span.matches(
            rf"(?:(?:external_)?location\s*[=(]|filename|uris\s*=\s*\[|path\s*=?)\s*(?={STRING})",
            anywhere=True,
        ),
        None,
    )
    return span.between(found.end(), span.end).string() if found else None


def read_table(span: Span, modifiers: list[str]) -> Create:
    temporary = not {"temp", "temporary", "volatile"}.isdisjoint(modifiers)
    # A global temporary table has lasting DDL and is shared by name, but not in PostgreSQL.
    lasting = "global" in modifiers and span.syntax.lasting_global_temporaries
    create = Create(
        (), "table", temporary and not lasting, if_missing=bool(span.take("if not exists"))
    )
    create.name = fragments.table_name(span)
    if span.syntax.table_options_first and span.at(","):
        span.until(r"\(|as")
    if span.take("cluster by(?: linear)?"):
        span.group()
    if span.take("of"):
        create.columns = (TableName(type_name(span.name())),)
        return create
    if span.take("partition of"):
        create.parents, create.is_partition = (fragments.table_name(span),), True
        create.constraints = constraints_in(span.group()) + partition_key_in(span)
        return create
    if copied := span.take(
        r"like|for exchange with table|(?:shallow |deep )?clone|copy(?! grants)"
        rf"|as(?= (?!select\b){NAME} with\b)"
    ):
        original = TableName(fragments.table_name(span))
        if copied[0].split()[0] in ("like", "for") or span.at("with no data"):
            create.columns, create.query = (original,), _defining_query(span)
            create.location = _location(span)
        else:
            create.query = Select((Star(line=span.line),), (Source(original),))
        return create
    if not span.at(r"\(\s*(?:\(|select\b|with\s)"):
        entries = span.group()
        create.columns, create.constraints = read_columns(entries), constraints_in(entries)
        create.constraints += dependents_in(entries)
    create.query = _defining_query(span)
    if not span:
        return create
    if not create.query and span.take(r"as(?!\s*(?:copy|node|edge|filetable)\b)"):
        raise span.unexpected("a query")
    create.constraints += partition_key_in(span) + dependents_after(span)
    create.description = description_in(span)
    if found := span.find("inherits"):
        parents = span.between(found.end(), span.end).group()
        create.parents = parents.names() if parents else ()
    if not create.query and (found := span.find("partitioned by")):
        listed = {column.name for column in create.columns}
        keys = read_columns(span.between(found.end(), span.end).group())
        create.columns += tuple(
            key
            for key in keys
            if isinstance(key, ColumnDefinition)
            and key.data_type
            and key.data_type[0] != "("
            and key.name not in listed
        )
    create.location = _location(span)
    return create


def read_view(span: Span, modifiers: list[str]) -> Create:
    if_missing = bool(span.take("if not exists"))
    name = fragments.table_name(span)
    columns = read_columns(span.group())
    temporary = not {"temp", "temporary"}.isdisjoint(modifiers)
    if temporary and "global" in modifiers:
        name = (GLOBAL_VIEWS, name[-1])
    query = _defining_query(span)
    if query is None:
        if location := _location(span):
            return Create(name, "view", temporary, columns, location=location)
        raise span.unexpected("AS and a query")
    if "recursive" in modifiers:
        names = tuple(column.name for column in columns if isinstance(column, ColumnDefinition))
        rows = Select((Star(line=span.line),), (Source(TableName(name[-1:])),))
        query = With((Cte(name[-1], names, query, True),), rows)
    return Create(
        name,
        "view",
        temporary,
        columns,
        query,
        if_missing=if_missing,
        description=description_in(span),
    )


def read_schema(span: Span) -> CreateSchema:
    span.take("if not exists")
    span.take("authorization")
    name = span.name()
    elements = []
    for element in span.split("create|grant"):
        if element.take("table"):
            elements.append(read_table(element, []))
        elif element.take("(?:or replace )?view"):
            elements.append(read_view(element, []))
    return CreateSchema(name, tuple(elements))


def read_type(span: Span) -> list[Action]:
    """Only a type with fields matters: it names the columns of records and results."""
    name = type_name(span.name())
    span.take("force")
    if span.take(r"(?:as|is) (?:table|varray\s*\(\s*\d+\s*\)) of"):
        element = (span.group() or span).name()
        return [Create(name, "type", columns=(TableName(type_name(element)),))]
    if not span.take(r"(?:as|is)(?: table| object)?(?=\s*\()"):
        return []
    fields = [
        entry
        for entry in _entries(span.group() or span)
        if not entry.at(f"{_CONSTRAINT}|{_METHOD}")
    ]
    return [Create(name, "type", columns=tuple(map(read_column, fields)))]


def read_synonym(span: Span, modifiers: list[str]) -> Synonym:
    name = span.name()
    span.expect(r"for(?: table(?= \S))?")
    return Synonym(("public", *name) if "public" in modifiers else name, fragments.table_name(span))


def read_alter(span: Span) -> list[Action]:
    """What follows ALTER TABLE or ALTER VIEW."""
    span.take("if exists")
    span.take("only")
    name = fragments.table_name(span)
    span.take(r"\*|with (?:no)?check")
    if span.take("inherit"):
        return [Alter(fragments.table_name(span), (Alteration("inherit", other=name),))]
    if history := history_of(name, span):
        return history
    if span.take(r"switch(?: partition \S+)? to"):
        return [Alter(fragments.table_name(span), (Alteration("feed", other=name),))]
    check_table_action(span)
    alterations: list[Alteration] = []
    constraints: list[Constraint] = []
    descriptions: list[Action] = []
    verb = ""
    for entry in _entries(span):
        found = entry.take(
            "add|drop|rename|change|modify|alter|swap|attach|exchange|set|append|replace"
        )
        if found or not span.syntax.alter_lists:
            verb = found[0].strip() if found else ""
        descriptions += descriptions_set(name, verb, entry)
        constraints += constraints_added(verb, entry) + dependents_added(verb, entry)
        alterations += _alterations(verb, entry)
    actions: list[Action] = [Alter(name, tuple(alterations))] if alterations else []
    actions += descriptions
    return [*actions, Constrain(name, tuple(constraints))] if constraints else actions


_NOT_A_COLUMN = (
    rf"{_CONSTRAINT}|(?:if (?:not )?exists )?(?:sub)?partition|default|primary|unique|clustering"
    rf"|(?:row access|search optimization|period|range|unused)(?! (?:{COMMON_TYPE})\b) "
    rf"|(?:index|key|check) {IDENTIFIER}\s*\Z"
)


def _predecessor(column: Span) -> str | None:
    """The column that it is to follow; "" if it is to come first."""
    place = column.find(rf"first\s*\Z|after {IDENTIFIER}\s*\Z")
    if place is None:
        return None
    is_first = place[0].startswith("first")
    return "" if is_first else column.between(place.start() + len("after"), column.end).name()[-1]


def _alterations(verb: str, span: Span) -> Iterator[Alteration]:
    if verb in ("add", "set") and (location := _location(span)):
        yield Alteration("file", other=(location,))
    elif verb in ("add", "drop") and (span.take("columns?") or not span.at(_NOT_A_COLUMN)):
        span.take("if (?:not )?exists")
        group = span.group()
        for entry in _entries(group) if group else [span]:
            if not entry.at(_CONSTRAINT):
                after = _predecessor(entry)
                yield Alteration(
                    "add" if verb == "add" else "drop", read_column(entry), after=after
                )
    elif verb == "rename" and (span.take("to|as") or span.at(rf"{NAME}\s*\Z")):
        yield Alteration("rename", other=fragments.table_name(span))
    elif verb == "rename" and (span.take("column") or span.at(f"{IDENTIFIER} to")):
        span.take("if exists")
        old = ColumnDefinition(span.name()[-1])
        span.expect("to|as")
        yield Alteration("rename_column", old, span.name()[-1:])
    elif verb == "change":
        span.take("column")
        after = _predecessor(span)
        old, new = ColumnDefinition(span.name()[-1]), read_column(span)
        if old.name != new.name:
            yield Alteration("rename_column", old, (new.name,))
        yield Alteration("retype" if after is None else "place", new, after=after)
    elif verb == "modify" and (after := _predecessor(span)) is not None:
        span.take("column")
        yield Alteration("place", read_column(span), after=after)
    elif verb == "alter" and (typed := span.at(rf"(?:column )?{IDENTIFIER} ((?:set data )?type)")):
        span.text.blank(*typed.span(1))
        span.take("column")
        column = read_column(span)
        span.until("using")
        converted = fragments.value(span) if span.take("using") else None
        yield Alteration("retype", column, converted=converted)
    elif verb in ("alter", "modify") and ("visible" in span.code or "hidden" in span.code):
        yield from _visibility(span)
    elif verb in ("alter", "modify"):
        yield from _new_types(span)
    elif verb == "set" and span.take("unused"):
        yield from _alterations("drop", span)
    elif verb == "set" and span.take("schema"):
        yield Alteration("move", other=span.name())
    elif verb == "swap" and span.take("with"):
        yield Alteration("swap", other=fragments.table_name(span))
    elif (verb, span.peek()) in (("attach", "partition"), ("append", "from")):
        span.skip()
        kind: Literal["attach", "feed"] = "attach" if verb == "attach" else "feed"
        yield Alteration(kind, other=fragments.table_name(span))
    elif verb == "exchange" and (found := span.find("with table")):
        yield Alteration("feed", other=fragments.table_name(span.between(found.end(), span.end)))


def _new_types(span: Span) -> Iterator[Alteration]:
    """`MODIFY a int`, `MODIFY (a int, b int)` and T-SQL's `ALTER COLUMN a int`."""
    if not span.take("column") and span.at(_NOT_A_COLUMN):
        return
    for entry in _entries(span.group() or span):
        if entry.at(rf'{IDENTIFIER}\s*(?:"_+"|\b(?:{COMMON_TYPE}))'):
            yield Alteration("retype", read_column(entry)._replace(generated=None))


def _visibility(span: Span) -> Iterator[Alteration]:
    if span.at("index|constraint|(?:sub)?partition"):
        return
    span.take("column")
    for entry in (span.group() or span).split():
        column = ColumnDefinition(entry.name()[-1], line=entry.line)
        if entry.find("invisible|add hidden"):
            yield Alteration("hide", column)
        elif entry.find("visible|drop hidden"):
            yield Alteration("show", column)


def read_renames(span: Span) -> list[Action]:
    """RENAME [TABLE] a TO b, …"""
    span.take("table|view|object")
    renames: list[Action] = []
    for entry in span.split():
        old: Name = fragments.table_name(entry)
        entry.expect("to|as")
        renames.append(Alter(old, (Alteration("rename", other=fragments.table_name(entry)),)))
    return renames
