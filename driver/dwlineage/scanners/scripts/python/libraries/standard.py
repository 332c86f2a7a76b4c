"""The built-in and standard functions that SQL text commonly passes through."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from dwlineage.scanners.scripts.findings import SECRET_NAME, Findings, looks_like_sql
from dwlineage.scanners.scripts.paths import MAX_TURNS
from dwlineage.scanners.scripts.python.library import Library, Program
from dwlineage.scanners.scripts.python.strings import DOLLAR, JINJA, string_method, substituted
from dwlineage.scanners.scripts.python.values import (
    Call,
    Function,
    Perhaps,
    Unknown,
    as_items,
    as_key,
    as_text,
    by_name,
    iterated,
    supplied,
)
from dwlineage.scanners.scripts.shell.interpreter import scan_commands
from dwlineage.strings.built import Built, concat

_LOOKUPS = ("os.getenv", "environ.get", "Variable.get", "widgets.get", "conf.get")
_SHELL_CALL = re.compile(
    r"os\.(?:system|popen)|(?:subprocess|commands)\."
    r"(?:run|call|check_call|check_output|Popen|getoutput|getstatusoutput)"
)


class File(Struct, frozen=True):
    path: str


class Template(Struct, frozen=True):
    text: Built


@dataclass(frozen=True)
class Standard(Library):
    program: Program
    longest_range: int = MAX_TURNS // 10  # a longer one is unknown

    def call(self, callee: object, call: Call) -> object:
        if not isinstance(callee, Unknown):
            return None
        if isinstance(target := call.keyword("target"), Function):  # of a thread or process
            self.program.invoke(target, call.passing("args", "kwargs"))
        origin, first = callee.origin, call.argument(0)
        items = iterated(first)
        match origin:
            case "str" | "unicode" if call.args:
                return first if isinstance(first, Unknown) else as_text(first, call.line)
            case "int" | "float" | "copy.copy" | "copy.deepcopy":
                return first
            case "list" | "tuple" | "set" | "sorted" | "reversed":
                return items if call.args else ()
            case "dict" | "collections.OrderedDict":
                pairs = [pair for pair in items or () if isinstance(pair, tuple) and len(pair) == 2]
                given = first if isinstance(first, dict) else {as_key(k): v for k, v in pairs}
                return given | {Built.at(k, call.line): v for k, v in call.keywords.items()}
            case "len" if items is not None and not isinstance(first, Perhaps):
                return len(items)
            case "enumerate" if items is not None:
                start = call.argument(1, "start")
                return tuple(enumerate(items, start if isinstance(start, int) else 0))
            case "zip" if all(isinstance(value, tuple | dict) for value in call.args):
                return tuple(zip(*(iterated(value) or () for value in call.args), strict=False))
            case "range":
                bounds = [value for value in call.args if isinstance(value, int)]
                if 0 < len(bounds) == len(call.args) <= 3 and 0 not in bounds[2:]:
                    numbers = range(*bounds)
                    return None if numbers[self.longest_range :] else tuple(numbers)
            case "open" | "io.open" | "codecs.open":
                return File(call.string(0, "file"))
            case "os.path.join" | "pathlib.Path" | "pathlib.PurePath" if call.args:
                return concat((as_text(part, call.line) for part in call.args), "/")
            case "textwrap.dedent" | "inspect.cleandoc" if isinstance(first, Built):
                return string_method(first, call)
            case "string.Template" | "jinja2.Template" if isinstance(first, Built):
                return Template(first)
            case "sqlparse.split" if isinstance(first, Built):
                return (first,)
        if origin.endswith(_LOOKUPS) and isinstance(first, Built):
            value = supplied(first.value, self.program.variables, call.line)
            default = call.argument(1, "default")
            usable = (
                isinstance(default, Built) and default.value and not SECRET_NAME.search(first.value)
            )
            return default if isinstance(value, Unknown) and usable else value
        return None

    def method(self, receiver: object, call: Call) -> object:
        if call.args and isinstance(function := call.args[0], Function):
            if call.name in ("transform", "pipe"):
                return self.program.invoke(function, replace(call, args=(receiver, *call.args[1:])))
            if call.name == "submit":
                return self.program.invoke(function, replace(call, args=call.args[1:]))
        match receiver, call.name:
            case (Built() as path, "read_text"):
                return Built.of_file(path.value, call.line)
            case (Built() as path, "open"):
                return File(path.value)
            case (Built() as text, _):
                return string_method(text, call)
            case (File(path), "read" | "readlines"):
                return Built.of_file(path, call.line)
            case (Template(text), _):
                values = by_name(call.argument(0)) | call.keywords
                return substituted(text, JINJA if call.name == "render" else DOLLAR, values)
            case (dict(), "items" | "keys" | "values"):
                return tuple(getattr(receiver, call.name)())
            case (dict() | tuple(), "copy"):
                return receiver
            case (Unknown(), "format" | "strip" | "replace" | "lower" | "upper"):
                return None if "." in receiver.origin else receiver
        return None

    def changed(self, receiver: object, call: Call) -> object:
        first = call.argument(0)
        if isinstance(receiver, tuple) and len(receiver) <= MAX_TURNS:
            if call.name in ("append", "add"):
                return type(receiver)((*receiver, first))
            if call.name == "insert" and isinstance(first, int):
                return type(receiver)((*receiver[:first], call.argument(1), *receiver[first:]))
            if call.name == "remove":
                return type(receiver)(item for item in receiver if item != first)
            if call.name == "extend":
                return type(receiver)((*receiver, *as_items(first)))
        if isinstance(receiver, dict) and call.name == "__setitem__":
            return receiver | {as_key(first): call.argument(1)}
        if isinstance(receiver, dict) and call.name == "update":
            named = {Built.at(key, call.line): value for key, value in call.keywords.items()}
            return receiver | (first if isinstance(first, dict) else {}) | named
        return None


@dataclass(frozen=True)
class Processes(Library):
    """Commands that are given to the shell."""

    findings: Findings
    variables: Mapping[str, str]

    def call(self, callee: object, call: Call) -> object:
        if not (isinstance(callee, Unknown) and _SHELL_CALL.fullmatch(callee.origin)):
            return None
        self.run(call.argument(0, "args", "cmd", "command"), call.line)
        return Unknown(call.name, callee.origin)

    def run(self, command: object, line: int) -> None:
        if isinstance(command, tuple):
            words = [as_text(word, line) for word in command]
            line = next((word.line for word in words if looks_like_sql(word.value)), line)
            command = Built.at(shlex.join(word.value for word in words), line)
        if isinstance(command, Built):
            for piece in scan_commands(command.value, command.line, self.variables):
                self.findings.add(piece)
