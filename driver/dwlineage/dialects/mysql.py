"""MySQL and MariaDB, with the client mysql."""

from dwlineage.dialects.dialect import (
    VALUE,
    Client,
    Dialect,
    Meaning,
    Phrase,
    Setting,
    Signs,
    Syntax,
)
from dwlineage.dialects.rewrites import Rewrite, rare

_REWRITES = (
    Rewrite(
        "{sql_calc_found_rows | sql_no_cache | sql_cache | sql_big_result | sql_buffer_result}...",
        after="select [all | distinct] [high_priority] [straight_join]",
        before="{VALUE | *}",
    ),
    Rewrite("lock in share mode"),
    Rewrite("{@@global | @@session | @@local} '.' WORD", "0", claims="a setting of the server"),
    rare("character set WORD", inside="json_value", claims="a character set"),
)

MYSQL = Dialect(
    "mysql",
    family="mysql",
    grammar="mysql",
    has_databases=False,
    variables_first=True,
    name_quotes="`",
    string_quotes="'\"",
    backslash_escapes=True,
    line_comments=("--", "#"),
    runs_versioned_comments=True,
    renames_by="rename table",
    client=Client(
        lines=r"delimiter[ \t;]|(?:source|\\\.)[ \t]+\S+\.sql",
        commands=(
            ("delimiter", r"delimiter\s*(?P<value>\S+).*"),
            ("include", rf"(?:source|\\\.)\s+{VALUE}"),
        ),
    ),
    signs=Signs(
        dumped_schema=r"(?m)^-- Host: \S+ +Database: ([\w$-]+)",
        sure_words="auto_increment innodb myisam utf8mb4 mediumtext longtext str_to_date sql_mode",
        likely_words="group_concat ifnull unsigned curdate",
        phrases=(
            Phrase(3, "delimiter", r"^delimiter\s"),
            Phrase(3, "duplicate", r"\bon\s+duplicate\s+key\b"),
            Phrase(3, ":=", r"@\w+\s*:="),
            Phrase(3, "hash", r"\bdistributed\s+by\s+hash\b"),  # its offshoots Doris and StarRocks
            Phrase(1, "`", r"`\w+`"),
        ),
    ),
    sigils="@$",
    rewrites=_REWRITES,
    syntax=Syntax(
        defaults_name_columns=True,
        reserves_interval=True,
        idle_verbs="unlock flush optimize repair check checksum",
        set_verb="assigns in routines",
        execute_verb="prepared",
        queries_are_results=True,
        inline_assignments=True,
    ),
    meaning=Meaning(
        refers_to_own_schema=True,
        session_sigil="@",
        like_copies_generated=True,
        settings=(Setting("last_insert_id", "last_insert_id", name_parts=0),),
        no_row_keeps_values=True,
        assigns_left_to_right=True,
        temporaries_in_any_schema=True,
        qualified_borrowing=True,
        use_hides_other_schemas=True,
        renames_into_current_schema=True,
        create_matches_by_name=True,
        updates_joined_tables=True,
        upsert_sees_query=True,
        right_join_leads=True,
        fetch_signals=True,
        niladic="utc_timestamp utc_date utc_time",
        parameter_sigil="@",
    ),
)

DIALECTS = (MYSQL,)
