"""A job of the scheduler, and what a line of its command runs."""

import re
import shlex
from dataclasses import dataclass, field

_SQL = re.compile(
    r"(?is)\s*(?:(?:--[^\n]*\n|/\*.*?\*/)\s*)*(?:call|exec|execute|select|with|insert|update|delete"
    r"|merge|create|truncate|refresh|begin|do|copy|drop|alter|set|declare|use|load)\s+\S"
)
_SCRIPT = re.compile(r"(?i)\.(?:sql|hql|btq|bteq|sh|ksh|bash|py|dtsx|ktr|kjb)$")


@dataclass(eq=False)
class Job:
    name: str
    file: str
    line: int
    names: list[str] = field(default_factory=list)  # of the scripts and routines that it runs
    queries: list[str] = field(default_factory=list)  # SQL of its own
    waits_for: list["Job"] = field(default_factory=list)
    doubt: str | None = None

    def add_work(self, text: str) -> None:
        """A name, SQL, or a shell command that holds either."""
        text = text.strip()
        if is_sql(text) and not _SCRIPT.search(text):
            self.queries.append(text)
        elif text and not self.add_command(text):
            self.names.append(re.sub(r"\s*\(.*\)\s*;?$", "", text))

    def add_command(self, command: str) -> bool:
        """False if it is seen to run neither a script nor SQL."""
        try:
            words = shlex.split(command.replace("\\\n", " ").replace("\\", "/"))
        except ValueError:
            return False
        queries = [word for word in words if is_sql(word)]
        scripts = [re.sub(r"^(?:.*[=<@])", "", word).rstrip(";") for word in words]
        scripts = [word for word in scripts if _SCRIPT.search(word) and not is_sql(word)]
        self.queries += queries
        self.names += scripts
        return bool(queries or scripts)


def is_sql(text: str) -> bool:
    return _SQL.match(text) is not None
