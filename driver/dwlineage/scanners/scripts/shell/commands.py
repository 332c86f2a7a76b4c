"""The effect of one simple command: on variables, on files, and on the database."""

import re
from collections.abc import Callable
from functools import partial

from dwlineage.scanners.scripts.findings import Findings, looks_like_sql
from dwlineage.scanners.scripts.paths import Paths
from dwlineage.scanners.scripts.shell import programs
from dwlineage.scanners.scripts.shell.clients import CLIENTS, client_named, read_options, run_client
from dwlineage.scanners.scripts.shell.expansion import Expander
from dwlineage.scanners.scripts.shell.filters import output_of
from dwlineage.scanners.scripts.shell.loaders import run_loader
from dwlineage.scanners.scripts.shell.sed import edited
from dwlineage.scanners.scripts.shell.sqoop import run_sqoop
from dwlineage.scanners.scripts.shell.syntax import Array, Literal, Word, bare
from dwlineage.strings.built import EMPTY, Built, concat

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(?:\[[^=]*\])?\+?=|[A-Za-z_]\w*\[[^=\]]*$")
_TARGET = re.compile(r"(\w+)(?:\[([^\]]*)\])?(\+?)=")
_COUNTED = re.compile(r"\b(?P<before>\w+)\s*(?:\+\+|--|[-+*/%]?=(?!=))|(?:\+\+|--)(?P<after>\w+)")


def is_assignment(word: Word) -> bool:
    first = word[0]
    return isinstance(first, Literal) and not first.quoted and bool(_ASSIGNMENT.match(first.value))


def name_assigned(word: Word) -> str:
    first = word[0]
    found = re.match(r"\w+", first.value) if isinstance(first, Literal) else None
    return found[0] if found else ""


def _is_sql_file(path: str) -> bool:
    return path.lower().endswith((".sql", ".hql"))


class Commands:
    def __init__(
        self,
        paths: Paths,
        expander: Expander,
        findings: Findings,
        run_code: Callable[[Built], None],
    ) -> None:
        self._paths, self._expander, self._findings = paths, expander, findings
        self._run_code = run_code
        self._unread: dict[str, None] = {}  # the SQL files written, in order

    def assign(self, word: Word, line: int) -> None:
        array = word[-1] if isinstance(word[-1], Array) else None
        equals = (
            n for n, part in enumerate(word) if isinstance(part, Literal) and "=" in part.value
        )
        after_equals = next(equals, len(word)) + 1
        text = self._expander.text(word[:after_equals])
        target = _TARGET.match(text.value)
        if target is None:
            return
        name, key, appends = target.groups()
        old = (self._expander.items(name, line) or {}) if appends else {}
        if array is None:
            rest = self._expander.open_text(word[after_equals:])
            value = concat([old.get(key or "0", EMPTY), text.cut(target.end()), rest])
            self._expander.assign(name, value, line, key)
            return
        items = dict(old)
        for value in self._expander.fields(list(array.items)):
            keyed = re.match(r"\[([^\]]*)\]=", value.value)
            items[keyed[1] if keyed else str(len(items))] = value.cut(keyed.end() if keyed else 0)
        self._paths.set(name, items)

    def csh_set(self, words: list[Word], line: int) -> None:
        """`set name = value`, `set name=value` and `setenv name value`."""
        if is_assignment(words[0]) and len(words) == 1:
            self.assign(words[0], line)
        elif name := re.fullmatch(r"(\w+)=?", bare(words[0])):
            values = [word for word in words[1:] if bare(word) != "="]
            if values and isinstance(values[0][-1], Array):
                values = list(values[0][-1].items)
            self._expander.assign(name[1], concat(map(self._expander.text, values), " "), line)

    def read_into(self, names: list[str], stdin: Built | None, line: int) -> None:
        """`read`: a here-document read whole is its text; anything else is unknown."""
        for name in filter(str.isidentifier, names):
            whole = stdin if "-d" in names or "-rd" in names else None
            self._paths.set(name, whole or self._expander.unknown(name, line))

    def count(self, words: list[Word], line: int) -> None:
        """`let` and `((…))`. Arithmetic is not done, so what it changes is no longer known."""
        for found in _COUNTED.finditer(" ".join(self._expander.text(it).value for it in words)):
            name = found["before"] or found["after"]
            self._paths.set(name, self._expander.unknown(name, line))

    def read_file(self, path: Built) -> Built:
        written = self._paths.get(("file", path.value))
        self._unread.pop(path.value, None)
        return written if isinstance(written, Built) else Built.of_file(path.value, path.line)

    def write_file(self, path: Built, text: Built, append: bool) -> None:
        old = self._paths.get_open(("file", path.value)) if append else None
        if _is_sql_file(path.value):
            self._unread[path.value] = None
        self._paths.set(
            ("file", path.value), concat([old, text]) if isinstance(old, Built) else text
        )

    def record_unread_files(self) -> None:
        """SQL written to a file that the script never reads is there for something else to run."""

        def record(path: str) -> None:
            text = self._paths.get(("file", path))
            if isinstance(text, Built) and looks_like_sql(text.value):
                self._findings.statement(text.value, text.line, None)

        for path in self._unread:
            self._paths.statement(partial(record, path))

    def run(self, words: list[Built], stdin: Built | None, line: int) -> Built | None:
        """Runs a program, and returns its output if that is known."""
        name, arguments = programs.program_name(words[0]), words[1:]
        client = client_named(words[0].value)
        if not (client in CLIENTS and CLIENTS[client].keeps_session):
            self._findings.end_session()
        if run_loader(client or name, [each.value for each in arguments], self._findings, line):
            return None
        if client == "sqoop":
            run_sqoop(arguments, self._findings, line)
        elif client is not None:
            paths = [path for _, path in read_options(CLIENTS[client], arguments).files]
            written = {
                path: self.read_file(Built.at(path, line))
                for path in paths
                if ("file", path) in self._paths
            }
            run_client(client, arguments, stdin, written, self._findings, line)
        elif name in ("sqoop-import", "sqoop-export"):
            run_sqoop([Built.at(name[6:], line), *arguments], self._findings, line)
        elif name == "sed":
            return self._sed(arguments, stdin, line)
        elif name == "printf" and len(arguments) > 2 and arguments[0].value == "-v":
            text = output_of(name, arguments[2:], stdin, self.read_file)
            self._expander.assign(arguments[1].value, text or EMPTY, line)
            return EMPTY
        elif name == "eval":
            self._run_code(concat(arguments, " "))
        elif (code := programs.inline_script(words, stdin)) is not None:
            self._run_code(code)
        elif (output := output_of(name, arguments, stdin, self.read_file)) is not None:
            if name == "tee" and arguments:
                self.write_file(arguments[-1], output, append=arguments[0].value == "-a")
            return output
        elif not programs.only_shows_text(name) or "." in name:
            self._run_other(words, stdin, line)
        return None

    def _sed(self, arguments: list[Built], stdin: Built | None, line: int) -> Built | None:
        operands = [each for each in arguments if each.value[:1] not in ("-", "")]
        is_in_place = any(each.value.startswith(("-i", "--in-place")) for each in arguments)
        path = operands.pop() if operands and (stdin is None or is_in_place) else None
        given = self.read_file(path) if path else stdin
        if given is None or not operands:
            return None
        text, lacks_words = edited(given, [each.value for each in operands])
        scripts = list(filter(_is_sql_file, given.files))
        if lacks_words and (scripts or looks_like_sql(given.value)):
            reason = "the words that sed puts into this SQL are not followed"
            self._findings.error(" ".join(["sed", *scripts]), line, reason)
        if path and is_in_place and not given.files:
            self.write_file(path, text or Built.at("${output}", line), append=False)
        return None if is_in_place else text

    def _run_other(self, words: list[Built], stdin: Built | None, line: int) -> None:
        name = programs.program_name(words[0])
        if script := programs.started_script(words):
            # The arguments are left out: any of them may be a password.
            command = script if script == words[0].value else f"{name} {script}"
            self._findings.runs(command, script, line)
        for text in (*words[1:], *([stdin] if stdin else [])):
            if looks_like_sql(text.value):
                if not name.startswith(("python", "perl")) or text is not stdin:
                    self._findings.sql(text, None, name, line)
            elif name not in ("cp", "mv", "rm") and text is stdin:
                for path in filter(_is_sql_file, text.files):
                    self._findings.runs(f"{name} {path}", path, line)
