"""What code asks about how a statement went: whether it found a row, and whether it failed."""

import re
from collections.abc import Iterator

from dwlineage.dialects import DIALECTS
from dwlineage.functions import AGGREGATES, NILADIC
from dwlineage.model import (
    Call,
    Check,
    Expression,
    Item,
    Name,
    Nested,
    Return,
    Risk,
    Run,
    Select,
    Star,
    Step,
)
from dwlineage.parse.span import Span

_CURSOR_STATE = re.compile(r"(?<![\w$#.]):?(?:[\w$#]+\.)*([\w$#]+)\s*%\s*(?:not)?found\b")
_CURRENT_OF = re.compile(r"(?i)\bwhere\s+current\s+of\s+(?:global\s+)?([\w$#@]+)")
_TELLS_OF_ERROR = re.compile(r"(?i)sqlerrm|sqlcode|sqlstate|error_|diagnostics|^(?:rollback|print)")
_GIVES_UP = re.compile(r"(?i)raise(?!\s+(?:notice|info|log|debug|warning))|throw|(?:re)?signal")
_ROLLBACK = re.compile(r"(?i)(?:rollback|abort)\b")
_NEW_TRANSACTION = re.compile(
    r"(?i)(?:commit|bt|et)\b|(?:begin|start)\s+tran|save(?:point|\s+tran)"
)
_SELECT = re.compile(r"(?i)[(\s]*(?:sel|select|with)\b")
_FINDS_ROWS = re.compile(
    r"(?i)[(\s]*(?:sel|select|with|perform|insert|update|delete|merge|fetch|for|execute\s+imm\w+)\b"
)
# The variables in which a server says whether it found a row: for any statement, or for a FETCH.
_OF_STATEMENTS = frozenset({"found", "sqlfound", "sqlnotfound"})
_OF_FETCHES = frozenset({"@@fetch_status", "@@sqlstatus"})
_OF_ERRORS = frozenset({"@@error", "@@trancount", "@@transtate", "sqlcode", "sqlstate", "sqlerrm"})
_ERROR_FUNCTIONS = frozenset({"xact_state", "error_number"})
_RISKS = {
    Risk.VALUE: "data_exception division_by_zero zero_divide invalid_number value_error "
    "invalid_text_representation invalid_datetime_format datetime_field_overflow "
    "numeric_value_out_of_range '22012' '22p02' '22007' '22003' 1292 1365 1366",
    Risk.KEY: "unique_violation dup_val_on_index '23505' '23000' 1062",
    Risk.CONSTRAINT: "integrity_constraint_violation not_null_violation check_violation "
    "foreign_key_violation exclusion_violation string_data_right_truncation "
    "'23502' '23503' '23514' '22001' 1048 1406 1452",
}
_ANY_RISK = Risk.VALUE | Risk.KEY | Risk.CONSTRAINT
_RISK_OF = {error: risk for risk, errors in _RISKS.items() for error in errors.split()}


def risks_among(errors: set[str]) -> int:
    """Those that a handler of these errors waits for."""
    return sum({_RISK_OF.get(error, 0) for error in errors})


def risks_absorbed(handling: list[Step], in_loop: bool) -> int:
    """Those that a handler of any error is there for. One that only reports it waits for none."""
    texts = [step.statement.sql for step in handling]
    if any(map(_GIVES_UP.match, texts)):
        return 0
    if not (any(map(_TELLS_OF_ERROR.search, texts)) or any(map(call_of, handling))):
        return _ANY_RISK if in_loop else Risk.VALUE | Risk.KEY
    goes_on = in_loop and not any(isinstance(step.action, Return) for step in handling)
    return _ANY_RISK | Risk.ROW_BY_ROW if goes_on else 0


def rolls_back(step: Step) -> bool:
    return step.action is None and bool(_ROLLBACK.match(step.statement.sql))


def keeps_work(step: Step) -> bool:
    """Is what was done before it safe from a later ROLLBACK?"""
    return step.action is None and bool(_NEW_TRANSACTION.match(step.statement.sql))


def call_of(step: Step) -> Call | None:
    """The call that is the whole of a statement."""
    match step.action:
        case Run(Call(is_statement=True) as call):
            return call
        case Run(Select([Item(_, Expression(nested=[*_, Nested(Call() as call)]))], ()), ()):
            return call
    return None


def _state_of(cursor: str) -> str:
    return f":{cursor}$"


def name_cursor_states(span: Span) -> None:
    """PL/SQL's `c%NOTFOUND` becomes a variable, which a FETCH of that cursor assigns."""
    if "%" in span.code and span.text.dialect.meaning.packages:
        for found in _CURSOR_STATE.finditer(span.text.mask, span.start, span.end):
            span.text.blank(*found.span(), _state_of(found[1]))


def current_cursor(step: Step) -> str:
    """The cursor whose row the step changes, if it does."""
    found = _CURRENT_OF.search(step.statement.sql)
    return found[1].lower() if found else ""


def _names_read(step: Step) -> Iterator[Name]:
    """By a test, by a plain assignment or by a RETURN."""
    match step.action:
        case Check(operands):
            yield from (each.name for operand in operands for each in operand.references)
        case Run(Select([Item(_, value)], ())) | Return(Select([Item(_, value)], ())):
            yield from (each.name for each in value.references)


def _is_state(name: Name, dialect: str) -> bool:
    word = name[0]
    if word in _OF_STATEMENTS:
        return word in NILADIC[dialect]
    return word in _OF_FETCHES or (word[:1], word[-1:]) == (":", "$")


def report_states(steps: list[Step]) -> None:
    """Let statements assign those variables of state that the code reads, and no others."""
    asked = {
        name[0] for step in steps for name in _names_read(step) if _is_state(name, step.dialect)
    }
    of_statements = sorted(asked & {*_OF_STATEMENTS, _state_of("sql")})
    for step in steps if asked else ():
        if isinstance(run := step.action, Run):
            names = of_statements if _FINDS_ROWS.match(step.statement.sql) else []
            if run.fetches:
                names = sorted(asked & {*_OF_STATEMENTS, *_OF_FETCHES, _state_of(run.fetches)})
            run.reports = tuple((name,) for name in names)


def asks_for_more(test: Step) -> bool:
    """Does it only ask whether there is a next row: by a state, or by a flag that stands alone?"""
    if not isinstance(test.action, Check):
        return True
    names = list(_names_read(test))
    is_flag = len(names) == 1 == len(names[0]) and DIALECTS[test.dialect].meaning.fetch_signals
    return is_flag or all(_is_state(name, test.dialect) or name[0] in _OF_ERRORS for name in names)


def signals_no_row(step: Step) -> bool:
    """Can the step find no row, and does a handler for that then run?"""
    run, meaning = step.action, DIALECTS[step.dialect].meaning
    if not (isinstance(run, Run) and run.into) or run.opens:
        return False
    if run.fetches:
        return meaning.fetch_signals
    sql = step.statement.sql.lower()
    if not _SELECT.match(sql) or "bulk collect" in sql:
        return False
    if meaning.only_strict_signals and "strict" not in sql:
        return False
    return not _gives_one_row(run)


def _gives_one_row(run: Run) -> bool:
    query = run.query
    if not isinstance(query, Select) or query.keys or query.late_filters:
        return False
    values = (item.value for item in query.items if isinstance(item, Item))
    return not query.sources or any(AGGREGATES.intersection(it.tally.functions) for it in values)


def _is_zero(item: Item | Star) -> bool:
    return isinstance(item, Item) and item.value.literal == "0"


class ErrorChecks:
    """Tells the tests that only ask whether something has failed. No data decides those."""

    def __init__(self) -> None:
        self._holders: set[str] = set()  # the variables that were last given an error's code

    def note(self, run: Run, after_error: bool) -> None:
        if isinstance(run.query, Call):  # What its routine returns may depend on data.
            self._holders.discard(run.into[0][0])
        elif isinstance(run.query, Select) and len(run.query.items) == len(run.into):
            for name, item in zip(run.into, run.query.items, strict=True):
                references = item.value.references if isinstance(item, Item) else ()
                if references and all(self._is_error(each.name) for each in references):
                    self._holders.add(name[0])
                elif references or run.query.sources or not (after_error or _is_zero(item)):
                    self._holders.discard(name[0])

    def _is_error(self, name: Name) -> bool:
        return name[0] in _OF_ERRORS or name[0] in self._holders

    def is_checked_by(self, test: Step) -> bool:
        if not isinstance(check := test.action, Check):
            return False
        names = list(_names_read(test))
        if not _ERROR_FUNCTIONS.isdisjoint(check.tally.functions):
            return all(map(self._is_error, names))
        has_queries = any(each.nested for each in check.operands)
        return bool(names) and not has_queries and all(map(self._is_error, names))
