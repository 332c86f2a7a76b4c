"""A job's entries run SQL, and start transformations and other jobs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

from dwlineage.dialects import words
from dwlineage.errors import UnreadableError
from dwlineage.records import Place
from dwlineage.scanners.etl.pentaho.documents import Document, callee_of, is_set, skimmed
from dwlineage.scanners.etl.pentaho.order import reached
from dwlineage.scanners.etl.pentaho.variables import has_variable, properties
from dwlineage.scanners.shared import values
from dwlineage.scanners.shared.markup import Element
from dwlineage.scanners.shared.package import Step

# These wait, check, tell people, or move files whole.
_MOVES_NO_ROWS = re.compile(
    r"SPECIAL|SUCCESS|ABORT|DELAY|EVAL|SIMPLE_EVAL|SET_VARIABLES|WRITE_TO_LOG|MSGBOX_INFO|HTTP|PING"
    r"|TELNET|SYSLOG|SNMP_TRAP|DOS_UNIX_CONVERTER|GET_POP|CHECK_DB_CONNECTIONS|CONNECTED_TO_REP\w*"
    r"|MAIL\w*|S?FTP\w*|SSH2_\w+|\w+_(?:EXISTS?|VALIDATOR|AVAILABLE|FORMED)|UNZIP|\w*FOLDER\w*"
    r"|(?!\w*BULK)\w*FILE\w*"
)
_CHECKS = words("EVAL_TABLE_CONTENT WAIT_FOR_SQL")


def hops_of(root: Element, path: str = "hops/hop") -> list[tuple[str, str]]:
    enabled = (each for each in root.all(path) if each.value("enabled") != "N")
    return list(dict.fromkeys((each.value("from"), each.value("to")) for each in enabled))


def _assignments(job: Document, entry: Element) -> dict[str, str]:
    found = properties(job.package.text_if_readable(job.locate(entry.value("filename"))))
    fields = entry.all("fields/field")
    return found | {each.value("variable_name"): each.value("variable_value") for each in fields}


def _set_from_rows(transformation: str) -> frozenset[str]:
    return frozenset(re.findall(r"<variable_name>\s*([^<\s]+)", transformation))


def _after(job: Document, entry: Element) -> Document:
    if entry.value("type") == "SET_VARIABLES":
        return job.setting(_assignments(job, entry).items())
    file = job.locate(callee_of(entry)) if entry.value("type") == "TRANS" else None
    return job.without(sorted(skimmed(job.package, file, _set_from_rows))) if file else job


def entries_of(job: Document) -> Iterator[tuple[Element, Document]]:
    """Those that the start leads to, in order, each with the variables that are set by then."""
    entries = {each.value("name"): each for each in job.root.all("entries/entry")}
    starts = [name for name, each in entries.items() if is_set(each, "start")]
    hops, earlier = hops_of(job.root), defaultdict(list)
    for source, target in hops:
        earlier[target].append(source)
    order = [name for name in reached(starts or entries, hops) if name in entries]
    before: dict[str, Document] = {}
    after: dict[str, Document] = {}
    for name in order * 2:  # The second time, what a loop has changed reaches its start.
        ways = [after[each] for each in earlier[name] if each in after]
        before[name] = reduce(Document.joined, ways or [job])
        after[name] = _after(before[name], entries[name])
    return ((entries[name], before[name]) for name in order)


def read_job(job: Document) -> None:
    left = {each.value("name"): each for each in job.root.all("entries/entry")}
    for entry, state in entries_of(job):
        del left[entry.value("name")]
        _read_entry(state, entry)
    for entry in left.values():
        job.package.note(f"{_title(entry)} (never reached)", entry.line)


def _title(entry: Element) -> str:
    return f"{entry.value('type')} {entry.value('name')}"


def _read_entry(job: Document, entry: Element) -> None:
    package, kind, title = job.package, entry.value("type"), _title(entry)
    written = {
        "SQL": entry.value("sqlfilename") if is_set(entry, "sqlfromfile") else "",
        "SHELL": "" if is_set(entry, "insertScript") else entry.value("filename"),
        **dict.fromkeys(("TRANS", "JOB"), callee_of(entry)),
    }.get(kind, "")
    file, sql = job.locate(written), entry.one("sql")
    if kind == "SQL" and file:
        package.include(job.connection(entry), file, title, entry.line)
    elif kind == "SQL" and not written and sql is not None:
        job.script(entry, job.sql(sql.text or ""), sql.text_line)
    elif file or (kind == "SHELL" and written):
        job.start(written, title, entry.line)
    else:
        if kind != "SQL" and written and not has_variable(job.path(written).rpartition("/")[2]):
            job.start(written, title, entry.line)
        with package.step(title, entry.line) as step:
            if written:
                raise UnreadableError(f"{job.path(written)} is not in the folders given")
            _read_other(job, entry, step)


def _read_other(job: Document, entry: Element, step: Step) -> None:
    kind = entry.value("type")

    def table() -> Place:
        return job.table(entry, entry.value("schemaname"), entry.value("tablename"))

    if kind == "TRUNCATE_TABLES":
        if is_set(entry, "arg_from_previous"):
            step.doubt("the names of the tables come from rows, so they are not known")
            return
        for each in entry.all("fields/field"):
            step.write(job.table(entry, each.value("schemaname"), each.value("name")), empties=True)
    elif kind in _CHECKS:
        sql = entry.one("custom_sql")
        if is_set(entry, "is_custom_sql") and sql is not None:
            step.text = job.sql(sql.text or "")
            step.run(values.query(job.connection(entry), step.text, sql.text_line))
        else:
            step.write(None, inputs={"table": table()})
    elif kind in ("MYSQL_BULK_LOAD", "MSSQL_BULK_LOAD", "MYSQL_BULK_FILE"):
        file = values.file(job.path(entry.value("filename")))
        source, target = (table(), file) if kind.endswith("FILE") else (file, table())
        listed = re.findall(r"[^\s,`\"]+", entry.value("listattribut") or entry.value("listcolumn"))
        fields = {name: values.field("source", name) for name in listed}
        step.write(target, fields, inputs={"source": source}, passes=[] if listed else ["source"])
    elif kind in ("TRANS", "JOB"):
        step.doubt("what it starts is known only to its repository")
    elif kind == "SHELL":
        step.doubt("a shell script inside a job is not read")
    elif not _MOVES_NO_ROWS.fullmatch(kind):
        step.doubt(f"the job entry type {kind} is not known")
