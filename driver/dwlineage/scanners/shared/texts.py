"""The string that an expression in a tool's own language builds."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from dwlineage.scanners.shared.expressions import Language, Token, nested, split, written
from dwlineage.strings.built import Built, TooLarge, concat, either, hole
from dwlineage.strings.sql import called

_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")


@dataclass(frozen=True)
class Texts:
    language: Language
    functions: Mapping[str, str]  # those that are worked out, each with its name in SQL
    term: Callable[[str], str | Built]  # the value of a literal or a name, or else a hole

    def text(self, code: str) -> Built:
        try:
            return self._text(nested(code, self.language))
        except TooLarge:
            return Built.at(hole("value"))

    def _text(self, tokens: list[Token]) -> Built:
        cases = [split(part, ["?"]) for part in split(tokens, [":"])]
        if len(cases) > 1:
            tests = [test for case in cases for test in case[:-1]]
            return self._one_of(tests, [case[-1] for case in cases])
        return concat(self._sum(split(part, ["+"])) for part in split(tokens, ["&"]))

    def _sum(self, operands: list[list[Token]]) -> Built:
        """`+` adds numbers and joins texts. A number that is written out shows which is meant."""
        values = list(map(self._term, operands))
        kinds = {each[0].kind for each in operands if each}
        if len(values) < 2 or "string" in kinds or ("cast" in kinds and "number" not in kinds):
            return concat(values)
        numbers = [it.value for it in values if it.is_plain and _NUMBER.fullmatch(it.value)]
        if len(numbers) == len(values):
            return Built.at(str(sum(map(int, numbers))) if "number" in kinds else hole("value"))
        return called("value", values) if "number" in kinds else concat(values)

    def _one_of(self, tests: Sequence[list[Token]], results: Sequence[list[Token]]) -> Built:
        """Choices with the same tests take the same arm."""
        return either(tuple(map(written, tests)), [self._text(each) for each in results])

    def _term(self, tokens: list[Token]) -> Built:
        match tokens := [token for token in tokens if token.kind != "cast"]:
            case [Token(word="(", inside=list(inside))]:
                return self._text(inside)
            case [Token(word=function), Token(word="(", inside=list(inside))]:
                arguments = split(inside, [","])
                if function in self.language.conditionals:
                    return self._one_of(arguments[:1], arguments[-2:])
                if function == "switch":
                    return self._one_of(arguments[::2], arguments[1::2])
                if function in self.functions:
                    return called(self.functions[function], list(map(self._text, arguments)))
        value = self.term(written(tokens)) if tokens else ""
        return value if isinstance(value, Built) else Built.at(value)
