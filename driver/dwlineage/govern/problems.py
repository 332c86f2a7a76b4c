"""Which code a problem is about."""

import re
from typing import NamedTuple

_RIVAL = re.compile(r"is defined again at (.+):(\d+), which ")
_LINE = re.compile(r"\b(?:at|on) line (\d+)")
# Where a reason names what it is about, the surest first.
_SUBJECTS = (
    r"near `([^`]+)`",
    r"no definition has \S*?([^.,]+)(?:,|$)",
    r"([^\s.]+) (?:has no value|is not? |is defined|may be|belongs to|in the dynamic)",
    r"the columns of \S*?([^\s.]+) are",
)


class Place(NamedTuple):
    file: str
    line: int


def rival_of(error: str) -> Place | None:
    """The other side of a clash."""
    found = _RIVAL.search(error)
    return Place(found[1], int(found[2])) if found else None


class Excerpt(NamedTuple):
    line: int
    text: str
    column: int  # of the word in question


def line_in_question(error: str, sql: str, first_line: int) -> Excerpt:
    """The line that the reason gives, or else the first with the name in it, or else the first."""
    lines = list(enumerate(sql.split("\n"), first_line))
    said = _LINE.search(error)
    lines = [each for each in lines if said and each[0] == int(said[1])] or lines
    subjects = (found[1] for pattern in _SUBJECTS if (found := re.search(pattern, error)))
    for subject in subjects:
        word = re.compile(rf"(?i)(?<!\w){re.escape(subject.strip('${}'))}(?!\w)")
        for number, text in lines:
            if found := word.search(text):
                return Excerpt(number, text, found.start())
    return Excerpt(*lines[0], 0)
