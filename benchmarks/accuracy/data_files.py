"""Tell which files move data, by crude patterns that owe nothing to the product's scanners.

The parse rate cannot see a file that was passed over, and this can. The patterns err both ways.
"""

import re
from pathlib import Path

_COMMENT = re.compile(r"--[^\n]*|/\*.*?\*/", re.DOTALL)
_WRITE_FROM_QUERY = re.compile(
    r"""\b(?: insert \s+ (?:into|overwrite)
            | merge \s+ into
            | create\b [\w\s]{0,30} \b(?:view|table)\b [^;(]{0,200}? \bas )\b
        [^;]{0,4000}? \bselect\b [^;]{0,9000}? \bfrom\b""",
    re.IGNORECASE | re.VERBOSE,
)
_DATAFRAME_WRITE = re.compile(r"\.saveAsTable\(|\.insertInto\(|@dlt\.table")
_DBT_REFERENCE = re.compile(r"\{\{-?\s*(?:ref|source)\(")
_PIPELINE_ACTIVITY = re.compile(r'"type":\s*"(?:Copy|MappingDataFlow)"')
_MODEL_SOURCE = re.compile(r'\w\.Databases?\(|"query":|mode: directLake')


def _moves_data(name: Path, content: bytes) -> bool:
    text = content.replace(b"\0", b"").decode("ascii", "replace")  # Thus UTF-16 fits too.
    match name.suffix.lower():
        case ".pbit" | ".dtsx" | ".ktr":
            return True
        case ".sql" | ".pls" | ".pck" | ".hql" | ".ddl":
            code = _COMMENT.sub("", text)
            is_model = "models" in name.parts and _DBT_REFERENCE.search(code)
            return bool(is_model or _WRITE_FROM_QUERY.search(code))
        case ".json" if '"cells"' not in text:
            return bool(_PIPELINE_ACTIVITY.search(text))
        case ".py" | ".ipynb" | ".json":
            code = text.replace("\\n", " ")
            return bool(_DATAFRAME_WRITE.search(code) or _WRITE_FROM_QUERY.search(code))
        case ".bim" | ".tmdl":
            return bool(_MODEL_SOURCE.search(text))
        case ".twb" | ".tds":
            return "relation " in text
    return False


def files_that_move_data(root: Path) -> set[str]:
    names = (file.relative_to(root) for file in root.rglob("*") if file.is_file())
    return {
        name.as_posix()
        for name in names
        if not any(part.startswith(".") for part in name.parts)
        and _moves_data(name, (root / name).read_bytes())
    }
