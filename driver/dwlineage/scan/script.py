"""Cut a SQL script into pieces, obeying its client's commands: variables, includes, delimiters."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from dwlineage.dialects import Dialect
from dwlineage.dialects.dialect import Client
from dwlineage.errors import UnreadableError
from dwlineage.records import Piece, Session
from dwlineage.scan.clients import Command, read_command
from dwlineage.scan.lexer import CLIENT, mask
from dwlineage.scan.placeholders import Growth, fill, placeholder

# Gives the pieces of an included file: (path as written, relative to the includer?, where).
Includer = Callable[[str, bool, Piece], Iterator[Piece]]

MAX_VALUE = 1 << 20  # of a variable
_PIECE_SIZE = 1 << 16  # long scripts are cut, so that all cores can parse them
_USING = re.compile(r"(?i)(?:\A|;)\s*using\b")
_BODY_OUTSIDE_QUOTES = re.compile(r"\bbegin\s+atomic\b|\bcreate\s+(?:or\s+replace\s+)?rule\b")


def _commands(client: Client) -> str:
    """Hive's SET takes any name, so it cannot be told from UPDATE's SET by its line alone."""
    setting = rf"(?:\A|(?<=[;{CLIENT}]))\s*set\s+{client.set_statements}\s*=[^;\n]*;"
    return f"{CLIENT}+|{setting}" if client.set_statements else f"{CLIENT}+"


@dataclass
class Script:
    """The state of one client, which lasts through includes."""

    dialect: Dialect
    variables: dict[str, str]
    given: Mapping[str, str]  # the user's values, which the script's own do not override
    include: Includer
    delimiter: str = ";"
    imported: str | None = None  # the file whose rows BTEQ's USING takes
    # For each open \if, the values that the variables which it sets have had
    _in_branches: list[dict[str, set[str]]] = field(default_factory=list)

    def pieces(self, text: str, line: int) -> Iterator[Piece]:
        client = self.dialect.client
        if client.backslash_commands and "\\" not in text and len(text) < _PIECE_SIZE:
            yield from self._piece(text, line)
            return
        code = mask(text, self.dialect, clients=True)
        texts: list[str] = []  # since the last command that was obeyed
        codes: list[str] = []
        done, here, last = 0, line, ""
        for found in re.finditer(_commands(client), code):
            start = found.end() - len(found[0].lstrip())
            written = text[start : found.end()]
            texts.append(text[done:start])
            codes.append(code[done:start])
            here += texts[-1].count("\n")
            last, done = codes[-1].rstrip()[-1:] or last, found.end()
            whole = Piece(written.strip(), here, self.dialect.name)
            try:
                command = read_command(self._filled(written), client)
            except UnreadableError as error:
                command = Command("refuse", value=str(error))
            if command.verb in ("ignore", "schema", "if", "endif") and last not in ("", ";"):
                blank = " " * len(written)  # It interrupts a statement, which goes on after it.
                texts.append(blank)
                codes.append(blank)
                continue
            yield from self._statements("".join(texts), "".join(codes), line)
            yield from self._obey(command, whole)
            texts, codes, line, last = [], [], here, ""
        rest = "".join([*texts, text[done:]]), "".join([*codes, code[done:]])
        yield from self._statements(*rest, line)

    def _filled(self, text: str) -> str:
        values = ChainMap(dict(self.given), self.variables)
        if text.lstrip().startswith("\\"):
            # psql reads a command's arguments by its own rules, in which `:a:b` is two variables.
            growth = Growth(MAX_VALUE)
            return re.sub(
                r"'(?:[^'\\]|\\.)*'|:(\w+)|:'(\w+)'",
                lambda found: growth.of(_psql_argument(found, values), found[0]),
                text,
            )
        return fill(text, self.dialect, values)

    def _obey(self, command: Command, written: Piece) -> Iterator[Piece]:
        if command.verb == "refuse":
            yield written._replace(error=command.value)
        elif command.verb == "set" and len(command.value) > MAX_VALUE:
            self.variables.pop(command.name, None)
            reason = f"the value of {command.name} is longer than {MAX_VALUE >> 20} MiB"
            yield written._replace(text=written.text[:2000], error=reason)
        elif command.verb == "set":
            self._set(command.name, command.value)
        elif command.verb == "if":
            self._in_branches.append({})
        elif command.verb == "endif" and self._in_branches:
            for name, values in self._in_branches.pop().items():
                if len(values) > 1:  # Which of them it has is not known.
                    self.variables.pop(name, None)
        elif command.verb == "unset":
            self.variables.pop(command.name, None)
        elif command.verb == "delimiter":
            self.delimiter = command.value.lower()
        elif command.verb == "import":
            self.imported = command.value.replace("'", "''")
        elif command.verb == "schema":
            yield written._replace(text="", session=Session(path=(command.value.lower(),)))
        elif command.verb == "include":
            yield from self.include(command.value, bool(command.name), written)
        elif command.verb == "sql":
            yield Piece(command.value, written.line, written.dialect)
        elif command.verb == "generate":
            reason = "\\gexec runs statements that a query makes; they are not known"
            yield Piece(written.text, written.line, written.dialect, error=reason)

    def _set(self, name: str, value: str) -> None:
        for values in self._in_branches:
            values.setdefault(name, {self.variables.get(name, value)}).add(value)
        self.variables[name] = value

    def _statements(self, text: str, code: str, line: int) -> Iterator[Piece]:
        done = 0
        for end, resume in [*self._cuts(code), (len(code), len(code))]:
            if code[done:end].strip():
                yield from self._piece(text[done:end], line)
            line += text.count("\n", done, resume)
            done = resume

    def _cuts(self, code: str) -> Iterator[tuple[int, int]]:
        if self.delimiter != ";":
            yield from (found.span() for found in re.finditer(re.escape(self.delimiter), code))
        elif terminator := self.dialect.client.terminator:
            yield from (found.span() for found in re.finditer(terminator, code, re.M))
        elif not self.dialect.syntax.script_blocks and not _BODY_OUTSIDE_QUOTES.search(code):
            end = 0
            while end := code.find(";\n", end + _PIECE_SIZE) + 1:
                yield end, end

    def _piece(self, text: str, line: int) -> Iterator[Piece]:
        if self.imported:
            text = _USING.sub(lambda found: f"{found[0]} FILE '{self.imported}'", text)
        if text.strip():
            try:
                yield Piece(self._filled(text), line, self.dialect.name)
            except UnreadableError as error:
                yield Piece(text, line, self.dialect.name, error=str(error))


def _psql_argument(found: re.Match[str], values: Mapping[str, str]) -> str:
    name = found[1] or found[2]
    if name is None:
        return found[0]
    value = values.get(name.lower(), placeholder(name))
    return value if found[1] else f"'{value}'"
