"""The Visual Basic of a report's expressions: the fields that one uses, and the text it makes."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from dwlineage.model import Kind, Role
from dwlineage.records import Value
from dwlineage.scanners.shared.expressions import Expressions, Language
from dwlineage.scanners.shared.texts import Texts
from dwlineage.scanners.shared.values import combined, constant, lost, with_role
from dwlineage.strings.built import hole
from dwlineage.strings.readings import readings

_STRING = r'["“”](?:[^"“”]|"")*["“”]'
_MEMBER = r'(?:!(\w+)|(?:\.Item)?\(\s*"(\w+)"\s*\))'
_FIELD = re.compile(rf"Fields{_MEMBER}", re.I)
_PARAMETER = re.compile(rf"Parameters{_MEMBER}(?:\.Value)?(?:\.ToString(?:\(\))?)?", re.I)
_LANGUAGE = Language(
    # A method of a field is left to be a call of its own.
    name=r'(?:Fields|Parameters)(?:!\w+|(?:\.Item)?\(\s*"\w+"\s*\))(?:\.Value\b)?'
    r"|(?!(?:and|or|not|mod|is|like|andalso|orelse)\b)[^\W\d]\w*(?:[.!]\w+)*"
    r"|(?:and|or|not|mod|is|like|andalso|orelse)",
    string=rf"{_STRING}|#[\d/:\- ]+(?:[ap]m)?#",
    comment=r"'.*|(?<=\s)_(?=\s)",
)
_FUNCTIONS = {"cstr": "str", "trim": "trim", "ucase": "upper", "lcase": "lower"}
_BLANKS = {"vbcrlf": "\n", "vbnewline": "\n", "vblf": "\n", "vbcr": "\n", "vbtab": "\t"}
_BLANKS |= {"environment.newline": "\n", "chr(10)": "\n", "chr(13)": "\n", "chr(9)": "\t"}
_BLANKS |= {"chr(39)": "'", "chr(34)": '"', "nothing": "", "string.empty": ""}


def expressions(field: Callable[[str], Value]) -> Expressions:
    def lookup(name: str) -> Value | None:
        if found := _FIELD.match(name):
            return field(found[1] or found[2])
        is_elsewhere = name.lower().startswith(("reportitems!", "variables!"))
        return lost(name) if is_elsewhere or name.lower() == "fields" else None

    def call(name: str, arguments: list[Value]) -> Value | None:
        word = name.lower()
        if word.startswith("parameters"):
            return constant(name)
        if word in ("fields", "fields.item"):  # The field is chosen when the report runs.
            return lost(name)
        if _FIELD.match(name):  # Fields!name("Value")
            return lookup(name)
        if word not in ("switch", "choose"):
            return None
        tests = range(0, len(arguments), 2) if word == "switch" else [0]
        return combined(with_role(arguments, tests, Role.CONDITION), "", 0, word, Kind.DERIVED)

    return Expressions(_LANGUAGE, lookup, call)


def texts(written: str, parameters: Mapping[str, str], doubt: Callable[[str], None]) -> list[str]:
    """Texts that show every part of a property. A part that is not known is written `${name}`."""
    if not written.lstrip().startswith("="):
        return [written]
    term = partial(_term, parameters=parameters)
    found = readings(Texts(_LANGUAGE, _FUNCTIONS, term).text(written.lstrip()[1:]))
    if found.is_partial:
        doubt("the expression can make too many texts; only some of them are read")
    return [text.value for text in found.texts]


def _term(code: str, parameters: Mapping[str, str]) -> str:
    if re.fullmatch(_STRING, code):
        return code[1:-1].replace('""', '"')
    if code.lower() in _BLANKS or re.fullmatch(r"[\d.]*", code):
        return _BLANKS.get(code.lower(), code)
    if found := _PARAMETER.search(code):
        name = found[1] or found[2]
        return parameters.get(name.lower(), hole(name)) if found[0] == code else hole(name)
    return hole(re.split(r"[^\w.!]", code)[0])
