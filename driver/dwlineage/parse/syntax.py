"""Edits to a mask that bring a dialect's syntax within sqlglot's reach. Each keeps the length."""

import re
from collections.abc import Callable
from functools import cache

from dwlineage.dialects import Dialect

# Letters that stand in for sigils, so that a variable or a temporary table reads as a name.
_LETTERS = {"@": "ǁ", "#": "ǃ", ":": "ǀ", "$": "ʘ"}
SIGILS = str.maketrans({letter: sigil for sigil, letter in _LETTERS.items()})

_GROUP = r"\((?:[^()]|\([^()]*\))*\)"
_Edit = tuple[str, str, str]  # a cue, a pattern, and what replaces it, padded with blanks

_COMMON: list[_Edit] = [
    ("for", r"\bfor\s+(?:update|share|read\s+only)\b(?:\s+of\s+[\w.\"]+(?:\s*,\s*[\w.\"]+)*)?"
     r"(?:\s+(?:nowait|wait\s+\d+|skip\s+locked))?", ""),
    ("collate", r"\bcollate\s+(?:\w+\.)?(?:\w+|\"_*\"|'_*')", ""),
    ("= ", r"(?<![<>!])(?:>\s+=|<\s+[=>]|!\s+=)", "="),
]  # fmt: skip
_BY_FAMILY: dict[str, list[_Edit]] = {
    "postgres": [
        ("%", r"\bsql%rowcount\b", "found"),
        ("variadic", r"\bvariadic\b", ""),
        ("operator", r"\boperator\s*\([^()]*\)", "||"),
        ("symmetric", r"\ba?symmetric\b", ""),
        ("json", r"(?<=\s)json\s+(?:value|array|object|scalar)\b(?!\s*\()", "null"),
        ("epoch", r"\A\s*at\s+epoch\s+\w+", ""),
    ],
    "oracle": [
        ("(", r"\(\s*\+\s*\)", ""),
        ("%", r"\b\w+\s*%\s*(?:rowcount|found|notfound|isopen|bulk_rowcount\b)", "sysdate"),
        ("siblings", r"\bsiblings\b", ""),
        ("nocycle", r"\bnocycle\b", ""),
        ("multiset", r"\bmultiset(?=\s*\()", ""),
        ("overflow", r"\bon\s+overflow\s+(?:error|truncate(?:\s+'_*')?(?:\s+with\w*\s+count)?)", ""),
        ("partition", rf"(?<=[\w\"])\s+(?:sub)?partition\s*(?:for\s*)?{_GROUP}", ""),
        ("^=", r"\^=|~=", "<>"),
        ("**", r"\*\*", "*"),
    ],
    "tsql": [
        ("option", rf"\boption\s*{_GROUP}", ""),
        ("lock", r"(?:\bwith\s*)?\(\s*(?:no|tab|upd|row|hold)lockx?\s*(?:,\s*\w+\s*)*\)", ""),
        ("lock", r"\b(?:no)?holdlock\b|\bat\s+isolation\s+\w+(?:\s+\w+ed)?", ""),
        ("index", r"\(\s*index\s+[\w#]+\s*\)", ""),
        ("*", r"\*=|=\*(?!\s*(?:from|,))", "="),
        ("!", r"![<>]", "="),
        ("::", r"::", "."),
        ("$action", r"\$action\b", "'_'"),
        ("identity", r"\bidentity\s*\([^()]*(?:\([^()]*\)[^()]*)?\)", "rand()"),
        ("compute", r"\bcompute\s+\w+\s*\([\s\S]*", ""),
        ("parse", r"\busing\s+'_*'(?=\s*\))", ""),
    ],
    "teradata": [
        ("lock", r"\block(?:ing)?\s+(?:row|(?:table|view|database)\s+\S+|\S+)\s+(?:for\s+|in\s+)?"
         r"(?:access|read|write|share|exclusive)\b(?:\s+(?:mode|nowait))*", ""),
        ("(", r"(?<=[\w)'\"])\s*\(\s*(?:format\s+'|title\s+'|not\s+cs\b|cs\s*\)|(?:not\s+)?casespecific"
         r"|(?:var)?char\s*\(\s*\d|decimal\s*\(|(?:integer|smallint|byteint|bigint|float)\s*[,)]"
         r"|date\s*,\s*format)(?:[^()]|\([^()]*\))*\)", ""),
        ("(date", r"(?<=[)'])\s*\(date\)", ""),
        ("format", r"\b(?:format|title)\s+'_*'|\b(?:not\s+)?casespecific\b", ""),
        ("character", r"\bcharacter\s+set\s+\w+", ""),
        (" ", r"(?<=\s)(?:eq|ne|lt|le|gt|ge)(?=\s+(?!from\b|on\b|where\b|as\b)[\w'(:])(?!\s+\w+\s+join)", "="),
        ("^=", r"\^=", "<>"),
    ],
    "mysql": [
        ("sql_", r"\bsql_(?:calc_found_rows|no_cache|cache|big_result|buffer_result)\b", ""),
        ("lock", r"\block\s+in\s+share\s+mode\b", ""),
    ],
}  # fmt: skip
_SIGIL_PLACES = {
    "postgres": r"\$(?=\d)",
    "oracle": r"[@#$]|(?<![:\w]):(?=\w)",
    "tsql": r"[@#$]",
    "teradata": r"[#$]|(?<![:\w]):(?=\w)",
    "hive": r"\$(?=\d)",
    "mysql": r"[@$]",
    "snowflake": r"\$|(?<![:\w\"\])]):(?=\w)",
    "bigquery": r"[@$]",
}


def _padded(replacement: str) -> Callable[[re.Match[str]], str]:
    return lambda found: replacement.ljust(len(found[0]))[: len(found[0])]


@cache
def _edits(family: str) -> list[tuple[str, re.Pattern[str], Callable[[re.Match[str]], str]]]:
    edits = [*_COMMON, *_BY_FAMILY.get(family, [])]
    return [(cue, re.compile(pattern), _padded(new)) for cue, pattern, new in edits]


def simplified(code: str, dialect: Dialect) -> str:
    for cue, pattern, replacement in _edits(dialect.family):
        if cue in code:
            code = pattern.sub(replacement, code)
    return re.sub(_SIGIL_PLACES[dialect.family], lambda found: _LETTERS[found[0]], code)


def _plain_operators(code: str) -> str:
    """An operator that sqlglot lacks is as good as any other."""
    code = re.sub(r"(?<=[(,=])\s*(?:\|\|?/|@(?!@))", _padded(""), code)
    return re.sub(r"[-+*/<>=~!|]*[@#%^&?~][-+*/<>=~!@#%^&|?]*|-\|-|<->|>>=|<<=", _padded("+"), code)


def _plain_types(code: str) -> str:
    """A type's parameters and trimmings count for nothing."""
    code = re.sub(
        r"(?<=\w)\s*\(\s*[\d*]+(?:\s+(?:byte|char)|\s*,\s*-?\d+)\s*\)(?=\s*\))", _padded(""), code
    )
    return re.sub(
        r"\bat\s+local\b|\bwith\s+rollup\b|(?<=signed)\s+int(?:eger)?\b", _padded(""), code
    )


def _plain_names(code: str) -> str:
    """Words that sqlglot reserves and databases do not, where only a name can stand."""
    words = (
        "xor|glob|rlike|regexp|div|qualify|lock|grant|revoke|values|cube|rollup|lateral|overlaps|"
        "key|match|interval|if|uncache|rollback|alter|analyze|drop|insert|by|out|show|summarize|"
        "attach|detach|install|force|ignore|only|notnull|over|partition|pivot|unpivot|returning"
    )
    before = r"(?:[,(.=]|\b(?:select|as|by|and|or|where|on|when|then|else|distinct))\s*"
    after = r"(?=\s*(?:[,)=<>.+*/|-]|\Z|(?:as|from|is|and|or|then|end|desc|asc|like|in)\b))"
    return re.sub(
        rf"({before})({words})\b{after}", lambda found: found[1] + found[2].translate(_WIDE), code
    )


# Full-width letters spell the same name once normalised, and are no keyword.
_WIDE = {letter: letter + 0xFEE0 for letter in range(ord("a"), ord("z") + 1)}
SIGILS.update({wide: chr(letter) for letter, wide in _WIDE.items()})

# Tried in turn, one on top of the other, when sqlglot refuses a query.
LAST_RESORTS = (_plain_names, _plain_operators, _plain_types)
