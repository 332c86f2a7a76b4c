"""Oracle, with PL/SQL and the client SQL*Plus."""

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
)
from dwlineage.dialects.rewrites import TABLE, Rewrite, rare

_SETTINGS = (
    r"serverout\w*|echo|feed\w*|ver\w*|head\w*|pages\w*|lines\w*|term\w*|timing|time|def\w*"
    r"|scan|trim\w*|long\w*|escape|sqlbl\w*|sqlprompt|auto\w*|colsep|wrap|tab|markup|newp\w*"
)
# A slash alone on its line ends a statement, unless what follows can only be a divisor.
_SLASH_LINE = r"/[ \t]*+(?=\n|\Z)(?!\s*+(?:[(\d]|case\b|(?!select\b)\w++(?:[.(]|\s*+[),*+])))"
# Data Pump's SQLFILE says in a comment for whom it makes what follows.
_DATA_PUMP_USER = r"(?-i:-- CONNECT (?!BY\b)(?P<value>[A-Z][A-Z\d_$#]*))"

_REWRITES = (
    Rewrite("( + )"),
    Rewrite(
        "WORD % {found | notfound | isopen | rowcount | bulk_rowcount | bulk_exceptions}"
        " [GROUP] ['.' WORD]",
        "uid",
        claims="a cursor, of which only the state is asked",
    ),
    # `parse.sources` tells by the code that such a dot stood for a link's @.
    Rewrite("@", ".", after="QUOTED"),
    Rewrite("@", ".", before="QUOTED"),
    Rewrite("siblings", after="order", before="by"),
    Rewrite("nocycle", after="connect by", before="VALUE"),
    Rewrite("multiset", inside="cast", before="("),
    Rewrite(
        "on overflow {error | truncate} [STRING] [{with | without} count]",
        inside="listagg",
    ),
    Rewrite("{partition | subpartition} [for] GROUP", after=TABLE, claims="a partition"),
    Rewrite("{^= | ~=}", "<>"),
    Rewrite("**", "*"),
    Rewrite("is [not] of [type] GROUP", "is null", after="OPERAND", claims="types"),
    Rewrite("is [not] {empty | a set | nan | infinite | present}", "is null", after="OPERAND"),
    Rewrite("multiset {union | except | intersect} [all | distinct]", "||", after="OPERAND"),
    rare("[not] {member | submultiset} of", "=", after="OPERAND"),
    Rewrite("default [-] {NUMBER | STRING | null} on conversion error", after="OPERAND"),
    rare("from {first | last}", after=")", before="{over | respect | ignore}"),
    rare("versions between {scn | timestamp} minvalue and maxvalue"),
    rare("mod", "*", after="OPERAND", before="VALUE"),
    Rewrite(
        "interval {year | day} [GROUP] to {month | second} [GROUP]",
        "date",
        inside="cast",
        after="as",
    ),
    rare("json_object", "json_array", before="( NAME {) | ,}"),
)

ORACLE = Dialect(
    "oracle",
    family="oracle",
    grammar="oracle",
    folds_to="upper",
    has_databases=False,
    looks_in_users_schema=True,
    other_strings=r"(?:(?<=\bq)|(?<=\bnq))'(?s:\[.*?\]|\{.*?\}|\(.*?\)|<.*?>|(\S).*?\1)'",
    renames_by="alter or rename",
    one_row_table="dual",
    users_are_schemas=True,
    client=Client(
        lines=rf"{_SLASH_LINE}|@@?\S"
        r"|(?:rem|remark|prompt|pro)\b(?![ \t]*(?::=|[=,.(])|.*,[ \t]*\n)"
        rf"|{_DATA_PUMP_USER}[ \t]*(?=\n)"
        r"|prompt\b.*\n[ \t]*prompt\b"
        rf"|set[ \t]+(?:{_SETTINGS})[ \t]+[^=\s]|whenever[ \t]+(?:sql|os)error"
        r"|spool[ \t]+\S|sho(?:w)?[ \t]+(?:err|user|param)"
        r"|(?:un)?def(?:ine)?[ \t]+\w++(?!\s+as\b)"
        r"|var(?:iable)?[ \t]+\w+[ \t]+(?:number|n?(?:var)?char2?|n?clob|refcursor)\b"
        r"|accept[ \t]+\w+[ \t]+(?:prompt|number|char|date|hide)\b"
        r"|conn(?:ect)?[ \t]+(?!by\b)\S*[/@]|(?:exit|quit|disconnect)[ \t]*(?=\n|\Z)"
        r"|exec(?:ute)?[ \t]+(?!immediate\b)\w"
        r"|col(?:umn)?[ \t]+\w+[ \t]+(?:format|new_v|head|nopri)",
        passages=r"(?:\n[ \t]*prompt\b.*)++",  # A table has one column named prompt at most.
        commands=(
            ("send", "/"),
            ("ignore", r"(?:-- )?conn(?:ect)?\s+sys(?:tem)?\b(?!_).*"),  # They work for others.
            ("schema", _DATA_PUMP_USER),
            ("schema", r"conn(?:ect)?\s+(?P<value>\w+)[/@].*"),
            ("set", rf"def(?:ine)?\s+{NAME}\s*=\s*{VALUE}"),
            ("unset", rf"(?:undef(?:ine)?|accept|col(?:umn)?\s.*\bnew_v(?:alue)?)\s+{NAME}.*"),
            ("include", r"@(?P<name>@)?(?P<value>[^\s;]+).*"),
            ("sql", rf"(?P<value>exec(?:ute)?\s{REST})"),
        ),
        variables_in_code=r"&&?(\w+)\.?",
    ),
    signs=Signs(
        header="-- new object type path:",
        suffixes=".pks .pkb .pls .plb .plsql .pck",
        sure_words="varchar2 nvarchar2 dbms_output editionable pls_integer serveroutput pctfree "
        "sys_refcursor",
        likely_words="sysdate rownum dual nvl",
        phrases=(
            Phrase(3, "/", rf"^[ \t]*{_SLASH_LINE}"),
            Phrase(4, "refresh", r"\brefresh\s+(?:force|complete|fast)\s+(?:on|start|with|as)\b"),
            Phrase(4, "@", r'\b(?:from|join)\s+[\w$#."]+@[\w"]'),
            Phrase(3, "(+)", r"\(\+\)"),
            Phrase(3, "package", r"\bpackage\s+body\b"),
            Phrase(2, "procedure", r"\bprocedure\s+[\w.]+\s*(?:\([^;]*?\))?\s*is\b"),
        ),
    ),
    sigils="@#$:",
    rewrites=_REWRITES,
    syntax=Syntax(
        idle_verbs="purge audit noaudit whenever",
        directives=r"\$(?:if|elsif)\b[^;]{0,2000}?\$then\b|\$error\b[^;]{0,2000}?\$end\b"
        r"|(?<![\w$])\$(?:else|end)\b",
        set_verb="setting",
        declare_sections=True,
        bare_calls=True,
        goto_labels=True,
        parenthesised_subscripts=True,
        routine_body="declarations",
        nested_routines=True,
        overloads=True,
        returns_row_types=True,
        returning="returning|return",
        sets_whole_row=True,
        lasting_global_temporaries=True,
        links=True,
        own_sources=("match_recognize", "model"),
        implicit_recursion=True,
    ),
    meaning=Meaning(
        settings=(Setting("set_context", "sys_context", 2, ("namespace", "attribute", "value")),),
        views_look_in_own_schema=True,
        null_joins_as_empty=True,
        niladic="user uid systimestamp rownum rowid level connect_by_isleaf connect_by_iscycle "
        "ora_rowscn iteration_number sqlerrm dbtimezone sessiontimezone inserting updating "
        "deleting ora_dict_obj_name ora_dict_obj_owner ora_dict_obj_type ora_login_user "
        "ora_sysevent",
        packages=True,
        calls_without_parentheses=True,
        dynamic_binds=r"(?<![:\w]):(?!new\b|old\b)\w+",
    ),
)

DIALECTS = (ORACLE,)
