"""The kinds of input: how the files of each are recognised, and which module reads them."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePath
from pkgutil import resolve_name

from dwlineage.dialects import words
from dwlineage.scan.decode import read_head
from dwlineage.scan.detect import SQL_SUFFIXES, suffix_of
from dwlineage.scanners.unsupported import SURE_SUFFIXES


@dataclass(frozen=True)
class Scanner:
    """The signs of a kind are listed from the surest to the least sure, and tried in that order."""

    module: str  # below `scanners`
    is_tool: bool = True  # The summary of a load counts its files under its name.
    header: str | None = None  # a pattern in the first lines, which overrules any suffix
    interpreter: str | None = None  # a pattern in the `#!` line
    names: Collection[str] = ()  # in lower case
    suffixes: Collection[str] = ()
    xml_root: str | None = None  # a pattern for what follows the `<` of the root element
    json_mark: str | None = None  # a pattern near the start of a JSON document
    mark: str | None = None  # a pattern in the first lines, which overrules `usual_suffixes`
    usual_suffixes: Collection[str] = ()
    hint: str | None = None  # a pattern in the first lines of a file with an unknown suffix
    # Where files of data have the same suffixes, the function that tells ours by their path.
    confirmed_by: str | None = None


_SQL_STATEMENT = (
    r"(?im)^[ \t]*(?:(?:create|replace|alter)\s+(?:\w+\s+){0,4}?"
    r"(?:table|view|proc|procedure|function|package|trigger|macro|schema)\s+\S+"
    r"|(?:insert|ins|merge)\s+(?:into|overwrite)\s|update\s+\S+\s+(?:\w+\s+)?set\s|delete\s+from\s"
    r"|sel(?:ect)?\s[^;]{1,2000}?\bfrom\s+\S+[^;]{0,2000};|\\i(?:r|nclude)?\s|\.logon\s"
    r"|call\s+\S+\(|copy\s+\S+[^;]{0,500}\sfrom\s+(?:stdin|')|-- postgresql database dump)"
)
_HERE_DOCUMENT = r"(?m)^[^'\n]*<<-?\s*['\"]?[A-Z_]+['\"]?(?:\s|$)(?!>)"
# A pipeline, a data flow, a SQL script of Synapse, or an ARM template that holds such.
_DATA_FACTORY = (
    r'\A(?=[\s\S]*"typeProperties")(?![\s\S]*"jobMode")[\s\S]*"activities"\s*:'
    r'|"type"\s*:\s*"(?:MappingDataFlow|WranglingDataFlow|Flowlet)"|"content"\s*:\s*\{\s*"query"'
    r"|\A(?=[\s\S]*/deploymentTemplate\.json)[\s\S]*"
    r'(?:"factoryName"|"Workspace name"|Microsoft\.DataFactory/factories/)'
)
_JSON_SUFFIXES = words(".json .jsonl .ndjson")

# Where two kinds show the same sort of sign, the first holds.
SCANNERS = {
    "notebook": Scanner(
        "scripts.notebooks",
        header=r"\A\s*(?:#|--|//) (?:Databricks|Fabric|Synapse Analytics) notebook source"
        r"|\n(?:#|--) COMMAND -{10}\r?\n",
        suffixes=[".ipynb"],
        json_mark=r'\A(?![\s\S]*"\$schema")[\s\S]*"nbformat"\s*:',
    ),
    "python": Scanner("scripts.python", is_tool=False, interpreter="python", suffixes=[".py"]),
    "shell": Scanner(
        "scripts.shell",
        is_tool=False,
        interpreter=r"sh\b",
        suffixes=words(".sh .bash .ksh .csh .zsh"),
        hint=_HERE_DOCUMENT,
    ),
    "tpt": Scanner(
        "scripts.tpt", is_tool=False, suffixes=[".tpt"], mark=r"(?im)^[ \t]*define\s+job\s"
    ),
    "sql": Scanner("sql", is_tool=False, usual_suffixes=SQL_SUFFIXES, hint=_SQL_STATEMENT),
    "ssis": Scanner("etl.ssis", suffixes=[".dtsx"], xml_root=r"DTS:Executable\b"),
    "informatica": Scanner("etl.informatica", xml_root=r"POWERMART\b"),
    "pentaho": Scanner(
        "etl.pentaho",
        suffixes=[".ktr", ".kjb"],
        xml_root=r"transformation>\s*<info>|job>\s*<name>[\s\S]*<job_(?:version|status)"
        r"|repository>\s*<(?:transformations|jobs)>",
    ),
    "odi": Scanner("etl.odi", xml_root=r"SunopsisExport\b"),
    "mybatis": Scanner("etl.mybatis", xml_root=r"mapper\s[^>]*namespace|sqlMap[\s>]"),
    "adf": Scanner("etl.adf", json_mark=_DATA_FACTORY),
    "dbt": Scanner("etl.dbt", names=["dbt_project.yml"], json_mark=r"getdbt\.com/dbt/manifest"),
    "ssrs": Scanner(
        "reports.ssrs", suffixes=[".rdl", ".rdlc"], xml_root=r"Report\s[^>]*/reportdefinition"
    ),
    "tableau": Scanner("reports.tableau", suffixes=words(".twb .twbx .tds .tdsx")),
    "powerbi": Scanner("reports.powerbi", suffixes=words(".bim .tmdl .pbir .pbit .pbix")),
    "businessobjects": Scanner("reports.businessobjects", xml_root=r"webi-responses\b"),
    "microstrategy": Scanner(
        "reports.microstrategy",
        json_mark=r'"dwlineage":\s*"microstrategy"'
        r'|\A\W*(?:"datasets"[^}]*)?"sqlStatement"\s*:',  # a SQL view by itself
    ),
    # These hold connections or the like, and are read with the packages that need them.
    "companion": Scanner(
        "companion",
        is_tool=False,
        suffixes=words(".conmgr .params .rsd .rds .sqlproj"),
        xml_root=r"sharedobjects\b",
        json_mark=r"getdbt\.com/dbt/catalog",
    ),
    "openlineage": Scanner(
        "imports.openlineage",
        json_mark=r'openlineage\.io/spec|"eventTime"[\s\S]*"job"|"job"[\s\S]*"eventTime"',
        usual_suffixes=_JSON_SUFFIXES,  # If such a file is given by name, this says what is wrong.
    ),
    "matrix": Scanner(
        "imports.matrix.rows",
        suffixes=words(".csv .tsv .xlsx .xlsm"),
        confirmed_by="imports.matrix.columns:is_matrix",
    ),
}
TOOLS = [kind for kind, scanner in SCANNERS.items() if scanner.is_tool]

_BY_NAME = {name: kind for kind, each in SCANNERS.items() for name in each.names}
_BY_SUFFIX = {suffix: kind for kind, each in SCANNERS.items() for suffix in each.suffixes}
_BY_USUAL_SUFFIX = {
    suffix: kind for kind, each in SCANNERS.items() for suffix in each.usual_suffixes
}
_PROLOG = re.compile(r"(?:[\s\ufeff]|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>\[]|\[.*?\])*+>)*+<", re.S)
# With a comment or a code fence in front it is still ours, so that its fault is reported.
_JSON_START = re.compile(r"(?:[\s\ufeff]|(?://|```)[^\n]*+|/\*.*?\*/)*+[{\[]", re.S)
# These may quote SQL, but they are not SQL.
_OTHER_SUFFIXES = words(
    ".md .rst .html .htm .yml .yaml .toml .ini .cfg .log "
    ".out .java .scala .js .ts .cs .c .h .cpp .go .rb .php .pl .pm .r .rmd .sas .groovy .ps1 "
    ".bat .cmd .pdf .rtf .svg .tex .diff .patch .lock .dtproj .rptproj .properties"
)
_OTHER_STARTS = ("<?xml", "#!", "'\\\"", '.\\"')  # The last two open a manual page.


def _showing(sign: str, text: str, anchor: str = "") -> str | None:
    """The first kind whose pattern in this field of `Scanner` is found in the text."""
    for kind, scanner in SCANNERS.items():
        pattern = getattr(scanner, sign)
        if pattern and re.search(f"{anchor}(?:{pattern})" if anchor else pattern, text):
            return kind
    return None


def _kind_of_document(head: str) -> str | None:
    if prolog := _PROLOG.match(head):
        return _showing("xml_root", head[prolog.end() :], anchor=r"\A")
    is_json = _JSON_START.match(head)
    kind = _showing("json_mark", head[:8000]) if is_json else None
    # A pipeline's parameters may stand before its activities, and hold long lists.
    return kind or ("adf" if is_json and re.search(_DATA_FACTORY, head) else None)


def may_be_code(path: Path) -> bool:
    """Files of data can be very large, so those of such kinds are told by their first lines."""
    if path.name.lower() in _BY_NAME:
        return True
    suffix = suffix_of(path.name)
    kind = _BY_SUFFIX.get(suffix)
    if kind and (function := SCANNERS[kind].confirmed_by):
        return bool(resolve_name(f"dwlineage.scanners.{function}")(path))
    if suffix == ".xml" or suffix in _JSON_SUFFIXES:
        return _kind_of_document(read_head(path) or "") is not None
    if suffix in (".scala", ".r"):
        return _showing("header", read_head(path) or "") is not None
    if suffix in SURE_SUFFIXES:
        return kind is not None or suffix in _BY_USUAL_SUFFIX
    is_prose = PurePath(path.name.lower()).stem in ("readme", "license", "makefile")
    return not is_prose and (kind is not None or suffix not in _OTHER_SUFFIXES)


def kind_of(name: str, head: str | None) -> str | None:
    """None for a file that holds no code that we read. A binary file has no `head`."""
    suffix, head = suffix_of(name), head or ""
    kind = (
        _showing("header", head)
        or _showing("interpreter", head, anchor=r"\A#!.*")
        or _BY_NAME.get(PurePath(name).name.lower())
        or _BY_SUFFIX.get(suffix)
        or _kind_of_document(head)
        or _showing("mark", head)
        or _BY_USUAL_SUFFIX.get(suffix)
    )
    if kind or head.lstrip().startswith(_OTHER_STARTS):
        return kind
    return _showing("hint", head)
