"""Have sqlglot parse a query or an expression.

It is shown the mask, not the code: its idea of quotes and comments then never differs from ours,
and since every edit keeps the length, positions in its tree are positions in the code.
"""

import logging
import re
from functools import cache

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.parser import Parser
from sqlglot.tokenizer_core import Token, TokenType
from sqlglot.tokens import Tokenizer

from dwlineage.dialects import Dialect
from dwlineage.errors import UnreadableError
from dwlineage.parse.refusals import MAX_TYPE_NESTING, check_query, check_size, check_type_nesting
from dwlineage.parse.span import Span
from dwlineage.parse.syntax import last_resorts, simplified

logging.getLogger("sqlglot").setLevel(logging.CRITICAL)

# sqlglot needs its own grammar for these; every other call stays as it is written.
_SPECIAL_CALLS = {"ARRAY", "STRUCT", "UNNEST", "EXISTS", "ANY", "ALL", "SOME", "TABLE", "INTERVAL"}
_SPECIAL_CALLS |= {
    "COLLATE",
    "AND",
    "OR",
    "XOR",
    "LIKE",
    "ILIKE",
    "RLIKE",
    "CASE",
    "REGEXP",
    "GLOB",
}
_PLAIN_CALLS = {"DECODE", "CEIL", "FLOOR", "INITCAP", "CHR", "NORMALIZE", "DATEPART", "DATE_PART"}
_PLAIN_CALLS |= {"JSON_AGG", "ARRAY_AGG", "JSONB_EXISTS", "IF", "MAX_BY", "MIN_BY", "PERCENTILE"}
_PLAIN_CALLS |= {"JSON_TABLE", "XMLTABLE", "JSON_ARRAYAGG", "JSON_VALUE", "JSON_QUERY"}
_NO_CALLS = {("*", "replace"), (")", "replace"), ("select", "transform"), (")", "filter")}
_QUOTED = re.compile(r'"[_\n]*"')
_SELECT, _L_PAREN, _ARROW = TokenType.SELECT, TokenType.L_PAREN, TokenType.ARROW
_BEFORE_A_RESULT = (TokenType.THEN, TokenType.ELSE)
_AFTER_A_RESULT = (TokenType.WHEN, TokenType.ELSE, TokenType.END)


@cache
def _tools(grammar: str) -> tuple[Tokenizer, Parser, frozenset[str]]:
    dialect = sqlglot.Dialect.get_or_raise(grammar)
    parser = dialect.parser()
    special = (_SPECIAL_CALLS | set(parser.FUNCTION_PARSERS)) - _PLAIN_CALLS
    rewritten = (set(parser.FUNCTIONS) | _PLAIN_CALLS) - special
    return dialect.tokenizer(), parser, frozenset(name.lower() for name in rewritten)


def is_built_in(function: str, dialect: Dialect) -> bool:
    return function in _tools(dialect.grammar)[2]


def _adapt(tokens: list[Token], rewritten: frozenset[str], has_lambdas: bool) -> None:
    previous = before = tokens[0]
    for token in tokens:
        kind = token.token_type
        if kind is _L_PAREN:
            is_keyword = (before.text, previous.text) in _NO_CALLS
            if previous.text in rewritten and not is_keyword:
                previous.text += " "  # a name that sqlglot does not know, so does not rewrite
        elif kind is _SELECT:
            token.comments = [str(token.end + 1)]  # ends up on the node, and gives its position
        elif kind is _ARROW and not has_lambdas:
            token.token_type = TokenType.DARROW
        before, previous = previous, token


def _with_assignments_bracketed(tokens: list[Token]) -> list[Token]:
    """sqlglot reads MySQL's `THEN @v := value` only if the assignment is in parentheses."""

    def bracket(kind: TokenType, beside: Token) -> Token:
        return Token(kind, "", beside.line, beside.col, beside.start, beside.end)

    shown: list[Token] = []
    unclosed = [0]  # for each open CASE or parenthesis
    for token in tokens:
        kind = token.token_type
        if kind is TokenType.COLON_EQ and shown[1:] and shown[-2].token_type in _BEFORE_A_RESULT:
            shown.insert(-1, bracket(_L_PAREN, token))
            unclosed[-1] += 1
        elif kind in _AFTER_A_RESULT:
            shown += [bracket(TokenType.R_PAREN, token) for _ in range(unclosed[-1])]
            unclosed[-1] = 0
        if kind in (TokenType.CASE, _L_PAREN):
            unclosed.append(0)
        elif kind in (TokenType.END, TokenType.R_PAREN) and unclosed[1:]:
            unclosed.pop()
        shown.append(token)
    return shown


def _with_names(code: str, span: Span) -> str:
    """Put quoted names back. Their own quotes are masked out, since they are read by position."""
    quote = span.text.dialect.name_quotes[-1]
    closing = "]" if quote == "[" else quote

    def name(found: re.Match[str]) -> str:
        written = span.text.raw[span.start + found.start() + 1 : span.start + found.end() - 1]
        return quote + written.replace(closing, "\ue002").replace("\\", "\ue003") + closing

    return _QUOTED.sub(name, code) if '"' in code else code


def _parsed(code: str, dialect: Dialect) -> exp.Expr:
    tokenizer, parser, rewritten = _tools(dialect.grammar)
    tokens = tokenizer.tokenize(code)
    if not tokens:
        raise UnreadableError("a query is missing")
    if code.count("(") + code.count("[") > MAX_TYPE_NESTING:
        check_type_nesting(tokens)
    _adapt(tokens, rewritten, has_lambdas=dialect.family in ("hive", "snowflake"))
    if dialect.family == "mysql" and ":=" in code:
        tokens = _with_assignments_bracketed(tokens)
    try:
        tree = parser.parse(tokens, code)[0]
    except (TypeError, AttributeError, IndexError, KeyError, ValueError) as error:
        raise ParseError("sqlglot tripped over a part that is missing") from error
    if tree is None or isinstance(tree, exp.Command):
        raise UnreadableError("this kind of query is not supported")
    return tree


def _explained(error: Exception, span: Span, prefix: str, code: str) -> UnreadableError:
    if not isinstance(error, ParseError) or not error.errors:
        return UnreadableError("syntax error")
    detail = error.errors[0]
    line_start = sum(len(line) + 1 for line in code.split("\n")[: detail["line"] - 1])
    offset = line_start + detail["col"] - len(detail["highlight"]) - len(prefix)
    place = span.between(span.start + min(max(offset, 0), span.end - span.start - 1), span.end)
    near = " ".join(place.written[:40].split())
    return UnreadableError(f"syntax error at line {place.line}, near `{near}`")


def parse(span: Span, prefix: str = "") -> exp.Expr:
    """The tree of `prefix` and the span. Its positions count from the start of the prefix."""
    dialect = span.text.dialect
    check_size(span.code)
    check_query(span)
    code = simplified(span.code, dialect)
    shown = prefix + _with_names(code, span)
    try:
        return _parsed(shown, dialect)
    except SqlglotError as error:
        first = _explained(error, span, prefix, shown)
    for resort in last_resorts():
        if (edited := resort(code)) != code:
            code = edited
            try:
                return _parsed(prefix + _with_names(code, span), dialect)
            except SqlglotError:
                continue
    raise first
