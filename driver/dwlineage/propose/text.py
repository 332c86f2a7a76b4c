"""The proposed file. What the code settles is set; what needs the user is in comments."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

import tomlkit

from dwlineage.propose import choices
from dwlineage.propose.choices import Dialects, Files, Group
from dwlineage.propose.survey import Survey
from dwlineage.wording import counted

_MOST_LISTED = 20

_OPENING = """\
# How dwlineage reads this folder. Keep this file in git: `dwlineage load`, `check` and `refresh`
# follow it. Paths start from here, and patterns mean what they do in .gitignore.
"""
_CLOSING = """
# A tag travels to every column that is computed from the ones that it is set on.
# [tags]
# pii = ["*.email"]

# What each schema may read besides itself, and how its objects must be named.
# [rules.layers]
# mart = ["core"]
#
# [[rules.naming]]
# schema = "core"
# kind = "table"
# pattern = "^(dim|fact)_"
"""


def _quoted(text: str) -> str:
    return tomlkit.string(text).as_string()


def _key(name: str) -> str:
    return tomlkit.key(name).as_string()


def _comment(text: str) -> str:
    return "# " + "".join(each if each.isprintable() else "?" for each in text)


def _pattern(path: PurePosixPath, is_folder: bool = True) -> str:
    plain = re.sub(r"[\[\]*?\\]|^[!#]", r"\\\g<0>", str(path))
    return _quoted(f"{plain}/**" if is_folder else f"/{plain}")


def _exclusions(unused: list[Group]) -> Iterator[str]:
    if not unused:
        yield '# exclude = ["**/scratch/**"]'
        return
    yield "# By their names these hold tests or old code. Take out any that the warehouse runs."
    yield "exclude = ["
    yield from (f"    {_pattern(each.path)},  # {counted(each.files, 'file')}" for each in unused)
    yield "]"


def _dialect(dialects: Dialects | None) -> Iterator[str]:
    if not dialects:
        yield "# No file shows its dialect for sure, so each one's is guessed."
        yield '# dialect = "postgres"'
        return
    votes = ", ".join(
        f"{name} in {counted(count, 'file')}" for name, count in dialects.votes.most_common()
    )
    yield f"# There are sure signs of {votes}."
    if dialects.is_settled:
        yield f'dialect = "{dialects.usual}"'
    else:
        yield "# The code is mixed, so no dialect is set and each file's is guessed."
        yield f'# dialect = "{dialects.usual}"'


def _other_dialects(source: str, files: Files, dialects: Dialects) -> Iterator[str]:
    for group, dialect in dialects.exceptions.items():
        is_folder = group.path not in files
        if is_folder or dialects.is_settled:
            why = f"There are sure signs of {dialect} in {counted(group.files, 'file')} here."
            setting = f'dialect = "{dialect}"'
            yield from _entry(source, why, _pattern(group.path, is_folder), setting, is_set=True)


def _to_fill_in(title: str, table: str, uses: Mapping[str, list[PurePosixPath]]) -> Iterator[str]:
    if uses:
        yield from ("", f"# {title}", f"[{table}]")
    for name, paths in list(uses.items())[:_MOST_LISTED]:
        yield _comment(f'{_key(name)} = ""  # in {counted(len(paths), "file")}, such as {paths[0]}')
    if rest := list(uses)[_MOST_LISTED:]:
        yield _comment(f"{len(rest):,} more are in fewer files, such as {rest[0]}.")


def _entry(source: str, why: str, pattern: str, setting: str, is_set: bool) -> Iterator[str]:
    yield from ("", _comment(why))
    for line in (f"[[{source}.files]]", f"match = {pattern}", setting):
        yield line if is_set else f"# {line}"


def _databases(source: str, files: Files) -> Iterator[str]:
    for folder, clashes, is_likely in list(choices.databases_in(files))[:_MOST_LISTED]:
        why = "This folder looks like a database." if is_likely else "Is this folder a database?"
        if clashes:
            why += f" Folders beside it define {clashes:,} of the same tables and views."
        setting = f"database = {_quoted(folder.name)}"
        yield from _entry(source, why, _pattern(folder), setting, is_likely)


def _lines(name: str, survey: Survey) -> Iterator[str]:
    source, unused = f"sources.{_key(name)}", choices.unused_folders(survey.files)
    left_out = {each.path for each in unused}
    files = {path: it for path, it in survey.files.items() if left_out.isdisjoint(path.parents)}
    dialects = choices.dialects_of(files)

    yield _OPENING
    if survey.unsupported:
        yield "# These can carry data flow, but are not read:"
        yield from (
            f"#   {kind}, {counted(count, 'file')}" for kind, count in survey.unsupported.items()
        )
        yield ""
    yield from (f"[{source}]", 'paths = ["."]', "", *_exclusions(unused), "")
    yield from _dialect(dialects)
    yield from ("", "# For names that lack them: the search path, and the database.")
    yield from ('# schema = ["etl", "public"]', '# database = "dw"')
    yield from _to_fill_in(
        "These placeholders stand in names, and no file gives them a value.",
        f"{source}.vars",
        choices.uses_of(files, lambda file: file.placeholders),
    )
    yield from _to_fill_in(
        'Say where each of these connections leads, as "database.schema".',
        f"{source}.connections",
        choices.uses_of(files, lambda file: file.connections),
    )
    if dialects:
        yield from _other_dialects(source, files, dialects)
    yield from _databases(source, files)
    yield _CLOSING


def proposal(name: str, survey: Survey) -> str:
    return "\n".join(_lines(name, survey))
