"""Routines of the engine itself whose arguments name what they rename, move, fill or describe."""

from dwlineage.model import (
    ONE_CONSTANT,
    Action,
    Alter,
    Alteration,
    Argument,
    Call,
    ColumnDefinition,
    Expression,
    Name,
    Operation,
    Run,
    Variable,
)
from dwlineage.parse import fragments
from dwlineage.parse.descriptions import described_by
from dwlineage.parse.span import Span, Text
from dwlineage.parse.structures import together


def _named_by(argument: Argument, span: Span) -> Name:
    """The name in a constant string, or else nothing."""
    text = argument.value.formula
    return Text(text, span.text.dialect, "", 0).whole().name() if isinstance(text, str) else ()


_RENAME = {"@objname": 0, "@newname": 1, "@objtype": 2}
# The positions of the argument that each fills, and of the one that it is filled from.
_LOB_COPIES = {"writeappend": (0, 2), "write": (0, 3), "read": (3, 0)} | dict.fromkeys(
    ("append", "copy", "converttoblob", "converttoclob"), (0, 1)
)


def _lob_copy(call: Call) -> Run | None:
    into, out_of = _LOB_COPIES[call.name[-1]]
    given = [each.value for each in call.arguments if not each.name]
    if len(given) <= max(into, out_of) or not (variable := given[into].copied):
        return None
    parts = (Variable(variable), given[out_of].formula or "")  # A long text may be dynamic SQL.
    value = together([given[out_of], given[into]])._replace(formula=Operation("concat", parts))
    return Run(fragments.scalar(value), (variable,))


def as_built_in(run: Run, span: Span) -> Action:
    """What a call does, if it is of such a procedure."""
    call = run.query
    if not isinstance(call, Call) or len(call.arguments) < 2:
        return run
    first, second, *rest = call.arguments
    if call.name[-1] == "sp_xml_preparedocument" and first.value.copied:
        return Run(fragments.scalar(second.value), (first.value.copied,))  # for OPENXML
    if call.name[-2:-1] == ("dbms_lob",) and call.name[-1] in _LOB_COPIES:
        if copy := _lob_copy(call):
            return copy
        span.leave(f"what DBMS_LOB.{call.name[-1].upper()} fills")
    if call.name[-2:] == ("dbms_lob", "createtemporary") and first.value.copied:
        return Run(
            fragments.scalar(Expression((), ONE_CONSTANT, formula="")), (first.value.copied,)
        )
    if call.name[-1] == "sp_rename":
        first, second, *rest = sorted(call.arguments, key=lambda it: _RENAME.get(it.name or "", 0))
        old, new = _named_by(first, span), _named_by(second, span)[-1:]
        kind = str(rest[0].value.formula).lower() if rest else "object"
        if old and new and kind == "column":
            return Alter(old[:-1], (Alteration("rename_column", ColumnDefinition(old[-1]), new),))
        if old and new and kind == "object":
            return Alter(old, (Alteration("rename", other=new),))
    return (None if run.into else described_by(call)) or run


def read_table_function(span: Span) -> list[Action]:
    """SELECT f('source', …, 'target'), if f moves rows between tables. Else nothing."""
    call = span.copy()
    found = call.at(r"(?:select|perform) (\w+)(?=\s*\()")
    function = found and span.syntax.table_functions.get(found[1])
    if not found or not function:
        return []
    call.start = found.end()
    arguments = fragments.arguments(call.group())
    if len(arguments) <= function.target:
        raise call.unexpected("the name of a second table")
    source, target = _named_by(arguments[0], span), _named_by(arguments[function.target], span)
    if not (source and target):
        span.leave(f"which tables {found[1].upper()} moves rows between")
        return []
    span.claim()
    pairs = [(source, target), (target, source)] if function.swaps else [(source, target)]
    return [Alter(into, (Alteration("feed", other=out_of),)) for out_of, into in pairs]
