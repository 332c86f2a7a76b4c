"""Where the predicates of a condition stand in the code, which sqlglot's tree does not say."""

import re
from collections.abc import Iterator

from sqlglot import exp

from dwlineage.parse.span import Span
from dwlineage.parse.syntax import as_written
from dwlineage.parse.tree import Tree

_WORD = r"(?<![\w.$#@])(?:{})(?![\w$#])"
_OPENS_CONDITION = re.compile(_WORD.format(r"where|on|having|qualify|by|with"))
_NEXT_CLAUSE = (
    r"where|on|having|qualify|union|intersect|except|minus|limit|offset|fetch|window|into|option"
    r"|returning|for|with|(?:group|order|connect|cluster|distribute|sort)\s+by|start\s+with"
    r"|(?:(?:natural|inner|left|right|full|outer|cross|semi|anti|asof|hash|loop|merge)\s+)*"
    r"(?:join|apply|straight_join)|lateral\s+view"
)
_SIGN = re.compile(r"[(),;\[\]]|" + _WORD.format(rf"and|or|between|case|end|{_NEXT_CLAUSE}"))
_LOOK_BACK = 400  # from a condition's first name or literal to its keyword


def predicates_of(condition: exp.Expr, tree: Tree) -> list[tuple[exp.Expr, str, int]]:
    """The parts that AND joins, each with its text and line."""
    while isinstance(condition, (exp.Where, exp.Having, exp.Qualify)):
        condition = condition.this
    is_of_table = isinstance(
        condition.parent, exp.Table
    )  # as a time or a sample is: no ON leads it
    return list(_predicates(condition, None if is_of_table else _start_of(condition, tree), tree))


def clause_of(condition: exp.Expr) -> str:
    """The join or the late clause that holds a condition. Empty for any other."""
    if isinstance(condition, (exp.Having, exp.Qualify)):
        return condition.key.upper()
    join = condition.parent
    if not isinstance(join, exp.Join):
        return ""
    joined = join.this
    parts = joined.parts if isinstance(joined, exp.Table) else ()
    name = ".".join(each.name.rstrip() for each in parts)
    kind = join.kind if join.kind in ("SEMI", "ANTI") else ""
    words = filter(None, (join.side, kind, "JOIN", name, joined.alias.rstrip()))
    return as_written(" ".join(words))


def _predicates(
    condition: exp.Expr, code: Span | None, tree: Tree
) -> Iterator[tuple[exp.Expr, str, int]]:
    nodes = list(condition.flatten(unnest=False)) if type(condition) is exp.And else [condition]
    spans = _cut_at_and(code) if code else []
    if len(spans) != len(nodes):
        yield from ((node, *tree.place(node)) for node in nodes)
        return
    for node, span in zip(nodes, spans, strict=True):
        if type(node) is exp.Paren and type(inner := _unwrapped(node)) is exp.And:
            yield from _predicates(inner, span.unwrapped(), tree)
        else:
            yield node, _without_comments(span), span.line


def _unwrapped(node: exp.Expr) -> exp.Expr:
    while type(node) is exp.Paren:
        node = node.this
    return node


def _without_comments(span: Span) -> str:
    """On one line, a comment would seem to hide the rest of the predicate."""
    written = span.written
    if "--" not in written and "/*" not in written:
        return written
    masked = span.trimmed().code
    return "".join(it if it.isspace() else own for own, it in zip(written, masked, strict=True))


def text_of(node: exp.Expr, tree: Tree) -> tuple[str, int]:
    """As `Tree.place`, but much cheaper for a plain name."""
    if type(node) is exp.Column:
        first, last = node.parts[0], node.parts[-1]
        start, end = first.meta_get("start"), last.meta_get("end")
        if start is not None and end is not None:
            span = tree.code_from(first)
            span.end = span.start + end - start + 1
            return span.written, span.line
    return tree.place(node)


def _start_of(node: exp.Expr, tree: Tree) -> Span | None:
    """The code from the start of a condition on."""
    first = next((each for each in node.dfs() if each.meta_get("start") is not None), None)
    if first is None:
        return None
    span, position = tree.span, tree.code_from(first).start
    earliest = max(span.start, position - _LOOK_BACK)
    keywords = list(_OPENS_CONDITION.finditer(span.text.mask, earliest, position))
    if keywords:
        return span.between(keywords[-1].end(), span.end)
    return span.copy() if earliest == span.start else None


def _cut_at_and(code: Span) -> list[Span]:
    """Up to the end of the clause. AND binds more tightly than OR, so an OR leaves it whole."""
    parts, start, end = [], code.start, code.end
    depth, in_between, has_or = 0, False, False
    for found in _SIGN.finditer(code.text.mask, start, end):
        sign = found[0]
        if sign in ("(", "[", "case"):
            depth += 1
        elif depth:
            depth -= sign in (")", "]", "end")
        elif sign == "between":
            in_between = True
        elif sign == "or":
            has_or = True
        elif sign == "and" and in_between:
            in_between = False
        elif sign == "and":
            parts.append(code.between(start, found.start()))
            start = found.end()
        elif not sign.isalpha() or not code.is_name_at(found.start()):
            end = found.start()
            break
    return [code.between(code.start, end)] if has_or else [*parts, code.between(start, end)]
