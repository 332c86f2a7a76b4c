"""What the text utilities that feed a client would print."""

import re
from collections.abc import Callable

from dwlineage.scanners.scripts.shell.words import unescape
from dwlineage.strings.built import EMPTY, Built, concat
from dwlineage.strings.functions import replace

_CONVERSION = re.compile(r"(%[-\d.]*[sdb])")


def output_of(
    name: str, arguments: list[Built], stdin: Built | None, read: Callable[[Built], Built]
) -> Built | None:
    """None when the command is not one of them, or its output cannot be told."""
    operands = [argument for argument in arguments if not argument.value.startswith("-")]
    match name:
        case "echo" | "print":
            return _echo(arguments)
        case "printf" if arguments:
            return _printf(arguments[0], arguments[1:])
        case "cat" if operands:
            given = [one for one in arguments if one.value == "-" or one in operands]
            return concat((stdin or EMPTY) if one.value == "-" else read(one) for one in given)
        case "cat" | "tee" | "envsubst" | "iconv" | "dos2unix":
            return stdin
        case "tr" if stdin is not None:
            return _translate(stdin, [unescape(argument.value) for argument in arguments])
        case "basename" if operands and operands[0].known:
            suffix = operands[1].value if len(operands) > 1 else ""
            return operands[0].rewritten(operands[0].value.split("/")[-1].removesuffix(suffix))
        case "which" if operands:
            return operands[0]
    return None


def _echo(arguments: list[Built]) -> Built:
    flags = ""
    while arguments and re.fullmatch(r"-[neEr]+", arguments[0].value):
        flags, arguments = flags + arguments[0].value, arguments[1:]
    text = concat(arguments, " ")
    text = text.rewritten(unescape(text.value)) if "e" in flags else text
    return text if "n" in flags else concat([text, EMPTY], "\n")


def _printf(template: Built, values: list[Built]) -> Built:
    pieces = _CONVERSION.split(unescape(template.value))
    each = len(pieces) // 2
    parts = []
    for start in range(0, max(len(values), 1), each) if each else [0]:
        taken = iter(values[start : start + each])
        for index, piece in enumerate(pieces):
            literal = Built.at(piece.replace("%%", "%"), template.line)
            parts.append(next(taken, EMPTY) if index % 2 else literal)
    return concat(parts)


def _translate(text: Built, sets: list[str]) -> Built | None:
    if len(sets) == 2 and sets[0] == "-d" and len(sets[1]) == 1:
        return replace(text, sets[1], "")
    if len(sets) == 2 and len(sets[0]) == len(sets[1]) == 1:
        return replace(text, *sets)
    changes_case = all(re.search("a-z|A-Z|:upper:|:lower:", one) for one in sets)
    return text if changes_case else None
