"""Collects the pieces found in one script, and tells SQL from other text."""

import re
from collections.abc import Hashable, Mapping

from dwlineage.dialects import DIALECTS
from dwlineage.records import Piece, Session
from dwlineage.scanners.scripts.paths import Paths
from dwlineage.strings.built import HOLE, Built, Fragment, concat

SECRET_NAME = re.compile(
    r"(?:passw(?:or)?d|secret(?:_?key)?|(?:^|[_.]|db)(?:pass|pw)|.pwd|^(?-i:pwd))\d*$", re.I
)
NO_VARIABLES: Mapping[str, str] = {}
TOO_LARGE = "the script is too large or too deeply nested to follow past this line"
_TRUNCATED = "the script builds its SQL in too many ways; only some were followed"

_NAME = r"[\w$.{}`\"\[\]#@]+"
_STATEMENT = re.compile(
    rf"""(?:^|;)[ \t(]{{0,200}}(?:
        select\s[^;]{{0,20000}}?\bfrom\s | select\s+[\w.]+\s*\(
      | insert\s+(?:into|overwrite|ignore|all)\s | (?:merge|replace|upsert)\s+into\s
      | update\s+{_NAME}\s+(?:(?:as\s+)?\w+\s+)?(?:set|from|join|inner|left)\s
      | delete\s+from\s | truncate\s+(?:table\s|{_NAME}\s*(?:;|\Z|cascade))
      | with\s+(?:recursive\s+)?\w+\s*(?:\([^()]*\)\s*)?as\s*\(
      | (?:create|drop|alter|replace)\s+
        (?:(?:or|replace|alter|global|local|temp|temporary|external|unique|materialized|volatile
             |multiset|set|unlogged|transient|force|clustered|nonclustered)\s+)*
        (?:table|view|index|function|proc|procedure|trigger|schema|database|sequence|package)\s
      | load\s+data\s | \\?copy\s+{_NAME}\s*(?:\([^()]*\)\s*)?(?:from\s+(?:'|local|stdin)|to\s+')
      | copy\s+into\s | call\s+{_NAME}\s*\( | comment\s+on\s+(?:table|column|view)\s
      | (?:grant|revoke)\s+(?:all|select|insert|update|execute|usage)\b | do\s+\$\w*\$
    )""",
    re.I | re.M | re.X,
)
_CHOOSES_PLACE = re.compile(
    r"""(?:^|;)[ \t]*(?:
        use\s | database\s | set\s+search_path\s*(?:=|to\s)
      | alter\s+session\s+set\s+current_schema\s*=
    )\s*([^;\n]+)""",
    re.I | re.M | re.X,
)
_LOGIN = re.compile(
    r"^([ \t]*(?:\.logon\s+[^,\n]*,|conn(?:ect)?[ \t]+[^\s/]+/|:connect\b.*?\s-P\s*))[^\s;@]+",
    re.I | re.M,
)
_QUOTED = re.compile(r"""--[^\n]*|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""")


def looks_like_sql(text: str) -> bool:
    """Whether some line plainly starts a statement."""
    return _STATEMENT.search(text[:50_000]) is not None


def place_chosen(sql: str) -> str:
    """The database or schema that the text leaves its session in, if it chooses any."""
    return "".join(_CHOOSES_PLACE.findall(sql)[-1:]).strip()


def is_unknown(text: Built) -> bool:
    """Whether the text is nothing but values that are not known."""
    return not text.known and not HOLE.sub("", text.value).strip("; \t\n")


class Findings:
    def __init__(self, paths: Paths) -> None:
        self.pieces: list[Piece] = []
        self._paths = paths
        self._seen: set[Hashable] = set()
        self._place = ""  # the database or schema that the session is in
        self._has_ended = False

    def end_session(self) -> None:
        """The next client does not start in the database or schema that this one chose."""
        self._has_ended = True

    def add(self, piece: Piece, state: Hashable = None) -> None:
        """Adds a piece once for each database that it is run in, and for each other `state`."""
        is_sql, chosen = not (piece.runs or piece.error), place_chosen(piece.text)
        if is_sql and self._has_ended and self._place and not chosen:
            self.pieces.append(Piece("", piece.line, piece.dialect, session=Session()))
            self._place = ""
        self._has_ended &= not is_sql
        switches = chosen not in ("", self._place)
        self._place = chosen or self._place
        place = self._place if is_sql else ""
        key = (piece.text, piece.line, piece.runs, piece.gives, piece.error, place, state)
        if switches or key not in self._seen:
            self._seen.add(key)
            self._paths.spend(len(piece.text) // 500)
            self.pieces.append(piece)

    def statement(self, sql: str, line: int, dialect: str | None, doubt: str | None = None) -> None:
        doubt = doubt or (_TRUNCATED if self._paths.truncated else None)
        self.add(Piece(_LOGIN.sub(r"\1${password}", sql), line, dialect, doubt=doubt))

    def sql(
        self,
        text: Built,
        dialect: str | None,
        runner: str,
        line: int,
        gives: Mapping[str, str] = NO_VARIABLES,
    ) -> None:
        """Records the text that `runner` is given on `line`, or why it cannot be read."""
        for path in text.files:
            self.runs(f"{runner} {path}", path, line, dialect, gives)
        if text.files:
            text = concat(each for each in text.fragments if each.file is None)
            if not looks_like_sql(text.value):
                return
        if is_unknown(text):
            self.error(
                f"{runner} {text.value.strip()}", line, f"the SQL given to {runner} is unknown"
            )
        elif text.value.strip():
            for part in _by_origin(text) if dialect and _has_no_blocks(dialect) else [text]:
                self.statement(part.value, part.line, dialect)

    def runs(
        self,
        command: str,
        script: str,
        line: int,
        dialect: str | None = None,
        gives: Mapping[str, str] = NO_VARIABLES,
    ) -> None:
        """`gives` are the variables that the script is run with."""
        harmless = tuple(each for each in gives.items() if not SECRET_NAME.search(each[0]))
        self.add(Piece(command, line, dialect, runs=script, gives=harmless))

    def error(self, evidence: str, line: int, reason: str) -> None:
        self.add(Piece(evidence, line, error=reason))


def _has_no_blocks(dialect: str) -> bool:
    syntax = DIALECTS[dialect].syntax
    return not (syntax.script_blocks or syntax.do_blocks)


def _by_origin(text: Built) -> list[Built]:
    """Parts statements that were written in different places. Unsafe where SQL has blocks."""
    groups: list[list[Fragment]] = [[]]
    for fragment in text.fragments:
        group = groups[-1]
        if group and fragment.value.strip() and _ends_before(group, fragment):
            groups.append([])
        groups[-1].append(fragment)
    return [concat(group) for group in groups]


def _ends_before(group: list[Fragment], fragment: Fragment) -> bool:
    last = next((earlier for earlier in reversed(group) if earlier.value.strip()), None)
    if last is None or not last.value.rstrip().endswith(";"):
        return False
    if last.line + last.value.count("\n") == fragment.line:
        return False
    return not {"'", '"'} & set(_QUOTED.sub("", "".join(earlier.value for earlier in group)))
