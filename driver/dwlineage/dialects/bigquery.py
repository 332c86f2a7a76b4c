"""BigQuery's GoogleSQL, with its scripting."""

from dwlineage.dialects.dialect import Dialect, Meaning, Phrase, Signs, Syntax
from dwlineage.dialects.rewrites import Rewrite

_WEEKDAYS = "sunday | monday | tuesday | wednesday | thursday | friday | saturday"

BIGQUERY = Dialect(
    "bigquery",
    family="bigquery",
    grammar="bigquery",
    name_quotes="`",
    string_quotes="'\"",
    other_strings=r"(?s:('''|\"\"\").*?\1)|(?<=\br)(?:'[^'\n]*'|\"[^\"\n]*\")",
    backslash_escapes=True,
    triple_quotes=True,
    line_comments=("--", "#"),
    signs=Signs(
        sure_words="int64 float64 safe_cast safe_divide bignumeric timestamp_diff",
        phrases=(Phrase(3, "`", r"`[\w-]+\.[\w.]+`"),),
    ),
    sigils="@$",
    rewrites=(
        Rewrite(
            ", {nfc | nfd | nfkc | nfkd}", inside="normalize normalize_and_casefold", before=")"
        ),
        Rewrite(f"( {{{_WEEKDAYS}}} )", after="week"),
        Rewrite("net '.'", before="WORD ("),
    ),
    syntax=Syntax(
        idle_constraints=True,
        reserves_interval=True,
        idle_verbs="assert",
        raising_function=True,
        idle_openings=("export table metadata",),
        foreign_functions_are_pure=True,
        queries_are_results=True,
        insert_row_by_position=True,
        angle_types=True,
        quoted_paths=True,
        dashed_projects=True,
        own_sources=("pipe", "table argument", "match_recognize"),
        trailing_commas=True,
        unit_comes_last=True,
    ),
    meaning=Meaning(
        wildcard_tables=True,
        updatable_views="none",
        niladic="_table_suffix _partitiontime _partitiondate current_datetime",
        struct_columns=True,
        groups_by_alias=True,
        arrays_in_from=True,
        whole_rows=True,
        parameter_sigil="@",
    ),
)

DIALECTS = (BIGQUERY,)
