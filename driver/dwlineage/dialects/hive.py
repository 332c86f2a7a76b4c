"""Hive and Spark SQL, with the clients hive, beeline and spark-sql."""

from dataclasses import replace

from dwlineage.dialects.dialect import (
    NAME,
    VALUE,
    Client,
    Dialect,
    Meaning,
    Phrase,
    Signs,
    Syntax,
)
from dwlineage.dialects.rewrites import Rewrite, rare

_CLAUSE = "{left | right | full | natural | limit | lateral | window | using | qualify}"
_REWRITES = (
    rare(":", after="OPERAND", before="'['"),
    rare("iregexp", "rlike", after="OPERAND"),
    rare("tablesample ( WORD )", claims="the size of a sample"),
    rare("{year to month | day to second}", after="STRING"),
)

HIVE = Dialect(
    "hive",
    family="hive",
    grammar="spark",  # A superset of Hive's, and people run one's scripts on the other.
    default_schema="default",
    has_databases=False,
    name_quotes="`",
    string_quotes="'\"",
    backslash_escapes=True,
    renames_by="move",
    client=Client(
        lines=r"!\w|source[ \t]+\S+;|set[ \t]+(?:hive|mapred|spark|tez)[\w.:]+[ \t]*=",
        set_statements=r"[\w.:]+",
        commands=(
            ("set", rf"set\s+(?:hivevar:|hiveconf:)?{NAME}\s*=\s*{VALUE}"),
            ("include", rf"(?:source|!run)\s+{VALUE}"),
        ),
        variables_in_code=r"(?<![\w$])\$([a-z_]\w*)",
    ),
    signs=Signs(
        suffixes=".hql",
        sure_words="tblproperties serde hiveconf hivevar inpath textfile",
        likely_words="overwrite explode",
        phrases=(
            Phrase(3, "stored", r"\bstored\s+as\s"),
            Phrase(3, "lateral", r"\blateral\s+view\b"),
            Phrase(3, "overwrite", r"\binsert\s+overwrite\s+table\b"),
            Phrase(2, "partitioned", r"\bpartitioned\s+by\b"),
            # BigQuery too writes `db.table` and has the type STRING, but it has no USE.
            Phrase(2, "`", r"`\w+\.\w+`"),
            Phrase(2, "string", r"\A(?=[\s\S]*?^use\s+\w+\s*;)[\s\S]*?\sstring\s*,"),
        ),
    ),
    rewrites=_REWRITES,
    syntax=Syntax(
        idle_constraints=True,
        reserves_interval=True,
        idle_verbs="msck add dfs uncache invalidate compute reload",
        idle_openings=("clear cache", "convert to delta", r"generate \w+ for table", "fsck|reorg"),
        default_language="java",
        foreign_functions_are_pure=True,
        set_verb="setting",
        identifier_function=True,
        script_blocks=False,
        routine_body="string",
        static_partitions=True,
        angle_types=True,
        quoted_table_paths=True,
        lambdas=True,
        column_patterns=True,
        values_columns="col",
    ),
    meaning=Meaning(
        updatable_views="none",
        use_hides_other_schemas=True,
        renames_into_current_schema=True,
        niladic="input__file__name grouping__id",
        struct_columns=True,
        parameter_sigil="$",
    ),
)
SPARK = replace(
    HIVE,
    name="spark",
    aliases_everywhere=True,
    syntax=replace(
        HIVE.syntax, pipelines=True, session_variables=True, own_sources=("pipe", "table_changes")
    ),
    rewrites=(
        *_REWRITES,
        Rewrite("stream", after="{from | join | using}", before="{( | NAME}", not_before=_CLAUSE),
    ),
    signs=Signs(phrases=(Phrase(4, "using", r"\busing\s+(?:delta|parquet|orc|iceberg)\b"),)),
)

DIALECTS = (HIVE, SPARK)
