"""A query as a statement, whose rows may go INTO variables, a new table or a file."""

from dwlineage.functions import AGGREGATES
from dwlineage.model import (
    ELEMENT,
    Action,
    Change,
    Create,
    Empty,
    Item,
    Name,
    Query,
    Run,
    Select,
    Source,
    TableName,
    With,
    Write,
)
from dwlineage.parse import transfers
from dwlineage.parse.calls import INTO, read_variables
from dwlineage.parse.changes import read_query
from dwlineage.parse.span import Span, Text
from dwlineage.parse.walking import queries_in

_NO_ROWS = r"select top\s*\(?\s*0|(?:where (?:1\s*=\s*[02]|0\s*=\s*1|false)|limit 0)\s*\Z"


def gives_no_rows(span: Span) -> bool:
    """Is it a query that only lends its columns to a new table?"""
    return bool(span.find(_NO_ROWS)) and not span.find("union|except|minus")


def lift_into(span: Span) -> tuple[tuple[Name, ...], Span] | None:
    """Take out INTO with its list. Gives the names, and the code from the word after INTO."""
    if "into" not in span.code:
        return None
    for found in span.matches(
        r"(?:insert|(?<!from.)ins|merge|replace)(?: (?:ignore|overwrite|all|first|delayed"
        r"|once|with schema evolution|\w+_priority))*"
        rf"(?: top\s*\([@\w]+\)(?: percent)?)? into|{INTO}"
    ):
        if not found[0].startswith(("into", "bulk")):
            if span.syntax.output_clause or span.find("returning|return") is None:
                return None
            continue
        if span.syntax.output_clause and span.between(span.start, found.start()).find("output"):
            return None
        rest = span.between(found.end(), span.end)
        original = Text(span.text.raw, span.text.dialect, "", span.text.line, masked=span.text.mask)
        after = Span(original, found.end(), span.end)
        if rest.take("outfile|dumpfile"):
            rest.until("from")
            names: tuple[Name, ...] = ()
        else:
            rest.take("strict|existing(?= table)")
            rest.take(
                "(?:(?:local |global )?temp(?:orary)? |unlogged )?(?:table )?(?!from\\b)"
                '(?=[\\w"#@:])'
            )
            names = read_variables(rest)[0]
        span.text.blank(found.start(), rest.start)
        return names, after
    return None


def _lift_assignments(span: Span) -> tuple[Name, ...]:
    """SELECT @a = x, @b = y"""
    head = span.copy()
    head.until("select")
    if not head.take(r"select(?: distinct| top\s*(?:\([^()]*\)|\d+))*(?=\s*@)"):
        return ()
    operator = r"([-+*/])?=" if span.syntax.equals_assigns else "():="
    entries = head.until("from|where").split()
    found = [entry.at(rf"(@\w+)\s*{operator}") for entry in entries]
    if not all(found):
        return ()
    for each in filter(None, found):
        span.text.blank(each.end() - 1 if each[2] else each.start(), each.end())
    return tuple((each[1],) for each in found if each)


def _carry_on(query: Query, assigned: tuple[Name, ...]) -> None:
    """In `SELECT @a = x, @b = @b + @a` an entry sees what was assigned before it."""
    if isinstance(query, With):
        _carry_on(query.query, assigned)
    elif isinstance(query, Select):
        values = [item.value for item in query.items if isinstance(item, Item)]
        read = {each.name for value in values for each in value.references}
        pairs = zip(assigned, values, strict=False)
        query.assigns = tuple(Item(name[0], value) for name, value in pairs if name in read)


def read_query_statement(span: Span, procedural: bool) -> list[Action]:
    assigned = _lift_assignments(span) if "@" in span.code and span.at("select|with") else ()
    is_multi_insert = span.at("insert (?:overwrite )?(?:all|first|when)|from")
    into = None if is_multi_insert else lift_into(span)
    query = read_query(span)
    if assigned and span.syntax.equals_assigns:
        _carry_on(query, assigned)
    if into is None:
        return [_run(query, assigned, span)]
    names, after = into
    if after.take("outfile|dumpfile"):
        return [Run(transfers.exported(query, after))]
    if after.at("existing table"):
        return [
            Run(
                Change(
                    Source(TableName(names[0])), (Write("insert", rows=query, sees_target=False),)
                )
            )
        ]
    temporary = bool(after.at(r"(?:local |global )?temp(?:orary)? (?!from\b)"))
    creates = span.syntax.select_into_creates
    makes_table = creates == "always" or (creates == "outside routines" and not procedural)
    if makes_table or temporary or after.at(r"table|#\w+"):
        create = Create(names[0], "table", temporary, query=query)
        is_empty = (temporary or names[0][-1][0] == "#") and gives_no_rows(span)
        return [create, Empty((create.name,), drops=False)] if is_empty else [create]
    return [_run(query, names, span)]


def _run(query: Query, into: tuple[Name, ...], span: Span) -> Run:
    keeps = bool(into) and span.text.dialect.meaning.no_row_keeps_values and _may_be_empty(query)
    has_assignments = span.syntax.inline_assignments and ":=" in span.code
    selects = (each for each in queries_in(query) if isinstance(each, Select))
    carried = (
        {(it.name, ELEMENT): None for each in selects for it in each.assigns}
        if has_assignments
        else {}
    )
    return Run(query, into, keeps=keeps, carries=tuple(carried))


def _may_be_empty(query: Query) -> bool:
    if isinstance(query, With):
        return _may_be_empty(query.query)
    if not isinstance(query, Select):
        return True
    functions = (it.value.tally.functions for it in query.items if isinstance(it, Item))
    is_one_total = not query.keys and any(not AGGREGATES.isdisjoint(each) for each in functions)
    return bool(query.late_filters or ((query.sources or query.filters) and not is_one_total))
