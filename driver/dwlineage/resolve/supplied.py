"""Routines that come with the database and move data: they run SQL, or work out of our sight."""

import re
from typing import NamedTuple

from dwlineage.dialects import words
from dwlineage.model import Call, Expression


class _Code(NamedTuple):
    """The parameter that takes SQL in a string, which is run at once or as a job."""

    position: int
    name: str = ""


_RUN_SQL = {
    "dbms_job.submit": _Code(1, "what"),
    "dbms_parallel_execute.run_task": _Code(1, "sql_stmt"),
    "dbms_scheduler.create_job": _Code(2, "job_action"),
    "dbms_scheduler.create_program": _Code(2, "program_action"),
    "dbms_utility.exec_ddl_statement": _Code(0, "parse_string"),
    "dbms_xmlgen.getxml": _Code(0, "sqlquery"),
    "dbms_xmlgen.getxmltype": _Code(0, "sqlquery"),
    "cron.schedule": _Code(-1, "command"),
    "dblink_exec": _Code(-1),
    "pg_background_launch": _Code(0),
    "query_to_xml": _Code(0, "query"),
}
_NOT_FOLLOWED = words(
    "apex_json.parse dbms_cloud.copy_data dbms_cloud.export_data dbms_datapump.start_job "
    "dbms_redefinition.start_redef_table sp_execute_external_script sp_execute_remote "
    "cron.schedule_in_database xp_cmdshell utl_file.get_line utl_file.get_raw "
    "system$get_predecessor_return_value create_immv pgivm.create_immv"
)
_WRITE_A_FILE = words("utl_file.put utl_file.put_line utl_file.put_raw utl_file.putf")
# They run their texts once for each table or database, mostly for maintenance.
_FOR_EACH = words("sp_msforeachdb sp_msforeachtable")
_MOVES_DATA = re.compile(r"(?i)\b(?:insert|update(?!\s+statistics)|merge|into|exec|execute)\b")
# A step of SQL Server's Agent runs in a database of its own choice, or outside the server.
_JOB_STEP = "sp_add_jobstep"
SUPPLIED = {
    name.rpartition(".")[2]
    for name in (*_RUN_SQL, *_NOT_FOLLOWED, *_WRITE_A_FILE, *_FOR_EACH, _JOB_STEP)
}


def _names(call: Call) -> set[str]:
    return {call.name[-1], ".".join(call.name[-2:])}


def _given(call: Call, name: str) -> Expression | None:
    return next((each.value for each in call.arguments if each.name == name), None)


def _text(call: Call, name: str) -> str:
    value = _given(call, name)
    return value.formula.upper() if value and isinstance(value.formula, str) else ""


def code_of(call: Call) -> tuple[Expression, str] | None:
    """The SQL that the call runs, with the database that it names for it."""
    if call.name[-1] == _JOB_STEP:
        command = _given(call, "@command") if _text(call, "@subsystem") in ("", "TSQL") else None
        return (command, _text(call, "@database_name").lower()) if command else None
    for code in filter(None, map(_RUN_SQL.get, _names(call))):
        unnamed = [each.value for each in call.arguments if not each.name]
        value = _given(call, code.name) or next(iter(unnamed[code.position :]), None)
        return (value, "") if value else None
    return None


def is_unfollowed(call: Call) -> bool:
    values = [each.value for each in call.arguments]
    if call.name[-1] in _FOR_EACH:
        texts = (each.formula for each in values)
        return any(not isinstance(text, str) or _MOVES_DATA.search(text) for text in texts)
    if not _WRITE_A_FILE.isdisjoint(_names(call)):
        return any(each.references for each in values[1:])
    return call.name[-1] == _JOB_STEP or not _NOT_FOLLOWED.isdisjoint(_names(call))
