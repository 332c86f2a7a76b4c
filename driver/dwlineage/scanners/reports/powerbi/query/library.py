"""Power Query's operators, and its functions of texts, numbers, dates, lists and records."""

from collections.abc import Callable
from functools import partial

from dwlineage.dialects import words
from dwlineage.model import Kind
from dwlineage.scanners.reports.powerbi.query.things import (
    Document,
    Frame,
    Function,
    Library,
    Record,
    Row,
    Scalar,
    Thing,
    Unknown,
    literal,
    merged,
    text_of,
    text_or_hole,
    value_of,
)
from dwlineage.scanners.shared.expressions import counted

MAX_TEXT = 1 << 22
# They turn a file's bytes into rows.
READERS = words(
    "Csv.Document Excel.Workbook Json.Document Parquet.Document Xml.Tables Xml.Document Web.Page "
    "Html.Table Pdf.Tables Access.Database DeltaLake.Table"
)
_FAMILIES = words(
    "Text Number Date DateTime DateTimeZone Time Duration List Record Logical Value Binary Byte "
    "Character Int8 Int16 Int32 Int64 Currency Decimal Double Single Percentage Guid Uri Type "
    "Splitter Combiner Replacer Comparer Lines Json Function Error Culture Diagnostics"
)
_AGGREGATES = words(
    "List.Sum List.Average List.Min List.Max List.Count List.NonNullCount List.Median List.Mode "
    "List.Product List.StandardDeviation List.Percentile"
)
_UNCHANGED = words("Value.ReplaceType Value.Buffer List.Buffer Binary.Buffer Value.ReplaceMetadata")


def _replaced(text: str, old: str = "", new: str = "", *_: str) -> str | None:
    is_sure = old and "${" not in old and text.count(old) * len(new) < MAX_TEXT
    return text.replace(old, new) if is_sure else None


_OF_TEXTS: dict[str, Callable[..., str | None]] = {
    "Text.From": lambda text, *_: text,
    "Number.ToText": lambda text, *pattern: None if pattern else text,
    "Text.Upper": lambda text, *_: text if "${" in text else text.upper(),
    "Text.Lower": lambda text, *_: text.lower(),
    "Text.Proper": lambda text, *_: text.title(),
    "Text.Trim": lambda text, cut=None, *_: None if "${" in (cut or "") else text.strip(cut),
    "Text.Clean": lambda text, *_: text,
    "Text.Replace": _replaced,
}
_COMPARISONS = words("= <> < > <= >=")


def member(owner: Thing, name: str) -> Thing:
    """Of a record or a row. That of a table is one of its columns."""
    match owner:
        case Row(frame) | (Frame() as frame):
            if isinstance(owner, Row) and frame.file and name in ("Content", "Data"):
                return Document(frame.file.name[0])
            return frame.nested.get(name) or Scalar(frame.column(name))
        case Record():
            found = owner.get(name)
            return literal(None) if found is None else found
        case Scalar(value):
            return Scalar(merged([value], "", Kind.DERIVED))
    return owner


def operation(operators: list[str], operands: list[Thing]) -> Thing:
    if set(operators) == {"&"} and all(isinstance(each, list) for each in operands):
        return [item for each in operands if isinstance(each, list) for item in each]
    records = [each for each in operands if isinstance(each, Record)]
    if set(operators) == {"&"} and len(records) == len(operands):
        return Record({name: partial(member, it, name) for it in records for name in it.members})
    parts, texts = list(map(value_of, operands)), list(map(text_of, operands))
    if operators[0] in _COMPARISONS:
        is_told = operators in (["="], ["<>"]) and all(it and "${" not in it for it in texts)
        truth = str((texts[0] == texts[1]) == (operators == ["="])).lower() if is_told else None
        value = merged([*parts, counted(predicates=len(operators))], "", Kind.DERIVED)
        return Scalar(value, truth, tuple(parts))
    if operators[0] in ("and", "or", "not"):
        compared = [
            value
            for each, part in zip(operands, parts, strict=True)
            for value in (each.operands if isinstance(each, Scalar) and each.operands else [part])
        ]
        return Scalar(merged(parts, "", Kind.DERIVED), None, tuple(compared))
    value = merged([*parts, *map(counted, operators)], "", Kind.DERIVED)
    return Scalar(value, _joined(operands, "") if set(operators) == {"&"} else None)


def _joined(texts: list[Thing], separator: str) -> str | None:
    parts = list(map(text_or_hole, texts))
    return separator.join(parts) if sum(map(len, parts)) < MAX_TEXT else None


def is_known(name: str) -> bool:
    return name[0] == "#" or name.partition(".")[0] in _FAMILIES


def called(
    name: str, arguments: list[Thing], apply: Callable[[Thing, list[Thing]], Thing]
) -> Thing:
    first, second = [*arguments, literal(None), literal(None)][:2]
    if name in _UNCHANGED or isinstance(first, (Document, Unknown)):
        return first
    if name in ("Record.Field", "Record.FieldOrDefault") and (field := text_of(second)):
        return member(first, field)
    if name == "Record.SelectFields" and isinstance(second, list) and all(map(text_of, second)):
        fields = map(text_or_hole, second)
        return Record({each: partial(member, first, each) for each in fields})
    if name == "List.Transform" and isinstance(second, (Function, Library)):
        if isinstance(first, list):
            return [apply(second, [each]) for each in first]
        if isinstance(first, Row):  # It stands for all the rows of its table.
            return apply(second, [first])
    if name == "List.Combine" and isinstance(first, list):
        return operation(["&"] * max(1, len(first) - 1), first)
    text = None
    if name == "Text.Combine" and isinstance(first, list):
        text = _joined(first, text_or_hole(second) if arguments[1:] else "")
    elif name in _OF_TEXTS and text_of(first) is not None:
        text = _OF_TEXTS[name](*map(text_or_hole, arguments))
    is_aggregate = name in _AGGREGATES and not isinstance(first, list)
    kind = Kind.AGGREGATE if is_aggregate else Kind.DERIVED
    return Scalar(merged(list(map(value_of, arguments)), name, kind), text)
