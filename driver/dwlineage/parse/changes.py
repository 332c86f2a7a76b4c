"""INSERT, UPDATE, DELETE and MERGE.

Their frames differ from dialect to dialect far more than their queries do, so the frame is read
here and sqlglot is given the queries, FROM clauses and expressions.
"""

import re

from dwlineage.model import (
    Change,
    Conflict,
    Cte,
    Expression,
    FileName,
    Item,
    Key,
    Name,
    Query,
    Recipe,
    Select,
    Several,
    Source,
    Star,
    TableName,
    Trait,
    Union,
    With,
    Write,
)
from dwlineage.parse import fragments
from dwlineage.parse.calls import read_execute, read_record
from dwlineage.parse.span import IDENTIFIER, NAME, STRING, Span
from dwlineage.parse.structures import together
from dwlineage.records import MANY_LITERALS

CHANGES = "insert|ins|update|upd|delete|del|merge|replace"
QUERY_START = r"[(\s]*(?:select|sel|with|values|table|from|lock|locking)"

_MODIFIERS = "low_priority|high_priority|delayed|ignore|quick|only"
_NOT_AN_ALIAS = (
    "select|sel|values?|with|default|overriding|output|partition|set|exec|execute|by|from"
    "|table|when|else|into|replace"
)
_NO_DATA_AT_THE_END = r"log(?:ging(?: all)?)? errors|option(?=\s*\()|with (?:ur|cs|rs|rr|nc)\s*\Z"
_LITERAL_ROW = re.compile(rf"(?:[\s,\d.+-]|{STRING}|null|true|false|default|::\w+)*")
_CHANGES_INSIDE = re.compile(r"\b(?:insert|update|delete|merge)\s")


def read_query(span: Span) -> Query:
    """Any statement that gives or changes rows."""
    span = span.copy()
    verb = span.peek()
    if verb == "with" and _CHANGES_INSIDE.search(span.code):
        return _with(span)
    if verb == "from" and span.find("insert"):
        return _from_first(span)
    if not span.take(CHANGES):
        return fragments.plain_query(span)
    limit = _top(span)
    span.take("with schema evolution|once(?= into)")
    conflict = Conflict(deletes=True) if verb == "replace" else None
    while modifier := span.take(_MODIFIERS):
        if verb == "insert" and modifier[0].endswith("ignore"):
            conflict = Conflict()
    if errors := span.find(_NO_DATA_AT_THE_END):
        span.between(errors.start(), span.end).claim()
        span.end = errors.start()
    row_aliases = _row_aliases(span) if "returning" in span.code else ()
    returning, copies = _returning(span)
    read = {"upd": _update, "del": _delete, "mer": _merge}.get(verb[:3], _insert)
    change = read(span)
    if isinstance(change, Change):
        change.conflict = change.conflict or conflict
        change.filters += limit
        change.returning, change.row_aliases = returning, row_aliases
    if copies is None:
        return change
    rows = Select((Star(),), (Source(TableName(("the changed rows",))),))
    copies.writes = (copies.writes[0]._replace(rows=rows),)
    return With((Cte("the changed rows", (), change, False),), copies)


def _top(span: Span) -> tuple[Expression, ...]:
    """What the TOP of a change reads to know how many rows it takes."""
    if span.take(r"top\s*\d+(?: percent)?") or not span.take(r"top(?=\s*\()"):
        return ()
    count = span.group()
    span.take("percent")
    return (fragments.key(count, "order"),) if count and not count.at(r"\d+\s*\Z") else ()


def _with(span: Span) -> Query:
    span.expect("with")
    recursive = bool(span.take("recursive")) or span.syntax.implicit_recursion
    ctes = []
    while True:
        name = span.name()[-1]
        columns = tuple(each[-1] for each in _names_in(span.group()))
        span.expect("as")
        span.take("(?:not )?materialized")
        body = span.group()
        if body is None:
            raise span.unexpected("a query in parentheses")
        mentions_itself = name.strip('"').lower() in body.written.lower()
        ctes.append(Cte(name, columns, read_query(body), recursive and mentions_itself))
        if not span.take(","):
            return With(tuple(ctes), read_query(span))


def _names_in(group: Span | None) -> tuple[Name, ...]:
    return group.names() if group else ()


def _row_aliases(span: Span) -> tuple[str, ...]:
    """What RETURNING may call the row as it was and as it is. Takes out the words that say so."""
    found = next(span.keywords("returning"), None)
    if not found:
        return ()
    rest = span.between(found.end(), span.end)
    if rest.take(r"with(?=\s*\()") and (renames := rest.group()):
        aliases = tuple(each.name()[-1] for each in renames.split() if each.take(r"\w+ as"))
        span.text.blank(found.end(), rest.start)
        return ("old", "new", *aliases)
    for entry in rest.split():
        if age := entry.at(r"(?:old|new)(?= (?!(?:as|into|bulk)\b)[\w\"])"):  # Oracle's OLD price
            span.text.blank(*age.span())
    return ("old", "new")


def _returning(span: Span) -> tuple[Select | None, Change | None]:
    """Take out RETURNING, or T-SQL's OUTPUT with the table that it fills."""
    found = next(span.keywords(span.syntax.returning), None)
    if not found:
        return None, None
    rest = span.between(found.end(), span.end)
    clause = rest.until(
        "from|where|select|values|default values|exec|execute|option|output"
        if span.syntax.output_clause
        else ";"
    )
    items = fragments.select_list(clause.until("into"))
    copies = None
    if clause.take("into"):
        target = Source(TableName(fragments.table_name(clause)))
        copies = Change(target, (Write("insert", _names_in(clause.group()), sees_target=False),))
    span.text.blank(found.start(), rest.start)
    return (items if isinstance(items, Select) else None), copies


def _skip_hints(span: Span) -> None:
    if span.syntax.table_hints:
        span.take(r"with\s*\([^()]*\)")


def _insert_target(span: Span) -> tuple[Source, Write]:
    if span.take("(?:local )?directory"):
        target = Source(FileName(span.string() or ""))
        span.until("select|with|from").claim()  # the format of the files
        return target, Write("insert", sees_target=False)
    span.take(r"table(?!\s*[(.])")
    if inline := span.group():
        return _inline_view(inline, span)
    target = Source(TableName(fragments.table_name(span)))
    _skip_hints(span)
    if span.take("as") or (span.at(IDENTIFIER) and not span.at(_NOT_AN_ALIAS)):
        target = target._replace(alias=span.name()[-1])
    write = Write("insert", sees_target=False)
    for _ in range(2):
        if span.take("partition"):
            write = write._replace(partition=read_partition(span.group()))
            span.take("if not exists")
        if span.at(rf"\(\s*(?:{NAME}\s*[,)\[]|\))"):
            probe = span.copy()
            columns = probe.group()
            if probe or not span.syntax.optional_values_word:
                part = slice(1) if span.text.dialect.meaning.set_names_fields else slice(-1, None)
                write = write._replace(columns=tuple(name[part] for name in _names_in(columns)))
                span.start = probe.start
    _skip_hints(span)
    span.take(r"overriding \w+ value")
    return target, write._replace(by_name=bool(span.take("by name")))


def _inline_view(view: Span, rest: Span) -> tuple[Source, Write]:
    """Oracle's INSERT INTO (SELECT a, b FROM t) is an insert into those columns of t."""
    query = fragments.plain_query(view.until("with check option"))
    if not isinstance(query, Select) or len(query.sources) != 1:
        raise view.unexpected("a query of one table")
    columns = {each.name: each.value.copied[-1:] for each in query.items if isinstance(each, Item)}
    listed = () if rest.at(QUERY_START) else _names_in(rest.group())
    chosen = tuple(columns.get(name[-1], name[-1:]) for name in listed) or tuple(columns.values())
    if not all(chosen):
        raise rest.unexpected("plain columns to insert into")
    return query.sources[0], Write("insert", chosen, sees_target=False)


def _replaced_rows(span: Span) -> tuple[Write, ...]:
    """Databricks' REPLACE WHERE and REPLACE USING first delete some of the table's rows."""
    if span.take("replace using"):
        keys = span.group() or span
        return (Write("delete", filters=tuple(fragments.key(it, "key") for it in keys.split())),)
    if span.take("replace where"):
        condition = span.until(r"select|values|with|table")
        return (Write("delete", filters=fragments.filters(condition)),)
    return ()


def _take_row_alias(rows: Span, change: Change) -> None:
    """MySQL's name for the row that was to be inserted, and perhaps for its columns."""
    if rows.take("as"):
        change.proposed_alias = rows.name()[-1]
        change.proposed_columns = tuple(name[-1] for name in _names_in(rows.group()))
    if rows:
        raise rows.unexpected("the end of the statement")


def read_partition(group: Span | None) -> tuple[tuple[str, Expression | None], ...]:
    if group is None:
        return ()
    if not group.syntax.static_partitions:
        group.claim()  # the names of partitions
        return ()
    return tuple(
        (entry.name()[-1], fragments.value(entry) if entry.take("=") else None)
        for entry in group.split()
    )


def _values(span: Span) -> Query:
    """Rows of literals all have the same lineage, so only the first of them is read."""
    if span.syntax.bare_values and span.peek() not in ("(", "row"):
        values, span.start = span.split(), span.end
        return Union(tuple(map(fragments.row, values)))
    if span.peek() not in ("(", "row"):
        return read_record(span)
    rows: list[Select] = []
    has_more = False
    while True:
        span.take("row")
        cells = span.group()
        if cells is None:
            raise span.unexpected("a row of values")
        if not rows or span.text.is_looked_up or not _LITERAL_ROW.fullmatch(cells.code):
            rows.append(fragments.row(cells))
        else:
            cells.claim()
            has_more = True
        if not span.take(","):
            break
    if has_more:
        rows[0].items = tuple(map(_and_others, rows[0].items))
    return rows[0] if len(rows) == 1 else Union(tuple(rows))


def _and_others(item: Item | Star) -> Item | Star:
    if isinstance(item, Star) or item.value.references:
        return item
    return item._replace(value=item.value._replace(text=MANY_LITERALS, literal=None))


def _insert(span: Span) -> Query:
    if found := span.take("(?:overwrite )?(?:all|first)|(?=when\\s)"):
        return _insert_all(span, is_first=found[0].endswith("first"))
    empties = bool(span.take("overwrite"))
    span.take("into")
    target, write = _insert_target(span)
    deletes = _replaced_rows(span)
    rows = span.until("on conflict|on duplicate key update")
    change = Change(target, (), empties=empties)
    if rows.take("default values"):
        write = write._replace(rows=Select(()))
    elif rows.take("set"):
        write = _assignments(rows.until("as"))._replace(mode="insert", sees_target=False)
        _take_row_alias(rows, change)
    elif rows.at("exec|execute"):
        write = write._replace(rows=read_execute(rows).query)
    elif (rows.at("values?") and rows.find("union") is None) or (
        span.syntax.optional_values_word and rows.at(r"\(") and not rows.at(QUERY_START)
    ):
        rows.take("values?")
        write = write._replace(rows=_values(rows))
        _take_row_alias(rows, change)
    else:
        write = write._replace(rows=_over_changed_rows(rows) or read_query(rows))
    change.writes = (write, *deletes)
    _on_conflict(span, change)
    return change


def _over_changed_rows(span: Span) -> Query | None:
    """T-SQL's SELECT … FROM (MERGE … OUTPUT …) is a writing CTE in another place."""
    found = span.syntax.output_clause and span.find(
        r"from(?=\s*\(\s*(?:merge|insert|update|delete)\b)"
    )
    rest = span.between(found.end(), span.end) if found else None
    inner = rest.group() if rest else None
    if inner is None:
        return None
    change = read_query(inner.isolated())
    span.text.blank(inner.start - 1, inner.end + 1, " changed_rows")
    return With((Cte("changed_rows", (), change, False),), fragments.plain_query(span))


def _on_conflict(span: Span, change: Change) -> None:
    if span.take("on duplicate key update"):
        change.on_conflict, change.conflict = _assignments(span), Conflict()
    elif span.take("on conflict"):
        keys = span.group()
        change.conflict_keys = tuple(
            fragments.key(it, "key") for it in (keys.split() if keys else ())
        )
        if keys is None:
            change.conflict = Conflict(span.name()[-1] if span.take("on constraint") else None)
        predicate = span.until("do(?= nothing| update)")
        if predicate.take("where"):
            change.conflict_keys += fragments.filters(predicate, "key")
        if not span.take("do nothing") and span.take("do update set"):
            parts = span.clauses("where")
            condition = fragments.filters(parts.get("where"))
            change.on_conflict = _assignments(parts[""])._replace(filters=condition)


def _insert_all(span: Span, is_first: bool) -> Query:
    """Oracle's and Snowflake's multi-table insert."""
    branches = span.until(r"select|with|\((?=\s*select)")
    rows = (Source(read_query(span)),)
    changes: list[Query] = []
    conditions: list[Expression] = []
    guard: tuple[Expression, ...] = ()
    while branches:
        if branches.take("when"):
            guard = fragments.filters(branches.until_outside_case("then"))
            conditions += guard
            guard = tuple(conditions) if is_first else guard
            branches.expect("then")
        elif branches.take("else"):
            guard = tuple(conditions)
        branches.expect("into")
        target, write = _insert_target(branches)
        cells = branches.group() if branches.take("values") else None
        items = fragments.row(cells).items if cells else (Star(),)
        select = Select(items, rows, guard, recipe=None if guard else Recipe())
        changes.append(Change(target, (write._replace(rows=select),)))
    return Several(tuple(changes))


def _from_first(span: Span) -> Query:
    """Hive's FROM … INSERT … INSERT …"""
    span.expect("from")
    sources, joins = fragments.from_clause(span.until("insert"))
    changes = []
    for branch in span.split("insert"):
        change = _insert(branch)
        if isinstance(change, Change) and isinstance(rows := change.writes[0].rows, Select):
            rows.sources, rows.filters = sources + rows.sources, joins + rows.filters
        changes.append(change)
    return Several(tuple(changes))


def _subscripts(target: Span) -> list[Expression]:
    """Those that read data, in `SET scores[slot] = …`."""
    found = []
    while subscript := target.take(r"\[([^][:]*)\]"):
        found.append(fragments.value(target.between(*subscript.span(1))))
    return [each for each in found if each.references or each.nested]


def _assignments(span: Span) -> Write:
    """A SET list. `(a, b) = (SELECT …)` becomes a lateral source of the row."""
    columns: list[Name] = []
    items: list[Item | Star] = []
    sources: list[Source] = []
    assigns: list[Item] = []
    for entry in span.split():
        targets = entry.group()
        if targets is None:
            whole = entry.copy()
            name = entry.name()
            if name[1:] and entry.syntax.xml_methods and (given := entry.group()):
                # A method such as `body.WRITE(…)` changes its column.
                columns.append(name[:-1])
                parts = [fragments.value(each) for each in given.split()]
                items.append(Item(name[-2], together(parts)))
                continue
            subscripts = _subscripts(entry)
            operator = entry.until("=").code.strip()
            entry.expect("=")
            if operator in ("+", "-", "*", "/", "%", "&", "|", "^"):
                entry.text.blank(entry.start - 1, entry.start)
                entry = whole
            if name == ("row",) and span.syntax.sets_whole_row:
                return Write("update", (), read_record(entry))
            columns.append(name)
            value, assigned = fragments.assigned_inside(entry)
            items.append(Item(name[-1], together([value, *subscripts])))
            assigns += assigned
            continue
        columns += targets.names()
        entry.expect("=")
        entry.take("row")
        if entry.at(QUERY_START):
            alias = f"row {len(sources)}"
            sources.append(Source(fragments.plain_query(entry), alias, lateral=True))
            items.append(Star((alias,), entry.line))
        else:
            items += fragments.row(entry.unwrapped()).items
    row = Select(tuple(items), tuple(sources), assigns=tuple(assigns))
    row.traits = Trait.MIXES if assigns else 0
    return Write("update", tuple(columns), row)


def _framed(head: Span, parts: dict[str, Span], write: Write) -> Change:
    """The target with the tables joined to it, FROM or USING, WHERE and a limited ORDER BY."""
    (target, *sources), filters = fragments.from_clause(head)
    for keyword in ("from", "using"):
        if keyword in parts:
            more, joins = fragments.from_clause(parts[keyword])
            sources += more
            filters += joins
    filters += fragments.filters(parts.get("on"), "join") + fragments.filters(parts.get("where"))
    keys = parts["order by"].split() if "order by" in parts else []
    order = tuple(fragments.key(key.until("asc|desc"), "order") for key in keys)
    if "limit" in parts:
        filters += order
    if isinstance(write.rows, Select) and write.rows.assigns:
        write.rows.keys = tuple(Key(each, output_first=True, decides_rows=False) for each in order)
    filters += fragments.filters(parts.get("limit"), "order")
    return Change(target, (write,), tuple(sources), filters)


def _update(span: Span) -> Query:
    if span.syntax.upsert_else and (upsert := span.find("else (?=ins)")):
        span.between(*upsert.span()).claim()
        first, second = (
            span.between(span.start, upsert.start()),
            span.between(upsert.end(), span.end),
        )
        return Several((_update(first), read_query(second)))
    parts = span.clauses(
        r"set|from|where|order by|limit"
        + ("|all" if span.syntax.upsert_else and span.code.rstrip().endswith("all") else "")
    )
    if "set" not in parts:
        raise span.between(span.end, span.end).unexpected("SET")
    change = _framed(parts[""], parts, _assignments(parts["set"]))
    change.tests = fragments.tests(parts.get("where"))
    return change


def _delete(span: Span) -> Query:
    span.take("from")
    span.take("only")
    parts = span.clauses(r"from|using(?!\s*\((?!\s*select))|where|order by|limit|all\s*\Z")
    heads = parts[""].split() if "from" in parts or "using" in parts else [parts[""]]
    for head in heads:
        if star := head.at(rf"{IDENTIFIER}(\.\*)"):
            head.text.blank(*star.span(1))
    changes = tuple(_framed(head, parts, Write("delete")) for head in heads)
    return changes[0] if len(changes) == 1 else Several(changes)


def _merge(span: Span) -> Query:
    span.take("into")
    if ignored := span.find(r"else ignore|not atomic continue"):
        span.between(ignored.start(), span.end).claim()
        span.end = ignored.start()
    head = span.until("using")
    span.expect("using")
    first, *branches = span.split(r"when(?= (?:not )?matched\b)") or [span]
    whole_rows = first.find(r"remove duplicates\s*\Z")
    if whole_rows:
        first.between(*whole_rows.span()).claim()
        first.end = whole_rows.start()
    conditions = list(first.matches("on"))
    if not conditions or not (branches or whole_rows):
        raise span.between(span.end, span.end).unexpected("ON and WHEN")
    first.between(*conditions[-1].span()).claim()
    parts = {
        "using": first.between(first.start, conditions[-1].start()),
        "on": first.between(conditions[-1].end(), first.end),
    }
    change = _framed(head, parts, Write("delete"))
    change.writes = tuple(write for each in branches for write in _merge_branch(each, change))
    if whole_rows:  # Redshift replaces the rows that match and adds the others, by position.
        rows = _source_row(change)
        change.writes = (Write("update", rows=rows), Write("insert", rows=rows, sees_target=False))
    return change


def _merge_branch(span: Span, merge: Change) -> list[Write]:
    span.take("(?:not )?matched(?: by (?:target|source))?")
    condition = span.until_outside_case("then")
    guard = fragments.filters(condition) if condition.take("and") else ()
    span.expect("then")
    if span.take(r"do nothing|signal\b[\s\S]*"):
        merge.filters += guard  # It keeps those rows from the branches that follow.
        return []
    if span.take("delete|del"):
        return [Write("delete", filters=guard)]
    parts = span.clauses("delete where|where")
    action = parts[""]
    guard += fragments.filters(parts.get("where"))
    if action.take(r"update (?:set\s*\*|all by name)"):
        write = Write("update", rows=_source_row(merge, action), by_name=True)
    elif action.take("(?:update|upd) set"):
        write = _assignments(action)
    else:
        action.expect("insert|ins")
        if action.take(r"\*|row|all by name"):
            by_name = not span.syntax.insert_row_by_position
            write = Write("insert", rows=_source_row(merge, action), by_name=by_name)
        else:
            group = action.group()
            action.take(r"overriding \w+ value")
            has_values = action.take("values")
            if has_values and action.at(NAME):
                return [Write("insert", (), read_record(action), guard, sees_target=False)]
            cells = action.group() if has_values else None
            columns = () if cells is None else tuple(name[-1:] for name in _names_in(group))
            cells = cells or group
            write = Write("insert", columns, fragments.row(cells) if cells else Select(()))
        write = write._replace(sees_target=False)
    writes = [write._replace(filters=guard)]
    if "delete where" in parts:
        writes.append(Write("delete", filters=guard + fragments.filters(parts["delete where"])))
    return writes


def _source_row(merge: Change, rest: Span | None = None) -> Select:
    """All columns of what a MERGE uses, but for those that an EXCEPT in `rest` lists."""
    source = merge.sources[0]
    own_name = source.rows.name[-1:] if isinstance(source.rows, TableName) else ()
    left_out = _names_in(rest.group()) if rest and rest.take("except") else ()
    without = tuple(name[-1] for name in left_out)
    return Select((Star((source.alias,) if source.alias else own_name, without=without),))
