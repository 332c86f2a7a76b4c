"""Parse the parts of a statement that our own grammars cut out."""

import re

from sqlglot import exp

from dwlineage.dialects import string_literal
from dwlineage.dialects.lakes import lake_name
from dwlineage.errors import UnreadableError
from dwlineage.model import (
    BARE,
    ONE_CONSTANT,
    Argument,
    Check,
    Expression,
    FilterRole,
    Item,
    Name,
    Predicate,
    Query,
    Reference,
    Select,
    Source,
    Star,
    Test,
    Variable,
)
from dwlineage.parse.assignments import assignments_in
from dwlineage.parse.constants import tests_in
from dwlineage.parse.queries import Lowering
from dwlineage.parse.sources import FILE_FORMATS, Sources, whole_name
from dwlineage.parse.span import IDENTIFIER, NAME, STRING, Span
from dwlineage.parse.tree import UNNAMED

_COMPARED_CONSTANT = re.compile(r"=\s*['\d]|\bin\s*\(")
_CONSTANT = re.compile(rf"\s*(?:({STRING})|-?[\d.]+|null|true|false|default)\s*")
_VARIABLE = re.compile(r"\s*(@\w+)\s*", re.ASCII)
_COLUMN = re.compile(r"\s*([a-z]\w*)\.(?!nextval|currval)([a-z]\w*)\s*", re.ASCII)

_AT_PATH = rf'(?:{"|".join(FILE_FORMATS)})\.("_*")'  # Spark's delta.`/a/path`


def plain_query(span: Span) -> Query:
    return select_list(span, "select * from " if span.take("table") else "")


def select_list(span: Span, prefix: str = "select ") -> Query:
    """Expressions, which PL/pgSQL lets a FROM follow."""
    with Lowering(span, prefix) as lowering:
        return lowering.query(lowering.tree)


def select_items(span: Span) -> tuple[Item | Star, ...]:
    """A select list that stands by itself."""
    select = select_list(span)
    if not isinstance(select, Select) or select.sources:
        raise span.unexpected("a list of columns")
    return select.items


def without_directions(span: Span) -> Span:
    """Take ASC, DESC and NULLS FIRST out of a list of keys."""
    for found in list(span.matches("asc|desc|nulls (?:first|last)")):
        span.text.blank(*found.span())
    return span


def _expression_of(span: Span) -> tuple[Lowering, exp.Expr]:
    if not span:
        raise span.unexpected("an expression")
    lowering = Lowering(span, "select 1 where ")
    clause = lowering.tree.args.get("where")
    if clause is None:
        raise UnreadableError(f"expected an expression at line {span.line}")
    return lowering, clause.this


def value(span: Span) -> Expression:
    written = span.written
    constant = _CONSTANT.fullmatch(span.code)
    holds_names = "sql:" in written or (span.text.is_dynamic and "${" in written)
    if constant and not holds_names:
        span.claim()
        text = span.copy().string() if constant[1] else written
        quoted = string_literal(text or "")
        literal = quoted if constant[1] else None if written.lower() == "default" else written
        is_text = constant[1] or written[-1].isdigit()
        return Expression(
            (), ONE_CONSTANT, (), written, span.line, text if is_text else None, literal
        )
    if "@" in span.text.dialect.sigils and (variable := _VARIABLE.fullmatch(span.code)):
        span.claim()
        return reference((variable[1],), span.line)._replace(text=written)
    if column := _COLUMN.fullmatch(span.code):
        span.claim()
        return reference(column.groups(), span.line)._replace(text=written)
    lowering, node = _expression_of(span)
    with lowering:
        return lowering.with_formula(node, (written, span.line))


def filters(span: Span | None, role: FilterRole = "where") -> tuple[Expression, ...]:
    if not span or span.take(f"current of {NAME}"):
        return ()
    lowering, node = _expression_of(span)
    with lowering:
        return lowering.filters(node, role=role)


def key(span: Span, role: FilterRole) -> Expression:
    """A value that decides rows by itself, with no comparison around it."""
    found = value(span)
    return found._replace(predicate=Predicate(role, found.text, found.line))


def assigned_inside(span: Span) -> tuple[Expression, tuple[Item, ...]]:
    """A value, and the variables that MySQL's `@v := value` assigns inside it."""
    if not (span.syntax.inline_assignments and ":=" in span.code):
        return value(span), ()
    lowering, node = _expression_of(span)
    with lowering:
        place = span.written, span.line
        return lowering.value(node, place), tuple(assignments_in(node, place, lowering))


def check(span: Span) -> Check:
    if _CONSTANT.fullmatch(span.code):
        return Check((), value(span).tally)
    lowering, node = _expression_of(span)
    with lowering:
        return Check(lowering.filters(node, role="control"), lowering.operand(node).tally)


def tests(span: Span | None) -> tuple[Test, ...]:
    if not span or span.at("current of") or not _COMPARED_CONSTANT.search(span.code):
        return ()
    lowering, node = _expression_of(span)
    return tests_in(node, lowering)


def from_clause(span: Span) -> tuple[tuple[Source, ...], tuple[Expression, ...]]:
    with Lowering(span, "select 1 from ") as lowering:
        reader = Sources(lowering)
        sources = tuple(reader.of_select(lowering.tree))
        return sources, lowering.filters(*reader.conditions, role="join")


def row(span: Span) -> Select:
    """The values of one row, in which `r.*` stands for a record's."""
    items: list[Item | Star] = []
    for entry in span.split():
        if entry.code.rstrip().endswith("*"):
            if not entry.at(rf"\(?\s*{NAME}\s*\)?\s*\.\s*\*"):  # as in (f(x)).*
                listed = select_list(span)
                if isinstance(listed, Select):
                    return listed
            entry.take(r"\(")
            items.append(Star(entry.name(), entry.line))
        else:
            items.append(Item(UNNAMED, value(entry)))
    return Select(tuple(items))


def scalar(expression: Expression) -> Select:
    return Select((Item(UNNAMED, expression),))


def reference(name: Name, line: int) -> Expression:
    return Expression(
        (Reference(name),),
        BARE,
        (),
        ".".join(name),
        line,
        Variable(name),
    )


def arguments(span: Span | None) -> tuple[Argument, ...]:
    found = []
    for entry in span.split() if span else ():
        name = None
        if entry.at(rf"{IDENTIFIER}\s*(?:=>|:=)") or (
            entry.syntax.equals_assigns and entry.at(r"@\w+\s*=")
        ):
            name = entry.name()[0]
            entry.take("=>|:=|=")
        entry.take("(?:in )?out|inout|in|variadic")
        given = value(entry.until("out|output"))
        found.append(Argument(given, name, is_output=bool(entry)))
    return tuple(found)


def table_name(span: Span) -> Name:
    if span.syntax.quoted_table_paths and (quoted := span.at(_AT_PATH)):
        path = span.text.quoted_name(*quoted.span(1))
        if "/" in path:
            span.name()
            return lake_name(path)
    if span.syntax.dashed_projects and (dashed := span.take(r"\w+(?:-\w+)+\.")):
        return (dashed[0].strip().rstrip("."), *span.name())
    name = span.name()
    if span.syntax.links and (name[-1].endswith("@") or span.take(r'@(?=")')):
        name = (*name[:-1], f"{name[-1].rstrip('@')}@{span.name()[0]}")
    elif span.syntax.links and span.at(r"@\w+"):
        name = (*name[:-1], name[-1] + span.name()[0])
    return whole_name(name, span.syntax)
