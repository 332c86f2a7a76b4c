"""CREATE of a function, procedure, package, macro, trigger, rule or event, outside T-SQL."""

from typing import Protocol

from dwlineage.errors import UnreadableError
from dwlineage.model import (
    Action,
    Attach,
    Block,
    Change,
    Check,
    Create,
    Dynamic,
    Node,
    Package,
    Return,
    Routine,
    Run,
    Step,
)
from dwlineage.parse import fragments
from dwlineage.parse.changes import QUERY_START, read_query
from dwlineage.parse.constraints import events_in, events_replaced
from dwlineage.parse.sessions import search_path
from dwlineage.parse.signatures import read_parameters, read_result
from dwlineage.parse.span import IDENTIFIER, NAME, Span, Text
from dwlineage.parse.steps import condition, failed, if_then, known, skipped, statement_at, steps
from dwlineage.parse.variables import value_of
from dwlineage.parse.walking import steps_in

_KINDS = "function|procedure|package body|package|type body|trigger|macro|rule"
_MODIFIERS = (
    r"or replace|or alter|(?:non)?editionable|secure|temp|temporary|constraint|aggregate"
    r"|table(?= function (?!as\b)[^\s(])|external"
    r"|definer\s*=\s*\S+(?:\s*\(\s*\))?"
)
# What the server runs on a schedule, if the statement gives it a body.
_JOBS = r"event(?! (?:trigger|table)\b)(?=[^;]*?\bdo\b)|task(?=[^;]*?(?<!execute.)\bas\b)"
_JOBS += r"|alert(?=[^;]*?\b(?:then|modify action)\b)"
_JOB_BODIES = {"event": "do", "task": "(?<!execute.)as", "alert": "then|modify action"}
ROUTINE_START = (
    rf"(?:create|replace|define|alter module (?P<module>{NAME}) (?:publish|add)"
    r"|alter(?=(?: definer\S*)? (?:event|task|alert)\b))"
    rf"(?: (?:{_MODIFIERS}))* (?P<kind>{_KINDS}|{_JOBS})"
)

NESTED_START = (
    "(?:(?:static|member|constructor|overriding|map|order|final) )*(?P<kind>procedure|function)"
)

_BODY_WORDS = (
    r"begin|declare|(?<!\bon.)return(?!s)|select|sel|insert|update|delete|replace|merge"
    r"|(?<!character.)set(?! option\b)|call|with|if|while|loop|signal|values|"
    r"truncate|create|drop|alter|rename|repeat|case|\w+\s*:(?![=:])"
)
_READ_LANGUAGES = ("sql", "plpgsql", "plvsql")


class BodyReader(Protocol):
    """The grammar of blocks, which reads the body of a routine."""

    span: Span

    def inside(self, span: Span) -> "BodyReader": ...

    def script(self) -> list[Node]: ...

    def node(self) -> list[Node]: ...

    def block(self, label: str | None = None, has_section: bool = False) -> list[Node]: ...


def read_routine(reader: BodyReader) -> list[Node]:
    span = reader.span
    opening = span.copy()
    found = span.take(ROUTINE_START) or span.take(NESTED_START)
    kind = " ".join(found["kind"].split()) if found else ""
    module = (
        span.between(*found.span("module")).name()
        if found and found.groupdict().get("module")
        else ()
    )
    span.take("if (?:not )?exists")
    routine = Routine((*module[-1:], *span.name()), Block([]), is_function=kind == "function")
    if kind in ("package", "package body", "type body"):
        return _package(reader, opening, routine)
    if kind in ("trigger", "rule"):
        return _trigger(reader, opening, routine, kind)
    if kind in _JOB_BODIES:
        return _job(reader, opening, routine, _JOB_BODIES[kind])
    read_parameters(span.group(), routine)
    routine.queries_are_results = span.syntax.queries_are_results
    if kind == "macro" and span.syntax.routine_body == "string":  # Hive's is one expression.
        return _expression(opening, span, routine)
    if span.syntax.routine_body == "string":
        return _quoted_routine(reader, opening, routine)
    if span.syntax.routine_body == "declarations":
        return _oracle_routine(reader, opening, routine)
    header = span.until(f"as(?! locator\\b)|;|{_BODY_WORDS}")
    read_result(header, routine)
    if language := header.find(r"language (?!sql\b)(\w+)|(external) name"):
        span.statement()
        return _not_read(opening, span, routine, f"it is written in {language[1] or 'C or Java'}")
    if not span.take("as"):
        return _with_body(reader, opening, routine)
    return (
        _macro(reader, opening, routine) if kind == "macro" else _expression(opening, span, routine)
    )


def read_inline_routines(reader: BodyReader) -> list[Node]:
    """Take Oracle's WITH FUNCTION, and the semicolons in it, out of the statement that is next."""
    span = reader.span
    found = span.at(r"[^;]*?\b(with) (?=(?:function|procedure) (?!as\b))")
    if not found:
        return []
    start, span.start = span.start, found.end()
    nodes: list[Node] = []
    while span.at(NESTED_START):
        first = span.start
        nodes += read_routine(reader)
        reads_tables = next(span.between(first, span.start).matches("select", anywhere=True), None)
        if reads_tables and isinstance(header := nodes[-1], Step):
            header.statement.doubt("it is not told apart from other functions of the same name")
    span.text.blank(found.start(1) if span.at("select") else found.end(), span.start)
    span.start = start
    return nodes


def _defined(opening: Span, end: int, action: Action) -> list[Node]:
    header = opening.between(opening.start, end)
    return [Step(statement_at(header), action, opening.text.dialect.name)]


def _not_read(
    opening: Span, span: Span, routine: Routine, reason: str, is_foreign: bool = True
) -> list[Node]:
    routine.readable = False
    whole = opening.between(opening.start, span.start)
    is_function = opening.at(r"[^(]*\bfunction")
    if is_foreign and is_function and span.syntax.foreign_functions_are_pure:
        statement = statement_at(whole)
        statement.status = "skipped"  # Its arguments feed its result, and it can do no more.
        return [Step(statement, routine, span.text.dialect.name)]
    [step] = failed(whole, f"{'.'.join(routine.name)} is not read: {reason}")
    if isinstance(step, Step):
        step.action = routine
    return [step]


def _with_body(reader: BodyReader, opening: Span, routine: Routine) -> list[Node]:
    """The body is the next statement, which is mostly a block."""
    end = reader.span.start
    routine.body.body = reader.inside(reader.span).node()
    return _defined(opening, end, routine)


def _job(reader: BodyReader, opening: Span, routine: Routine, body_word: str) -> list[Node]:
    """An event, task or alert. Only an alert's header holds a test that may read tables."""
    span = reader.span
    header = span.until(body_word)
    span.expect(body_word)
    nodes = _with_body(reader, opening, routine)
    header.until(r"if(?=\s*\()")
    if header.take("if"):
        routine.body.body = if_then(condition(header), routine.body.body)
    return nodes


def _macro(reader: BodyReader, opening: Span, routine: Routine) -> list[Node]:
    end = reader.span.start
    body = reader.span.group()
    if body is None:
        raise reader.span.unexpected("a body in parentheses")
    routine.parameters = tuple(each._replace(name=f":{each.name}") for each in routine.parameters)
    routine.body.body = reader.inside(body).script()
    return _defined(opening, end, routine)


def _returned(body: Span) -> list[Node]:
    return steps(
        body, lambda code: [Return(read_query(code) if code.at(QUERY_START) else value_of(code))]
    )


def _expression(opening: Span, span: Span, routine: Routine) -> list[Node]:
    end = span.start
    routine.returns_rows |= bool(opening.at(r"create (?:or replace )?table"))
    routine.body.body = _returned(span.statement().until(r"options(?=\s*\()"))
    return _defined(opening, end, routine)


def _quoted_routine(reader: BodyReader, opening: Span, routine: Routine) -> list[Node]:
    span = reader.span
    header = span.until(r"(?<!execute.)as|;|begin atomic|return(?!s)")
    read_result(header, routine)
    if span.take("return"):
        return _expression(opening, span, routine)
    routine.queries_are_results = bool(span.at("begin atomic"))
    if not span.take("as") and not routine.queries_are_results:
        span.statement()
        return _not_read(opening, span, routine, "it has no body in SQL")
    if not span.at("'"):
        if span.at("begin|declare"):
            nodes = _with_body(reader, opening, routine)
            _skip_if_null(routine, (header,))
            return nodes
        span.statement()
        return _not_read(
            opening, span, routine, "its body is not in quotes that close", is_foreign=False
        )
    end = span.start
    body = span.quoted_code()
    options = (header, span.statement())
    is_external = opening.at(r"[^(]*\bexternal function")
    language = "another service" if is_external else span.syntax.default_language
    for each in options:
        if found := each.find(r"language\s*"):
            named = each.between(found.end(), each.end)
            language = (named.string() or named.name()[-1]).lower().strip('"')
        if found := each.find(r"set search_path\s*(?:to|=)"):
            listed = each.between(found.end(), each.end)
            schemas = listed.take(rf"(?:{IDENTIFIER}|'_*')(?:\s*,\s*(?:{IDENTIFIER}|'_*'))*")
            routine.path = search_path(each.between(*schemas.span())) if schemas else None
    if body is not None and language == "javascript" and not routine.is_function:
        return _javascript(opening, end, span, body, routine)
    if body is None or language not in _READ_LANGUAGES:
        return _not_read(opening, span, routine, f"it is written in {language}")
    is_block = body.at(r"begin|declare|<<|#") or language != "sql"
    if span.syntax.function_is_expression and not is_block and opening.at(r"[^(]*\bfunction"):
        routine.body.body = _returned(body.statement())
    else:
        while option := body.take(r"#\w+ (\w+)"):
            routine.variables_first |= option[1] == "use_variable"
        routine.queries_are_results = not is_block
        routine.body.body = reader.inside(body).script()
        _skip_if_null(routine, options)
    return _defined(opening, end, routine)


def _skip_if_null(routine: Routine, options: tuple[Span, ...]) -> None:
    """A STRICT function does not run, and so writes nothing, if an argument is NULL."""
    strict = next((it for it in options if it.find("strict|returns null on null input")), None)
    queries = (it.action.query for it in steps_in([routine.body]) if isinstance(it.action, Run))
    if strict and any(isinstance(each, (Change, Dynamic)) for each in queries):
        taken = (at for at, each in enumerate(routine.parameters, 1) if each.takes)
        if test := " and ".join(f"${at} is not null" for at in taken):
            code = Text(test, strict.text.dialect, strict.text.file, strict.line).whole()
            routine.body.body = if_then(condition(code), routine.body.body)


def _javascript(opening: Span, end: int, span: Span, body: Span, routine: Routine) -> list[Node]:
    from dwlineage.parse.javascript import read_javascript  # Most loads are spared tree-sitter.

    try:
        routine.body.body = read_javascript(body, [each.name for each in routine.parameters])
    except UnreadableError as error:
        return _not_read(opening, span, routine, str(error))
    return _defined(opening, end, routine)


def _oracle_routine(reader: BodyReader, opening: Span, routine: Routine) -> list[Node]:
    span = reader.span
    if span.at("wrapped"):
        return _wrapped(opening, span, routine)
    header = span.until("is|as|;")
    read_result(header, routine)
    if not span.take("is|as"):
        span.take(";")
        return skipped(opening.between(opening.start, header.end))  # only announced
    if language := span.take(r"language (\w+)|(external)"):
        span.statement()
        return _not_read(opening, span, routine, f"it is written in {language[1] or 'C'}")
    return _with_declarations(reader, opening, routine)


def _with_declarations(reader: BodyReader, opening: Span, routine: Routine) -> list[Node]:
    end = reader.span.start
    routine.body.body = reader.inside(reader.span).block(has_section=True)
    return _defined(opening, end, routine)


def _wrapped(opening: Span, span: Span, routine: Routine) -> list[Node]:
    span.start = span.end
    return _not_read(opening, span, routine, "its code is wrapped")


def _package(reader: BodyReader, opening: Span, routine: Routine) -> list[Node]:
    span = reader.span
    if span.at("wrapped"):
        return _wrapped(opening, span, routine)
    span.until("is|as")
    span.expect("is|as")
    end = span.start
    [block] = reader.inside(span).block(has_section=True)
    if not isinstance(block, Block):
        raise UnreadableError("expected the package's declarations")
    return _defined(opening, end, Package(routine.name, block))


def _trigger(reader: BodyReader, opening: Span, routine: Routine, kind: str) -> list[Node]:
    span = reader.span
    event = span.until("to" if kind == "rule" else "on")
    span.skip()
    table = fragments.table_name(span)
    routine.events, routine.instead_of = events_in(event), events_replaced(event)
    if kind == "rule":
        if not span.at("where") and span.find("do instead"):
            routine.instead_of = events_in(event)
        when = span.until("do")
        when.take("where")
        replaces = bool(span.at("do instead"))
        span.expect("do(?: instead| also)?")
        if event.find("select"):
            return steps(
                span.statement(),
                lambda code: [Create(table, "view", query=read_query(code))],
                whole=opening.between(opening.start, span.start),
            )
        header = span.between(span.start, span.start)
    else:
        header = span.until(
            rf"execute|compound|;|(?<!when.)(?<!when)\((?=\s*(?:insert|ins|update|delete)\b)|{_BODY_WORDS}"
        )
        when, replaces = header.copy(), False
        when.until("when")
        when.take("when")
    test = condition(when)
    renamed = header.matches(
        rf"(?:new|old)(?:_table| table| row)?(?: as)? (?!new\b|old\b|for\b|as\b)({IDENTIFIER})"
    )
    routine.row_aliases = ("new", "old", *(found[1] for found in renamed))
    routine.trigger_table = table
    if span.take("execute (?:function|procedure)"):
        attach = Attach(table, span.name(), routine.row_aliases, routine.instead_of)
        given = span.group()
        attach.arguments = tuple(it.string() or it.written for it in given.split()) if given else ()
        attach.events = routine.events
        attach.may_drop_rows = bool(event.find("before|instead"))
        attach.when = next((it.action for it in test if isinstance(it.action, Check)), None)
        unread = [step for step in test if step.action is None]
        return [*_defined(opening, span.statement().end, attach), *unread]
    if span.at("nothing") and not (test and replaces):
        return skipped(opening.between(opening.start, span.statement().end))
    nodes = _trigger_body(reader, opening, routine)
    if test and replaces:
        routine.body.body += known(when, [Return(None)], listed=False)  # The row is kept out.
    routine.body.body = if_then(test, routine.body.body)
    routine.replaces_change = replaces
    return nodes


def _trigger_body(reader: BodyReader, opening: Span, routine: Routine) -> list[Node]:
    span = reader.span
    if span.at("nothing"):
        return _defined(opening, span.statement().end, routine)
    if span.take("compound trigger"):
        return _with_declarations(reader, opening, routine)
    read = _macro if span.at(r"\(") else _with_body
    return read(reader, opening, routine)
