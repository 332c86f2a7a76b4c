"""Each file in cases/ is a little code beside its lineage. The answers are model-labelled.

A case of several files, such as an ETL project, is a folder with these lines in `answer.txt`.
Lines that state the answer:

    -- dialect: tsql             also `schema`, `database` and `var` (NAME=VALUE)
    -- connection: NAME=db.dbo   as --connection
    -- edge: a.b.c -> d.e.f      all the column edges; `= 0.5` after one gives its weight
    -- may: a.b.c -> d.e.f       an edge that is allowed
    -- filter: a.x, a.y -> d.e   all the rows of filter_columns; `= 0.5` gives their weight
    -- table: a.b -> d.e         required data edges between tables or files
    -- constant: a.b.c           columns that must be filled with a constant
    -- call: caller -> callee    if there is one, all the calls
    -- access: actor mode a.b    required accesses
    -- problem: partial text     all the partial and failed statements, by a part of text or cause
    -- undeclared: a.b.c         all the columns in use that their table's definition lacks
    -- file: name.sh             what follows is another file
"""

import re
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "cases"
_FOLDERS = {answer.parent for answer in FOLDER.rglob("answer.txt")}
_FILES = {path for path in FOLDER.rglob("*.sql") if _FOLDERS.isdisjoint(path.parents)}
# By a name such as `sql-tsql-partition-switch`, which `pytest -k` can pick.
CASES = {
    "-".join(case.relative_to(FOLDER).with_suffix("").parts): case
    for case in sorted(_FOLDERS | _FILES)
}
LABELS = (
    "dialect|schema|database|var|connection"
    "|edge|may|filter|table|constant|call|access|problem|undeclared"
)


def stated(text, label):
    return re.findall(rf"(?m)^-- {label}: (.+)$", text)


def weighted(text, label):
    found = (re.fullmatch(r"(.+) -> (.+?)(?: = ([\d.]+))?", each) for each in stated(text, label))
    return {
        (source, each[2]): each[3] and float(each[3])
        for each in found
        for source in each[1].split(", ")
    }


def files_of(text):
    code = re.sub(rf"(?m)^-- (?:{LABELS}): .*$", "", text)
    first, *rest = re.split(r"(?m)^-- file: (.+)\n", code)
    others = dict(zip(rest[::2], rest[1::2], strict=True))
    return {"case.sql": first, **others} if first.strip() else others


def read_case(case):
    """Its answer and its files."""
    if case.is_file():
        return case.read_text("utf-8"), files_of(case.read_text("utf-8"))
    paths = (path for path in sorted(case.rglob("*")) if path.is_file())
    files = {path.relative_to(case).as_posix(): path.read_bytes() for path in paths}
    return files.pop("answer.txt").decode(), files
