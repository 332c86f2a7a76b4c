"""The string functions that dynamic SQL is built with. An unknown piece is written `${name}`."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from dwlineage.dialects import string_literal

MAX_LENGTH = 1 << 20
TRUE, FALSE = "true", "false"
_HOLE = re.compile(r"\$\{:?([^}]*)\}")


def hole(name: str) -> str:
    return "${" + (re.sub(r"\W", "", name) or "value") + "}"


def _identifier(text: str) -> str:
    return text if re.fullmatch(r"[a-z_\d]+", text) else '"' + text.replace('"', '""') + '"'


def _formatted(template: str, *values: str) -> str:
    following = iter(range(len(values)))

    def value(spec: re.Match[str]) -> str:
        if spec[0] == "%%":
            return "%"
        position = int(spec[1]) - 1 if spec[1] else next(following, len(values))
        text = values[position] if 0 <= position < len(values) else "${format}"
        return {"I": _identifier, "L": string_literal, "T": string_literal}.get(spec[2], str)(text)

    return re.sub(r"%%|%(?:(\d+)\$)?[-\d]*([sILdtT])", value, template)


def _outside_holes(change: Callable[[str], str]) -> Callable[[str], str]:
    return lambda text: re.sub(
        r"(\$\{[^}]*\})|[^$]+", lambda part: part[1] or change(part[0]), text
    )


def _concat(*parts: str) -> str:
    return "".join(parts)


def _same(text: str) -> str:
    return text


def _character(code: str) -> str:
    return chr(int(code))


def _known(text: str) -> str:
    if "${" in text:
        raise ValueError("not known")
    return text


def _part(text: str, start: str, length: str | None = None) -> str:
    return _known(text)[max(int(start) - 1, 0) :][: int(length) if length else None]


def _compared(left: str, right: str, if_same: str, if_not: str) -> str:
    return if_same if _known(left) == _known(right) else if_not


def _plus(left: str, right: str) -> str:
    return str(int(left) + int(right)) if left.isdigit() and right.isdigit() else left + right


_FUNCTIONS: dict[str, Any] = {
    "concat": _concat,
    "concat_ws": lambda separator, *parts: separator.join(parts),
    "+": _plus,
    "eq": lambda left, right: _compared(left, right, TRUE, FALSE),
    "neq": lambda left, right: _compared(left, right, FALSE, TRUE),
    "format": _formatted,
    "formatmessage": _formatted,
    "replace": lambda text, old, new="": text.replace(old, new) if old else text,
    "upper": _outside_holes(str.upper),
    "lower": _outside_holes(str.lower),
    "lpad": lambda text, width, filler=" ": _known(text).rjust(min(int(width), 200), filler),
    "left": lambda text, length: _known(text)[: int(length)],
    "right": lambda text, length: _known(text)[-int(length) :],
    "substr": _part,
    "substring": _part,
    "quote_ident": _identifier,
    "quotename": lambda text, quote="[": string_literal(text) if quote == "'" else f"[{text}]",
}
_FUNCTIONS |= dict.fromkeys(
    ["quote_literal", "quote_nullable", "quote", "enquote_literal"], string_literal
)
_FUNCTIONS |= dict.fromkeys(
    ["trim", "ltrim", "rtrim", "btrim", "to_char", "str", "to_varchar"], _same
)
_FUNCTIONS |= dict.fromkeys(["chr", "char", "nchar"], _character)


def applied(function: str, arguments: Sequence[str]) -> str:
    """The result, or a hole if it cannot be worked out."""
    try:
        grows = function == "replace" and arguments[2:]
        growth = arguments[0].count(arguments[1]) * len(arguments[2]) if grows else 0
        if sum(map(len, arguments)) + growth <= MAX_LENGTH:
            return str(_FUNCTIONS[function](*arguments))
    except (KeyError, TypeError, ValueError, OverflowError):
        pass  # not a function that we know, or not with these arguments
    unknown = _HOLE.search(" ".join(arguments))
    return hole(unknown[1] if unknown else function)
