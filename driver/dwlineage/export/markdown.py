"""Any text as Markdown that shows it as it is."""

import re

_MARKUP = re.compile(
    r"[\\`*\[\]<>|&~#$@!]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # An underscore inside a word means nothing.
    r"|^[-+=]|(?<=\d)[.)](?= )"  # These would start a list or underline a title.
)


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def plain_text(text: str) -> str:
    """On one line, which may be a cell of a table."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def code_span(text: str, in_table: bool = False) -> str:
    line, fence = " ".join(text.split()), _fence(text, 1)
    line = line.replace("|", "\\|") if in_table else line
    padding = " " if "`" in text else ""
    return line and f"{fence}{padding}{line}{padding}{fence}"


def code_block(text: str, language: str = "sql") -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"
