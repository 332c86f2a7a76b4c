"""PostgreSQL and its relatives Greenplum, Redshift and Vertica, with the client psql."""

from dataclasses import replace

from dwlineage.dialects.dialect import (
    NAME,
    REST,
    VALUE,
    Client,
    Dialect,
    Meaning,
    Phrase,
    Setting,
    Signs,
    Syntax,
    TableFunction,
)
from dwlineage.dialects.rewrites import Rewrite, rare

_REWRITES = (
    Rewrite("sql % rowcount", "found"),
    Rewrite(", {nfc | nfd | nfkc | nfkd}", inside="normalize", before=")"),
    Rewrite("variadic", after="{( | ,}", before="VALUE"),
    Rewrite("operator ( [WORD '.'] OPERATOR )", "||", claims="an operator's schema"),
    Rewrite("{symmetric | asymmetric}", after="between", before="VALUE"),
    Rewrite("at epoch {latest | NUMBER}", after="START"),
    Rewrite("lateral", before="rows from"),
    Rewrite("HEXADECIMAL", "0"),
    rare("{<->>> | <->> | <<<-> | <<-> | <+> | '|=|'}", "+", after="OPERAND"),
    rare("using '||'", after="OPERAND"),
    rare("information_schema '.' WORD", "text", inside="cast", after="as", claims="a type"),
)

POSTGRES = Dialect(
    "postgres",
    family="postgres",
    grammar="postgres",
    folds_to="lower",
    looks_in_users_schema=True,
    other_strings=r"(?<=\be)'(?:[^'\\]++|\\[\s\S]|'')*+'",
    dollar_quotes=True,
    nested_comments=True,
    client=Client(
        backslash_commands=True,
        commands=(
            ("set", rf"\\set\s+{NAME}\s*{VALUE}"),
            ("unset", rf"\\unset\s+{NAME}"),
            ("if", r"\\if\b.*"),
            ("endif", r"\\endif\b.*"),
            ("include", rf"\\(?:i|include|(?P<name>ir|include_relative))\s+{VALUE}"),
            ("sql", rf"\\(?P<value>copy\b{REST})"),
            ("generate", r"\\gexec"),
            ("send", r"\\(?:g|gx|gset|crosstabview)\b.*"),
        ),
    ),
    signs=Signs(
        suffixes=".psql .pgsql",
        header="PostgreSQL database dump",
        sure_words="plpgsql search_path pg_catalog regclass bigserial jsonb bytea setof unlogged",
        likely_words="serial timestamptz ilike generate_series conflict nextval",
        phrases=(
            Phrase(3, "\\", r"^\\(?:set|i|ir|connect|c|copy|echo)\b"),
            Phrase(1, "::", r"::\w"),
            Phrase(2, "$$", r"\b(?:as|do)\s+\$\$"),
            Phrase(3, "$", r"\b(?:as|do)\s+\$[a-z_]\w*\$"),
        ),
    ),
    rewrites=_REWRITES,
    syntax=Syntax(
        idle_verbs="abort analyse vacuum reindex cluster checkpoint discard listen notify unlisten "
        "security reassign move load",
        idle_openings=("(?:at|de)tach (?:rls|masking) policy",),
        set_verb="setting",
        execute_verb="string",
        select_into_creates="outside routines",
        script_blocks=False,
        do_blocks=True,
        declare_sections=True,
        bare_calls=True,
        loops_declare=False,
        return_adds="next|query",
        parenthesised_subscripts=True,
        routine_body="string",
        overloads=True,
        unnamed_parameters=True,
        outputs_are_result=True,
        returns_row_types=True,
        trim_is_btrim=True,
    ),
    meaning=Meaning(
        updatable_views="one table",
        functions_as_fields=True,
        settings=(Setting("set_config", "current_setting"),),
        marked_locals=True,
        own_schema_last=True,
        may_omit_last_values=True,
        target_is_own_table=True,
        set_names_fields=True,
        niladic="user found sqlerrm ctid xmin xmax tableoid gp_segment_id tg_op tg_name tg_when "
        "tg_table_name tg_table_schema tg_relname tg_argv tg_nargs tg_level tg_relid",
        whole_rows=True,
        only_strict_signals=True,
        handlers_undo=True,
        dynamic_binds=None,
        parameter_sigil="$",
        question_mark_operator=True,
    ),
)
GREENPLUM = replace(
    POSTGRES,
    name="greenplum",
    signs=Signs(
        phrases=(Phrase(3, "distributed", r"\bdistributed\s+(?:by\s*\(|randomly|replicated)"),)
    ),
)
REDSHIFT = replace(
    POSTGRES,
    name="redshift",
    grammar="redshift",
    folds_to=None,
    backslash_escapes=True,
    syntax=replace(POSTGRES.syntax, foreign_functions_are_pure=True),
    aliases_everywhere=True,
    signs=Signs(
        sure_words="distkey diststyle iam_role object_transform",
        phrases=(Phrase(3, "sortkey", r"\bsortkey\s*(?:\(|auto\b)"),),
    ),
)
VERTICA = replace(
    POSTGRES,
    name="vertica",
    folds_to=None,
    aliases_everywhere=True,
    syntax=replace(
        POSTGRES.syntax,
        own_sources=("timeseries",),
        table_functions={
            "copy_table": TableFunction(target=1),
            "copy_partitions_to_table": TableFunction(target=3),
            "move_partitions_to_table": TableFunction(target=3),
            "swap_partitions_between_tables": TableFunction(target=3, swaps=True),
        },
    ),
    rewrites=(
        *_REWRITES,
        Rewrite("using parameters CONTENTS", claims="the options of a function"),
        rare("interpolate {previous | next} value", "=", after="OPERAND"),
        rare("nullaware", before="anti join"),
        rare("semiall", "semi", before="join"),
        rare("time zone", "day", inside="extract", after="("),
    ),
    signs=Signs(sure_words="unsegmented segmented ksafe"),
)

DIALECTS = (POSTGRES, GREENPLUM, REDSHIFT, VERTICA)
