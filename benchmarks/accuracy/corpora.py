"""The public code bases that are measured. Each list in data/ is one table of the page."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).parent / "data"


class NotMeasuredError(Exception):
    """The message says why a corpus, or a check, has no figures."""


@dataclass(frozen=True)
class Pin:
    """Files of one repository at one commit, which are loaded as one source."""

    repository: str  # owner/name
    commit: str
    paths: Sequence[str] = (".",)
    # Without these two, the files' folder is loaded with no options, as a new user would load it.
    dialect: str | None = None
    schema: str | None = None

    @property
    def folder_name(self) -> str:
        return self.repository.replace("/", "+")


@dataclass(frozen=True)
class Corpus:
    name: str
    holds: str
    pins: Sequence[Pin]

    @property
    def label(self) -> str:
        """The first cell of its row, which identifies the row from run to run."""
        links = (f"[{pin.repository}](https://github.com/{pin.repository})" for pin in self.pins)
        return f"{' with '.join(links)}: {self.holds}"


def listed_in(name: str) -> list[Corpus]:
    entries = tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))
    return [
        Corpus(name, entry["holds"], [Pin(**pin) for pin in entry["pins"]])
        for name, entry in entries.items()
    ]
