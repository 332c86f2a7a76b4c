"""What every scanner hands to the parser."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Piece:
    """SQL text of one or more whole statements. A part that is not known is written `${name}`."""

    text: str
    line: int  # of the text's first character
    dialect: str | None = None  # None until chosen, where the scanner cannot tell
    file: str = ""  # relative to the source's root; filled in by `scan.files`
    doubt: str | None = None  # why its statements are only partly understood
    error: str | None = None  # why it cannot be read; `text` is then just evidence
    runs: str | None = None  # the script that it starts, as written; `text` is then the command
    stages: str | None = None  # a package's step, as `stages.to_json` gives it; `text` is its title
    job: str | None = None  # what it is a part of, if that is not just its file
    job_kind: str = "job"
    on_one_line: bool = False  # of its file, though the text has line breaks
