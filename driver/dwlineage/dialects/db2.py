"""IBM Db2, with SQL PL and the command line processor."""

from dwlineage.dialects.dialect import Client, Dialect, Meaning, Phrase, Signs, Syntax
from dwlineage.dialects.rewrites import Rewrite, rare

_UNITS = ["year", "month", "day", "hour", "minute", "second", "microsecond"]
_DURATION = "{" + " | ".join(f"{unit} | {unit}s" for unit in _UNITS) + "}"
_TERM = "{NUMBER | GROUP | NAME [GROUP]}"
_REGISTER = (
    "{date | time | timestamp [( NUMBER )] | timezone | time zone | user | schema | server | sqlid"
    " | path | member | node | dbpartitionnum | isolation | degree | client_userid"
    " | client_applname | client_wrkstnname | client_acctng | lock timeout | query optimization"
    " | decfloat rounding mode | refresh age | temporal {system_time | business_time}}"
)
# The signs that people end statements with where a semicolon stands inside a routine.
_TERMINATOR = r"(?:[@!~]|(?:(?<=\bend)|(?<=\bend )|(?<=[;)])|^)[#$%])(?=[ \t]*$)"

_REWRITES = (
    Rewrite(f"current {_REGISTER}", "now()", claims="a register of the session"),
    Rewrite(_DURATION, after=f"{{+ | - | * | /}} {_TERM}", not_before="("),
    Rewrite("values", "select", after="{START | ( | ) | union | all}", not_before="("),
    Rewrite("concat", "||", after="OPERAND", before="VALUE"),
    Rewrite("{^= | ¬=}", "<>"),
    Rewrite("**", "*"),
    Rewrite("( + )"),
    Rewrite("{nextval | prevval} for NAME", "0", claims="a sequence"),
    Rewrite(
        "with {ur | cs | rs | rr} [use and keep {share | update | exclusive} locks]",
        after="OPERAND",
    ),
    Rewrite("{for fetch only | for read only | optimize for NUMBER {row | rows}}"),
    Rewrite("{skip locked data | wait for outcome | queryno NUMBER}", after="OPERAND"),
    Rewrite("for {bit | sbcs | mixed} data"),
    Rewrite("{octets | codeunits16 | codeunits32}", after="NUMBER"),
    Rewrite("{, | using} {octets | codeunits16 | codeunits32}", before=")"),
    rare("row change {timestamp | token} for NAME", "0", claims="a table, as the time of a row"),
    Rewrite("minus", "except", after="OPERAND", before="[all] {select | (}"),
    Rewrite(
        "( WORD [WORD] )",
        after="as {blob | clob | dbclob | varchar | char | vargraphic}",
        claims="a size",
    ),
    Rewrite(", {iso | usa | eur | jis | local}", inside="char varchar", before=")"),
    Rewrite(", {both | leading | trailing | b | l | t}", inside="strip", before="{) | ,}"),
    Rewrite("{preserve | strip} whitespace", inside="xmlparse"),
    rare("business_time", "system_time", after="for"),
    rare("portion of business_time", "system_time", after="for"),
    rare("selectivity NUMBER ['.' NUMBER]", after="OPERAND"),
    rare("order of NAME", "1", after="order by"),
    rare("input sequence", "1", after="order by"),
)

DB2 = Dialect(
    "db2",
    family="db2",
    grammar="postgres",
    folds_to="upper",
    has_databases=False,
    nested_comments=True,
    renames_by="rename table",
    one_row_table="sysibm.sysdummy1",
    client=Client(
        lines=r"--#set[ \t]+terminator|![ \t]*\w|echo\b",
        commands=(("delimiter", r"--#set\s+terminator\s+(?P<value>\S+).*"),),
        terminator=_TERMINATOR,
    ),
    signs=Signs(
        suffixes=".db2 .clp",
        header="DB2LOOK",
        sure_words="sysibm syscat sysproc sysdummy1 db2sql runstats admin_cmd",
        likely_words="decfloat vargraphic dbclob",
        phrases=(
            Phrase(4, "with", r"\bwith\s+ur\b"),
            Phrase(4, "declare", r"\bdeclare\s+global\s+temporary\s+table\b"),
            Phrase(4, "@", r"(?:^|\bend)[ \t]*@[ \t]*$"),
            Phrase(3, "current", r"\bcurrent\s+(?:date|timestamp|schema)\b"),
            Phrase(3, "logged", r"\bnot\s+logged\b"),
            Phrase(3, "organize", r"\borganize\s+by\b"),
            Phrase(2, "result", r"\bdynamic\s+result\s+sets\b"),
        ),
    ),
    sigils="@#$:",
    rewrites=_REWRITES,
    syntax=Syntax(
        idle_verbs="connect disconnect terminate runstats label rebind associate allocate db2start"
        " db2stop autoconfigure redistribute quiesce unquiesce rollforward",
        idle_openings=(
            "update (?:command options|monitor switches)",
            "update (?:db|dbm|database(?: manager)?) (?:cfg|config|configuration)",
            "transfer ownership|create db|refresh table",
            "get (?:db|dbm|database|connection|snapshot)",
            r"(?:de)?activate (?:db|database)|force application",
        ),
        execute_verb="prepared",
        set_verb="assigns in routines",
        overloads=True,
        implicit_recursion=True,
        lasting_global_temporaries=True,
        padded_names=True,
        bare_values=True,
        loops_name_columns=True,
        queries_are_results=True,
        own_sources=("changed rows", "lateral table"),
        values_columns="",
    ),
    meaning=Meaning(
        no_row_keeps_values=True,
        fetch_signals=True,
        use_hides_other_schemas=True,
        niladic="user session_user system_user sqlcode sqlstate",
    ),
)

DIALECTS = (DB2,)
