"""Tell from a file's name and first lines what it holds, and in which dialect."""

import re
from collections import Counter
from pathlib import Path, PurePath
from typing import Literal, get_args

from dwlineage.dialects import words
from dwlineage.scan.decode import read_head
from dwlineage.scan.lexer import SLASH_LINE

# Each has a module of its name in `scan.tools`.
Tool = Literal[
    "ssis", "informatica", "pentaho", "odi", "ssrs", "mybatis", "dbt", "openlineage", "matrix"
]
TOOLS: tuple[Tool, ...] = get_args(Tool)
# A companion holds connections or the like, and is read with the packages that need it.
Format = Literal["sql", "shell", "python", "tpt", "companion"] | Tool

_SQL_SUFFIXES = {
    ".sql": None,
    ".ddl": None,
    ".dml": None,
    ".psql": "postgres",
    ".pgsql": "postgres",
    ".tsql": "tsql",
    ".hql": "hive",
    **dict.fromkeys([".pks", ".pkb", ".pls", ".plb", ".plsql", ".pck"], "oracle"),
    **dict.fromkeys([".bteq", ".btq"], "teradata"),
}
_FORMATS: dict[str, Format] = {
    **dict.fromkeys(_SQL_SUFFIXES, "sql"),
    **dict.fromkeys([".sh", ".bash", ".ksh", ".csh", ".zsh"], "shell"),
    ".py": "python",
    ".tpt": "tpt",
    ".dtsx": "ssis",
    **dict.fromkeys([".ktr", ".kjb"], "pentaho"),
    **dict.fromkeys([".rdl", ".rdlc"], "ssrs"),
    **dict.fromkeys([".conmgr", ".params", ".rsd", ".rds"], "companion"),
}
_BY_ROOT_ELEMENT: dict[str, Format] = {
    r"DTS:Executable\b": "ssis",
    r"POWERMART\b": "informatica",
    r"transformation>\s*<info>|job>\s*<name>[\s\S]*<job_(?:version|status)": "pentaho",
    r"repository>\s*<(?:transformations|jobs)>": "pentaho",
    r"SunopsisExport\b": "odi",
    r"Report\s[^>]*/reportdefinition": "ssrs",
    r"mapper\s[^>]*namespace|sqlMap[\s>]": "mybatis",
    r"sharedobjects\b": "companion",
}
_PROLOG = re.compile(r"(?:[\s\ufeff]|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>\[]|\[.*?\])*+>)*+<", re.S)
_BY_JSON: dict[str, Format] = {
    r"getdbt\.com/dbt/manifest": "dbt",
    r"getdbt\.com/dbt/catalog": "companion",
    r'openlineage\.io/spec|"eventTime"[\s\S]*"job"|"job"[\s\S]*"eventTime"': "openlineage",
}
_JSON_SUFFIXES = words(".json .jsonl .ndjson")
_SHEET_SUFFIXES = words(".csv .tsv .xlsx .xlsm")
# These may quote SQL, but they are not SQL.
_OTHER_SUFFIXES = words(
    ".md .rst .html .htm .ipynb .yml .yaml .toml .ini .cfg .log "
    ".out .java .scala .js .ts .cs .c .h .cpp .go .rb .php .pl .pm .r .rmd .sas .groovy .ps1 "
    ".bat .cmd .pdf .rtf .svg .tex .diff .patch .lock .sqlproj .dtproj .rptproj .properties"
)
_STATEMENT = re.compile(
    r"(?im)^[ \t]*(?:(?:create|replace|alter)\s+(?:\w+\s+){0,4}?"
    r"(?:table|view|proc|procedure|function|package|trigger|macro|schema)\s+\S+"
    r"|(?:insert|ins|merge)\s+(?:into|overwrite)\s|update\s+\S+\s+(?:\w+\s+)?set\s|delete\s+from\s"
    r"|sel(?:ect)?\s[^;]{1,2000}?\bfrom\s+\S+[^;]{0,2000};|\\i(?:r|nclude)?\s|\.logon\s"
    r"|call\s+\S+\(|copy\s+\S+[^;]{0,500}\sfrom\s+(?:stdin|')|-- postgresql database dump)"
)
_SHELL = re.compile(
    r"(?m)\A#!.*\b(?:ba|k|c|tc|z|da)?sh\b|^[^'\n]*<<-?\s*['\"]?[A-Z_]+['\"]?(?:\s|$)(?!>)"
)


def _suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _by_content(head: str) -> Format | None:
    if prolog := _PROLOG.match(head):
        rest = head[prolog.end() :]
        return next((kind for root, kind in _BY_ROOT_ELEMENT.items() if re.match(root, rest)), None)
    if head.lstrip("\ufeff \t\r\n")[:1] in ("{", "["):
        return next((kind for mark, kind in _BY_JSON.items() if re.search(mark, head[:8000])), None)
    return None


def may_be_code(path: Path) -> bool:
    """Files of data can be very large, so those of such kinds are told by their first lines."""
    suffix = _suffix(path.name)
    if suffix in _SHEET_SUFFIXES:
        from dwlineage.scan.tools.matrix import is_matrix

        return is_matrix(path)
    if suffix == ".xml" or suffix in _JSON_SUFFIXES:
        return _by_content(read_head(path) or "") is not None
    is_prose = PurePath(path.name.lower()).stem in ("readme", "license", "makefile")
    return suffix not in _OTHER_SUFFIXES and not is_prose


def format_of(name: str, head: str | None) -> Format | None:
    """None for a file that holds no code that we read."""
    suffix = _suffix(name)
    known = "matrix" if suffix in _SHEET_SUFFIXES else _FORMATS.get(suffix)
    if head is None or known in (*TOOLS, "companion"):
        return known
    if tool := _by_content(head):
        return tool
    if suffix in _JSON_SUFFIXES:
        return "openlineage"  # It was given by name, and that scanner will say what is wrong.
    if re.match(r"#!.*python", head):
        return "python"
    if re.match(r"#!.*sh\b", head):
        return "shell"
    if known in (None, "sql") and re.search(r"(?im)^[ \t]*define\s+job\s", head):
        return "tpt"
    if known or head.lstrip().startswith(("<?xml", "#!", "'\\\"", '.\\"')):
        return known
    if _SHELL.search(head):
        return "shell"
    return "sql" if _STATEMENT.search(head) else None


# Words that mark a dialect: 3 for what no other has, less for what a few share.
_WORDS = {
    "postgres": {
        3: "plpgsql search_path pg_catalog regclass bigserial jsonb bytea setof unlogged",
        1: "serial timestamptz ilike generate_series conflict nextval",
    },
    "redshift": {3: "distkey diststyle iam_role"},
    "vertica": {3: "unsegmented segmented ksafe"},
    "oracle": {
        3: (
            "varchar2 nvarchar2 dbms_output editionable pls_integer serveroutput pctfree"
            " sys_refcursor"
        ),
        1: "sysdate rownum dual nvl",
    },
    "tsql": {
        3: "nocount ansi_nulls quoted_identifier nonclustered nolock sp_executesql datetime2 "
        "uniqueidentifier raiserror dbo",
        1: "getdate nvarchar isnull",
    },
    "teradata": {3: "multiset casespecific byteint mergeblockratio dbc"},
    "hive": {3: "tblproperties serde hiveconf hivevar inpath textfile", 1: "overwrite explode"},
    "mysql": {
        3: "auto_increment innodb myisam utf8mb4 mediumtext longtext str_to_date sql_mode",
        1: "group_concat ifnull unsigned curdate",
    },
    "snowflake": {
        3: "timestamp_ntz timestamp_ltz timestamp_tz resultset iff",
        1: "variant transient flatten",
    },
    "bigquery": {3: "int64 float64 safe_cast safe_divide bignumeric timestamp_diff"},
}
_MARKS = {
    word: (dialect, points)
    for dialect, by_points in _WORDS.items()
    for points, words in by_points.items()
    for word in words.split()
}
# A phrase is looked for only when the text has its cue.
_PHRASES = [
    (dialect, points, cue, re.compile(pattern, re.M))
    for dialect, points, cue, pattern in (
        ("postgres", 3, "\\", r"^\\(?:set|i|ir|connect|c|copy|echo)\b"),
        ("postgres", 1, "::", r"::\w"),
        ("postgres", 2, "$$", r"\b(?:as|do)\s+\$\$"),
        ("postgres", 3, "$", r"\b(?:as|do)\s+\$[a-z_]\w*\$"),
        ("redshift", 3, "sortkey", r"\bsortkey\s*(?:\(|auto\b)"),
        ("greenplum", 3, "distributed", r"\bdistributed\s+(?:by\s*\(|randomly|replicated)"),
        ("oracle", 3, "/", rf"^[ \t]*{SLASH_LINE}"),
        ("oracle", 4, "refresh", r"\brefresh\s+(?:force|complete|fast)\s+(?:on|start|with|as)\b"),
        ("oracle", 4, "@", r'\b(?:from|join)\s+[\w$#."]+@[\w"]'),
        ("oracle", 3, "(+)", r"\(\+\)"),
        ("oracle", 3, "package", r"\bpackage\s+body\b"),
        ("oracle", 2, "procedure", r"\bprocedure\s+[\w.]+\s*(?:\([^;]*?\))?\s*is\b"),
        ("tsql", 3, "go", r"^[ \t]*go[ \t]*$"),
        ("tsql", 3, "@", r"\bdeclare\s+@|\bproc(?:edure)?\s+\S+\s*\(?\s*@"),
        ("tsql", 3, "#", r"\b(?:into|table)[ \t]+#\w"),
        ("tsql", 3, "object_id", r"\bobject_id\s*\("),
        ("tsql", 2, "].[", r"\]\.\["),
        ("tsql", 3, "[", r"\b(?:table|view|proc|procedure|into|from|join)\s+\[[a-z]\w*\]"),
        ("tsql", 2, "top", r"\bselect\s+top\b"),
        ("tsql", 2, "apply", r"\b(?:cross|outer)\s+apply\b"),
        ("teradata", 3, "primary", r"\bprimary\s+index\b"),
        ("teradata", 3, "volatile", r"\bvolatile\s+table\b"),
        ("teradata", 3, "", r"^[ \t]*(?:replace\s+(?:view|macro|procedure)|sel\s|\.logon|\.quit)"),
        ("hive", 3, "stored", r"\bstored\s+as\s"),
        ("hive", 3, "lateral", r"\blateral\s+view\b"),
        ("hive", 3, "overwrite", r"\binsert\s+overwrite\s+table\b"),
        ("hive", 2, "partitioned", r"\bpartitioned\s+by\b"),
        ("spark", 4, "using", r"\busing\s+(?:delta|parquet|orc|iceberg)\b"),
        ("mysql", 3, "delimiter", r"^delimiter\s"),
        ("mysql", 3, "duplicate", r"\bon\s+duplicate\s+key\b"),
        ("mysql", 3, ":=", r"@\w+\s*:="),
        ("mysql", 3, "hash", r"\bdistributed\s+by\s+hash\b"),  # its offshoots Doris and StarRocks
        ("mysql", 1, "`", r"`\w+`"),
        ("bigquery", 3, "`", r"`[\w-]+\.[\w.]+`"),
        ("snowflake", 3, "identifier", r"\bidentifier\s*\("),
        ("snowflake", 3, "swap", r"\bswap\s+with\b"),
        ("snowflake", 3, "use", r"\buse\s+(?:warehouse|role|schema)\b"),
        ("snowflake", 1, "replace", r"\bcreate\s+or\s+replace\s+table\b"),
    )
]
_RELATIVES = {
    "greenplum": "postgres",
    "redshift": "postgres",
    "vertica": "postgres",
    "spark": "hive",
}
_SURE = 3
_NOISE = re.compile(r"--.*|/\*[\s\S]*?(?:\*/|\Z)|'[^'\n]*'")


def guess_dialect(name: str, head: str) -> tuple[str | None, bool]:
    """The likeliest dialect, if the text gives any sign, and whether the signs are sure ones."""
    if by_suffix := _SQL_SUFFIXES.get(_suffix(name)):
        return by_suffix, True
    if "PostgreSQL database dump" in head[:300]:
        return "postgres", True
    code = _NOISE.sub(" ", head.lower().replace("\r", "\n"))
    points: Counter[str] = Counter()
    for word in _MARKS.keys() & re.findall(r"[a-z]\w{2,}", code):
        dialect, worth = _MARKS[word]
        points[dialect] += worth
    for dialect, worth, cue, phrase in _PHRASES:
        if cue in code and phrase.search(code):
            points[dialect] += worth
    for dialect, base in _RELATIVES.items():
        if points[dialect]:
            points[dialect] += points[base]
    if not points:
        return None, False
    best = min(points, key=lambda dialect: (-points[dialect], dialect != "postgres", dialect))
    return best, points[best] >= _SURE
