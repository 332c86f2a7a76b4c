"""What we know about built-in functions."""

from sqlglot import exp

from dwlineage.dialects import DIALECTS, words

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
    "last_day get_format pgdate_part"
)
UNITS = words(
    "year years yy yyyy yr quarter qq q month months mm m mon dayofyear dy y day days dd d "
    "week weeks wk ww iso_week isowk isoww isoweek isoyear weekday dw w dow doy dayofweek "
    "hour hours hh h minute minutes mi n min second seconds ss s sec millisecond ms "
    "microsecond mcs nanosecond ns epoch epoch_second epoch_millisecond tzoffset tz date "
    "yyy yrs qtr qtrs quarters mons dayofmonth woy weekofyear weekiso yearofweek hr hrs mins secs "
    "milliseconds msec microseconds usec nanoseconds nsec epoch_microsecond epoch_nanosecond "
    "dayofweekiso dayofweek_iso dow_iso yearofweekiso weekofyeariso week_iso wks wy yday "
    "millisec millisecs msecs microsec microsecs usecs us decade century millennium timezone_hour "
    "timezone_minute"
)

# What stands before one of these is a value, even where no DDL shows it to be a column.
METHODS = words(
    "getclobval getstringval getnumberval jsonextract jsonextractvalue getlevel getancestor "
    "isdescendantof starea stastext stbuffer stcontains stdistance stintersects stlength stwithin"
)

# What Spark makes of an array. For a map, `key` and `value` take the place of `col`.
EXPLODED_COLUMNS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(["explode", "explode_outer"], ("col",)),
    **dict.fromkeys(["posexplode", "posexplode_outer"], ("pos", "col")),
}
# The columns of built-in functions that give rows of more than one.
ROW_COLUMNS = {
    **dict.fromkeys(
        ["json_each", "jsonb_each", "json_each_text", "jsonb_each_text", "each"], ("key", "value")
    ),
    **dict.fromkeys(
        [f"{kind}_array_elements{text}" for kind in ("json", "jsonb") for text in ("", "_text")],
        ("value",),
    ),
    **EXPLODED_COLUMNS,
    "flatten": ("seq", "key", "path", "index", "value", "this"),
    "split_to_table": ("seq", "index", "value"),
    "string_split": ("value",),
    "openjson": ("key", "value", "type"),
}


def _for_json(endings: str) -> frozenset[str]:
    return frozenset(f"{kind}_{end}" for kind in ("json", "jsonb") for end in endings.split())


# Functions of records and JSON. These take keys and values in turn,
BUILD_OBJECTS = _for_json("build_object") | words(
    "object_construct object_construct_keep_null named_struct object"
)
# these an object and then keys and values,
SET_KEYS = _for_json("set set_lax insert") | words("json_replace json_modify object_insert")
# these an object and the keys that lead to a part of it,
TAKE_KEYS = _for_json("extract_path extract_path_text") | words("get get_ignore_case")
# these an object and a path,
TAKE_PATHS = words(
    "json_value json_query json_extract json_extract_scalar json_extract_array json_query_array "
    "json_value_array get_json_object get_path variant_get jsonb_path_query jsonb_path_query_first "
    "jsonb_path_query_array"
)
# these a row and an object that fills it,
POPULATE_ROWS = _for_json("populate_record populate_recordset") | {"populate_record"}
# and these an object whose keys the query lists as columns.
LIST_KEYS = _for_json("to_record to_recordset")
# In FROM, these give the fields of an array's records as columns.
SPREAD_RECORDS = words("unnest inline inline_outer")
# All that leave the fields of a value apart. An array has the fields of its elements.
KEEP_FIELDS = words(
    "array array_agg array_append array_prepend array_cat array_concat array_concat_agg "
    "array_construct array_remove array_distinct array_reverse array_slice array_compact collect "
    "collect_list collect_set explode explode_outer element_at bracket offset safe_offset ordinal "
    "safe_ordinal any_value first_value last_value nth_value lag lead min max first last coalesce "
    "nvl ifnull isnull nullif if iif iff nvl2 treat row json to_json to_jsonb row_to_json "
    "array_to_json to_json_string parse_json try_parse_json from_json to_variant to_object "
    "to_array hstore hstore_to_json hstore_to_jsonb json_object j_s_o_n_object json_array "
    "json_arrayagg json_unquote json_merge_patch json_mergepatch json_remove object_delete "
    "jsonb_pretty json_table openjson open_j_s_o_n json_serialize cursor"
).union(
    _for_json("agg build_array array_elements array_elements_text strip_nulls"),
    _for_json("extract extract_scalar"),
    *(BUILD_OBJECTS, SET_KEYS, TAKE_KEYS, TAKE_PATHS, POPULATE_ROWS, LIST_KEYS, SPREAD_RECORDS),
)

# Many names are built into one database and free for users in another, as `split` is. A call of
# any name but these is looked up among the routines.
NEVER_USERS = KEEP_FIELDS | words(
    "abs ascii btrim ceil ceiling char_length character_length charindex chr concat concat_ws "
    "current_date current_time current_timestamp date date_from_parts datefromparts datetime day "
    "decode dense_rank exp filter floor format generate_date_array generate_series generator "
    "greatest grouping hour instr least left len length ln lower lpad ltrim md5 minute mod "
    "month now ntile pow power rand random rank reduce regexp_extract regexp_like regexp_replace "
    "regexp_substr repeat replace reverse right round row_number rpad rtrim second sign split_part "
    "sqrt stack string_to_array strpos stuff substr time timestamp to_char to_date to_number "
    "to_timestamp transform trunc upper xmltable year"
)

# Written without parentheses, so they look like columns.
_EVERYWHERE = (
    "current_user session_user system_user current_role current_schema current_catalog sysdate "
    "localtime localtimestamp current_date current_time current_timestamp default sqlcode sqlstate"
)
NILADIC = {
    dialect.name: words(f"{_EVERYWHERE} {dialect.meaning.niladic}") for dialect in DIALECTS.values()
}
