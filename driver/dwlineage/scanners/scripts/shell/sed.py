"""What `sed` makes of a text. Only the replacement of one plain text by another is followed."""

import re
from typing import NamedTuple

from dwlineage.strings.built import Built
from dwlineage.strings.functions import replace

_LONGEST_COMMAND = 500
_SUBSTITUTION = re.compile(r"s(?P<mark>\W)(?P<old>.+?)(?P=mark)(?P<new>.*)(?P=mark)(?P<flags>\w*)")
_PLAIN_PATTERN = re.compile(r"(?:[^\\*\[^]|\\[$.{}/])+")


class Edited(NamedTuple):
    text: Built | None  # None if it cannot be told
    lacks_words: bool = False  # A substitution that is not followed would have put some in.


def edited(text: Built, scripts: list[str]) -> Edited:
    lacks_words = False
    for command in filter(None, ";".join(scripts).split(";")):
        found = _SUBSTITUTION.fullmatch(command.strip()[:_LONGEST_COMMAND])
        if found and _is_plain(found) and not text.files:
            text = replace(text, found["old"].replace("\\", ""), found["new"])
        elif not text.files and "\n" not in text.value.strip():
            return Edited(None)  # Editing one line computes a value; editing many tidies a script.
        elif found:
            lacks_words |= any(map(str.isalpha, re.sub(r"\\.", "", found["new"])))
    return Edited(text, lacks_words)


def _is_plain(found: re.Match[str]) -> bool:
    is_new_plain = not {"&", "\\", found["mark"]} & set(found["new"])
    return (
        is_new_plain
        and found["flags"] in ("", "g")
        and bool(_PLAIN_PATTERN.fullmatch(found["old"]))
    )
