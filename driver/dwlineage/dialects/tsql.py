"""Transact-SQL of SQL Server and Sybase, with the clients sqlcmd and isql."""

from dataclasses import replace

from dwlineage.dialects.dialect import (
    NAME,
    VALUE,
    Client,
    Dialect,
    Meaning,
    Phrase,
    Setting,
    Signs,
    Syntax,
)
from dwlineage.dialects.rewrites import IS_UPDATED, TABLE, Rewrite, rare

_LOCK = "{nolock | tablock | tablockx | updlock | rowlock | holdlock}"
_HINT = (
    f"{{{_LOCK} | paglock | xlock | index"
    " | readpast | readcommitted | readuncommitted | repeatableread | serializable | forceseek}"
)
_REWRITES = (
    Rewrite("option GROUP", after="OPERAND", claims="hints"),
    Rewrite(f"with ( {_HINT} CONTENTS )", claims="hints"),
    Rewrite(f"( {_LOCK} [, WORD]... )", after=TABLE, claims="hints"),
    Rewrite("( index WORD )", claims="an index"),
    Rewrite("{holdlock | noholdlock | readpast}", after=TABLE),
    Rewrite(
        "at isolation {NUMBER | serializable | repeatable read | read {committed | uncommitted}}"
    ),
    Rewrite("{*= | =* | !< | !>}", "=", after="OPERAND", before="VALUE"),
    Rewrite("update", IS_UPDATED, before="( NAME )"),
    Rewrite("::", "."),
    rare("WORD", "1", after="select [distinct] top", claims="a placeholder for a number"),
    Rewrite("$action", "0"),
    Rewrite("identity GROUP", "rand()", claims="a type"),
    Rewrite("compute WORD GROUP CONTENTS", after="OPERAND", claims="totals for the client alone"),
    Rewrite("using STRING", inside="parse try_parse"),
    Rewrite(", {value | array | object | scalar}", inside="isjson", before=")"),
)

TSQL = Dialect(
    "tsql",
    family="tsql",
    grammar="tsql",
    default_schema="dbo",
    name_quotes='"[',
    nested_comments=True,
    renames_by="procedure",
    calls_by_exec=True,
    hash_temporaries=True,
    client=Client(
        lines=r"go(?:[ \t]+\d+)?[ \t;]*(?=\n|\Z|--)|:[a-z]+\b|!!",
        commands=(
            ("send", r"go\b.*"),
            ("set", rf":setvar\s+{NAME}\s*{VALUE}"),
            ("include", rf":r\s+{VALUE}"),
        ),
        variables=r"\$\((\w+)\)",
    ),
    signs=Signs(
        suffixes=".tsql",
        sure_words="nocount ansi_nulls quoted_identifier nonclustered nolock sp_executesql "
        "datetime2 uniqueidentifier raiserror dbo",
        likely_words="getdate nvarchar isnull",
        phrases=(
            Phrase(3, "go", r"^[ \t]*go[ \t]*$"),
            Phrase(3, "@", r"\bdeclare\s+@|\bproc(?:edure)?\s+\S+\s*\(?\s*@"),
            Phrase(3, "#", r"\b(?:into|table)[ \t]+#\w"),
            Phrase(3, "object_id", r"\bobject_id\s*\("),
            Phrase(2, "].[", r"\]\.\["),
            Phrase(3, "[", r"\b(?:table|view|proc|procedure|into|from|join)\s+\[[a-z]\w*\]"),
            Phrase(2, "top", r"\bselect\s+top\b"),
            Phrase(2, "apply", r"\b(?:cross|outer)\s+apply\b"),
        ),
    ),
    sigils="@#$",
    rewrites=_REWRITES,
    syntax=Syntax(
        idle_verbs="deny save dbcc backup restore reconfigure waitfor print raiserror kill enable "
        "disable revert setuser dump",
        idle_openings=(
            "update (?:index |all |table )?statistics",
            "open (?:symmetric|master) key",
        ),
        needs_semicolons=False,
        execute_verb="batch",
        select_into_creates="always",
        declare_lists=True,
        outputs_take=True,
        tables_are_types=False,
        equals_assigns=True,
        returning=r"(?<!into.)(?<!from.)(?<!update.)output(?=\s+[\w$@'(\"])",
        output_clause=True,
        table_hints=True,
        bare_computed_columns=True,
        bracketed_types=True,
        generated_by="identity|rowversion|timestamp",
        alter_lists=True,
        implicit_recursion=True,
        xml_methods=True,
        own_sources=("openrowset", "openxml", "changetable"),
        plus_joins_text=True,
    ),
    meaning=Meaning(
        no_row_keeps_values=True,
        dynamic_use_ends=True,
        settings=(
            Setting("sp_set_session_context", "session_context", 1, ("@key", "@value")),
            Setting("context_info", "context_info", 0),
        ),
        marked_locals=True,
        creates_in_default_schema=True,
        views_look_in_own_schema=True,
        renames_any_object=True,
        target_takes_alias=True,
        writable_ctes=True,
        niladic="user",
        empty_name_is_string=True,
        functions_only_read=True,
        returns_status=True,
        dynamic_binds=None,
        parameter_sigil="@",
    ),
)
SYBASE = replace(TSQL, name="sybase", name_quotes="[", string_quotes="'\"", signs=Signs())

DIALECTS = (TSQL, SYBASE)
