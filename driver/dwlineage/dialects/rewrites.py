"""Rewrites of tokens that bring a construct within sqlglot's reach, and those that dialects share.

Tokens are written as in a manual of SQL, with a space between them: `[a]` is optional, `{a | b}` is
a choice and `...` repeats what it follows. Brackets, bars and dots that mean themselves stand in
single quotes. A word in capitals is a kind of token, from `parse.syntax.KINDS`.
"""

from typing import NamedTuple


class Rewrite(NamedTuple):
    """Where the tokens could also be a column's name, a scope must tell the two apart."""

    tokens: str
    becomes: str = ""  # no longer than the tokens, so that every position is kept
    inside: str = ""  # the calls, of which one must hold the tokens directly
    after: str = ""
    before: str = ""
    not_before: str = ""
    claims: str = ""  # what the names among the tokens are. Without it, they count as not read.
    if_refused: bool = False  # Tried only on code that sqlglot has refused.


def rare(tokens: str, becomes: str = "", **scope: str) -> Rewrite:
    return Rewrite(tokens, becomes, **scope, if_refused=True)


IS_UPDATED = "_isset"  # the function that a trigger's `UPDATE(column)` is shown to sqlglot as
TABLE = "{from | join | using | ,} NAME [[as] NAME]"
_XML_QUERIES = "xmltable xmlquery xmlexists existsnode"
_JSON_CALLS = (
    "json json_array json_arrayagg json_exists json_object json_objectagg json_query"
    " json_serialize json_table json_value"
)
_UNIT = "{year | month | day | hour | minute | second}"
_JSON_ANSWER = "{null | error | true | false | unknown | absent | empty [array | object]}"

COMMON = (
    Rewrite(
        "for {update | share | read only} [of NAME [, NAME]...]"
        " [nowait | wait NUMBER | skip locked]",
        after="OPERAND",
        before="{END | ) | for | limit | offset | order | with | union}",
        claims="what is locked",
    ),
    Rewrite("collate {NAME | STRING}", after="OPERAND", claims="a collation"),
    Rewrite("{content | document}", inside="xmlparse xmlserialize", after="(", before="VALUE"),
    Rewrite("returning content", inside=_XML_QUERIES),
    Rewrite("by {ref | value}", inside=_XML_QUERIES),
    Rewrite("passing", ",", inside=f"{_XML_QUERIES} {_JSON_CALLS}", after="OPERAND"),
    Rewrite(
        "columns CONTENTS",
        inside="xmltable json_table",
        after="OPERAND",
        claims="columns, which `parse.sources` reads from the code",
    ),
    rare("{> = | < = | < > | ! =}", "=", after="OPERAND"),
    rare("{eq | ne | lt | le | gt | ge}", "=", after="OPERAND", before="VALUE"),
    rare("approximate", before="{count | percentile_disc} ("),
    rare("{at local | with rollup | uescape STRING}", after="OPERAND"),
    rare("UNUSUAL_NUMBER", "0"),
    rare("{::! | ?::}", "::"),
    rare("{next | previous} value for NAME", "0", claims="a sequence"),
    rare("{asc | desc}", after="group by CONTENTS"),
    rare("'.'", after="{select | from | join | ( | , | =}", before="NAME"),  # .dbo.name
    # Vertica's LIMIT 1 OVER (…) picks rows by a window, as QUALIFY does.
    rare("limit NUMBER over ( partition by", "qualify f()over(order by"),
    rare("order by", ",", inside="over", after="order by CONTENTS"),
    rare("using {<= | >= | < | >}", after="OPERAND"),
    rare("is [not] [nfc | nfd | nfkc | nfkd] normalized", "is null", after="OPERAND"),
    rare("is [not] {document | json [value | array | object | scalar]}", "is null"),
    rare("{with | without} unique [keys]", after="OPERAND"),
    rare("{with | without} [conditional | unconditional] [array] wrapper", inside=_JSON_CALLS),
    rare("{keep | omit} quotes [on scalar string]", inside=_JSON_CALLS),
    rare("format json", inside=_JSON_CALLS, after="OPERAND"),
    Rewrite("returning WORD [GROUP]", inside="json_object", after="OPERAND", claims="a type"),
    rare("returning WORD [GROUP]", inside=_JSON_CALLS, after="OPERAND", claims="a type"),
    rare(
        f"{{{_JSON_ANSWER} | default [-] {{NUMBER | STRING | NAME}}}} on {{empty | error | null}}",
        inside=f"{_JSON_CALLS} {_XML_QUERIES}",
    ),
    rare("for", after="collation", before="("),
    rare("similar", "from", inside="substring", after="OPERAND", not_before="to"),
    rare("escape", "for", inside="substring", after="OPERAND"),
    rare("national", before="{char | character | varchar}"),
    rare("{int | integer}", after="{signed | unsigned}"),
    rare("varying", after="bit"),
    rare(f"{_UNIT} [to {_UNIT}] [( NUMBER )]", after="interval"),
    rare(f"{_UNIT} [GROUP] to {_UNIT} [GROUP]", after=")"),  # (a - b) DAY(4) TO SECOND
    rare(f"{_UNIT} ( NUMBER [, NUMBER] )", after=")"),
    rare("( {NUMBER | *} {byte | char | , [-] NUMBER} )", inside="cast", after="as WORD"),
)

# The last resort. Which type or operator it is matters little to lineage.
ANY_TYPE_OR_OPERATOR = (
    Rewrite(
        ":: NAME [GROUP] ['[' [NUMBER] ']']...",
        "::int",
        not_before="{precision | varying | with | without}",
        claims="a type",
    ),
    Rewrite("{'||/' | '|/' | @}", after="{( | , | = | select}", not_before="@"),
    Rewrite("UNUSUAL_OPERATOR", "+"),
)
