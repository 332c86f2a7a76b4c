"""The string functions under the names that SQL gives them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from dwlineage.strings.built import EMPTY, Built, Fragment, choice, concat, hole
from dwlineage.strings.functions import filled, lower, quoted, replace, upper
from dwlineage.strings.readings import applied

TRUE, FALSE = Built.at("true"), Built.at("false")
_ANY_HOLE = re.compile(r"\$\{:?([^}]*)\}")
_NUMBER = re.compile(rf"\d+|{_ANY_HOLE.pattern}")  # or what is not known
_CONVERSION = re.compile(r"%%|%(?:(\d{1,4})\$)?[-\d]*([sILdtT])")
TRUTHS = dict.fromkeys(("t", "true", "y", "yes", "on"), "1")
TRUTHS |= dict.fromkeys(("f", "false", "n", "no", "off"), "0")
_MAX_PADDING = 200
_NUMBER_SIZE = 200  # a string with choices that is larger is not looked at for numbers


def _unchanged(text: Built) -> Built:
    return text


def _trimmed(strip: Callable[[str, str], str]) -> Callable[[Built], Built]:
    return lambda text: text.rewritten(strip(text.value, " ")) if text.is_plain else text


def _equal(left: str, right: str) -> str:
    """Whether `A` is `a`, or `t` is `1`, depends on types and collations."""
    keys = {TRUTHS.get(each, each) for each in (left.lower().strip(), right.lower().strip())}
    numbers = {each.lstrip("0").removesuffix(".0") for each in keys}
    if left != right and len(numbers) == 1:
        return hole("test")
    return (TRUE if left == right else FALSE).value


def _unequal(left: str, right: str) -> str:
    verdict = _equal(left, right)
    return {TRUE.value: FALSE.value, FALSE.value: TRUE.value}.get(verdict, verdict)


def _literal(text: Built) -> Built:
    return quoted(text, "'")


def _identifier(text: Built) -> Built:
    return applied(
        lambda one: one if re.fullmatch(r"[a-z_\d]+", one.value) else quoted(one, '"'), text
    )


def _quotename(text: Built, quote: Built = EMPTY) -> Built:
    return (
        _literal(text) if quote == Built.at("'") else concat([Built.at("["), text, Built.at("]")])
    )


def _format(template: Built, *values: Built) -> Built:
    def formatted(plain: Built) -> Built:
        if values and plain.known and "%" not in plain.value:  # a number and how to write it
            return Built.at(hole("format"))
        position = -1

        def value(spec: re.Match[str]) -> Built | str:
            nonlocal position
            if spec[0] == "%%":
                return "%"
            position = int(spec[1]) - 1 if spec[1] else position + 1
            text = values[position] if 0 <= position < len(values) else Built.at(hole("format"))
            return (
                _identifier(text) if spec[2] == "I" else _literal(text) if spec[2] in "LT" else text
            )

        return filled(plain, _CONVERSION, value)

    return applied(formatted, template)


def _replace(text: Built, old: Built, new: Built = EMPTY) -> Built:
    def replaced(plain: Built) -> Built:
        result = replace(text, plain.value, new)
        is_sure = plain.known or result != text
        return result if is_sure else choice(plain, [text, Built.at(hole("replace"))])

    return applied(replaced, old)


def _concat_ws(separator: Built, *parts: Built) -> Built:
    return concat([each for part in parts for each in (separator, part)][1:])


def _plus(left: Built, right: Built) -> Built:
    def added(left: Built, right: Built) -> Built:
        if left.known and right.known:
            return Built.at(str(int(left.value) + int(right.value)))
        return concat([left, right])

    if _may_be_number(left) and _may_be_number(right):
        return applied(added, left, right)
    return concat([left, right])


def _may_be_number(text: Built) -> bool:
    if text.size > _NUMBER_SIZE:
        return False
    return applied(lambda one: TRUE if _NUMBER.fullmatch(one.value) else FALSE, text) == TRUE


def _padded(text: str, width: str, filler: str = " ") -> str:
    return text.rjust(min(int(width), _MAX_PADDING), filler)[: int(width)]


def _part(text: str, start: str, length: str | None = None) -> str:
    return text[max(int(start) - 1, 0) :][: int(length) if length else None]


_OF_ANY_STRINGS: dict[str, Callable[..., Built]] = {
    "+": _plus,
    **dict.fromkeys(["concat", "||"], lambda *parts: concat(parts)),
    "concat_ws": _concat_ws,
    "format": _format,
    "formatmessage": _format,
    "replace": _replace,
    "upper": upper,
    "lower": lower,
    "quote_ident": _identifier,
    "quotename": _quotename,
    **dict.fromkeys(["quote_literal", "quote_nullable", "quote", "enquote_literal"], _literal),
    **dict.fromkeys(["trim", "btrim"], _trimmed(str.strip)),
    "ltrim": _trimmed(str.lstrip),
    "rtrim": _trimmed(str.rstrip),
    **dict.fromkeys(["to_char", "str", "to_varchar", "regclass"], _unchanged),
    **{
        f"dbms_assert.{check}": _unchanged
        for check in ("sql_object_name", "simple_sql_name", "qualified_sql_name", "schema_name")
    },
}
_OF_KNOWN_STRINGS: dict[str, Callable[..., str]] = {
    "eq": _equal,
    "neq": _unequal,
    "lpad": _padded,
    "left": lambda text, length: text[: int(length)],
    "right": lambda text, length: text[-int(length) :] if int(length) else "",
    "substr": _part,
    "substring": _part,
    **dict.fromkeys(["chr", "char", "nchar"], lambda code: chr(int(code))),
}


# They give a text with holes too, though they cannot change what a hole stands for.
CHANGING_TEXT = frozenset(
    {"replace", "upper", "lower", "trim", "btrim", "ltrim", "rtrim", "format"}
)


def called(function: str, arguments: Sequence[Built]) -> Built:
    """The result, or a hole if we do not know the function, or not with these arguments."""

    def unknown(*given: Built) -> Built:
        """It takes the name of the first hole in the arguments, if there is one."""
        pieces = concat(given).pieces({})
        holes = (_ANY_HOLE.search(each.value) for each in pieces if isinstance(each, Fragment))
        return Built.at(hole(next((it[1] for it in holes if it), function.rpartition(".")[2])))

    def result(*plain: Built) -> Built:
        if all(each.known for each in plain):
            with suppress(TypeError, ValueError, OverflowError):
                return Built.at(_OF_KNOWN_STRINGS[function](*(each.value for each in plain)))
        return unknown(*plain)

    if function in _OF_ANY_STRINGS:
        with suppress(TypeError):
            return _OF_ANY_STRINGS[function](*arguments)
    return applied(result, *arguments) if function in _OF_KNOWN_STRINGS else unknown(*arguments)
