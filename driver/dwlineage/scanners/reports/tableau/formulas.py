"""Tableau's language of calculations, and the way that it writes names."""

import re
from collections.abc import Callable

from dwlineage.dialects import words
from dwlineage.model import Kind, Role
from dwlineage.records import Value
from dwlineage.scanners.shared.expressions import Expressions, Language, Lookup
from dwlineage.scanners.shared.markup import Element
from dwlineage.scanners.shared.values import applied, combined, with_role

PART = r"\[(?:[^\]]|\]\])*\]"
_LANGUAGE = Language(
    name=rf"{PART}(?:\.{PART})*|[^\W\d]\w*",
    string=r""""(?:[^"\\]|\\.|"")*"|'(?:[^'\\]|\\.|'')*'|#[^#\n]*#""",
    comment=r"//[^\n]*|/\*[\s\S]*?\*/",
    conditionals=words("iif"),
    decoders=frozenset(),
)
# The constructs that are made of keywords are read as calls.
_AS_CALL = {
    "if": " _if(",
    "case": " _case(",
    "{": " _level(",
    **dict.fromkeys(("then", "elseif", "else", "when", ":"), ","),
    **dict.fromkeys(("end", "}"), ")"),
    **dict.fromkeys(words("fixed include exclude partition orderby asc desc"), " "),
}
_AGGREGATES = words(
    "attr avg collect corr count countd covar covarp max median min percentile stdev stdevp sum "
    "var varp"
)
_TABLE_CALCULATIONS = re.compile(
    r"(?:window|running|script|model)_\w+|rank\w*|first|index|last|lookup|previous_value|size|total"
    r"|row_number"
)
_OTHER_FUNCTIONS = words(
    "abs acos area ascii asin atan atan2 buffer ceiling char contains cos cot date dateadd "
    "datediff datename dateparse datepart datetime datetrunc day degrees difference distance div "
    "domain endswith exp find findnth float floor fullname group_concat hexbinx hexbiny host "
    "ifnull iif int intersection intersects isdate isfullname ismemberof isnull isoquarter isoweek "
    "isoweekday isoyear isusername left len length ln log log2 lower ltrim makedate makedatetime "
    "makeline makepoint maketime mid month now outline parse_url parse_url_query pi power proper "
    "quarter radians random regexp_extract regexp_extract_nth regexp_match regexp_replace replace "
    "right round rtrim shapetype sign sin space split sqrt square startswith str symdifference tan "
    "tld today trim upper userattribute userattributeincludes userdomain username validate week "
    "year zn"
)


def parts_of(written: str) -> tuple[str, ...]:
    """`[a].[b c]` is a and b c. Blanks at the ends of a name are a part of it."""
    parts = re.findall(PART, written) if written.startswith("[") else ()
    return tuple(part[1:-1].replace("]]", "]") for part in parts) or (written,)


def bare(written: str) -> str:
    return parts_of(written)[-1]


def with_names(formula: str, shown: Callable[[str], str]) -> str:
    """The formula with each bracketed name replaced."""
    return _LANGUAGE.tokens.sub(
        lambda token: shown(token[0]) if token[0].startswith("[") else token[0], formula
    )


def formula_of(expression: Element) -> str:
    """The condition of a join or relationship, which is saved as a tree."""
    operator, operands = expression.get("op", ""), expression.all("expression")
    parts = [formula_of(each) for each in operands]
    if len(parts) > 1 and (operator.lower() in ("and", "or") or not operator[:1].isalpha()):
        return f" {operator} ".join(parts)
    return f"{operator}({', '.join(parts)})" if parts else operator


def derived(value: Value, derivations: str) -> Value:
    """A field as a sheet shows it: `PctTotal Sum` gives pcttotal(sum(Sales))."""
    for name in reversed(derivations.lower().split()):
        if name not in ("none", "user", "usr"):
            kind = Kind.AGGREGATE if name in _AGGREGATES | {"attribute"} else None
            value = applied(name, value, kind=kind)
    return value


class Formulas:
    def __init__(self, lookup: Lookup, doubt: Callable[[str], None]) -> None:
        self._expressions = Expressions(_LANGUAGE, lookup, self._call)
        self._doubt = doubt

    def value(self, formula: str, shown: str, line: int) -> Value:
        value = self._expressions.value(_with_calls(formula))
        return combined([value], shown.strip(), line)

    def operands(self, condition: str, line: int) -> list[Value]:
        found = self._expressions.operands(_with_calls(condition))
        return [combined([each], condition, line) for each in found]

    def _call(self, name: str, arguments: list[Value]) -> Value | None:
        word, last = name.lower(), len(arguments) - 1
        if word in ("_if", "_case"):
            tests = range(0, last, 2) if word == "_if" else {0, *range(1, last, 2)}
            return combined(with_role(arguments, tests, Role.CONDITION), "", 0, "case")
        if word == "_level":
            parts = with_role(arguments, range(last), Role.WINDOW_KEY)
            return combined(parts, "", kind=Kind.WINDOW)
        if word in ("min", "max") and last:  # With two arguments it compares them.
            return combined(arguments, "", 0, word, Kind.DERIVED)
        if word in _AGGREGATES:
            return combined(arguments, "", 0, word, Kind.AGGREGATE)
        if _TABLE_CALCULATIONS.fullmatch(word):
            return combined(arguments, "", 0, word, Kind.WINDOW)
        if word.startswith("rawsql"):
            self._doubt(f"the SQL that {name} is given is not read")
        elif word not in _OTHER_FUNCTIONS:
            self._doubt(f"the function {name} is not known")
        return None


def _with_calls(formula: str) -> str:
    return _LANGUAGE.tokens.sub(lambda token: _AS_CALL.get(token[0].lower(), token[0]), formula)
