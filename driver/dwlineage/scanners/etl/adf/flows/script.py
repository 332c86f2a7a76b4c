"""The data flow script, cut into transformations: `a, b join(x == y, joinType: 'left') ~> c`."""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from dwlineage.errors import UnreadableError
from dwlineage.scanners.shared.documents import Json, string
from dwlineage.scanners.shared.expressions import Language
from dwlineage.scanners.shared.located import Located, line_of

BRACED = r"\{[^{}]*\}"
PART = rf"(?:{BRACED}|[^\W\d]\w*)"
LANGUAGE = Language(
    name=rf"\$[$#\d]|[$#:]?{PART}(?:[@#]{PART})*",
    string=r"""'(?:[^'\\]|\\[\s\S])*+'|"(?:[^"\\]|\\[\s\S])*+"|`[^`]*`""",
    comment=r"/\*[\s\S]*?\*/",
    connectives=frozenset(["&&", "||", "!"]),
    conditionals=frozenset(["iif"]),
    decoders=frozenset(),
)
_QUOTED = rf"{LANGUAGE.string}|{LANGUAGE.comment}"
_MARK = re.compile(rf"{_QUOTED}|{BRACED}|[()\[\],]")
_HEADER = re.compile(rf"\s*(\w+)\s*\{{((?:{_QUOTED}|[^{{}}'\"]|{BRACED})*+)\}}")
_ARROW = re.compile(rf"{_QUOTED}|{BRACED}|~>\s*(?P<name>\w+)(?:@\((?P<outputs>[^()]*)\))?")
_HEAD = re.compile(r"\s*((?:[\w@]+[\s,]+)*?)(\w+)\s*\(([\s\S]*)\)\s*")
_OPTION = re.compile(r"(\w+)\s*:(?!=)\s*([\s\S]*)")
_CALL = re.compile(r"(\w+)\s*\(([\s\S]*)\)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class Code(NamedTuple):
    """A stretch of the script."""

    text: str
    start: int
    lines: "Lines"

    @property
    def line(self) -> int:
        return self.lines.first + bisect(self.lines.starts, self.start)

    @property
    def is_name(self) -> bool:
        return re.fullmatch(LANGUAGE.name, self.text) is not None

    def cut(self, start: int, end: int) -> "Code":
        text = self.text[start:end]
        lead = re.match(rf"(?:\s|{LANGUAGE.comment})*+", text)
        skipped = lead.end() if lead else 0
        return Code(text[skipped:].rstrip(), self.start + start + skipped, self.lines)

    def group(self, found: re.Match[str], number: int) -> "Code":
        return self.cut(*found.span(number))

    def parts(self) -> list["Code"]:
        """What commas divide, outside brackets."""
        parts, depth, done = [], 0, 0
        for mark in _MARK.finditer(self.text):
            depth += (mark[0] in ("(", "[")) - (mark[0] in (")", "]"))
            if mark[0] == "," and not depth:
                parts.append(self.cut(done, mark.start()))
                done = mark.end()
        return [each for each in (*parts, self.cut(done, len(self.text))) if each.text]

    def call(self, *names: str) -> list["Code"] | None:
        """The arguments, if this is a call of one of these."""
        found = _CALL.fullmatch(self.text)
        return self.group(found, 2).parts() if found and found[1] in names else None

    def declaration(self) -> tuple[str, str]:
        """The name and the type in `name as type`."""
        found = re.match(rf"({BRACED}|\S+)(?:\s+as\s+(\w*))?", self.text)
        return (unbraced(found[1]), found[2] or "") if found else ("", "")

    def column_name(self) -> list[str]:
        """The stream and the column in `stream@column`, or the column alone."""
        parts = [unbraced(each) for each in re.findall(PART, self.text)] or [self.text]
        return parts[-2:] if "@" in self.text else parts[-1:]

    def assignment(self) -> tuple["Code", "Code"] | None:
        """The two sides of `name = value` or `name := value`."""
        depth = 0
        for mark in re.finditer(rf"{_MARK.pattern}|[=!<>]=+>?|(:?=)", self.text):
            depth += (mark[0] in ("(", "[")) - (mark[0] in (")", "]"))
            if mark[1] and not depth:
                name = self.cut(0, mark.start())
                name = name._replace(text=":" + name.text) if mark[1] == ":=" else name
                return name, self.cut(mark.end(), len(self.text))
        return None


class Lines(NamedTuple):
    first: int
    starts: list[int]  # where in the script each further line of the file starts


class Transformation(NamedTuple):
    name: str
    kind: str
    inputs: list[str]
    outputs: list[str]  # of a split or a flowlet
    arguments: list[Code]
    options: dict[str, Code]
    line: int

    @property
    def title(self) -> str:
        return f"{self.kind} {self.name}"

    def listed(self, *names: str) -> list[Code]:
        """What stands inside its arguments of the form `name(...)`."""
        return [part for each in self.arguments for part in each.call(*names) or []]

    def is_set(self, option: str, usually: bool = False) -> bool:
        return self.options[option].text != "false" if option in self.options else usually


class Script(NamedTuple):
    whole: Code
    parameters: dict[str, Code | None]  # each with its default, by its name in lower case
    transformations: list[Transformation]


def unquoted(literal: str) -> str:
    if literal.startswith("`"):
        return literal[1:-1]
    return re.sub(r"\\(.)", lambda it: _ESCAPES.get(it[1], it[1]), literal[1:-1], flags=re.S)


def unbraced(name: str) -> str:
    return name[1:-1] if re.fullmatch(BRACED, name) else name


def _whole(settings: Json) -> Code:
    written = settings.get("scriptLines")
    if not isinstance(written, list):
        return Code(string(settings, "script"), 0, Lines(line_of(settings, "script"), []))
    texts = [string({"": each}, "") for each in written]
    first, starts, offset = line_of(settings, "scriptLines"), [], 0
    if isinstance(settings, Located) and settings.last_line > first + len(texts):
        for each in texts:
            starts.append(offset)
            offset += len(each) + 1
    return Code("\n".join(texts), 0, Lines(first, starts))


def _parameters(declarations: Code) -> Iterator[tuple[str, Code | None]]:
    for each in declarations.parts():
        found = re.fullmatch(r"(\w+)\s+as\s+(?:decimal\([\d, ]*\)|[^(])*(\([\s\S]*\))?", each.text)
        if found:
            yield found[1].lower(), each.group(found, 2) if found[2] else None


def _transformation(code: Code, arrow: re.Match[str]) -> Transformation:
    head = _HEAD.fullmatch(code.text)
    if not head:
        raise UnreadableError(f"the transformation {arrow['name']} cannot be read", code.line)
    arguments, options = [], {}
    for each in code.group(head, 3).parts():
        if option := _OPTION.fullmatch(each.text):
            options[option[1]] = each.group(option, 2)
        else:
            arguments.append(each)
    inputs, outputs = re.findall(r"[\w@]+", head[1]), re.findall(r"\w+", arrow["outputs"] or "")
    return Transformation(arrow["name"], head[2], inputs, outputs, arguments, options, code.line)


def script_in(settings: Json) -> Script:
    whole, done = _whole(settings), 0
    script = Script(whole, {}, [])
    while header := _HEADER.match(whole.text, done):
        script.parameters.update(_parameters(whole.group(header, 2)))
        done = header.end()
    for arrow in _ARROW.finditer(whole.text, done):
        if arrow["name"]:
            script.transformations.append(_transformation(whole.cut(done, arrow.start()), arrow))
            done = arrow.end()
    if (rest := whole.cut(done, len(whole.text))).text:
        raise UnreadableError("the script's last transformation has no `~> name`", rest.line)
    return script
