"""Where a statement ends that has no semicolon: at the word that starts the next.

That is the rule in T-SQL. Elsewhere it is a slip, common in scripts that are run a statement at a
time from an editor.
"""

import re
from collections.abc import Callable

from dwlineage.model import Node, Step
from dwlineage.parse.span import IDENTIFIER, Span

STARTERS = (
    "select|insert|update|delete|merge|with|create|alter|drop|truncate|declare|set|if|else|while|begin"
    "|end|return|exec|execute|print|raiserror|throw|use|goto|open|fetch|close|deallocate|commit|rollback"
    "|save|grant|revoke|deny|dbcc|waitfor|break|continue|bulk|backup|restore|checkpoint|reconfigure|go"
    "|revert|(?:en|dis)able trigger"
)
# Asking for the start of a word first spares trying every keyword at every letter.
_STOPS = rf";|\b(?=\w)(?:case|values|{STARTERS}|\w++:(?![:\w]))"
_MAIN_VERBS = ("select", "insert", "update", "delete", "merge")
CTE = rf"with (?:xmlnamespaces|{IDENTIFIER}\s*(?:\([^()]*\))?\s*as\s*\()"
_PREVIOUS = re.compile(r"([\w@#$.]+|\S)(?:\s+(?:all|distinct))?\s*\Z")
# After these words a verb goes on with the statement. None of them can end one.
_AFTER = {
    "analyze": {"explain", "vacuum"},
    "select": {"analyze", "explain", "union", "except", "intersect", "minus", "as", "for"},
    "insert": {"then", "bulk"},
    "update": {"then", "for", "or", "and", "not"},
    "delete": {"then"},
    "set": {"update", "delete"},
    "execute": {"with", "for"},
    "rollback": {"with"},
    "with": {"as", "for"},
    "alter": {"or"},
}
# Clauses that start with a verb. The word before cannot tell, as in SET NOCOUNT ON UPDATE t SET …
_CLAUSES = (
    r"(?:update|delete) (?:cascade|restrict|no action|set|to|current_timestamp|localtime\w*)"
    r"|update (?:population|for session|now\s*\()|update\s*\(|merge join|merge range\s*\("
    r"|fetch (?:first|next)\b\s*+(?!from\b|in\b)\S\w*"
)


def next_statement(span: Span, verb: str | None = None) -> Span:
    """Read one statement. With `verb`, that word has been read already."""
    rest = span.copy()
    verb = verb or rest.skip()
    rest = span.copy() if verb == "(" else rest
    main = None if verb == "with" else verb
    has_rows = awaits_query = False
    has_set = bool(rest.at("statistics"))  # UPDATE STATISTICS has none to come.
    cases, passed = 0, span.start
    semicolon = span.text.mask.find(";", span.start, span.end)
    end = rest.end = span.end if semicolon < 0 else semicolon
    for found in rest.matches(
        f"{_STOPS}|analyze|vacuum|explain" if span.syntax.needs_semicolons else _STOPS
    ):
        word = found[0]
        before = _PREVIOUS.search(span.text.mask[passed : found.start()].rstrip()[-40:])
        passed = found.start()
        previous = before[1] if before else ""
        here = span.between(found.start(), rest.end)
        if word == "case" or (cases and word in ("else", "end")):
            cases += (word == "case") - (word == "end")
        elif main is None and word in _MAIN_VERBS:
            main = word
        elif main == "insert" and not has_rows and word in ("select", "values", "exec", "execute"):
            has_rows = True
        elif (word == "with" and previous in _AFTER[word]) or (word == "select" and awaits_query):
            awaits_query = word == "with"  # as in CREATE VIEW v AS WITH c AS (…) SELECT
        elif main == "update" and word == "set" and not has_set:
            has_set = True
        elif not _continues(word, previous, main, here):
            end = found.start()
            break
    statement = span.between(span.start, end)
    span.start = end
    return statement


def _continues(word: str, previous: str, main: str | None, here: Span) -> bool:
    if (main, word) == ("declare", "set"):  # A cursor may end with FOR UPDATE.
        return False
    if word == "values" or previous in _AFTER.get(word, ()):
        return True
    if main in ("grant", "revoke", "deny") and previous in (main, ",", "with"):
        return True
    if main in ("create", "alter") and previous in ("after", "before"):  # in a security policy
        return True
    if main == "alter" and here.at(
        r"(?:drop|alter) (?!table|view|proc|function|database|schema)|set\s*(?:\("
        r"|\w+\s*[=(,]|\w+_user)"
    ):
        return True
    if word == "if":  # as a part of DROP or CREATE. The test IF EXISTS has a parenthesis.
        return bool(here.at(r"if (?:not )?exists\s*[^\s(]\w*"))
    if word == "with":
        return not here.at(CTE)
    if word in ("go", "throw") and here.is_name_at(here.start):
        return True
    if word == "go":
        return not here.at(r"go\s*(?:\n|\Z)")
    return bool(here.at(_CLAUSES))


_OPENING_LINE = re.compile(
    r"\n\s*(?:select|with|insert\s+(?:into|overwrite)|update\s+\S+|delete\s+from|merge\s+into|truncate"
    r"|(?:create|drop|alter)\s+(?:\w+\s+){0,3}?(?:table|view|index|schema|database|sequence)|analyze|vacuum|explain"
    r"|grant|revoke)\s"
)
# These would take the next statement for clauses of their own, and lose it without a word.
_SWALLOWS = (
    "analyze|vacuum|drop|truncate|use|set|commit|alter table|create (?:unique )?index|refresh|show"
)


def _failures(nodes: list[Node]) -> list[bool]:
    return [node.statement.status == "failed" for node in nodes if isinstance(node, Step)]


def _cut(whole: Span) -> list[Span]:
    parts, rest, start = [], whole.copy(), whole.start
    for opening in _OPENING_LINE.finditer(whole.text.mask, whole.next_position(), whole.end):
        position = whole.between(opening.start(), whole.end).next_position()
        while rest and rest.next_position() < position:
            next_statement(rest)
        if rest.next_position() == position:
            parts.append(whole.between(start, position))
            start = position
    return [*parts, whole.between(start, whole.end)]


def run_on(whole: Span, read: Callable[[Span], list[Node]]) -> list[Node]:
    """Read a statement. If it is several that have run together, read each."""
    nodes = read(whole)
    has_failed = any(_failures(nodes))
    if (has_failed or whole.at(_SWALLOWS)) and len(parts := _cut(whole)) > 1:
        apart = [node for part in parts for node in read(part)]
        # What follows a broken line may be the rest of that statement, and would mislead alone.
        is_broken = _failures(apart)[0] and parts[0].at(STARTERS)
        is_whole = not (is_broken and parts[1].at("select|with"))
        if is_whole and not all(_failures(apart)):
            return apart
    return nodes
