"""Where DataFrames come from and go to: queries, tables, JDBC and files."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from dwlineage.dialects import DIALECTS, words
from dwlineage.records import Piece
from dwlineage.scanners.scripts.findings import is_unknown
from dwlineage.scanners.scripts.jdbc import jdbc_schema, qualified, qualify_tables, unplaced
from dwlineage.scanners.scripts.python.libraries.databases import connection_to, dialect_of
from dwlineage.scanners.scripts.python.libraries.dataframes.columns import quote
from dwlineage.scanners.scripts.python.libraries.dataframes.frames import Frame
from dwlineage.scanners.scripts.python.libraries.dataframes.names import Names, listed_names
from dwlineage.scanners.scripts.python.libraries.dataframes.paths import at_path
from dwlineage.scanners.scripts.python.libraries.dataframes.steps import unknown_frame
from dwlineage.scanners.scripts.python.library import Program
from dwlineage.scanners.scripts.python.sent import Sent
from dwlineage.scanners.scripts.python.values import (
    Call,
    Unknown,
    as_items,
    as_string,
    by_name,
)
from dwlineage.scanners.shared.values import is_query
from dwlineage.strings.built import Built

FILE_FORMATS = {"parquet", "csv", "json", "orc", "text"}
_ON_TABLES = {"table", "saveAsTable", "insertInto", "toTable", "append", "create", "replace"}
_ON_TABLES |= {"createOrReplace", "overwrite", "overwritePartitions"}
_ENDING = re.compile(r";(?:\s|;|--[^\n]*+)*+\Z")
_LIVE = re.compile(r"(?i)\b((?:from|join|stream)[\s(]+)live\.")
_TAKE_TABLES = ("bigquery", "iceberg")  # formats that take a table's name in place of a path
_NOT_STORED = ("console", "memory", "noop", "batches")
TEMP_VIEW_METHODS = words(
    "createOrReplaceTempView createTempView registerTempTable createGlobalTempView "
    "createOrReplaceGlobalTempView"
)


class Channel(Struct, frozen=True):
    """`spark.read` when it has no frame, else that frame's `write`."""

    frame: Frame | None = None
    options: tuple[tuple[str, str], ...] = ()
    names: Names = None  # from the schema that it is read with

    def with_options(self, options: Mapping[str, object]) -> "Channel":
        added = ((name.lower(), as_string(value)) for name, value in options.items())
        return replace(self, options=(*self.options, *added))

    @property
    def path(self) -> str:
        """A topic or stream is named like a file, as `kafka://orders`."""
        topic = self.option("subscribe", "topic", "streamname")
        return f"{self.option('format')}://{topic}" if topic else self.option("path")

    def option(self, *names: str) -> str:
        options = dict(self.options)
        return next((options[name] for name in names if name in options), "")


class Storage:
    def __init__(self, findings: Sent, program: Program) -> None:
        self._findings, self._program = findings, program
        self._views: dict[tuple[str, int], str] = {}
        self._namesakes = Counter[str]()
        self._plain: dict[str, tuple[str, str]] = {}  # a view's definition to its name and query
        self._used: set[str] = set()
        self.is_in_pipeline = False  # Then `live.orders` is the pipeline's own table `orders`.

    def query(self, text: Built, dialect: str | None, call: Call) -> Frame:
        """Runs `text`. A query is recorded as a view, for a later step to read."""
        query = self._without_live(_ENDING.sub("", text.value))
        if not is_query(query) or is_unknown(text):
            self._findings.sql(text, dialect, call.name, call.line)
            return unknown_frame(f"result_{self._program.lines.spot(call.line).line}")
        name = self._view_name("query", query, text.line)
        definition = f"CREATE OR REPLACE TEMP VIEW {name} AS {query}"
        pasted = self._findings.with_subqueries(Piece(definition, text.line, dialect))
        self._plain[pasted.text] = (
            name,
            text.value if pasted.text == definition else pasted.text.partition(" AS ")[2],
        )
        self._findings.statement(pasted.text, text.line, dialect, pasted.doubt)
        return replace(Frame.of(name), views=frozenset([name]))

    def _view_name(self, kind: str, query: str, line: int) -> str:
        if (query, line) not in self._views:
            name = f"{kind}_{self._program.lines.spot(line).line}"
            self._namesakes[name] += 1
            number = self._namesakes[name]
            self._views[query, line] = f"{name}_{number}" if number > 1 else name
        return self._views[query, line]

    def finished(self, piece: Piece) -> Piece:
        """A query that nothing stores goes back to being a plain query."""
        name, query = self._plain.get(piece.text, ("", piece.text))
        return piece if name in self._used else piece._replace(text=query)

    def _without_live(self, sql: str) -> str:
        return _LIVE.sub(r"\1", sql) if self.is_in_pipeline else sql

    def run(
        self, sql: str, line: int, doubts: Iterable[str], dialect: str | None = "spark"
    ) -> None:
        self._findings.statement(sql, line, dialect, "; ".join(doubts) or None)

    def write(
        self, head: str, frame: Frame, line: int, dialect: str | None = "spark", tail: str = ""
    ) -> None:
        """The statement is the frame's query, between `head` and `tail`."""
        self._used |= frame.views
        query = self._without_live(frame.sql())
        if (
            frame.steps
            and "TEMP VIEW frame_" not in head
            and (caller := self._program.calling_line(line))
        ):
            # A shared function writes it, so its steps are shown in the file that made them.
            query = f"SELECT * FROM {self.as_view(frame, caller, dialect)}"
        sql = f"{head} {query}{tail}"
        if dialect is None or "`" not in DIALECTS[dialect].name_quotes:
            sql = sql.replace("`", '"')
        self.run(sql, line, frame.doubts, dialect)

    def as_view(self, frame: Frame, line: int, dialect: str | None = "spark") -> str:
        """Gives the name of a temporary view that holds the frame."""
        name = self._view_name("frame", frame.sql(), line)
        self.write(f"CREATE OR REPLACE TEMP VIEW {name} AS", frame, line, dialect)
        return name

    def temp_view(self, frame: Frame, call: Call) -> None:
        kind = "GLOBAL TEMP" if "Global" in call.name else "TEMP"
        name = quote(call.string(0, "name"))
        self.write(f"CREATE OR REPLACE {kind} VIEW {name} AS", frame, call.line)

    def channel_method(self, channel: Channel, call: Call) -> object:
        match call.name:
            case "format" | "mode":
                return channel.with_options({call.name: call.argument(0, "source", "saveMode")})
            case "option":
                return channel.with_options({call.string(0, "key"): call.argument(1, "value")})
            case "options":
                return channel.with_options(call.keywords)
            case "schema":
                return replace(channel, names=listed_names(call.argument(0, "schema")))
            case "foreachBatch" if channel.frame:
                self._each_batch(channel.frame, call)
                return channel.with_options({"format": Built.at("batches")})
            case "synapsesql":
                channel = channel.with_options({"dbtable": call.argument(0, "table_name")})
            case "jdbc":
                given = {"url": call.argument(0, "url"), "dbtable": call.argument(1, "table")}
                channel = channel.with_options(given)
            case "load" | "save" | "start":
                channel = channel.with_options(call.keywords | by_name(call.keyword("options")))
            case name if name in FILE_FORMATS:
                channel = channel.with_options({"format": Built.at(name)})
            case name if name not in _ON_TABLES:
                return channel
        if channel.frame is None:
            frame = self._read(channel, call)
            names = listed_names(call.keyword("schema")) or channel.names
            return frame.select(", ".join(map(quote, names))) if names else frame
        if channel.option("format") in _NOT_STORED:
            return Unknown(call.name)
        head = _destination(channel, call)
        if head is None:
            reason = f"where {call.name} writes the DataFrame is unknown"
            self._findings.error(call.name, call.line, reason)
        else:
            self.write(head, _through(channel, channel.frame), call.line)
        path = call.string(len(call.args), "path") or channel.option("path")
        if path and call.name in ("saveAsTable", "toTable"):  # Others may read it by its path.
            table = Frame.of(call.string(0, "name", "tableName"))
            self.write(f"CREATE TABLE IF NOT EXISTS {_file(channel, path)} AS", table, call.line)
        return Unknown(call.name)

    def _each_batch(self, frame: Frame, call: Call) -> None:
        batch = replace(call, args=(frame, Unknown("batch_id")), keywords={})
        if not self._program.call_if_own(call.argument(0, "func"), batch):
            reason = "the function that foreachBatch is given is not known"
            self._findings.error(call.name, call.line, reason)

    def _read(self, channel: Channel, call: Call) -> Frame:
        if call.name == "table":
            return Frame.of(call.string(0, "tableName"))
        url, table = channel.option("url"), channel.option("dbtable", "table").strip()
        query = channel.option("query") or (table[1 : table.rfind(")")] if table[:1] == "(" else "")
        if query:  # It is in the dialect of the database that runs it.
            sql = qualify_tables(query.strip().rstrip(";"), jdbc_schema(url))
            product = f"{url.partition('//')[0]} {channel.option('format')}"
            dialect = dialect_of(product.replace("sqlserver", "mssql")) or "spark"
            with self._findings.on(connection := connection_to("jdbc", dialect, url)):
                rows = self.query(Built.at(sql, call.line), dialect, call)
            return rows if connection else _through(channel, rows, sql)
        if not table:
            return _read_files(channel, call)
        return _through(channel, Frame.of(_remote_table(channel)))


def _through(channel: Channel, frame: Frame, query: str = "") -> Frame:
    """With a doubt if the channel leads to another server, and its URL does not say where."""
    url, table = channel.option("url"), _remote_table(channel)
    is_remote = url or "jdbc" in channel.option("format")
    doubt = is_remote and unplaced(jdbc_schema(url), query or f"SELECT * FROM {table}")
    return frame.doubting(doubt) if doubt else frame


def _remote_table(channel: Channel) -> str:
    table = re.sub(
        r'[\["]([^\]"]+)[\]"]', lambda it: quote(it[1]), channel.option("dbtable", "table")
    )
    return qualified(jdbc_schema(channel.option("url")), table.strip())


def _file(channel: Channel, path: str) -> str:
    kind = channel.option("cloudfiles.format") or channel.option("format").lower()
    if kind in _TAKE_TABLES and "/" not in path:
        return ".".join(map(quote, re.split("[.:]", path)))
    return at_path(kind if kind in FILE_FORMATS | {"delta", "avro"} else "parquet", path)


def _read_files(channel: Channel, call: Call) -> Frame:
    several = call.args if call.name in ("parquet", "orc") else call.args[:1]
    paths = [as_string(path) for value in several for path in as_items(value)]
    first, *others = paths or [call.string(0, "path") or channel.path]
    if not first:
        return unknown_frame(channel.option("format") or "source")
    frame = Frame.of(_file(channel, first))
    for path in others:
        frame = frame.combine("UNION ALL BY NAME", Frame.of(_file(channel, path)))
    return frame


def _destination(channel: Channel, call: Call) -> str | None:
    mode = as_string(call.keyword("mode") or Built.at(channel.option("mode"))).lower()
    overwrites = mode == "overwrite" or call.argument(1, "overwrite") is True
    if call.name == "insertInto":
        return f"INSERT {'OVERWRITE TABLE' if overwrites else 'INTO'} {call.string(0, 'tableName')}"
    if call.name in ("saveAsTable", "toTable", "table"):
        table = call.string(0, "name", "tableName")
        appends = mode == "append" or call.name != "saveAsTable"
        return f"INSERT INTO {table} BY NAME" if appends else f"CREATE TABLE {table} AS"
    if table := _remote_table(channel):
        if call.name in ("create", "replace", "createOrReplace"):
            return f"CREATE TABLE {table} AS"
        return f"INSERT INTO {table} BY NAME"
    if path := call.string(0, "path") or channel.path:
        # A path has no DDL, so even rows that are added to it tell its columns.
        return f"CREATE TABLE {'' if overwrites else 'IF NOT EXISTS '}{_file(channel, path)} AS"
    return None
