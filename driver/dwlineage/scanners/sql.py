"""Scripts of plain SQL, as a database's own client runs them."""

import re
from collections.abc import Mapping

from dwlineage.dialects import DIALECTS, Dialect
from dwlineage.errors import UnreadableError
from dwlineage.records import RUN_IN, Piece, Session
from dwlineage.scan.lexer import mask
from dwlineage.scan.placeholders import placeholder
from dwlineage.scanners.shared.package import Package

# A plain {{ name }} is filled in like any client's variable, so it is no sign of a template.
_JINJA = re.compile(
    r"\{%[-+]?\s*(?:if|for|set|macro|include|import|from|raw|with|call|filter|extends|do)\b"
    r"|\{#(?s:.){0,5000}?#\}|\{\{-?\s*[A-Za-z_][\w.]*\s*(?:[(|\[~+*]|-\s|\sif\s|\sor\s)"
    r"|\{\{-\s|\s-\}\}"
)
_QUOTED_VALUE = re.compile(r"""['"]\{\{\s*([\w.]+)\s*\}\}""")


def _signs(piece: Piece) -> list[str]:
    """For each sign of a template, what the mask shows there. Data may hold tags as well, so
    inside a string only a value counts."""
    signs = list(_JINJA.finditer(piece.text))
    # A template is filled before the server sees it, so also inside $$ bodies.
    code = mask(piece.text.replace("$$", "  "), DIALECTS[str(piece.dialect)]) if signs else ""
    return [code[it.start()] for it in signs if code[it.start()] != "_" or it[0][:2] == "{{"]


def _has_unfilled(text: str, variables: Mapping[str, str]) -> bool:
    """A client fills no variable that starts a string, and no member of one given as JSON."""
    wholes = (placeholder(name)[:-1] for name, value in variables.items() if value[:1] == "{")
    quoted = (name.lower() for name in _QUOTED_VALUE.findall(text))
    return any(name in variables for name in quoted) or any(f"{it}_" in text for it in wholes)


def _readings(package: Package, variables: Mapping[str, str]) -> list[list[Piece]]:
    client = package.scripts.client(package.surroundings.dialect)
    client.variables.update(variables)
    pieces = list(package.scripts.read_sql(package.file, client))
    given = {**variables, **package.variables}
    own = [each for each in pieces if each.file == package.file and "{" in each.text]
    signs = [sign for piece in own for sign in _signs(piece)]
    if not (signs or any(_has_unfilled(each.text, given) for each in own)):
        return [pieces]
    from dwlineage.scanners.jinja.script import readings_of

    try:
        return readings_of(package, variables)
    except UnreadableError:
        if "{" in signs:  # Otherwise a string or a comment may only have quoted a template.
            raise
        return [pieces]


def session_in(database: str, dialect: Dialect) -> Session:
    """A new one, in the database that the client is started in, if it is given any."""
    name = database.lower()
    is_schema = dialect.syntax.use_names_schema or not dialect.has_databases
    return Session(path=(name,)) if name and is_schema else Session(name or None)


def scan(package: Package) -> None:
    """A script that others run with different values is read once for each."""
    done: list[tuple[str, list[Piece]]] = []
    for variables in package.surroundings.runs or [{}]:
        for pieces in _readings(package, variables):
            if (reading := (variables.get(RUN_IN, ""), pieces)) not in done:
                done.append(reading)
    dialect = DIALECTS[package.surroundings.dialect]
    for number, (database, pieces) in enumerate(done):
        variant = [each._replace(is_variant=len(done) > 1) for each in pieces]
        start = Piece("", 1, dialect.name, package.file, session=session_in(database, dialect))
        package.add([start, *variant] if number or database else variant)
