"""What we know about built-in functions."""

from sqlglot import exp

from dwlineage.dialects import words

AGGREGATES = frozenset(
    name.lower()
    for function in exp.ALL_FUNCTIONS
    if issubclass(function, exp.AggFunc)
    for name in function.sql_names()
) | words(
    "string_agg listagg wm_concat xmlagg json_agg jsonb_agg json_object_agg jsonb_object_agg "
    "json_arrayagg json_objectagg bool_and bool_or every bit_and bit_or bit_xor collect "
    "collect_list collect_set count_big stdev stdevp var varp checksum_agg range_agg mean "
    "percentile percentile_approx object_agg countif approx_count_distinct"
)

# Functions whose first argument (or, in BigQuery, last) may be a bare word for a unit of time.
TAKE_A_UNIT = words(
    "dateadd datediff datediff_big datepart datename datetrunc date_part date_trunc "
    "date_bucket date_diff date_add timeadd timediff timestampadd timestampdiff "
    "timestamp_diff timestamp_trunc datetime_diff datetime_trunc time_diff time_trunc "
    "last_day get_format"
)
UNITS = words(
    "year years yy yyyy yr quarter qq q month months mm m mon dayofyear dy y day days dd d "
    "week weeks wk ww iso_week isowk isoww isoweek isoyear weekday dw w dow doy dayofweek "
    "hour hours hh h minute minutes mi n min second seconds ss s sec millisecond ms "
    "microsecond mcs nanosecond ns epoch epoch_second epoch_millisecond tzoffset tz date"
)

# The columns of built-in functions that give rows of more than one.
ROW_COLUMNS = {
    **dict.fromkeys(
        ["json_each", "jsonb_each", "json_each_text", "jsonb_each_text", "each"], ("key", "value")
    ),
    **dict.fromkeys(
        [f"{kind}_array_elements{text}" for kind in ("json", "jsonb") for text in ("", "_text")],
        ("value",),
    ),
    **dict.fromkeys(["explode", "explode_outer"], ("col",)),
    **dict.fromkeys(["posexplode", "posexplode_outer"], ("pos", "col")),
    "flatten": ("seq", "key", "path", "index", "value", "this"),
    "split_to_table": ("seq", "index", "value"),
    "string_split": ("value",),
    "openjson": ("key", "value", "type"),
}

# Written without parentheses, so they look like columns.
_EVERYWHERE = (
    "current_user session_user system_user current_role current_schema current_catalog sysdate "
    "localtime localtimestamp current_date current_time current_timestamp default sqlcode sqlstate"
)
NILADIC = {
    family: frozenset(f"{_EVERYWHERE} {words}".split())
    for family, words in {
        "postgres": "user found sqlerrm ctid xmin xmax tableoid gp_segment_id tg_op tg_name "
        "tg_when tg_table_name tg_table_schema tg_relname tg_argv tg_nargs tg_level tg_relid",
        "oracle": "user uid systimestamp rownum rowid level connect_by_isleaf connect_by_iscycle "
        "ora_rowscn sqlerrm dbtimezone sessiontimezone inserting updating deleting "
        "ora_dict_obj_name ora_dict_obj_owner ora_dict_obj_type ora_login_user ora_sysevent",
        "tsql": "user",
        "teradata": "user date time session database activity_count",
        "hive": "input__file__name grouping__id",
        "mysql": "utc_timestamp utc_date utc_time",
        "snowflake": "sqlerrm sqlrowcount sqlfound sqlnotfound",
        "bigquery": "_table_suffix _partitiontime _partitiondate current_datetime",
    }.items()
}
