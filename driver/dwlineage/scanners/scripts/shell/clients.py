"""How each database client is given its SQL."""

import re
from dataclasses import dataclass, field

from dwlineage.records import RUN_IN
from dwlineage.scanners.scripts.findings import SECRET_NAME, Findings, looks_like_sql
from dwlineage.strings.built import EMPTY, Built, concat, hole


@dataclass(frozen=True, slots=True)
class Client:
    """From `sql` to `valued`, each field lists options, separated by spaces."""

    dialect: str | None
    sql: str = ""
    file: str = ""
    database: str = ""
    define: str = ""
    valued: str = ""  # other options that take a value, which may be a password
    quoted_name: str = "`{}`"
    flags: str = ""  # the letters of the options that take no value
    keeps_session: bool = False  # from one command to the next


_HIVE_DEFINE = "--hivevar --hiveconf -hivevar -hiveconf --define -d"
_HIVE = Client("hive", "-e", "-f -i", "--database -database", _HIVE_DEFINE, "-u -n -p -w")
_PSQL = Client(
    "postgres",
    "-c --command",
    "-f --file",
    "",
    "-v --set --variable",
    "-h -p -U -d -o",
    flags="01AEHSWXabenqstwxz",
)
_MYSQL = Client(
    "mysql",
    "-e --execute",
    "",
    "-D --database",
    "",
    "-h -u -P -S --host --user --port --socket --default-character-set",
    flags="ABCEHNXcfinqrstvw",
)
_SQLCMD = Client("tsql", "-Q -q", "-i", "-d", "-v", "-S -U -P -o", "[{}]")
_TRINO = Client("trino", "--execute", "-f --file", "--schema", valued="--server --catalog --user")
_DB2 = Client("db2", file="-f", valued="-l -r -z", flags="cmstvx", keeps_session=True)
_ORACLE = Client("oracle")
_BQ = Client("bigquery", valued="--destination_table")
CLIENTS = {
    "hive": _HIVE,
    "beeline": _HIVE,
    "impala-shell": Client("hive", "-q --query", "-f --query_file", "-d --database", "--var"),
    "spark-sql": Client("spark", "-e", "-f -i", "--database", _HIVE_DEFINE + " --conf"),
    "psql": _PSQL,
    "vsql": Client(
        "vertica", _PSQL.sql, _PSQL.file, "", _PSQL.define, _PSQL.valued + " -w", flags="AEXaeqtx"
    ),
    "mysql": _MYSQL,
    "mariadb": _MYSQL,
    "sqlplus": _ORACLE,
    "sqlplus64": _ORACLE,
    "sqlcmd": _SQLCMD,
    "osql": _SQLCMD,
    "isql": Client("sybase", "", "-i", "-D", "", "-S -U -P -o", "[{}]"),
    "bteq": Client("teradata"),
    "snowsql": Client("snowflake", "-q --query", "-f --filename", "", "-D --variable"),
    "bq": _BQ,
    "presto": _TRINO,
    "trino": _TRINO,
    "db2": _DB2,
}

_HIVE_VARIABLE = re.compile(r"\$\{(?:(?:hivevar|hiveconf|env|system|var):)?([\w.]+)\}")
_VARIABLE = {
    "postgres": re.compile(r"(?<![:\w]):(['\"]?)(\w+)\1"),
    "vertica": re.compile(r"(?<![:\w]):(['\"]?)(\w+)\1"),
    "tsql": re.compile(r"()\$\((\w+)\)"),
    "snowflake": re.compile(r"()&\{?(\w+)\}?"),
}
_JDBC_DATABASE = re.compile(r"jdbc:hive2://[^/]*/([\w${}]+)")


@dataclass(slots=True)
class Invocation:
    sql: list[Built] = field(default_factory=list)
    files: list[tuple[str, str]] = field(default_factory=list)  # option and path
    defined: dict[str, str] = field(default_factory=dict)
    others: dict[str, str] = field(default_factory=dict)
    database: str = ""


def client_named(command: str) -> str | None:
    """The client that a command starts, also when it is an unknown variable such as `$PSQL`."""
    name = command.rsplit("/", 1)[-1].lower().removesuffix(".exe")
    if found := re.fullmatch(r"\$\{(\w+?)(?:_?(?:cmd|command|bin|exe|cli|client|path))?\}", name):
        name = found[1].replace("_", "-")
    return name if name in CLIENTS or name == "sqoop" else None


def read_options(client: Client, arguments: list[Built]) -> Invocation:
    found, positional = Invocation(), []
    sql, file, define = client.sql.split(), client.file.split(), client.define.split()
    known = {*sql, *file, *define, *client.database.split(), *client.valued.split()}
    rest = arguments[::-1]
    while rest:
        argument = rest.pop()
        option, value = _option(client, argument, known)
        if option is None:
            positional.append(argument)
            continue
        value = value or (rest.pop() if rest else EMPTY)
        if option in sql:
            # In a script, \copy ends with its line. Here it takes the whole argument, as COPY does.
            found.sql.append(value.cut(1) if value.value[:5].lower() == "\\copy" else value)
        elif option in file:
            found.files += [] if value.value == "-" else [(f"{option} ", value.value)]
        elif option in define:
            settings = [value]
            while client is _SQLCMD and rest and re.match(r"\w+=", rest[-1].value):
                settings.append(rest.pop())
            for name, _, setting in (one.value.partition("=") for one in settings):
                found.defined[name] = hole(name) if SECRET_NAME.search(name) else setting
        elif option in client.database.split():
            found.database = value.value
        else:
            found.others[option] = value.value
    _read_positional(client, positional, found)
    if not (found.sql or found.files):  # It may follow an option that is not listed here.
        found.sql += [each for each in positional if looks_like_sql(each.value)]
    return found


def _option(client: Client, argument: Built, known: set[str]) -> tuple[str | None, Built | None]:
    word = argument.value
    name, equals, _ = word.partition("=")
    if word in known:
        return word, None
    if equals and name in known:
        return name, argument.cut(len(name) + 1)
    if word[:2] in known:
        return word[:2], argument.cut(2)
    # Flags run together, as in `psql -Atc` and `mysql -Nse`.
    flags, last = word[1:-1], f"-{word[-1:]}"
    if word[:1] == "-" and flags and not flags.strip(client.flags) and last in known:
        return last, None
    return None, None


def _read_positional(client: Client, arguments: list[Built], found: Invocation) -> None:
    words = [argument.value for argument in arguments if not argument.value.startswith("-")]
    if client is _ORACLE:
        found.files += [("@", word.lstrip("@")) for word in words if word.startswith("@")][:1]
    elif client is _MYSQL and words and not found.database:
        # An unknown word may stand for options, and one after a bare -p is often the password.
        prompts = any(argument.value in ("-p", "--password") for argument in arguments)
        if re.fullmatch(r"[\w-]+" if not prompts else r"(?!)", words[-1]) or re.fullmatch(
            r"\$\{\w*(?:db|database|db_?name|schema)\}", words[-1], re.I
        ):
            found.database = words[-1]
    elif client is _DB2 and not found.files:  # The words that are no options are one command.
        command = [each for each in arguments if not each.value.startswith(("-", "+"))]
        found.sql += [concat(command, " ")] if command else []
    elif client is _BQ and "query" in words:
        found.sql += [one for one in arguments if one.files or looks_like_sql(one.value)][:1]
        if not found.sql and words[-1] != "query":
            found.sql.append(next(one for one in arguments if one.value == words[-1]))
    elif not found.database and (url := _JDBC_DATABASE.match(found.others.get("-u", ""))):
        found.database = url[1]


def run_client(
    name: str,
    arguments: list[Built],
    stdin: Built | None,
    written: "dict[str, Built]",
    findings: Findings,
    line: int,
) -> None:
    """`written` holds the files named in `arguments` that the script has made itself."""
    client = CLIENTS[name]
    found = read_options(client, arguments)
    texts = found.sql + [written[path] for _, path in found.files if path in written]
    takes_sql = client is not _BQ or any(one.value == "query" for one in arguments)
    has_script = any(
        option != "@" and (option, client) != ("-i ", _HIVE) for option, _ in found.files
    )
    if stdin is not None and takes_sql and not found.sql and not has_script:
        texts.append(stdin)
    if found.database and (texts or found.files):
        plain = re.fullmatch(r"[\w${}]+", found.database)
        database = found.database if plain else client.quoted_name.format(found.database)
        findings.statement(f"USE {database}", line, client.dialect)
    is_known = found.database and "${" not in found.database
    gives = {**found.defined, RUN_IN: found.database} if is_known else found.defined
    for option, path in found.files:
        if path not in written:
            findings.runs(f"{name} {option}{path}", path, line, client.dialect, gives)
    table = found.others.get("--destination_table")
    for text in texts:
        text = text.rewritten(_substitute(text.value, client, found.defined))
        if table and text.files:
            findings.error(f"{name} {table}", line, f"the query that fills {table} is in a file")
        elif table:
            text = text.rewritten(f"INSERT INTO `{table.replace(':', '.')}` BY NAME {text.value}")
        findings.sql(text, client.dialect, name, line, gives)


def _substitute(sql: str, client: Client, defined: dict[str, str]) -> str:
    def quoted(found: re.Match[str]) -> str:
        return found[1] + defined[found[2]] + found[1] if found[2] in defined else found[0]

    if pattern := _VARIABLE.get(client.dialect or ""):
        return pattern.sub(quoted, sql)
    return _HIVE_VARIABLE.sub(lambda found: defined.get(found[1], hole(found[1])), sql)
