"""Edits to a mask that bring a dialect's syntax within sqlglot's reach. Each keeps the length."""

import re
from collections.abc import Callable
from functools import cache

from dwlineage.dialects import Dialect

# Letters that stand in for sigils, so that a variable or a temporary table reads as a name.
_LETTERS = {"@": "\u01c1", "#": "\u01c3", ":": "\u01c0", "$": "\u0298"}
# Full-width letters spell a keyword so that it is none.
_WIDE = {letter: letter + 0xFEE0 for letter in range(ord("a"), ord("z") + 1)}
ORIGINALS = {ord(letter): sigil for sigil, letter in _LETTERS.items()}
ORIGINALS |= {wide: chr(letter) for letter, wide in _WIDE.items()}

_SIGIL_PLACES = {
    "postgres": r"\$(?=\d)",
    "oracle": r"[@#$]|:(?<![:\w]:)(?=\w)",
    "tsql": r"[@#$]",
    "teradata": r"[#$]|:(?<![:\w]:)(?=\w)",
    "hive": r"\$(?=\d)",
    "mysql": r"[@$]",
    "snowflake": r"\$|:(?<![:\w\"\])]:)(?=\w)",
    "bigquery": r"[@$]",
}

_INSIDE = r"(?:[^()]|\([^()]*\))*"
_GROUP = rf"\({_INSIDE}\)"
_TERADATA_ATTRIBUTE = (
    r"(?:format|title)\s+'|(?:not\s+)?(?:cs|casespecific)\b|uppercase\b"
    r"|(?:(?:var)?char|decimal|numeric|timestamp|time)\s*\(\s*\d"
    r"|(?:int|integer|smallint|byteint|bigint|float)\s*[,)]|date\s*,\s*format"
)

# A cue that the code must hold, a pattern, and what replaces it, padded with blanks.
_Edit = tuple[str, str, str]
_COMMON: list[_Edit] = [
    (
        "for ",
        r"\bfor\s+(?:update|share|read\s+only)\b(?:\s+of\s+[\w.\"]+(?:\s*,\s*[\w.\"]+)*)?"
        r"(?:\s+(?:nowait|wait\s+\d+|skip\s+locked))?",
        "",
    ),
    ("collate", r"\bcollate\s+(?:\w+\.)?(?:\w+|\"_*\"|'_*')", ""),
    ("xml", r"(?<=\()\s*(?:content|document)\s(?!\s*(?:as\b|[,)]))", ""),
    ("xml", r"\breturning\s+content\b|\bby\s+(?:ref|value)\b", ""),
    ("passing", r"\bpassing\b", ","),
]
_BY_FAMILY: dict[str, list[_Edit]] = {
    "postgres": [
        ("%", r"\bsql%rowcount\b", "found"),
        ("normalize", r",\s*nfk?[cd]\s*(?=\))", ""),
        ("variadic", r"\bvariadic\b", ""),
        ("operator", r"\boperator\s*\([^()]*\)", "||"),
        ("symmetric", r"\bbetween\s+a?symmetric\b", "between"),
        ("epoch", r"\A\s*at\s+epoch\s+\w+", ""),
        ("rows", r"\blateral(?=\s+rows\s+from\b)", ""),
        ("0x", r"\b0x[\da-f_]+", "0"),
    ],
    "oracle": [
        ("(", r"\(\s*\+\s*\)", ""),
        ("%", rf"\b\w+\s*%\s*\w+(?:\s*{_GROUP})?(?:\.\w+)?", "uid"),
        ("@", r'(?<=")@|@(?=")', "."),  # `sources` tells the link by the code
        ("siblings", r"\bsiblings\b", ""),
        ("nocycle", r"\bnocycle\b", ""),
        ("multiset", r"\bmultiset(?=\s*\()", ""),
        ("overflow", r"\bon\s+overflow\s+\w+(?:\s+'_*')?(?:\s+with\w*\s+count)?", ""),
        ("partition", rf"(?<=[\w\"])\s+(?:sub)?partition\s*(?:for\s*)?{_GROUP}", ""),
        ("=", r"\^=|~=", "<>"),
        ("**", r"\*\*", "*"),
    ],
    "tsql": [
        ("option", rf"\boption\s*{_GROUP}", ""),
        ("lock", r"(?:\bwith\s*)?\(\s*(?:no|tab|upd|row|hold)lockx?\s*(?:,\s*\w+\s*)*\)", ""),
        ("lock", r"\b(?:no)?holdlock\b", ""),
        ("readpast", r"(?<=\w)\s+readpast\b", ""),
        ("isolation", r"\bat\s+isolation\s+\w+(?:\s+\w+ed)?", ""),
        ("index", r"\(\s*index\s+[\w#]+\s*\)", ""),
        ("*", r"\*=|=\*(?!\s*(?:from|,))", "="),
        ("!", r"![<>]", "="),
        ("update", r"\bupdate(?=\s*\(\s*[\w\"]+\s*\))\s*\([^()]*\)", "1=1"),
        ("::", r"::", "."),
        ("$action", r"\$action\b", "0"),
        ("identity", rf"\bidentity\s*{_GROUP}", "rand()"),
        ("compute", r"\bcompute\s+\w+\s*\([\s\S]*", ""),
        ("parse", r"\busing\s+'_*'(?=\s*\))", ""),
    ],
    "teradata": [
        (
            "lock",
            r"\block(?:ing)?\s+(?:row|(?:table|view|database)\s+\S+|\S+)\s+(?:for\s+|in\s+)?"
            r"(?:access|read|write|share|exclusive)\b(?:\s+(?:mode|nowait))*",
            "",
        ),
        ("named", rf"\(\s*named\s+(\w+){_INSIDE}\)", r" as \1"),
        ("(", rf"(?<=[\w)'\"])\s*\(\s*(?={_TERADATA_ATTRIBUTE}){_INSIDE}\)", ""),
        ("(date", r"(?<=[)'])\s*\(date\)", ""),
        ("", r"\b(?:format|title)\s+'_*'|\b(?:not\s+)?casespecific\b", ""),
        ("character", r"\bcharacter\s+set\s+\w+", ""),
        ("^=", r"\^=", "<>"),
    ],
    "mysql": [
        ("sql_", r"\bsql_(?:calc_found_rows|no_cache|cache|big_result|buffer_result)\b", ""),
        ("lock", r"\block\s+in\s+share\s+mode\b", ""),
    ],
}

# These are tried only on a query that sqlglot has refused, since they might misread a sound one.
_RARE: list[_Edit] = [
    ("", r"(?<![<>!])(?:>\s+=|<\s+[=>]|!\s+=)", "="),
    (
        "",
        r"(?<=\s)(?:eq|ne|lt|le|gt|ge)(?=\s+(?!(?:from|on|where|as|join|left|inner)\b)[\w'(:])",
        "=",
    ),
    ("", r"\bapproximate\b|\bat\s+local\b|\bwith\s+rollup\b|\buescape\s+'_'", ""),
    ("", r"\b\d+(?:_\d+)+|\b0[ob][\d_]+", "0"),
    ("", r"::!", "::"),
    ("", r"(?<=[\s(,=])\.(?=[a-z\"]\w*\"?\.)", ""),  # T-SQL's .dbo.name, in this database
    # Vertica's LIMIT 1 OVER (…) picks rows by a window, as QUALIFY does.
    ("", r"\blimit\s+\d+\s+over\s*\(\s*partition\s+by\b", "qualify f()over(order by"),
    ("", r"(?<=over\(order by)([^()]*?)\border\s+by\b", r"\1,"),
    ("", r"\busing\s+[<>]=?(?=\s*(?:[,)\w]|\Z))", ""),
    (
        "",
        (
            r"\bis\s+(?:not\s+)?(?:(?:nf\w+\s+)?normalized|document|json(?:\s+(?:value|array"
            r"|object|scalar))?)\b"
        ),
        "is null",
    ),
    ("", r"\bwith(?:out)?\s+(?:unique(?:\s+keys)?|(?:\w+\s+){0,2}wrapper)|\bformat\s+json\b", ""),
    ("", r"\b(?:default\s+\S+|\w+(?:\s+(?:array|object))?)\s+on\s+(?:empty|error|null)\b", ""),
    ("", r"\breturning\s+\w+(?:\s*\(\d+\))?", ""),
    ("", r"\bcollation\s+for\b", "collation"),
    ("", r"\bsimilar(\s+(?!to\b)\S+\s+)escape\b", r"from   \1for"),
    ("", r"\bnational\s|(?<=signed)\s+int(?:eger)?\b|(?<=bit)\s+varying", ""),
    (
        "",
        r"(?<=interval)\s+(?:year|month|day|hour|minute|second)(?:\s+to\s+\w+)?(?:\s*\(\d\))?",
        "",
    ),
    ("", r"(?<=\w)\s*\(\s*[\d*]+(?:\s+(?:byte|char)|\s*,\s*-?\d+)\s*\)(?=\s*\))", ""),
]
_OPERATORS: list[_Edit] = [
    (
        "",
        r"::\s*[\w.\"]{3,}(?:\s*\([\w\s,]*\))?(?:\s*\[\d*\])*(?![\w.\"]|\s+(?:prec|vary|with))",
        "::int",
    ),
    ("", r"(?<=[(,=])\s*(?:\|\|?/|@(?!@))|(?<=select)\s+(?:\|\|?/|@)", ""),
    ("", r"[-+*/<>=~!|]*[@#%^&?~][-+*/<>=~!@#%^&|?]*|-\|-|<->|<=>|>>=|<<=|\|>>|<<\|", "+"),
]
_UNRESERVED = (
    "xor|glob|rlike|regexp|div|qualify|lock|grant|revoke|values|cube|rollup|lateral|overlaps|key"
    "|match|interval|if|uncache|rollback|alter|analyze|drop|insert|out|show|summarize|attach"
    "|detach|install|force|ignore|only|notnull|over|partition|pivot|unpivot|returning|filter|minus|prior|connect|anti|semi|sample|final|global|sort|cluster|start|next"
)
_AS_A_NAME = re.compile(
    rf"\b(?:{_UNRESERVED})\b"
    r"(?=\s*(?:(?<=cube)\(|[,)=<>.+*/|-]|\Z|(?:as|from|is|and|or|then|end|desc|asc|like|in|where)\b))"
)
_COLUMN_LISTS = re.compile(r"\b(?:json_table|xmltable)\s*\(")
_USING_ALIAS = re.compile(r"\busing\s*\([^()]*\)(\s*as\s+(\w+))")


@cache
def _editor(edits: tuple[_Edit, ...]) -> Callable[[str], str]:
    def padded(new: str) -> Callable[[re.Match[str]], str]:
        return lambda found: found.expand(new).ljust(len(found[0]))[: len(found[0])]

    compiled = [(cue, re.compile(pattern), padded(new)) for cue, pattern, new in edits]

    def edited(code: str) -> str:
        for cue, pattern, replacement in compiled:
            if cue in code:
                code = pattern.sub(replacement, code)
        return code

    return edited


@cache
def _family_editor(family: str) -> Callable[[str], str]:
    return _editor((*_COMMON, *_BY_FAMILY.get(family, ())))


def _without_column_lists(code: str) -> str:
    """JSON_TABLE and XMLTABLE become plain calls. `sources` reads their columns from the code."""
    for call in _COLUMN_LISTS.finditer(code):
        depth, start = 1, None
        for mark in re.compile(r"[()]|\bcolumns\b").finditer(code, call.end()):
            depth += (mark[0] == "(") - (mark[0] == ")")
            start = start or (mark.start() if mark[0] == "columns" and depth == 1 else None)
            if not depth:
                start = start or mark.start()
                code = code[:start] + " " * (mark.start() - start) + code[mark.start() :]
                break
    return code


def simplified(code: str, dialect: Dialect) -> str:
    code = _family_editor(dialect.family)(_without_column_lists(code) if "table" in code else code)
    return re.sub(_SIGIL_PLACES[dialect.family], lambda found: _LETTERS[found[0]], code)


def _plain_names(code: str) -> str:
    """Words that sqlglot reserves and databases do not, where only a name can stand."""
    return _AS_A_NAME.sub(lambda found: found[0].translate(_WIDE), code)


def _without_using_aliases(code: str) -> str:
    """After USING (a) AS j, j.a is just a."""
    for found in _USING_ALIAS.finditer(code):
        code = code[: found.start(1)] + " " * len(found[1]) + code[found.end(1) :]
        code = re.sub(rf"\b{found[2]}\.", " " * (len(found[2]) + 1), code)
    return code


def last_resorts() -> tuple[Callable[[str], str], ...]:
    """Tried in turn, one on top of the other."""
    return _editor(tuple(_RARE)), _without_using_aliases, _plain_names, _editor(tuple(_OPERATORS))
