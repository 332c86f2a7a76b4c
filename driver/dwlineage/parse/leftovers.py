"""Find the names and clauses of a statement that neither reach the model nor are claimed."""

import re
from collections.abc import Iterator, Sequence

from sqlglot import exp
from sqlglot.tokenizer_core import Token

from dwlineage.dialects import words
from dwlineage.model import Action, Return, Run
from dwlineage.parse.span import ANY_NAME, NAME, Text
from dwlineage.wording import abridged

_MOST_NAMED = 5

# The parts of each node that lowering reads, or that say nothing of where data comes from.
_ROW_ORDER = "with_ order limit offset distribute sort cluster locks options for_"
_SOURCE = "this alias joins laterals pivots sample"
_SET_OPERATION = words(f"{_ROW_ORDER} this expression distinct by_name")
_KNOWN_PARTS: dict[type[exp.Expr], frozenset[str]] = {
    exp.Select: words(
        f"{_ROW_ORDER} kind expressions hint distinct operation_modifiers from_ joins laterals"
        " pivots exclude connect where group having qualify windows sample"
    ),
    exp.Union: _SET_OPERATION,
    exp.Except: _SET_OPERATION,
    exp.Intersect: _SET_OPERATION,
    exp.Subquery: words(f"{_ROW_ORDER} {_SOURCE}"),
    exp.Table: words(
        f"{_SOURCE} db catalog rows_from ordinality only hints partition version when changes"
        " format pattern"
    ),
    exp.Join: words("this on using side kind method hint directed match_condition pivots"),
    exp.Pivot: words(
        "alias expressions fields unpivot include_nulls default_on_null columns"
        " identify_pivot_strings prefixed_pivot_columns pivot_column_naming value_columns_first"
    ),
    exp.Star: words("except_ replace rename"),
    exp.With: words("expressions recursive search cycle"),
}
_CLAUSE_NAMES = {"match": "MATCH_RECOGNIZE", "udfs": "WITH FUNCTION"}
# The names inside these are no data.
_NO_DATA = (exp.DataType, exp.NextValueFor, exp.Lock, exp.Partition)
_NO_DATA_PARTS = words("hint hints options for_ format distribute sort cluster")
# Words of sqlglot's grammar that its tokenizer takes for names.
_KEYWORDS = words(
    """absent aggregate at both breadth bucket by changes columns connect_by_root current cycle
    day defined delimited depth directed exclude extend fields file_format following groups ignore
    include include_nulls information key keys last leading lines local locked matched
    materialized max min name next no normalized nowait nulls of only others out passing path
    pattern placing preceding prior repeatable respect safe search seed serde skip start sysdate
    system system_time terminated ties time to trailing unbounded value within without xml zone"""
)

_WORD = re.compile(r"[^\W\d]\w*")
# In REVOKE SELECT ON t FROM u, the ON comes first.
_QUERY = r"select\s(?:\s*distinct\s+on\b)?(?:(?!\bon\b)[^;]){1,2000}?\bfrom\b"
_CHANGE = (
    r"(?:insert|merge)\s+(?:into|overwrite)\b|(?<!revoke.)delete\s+from\b"
    rf"|update\s+{NAME}\s+(?:(?!on\b)\w+\s+){{0,2}}set\b|call\s+{NAME}\s*\("
)
_QUERY_OR_CHANGE = re.compile(rf"(?<![\w$#@.])(?:{_QUERY}|{_CHANGE})")


def mark_of(node: exp.Expr) -> int:
    """What tells one name of a tree from another. A copy of a node has the same position."""
    return node.meta_get("start") or id(node)


def _start(node: exp.Expr) -> int | None:
    return min(filter(None, (part.meta_get("start") for part in node.walk())), default=None)


def _is_claimed(node: exp.Expr | None) -> bool:
    while node is not None:
        if isinstance(node, _NO_DATA) or node.arg_key in _NO_DATA_PARTS:
            return True
        node = node.parent
    return False


def leftovers_in(
    nodes: list[exp.Expr], names: list[Token], read: set[int]
) -> Iterator[tuple[str | None, int | None]]:
    """What lowering has left of a tree's nodes, and where. `read` marks the names that it took."""
    unplaced = {token.start: token for token in names if token.start not in read}
    for node in nodes:
        kind = type(node)
        if kind in _KNOWN_PARTS:
            for part, value in node.args.items():
                if value and part not in _KNOWN_PARTS[kind]:
                    first = value[0] if isinstance(value, list) else value
                    clause = _CLAUSE_NAMES.get(part, part.strip("_").upper())
                    start = _start(first if isinstance(first, exp.Expr) else node)
                    yield f"the clause {clause}", start
        elif kind is exp.Identifier and (mark := mark_of(node)) not in read:
            unplaced.pop(mark, None)
            if not _is_claimed(node):
                start = node.meta_get("start")
                yield None if start else f"`{node.name.strip()}`", start
    # What remains is in no node that knows its position, or sqlglot has dropped it.
    unknown = [token for token in unplaced.values() if token.text not in _KEYWORDS]
    if unknown:
        kept = {word for node in nodes for word in _words_of(node)}
        yield from ((None, token.start) for token in unknown if token.text not in kept)


def _words_of(node: exp.Expr) -> Iterator[str]:
    for value in node.args.values():
        if isinstance(value, str):
            yield from _WORD.findall(value.lower())


def _moves_data(action: Action) -> bool:
    return isinstance(action, (Run, Return))


def leftovers_of(text: Text, actions: Sequence[Action]) -> str | None:
    """Why a statement that has been read is only partly understood, if it is.

    Definitions, and statements that move no data, may step over anything but a query or a change.
    """
    moves_data = any(map(_moves_data, actions))
    wanted, done = ANY_NAME if moves_data else _QUERY_OR_CHANGE, 0
    for start, end in [*sorted(text.read), (len(text.mask), 0)]:
        if start > done and (found := wanted.search(text.mask, done, start)):
            rest = text.whole().between(found.start(), start)
            rest.leave(None if moves_data else f"the {rest.peek().upper()}")
        done = max(done, end)
    named = list(dict.fromkeys(text.leftovers))
    return f"not understood: {abridged(named, _MOST_NAMED)}" if named else None
